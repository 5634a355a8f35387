"""Two sets of predictions for the same held-out ratings, and whether they really differ."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.inspection.measures import FEWEST_RATINGS, FEWEST_USERS


@dataclass(frozen=True)
class Difference:
    """Two pooled RMSEs, and the 95% interval of `after − before`: NaN on too few ratings."""

    users: int
    ratings: int
    before: float = math.nan
    after: float = math.nan
    low: float = math.nan
    high: float = math.nan

    @property
    def change(self) -> float:
        return self.after - self.before

    @property
    def measurable(self) -> bool:
        return math.isfinite(self.low)

    @property
    def better(self) -> bool:
        return bool(self.high < 0)

    @property
    def worse(self) -> bool:
        return bool(self.low > 0)


def difference(before: Floats, after: Floats, counts: Ints) -> Difference:
    """Compare each user's summed squared errors over their `counts` ratings.

    Users are the independent units. The interval is Student's t on their influence on the change
    (the delta method), which unlike a bootstrap stays wide enough when there are only a few.
    """
    users, ratings = len(counts), int(counts.sum())
    if not ratings:
        return Difference(users, ratings)
    first, second = (math.sqrt(errors.sum() / ratings) for errors in (before, after))
    if users < FEWEST_USERS or ratings < FEWEST_RATINGS:
        return Difference(users, ratings, first, second)

    def influence(errors: Floats, rmse: float) -> Floats:
        return (errors - rmse**2 * counts) / (2 * max(rmse, 1e-12) * ratings)

    spread = np.sum((influence(after, second) - influence(before, first)) ** 2)
    margin = float(stdtrit(users - 1, 0.975)) * math.sqrt(spread * users / (users - 1))
    change = second - first
    return Difference(users, ratings, first, second, change - margin, change + margin)
