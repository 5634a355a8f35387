"""What one node of a tree asks. A question set chooses among its branches, and names them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.questions.replies import answer_table
from recboot_gui.questions.vocabulary import Vocabulary

BRANCHES = 3


@dataclass(frozen=True)
class Branch:
    name: str
    answer: Answer | None = None  # Set where the branch really is that one answer, or nearly.
    verb: str = ""  # What must stand before the name to complete "people who …".

    @property
    def clause(self) -> str:
        return self.verb + self.name


class QuestionSet(ABC):
    """Each answer casts votes for the branches. The most votes win; of equals, the first."""

    items: tuple[int, ...]
    votes: Floats  # float64 (items, answers, branches)
    shares: Floats  # float64 (branches, items, 2): of a branch's users, who liked and who disliked
    slots: int = 0  # Places beside `items` that are filled for each person. They cast no votes.

    @property
    def letters(self) -> str:
        """A letter for each branch. They spell a node's path, such as "LUD"."""
        return "LDU"

    @abstractmethod
    def named_branches(self, words: Vocabulary) -> tuple[Branch, ...]:
        """Name the branches, no two alike."""

    def with_items(self, items: tuple[int, ...]) -> Self:
        """Return the same question for a catalogue in which its items have these numbers."""
        return replace(self, items=items) if items else self  # type: ignore[type-var]

    def branches(self, answers: Ints) -> Ints:
        """Return the branch for each row of answers (people, items)."""
        totals = np.zeros((len(answers), self.votes.shape[2]))
        for votes, given in zip(self.votes, answers.T, strict=True):  # In order, as a browser adds.
            totals += votes[given]
        branches: Ints = totals.argmax(axis=1)
        return branches

    def divide(self, ratings: Ratings, users: Ints) -> Ints:
        """Return the branch that each of these users takes, answering from their ratings."""
        return self.branches(answer_table(ratings, users, self.items))

    @property
    def blank_branch(self) -> int:
        """The branch of someone who knows none of the titles."""
        return int(self.branches(np.full((1, len(self.items)), Answer.UNKNOWN))[0])

    def typical(self, branch: int) -> tuple[Answer, ...]:
        """Return, for each item, what most users of a branch answered."""
        own = self.shares[branch]
        known = own.sum(axis=1) >= 0.5
        return tuple(map(Answer, np.where(known, own.argmax(axis=1), Answer.UNKNOWN).tolist()))


@dataclass(frozen=True)
class Title(QuestionSet):
    """One item, with a branch for each Answer."""

    items: tuple[int]
    votes = np.eye(BRANCHES)[None]
    shares = np.eye(BRANCHES, 2)[:, None]

    def named_branches(self, words: Vocabulary) -> tuple[Branch, ...]:
        title = words.catalogue.label(self.items[0])
        return tuple(Branch(words.said([(title, answer)]), answer) for answer in Answer)

    def branches(self, answers: Ints) -> Ints:
        return answers[:, 0]
