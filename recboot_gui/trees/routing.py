"""Sending users down a tree by the answers that their ratings stand for."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.questions.evidence import EvidenceBatch
from recboot_gui.questions.replies import answer_table
from recboot_gui.trees.tree import ROOT, Tree


@dataclass(frozen=True, eq=False)
class Membership:
    """Who reaches each node. Node t holds the users `order[first[t]:stop[t]]`."""

    leaves: Ints  # (users): where each ends
    order: Ints
    first: Ints
    stop: Ints

    @classmethod
    def of(cls, tree: Tree, leaves: Ints) -> "Membership":
        # With the nodes in depth-first order, every subtree's users stand together.
        rank = np.argsort(np.lexsort(tree.lineages.T[::-1]))
        order = np.argsort(rank[leaves], kind="stable")
        first = np.searchsorted(rank[leaves[order]], rank)
        sizes = np.bincount(tree.lineages[leaves].ravel() + 1, minlength=len(tree) + 1)[1:]
        return cls(leaves, order, first, first + sizes)

    def users(self, node: int) -> Ints:
        return self.order[self.first[node] : self.stop[node]]


def membership(tree: Tree, ratings: Ratings) -> Membership:
    users, nodes = np.arange(ratings.n_users), np.full(ratings.n_users, ROOT)
    if tree.opening:
        nodes += 1 + tree.opening.divide(ratings, users)
    for _ in range(int(tree.pages_above[-1])):
        items = tree.items[nodes]
        nodes = tree.walk_all(EvidenceBatch.of(items, answer_table(ratings, users, items)), nodes)
    return Membership.of(tree, nodes)
