"""What growing a tree asks of a split search."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.system.parallel import Workers
from recboot_gui.trees.tree import Route, Tree


@dataclass(frozen=True, eq=False)
class Group:
    """The training users at one node."""

    route: Route
    users: Ints
    copies: Ints | None = None  # For resampling: how often each training user counts.


@dataclass(frozen=True, eq=False)
class Scores:
    """Gains by item, in item order. A candidate that is left out gains nothing."""

    items: Ints
    gains: Floats


class SplitSearch(Protocol):
    @property
    def pool(self) -> Bools:
        """The items that compete when a tree is grown."""

    def score(self, groups: Sequence[Group], candidates: Bools, workers: Workers) -> list[Scores]:
        """Score the candidates, in the pool or not, less those on each group's route."""

    def after(self, tree: Tree, workers: Workers) -> "SplitSearch":
        """Return the search for the tree that follows this one in an ensemble."""
