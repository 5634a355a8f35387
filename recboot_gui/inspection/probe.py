"""One tree of a model together with the ratings behind it: who is where, and how well served."""

from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.data.split import SplitRatings
from recboot_gui.inspection.differences import Difference, difference
from recboot_gui.interview.model import Model
from recboot_gui.interview.node_stats import squared_errors
from recboot_gui.system.parallel import Workers
from recboot_gui.training.searches import search_of
from recboot_gui.trees.routing import Membership, membership
from recboot_gui.trees.search import SplitSearch
from recboot_gui.trees.tree import Tree


def node_predictions(model: Model, index: int, node: int) -> Floats:
    """Return a node's predicted rating of every item."""
    row: Floats = model.predictor.node_ratings(index, model.trees[index], np.array([node]))[0]
    return row


@dataclass(frozen=True, eq=False)
class Probe:
    """Free to make. Its parts are built on first use, which belongs on a worker thread."""

    model: Model
    data: SplitRatings
    index: int
    _searches: list[SplitSearch] = field(default_factory=list)
    _building: Lock = field(default_factory=Lock)

    @property
    def tree(self) -> Tree:
        return self.model.trees[self.index]

    @cached_property
    def trained(self) -> Membership:
        return membership(self.tree, self.data.training)

    @cached_property
    def held(self) -> Membership:
        return membership(self.tree, self.data.validation.known)

    @cached_property
    def leaf_of(self) -> Ints:
        """Where each held-out user ends."""
        leaves = np.zeros(self.data.validation.n_users, np.int64)
        for leaf in np.flatnonzero(self.tree.first_child < 0).tolist():
            leaves[self.held.users(leaf)] = leaf
        return leaves

    def search(self, workers: Workers) -> SplitSearch:
        with self._building:
            if not self._searches:
                self._searches.append(
                    search_of(self.model, self.data.training, self.index, workers)
                )
        return self._searches[0]

    def predictions(self, node: int) -> Floats:
        return node_predictions(self.model, self.index, node)

    def errors(self, users: Ints, predictions: Floats) -> Floats:
        """Return each of these held-out users' summed squared error."""
        places = np.arange(len(users))
        table = np.ascontiguousarray(predictions[None], np.float32)
        scored = self.data.validation.scored
        return squared_errors(scored, users, places, places + 1, table, np.zeros_like(places))

    def own_errors(self, node: int) -> Floats:
        return self.errors(self.held.users(node), self.predictions(node))

    def counts(self, node: int) -> Ints:
        """Return how many scored ratings each of a node's held-out users has."""
        return self.data.validation.scored.user_counts[self.held.users(node)]

    def from_parent(self, node: int) -> Difference:
        """What the last answer did for the held-out users who gave it."""
        before = self.errors(self.held.users(node), self.predictions(self.tree.parent[node]))
        return difference(before, self.own_errors(node), self.counts(node))

    def of_split(self, node: int) -> Difference:
        """What a node's question does for all the held-out users who are asked it."""
        after = np.concatenate([self.own_errors(child) for child in self.tree.children(node)])
        return difference(self.own_errors(node), after, self.counts(node))

    def leaf_errors(self, users: Ints, monitor: Monitor) -> Floats:
        """Return these held-out users' summed squared errors at the ends of their paths."""
        errors = np.zeros(len(self.leaf_of))
        for leaf in np.unique(self.leaf_of[users]).tolist():
            monitor.check()
            errors[self.held.users(leaf)] = self.own_errors(leaf)
        return errors[users]
