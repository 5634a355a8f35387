"""How a comparison is run. The set-up panel and the flags are built from these fields."""

from dataclasses import dataclass

from recboot_gui.core.settings import Checked, setting

MOST_QUESTIONS = 30
FEWEST_USERS = 10  # Fewer give intervals that mean nothing.


@dataclass(frozen=True)
class Options(Checked):
    scoring: str = setting(
        "random",
        "Score on",
        "Which quarter of each held-out user's ratings is scored. They answer from the rest.",
        choices=("random", "latest"),
    )
    repeats: int = setting(
        1, "Splits", "Retrain and score on this many splits of the users.", low=1, high=10
    )
    k: int = setting(10, "List length", "The k of precision, recall and NDCG.", low=1, high=50)
    most_users: int = setting(
        3000,
        "Most users",
        "Where more users than this are held out, score a random choice of them.",
        low=FEWEST_USERS,
        high=20_000,
    )
