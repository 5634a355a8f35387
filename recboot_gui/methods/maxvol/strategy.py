"""A fixed list of representative items, after Liu et al. (RecSys 2011) and Fonarev et al. (ICDM
2016): those whose factors, in a truncated SVD of the ratings, span the largest volume.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.data.split import HeldOut
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.policy import FixedList
from recboot_gui.interview.predictor import Forecast, Predictor, step_counts
from recboot_gui.interview.yardsticks import NDCG
from recboot_gui.methods.latent.moments import INDICATORS
from recboot_gui.methods.maxvol.volume import representatives
from recboot_gui.methods.rivals import interviewer_for, tuning_split
from recboot_gui.questions.evidence import Evidence
from recboot_gui.questions.replies import answer_table
from recboot_gui.system.parallel import Workers

_RANKS = (10, 3, 5, 15, 20, 30)  # Searched at each fit. Without validation users, the first.
_TUNED_LENGTHS = (5, 15, 30)
_SPARE_COLUMNS = 15
_POWER_ROUNDS = 8
_RIDGE = 25.0


@dataclass(frozen=True)
class MaxVolume:
    """It learns from ratings and from logs. Its list suits any predictor."""

    length: int = 100

    def fit(self, training: Ratings, workers: Workers, monitor: Monitor) -> Interviewer:
        rank = _tuned_rank(training, workers, monitor.part(0, 0.6))
        factors = item_factors(training, rank, workers, monitor.part(0.6, 1))
        items = _listed(training, factors, self.length)
        return interviewer_for(training, FixedList(items), Regression(training, items, workers))


class Regression(Predictor):
    """Ranks by a ridge regression of every item's likes on the answers about the listed items."""

    variety, has_ratings = 0, False

    def __init__(self, training: Ratings, items: Sequence[int], workers: Workers) -> None:
        self.scale, self.global_mean = training.scale, float(training.values.mean(dtype=float))
        self._place = np.full(training.n_items, -1)
        self._place[list(items)] = np.arange(len(items))
        answers = answer_table(training, np.arange(training.n_users), items)
        given = INDICATORS.astype(np.float32)[answers].reshape(training.n_users, -1)
        self._mean = given.mean(axis=0, dtype=float)
        given -= self._mean
        self._gram = given.T @ given + _RIDGE * np.eye(len(self._mean))
        self._cross = SparseRows.of_answers(training).transposed_times(given, workers)[0::2].T
        liked = training.items[training.scale.likes(training.values)]
        self._like_share = np.bincount(liked, minlength=training.n_items) / training.n_users

    def forecast(self, evidence: Evidence, steps: Sequence[int] | None = None) -> "_Chances":
        items, answers = evidence.arrays()
        counts = step_counts(evidence, steps)
        return _Chances(np.vstack([self.chances(items[:n], answers[None, :n]) for n in counts]))

    def chances(self, items: Ints, answers: Ints) -> Floats:
        """Return (people, all items), for people who answered (people, items) about the same."""
        listed = self._place[items] >= 0
        own = (2 * self._place[items[listed], None] + [Answer.LIKE, Answer.DISLIKE]).ravel()
        given = INDICATORS[answers[:, listed]].reshape(len(answers), len(own)) - self._mean[own]
        effects = np.linalg.solve(self._gram[np.ix_(own, own)], given.T)
        chances: Floats = self._like_share + effects.T @ self._cross[own]
        return chances


@dataclass(frozen=True, eq=False)
class _Chances(Forecast):
    table: Floats

    def ranking(self, distinctiveness: float | None = None) -> Floats:
        return self.table.astype(np.float32)


def item_factors(training: Ratings, rank: int, workers: Workers, monitor: Monitor) -> Floats:
    """Return the leading right singular vectors (items, at most `rank`) of the ratings, with 0 for
    a missing one and 1 for a row of a log.
    """
    values = training.values if training.graded else training.values[:0]
    table = SparseRows(training.starts, training.items, training.n_items, values)
    shape = (training.n_users, rank + _SPARE_COLUMNS)
    items = table.transposed_times(np.random.default_rng(0).standard_normal(shape), workers)
    for done in range(_POWER_ROUNDS):
        monitor.report("Factorising the ratings", done / _POWER_ROUNDS)
        users = np.linalg.qr(table.times(np.linalg.qr(items).Q, workers)).Q
        items = table.transposed_times(users, workers)
    vectors: Floats = np.linalg.svd(items.astype(float), full_matrices=False).U
    return vectors[:, :rank]


def _listed(training: Ratings, factors: Floats, count: int) -> list[int]:
    """Leave out what nobody in training rated."""
    rated = np.bincount(training.items, minlength=training.n_items) > 0
    return [item for item in representatives(factors, count) if rated[item]]


def _tuned_rank(training: Ratings, workers: Workers, monitor: Monitor) -> int:
    """Return the rank whose list gives validation users the best NDCG."""
    if not (split := tuning_split(training)):
        return _RANKS[0]
    fitted, people = split
    factors = item_factors(fitted, max(_RANKS), workers, monitor)
    people = _scored_on_likes(people)
    users = np.arange(people.n_users)

    def score(rank: int) -> float:
        items = _listed(fitted, factors[:, :rank], max(_TUNED_LENGTHS))
        regression = Regression(fitted, items, workers)
        answers, asked = answer_table(people.known, users, items), np.tile(items, (len(users), 1))

        def forecast(items: Ints, answers: Ints) -> _Chances:
            return _Chances(regression.chances(items[0], answers))

        return sum(
            NDCG.after_answers(forecast, people, users, asked[:, :n], answers[:, :n], workers).sum()
            for n in _TUNED_LENGTHS
        )

    return _RANKS[int(np.argmax(workers.map(score, _RANKS)))]


def _scored_on_likes(people: HeldOut) -> HeldOut:
    scored = people.scored
    rows = np.flatnonzero(scored.scale.likes(scored.values))
    starts = np.searchsorted(rows, scored.starts)
    likes = replace(scored, starts=starts, items=scored.items[rows], values=scored.values[rows])
    return HeldOut(*(each.of_users(likes.user_counts > 0) for each in (people.known, likes)))
