"""What an interview has to beat: no questions at all, and fixed lists."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.data.item_stats import ItemStats, item_means, item_stats
from recboot_gui.data.ratings import Ratings, Scale
from recboot_gui.data.split import hold_out
from recboot_gui.evaluation.lab import Lab
from recboot_gui.evaluation.sittings import Manner, sittings
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.policy import FixedList
from recboot_gui.interview.predictor import Forecast, Predictor
from recboot_gui.methods.rivals import interviewer_for
from recboot_gui.questions.evidence import Evidence
from recboot_gui.system.parallel import Workers

Score = Callable[[ItemStats, int], Floats | Ints]

SHUFFLES = 25

_DAMPING = 5.0
_UNRATED_WEIGHT = 0.5
_TIE_DIGITS = 12  # Scores that differ only by rounding are tied.
_REHEARSALS = 200


@dataclass(frozen=True, eq=False)
class _Plain(Predictor, Forecast):
    scale: Scale
    global_mean: float
    means: Floats
    likes: Ints
    variety = 0

    def forecast(self, evidence: Evidence, steps: Sequence[int] | None = None) -> Forecast:
        return self

    def ratings(self, items: Ints) -> Floats:
        return self.means[None, items]

    def ranking(self, distinctiveness: float | None = None) -> Floats:
        return self.likes[None].astype(np.float32)


class NoInterview:
    """Damped item means and the most-liked list, without any model."""

    def fit(self, training: Ratings, workers: Workers, monitor: Monitor) -> Interviewer:
        likes = item_stats(training, monitor).likes
        plain = _Plain(training.scale, *item_means(training, _DAMPING), likes)
        return interviewer_for(training, FixedList(()), plain)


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


def best_by(score: Score) -> Callable[[Lab], list[list[int]]]:
    """List the best items rated in training. Of ties, the first in the file wins."""

    def lists(lab: Lab) -> list[list[int]]:
        stats = lab.stats
        rated = np.flatnonzero(stats.popularity)
        scores = score(stats, lab.training.n_users)[rated]
        relative = np.round(scores / (scores.max() or 1), _TIE_DIGITS)
        return [rated[np.argsort(-relative, kind="stable")[: lab.questions]].tolist()]

    return lists


def shuffles(lab: Lab) -> list[list[int]]:
    rated, random = (
        np.flatnonzero(lab.stats.popularity),
        np.random.default_rng(lab.data.split.split_seed),
    )
    return [random.permutation(rated)[: lab.questions].tolist() for _ in range(SHUFFLES)]


def most_asked(lab: Lab) -> list[list[int]]:
    """Interview some training users, and list what the leading model asked most.

    Its planned length is filled from that many questions, and each later place from one more.
    Of titles asked equally often, the one asked sooner comes first.
    """
    training, interviewer = lab.training, lab.lead.interviewer
    chosen = np.random.default_rng(0).permutation(training.n_users) < _REHEARSALS
    known, done = hold_out(training, chosen, seed=0).known, list[int]()

    def rehearse(users: Ints) -> Floats:
        counts = np.zeros((lab.questions, training.n_items), np.float32)
        for each in sittings(interviewer, known, users, lab.questions, Manner()):
            lab.monitor.report("Finding the most asked titles", len(done) / known.n_users)
            done.extend(each.users)
            asked = each.evidence.arrays()[0]
            counts[np.arange(len(asked)), asked] += len(each.users)
        return counts

    halves = np.array_split(np.arange(known.n_users), 2)
    counts = np.cumsum(sum(lab.workers.map(rehearse, halves)), axis=0)
    planned, items = min(Conversation(interviewer).planned, lab.questions), list[int]()
    for place in range(lab.questions):
        own = counts[max(place, planned - 1)] + counts[place] / (known.n_users + 1)
        if own.any():
            items.append(int(own.argmax()))
            counts[:, items[-1]] = 0
    return [items]
