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
from recboot_gui.evaluation.groups import (
    FEWEST_IN_GROUP,
    Grouping,
    GroupScores,
    activity_labels,
)
from recboot_gui.evaluation.results import Comparison, Sweep
from recboot_gui.evaluation.standings import reading
from recboot_gui.interview.metrics import SECONDS, TRAINING_TIME, Metric, main_metric
from recboot_gui.ui import text
from recboot_gui.ui.metrics.lines import Figure, Line, is_bound, round_ticks

_COUNTED = {Grouping.LIKES: "like", Grouping.DISLIKES: "dislike", Grouping.UNKNOWNS: "unknown"}
_DIRECTIONS = {1: " (higher is better)", -1: " (lower is better)", 0: ""}


@dataclass(frozen=True, eq=False)
class ViewState:
    """The comparison, and the values of the controls that all views share."""

    comparison: Comparison
    metric: Metric
    questions: int
    reference: Curve
    subject: str  # The strategy last picked in the table, if any.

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


def by_questions(state: ViewState, relative: bool, in_seconds: bool = False) -> Figure | str:
    """Plot the metric against titles shown, or against the estimated seconds of answering.

    With `relative`, plot each strategy's difference from the reference.
    """
    metric, reference, curves = state.metric, state.reference, state.comparison.curves
    steps, lines = np.arange(state.comparison.options.questions + 1), []
    if in_seconds and not curves[0].has(SECONDS):
        return state.comparison.why_undefined(SECONDS)
    longest = max(each.value(SECONDS)[-1] for each in curves) if in_seconds else steps[-1]

    def places(curve: Curve) -> Floats | Ints:
        if not in_seconds:
            return steps
        return np.linspace(0, longest, len(steps)) if is_bound(curve) else curve.value(SECONDS)

    for curve in curves:
        if line := _line(state, curve, reference, places(curve), relative):
            ends = 0 < curve.trees_end < steps[-1] and metric is not TRAINING_TIME
            lines.append(replace(line, ring=curve.trees_end - len(steps)) if ends else line)
    if not lines:
        return _why_empty(state, reference if relative else None)
    ring = "A ring marks where the trees end." * any(line.ring is not None for line in lines)
    leading = places(state.comparison.curve(state.subject) or curves[0])
    return Figure(
        "Seconds of answering (an estimate)" if in_seconds else "Titles shown",
        _y_label(state, reference if relative else None),
        lines,
        ticks=round_ticks(0, max(longest, 9)),
        format_x=lambda x: (
            f"After about {x:.0f} s" if in_seconds else f"After {text.count(x, 'title')}"
        ),
        format_y=partial(metric.shown, signed=relative),
        dots=False,
        marker=float(leading[state.questions]),
        leading=state.subject,
        key=f"{_key(reference, metric)} {ring}".strip(),
        steps=leading,
    )


def by_size(state: ViewState, sweep: Sweep, noun: str, relative: bool) -> Figure | str:
    """Plot the metric against a sweep's sizes, on a log axis.

    The sweep's last strategy is the reference.
    """
    metric, reference = state.metric, sweep.curves[-1]
    places = np.log(sweep.sizes)
    lines = [
        replace(
            line,
            colour_index=state.colour_index(curve, sweep.curves),
            shown=curve.shown[np.isin(places, line.x)],
        )
        for curve in sweep.curves
        if (line := _line(state, curve, reference, places, relative))
    ]
    if not lines:
        return _why_empty(state, reference if relative else None)
    return Figure(
        f"{noun.capitalize()}s",
        _y_label(state, reference if relative else None),
        lines,
        ticks=list(zip(places.tolist(), map(text.count, sweep.sizes), strict=True)),
        format_x=lambda place: text.count(round(math.exp(place)), noun),
        format_y=partial(metric.shown, signed=relative),
        key=_key(reference, metric),
    )


