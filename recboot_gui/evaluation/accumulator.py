"""From users' scores to every metric's sums, for everyone and with each group left out in turn.

All strategies meet the same groups, so the difference between any two of them is paired. A user
who is scored under several splits stays in one group, with all of those scores.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.intervals import leave_one_out
from recboot_gui.data.split import HeldOut
from recboot_gui.evaluation.options import FEWEST_USERS
from recboot_gui.interview.metrics import SCORED, Metric
from recboot_gui.interview.scoring import UserScores
from recboot_gui.questions.evidence import NO_ITEM

_MOST_GROUPS = 500  # Up to this many users, each is a group. It bounds the size of a result.


class UserGroups:
    def __init__(self, panels: Sequence[HeldOut]) -> None:
        people = dict.fromkeys(user for each in panels for user in each.scored.user_ids)
        self.count = min(len(people), _MOST_GROUPS)
        self._group = {user: place % self.count for place, user in enumerate(people)}

    def of(self, panel: HeldOut) -> Ints:
        return np.array([self._group[user] for user in panel.scored.user_ids])


@dataclass(frozen=True, eq=False)
class Accumulator:
    """Every metric is a ratio of sums, so the sums of several splits add up."""

    metrics: tuple[Metric, ...]
    sums: Floats  # (numerator and denominator, metrics, steps, 1 + groups)

    @classmethod
    def of(cls, scores: UserScores, grouped: UserGroups) -> "Accumulator":
        metrics = tuple(each for each in SCORED if each.applies(scores.errors is not None))
        groups = grouped.of(scores.people)
        members = sparse.eye_array(grouped.count, format="csc")[:, groups]
        sums = np.empty((2, len(metrics), scores.steps.shape[1], 1 + grouped.count))
        for row, metric in enumerate(metrics):
            counted = not metric.at_k or np.count_nonzero(scores.relevant) >= FEWEST_USERS
            if metric.parts:
                for side, per_user in zip(sums, metric.parts(scores), strict=True):
                    side[row] = leave_one_out((members @ per_user).T) * counted
            else:
                rated = sums[1, row] = scores.people.known.n_items
                sums[0, row] = _items_listed(scores.lists, rated, groups, grouped.count)
        return cls(metrics, sums)

    def __add__(self, other: "Accumulator") -> "Accumulator":
        return Accumulator(self.metrics, self.sums + other.sums)


def _items_listed(lists: Ints, rated: int, groups: Ints, count: int) -> Floats:
    """Return (steps, 1 + groups): the rated items in someone's list, without each group."""
    counts = np.empty((lists.shape[1], 1 + count))
    for own, listed in zip(counts, lists.transpose(1, 0, 2).astype(np.int64), strict=True):
        counted = (listed != NO_ITEM) & (listed < rated)
        items, holders = divmod(np.unique((listed * count + groups[:, None])[counted]), count)
        _, firsts, spread = np.unique(items, return_index=True, return_counts=True)
        own[:] = len(firsts)
        own[1:] -= np.bincount(holders[firsts[spread == 1]], minlength=count)
    return counts
