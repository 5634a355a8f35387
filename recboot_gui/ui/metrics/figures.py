"""Turns a comparison into a `Figure` for each chart view.

Where there is nothing to draw, these functions return a sentence that says why.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.results import Comparison, Sweep
from recboot_gui.evaluation.standings import reading
from recboot_gui.interview.metrics import Metric
from recboot_gui.ui import text
from recboot_gui.ui.metrics.lines import Figure, Line, is_bound, round_ticks

_DIRECTIONS = {1: " (higher is better)", -1: " (lower is better)", 0: ""}


@dataclass(frozen=True, eq=False)
class ViewState:
    """The comparison, and the values of the controls that all views share."""

    comparison: Comparison
    metric: Metric
    questions: int
    reference: Curve

    @property
    def metric_label(self) -> str:
        return self.metric.label(self.comparison.options.k)

    @property
    def explanation(self) -> str:
        return self.metric.explanation(self.comparison.options.k)

    def colour_index(self, curve: Curve, others: Sequence[Curve] = ()) -> int:
        """Return the index of a strategy's colour, which is the same in every view."""
        names = (each.name for each in (*self.comparison.curves, *others) if not is_bound(each))
        return [*dict.fromkeys(names), curve.name].index(curve.name)


def by_questions(state: ViewState) -> Figure | str:
    """Plot the metric against titles shown."""
    comparison = state.comparison
    steps = np.arange(comparison.options.questions + 1)
    lines = [
        line for own in comparison.curves if (line := _line(state, own, state.reference, steps))
    ]
    if not lines:
        return comparison.why_undefined(state.metric)
    return Figure(
        "Titles shown",
        state.metric_label + _DIRECTIONS[state.metric.better],
        lines,
        ticks=round_ticks(0, max(steps[-1], 9)),
        format_x=lambda x: f"After {text.count(x, 'title')}",
        format_y=state.metric.shown,
        dots=False,
        marker=state.questions,
        key=_key(state.reference, state.metric),
    )


def by_size(state: ViewState, sweep: Sweep, noun: str) -> Figure | str:
    """Plot the metric against a sweep's sizes, on a log axis. Its last line is the reference."""
    reference, places = sweep.curves[-1], np.log(sweep.sizes)
    lines = [
        replace(
            line,
            colour_index=state.colour_index(curve, sweep.curves),
            shown=curve.shown[np.isin(places, line.x)],
        )
        for curve in sweep.curves
        if (line := _line(state, curve, reference, places))
    ]
    if not lines:
        return state.comparison.why_undefined(state.metric)
    return Figure(
        f"{noun.capitalize()}s",
        state.metric_label + _DIRECTIONS[state.metric.better],
        lines,
        ticks=list(zip(places.tolist(), map(text.count, sweep.sizes), strict=True)),
        format_x=lambda place: text.count(round(math.exp(place)), noun),
        format_y=state.metric.shown,
        key=_key(reference, state.metric),
    )


def _line(state: ViewState, curve: Curve, reference: Curve, places: Floats | Ints) -> Line | None:
    """Return a strategy's line, or None if it has no value for the metric.

    The band is the interval of the paired difference from the reference, if that has the metric. A
    value's own interval mostly reflects which users were sampled. That moves every strategy alike,
    so such bands would overlap even where one strategy is clearly better.
    """
    metric = state.metric
    paired = reference.has(metric)
    spread = curve.minus(reference, metric) if paired else curve.estimate(metric)
    if not len(points := np.flatnonzero(spread.defined)):
        return None
    centre, low, high = spread.value[points], spread.low[points], spread.high[points]
    y = curve.value(metric)[points]

    def note(at: int) -> str:
        words = partial(metric.shown, signed=paired)
        parts = [f"{words(low[at])} to {words(high[at])}"] * bool(low[at] < high[at])
        if parts and paired:
            parts.insert(0, f"{words(centre[at])} from {reference.label}")
            parts.append(reading(spread, metric, int(points[at])))
        return ", ".join(parts)

    band = (y + low - centre, y + high - centre) if (low < high).any() else None
    return Line(curve, state.colour_index(curve), places[points], y, band, note=note)


def _key(reference: Curve, metric: Metric) -> str:
    if not reference.has(metric):
        return "Bands: 95% intervals."
    return f"Bands: 95% interval of the difference from “{reference.label}”, on the same users."