def _line(
    state: ViewState, curve: Curve, reference: Curve, places: Floats | Ints, relative: bool
) -> Line | None:
    """Return a strategy's line, or None if it has no value for the metric.

    The band is the interval of the paired difference from the reference, if that has the metric. A
    value's own interval mostly reflects which users were sampled. That moves every strategy alike,
    so such bands would overlap even where one strategy is clearly better.
    """
    metric = state.metric
    paired = relative or reference.has(metric)
    spread = curve.minus(reference, metric) if paired else curve.estimate(metric)
    if not len(points := np.flatnonzero(spread.defined)):
        return None
    centre, low, high = spread.value[points], spread.low[points], spread.high[points]
    y = centre if relative else curve.value(metric)[points]

    def note(at: int) -> str:
        words = partial(metric.shown, signed=paired)
        parts = [f"{words(low[at])} to {words(high[at])}"] * bool(low[at] < high[at])
        if parts and paired and not relative:
            parts.insert(0, f"{words(centre[at])} from {reference.label}")
            parts.append(reading(spread, metric, int(points[at])))
        return ", ".join(parts)

    band = (y + low - centre, y + high - centre) if (low < high).any() else None
    return Line(curve, state.colour_index(curve), places[points], y, band, note=note)


def _key(reference: Curve, metric: Metric) -> str:
    if metric is TRAINING_TIME:
        return ""
    if not reference.has(metric):
        return "Bands: 95% intervals."
    return f"Bands: 95% interval of the difference from “{reference.label}”, on the same users."


def by_group(state: ViewState, grouping: Grouping, relative: bool) -> Figure | str:
    """Plot the score of groups of users. With `relative`, plot its change from no interview."""
    comparison, lines = state.comparison, []
    metric, titles = main_metric(comparison.graded), text.count(state.questions, "title")
    for curve in comparison.curves:
        if curve.group_sums is None:
            continue
        own = GroupScores.of(curve.group_sums, metric, grouping, state.questions)
        if len(own.groups) and (grouping is Grouping.ACTIVITY or curve.shown[state.questions]):
            note = [text.count(users, "user") for users in own.users].__getitem__
            y = own.change if relative else own.value
            lines.append(
                Line(curve, state.colour_index(curve), own.groups, y, note=note, users=own.users)
            )
    if not lines:
        if grouping is not Grouping.ACTIVITY and not any(
            curve.shown[state.questions] for curve in comparison.curves
        ):
            return "No titles were shown, so there are no answers to count."
        return f"Too few users: no group has {FEWEST_IN_GROUP} of them."
    if grouping is Grouping.ACTIVITY:
        labels = activity_labels(comparison.activity_starts)
        what = "Ratings" if comparison.graded else "Items"
        x_label, heads = f"{what} that the user has", [f"{what}: {each}" for each in labels]
    else:
        counts, noun = range(state.questions + 1), _COUNTED[grouping]
        labels, heads = list(map(str, counts)), [text.count(count, noun) for count in counts]
        x_label = f"{noun.capitalize()}s among {titles}"
    name = metric.label(comparison.options.k)
    return Figure(
        x_label,
        f"{name}{' change' * relative}{_DIRECTIONS[metric.better]}",
        lines,
        ticks=list(enumerate(labels)),
        format_x=lambda group: heads[round(group)],
        format_y=partial(metric.shown, signed=relative),
        key=f"After {titles}{', minus no interview' * relative}. Larger dots stand for more users; "
        f"groups of under {FEWEST_IN_GROUP} are left out.",
    )


def _y_label(state: ViewState, reference: Curve | None) -> str:
    what = f"{state.metric_label} difference" if reference else state.metric_label
    return what + _DIRECTIONS[state.metric.better]


def _why_empty(state: ViewState, reference: Curve | None) -> str:
    if reference and any(each.has(state.metric) for each in state.comparison.curves):
        return (
            f"“{reference.label}” has no {state.metric_label}, so there is no difference from it."
        )
    return state.comparison.why_undefined(state.metric)
