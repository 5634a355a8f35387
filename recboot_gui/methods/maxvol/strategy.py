"""A fixed list of representative items, after Liu et al. (RecSys 2011) and Fonarev et al. (ICDM
2016): those whose factors, in a truncated SVD of the ratings, span the largest volume.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.interview.metrics import NDCG
from recboot_gui.interview.predictor import Items, Predictions, Predictor
from recboot_gui.interview.ranking import Relations
from recboot_gui.methods.maxvol.volume import representatives
from recboot_gui.methods.shared.svd import svd
from recboot_gui.methods.shared.validation import Panel, validation_folds
from recboot_gui.questions.evidence import EvidenceBatch
from recboot_gui.questions.replies import INDICATORS, answer_table
from recboot_gui.system.parallel import Workers

_RANKS = (10, 3, 5, 15, 20, 30)  # Searched at each fit. Without validation users, the first.
_TUNED_LENGTHS = (5, 15, 30)
_POWER_ROUNDS = 8
_RIDGE = 25.0


def max_volume_list(
    training: Ratings, length: int, workers: Workers, monitor: Monitor
) -> list[int]:
    """It learns from ratings and from logs. The list suits any predictor."""
    monitor.report("Tuning on validation users", 0)
    rank = _tuned_rank(training, workers)
    monitor.report("Factorising the ratings", 0.6)
    return _listed(training, item_factors(training, rank, workers), length)


class Regression(Predictor):
    """Ranks by a ridge regression of every item's likes on the answers about a list of items.

    It serves to choose the rank, where everyone has answered the same start of that list.
    """

    has_ratings = False

    def __init__(self, training: Ratings, items: Sequence[int], workers: Workers) -> None:
        self.scale, self.global_mean = training.scale, float(training.values.mean(dtype=float))
        answers = answer_table(training, np.arange(training.n_users), items)
        given = INDICATORS.astype(np.float32)[answers].reshape(training.n_users, -1)
        self._mean = given.mean(axis=0, dtype=float)
        given -= self._mean
        self._gram = given.T @ given + _RIDGE * np.eye(len(self._mean))
        self._cross = SparseRows.of_answers(training).transposed_times(given, workers)[0::2].T
        liked = training.items[training.scale.likes(training.values)]
        self._like_share = np.bincount(liked, minlength=training.n_items) / training.n_users

    def predict(self, said: EvidenceBatch) -> "_Chances":
        used = 2 * said.items.shape[1]
        given = INDICATORS[said.answers].reshape(len(said), used) - self._mean[:used]
        effects = np.linalg.solve(self._gram[:used, :used], given.T)
        return _Chances(self._like_share + effects.T @ self._cross[:used])


@dataclass(frozen=True, eq=False)
class _Chances(Predictions):
    table: Floats

    def scores(self, items: Items, distinctiveness: float) -> Floats:
        return self.table[:, items]


def item_factors(training: Ratings, rank: int, workers: Workers) -> Floats:
    """Return the leading right singular vectors (items, at most `rank`) of the ratings, with 0 for
    a missing one and 1 for a row of a log.
    """
    values = training.values if training.graded else training.values[:0]
    table = SparseRows(training.starts, training.items, training.n_items, values)
    users, _ = svd(table, rank, 0, workers, _POWER_ROUNDS)
    vectors: Floats = np.linalg.qr(table.transposed_times(users, workers).astype(float)).Q
    return vectors


def _listed(training: Ratings, factors: Floats, count: int) -> list[int]:
    """Leave out what nobody in training rated."""
    rated = np.bincount(training.items, minlength=training.n_items) > 0
    return [item for item in representatives(factors, count) if rated[item]]


def _tuned_rank(training: Ratings, workers: Workers) -> int:
    """Return the rank whose list gives validation users the best NDCG."""
    if not (folds := validation_folds(training, seed=0, most=1)):
        return _RANKS[0]
    fitted, no_series = folds[0].fitted, Relations.none(len(training.catalogue.ids))
    factors = item_factors(fitted, max(_RANKS), workers)

    def score(rank: int) -> float:
        items = _listed(fitted, factors[:, :rank], max(_TUNED_LENGTHS))
        regression = Regression(fitted, items, workers)
        panel = Panel.of(folds[0], regression, items, no_series, workers)
        return float(sum(panel.sums(NDCG, regression, length).sum() for length in _TUNED_LENGTHS))

    return _RANKS[int(np.argmax(workers.map(score, _RANKS)))]
