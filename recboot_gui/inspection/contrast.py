"""Two models side by side: the nodes that differ, the users who moved, and which serves better."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.differences import Difference, difference
from recboot_gui.inspection.layout import match_by_path
from recboot_gui.inspection.naming import Terms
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
    """The arrays have a row for each held-out user who moved."""

    diff: TreeDiff
    verdict: Difference | None  # On all of them. None if the models' splits differ.
    people: int
    users: Ints
    ids: list[str]
    partings: list[str]
    new_titles: Ints  # Asked now and not before, in the whole interview.
    changes: Floats  # Of their own score. NaN without a verdict.


def contrast(
    analysis: TreeAnalysis, other: Model, terms: Terms, monitor: Monitor = SILENT
) -> Contrast:
    """Changes are the analysis's model minus the other."""
    people, metric = analysis.people, analysis.model.metric
    diff = TreeDiff(analysis.tree, other.trees[min(analysis.index, len(other.trees) - 1)])
    users = analysis.sample()
    old, new = (analysis.interviewed(model, users, monitor) for model in (other, analysis.model))
    was, now = diff.other.walk_all(old.interviews.said), diff.tree.walk_all(new.interviews.said)
    tables = (each.interviews.said.items.tolist() for each in (old, new))
    asked = [[set(row) - {NO_QUESTION} for row in table] for table in tables]
    pairs = list(zip(*asked, strict=True))
    moved = np.array([first != second for first, second in pairs], bool) | (diff.twins[now] != was)
    changes = metric.pooled(new.sums, new.counts) - metric.pooled(old.sums, old.counts)
    # Under another split, the other model was trained on most of these users.
    fair = other.split == analysis.model.split
    parting = cache(lambda first, second: terms.parting(diff.other, first, diff.tree, second))
    return Contrast(
        diff=diff,
        verdict=difference(metric, people, users, new.counts, old.sums, new.sums) if fair else None,
        people=len(users),
        users=users[moved],
        ids=[people.scored.user_ids[user] for user in users[moved]],
        partings=list(map(parting, was[moved].tolist(), now[moved].tolist())),
        new_titles=np.array([len(second - first) for first, second in pairs], int)[moved],
        changes=np.where(fair, changes, np.nan)[moved],
    )
