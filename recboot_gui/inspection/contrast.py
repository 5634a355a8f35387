"""Two models side by side: the nodes that differ, and which serves better."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.differences import Difference
from recboot_gui.inspection.layout import match_by_path
from recboot_gui.interview.model import Model
from recboot_gui.trees.tree import NO_QUESTION, ROOT, Tree


@dataclass(frozen=True, eq=False)
class TreeDiff:
    """Nodes are those of `tree`, each set against the one with the same path in `other`."""

    tree: Tree
    other: Tree

    @cached_property
    def twins(self) -> Ints:
        """-1 where the other tree has no such node."""
        return match_by_path(self.other, self.tree)

    def was(self, node: int) -> tuple[int, ...]:
        return self.other.items_at(int(self.twins[node])) if self.twins[node] >= 0 else ()

    def added(self, node: int) -> list[int]:
        return [item for item in self.tree.items_at(node) if item not in self.was(node)]

    def removed(self, node: int) -> list[int]:
        return [item for item in self.was(node) if item not in self.tree.items_at(node)]

    @cached_property
    def changed(self) -> Bools:
        """It asks other titles, or is a leaf in one tree only."""
        width = max(tree.items.shape[1] for tree in (self.tree, self.other))
        own, theirs = (
            np.sort(
                np.pad(
                    t.items, ((0, 1), (0, width - t.items.shape[1])), constant_values=NO_QUESTION
                )
            )
            for t in (self.tree, self.other)
        )
        changed: Bools = (own[:-1] != theirs[self.twins]).any(axis=1)  # Row -1 asks nothing.
        changed[ROOT] |= self.tree.opening != self.other.opening
        return changed


@dataclass(frozen=True, eq=False)
class Contrast:
    diff: TreeDiff
    verdict: Difference | None  # None if the models' splits differ.


def contrast(analysis: TreeAnalysis, other: Model, monitor: Monitor = SILENT) -> Contrast:
    """The change is the analysis's model minus the other."""
    diff = TreeDiff(analysis.tree, other.trees[min(analysis.index, len(other.trees) - 1)])
    # Under another split, the other model was trained on most of these users.
    fair = other.split == analysis.model.split
    return Contrast(diff, analysis.against(other, ROOT, monitor) if fair else None)
