"""Taste factors: r ≈ μ + item bias + user bias + z · v, by alternating least squares."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import eigh

from recboot_gui.arrays import Floats, Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.parallel import Workers, spans
from recboot_gui.progress import Monitor
from recboot_gui.settings import Settings

_ROUNDS = 6
_ROWS_AT_ONCE = 1024
_RATINGS_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False)
class Factors:
    """Fitted to ratings divided by `spread`, so that the ridges suit any rating scale."""

    spread: float
    offsets: Floats  # float32 (items): μ + item bias, in rating units
    vectors: Floats  # float32 (items, factors + 1); the last column, all ones, meets user bias

    @classmethod
    def fit(
        cls, training: Ratings, mean: float, settings: Settings, workers: Workers, monitor: Monitor
    ) -> "Factors":
        centred = training.values - np.float32(mean)
        spread = float(np.sqrt(np.einsum("i,i", centred, centred, dtype=float) / len(centred))) or 1
        centred /= np.float32(spread)
        table = _Table(training, centred, settings, workers)
        random = np.random.default_rng(settings.seed)
        users = random.normal(0, 0.1, (training.n_users, settings.factors + 1)).astype(np.float32)
        users[:, -1] = 0
        items = table.solve(*_bias_apart(users), by_user=False)
        for done in range(_ROUNDS):
            monitor.report("Learning tastes", done / _ROUNDS)
            users = table.solve(*_bias_apart(items), by_user=True)
            items = table.solve(*_bias_apart(users), by_user=False)
        vectors, bias = _bias_apart(items)
        return cls(spread, (mean + spread * bias).astype(np.float32), vectors)

    def tastes(self, ratings: Ratings, settings: Settings, workers: Workers) -> Floats:
        """Return (users, factors + 1): each user's z and bias."""
        centred = (ratings.values - self.offsets[ratings.items]) / np.float32(self.spread)
        no_bias = np.zeros(ratings.n_items, np.float32)
        return _Table(ratings, centred, settings, workers).solve(self.vectors, no_bias, True)

    def second_moment(self, raters: Ints | Floats) -> Floats:
        """Return the mean of v vᵀ over ratings."""
        moment: Floats = (self.vectors.T * raters.astype(float)) @ self.vectors / raters.sum()
        return moment

    def echo(
        self,
        ratings: Ratings,
        answers: SparseRows,
        tastes: Floats,
        weights: Floats,
        settings: Settings,
        workers: Workers,
    ) -> Floats:
        """Return (items, 2, factors + 1): the mean change in tastes that one rating makes.

        For ridge regression that is A⁻¹ v · residual. A is taken as the ridge plus the user's
        other ratings at the average item, which one change of basis makes diagonal for everyone.
        """
        counts = answers.transposed_times(np.column_stack((weights**0, weights)), workers)
        raters = counts[0::2, 0] + counts[1::2, 0]
        scales, basis = eigh(self.second_moment(raters), _ridge(settings))
        inverse = weights[:, None] / ((ratings.user_counts[:, None] - 1) * scales.clip(0) + 1)
        residuals = replace(answers, values=self._residuals(ratings, tastes, workers))
        means = residuals.transposed_times(inverse, workers) / np.maximum(counts[:, 1:], 1e-6)
        echo: Floats = means.reshape(ratings.n_items, 2, -1) * (self.vectors @ basis)[:, None, :]
        return (echo @ basis.T).astype(np.float32)

    def _residuals(self, ratings: Ratings, tastes: Floats, workers: Workers) -> Floats:
        residuals = np.empty(ratings.n_ratings, np.float32)

        def fill(users: tuple[int, int]) -> None:
            rows = slice(ratings.starts[users[0]], ratings.starts[users[1]])
            items = ratings.items[rows]
            own = np.repeat(tastes[slice(*users)], ratings.user_counts[slice(*users)], axis=0)
            fitted = np.einsum("nk,nk->n", own, self.vectors.take(items, axis=0))
            residuals[rows] = (ratings.values[rows] - self.offsets[items]) / self.spread - fitted

        workers.map(fill, spans(ratings.user_counts, _RATINGS_AT_ONCE))
        return residuals


def _ridge(settings: Settings) -> Floats:
    return np.diag([settings.factor_ridge] * settings.factors + [settings.bias_ridge])


def _bias_apart(solved: Floats) -> tuple[Floats, Floats]:
    vectors = solved.copy()
    vectors[:, -1] = 1
    return vectors, solved[:, -1]


class _Table:
    def __init__(
        self, ratings: Ratings, values: Floats, settings: Settings, workers: Workers
    ) -> None:
        self._rated = SparseRows(ratings.starts, ratings.items, ratings.n_items)
        self._values = SparseRows(ratings.starts, ratings.items, ratings.n_items, values)
        self._ridge = _ridge(settings)
        self._workers = workers

    def solve(self, vectors: Floats, bias: Floats, by_user: bool) -> Floats:
        """Fit every user, or every item, by ridge regression on the other side's vectors."""
        size = vectors.shape[1]
        upper = np.triu_indices(size)
        place = np.zeros((size, size), np.int64)
        place[upper] = place.T[upper] = np.arange(len(upper[0]))
        multiply = SparseRows.times if by_user else SparseRows.transposed_times
        pairs = np.hstack((vectors[:, upper[0]] * vectors[:, upper[1]], vectors * bias[:, None]))
        sums = multiply(self._rated, pairs, self._workers)
        right = multiply(self._values, vectors, self._workers) - sums[:, -size:]

        def solve_rows(first: int) -> Floats:
            rows = slice(first, first + _ROWS_AT_ONCE)
            return np.linalg.solve(sums[rows][:, place] + self._ridge, right[rows, :, None])[
                :, :, 0
            ]

        solved = self._workers.map(solve_rows, range(0, len(sums), _ROWS_AT_ONCE))
        return np.concatenate(solved, dtype=np.float32)
