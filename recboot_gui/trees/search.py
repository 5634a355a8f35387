"""What growing a tree asks of a method."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.questions.opening import Opening
from recboot_gui.questions.question_set import QuestionSet, Title
from recboot_gui.system.parallel import Workers
from recboot_gui.trees.tree import Route, Tree

TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Group:
    """The training users at one node."""

    route: Route
    users: Ints
    by_hand: bool = False  # A person asked for a split here, so the method's own rules give way.


@dataclass(frozen=True, eq=False)
class Scores:
    """Gains by item, in item order. A candidate that is left out gains nothing."""

    items: Ints
    gains: Floats

    @property
    def best(self) -> int:
        """The place of the highest gain. Of near ties, the item first in the file wins."""
        return int(np.argmax(self.gains >= self.gains.max() * (1 - TIE)))


class Choice(NamedTuple):
    question: QuestionSet | None = None  # None where nothing gains.
    gain: float = 0.0


class SplitSearch(ABC):
    """A method that asks one title at a time needs only `pool` and `score`."""

    pool: Bools  # The items that compete when a tree is grown.

    @abstractmethod
    def score(self, groups: Sequence[Group], candidates: Bools, workers: Workers) -> list[Scores]:
        """Score the candidates singly, in the pool or not, less those on each group's route."""

    def split(self, groups: Sequence[Group], candidates: Bools, workers: Workers) -> list[Choice]:
        """Choose each group's question set."""
        choices = []
        for group, scores in zip(groups, self.score(groups, candidates, workers), strict=True):
            if scores.gains.max(initial=0) <= 0:
                choices.append(Choice())
            else:
                place = self.pick(group, scores)
                title = Title((int(scores.items[place]),))
                choices.append(Choice(title, float(scores.gains[place])))
        return choices

    def pick(self, group: Group, scores: Scores) -> int:
        """Return the place of the title that `split` takes."""
        return scores.best

    def ask(
        self, group: Group, items: Sequence[int], candidates: Bools, workers: Workers
    ) -> Choice:
        """Return a question set with these items, filled up from the candidates if it has room."""
        (item,) = items
        (scores,) = self.score([group], np.arange(len(candidates)) == item, workers)
        return Choice(Title((item,)), float(scores.gains.sum()))

    def opening(self) -> Opening | None:
        """Return the root of a new tree, if the method has an opening screen."""
        return None

    def after(self, tree: Tree, workers: Workers) -> "SplitSearch":
        """Return the search for the tree that follows this one in an ensemble."""
        return self
