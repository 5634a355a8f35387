"""Keeping a tree from telling of a group of fewer than LEAST_GROUP users.

Leaving such a group's figures out is not enough, since its parent less its siblings would give
them back. So its users are counted with its largest sibling, and from there with the largest
branch of each split below. A stored count is then either 0 or at least LEAST_GROUP.
"""

from dataclasses import replace

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.trees.tree import ROOT, Tree


def counted_at(tree: Tree, users: Ints) -> Ints:
    """Return (nodes): the deepest node at which the users who end at each node are counted.

    `users` is how many really reach each node. Where a split has no branch that is large enough,
    its users are counted at the split and at none of its branches.
    """
    large, ends = users >= LEAST_GROUP, np.arange(len(tree))
    for node in tree.splits[::-1].tolist():
        children = tree.children(node)
        largest = children[int(users[children.start : children.stop].argmax())]
        if large[largest]:
            ends[node] = ends[largest]
    for node in np.flatnonzero(~large[1:]) + 1:  # Parents come before their children.
        ends[node] = ends[tree.parent[node]]
    return ends


def pooled(tree: Tree, users: Ints, counts: Ints) -> Ints:
    """Return `counts` of something about each node's `users`, with the small groups' moved."""
    own = counts - np.bincount(tree.parent[1:], counts[1:], len(tree))
    paths = tree.lineages[counted_at(tree, users)]
    spread = np.repeat(own, paths.shape[1])
    return np.bincount(paths.ravel() + 1, spread, len(tree) + 1)[1:].astype(np.int64)


def without_small_groups(tree: Tree) -> Tree:
    """Return the tree without a small group's gain and counts."""
    small = tree.users < LEAST_GROUP
    small[ROOT] = False
    return replace(
        tree,
        gain=np.where(small, 0, tree.gain),
        users=pooled(tree, tree.users, tree.users),
        ratings=pooled(tree, tree.users, tree.ratings),
    )
