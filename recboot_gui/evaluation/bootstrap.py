"""From per-user sums to every metric, for the real users and for resamples of them.

All strategies meet the same resamples, so the difference between any two of them is paired.
A user who is scored under several splits is drawn as one person, with all of those scores.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Answer
from recboot_gui.data.split import HeldOut
from recboot_gui.evaluation import metrics
from recboot_gui.evaluation.metrics import SCORED, ranking_quality
from recboot_gui.evaluation.options import FEWEST_USERS
from recboot_gui.evaluation.scoring import UserScores
from recboot_gui.interview.ranking import NO_ITEM

RESAMPLES = 1000

_USERS_AT_ONCE = 2000


class Resamples:
    def __init__(self, panels: Sequence[HeldOut], monitor: Monitor) -> None:
        people = dict.fromkeys(user for each in panels for user in each.scored.user_ids)
        self._place = {user: place for place, user in enumerate(people)}
        count, random = len(people), np.random.default_rng(0)
        self._draws = np.ones((1 + RESAMPLES, count), np.uint8)
        for row in self._draws[1:]:
            monitor.check()
            row[:] = np.bincount(random.integers(count, size=count), minlength=count)

    def draws(self, panel: HeldOut) -> Ints:
        """Return (users, 1 + resamples): how often each is drawn. Column 0 is the real sample."""
        return self._draws[:, [self._place[user] for user in panel.scored.user_ids]].T.copy()


@dataclass(frozen=True, eq=False)
class Tally:
    """Every metric is a ratio of sums, so the tallies of several splits add up."""

    above: Floats  # (metrics, steps, 1 + resamples)
    below: Floats

    @classmethod
    def of(cls, scores: UserScores, popularity: Ints, draws: Ints, monitor: Monitor) -> "Tally":
        ratios = _ratios(scores, popularity)
        sums = np.zeros((2, len(SCORED), len(scores.steps), draws.shape[1]))
        for first in range(0, len(draws), _USERS_AT_ONCE):
            monitor.check()
            users = slice(first, first + _USERS_AT_ONCE)
            weights = draws[users].astype(float)
            for metric, ratio in ratios.items():
                for side, per_user in zip(sums, ratio, strict=True):
                    side[SCORED.index(metric)] += per_user[users].T @ weights
        above, below = sums
        row = SCORED.index(metrics.COVERAGE)
        above[row], below[row] = _items_listed(scores.lists, draws, monitor), len(popularity)
        return cls(above, below)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.above + other.above, self.below + other.below)

    def estimates(self) -> tuple[Floats, Floats]:
        """Return the values, NaN where undefined, and each resample's deviation from them."""
        ratios = self.above / np.where(self.below > 0, self.below, np.nan)
        ratios[SCORED.index(metrics.RMSE)] **= 0.5
        return ratios[:, :, 0], np.nan_to_num(ratios[:, :, 1:] - ratios[:, :, :1])


def _ratios(
    scores: UserScores, popularity: Ints
) -> dict[metrics.Metric, tuple[Floats | Ints, Floats | Ints]]:
    """Return each user's part of a metric's numerator and denominator: (users, steps or 1)."""
    ratings = scores.users.scored.user_counts[:, None]
    ranked = (scores.relevant > 0).astype(float)[:, None]
    if ranked.sum() < FEWEST_USERS:
        ranked[:] = 0
    precision, recall, ndcg = ranking_quality(scores.hits, scores.relevant)
    listed = np.append(popularity, 0).astype(np.int32)[scores.lists].sum(axis=2, dtype=np.int64)
    shown = scores.given.sum(axis=2)
    return {
        metrics.MSE: (scores.squared, ratings),
        metrics.RMSE: (scores.squared, ratings),
        metrics.MAE: (scores.absolute, ratings),
        metrics.USER_RMSE: (np.sqrt(scores.squared / ratings), np.ones_like(ratings)),
        metrics.PRECISION: (precision * ranked, ranked),
        metrics.RECALL: (recall * ranked, ranked),
        metrics.NDCG: (ndcg * ranked, ranked),
        metrics.POPULARITY: (listed, (scores.lists != NO_ITEM).sum(axis=2)),
        metrics.ANSWERED: (shown - scores.given[:, :, Answer.UNKNOWN], shown),
    }


def _items_listed(lists: Ints, draws: Ints, monitor: Monitor) -> Floats:
    """Return (steps, 1 + resamples): how many items are in some drawn user's list."""
    present = np.packbits(draws > 0, axis=1)
    counts = np.zeros((lists.shape[1], draws.shape[1]))
    for step, own in enumerate(counts):
        monitor.check()
        items = lists[:, step].ravel()
        order = np.argsort(items)[np.count_nonzero(items == NO_ITEM) :]
        firsts = np.flatnonzero(np.diff(items[order], prepend=NO_ITEM))
        reached = np.bitwise_or.reduceat(present[order // lists.shape[2]], firsts)
        own[:] = np.unpackbits(reached, axis=1, count=len(own)).sum(axis=0, dtype=np.int32)
    # A resample lacks a third of the users and so always covers less. Only its spread is kept.
    counts[:, 1:] += counts[:, :1] - counts[:, 1:].mean(axis=1, keepdims=True)
    return counts
