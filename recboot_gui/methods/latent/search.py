"""The latent search: ask what will move the predictions most for a node's users.

What an answer means is the answer model's, learned from everyone. The node supplies only how
often each answer is given there, which a few dozen users can tell. Each tree of an ensemble aims
at what the earlier ones left unexplained.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, groupby

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.methods.latent.moments import (
    Candidates,
    Moments,
    familiarity,
    leverage,
)
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.questions.replies import INDICATORS, answer_table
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
        settings, moments, items = self.settings, self.moments, pool.items
        asked = _asked(family[0])
        g, h = pool.given(np.array(asked, np.int64))
        steps = self._steps([group.route for group in family])
        gains, chances = _gains(
            table.starts, table.columns, self._stakes, *steps,
            g, leverage(g, h, settings.gain_ridge), moments.mean[items],
            float(settings.prior_users), moments.users, 1.0 - settings.skip_share,
        )  # fmt: skip
        if settings.familiar:
            gains *= familiarity(chances, settings.familiar)
        unasked = (items[:, None] != asked).all(axis=1)
        return list(map(partial(Scores, items[unasked]), gains[:, unasked]))

    def after(self, tree: Tree, workers: Workers) -> "LatentSearch":
        routes = [tree.route(leaf) for leaf in np.flatnonzero(tree.first_child < 0).tolist()]
        expected = self._expected(routes)
        explained = np.zeros((self.panel.n_users, len(self.emphasis)), np.float32)
        for _, family in groupby(range(len(routes)), lambda place: items_on(routes[place])):
            own = list(family)
            _explain(*self._steps([routes[k] for k in own]), expected[own], explained)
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

    def _steps(self, routes: Sequence[Route]) -> tuple[Ints, Floats]:
        """For routes past the same items, return the panel's answers (steps, users), and the chance
        that someone with each answer takes the step (routes, steps, 3): people skip what they know.
        """
        skip, items = self.settings.skip_share, items_on(routes[0])
        chances = np.array([[1 - skip, 0, 0], [0, 1 - skip, 0], [skip, skip, 1]], np.float32)
        given = np.empty((len(items), self.panel.n_users), np.int8)
        for step, item in enumerate(items):
            if item not in self._answers:
                everyone = np.arange(self.panel.n_users)
                self._answers[item] = answer_table(self.panel, everyone, [item])[:, 0]
            given[step] = self._answers[item]
        return given, chances[np.array([[step for _, step in route] for route in routes], np.intp)]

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
def _gains(
    starts: Ints, columns: Ints, stakes: Floats, given: Ints, chances: Floats,
    g: Floats, effect: Floats, mean: Floats, prior_users: float, all_users: int, keep: float,
) -> tuple[Floats, Floats]:  # fmt: skip
    """Return, by (route, candidate), the gain and the chance of a like or dislike.

    `starts` and `columns` hold the panel's answer indicators; `effect` is the leverage of `g`.
    """
    gains, answered = np.empty((len(chances), len(g))), np.empty((len(chances), len(g)))
    for route in range(len(chances)):
        counts, total = np.zeros(2 * len(g), np.float32), 0.0
        presence = np.ones(len(stakes), np.float32)
        for user in _multiply_along(given, chances[route], presence):
            weight = presence[user] * stakes[user]
            total += weight
            for entry in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
                counts[np.uint32(columns[entry])] += weight
        for i in range(len(g)):
            a, b, moved = keep * counts[2 * i], keep * counts[2 * i + 1], 0.0
            for k in range(4):
                moved += effect[i, k // 2, k % 2] * g[i, k // 2, k % 2] * prior_users / all_users
            # The indicators' covariance is diag(counts) − counts countsᵀ / total.
            like, both, dislike = effect[i, 0, 0], effect[i, 0, 1], effect[i, 1, 1]
            moved += like * a + dislike * b
            moved -= (like * a * a + 2 * both * a * b + dislike * b * b) / max(total, 1e-9)
            gains[route, i] = max(moved, 0) / (total + prior_users)
            usual = prior_users * (mean[i, 0] + mean[i, 1])
            answered[route, i] = (a + b + usual) / (total + prior_users)
    return gains, answered


@kernel
def _explain(given: Ints, chances: Floats, targets: Floats, explained: Floats) -> None:
    """Add each route's targets to the users who may take it, by their chance of doing so."""
    for route in range(len(chances)):
        presence = np.ones(len(explained), np.float32)
        for user in _multiply_along(given, chances[route], presence):
            for k in range(targets.shape[1]):
                explained[user, k] += presence[user] * targets[route, k]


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
