"""Two models side by side: the nodes that differ, and which serves better."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.item_order import places_in
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.differences import Difference
from recboot_gui.inspection.layout import match_by_path
from recboot_gui.interview.model import Model
from recboot_gui.trees.tree import NO_QUESTION, ROOT, Tree

_GONE = NO_QUESTION - 1


@dataclass(frozen=True, eq=False)
class TreeDiff:
    """Nodes are those of `tree`, each set against the one with the same path in `other`."""

    tree: Tree
    other: Tree
    places: Ints | None = None  # Of the other's items in this catalogue, if it has another.

    @cached_property
    def twins(self) -> Ints:
        """-1 where the other tree has no such node."""
        return match_by_path(self.other, self.tree)

    @cached_property
    def _their_items(self) -> Ints:
        """A row for each of the other's nodes, and a last one that asks nothing."""
        items = np.pad(self.other.items, ((0, 1), (0, 0)), constant_values=NO_QUESTION)
        if self.places is None:
            return items
        return np.where(items < 0, items, np.where(self.places < 0, _GONE, self.places)[items])

    def was(self, node: int) -> tuple[int, ...]:
        """Return what the other tree asks there, less any title that has left the catalogue."""
        return tuple(item for item in self._their_items[self.twins[node]].tolist() if item >= 0)

    def added(self, node: int) -> list[int]:
        return [item for item in self.tree.items_at(node) if item not in self.was(node)]

    def removed(self, node: int) -> list[int]:
        return [item for item in self.was(node) if item not in self.tree.items_at(node)]

    @cached_property
    def changed(self) -> Bools:
        """It asks other titles, or is a leaf in one tree only."""
        width = max(tree.items.shape[1] for tree in (self.tree, self.other))
        own, theirs = (
            np.sort(np.pad(own, ((0, 0), (0, width - own.shape[1])), constant_values=NO_QUESTION))
            for own in (self.tree.items, self._their_items[self.twins])
        )
        changed: Bools = (own != theirs).any(axis=1)
        changed[ROOT] |= self.tree.opening != self.other.opening
        return changed


@dataclass(frozen=True, eq=False)
class Contrast:
    diff: TreeDiff
    verdict: Difference | None  # None if the models' splits differ.


def contrast(analysis: TreeAnalysis, other: Model, monitor: Monitor = SILENT) -> Contrast:
    """The change is the analysis's model minus the other."""
    places = places_in(other.catalogue, analysis.model.catalogue)
    diff = TreeDiff(analysis.tree, other.trees[min(analysis.index, len(other.trees) - 1)], places)
    # Under another split, the other model was trained on most of these users.
    fair = other.split == analysis.model.split
    return Contrast(diff, analysis.against(other, ROOT, monitor) if fair else None)
