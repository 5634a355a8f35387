"""The default preset's search: ask what will move the predictions most for a node's users.

What an answer means is the answer model's, learned from everyone. The node supplies only how
often each answer is given there, which a few dozen users can tell. Each tree of an ensemble aims
at what the earlier ones left unexplained.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from recboot_gui.arrays import Bools, Floats, Ints
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.parallel import Workers
from recboot_gui.settings import Settings
from recboot_gui.trees.moments import (
    Candidates,
    Moments,
    familiarity,
    indicator_covariance,
    movement,
)
from recboot_gui.trees.routing import answers_to
from recboot_gui.trees.search import Group, Scores
from recboot_gui.trees.tree import ROOT, Route, Tree

_LEAST_PRESENCE = 0.02  # A user less likely than this to reach a node is left out of it.
_HALF_STAKE_USERS = 700


@dataclass(frozen=True, eq=False)
class LatentSearch:
    pool: Bools
    settings: Settings
    moments: Moments
    emphasis: Floats  # (targets): scales each target by how much it matters
    panel: Ratings  # The training users, or a sample of them.
    panel_users: Ints  # Their indices among the training users.
    weights: Floats  # (panel), mean 1: as in the moments
    _answers: dict[int, Ints] = field(default_factory=dict)
    _tables: dict[bytes, SparseRows] = field(default_factory=dict)

    def score(self, groups: Sequence[Group], candidates: Bools, workers: Workers) -> list[Scores]:
        items = np.flatnonzero(candidates & (self.moments.raters > 0))
        pool, table = Candidates(self.moments, items, self.emphasis), self._table(items)
        return workers.map(lambda group: self._score(group, pool, table), groups)

    def _score(self, group: Group, pool: Candidates, table: SparseRows) -> Scores:
        settings, items = self.settings, pool.items
        asked = np.array([item for item, _ in group.route], np.int64)
        g, h = pool.given(asked)

        presence = self._presence(group.route)
        if group.copies is not None:
            presence = presence * group.copies[self.panel_users]
        users = np.flatnonzero(presence > _LEAST_PRESENCE)
        weights = presence[users] * self._stakes[users]
        total = float(weights.sum())
        counts = (1 - settings.skip_share) * table.column_sums(users, weights[:, None]).reshape(
            -1, 2
        )

        everyone = g * (settings.prior_users / self.moments.users)
        spread = everyone + indicator_covariance(counts, total or 1)
        gains = movement(g, h, settings.gain_ridge, spread) / (total + settings.prior_users)
        answered = (counts + settings.prior_users * self.moments.mean[items]).sum(axis=1)
        gains *= familiarity(answered / (total + settings.prior_users), settings.familiar)
        unasked = (items[:, None] != asked).all(axis=1)
        return Scores(items[unasked], gains[unasked])

    def after(self, tree: Tree, workers: Workers) -> "LatentSearch":
        def estimate(leaf: int) -> tuple[Ints, Floats]:
            route = tree.route(leaf)
            presence = self._presence(route)
            users = np.flatnonzero(presence > _LEAST_PRESENCE)
            return users, np.outer(presence[users], self.moments.expected_targets(route))

        explained = np.zeros((self.panel.n_users, len(self.emphasis)), np.float32)
        for users, part in workers.stream(estimate, np.flatnonzero(tree.first_child < 0).tolist()):
            explained[users] += part
        explained -= self.weights @ explained / self.weights.sum()

        share = (1 - self.settings.skip_share) * self.moments.users / self.panel.n_users
        every_item = self._table(np.arange(self.panel.n_items))
        taken = every_item.transposed_times(explained * (share * self.weights)[:, None], workers)
        cross = self.moments.cross - taken.reshape(self.moments.cross.shape)
        pool = self.pool.copy()
        if not tree.is_leaf(ROOT):  # Everyone has answered it.
            pool[tree.question[ROOT]] = False
        moments = replace(self.moments, cross=cross)
        return replace(self, pool=pool, moments=moments)

    @cached_property
    def _stakes(self) -> Floats:
        """Heavy raters make up more of the error. Among few users, weighting them adds noise."""
        users = self.moments.users
        stakes = self.panel.user_counts ** (users / (users + _HALF_STAKE_USERS))
        scaled: Floats = stakes / stakes.mean()
        return scaled.astype(np.float32)

    def _presence(self, route: Route) -> Floats:
        """Return each panel user's chance of giving these answers: people skip what they know."""
        skip = self.settings.skip_share
        chances = np.array([[1 - skip, 0, 0], [0, 1 - skip, 0], [skip, skip, 1]], np.float32)
        presence = np.ones(self.panel.n_users, np.float32)
        for item, answer in route:
            if item not in self._answers:
                self._answers[item] = answers_to(self.panel, np.arange(self.panel.n_users), item)
            presence *= chances[answer].take(self._answers[item])
        return presence

    def _table(self, items: Ints) -> SparseRows:
        """Return the panel's answer indicators for these items alone. The last one is kept."""
        if len(items) == self.panel.n_items:
            return SparseRows.of_answers(self.panel)
        table = self._tables.get(items.tobytes())
        if table is None:
            columns = np.full((self.panel.n_items, len(Answer) - 1), -1)
            columns[items] = np.arange(2 * len(items)).reshape(-1, 2)
            table = SparseRows.of_answers(self.panel).renumbered(columns.ravel(), 2 * len(items))
            self._tables.clear()
            self._tables[items.tobytes()] = table
        return table
