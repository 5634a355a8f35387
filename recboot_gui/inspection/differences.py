"""Two scores of the same held-out users, and whether they really differ.

A change is always after minus before, in the metric's own units.
"""

import math
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.intervals import CONFIDENCE, ROUGH_BELOW, bounds, jackknife, leave_one_out
from recboot_gui.data.split import HeldOut
from recboot_gui.inspection.measures import FEWEST_RATINGS, FEWEST_USERS
from recboot_gui.interview.metrics import Metric

DECIMALS = 4  # Scores, changes and intervals are printed with this many.


@dataclass(frozen=True)
class Difference:
    """Two pooled scores, and the interval of the change: NaN on too few ratings."""

    metric: Metric
    users: int
    before: float = math.nan
    after: float = math.nan
    low: float = math.nan
    high: float = math.nan
    rough: bool = False  # So few users' scores differ that it covers somewhat less than 95%.
    biased: bool = False  # It judges an edit by the users that the edit was chosen on.

    @property
    def change(self) -> float:
        return self.after - self.before

    @property
    def measurable(self) -> bool:
        return math.isfinite(self.low)

    @property
    def better(self) -> bool:
        return not self.biased and self._beyond_chance(self.metric.better)

    @property
    def worse(self) -> bool:
        return self._beyond_chance(-self.metric.better)

    def _beyond_chance(self, sign: int) -> bool:
        """An end that prints as zero counts as zero, so that words and figures agree."""
        return all(sign * round(end, DECIMALS) > 0 for end in (self.low, self.high))


def difference(
    metric: Metric,
    people: HeldOut,
    users: Ints,
    weights: Ints,
    before: Floats,
    after: Floats,
    tests: int = 1,
) -> Difference:
    """Compare two sets of these users' sums, which the metric divides by their `weights`.

    Of so many `tests`, 95% holds for all at once.
    """
    if not len(users):
        return Difference(metric, 0)
    counts = leave_one_out(weights)
    first, second = (metric.pooled(leave_one_out(sums), counts) for sums in (before, after))
    scores = float(first[0]), float(second[0])
    if len(users) < FEWEST_USERS or people.scored.user_counts[users].sum() < FEWEST_RATINGS:
        return Difference(metric, len(users), *scores)
    change, deviations, _ = jackknife((second - first) * counts, counts)
    # Users who score alike both times say nothing of the spread, so they add no freedom.
    differing = ~np.isclose(before, after, rtol=1e-6, atol=0)
    if not differing.any():
        return Difference(metric, len(users), *scores, 0, 0)
    theirs = leave_one_out(weights[differing])
    _, _, reach = jackknife(theirs, theirs, confidence=1 - (1 - CONFIDENCE) / tests)
    low, high = bounds(change, deviations, reach)
    rough = bool(differing.sum() < ROUGH_BELOW)
    return Difference(metric, len(users), *scores, float(low), float(high), rough)
