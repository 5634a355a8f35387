"""Taste factors: r ≈ μ + item bias + user bias + z · v, by alternating least squares."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import eigh

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.system.parallel import Workers, kernel, spans
from recboot_gui.system.simd import LINE, aligned_zeros, larger, load, repeated, store

_ROUNDS = 6
_ROWS_AT_ONCE = 2048
_RATINGS_AT_ONCE = 50_000


@dataclass(frozen=True)
class FactorSettings:
    factors: int = 12
    factor_ridge: float = 11.0
    bias_ridge: float = 5.0
    seed: int = 0

    @property
    def ridge(self) -> Floats:
        """For each factor, and then for the bias."""
        return np.array([self.factor_ridge] * self.factors + [self.bias_ridge], float)


@dataclass(frozen=True, eq=False)
class Factors:
    """Fitted to ratings divided by `spread`, so that the ridges suit any rating scale."""

    spread: float
    offsets: Floats  # float32 (items): μ + item bias, in rating units
    vectors: Floats  # float32 (items, factors + 1); the last column, all ones, meets user bias

    @classmethod
    def fit(
        cls,
        training: Ratings,
        mean: float,
        settings: FactorSettings,
        workers: Workers,
        monitor: Monitor,
    ) -> "Factors":
        centred = training.values - np.float32(mean)
        spread = float(np.sqrt(np.einsum("i,i", centred, centred, dtype=float) / len(centred))) or 1
        centred /= np.float32(spread)
        table = RatingTable(training, centred, settings, workers)
        random = np.random.default_rng(settings.seed)
        users = random.normal(0, 0.1, (training.n_users, settings.factors + 1)).astype(np.float32)
        users[:, -1] = 0
        items = table.solve(*bias_apart(users), by_user=False)
        for done in range(_ROUNDS):
            monitor.report("Learning tastes", done / _ROUNDS)
            users = table.solve(*bias_apart(items), by_user=True)
            items = table.solve(*bias_apart(users), by_user=False)
        vectors, bias = bias_apart(items)
        return cls(spread, (mean + spread * bias).astype(np.float32), vectors)

    def tastes(self, ratings: Ratings, settings: FactorSettings, workers: Workers) -> Floats:
        """Return (users, factors + 1): each user's z and bias."""
        centred = (ratings.values - self.offsets[ratings.items]) / np.float32(self.spread)
        no_bias = np.zeros(ratings.n_items, np.float32)
        return RatingTable(ratings, centred, settings, workers).solve(self.vectors, no_bias, True)

    def second_moment(self, raters: Ints | Floats) -> Floats:
        """Return the mean of v vᵀ over ratings."""
        moment: Floats = (self.vectors.T * raters.astype(float)) @ self.vectors / raters.sum()
        return moment

    def self_influence(
        self,
        ratings: Ratings,
        answers: SparseRows,
        tastes: Floats,
        weights: Floats,
        settings: FactorSettings,
        workers: Workers,
    ) -> Floats:
        """Return (items, 2, factors + 1): the mean change in tastes that one rating makes.

        For ridge regression that is A⁻¹ v · residual. A is taken as the ridge plus the user's
        other ratings at the average item, which one change of basis makes diagonal for everyone.
        """
        counts = answers.transposed_times(np.column_stack((weights**0, weights)), workers)
        raters = counts[0::2, 0] + counts[1::2, 0]
        scales, basis = eigh(self.second_moment(raters), np.diag(settings.ridge))
        inverse = weights[:, None] / ((ratings.user_counts[:, None] - 1) * scales.clip(0) + 1)
        residuals = replace(answers, values=self._residuals(ratings, tastes, workers))
        means = residuals.transposed_times(inverse, workers) / np.maximum(counts[:, 1:], 1e-6)
        change: Floats = means.reshape(ratings.n_items, 2, -1) * (self.vectors @ basis)[:, None, :]
        return (change @ basis.T).astype(np.float32)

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


def bias_apart(solved: Floats) -> tuple[Floats, Floats]:
    """Split off the last column, the bias, and put in the 1 that meets the other side's bias."""
    vectors = solved.copy()
    vectors[:, -1] = 1
    return vectors, solved[:, -1]


