"""A tree of user profiles for given item factors.

With r a rating less its item's offset, some users' ratings are summed up by A = Σ v vᵀ and
b = Σ r v. Their profile u minimises Σ (r − u · v)² + shrink · |u − parent|². With
g = b − A parent, it is parent + (A + shrink)⁻¹ g, which lowers that sum by gᵀ (A + shrink)⁻¹ g.
"""

from collections.abc import Sequence

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.methods.shared.factorization import solve_in_place
from recboot_gui.system.parallel import Workers
from recboot_gui.trees.search import Group, Scores, SplitSearch
from recboot_gui.trees.tree import Route, items_on


class ProfileSearch(SplitSearch):
    """It serves one tree, and must meet a node before its children."""

    def __init__(
        self, pool: Bools, answers: SparseRows, squares: Floats, products: Floats, shrink: float
    ) -> None:
        """Per user: answers to the pool, `squares` (the upper triangle of A) and `products` (b)."""
        self.pool, self._items = pool, np.flatnonzero(pool)
        self._answers, self._squares, self._products = answers, squares, products
        self._size = products.shape[1]
        self._shrink = np.full(self._size, shrink, float)
        self._profiles: dict[Route, Floats] = {}

    def score(self, groups: Sequence[Group], candidates: Bools, workers: Workers) -> list[Scores]:
        return workers.map(lambda group: self._score(group, candidates), groups)

    def _score(self, group: Group, candidates: Bools) -> Scores:
        sums = self._about(group.users, self.profile(group))
        answered = self._answers.column_sums(group.users, sums).reshape(len(self._items), 2, -1)
        unknown = sums.sum(axis=0) - answered.sum(axis=1)
        children = np.concatenate((answered, unknown[:, None]), axis=1)
        raters = self._answers.column_sums(group.users, np.ones((len(group.users), 1)))
        counts = raters.reshape(-1, 2)
        divides = (counts.sum(axis=1) > 0) & (counts.max(axis=1) < len(group.users))
        open_ = divides & candidates[self._items] & ~np.isin(self._items, items_on(group.route))
        children = children[open_].reshape(-1, sums.shape[1])
        gains = (self._steps(children) * children[:, -self._size :]).sum(axis=1, dtype=float)
        return Scores(self._items[open_], gains.reshape(-1, 3).sum(axis=1))

    def profile(self, group: Group) -> Floats:
        """The root's parent is the profile of zeros, which predicts the offsets."""
        if group.route not in self._profiles:
            parent = self._profiles[group.route[:-1]] if group.route else np.zeros(self._size)
            (step,) = self._steps(self._about(group.users, parent).sum(axis=0, keepdims=True))
            self._profiles[group.route] = parent + step
        return self._profiles[group.route]

    def _about(self, users: Ints, profile: Floats) -> Floats:
        """Return each user's A and g."""
        rows, columns = np.triu_indices(self._size)
        times_profile = np.zeros((len(rows), self._size), np.float32)
        times_profile[np.arange(len(rows)), rows] = profile[columns]
        times_profile[np.arange(len(rows)), columns] = profile[rows]
        squares = self._squares[users]
        return np.hstack((squares, self._products[users] - squares @ times_profile))

    def _steps(self, sums: Floats) -> Floats:
        steps = sums[:, -self._size :].copy()
        solve_in_place(sums, self._shrink, steps)
        return steps
