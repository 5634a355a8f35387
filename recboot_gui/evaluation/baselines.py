"""What an interview has to beat: no questions at all, and fixed lists."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import entr

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.item_stats import ItemStats, item_means
from recboot_gui.data.ratings import Scale
from recboot_gui.data.split import hold_out
from recboot_gui.evaluation.model_cache import ModelCache
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.policy import FixedList
from recboot_gui.interview.predictor import Items, Predictions, Predictor
from recboot_gui.interview.simulator import simulate
from recboot_gui.questions.evidence import NO_ITEM, Evidence, EvidenceBatch

Score = Callable[[ItemStats, int], Floats | Ints]

SHUFFLES = 25

_DAMPING = 5.0
_UNRATED_WEIGHT = 0.5
_TIE_DIGITS = 12  # Scores that differ only by rounding are tied.
_INTERVIEWED_USERS = 200


@dataclass(frozen=True, eq=False)
class _Plain(Predictor, Predictions):
    """It predicts the same whatever was said."""

    scale: Scale
    global_mean: float
    means: Floats
    likes: Ints
    people: int = 1

    def predict(self, said: EvidenceBatch) -> Predictions:
        return replace(self, people=len(said))

    def ratings(self, items: Items) -> Floats:
        return np.tile(self.means[items], (self.people, 1))

    def scores(self, items: Items, distinctiveness: float) -> Floats:
        return np.tile(self.likes[items].astype(np.float32), (self.people, 1))


def no_interview(cache: ModelCache) -> Interviewer:
    """Damped item means and the most-liked list, without any model."""
    training = cache.training
    plain = _Plain(training.scale, *item_means(training, _DAMPING), cache.stats.likes)
    return Interviewer.plain(training.catalogue, FixedList(()), plain)


def entropy0(stats: ItemStats, users: int) -> Floats:
    counts = np.column_stack((users - stats.popularity, stats.histogram))
    weights = np.array([_UNRATED_WEIGHT] + [1] * len(stats.bin_values))
    scores: Floats = entr(counts / users) @ weights / weights.sum()
    return scores


def helf(stats: ItemStats, users: int) -> Floats:
    known = np.log(np.maximum(stats.popularity, 1)) / np.log(users)
    contested = stats.contention / np.log2(max(len(stats.bin_values), 2))
    scores: Floats = 2 * known * contested / np.maximum(known + contested, 1e-300)
    return scores


def best_by(score: Score) -> Callable[[ModelCache], list[list[int]]]:
    """List the best items rated in training. Of ties, the first in the file wins."""

    def lists(cache: ModelCache) -> list[list[int]]:
        stats = cache.stats
        rated = np.flatnonzero(stats.popularity)
        scores = score(stats, cache.training.n_users)[rated]
        relative = np.round(scores / (scores.max() or 1), _TIE_DIGITS)
        return [rated[np.argsort(-relative, kind="stable")[: cache.questions]].tolist()]

    return lists


def shuffles(cache: ModelCache) -> list[list[int]]:
    rated, random = (
        np.flatnonzero(cache.stats.popularity),
        np.random.default_rng(cache.data.split.split_seed),
    )
    return [random.permutation(rated)[: cache.questions].tolist() for _ in range(SHUFFLES)]


def most_asked(cache: ModelCache) -> list[list[int]]:
    """Interview some training users, and list what the leading model asked most.

    Its planned length is filled from that many questions, and each later place from one more.
    Of titles asked equally often, the one asked sooner comes first.
    """
    training, interviewer = cache.training, cache.lead.interviewer
    if cache.most_asked is not None:
        return [cache.most_asked]
    chosen = np.random.default_rng(0).permutation(training.n_users) < _INTERVIEWED_USERS
    known = hold_out(training, chosen, seed=0).answering
    cache.monitor.report("Finding the most asked titles", 0.5)
    asked = simulate(interviewer, known, cache.workers, questions=cache.questions).said.items
    counts = np.zeros((cache.questions, training.n_items), np.float32)
    np.add.at(counts, (np.arange(asked.shape[1]), asked), asked != NO_ITEM)
    counts = counts.cumsum(axis=0)
    planned, items = planned_length(interviewer, cache.questions), list[int]()
    for place in range(cache.questions):
        own = counts[max(place, planned - 1)] + counts[place] / (known.n_users + 1)
        if own.any():
            items.append(int(own.argmax()))
            counts[:, items[-1]] = 0
    cache.most_asked = items
    return [items]


def planned_length(interviewer: Interviewer, most: int) -> int:
    """Return how many questions an interview plans at its start, or `most` if that is fewer."""
    return min(int(interviewer.policy.planned(Evidence().batch, np.zeros(1, int))[0]), most)
