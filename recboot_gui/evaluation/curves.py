"""One strategy's metrics along an axis, with their uncertainty."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.core.intervals import CONFIDENCE, bounds, jackknife
from recboot_gui.evaluation.accumulator import Accumulator
from recboot_gui.evaluation.naming import Identity
from recboot_gui.interview.metrics import SECONDS, TRAINING_TIME, Metric

_ROUNDING = 1e-6  # Relative differences below this come from float32, not from the strategies.
_POINTS = {"values": 1, "units": 1, "deviations": 1, "reach": 1, "shown": 0, "seconds": 0}  # Axes.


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

    def at(self, point: int) -> tuple[float, float, float]:
        return float(self.value[point]), float(self.low[point]), float(self.high[point])


@dataclass(frozen=True, eq=False)
class Curve:
    """Keeps each group's deviation in place of the users: its size does not grow with the data."""

    who: Identity
    keys: tuple[str, ...]  # Of the metrics, one for each row below. Any other is undefined.
    values: Floats  # float64 (metrics, points)
    units: Floats  # float64 (metrics, points): the largest deviation
    deviations: Floats  # float16 (metrics, points, groups), in those units
    reach: Floats | None  # float64 (metrics, points); None where format 1 kept bootstrap resamples
    shown: Floats  # float64 (points): the mean number of questions really shown
    seconds: Floats  # float64 (points): of training
    trees_end: int = 0  # The median number of questions after which its trees have no more.

    @classmethod
    def of(cls, who: Identity, totals: Accumulator, shown: Floats, seconds: float) -> "Curve":
        rows = map(jackknife, *totals.sums, (each.power for each in totals.metrics))
        values, deviations, reach = map(np.array, zip(*rows, strict=True))
        units = np.abs(deviations).max(axis=2)
        scaled = (deviations / np.where(units > 0, units, 1)[:, :, None]).astype(np.float16)
        keys = tuple(each.key for each in totals.metrics)
        return cls(who, keys, values, units, scaled, reach, shown, np.full(len(shown), seconds))

    @classmethod
    def joined(cls, curves: Sequence["Curve"]) -> "Curve":
        """Put the points of curves with the same metrics and groups one after another."""
        tables = {name: np.hstack([getattr(each, name) for each in curves]) for name in _POINTS}
        return replace(curves[0], **tables)  # type: ignore[arg-type]

    def spaced(self, steps: Sequence[int]) -> "Curve":
        """Put the points at these rising places, and leave the metrics undefined in between."""
        places = np.searchsorted(steps, np.arange(steps[-1] + 1))
        tables = {
            name: np.take(getattr(self, name), places, axis) for name, axis in _POINTS.items()
        }
        tables["values"][:, np.take(steps, places) != np.arange(len(places))] = np.nan
        return replace(self, **tables)  # type: ignore[arg-type]

    def point(self, place: int) -> "Curve":
        """Return one point as a curve, so that two points of a sweep have a paired difference."""
        tables = {
            name: np.take(table, [place], axis)
            for name, axis in _POINTS.items()
            if (table := getattr(self, name)) is not None
        }
        return replace(self, **tables)  # type: ignore[arg-type]

    @property
    def name(self) -> str:
        return self.who.name

    @property
    def label(self) -> str:
        return self.who.label

    @property
    def has_opening(self) -> bool:
        """Whether users met the opening screen: nothing else takes time before the first title."""
        return bool(self.value(SECONDS)[0] > 0)

    def has(self, metric: Metric) -> bool:
        return not np.isnan(self.value(metric)).all()

    def value(self, metric: Metric) -> Floats:
        if metric.key in self.keys:
            values: Floats = self.values[self.keys.index(metric.key)]
            return values
        return self.seconds if metric is TRAINING_TIME else np.full(len(self.shown), np.nan)

    def estimate(self, metric: Metric) -> Estimate:
        plain = self._with_interval(metric, self.value(metric), self._deviations(metric))
        return Estimate(plain.value, np.maximum(plain.low, 0), plain.high)

    def minus(self, other: "Curve", metric: Metric) -> Estimate:
        """Return the paired difference: both were scored on the same users."""
        difference = self.value(metric) - other.value(metric)
        difference[np.abs(difference) <= _ROUNDING * np.abs(self.value(metric))] = 0
        deviations = self._deviations(metric) - other._deviations(metric)
        return self._with_interval(metric, difference, deviations)

    def _deviations(self, metric: Metric) -> Floats:
        if metric.key not in self.keys:
            return np.zeros(self.deviations.shape[1:])
        row = self.keys.index(metric.key)
        deviations: Floats = self.deviations[row] * self.units[row, :, None]
        return deviations

    def _with_interval(self, metric: Metric, value: Floats, deviations: Floats) -> Estimate:
        if metric.key not in self.keys:
            return Estimate(value, value, value)
        if self.reach is not None:
            reach = self.reach[self.keys.index(metric.key)]
            return Estimate(value, *bounds(value, deviations, reach))
        tail = max(1, round(deviations.shape[1] * (1 - CONFIDENCE) / 2))
        below, above = np.sort(deviations, axis=1)[:, [tail - 1, -tail]].T
        return Estimate(value, value + np.minimum(below, 0), value + np.maximum(above, 0))
