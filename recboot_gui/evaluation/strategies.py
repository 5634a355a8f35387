"""The ways of asking that a comparison can train for itself."""

from dataclasses import dataclass
from enum import StrEnum

from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.methods.paper.settings import PaperSettings
from recboot_gui.trees.settings import Settings


class Kind(StrEnum):
    ADAPTIVE = "adaptive"
    FIXED = "fixed"
    CEILING = "ceiling"


@dataclass(frozen=True)
class Strategy:
    name: str  # In exports and on the command line.
    label: str
    about: str
    kind: Kind = Kind.ADAPTIVE
    settings: Settings | None = None  # Of the trees that choose its questions.
    borrows_answer_model: bool = False  # It predicts with that, whatever its preset.


def _fixed(name: str, about: str) -> Strategy:
    return Strategy(name, name, about, Kind.FIXED)


_PAPER = PaperSettings()
_PAPER_FIVE = PaperSettings(trees=5)

_ALL = (
    Strategy(
        "default-1", "Default, 1 tree", "One tree of the default preset.", settings=LatentSettings()
    ),
    Strategy(
        "default-5",
        "Default, 5 trees",
        "Five trees of the default preset. Every distinct question counts.",
        settings=LatentSettings(trees=5),
    ),
    Strategy("paper-1", "Paper, 1 tree", "One tree, as the paper grows it.", settings=_PAPER),
    Strategy(
        "paper-5",
        "Paper, 5 trees",
        "Five random trees in the paper's weighted blend.",
        settings=_PAPER_FIVE,
    ),
    Strategy(
        "paper-5-mean",
        "Paper, 5 trees, mean",
        "The same five trees, with their plain mean in place of the weighted blend.",
        settings=PaperSettings(trees=5, blend="mean"),
    ),
    Strategy(
        "paper-1-answers",
        "Paper + answer model",
        "The questions of the paper's tree, with the answer model's predictions.",
        settings=_PAPER,
        borrows_answer_model=True,
    ),
    _fixed("none", "No questions and no model: plain item means, and the most-liked list."),
    _fixed("random", "Items in a shuffled order."),
    _fixed("popularity", "The most-rated items."),
    _fixed("entropy", "The items whose raters disagree most, however few they are."),
    _fixed("entropy0", "Entropy, with “not rated” as one more value at half weight."),
    _fixed("helf", "The harmonic mean of entropy and log popularity."),
    _fixed("var", "Variance times the square root of popularity."),
    _fixed("coverage", "The items most often rated together with others."),
    _fixed("greedy", "Each next item is the one that most lowers the answer model's error."),
    Strategy(
        "ceiling",
        "ceiling",
        "Knows every rating that the user could answer from, with its exact value.",
        Kind.CEILING,
    ),
)
STRATEGIES = {each.name: each for each in _ALL}

USUAL_QUESTIONS = LatentSettings().depth  # What one of the trees above asks.
NO_QUESTIONS = "none"
CURRENT = "current"  # Stands for whichever of the project's models is the current one.
USUAL = (
    CURRENT,
    "default-1",
    "default-5",
    "paper-1",
    *(each.name for each in _ALL if each.kind is not Kind.ADAPTIVE),
)


def model_strategy_name(index: int) -> str:
    return f"model-{index + 1}"
