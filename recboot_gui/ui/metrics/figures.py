"""Results laid out as figures. Where there is nothing to draw, a sentence says why."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.groups import FEWEST_IN_GROUP, GroupErrors, Grouping, activity_labels
from recboot_gui.evaluation.metrics import RMSE, TRAINING_TIME, Metric
from recboot_gui.evaluation.options import MOST_QUESTIONS
from recboot_gui.evaluation.results import Comparison, Sweep
from recboot_gui.evaluation.strategies import Kind
from recboot_gui.ui import text
from recboot_gui.ui.metrics.lines import Figure, Line

_COUNTED = {Grouping.LIKES: "like", Grouping.DISLIKES: "dislike", Grouping.UNKNOWNS: "unknown"}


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


def by_questions(choice: Choice, relative: bool) -> Figure | str:
    metric, reference, lines = choice.metric, choice.reference, []
    for curve in choice.comparison.curves:
        if line := _line(curve, reference, metric, np.arange(MOST_QUESTIONS + 1), relative):
            ends = curve.kind is Kind.ADAPTIVE and line.x[0] <= curve.trees_end < MOST_QUESTIONS
            ringed = replace(line, ring=curve.trees_end - int(line.x[0]))
            lines.append(ringed if ends and metric is not TRAINING_TIME else line)
    if not lines:
        return _why_empty(choice, reference if relative else None)
    ring = "A ring marks where the trees end." * any(line.ring is not None for line in lines)
    return Figure(
        "Questions shown",
        _y_label(choice, reference if relative else None),
        lines,
        ticks=[(step, str(step)) for step in range(0, MOST_QUESTIONS + 1, 3)],
        x_words=lambda step: f"After {text.count(step, 'question')}",
        y_words=partial(metric.shown, signed=relative),
        dots=False,
        marker=choice.questions,
        leading=choice.subject,
        key=f"{_key('Band and bars', reference, metric)} {ring}".strip(),
    )


def by_size(choice: Choice, sweep: Sweep, noun: str, relative: bool) -> Figure | str:
    """A sweep's last strategy is its reference. Sizes are spaced by their logarithms."""
    metric, reference = choice.metric, sweep.curves[-1]
    places = np.log(sweep.sizes)
    lines = [
        replace(line, shown=curve.shown[np.isin(places, line.x)])
        for curve in sweep.curves
        if (line := _line(curve, reference, metric, places, relative))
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
        key=_key("Bars", reference, metric),
    )


def _line(
    curve: Curve, reference: Curve, metric: Metric, places: Floats | Ints, relative: bool
) -> Line | None:
    """Draw the interval of the paired difference, wherever the reference has a value.

    A value's own interval mostly says which users were drawn. That moves every strategy alike, so
    such bands overlap almost wholly, even where one strategy is clearly the better.
    """
    paired = relative or _has_values(reference, metric)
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
        return ", ".join(parts)

    band = (y + low - centre, y + high - centre) if (low < high).any() else None
    return Line(curve, places[points], y, band, note=note)


def _has_values(curve: Curve, metric: Metric) -> bool:
    return not np.isnan(curve.value(metric)).all()


def _key(marks: str, reference: Curve, metric: Metric) -> str:
    if metric is TRAINING_TIME:
        return ""
    if not _has_values(reference, metric):
        return f"{marks}: 95% intervals."
    return f"{marks}: 95% interval of the difference from “{reference.label}”, on the same users."


def by_group(choice: Choice, grouping: Grouping, relative: bool) -> Figure | str:
    comparison, lines = choice.comparison, []
    for curve, sums in zip(comparison.curves, comparison.group_sums, strict=True):
        own = GroupErrors.of(sums, grouping, choice.questions)
        if len(own.groups) and (grouping is Grouping.ACTIVITY or curve.shown[choice.questions]):
            notes = [text.count(users, "user") for users in own.users]
            errors = own.change if relative else own.rmse
            lines.append(Line(curve, own.groups, errors, note=notes.__getitem__, users=own.users))
    if not lines:
        if grouping is not Grouping.ACTIVITY and not any(
            curve.shown[choice.questions] for curve in comparison.curves
        ):
            return "No questions were shown, so there are no answers to count."
        return f"Too few users: no group has {FEWEST_IN_GROUP} of them."
    if grouping is Grouping.ACTIVITY:
        labels = activity_labels(comparison.activity_starts)
        x_label, heads = "Ratings that the user has", [f"Ratings: {each}" for each in labels]
    else:
        counts, noun = range(choice.questions + 1), _COUNTED[grouping]
        labels, heads = list(map(str, counts)), [text.count(count, noun) for count in counts]
        x_label = f"{noun.capitalize()}s among {text.count(choice.questions, 'question')}"
    return Figure(
        x_label,
        "RMSE change from item means" if relative else "RMSE",
        lines,
        ticks=list(enumerate(labels)),
        x_words=lambda group: heads[round(group)],
        y_words=partial(RMSE.shown, signed=relative),
        key=f"After {text.count(choice.questions, 'question')}. Larger dots stand for more users; "
        f"groups of under {FEWEST_IN_GROUP} are left out.",
    )


def _y_label(choice: Choice, reference: Curve | None) -> str:
    if reference:
        return f"{choice.metric_label} difference from {reference.label}"
    direction = {1: " (higher is better)", -1: " (lower is better)", 0: ""}
    return choice.metric_label + direction[choice.metric.better]


def _why_empty(choice: Choice, reference: Curve | None) -> str:
    if reference and any(_has_values(each, choice.metric) for each in choice.comparison.curves):
        return f"{reference.label} asks no questions, so there is no difference from it to show."
    return choice.comparison.why_undefined(choice.metric)
