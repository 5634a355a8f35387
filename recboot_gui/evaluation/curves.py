"""One strategy's metrics along an axis, with their uncertainty."""

from dataclasses import dataclass, replace

import numpy as np

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.evaluation.bootstrap import RESAMPLES, Tally
from recboot_gui.evaluation.metrics import SCORED, TRAINING_TIME, Metric
from recboot_gui.evaluation.strategies import Kind

CONFIDENCE = 0.95

_ROUNDING = 1e-6  # Relative differences below this come from float32, not from the strategies.


@dataclass(frozen=True, eq=False)
class Estimate:
    """Values with their 95% intervals, one per point; NaN where the metric is not defined."""

    value: Floats
    low: Floats
    high: Floats

    @property
    def defined(self) -> Bools:
        return ~np.isnan(self.value)

    @property
    def clear_of_zero(self) -> Bools:
        return (self.low > 0) | (self.high < 0)


@dataclass(frozen=True, eq=False)
class Curve:
    """Keeps the resampled values in place of the users: its size does not grow with the data."""

    name: str
    label: str
    about: str
    kind: Kind
    values: Floats  # float64 (metrics, points)
    units: Floats  # float64 (metrics, points): the largest deviation
    deviations: Floats  # float16 (metrics, points, resamples), in those units
    shown: Floats  # float64 (points): the mean number of questions really shown
    seconds: Floats  # float64 (points): of training
    trees_end: int = 0  # The median number of questions after which its trees have no more.

    @staticmethod
    def packed(tally: Tally) -> tuple[Floats, Floats, Floats]:
        """Return values, units and deviations."""
        values, deviations = tally.estimates()
        units = np.abs(deviations).max(axis=2)
        scaled = deviations / np.where(units > 0, units, 1)[:, :, None]
        return values, units, scaled.astype(np.float16)

    def only(self, point: int) -> "Curve":
        at = [point]
        tables = {name: getattr(self, name)[:, at] for name in ("values", "units", "deviations")}
        return replace(self, **tables, shown=self.shown[at], seconds=self.seconds[at])

    def followed_by(self, other: "Curve") -> "Curve":
        return replace(
            self,
            values=np.hstack((self.values, other.values)),
            units=np.hstack((self.units, other.units)),
            deviations=np.hstack((self.deviations, other.deviations)),
            shown=np.hstack((self.shown, other.shown)),
            seconds=np.hstack((self.seconds, other.seconds)),
        )

    def value(self, metric: Metric) -> Floats:
        return self.seconds if metric is TRAINING_TIME else self.values[SCORED.index(metric)]

    def estimate(self, metric: Metric) -> Estimate:
        plain = _with_interval(self.value(metric), self._deviations(metric))
        return Estimate(plain.value, np.maximum(plain.low, 0), plain.high)

    def minus(self, other: "Curve", metric: Metric) -> Estimate:
        """Return the paired difference: both met the same users in every resample."""
        difference = self.value(metric) - other.value(metric)
        difference[np.abs(difference) <= _ROUNDING * np.abs(self.value(metric))] = 0
        return _with_interval(difference, self._deviations(metric) - other._deviations(metric))

    def _deviations(self, metric: Metric) -> Floats:
        if metric is TRAINING_TIME:
            return np.zeros((len(self.seconds), RESAMPLES))
        row = SCORED.index(metric)
        deviations: Floats = self.deviations[row] * self.units[row, :, None]
        return deviations


def _with_interval(value: Floats, deviations: Floats) -> Estimate:
    tail = round(RESAMPLES * (1 - CONFIDENCE) / 2)
    ordered = np.sort(deviations, axis=1)
    below, above = ordered[:, tail - 1], ordered[:, -tail]
    return Estimate(value, value + np.minimum(below, 0), value + np.maximum(above, 0))