class RatingTable:
    """One half-step of alternating least squares: all users given the items, or the reverse."""

    def __init__(
        self, ratings: Ratings, values: Floats, settings: FactorSettings, workers: Workers
    ) -> None:
        self._rated = SparseRows(ratings.starts, ratings.items, ratings.n_items)
        self._values = SparseRows(ratings.starts, ratings.items, ratings.n_items, values)
        self._ridge = settings.ridge
        self._workers = workers

    def sums(self, vectors: Floats, bias: Floats, by_user: bool) -> tuple[Floats, Floats]:
        """Return the upper triangle of Σ v vᵀ, and Σ (r − bias) v, for every user or item."""
        size = vectors.shape[1]
        multiply = SparseRows.times if by_user else SparseRows.transposed_times
        pairs = aligned_zeros(len(vectors), size * (size + 3) // 2)
        _fill_pairs(np.ascontiguousarray(vectors), np.ascontiguousarray(bias), pairs)
        sums, triangle = multiply(self._rated, pairs, self._workers), size * (size + 1) // 2
        right = multiply(self._values, vectors, self._workers) - sums[:, triangle : triangle + size]
        return sums[:, :triangle], right

    def solve(self, vectors: Floats, bias: Floats, by_user: bool) -> Floats:
        """Fit every user, or every item, by ridge regression on the other side's vectors."""
        sums, right = self.sums(vectors, bias, by_user)
        chunks = [slice(k, k + _ROWS_AT_ONCE) for k in range(0, len(sums), _ROWS_AT_ONCE)]
        self._workers.map(lambda rows: solve_in_place(sums[rows], self._ridge, right[rows]), chunks)
        return right


@kernel
def _fill_pairs(vectors: Floats, bias: Floats, pairs: Floats) -> None:
    """Each row gets the upper triangle of v vᵀ, and then bias · v."""
    size = vectors.shape[1]
    for row in range(len(vectors)):
        place = np.uint64(0)
        for i in range(size + 1):
            factor = vectors[row, i] if i < size else bias[row]
            for j in range(np.uint64(i % size), np.uint64(size)):
                pairs[row, place] = factor * vectors[row, j]
                place += np.uint64(1)


@kernel
def solve_in_place(triangles: Floats, ridge: Floats, right: Floats) -> None:
    """Replace each row b of `right` by (A + diag ridge)⁻¹ b. A row of `triangles` starts with the
    upper triangle of its A, which is positive semi-definite, so elimination needs no pivoting.

    LINE systems are solved side by side, one in each lane.
    """
    size = len(ridge)
    system, down = np.zeros((size, size + 1, LINE)), (size + 1) * LINE
    for first in range(0, len(right), LINE):
        count = min(LINE, len(right) - first)
        for lane in range(count):
            row, place = np.uint64(first + lane), np.uint64(0)
            for i in range(size):
                for j in range(np.uint64(i), np.uint64(size)):
                    system[i, j, lane] = triangles[row, place]
                    place += np.uint64(1)
                system[i, size, lane] = right[row, i]
        for i in range(size):
            at = i * (down + LINE)
            store(system, at, load(system, at, LINE) + repeated(ridge[i], LINE))
        for i in range(size):
            at = i * (down + LINE)  # Only rounding can take a pivot below its ridge.
            pivot = larger(load(system, at, LINE), repeated(ridge[i], LINE))
            store(system, at, pivot)
            for below in range(i + 1, size):
                factor = load(system, i * down + below * LINE, LINE) / pivot
                for k in range(below * LINE, down, LINE):
                    taken = factor * load(system, i * down + k, LINE)
                    store(system, below * down + k, load(system, below * down + k, LINE) - taken)
        for i in range(size - 1, -1, -1):
            rest = load(system, (i + 1) * down - LINE, LINE)
            for k in range(i + 1, size):
                solved = load(system, (k + 1) * down - LINE, LINE)
                rest = rest - load(system, i * down + k * LINE, LINE) * solved
            store(system, (i + 1) * down - LINE, rest / load(system, i * (down + LINE), LINE))
            for lane in range(count):
                right[first + lane, i] = system[i, size, lane]
