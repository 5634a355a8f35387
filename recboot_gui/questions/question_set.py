"""What one node of a tree asks, and which of its three branches a set of answers takes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import add
from typing import Protocol

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer

BRANCHES = 3


class QuestionSet(Protocol):
    @property
    def items(self) -> tuple[int, ...]: ...

    def branch(self, answers: Mapping[int, Answer]) -> int | None:
        """Return one person's branch, or None until they have answered every item."""

    def branches(self, answers: Ints) -> Ints:
        """Return the branch for each row of answers (people, items)."""

    def typical(self, branch: int) -> tuple[Answer, ...]:
        """Return the answers that set a branch apart. They name it."""


@dataclass(frozen=True, slots=True)
class Title:
    """One item, with a branch for each Answer."""

    item: int

    @property
    def items(self) -> tuple[int, ...]:
        return (self.item,)

    def branch(self, answers: Mapping[int, Answer]) -> int | None:
        return answers.get(self.item)

    def branches(self, answers: Ints) -> Ints:
        return answers[:, 0]

    def typical(self, branch: int) -> tuple[Answer, ...]:
        return (Answer(branch),)


@dataclass(frozen=True)
class Page:
    """Several items. Each answer votes for the branches; the most votes win, then the first."""

    items: tuple[int, ...]
    votes: Floats = field(compare=False)  # float64 (items, answers, branches)
    shares: Floats = field(compare=False)  # float64 (branches, items, 2): who liked, disliked

    def branch(self, answers: Mapping[int, Answer]) -> int | None:
        if any(item not in answers for item in self.items):
            return None
        totals = [0.0] * BRANCHES  # For one person, plain lists are several times quicker.
        for votes, item in zip(self._listed_votes, self.items, strict=True):
            totals = list(map(add, totals, votes[answers[item]]))
        return totals.index(max(totals))

    def branches(self, answers: Ints) -> Ints:
        totals = np.zeros((len(answers), BRANCHES))
        for votes, given in zip(self.votes, answers.T, strict=True):  # In order, as a browser adds.
            totals += votes[given]
        branches: Ints = totals.argmax(axis=1)
        return branches

    def typical(self, branch: int) -> tuple[Answer, ...]:
        own = self.shares[branch]
        known = own.sum(axis=1) >= 0.5
        return tuple(map(Answer, np.where(known, own.argmax(axis=1), Answer.UNKNOWN).tolist()))

    @cached_property
    def _listed_votes(self) -> list[list[list[float]]]:
        return list(self.votes.tolist())
