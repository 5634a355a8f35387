"""Error by kind of user: by how much they have rated, or by how they answered."""

from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.split import HeldOut
from recboot_gui.evaluation.options import MOST_QUESTIONS
from recboot_gui.evaluation.scoring import UserScores

FEWEST_IN_GROUP = 5

_ACTIVITY_GROUPS = 5


class Grouping(IntEnum):
    """The first three follow `Answer`; there a user's group is their count of that answer."""

    LIKES = 0
    DISLIKES = 1
    UNKNOWNS = 2
    ACTIVITY = 3


# By grouping, step and group: users, ratings, squared error, and that of the item means.
SUMS_SHAPE = (len(Grouping), MOST_QUESTIONS + 1, MOST_QUESTIONS + 1, 4)


@dataclass(frozen=True, eq=False)
class GroupErrors:
    """Only groups of FEWEST_IN_GROUP users or more."""

    groups: Ints
    users: Floats
    share_of_users: Floats
    share_of_ratings: Floats
    rmse: Floats
    change: Floats  # From the item means (`none`), on the same ratings.

    @classmethod
    def of(cls, sums: Floats, grouping: Grouping, questions: int) -> "GroupErrors":
        own = sums[grouping, questions]
        groups = np.flatnonzero(own[:, 0] >= FEWEST_IN_GROUP)
        users, ratings, squared, plain = own[groups].T
        rmse = np.sqrt(squared / ratings)
        shares = (own[groups, :2] / own[:, :2].sum(axis=0)).T
        return cls(groups, users, shares[0], shares[1], rmse, rmse - np.sqrt(plain / ratings))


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


def group_sums(scores: UserScores, item_means: Floats, starts: tuple[int, ...]) -> Floats:
    scored = scores.users.scored
    plain = np.add.reduceat((item_means[scored.items] - scored.values) ** 2, scored.starts[:-1])
    activity = np.searchsorted(starts[1:], _activity(scores.users), side="right")
    sums = np.zeros(SUMS_SHAPE)
    for step in range(len(scores.steps)):
        parts = (None, scored.user_counts, scores.squared[:, step], plain)
        for own, groups in zip(sums[:, step], (*scores.given[:, step].T, activity), strict=True):
            own[:] = np.column_stack([np.bincount(groups, part, len(own)) for part in parts])
    return sums


def _activity(panel: HeldOut) -> Ints:
    return panel.known.user_counts + panel.scored.user_counts
