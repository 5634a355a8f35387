"""All that one person has said."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.data.ratings import Answer


@dataclass(frozen=True)
class Evidence:
    """It does not tell an asked answer from a volunteered one, so no predictor can."""

    answers: Mapping[int, Answer] = field(default_factory=dict)  # In the order first given.
    ratings: Mapping[int, float] = field(default_factory=dict)  # Of the answers that were graded.
    topics: tuple[str, ...] = ()
    attributes: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, items: Ints, answers: Ints) -> "Evidence":
        return cls(dict(zip(items.tolist(), map(Answer, answers.tolist()), strict=True)))

    @property
    def steered(self) -> bool:
        """Whether the person said something that no tree branches on."""
        return bool(self.topics or self.attributes)

    def arrays(self) -> tuple[Ints, Ints]:
        """Return the items and their answers."""
        return np.fromiter(self.answers, np.int64), np.fromiter(self.answers.values(), np.int64)

    def first(self, count: int) -> "Evidence":
        """Return it as it was after this many answers."""
        answers = dict(islice(self.answers.items(), count))
        ratings = {item: value for item, value in self.ratings.items() if item in answers}
        return replace(self, answers=answers, ratings=ratings)

    def items_with(self, answer: Answer) -> list[int]:
        return [item for item, given in self.answers.items() if given == answer]

    def with_answer(self, item: int, answer: Answer, rating: float | None = None) -> "Evidence":
        ratings = {other: value for other, value in self.ratings.items() if other != item}
        if rating is not None:
            ratings[item] = rating
        return replace(self, answers={**self.answers, item: answer}, ratings=ratings)
