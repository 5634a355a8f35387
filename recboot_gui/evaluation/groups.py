"""Quality by kind of user: by how much they have rated, or by how they answered.

It is RMSE on ratings, and NDCG on a log.
"""

from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.split import HeldOut
from recboot_gui.interview.metrics import Metric, main_metric
from recboot_gui.interview.scoring import UserScores

FEWEST_IN_GROUP = 5

_ACTIVITY_GROUPS = 5


class Grouping(IntEnum):
    """The first three follow `Answer`; there a user's group is their count of that answer."""

    LIKES = 0
    DISLIKES = 1
    UNKNOWNS = 2
    ACTIVITY = 3


@dataclass(frozen=True, eq=False)
class GroupScores:
    """Only groups of FEWEST_IN_GROUP users or more."""

    groups: Ints
    users: Floats
    share_of_users: Floats
    share_of_weight: Floats
    value: Floats
    change: Floats  # Minus the value with no interview (`none`), on the same users.

    @classmethod
    def of(cls, sums: Floats, metric: Metric, grouping: Grouping, questions: int) -> "GroupScores":
        own = sums[grouping, questions]
        groups = np.flatnonzero((own[:, 0] >= FEWEST_IN_GROUP) & (own[:, 1] > 0))
        value, plain = (own[groups, 2:] / own[groups, 1:2]).T ** metric.power
        shares = (own[groups, :2] / own[:, :2].sum(axis=0)).T
        return cls(groups, own[groups, 0], shares[0], shares[1], value, value - plain)


def activity_starts(panel: HeldOut) -> tuple[int, ...]:
    """Return the fewest ratings in each fifth of the users; fifths that tie are merged."""
    shares = np.arange(_ACTIVITY_GROUPS) / _ACTIVITY_GROUPS
    return tuple(np.unique(np.quantile(_activity(panel), shares, method="lower")).tolist())


def activity_labels(starts: tuple[int, ...]) -> list[str]:
    """Return "up to 30", "31–70", …, "200 or more"."""
    if len(starts) == 1:
        return ["any number"]
    spans = pairwise(starts[1:])
    middle = [f"{low:,}" if low == high - 1 else f"{low:,}–{high - 1:,}" for low, high in spans]
    return [f"up to {starts[1] - 1:,}", *middle, f"{starts[-1]:,} or more"]


def group_sums(scores: UserScores, plain: UserScores, starts: tuple[int, ...]) -> Floats | None:
    """Return (groupings, steps, groups, 4): users, their weight, their score, and `plain`'s."""
    metric = main_metric(scores.people.scored.graded)
    if metric.needs_ratings and scores.errors is None:
        return None
    assert metric.parts
    (above, below), (before, _) = metric.parts(scores), metric.parts(plain)
    activity = np.searchsorted(starts[1:], _activity(scores.people), side="right")
    steps = scores.steps.shape[1]
    sums = np.zeros((len(Grouping), steps, max(steps, _ACTIVITY_GROUPS), 4))
    for step in range(steps):
        parts = (None, below[:, 0], above[:, step], before[:, 0])
        for own, groups in zip(sums[:, step], (*scores.given[:, step].T, activity), strict=True):
            own[:] = np.column_stack([np.bincount(groups, part, len(own)) for part in parts])
    return sums


def _activity(panel: HeldOut) -> Ints:
    return panel.known.user_counts + panel.scored.user_counts
