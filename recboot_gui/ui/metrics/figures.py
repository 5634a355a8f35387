"""Results laid out as figures. Where there is nothing to draw, a sentence says why."""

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
    group_metric,
)
from recboot_gui.evaluation.metrics import SECONDS, TRAINING_TIME, Metric
from recboot_gui.evaluation.results import Comparison, Sweep
from recboot_gui.evaluation.standings import reading
from recboot_gui.ui import text
from recboot_gui.ui.metrics.lines import Figure, Line, is_level, round_ticks

_COUNTED = {Grouping.LIKES: "like", Grouping.DISLIKES: "dislike", Grouping.UNKNOWNS: "unknown"}
_DIRECTIONS = {1: " (higher is better)", -1: " (lower is better)", 0: ""}


@dataclass(frozen=True, eq=False)
class Choice:
    """What the controls above the views ask for."""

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

    def place(self, curve: Curve, others: Sequence[Curve] = ()) -> int:
        """Return its place among the coloured lines, which is the same in every view."""
        names = (each.name for each in (*self.comparison.curves, *others) if not is_level(each))
        return [*dict.fromkeys(names), curve.name].index(curve.name)


def by_questions(choice: Choice, relative: bool, in_seconds: bool = False) -> Figure | str:
    metric, reference, curves = choice.metric, choice.reference, choice.comparison.curves
    steps, lines = np.arange(choice.comparison.options.questions + 1), []
    if in_seconds and not curves[0].has(SECONDS):
        return choice.comparison.why_undefined(SECONDS)
    longest = max(each.value(SECONDS)[-1] for each in curves) if in_seconds else steps[-1]

    def places(curve: Curve) -> Floats | Ints:
        if not in_seconds:
            return steps
        return np.linspace(0, longest, len(steps)) if is_level(curve) else curve.value(SECONDS)

    for curve in curves:
        if line := _line(choice, curve, reference, places(curve), relative):
            ends = 0 < curve.trees_end < steps[-1] and metric is not TRAINING_TIME
            lines.append(replace(line, ring=curve.trees_end - len(steps)) if ends else line)
    if not lines:
        return _why_empty(choice, reference if relative else None)
    ring = "A ring marks where the trees end." * any(line.ring is not None for line in lines)
    leading = places(choice.comparison.curve(choice.subject) or curves[0])
    return Figure(
        "Seconds of answering (an estimate)" if in_seconds else "Titles shown",
        _y_label(choice, reference if relative else None),
        lines,
        ticks=round_ticks(0, max(longest, 9)),
        x_words=lambda x: (
            f"After about {x:.0f} s" if in_seconds else f"After {text.count(x, 'title')}"
        ),
        y_words=partial(metric.shown, signed=relative),
        dots=False,
        marker=float(leading[choice.questions]),
        leading=choice.subject,
        key=f"{_key(reference, metric)} {ring}".strip(),
        steps=leading,
    )


def by_size(choice: Choice, sweep: Sweep, noun: str, relative: bool) -> Figure | str:
    """A sweep's last strategy is its reference. Sizes are spaced by their logarithms."""
    metric, reference = choice.metric, sweep.curves[-1]
    places = np.log(sweep.sizes)
    lines = [
        replace(
            line,
            place=choice.place(curve, sweep.curves),
            shown=curve.shown[np.isin(places, line.x)],
        )
        for curve in sweep.curves
        if (line := _line(choice, curve, reference, places, relative))
    ]
    if not lines:
        return _why_empty(choice, reference if relative else None)
    return Figure(
        f"{noun.capitalize()}s",
        _y_label(choice, reference if relative else None),
        lines,
        ticks=list(zip(places.tolist(), map(text.count, sweep.sizes), strict=True)),
        x_words=lambda place: text.count(round(math.exp(place)), noun),
        y_words=partial(metric.shown, signed=relative),
        key=_key(reference, metric),
    )


def _line(
    choice: Choice, curve: Curve, reference: Curve, places: Floats | Ints, relative: bool
) -> Line | None:
    """Draw the interval of the paired difference, wherever the reference has a value.

    A value's own interval mostly says which users were drawn. That moves every strategy alike, so
    such bands overlap almost wholly, even where one strategy is clearly the better.
    """
    metric = choice.metric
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
    return Line(curve, choice.place(curve), places[points], y, band, note=note)


def _key(reference: Curve, metric: Metric) -> str:
    if metric is TRAINING_TIME:
        return ""
    if not reference.has(metric):
        return "Bands: 95% intervals."
    return f"Bands: 95% interval of the difference from “{reference.label}”, on the same users."


def by_group(choice: Choice, grouping: Grouping, relative: bool) -> Figure | str:
    comparison, lines = choice.comparison, []
    metric, titles = group_metric(comparison.graded), text.count(choice.questions, "title")
    for curve in comparison.curves:
        if curve.group_sums is None:
            continue
        own = GroupScores.of(curve.group_sums, metric, grouping, choice.questions)
        if len(own.groups) and (grouping is Grouping.ACTIVITY or curve.shown[choice.questions]):
            note = [text.count(users, "user") for users in own.users].__getitem__
            y = own.change if relative else own.value
            lines.append(
                Line(curve, choice.place(curve), own.groups, y, note=note, users=own.users)
            )
    if not lines:
        if grouping is not Grouping.ACTIVITY and not any(
            curve.shown[choice.questions] for curve in comparison.curves
        ):
            return "No titles were shown, so there are no answers to count."
        return f"Too few users: no group has {FEWEST_IN_GROUP} of them."
    if grouping is Grouping.ACTIVITY:
        labels = activity_labels(comparison.activity_starts)
        what = "Ratings" if comparison.graded else "Items"
        x_label, heads = f"{what} that the user has", [f"{what}: {each}" for each in labels]
    else:
        counts, noun = range(choice.questions + 1), _COUNTED[grouping]
        labels, heads = list(map(str, counts)), [text.count(count, noun) for count in counts]
        x_label = f"{noun.capitalize()}s among {titles}"
    name = metric.label(comparison.options.k)
    return Figure(
        x_label,
        f"{name}{' change' * relative}{_DIRECTIONS[metric.better]}",
        lines,
        ticks=list(enumerate(labels)),
        x_words=lambda group: heads[round(group)],
        y_words=partial(metric.shown, signed=relative),
        key=f"After {titles}{', minus no interview' * relative}. Larger dots stand for more users; "
        f"groups of under {FEWEST_IN_GROUP} are left out.",
    )


def _y_label(choice: Choice, reference: Curve | None) -> str:
    what = f"{choice.metric_label} difference" if reference else choice.metric_label
    return what + _DIRECTIONS[choice.metric.better]


def _why_empty(choice: Choice, reference: Curve | None) -> str:
    if reference and any(each.has(choice.metric) for each in choice.comparison.curves):
        return (
            f"“{reference.label}” has no {choice.metric_label}, so there is no difference from it."
        )
    return choice.comparison.why_undefined(choice.metric)
