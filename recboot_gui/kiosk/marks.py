"""What a visitor can say about a card. One without a mark is one that they do not know."""

from enum import Enum, auto

from recboot_gui.data.ratings import Answer
from recboot_gui.interview.model import Model


class Mark(Enum):
    LOVED = auto()  # A rating at the top of the scale.
    LIKED = auto()
    DISLIKED = auto()


def marks_for(model: Model) -> tuple[Mark, ...]:
    """A log knows only likes, and a scale whose only like is its top has no finer grade."""
    if not model.predictor.has_ratings:
        return (Mark.LIKED,)
    finer = model.scale.like_from < model.scale.high
    return tuple(Mark) if finer else (Mark.LIKED, Mark.DISLIKED)


def answer_of(mark: Mark | None) -> Answer:
    if mark is None:
        return Answer.UNKNOWN
    return Answer.DISLIKE if mark is Mark.DISLIKED else Answer.LIKE
