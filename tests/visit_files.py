"""Visits written by hand. `write_talk` made tests/fixtures/version-1.visits."""

from contextlib import closing
from pathlib import Path

from recboot_gui.data.ratings import Scale
from recboot_gui.data.visits.records import (
    BlindTest,
    GivenAnswer,
    ModelFacts,
    Screen,
    Source,
    VisitStep,
)
from recboot_gui.data.visits.store import VisitStore

TALK = Path(__file__).parent / "fixtures" / "version-1.visits"
OLD_LOG = Path(__file__).parent / "fixtures" / "answer-log.csv"
TITLES = {"1": "Amélie (2001)", "2": "=1+1", "3": "<b>Heat</b>, & more", "-4": "Brazil (1985)"}
TEN = Scale(1.0, 10.0, 7.0)


def said(item, answer, rating=None, asked=True):
    return GivenAnswer(item, answer, rating, asked)


def visit(name, *screens, version="one", **common):
    """Each screen is a name or a page's number, the seconds since the step before, and fields."""
    steps = []
    for number, (screen, seconds, fields) in enumerate(screens):
        page = screen if isinstance(screen, int) else 0
        common |= {key: own for key, own in fields.items() if key in ("answers", "topics")}
        kind = Screen.PAGE if page else Screen(screen)
        values = common | fields
        steps.append(VisitStep(name, number, Source.KIOSK, version, kind, page, seconds, **values))
    return steps


def write(path, *visits, scale=TEN):
    with closing(VisitStore(path)) as store:
        for step in (step for steps in visits for step in steps):
            store.add(step, ModelFacts(step.version, "pages", scale, TITLES))
    return path


def picking(item, rival="everyone"):
    return {"blind_test": BlindTest(rival, ("1", "2"), ("1",), ("2",), (item,))}


def talk():
    """Ann goes through it all, Bob presses Finish, Cy leaves page 2, and Di the blind test."""
    ann = said("1", "like", 10.0), said("2", "dislike"), said("3", "unknown")
    bob = said("1", "like"), said("3", "unknown"), said("-4", "like", asked=False)
    return [
        visit(
            "ann",
            ("topics", 0, {}),
            (1, 4, {"topics": ("Drama",)}),
            (1, 3, {"answers": ann[:1]}),
            (2, 5, {"answers": ann}),
            ("blind test", 6, {}),
            ("list", 2, picking("1")),
            ("list", 1, picking("2")),
            ("done", 9, {}),
        ),
        visit(
            "bob",
            ("topics", 0, {}),
            (1, 8, {}),
            ("blind test", 12, {"answers": bob}),
            ("list", 4, picking("2", "latent")),
        ),
        visit(
            "12e345",
            ("topics", 0, {}),
            (1, 6, {}),
            (2, 10, {"answers": (said("1", "dislike"), said("2", "unknown"))}),
            (2, 90, {}),
        ),
        visit("di", ("topics", 0, {}), ("blind test", 20, {})),
    ]


def write_talk(path):
    return write(path, *talk())
