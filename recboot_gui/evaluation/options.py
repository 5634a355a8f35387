"""How a comparison is run. The set-up panel and the flags are built from these fields."""

from dataclasses import dataclass

from recboot_gui.core.settings import Checked, setting

FEWEST_USERS = 10  # Fewer give intervals that mean nothing.
MOST_QUESTIONS = 100
MOST_SPLITS = 10


@dataclass(frozen=True)
class Options(Checked):
    scoring: str = setting(
        "random",
        "Score on",
        "Which quarter of each held-out user's ratings is scored. They answer from the rest.",
        choices={"random": "Random 25%", "latest": "Latest 25%"},
    )
    repeats: int = setting(
        1, "Splits", "Retrain and score on this many splits of the users.", low=1, high=MOST_SPLITS
    )
    k: int = setting(10, "List length", "The k of precision, recall and NDCG.", low=1, high=50)
    most_users: int = setting(
        3000,
        "Most users",
        "Where more users than this are held out, score a random choice of them.",
        low=FEWEST_USERS,
        high=20_000,
    )
    questions: int = setting(
        30, "Titles", "Score up to this many titles.", low=1, high=MOST_QUESTIONS
    )
    variety: int | None = setting(
        None,
        "Series cap",
        "The most titles of one series in a top 10; 0 is no cap. Unset, it is the kiosk's 2.",
        kind=int,
        high=10,
        optional=True,
    )
    cross_validate: bool = setting(
        True,
        "Cross-validate",
        "Where there are no more users than the most to score, hold them out in turn, so that each "
        "is scored once. Several splits, or a model edited by hand, take its place.",
    )
    every: int = setting(
        1,
        "Score every",
        "Score after every so many titles, and at the interview's end. Scoring is the slow part.",
        low=1,
        high=MOST_QUESTIONS,
    )


QUICK = Options(every=5)  # What the window starts with: a figure after each page of five.
