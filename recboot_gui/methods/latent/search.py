"""The latent search: ask what will move the predictions most for a node's users.

What an answer means is the answer model's, learned from everyone. The node supplies only how
often each answer is given there, which a few dozen users can tell. Each tree of an ensemble aims
at what the earlier ones left unexplained.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, groupby

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.methods.latent.moments import (
    INDICATORS,
    Candidates,
    Moments,
    familiarity,
    leverage,
)
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.questions.replies import answers_to
from recboot_gui.system.parallel import Workers, kernel
from recboot_gui.trees.search import Group, Scores, SplitSearch
from recboot_gui.trees.tree import ROOT, Route, Tree, items_on

_LEAST_PRESENCE = 0.02  # A user less likely than this to reach a node is left out of it.
_HALF_STAKE_USERS = 700


@dataclass(frozen=True, eq=False)
class LatentSearch(SplitSearch):
    pool: Bools
    settings: LatentSettings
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
        # Siblings have been asked the same questions, which is most of the work.
        families = [list(family) for _, family in groupby(groups, _asked)]
        scores = workers.map(lambda family: self._score(family, pool, table), families)
        return list(chain.from_iterable(scores))

    def _score(self, family: list[Group], pool: Candidates, table: SparseRows) -> list[Scores]:
        settings, items = self.settings, pool.items
        asked = np.array(_asked(family[0]), np.int64)
        g, h = pool.given(asked)
        effect = leverage(g, h, settings.gain_ridge)
        prior = (effect * g).sum(axis=(1, 2)) * (settings.prior_users / self.moments.users)

        counts, totals = np.empty((len(family), len(items), 2)), np.empty((len(family), 1))
        for place, group in enumerate(family):
            copies = None if group.copies is None else group.copies[self.panel_users]
            users, presence = self._present(group.route, copies)
            weights = presence * self._stakes[users]
            counts[place] = table.column_sums(users, weights[:, None]).reshape(-1, 2)
            totals[place] = weights.sum()
        counts *= 1 - settings.skip_share

        # The indicators' covariance is diag(counts) − counts countsᵀ / total.
        moved = prior + np.einsum("iaa,nia->ni", effect, counts)
        moved -= np.einsum("iab,nia,nib->ni", effect, counts, counts) / np.maximum(totals, 1e-9)
        answered = (counts + settings.prior_users * self.moments.mean[items]).sum(axis=2)
        totals += settings.prior_users
        gains = moved.clip(0) / totals * familiarity(answered / totals, settings.familiar)
        unasked = (items[:, None] != asked).all(axis=1)
        return [Scores(items[unasked], own) for own in gains[:, unasked]]

    def after(self, tree: Tree, workers: Workers) -> "LatentSearch":
        routes = [tree.route(leaf) for leaf in np.flatnonzero(tree.first_child < 0).tolist()]
        explained = np.zeros((self.panel.n_users, len(self.emphasis)), np.float32)
        present = workers.map(self._present, routes)
        for (users, presence), targets in zip(present, self._expected(routes), strict=True):
            explained[users] += np.outer(presence, targets)
        explained -= self.weights @ explained / self.weights.sum()

        share = (1 - self.settings.skip_share) * self.moments.users / self.panel.n_users
        every_item = self._table(np.arange(self.panel.n_items))
        taken = every_item.transposed_times(explained * (share * self.weights)[:, None], workers)
        cross = self.moments.cross - taken.reshape(self.moments.cross.shape)
        pool = self.pool.copy()
        pool[list(tree.items_at(ROOT))] = False  # Everyone has answered it.
        moments = replace(self.moments, cross=cross)
        return replace(self, pool=pool, moments=moments)

    def _expected(self, routes: Sequence[Route]) -> Floats:
        """Return (routes, targets): the estimate for whoever came each way."""
        targets = np.zeros((len(routes), len(self.emphasis)), np.float32)
        lengths = np.array([len(route) for route in routes])
        for length in set(lengths.tolist()) - {0}:
            places = np.flatnonzero(lengths == length).tolist()
            items = np.array([items_on(routes[k]) for k in places])
            given = INDICATORS[np.array([[answer for _, answer in routes[k]] for k in places])]
            deviations = (given - self.moments.mean[items])[..., None]
            targets[places] = self.moments.expected_targets(items, deviations)[:, 0]
        return targets

    @cached_property
    def _stakes(self) -> Floats:
        """Heavy raters make up more of the error. Among few users, weighting them adds noise."""
        users = self.moments.users
        stakes = self.panel.user_counts ** (users / (users + _HALF_STAKE_USERS))
        scaled: Floats = stakes / stakes.mean()
        return scaled.astype(np.float32)

    def _present(self, route: Route, copies: Ints | None = None) -> tuple[Ints, Floats]:
        """Return the panel users who may give these answers, and each one's chance of doing so:
        people skip what they know.
        """
        skip = self.settings.skip_share
        chances = np.array([[1 - skip, 0, 0], [0, 1 - skip, 0], [skip, skip, 1]], np.float32)
        given = np.empty((len(route), self.panel.n_users), np.int8)
        for step, item in enumerate(items_on(route)):
            if item not in self._answers:
                self._answers[item] = answers_to(self.panel, np.arange(self.panel.n_users), item)
            given[step] = self._answers[item]
        presence = np.ones(len(self.panel_users), np.float32)
        if copies is not None:
            presence *= copies
        users = _multiply_along(given, chances[[answer for _, answer in route]], presence)
        return users, presence[users]

    def _table(self, items: Ints) -> SparseRows:
        """Return the panel's answer indicators for these items alone. The last one is kept."""
        if len(items) == self.panel.n_items:
            return SparseRows.of_answers(self.panel)
        table = self._tables.get(items.tobytes())
        if table is None:
            table = SparseRows.of_answers(self.panel).of_items(items)
            self._tables.clear()
            self._tables[items.tobytes()] = table
        return table


def _asked(group: Group) -> list[int]:
    return items_on(group.route)


@kernel
def _multiply_along(given: Ints, chances: Floats, presence: Floats) -> Ints:
    """Scale `presence` by the chance of each step; return the users who are still present."""
    for step in range(len(given)):
        for user in range(len(presence)):
            presence[user] *= chances[step, np.uint8(given[step, user])]
    users, filled = np.empty(len(presence), np.int64), 0
    for user in range(len(presence)):
        users[filled] = user
        filled += presence[user] > _LEAST_PRESENCE
    return users[:filled]
