"""The marks that a visitor can put on a card. An unmarked card means an unknown item."""

from enum import Enum, auto

from recboot_gui.data.ratings import Answer
from recboot_gui.interview.model import Model


class Mark(Enum):
    LOVED = auto()  # A rating at the top of the scale.
    LIKED = auto()
    DISLIKED = auto()


def marks_for(model: Model) -> tuple[Mark, ...]:
    """Return the marks that a model can use, the strongest like first.

    Implicit feedback has likes only. LOVED needs a rating scale with more than one value that
    counts as a like.
    """
    if not model.predictor.has_ratings:
        return (Mark.LIKED,)
    finer = model.scale.like_from < model.scale.high
    return tuple(Mark) if finer else (Mark.LIKED, Mark.DISLIKED)


def answer_of(mark: Mark | None) -> Answer:
    """Return the answer that a mark stands for. Loved and liked are both a like."""
    if mark is None:
        return Answer.UNKNOWN
    return Answer.DISLIKE if mark is Mark.DISLIKED else Answer.LIKE
