"""Results laid out as figures. Where there is nothing to draw, a sentence says why."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.groups import FEWEST_IN_GROUP, GroupErrors, Grouping, activity_labels
from recboot_gui.evaluation.metrics import RMSE, Metric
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

    @property
    def metric_label(self) -> str:
        return self.metric.label(self.comparison.options.k)

    @property
    def explanation(self) -> str:
        return self.metric.explanation(self.comparison.options.k)


def by_questions(choice: Choice, relative: bool) -> Figure | str:
    metric, reference, lines = choice.metric, choice.reference, []
    for curve in choice.comparison.curves:
        own = curve.minus(reference, metric) if relative else curve.estimate(metric)
        if len(steps := np.flatnonzero(own.defined)):
            ends = curve.kind is Kind.ADAPTIVE and steps[0] <= curve.trees_end < MOST_QUESTIONS
            ring = curve.trees_end - int(steps[0]) if ends else None
            lines.append(
                Line(curve, steps, own.value[steps], (own.low[steps], own.high[steps]), ring)
            )
    if not lines:
        return _why_empty(choice, reference if relative else None)
    return Figure(
        "Questions shown",
        _y_label(choice, reference if relative else None),
        lines,
        ticks=[(step, str(step)) for step in range(0, MOST_QUESTIONS + 1, 3)],
        x_words=lambda step: f"After {text.count(step, 'question')}",
        y_words=partial(metric.shown, signed=relative),
        dots=False,
        marker=choice.questions,
    )


def by_size(choice: Choice, sweep: Sweep, noun: str, relative: bool) -> Figure | str:
    """A sweep's last strategy is its reference. Sizes are spaced by their logarithms."""
    metric, reference, lines = choice.metric, sweep.curves[-1], []
    places = np.log(sweep.sizes)
    for curve in sweep.curves:
        own = curve.minus(reference, metric) if relative else curve.estimate(metric)
        if (at := own.defined).any():
            notes = [f"{shown:.3g} questions" for shown in curve.shown[at]]
            band = own.low[at], own.high[at]
            lines.append(Line(curve, places[at], own.value[at], band, notes=notes))
    if not lines:
        return _why_empty(choice, reference if relative else None)
    return Figure(
        f"{noun.capitalize()}s",
        _y_label(choice, reference if relative else None),
        lines,
        ticks=list(zip(places.tolist(), map(text.count, sweep.sizes), strict=True)),
        x_words=lambda place: text.count(round(math.exp(place)), noun),
        y_words=partial(metric.shown, signed=relative),
    )


def by_group(choice: Choice, grouping: Grouping, relative: bool) -> Figure | str:
    comparison, lines = choice.comparison, []
    for curve, sums in zip(comparison.curves, comparison.group_sums, strict=True):
        own = GroupErrors.of(sums, grouping, choice.questions)
        if len(own.groups) and (grouping is Grouping.ACTIVITY or curve.shown[choice.questions]):
            notes = [text.count(users, "user") for users in own.users]
            errors = own.change if relative else own.rmse
            lines.append(Line(curve, own.groups, errors, notes=notes, users=own.users))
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
    first, last = min(line.x[0] for line in lines), max(line.x[-1] for line in lines)
    return Figure(
        x_label,
        "RMSE change from no questions" if relative else "RMSE",
        lines,
        ticks=list(enumerate(labels))[first : last + 1],
        x_words=lambda group: heads[round(group)],
        y_words=partial(RMSE.shown, signed=relative),
    )


def _y_label(choice: Choice, reference: Curve | None) -> str:
    if reference:
        return f"{choice.metric_label} difference from {reference.label}"
    direction = {1: " (higher is better)", -1: " (lower is better)", 0: ""}
    return choice.metric_label + direction[choice.metric.better]


def _why_empty(choice: Choice, reference: Curve | None) -> str:
    if reference and any(c.estimate(choice.metric).defined.any() for c in choice.comparison.curves):
        return f"{reference.label} asks no questions, so there is no difference from it to show."
    return choice.comparison.why_undefined(choice.metric)
