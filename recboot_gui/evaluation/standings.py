"""Reading a comparison at one number of questions: the table, and the verdict in words.

A difference is always this minus the reference, in the metric's own units.
"""

from dataclasses import dataclass

import numpy as np

from recboot_gui.evaluation.curves import Curve, Estimate
from recboot_gui.evaluation.results import Comparison, Sweep
from recboot_gui.evaluation.strategies import NO_QUESTIONS
from recboot_gui.evaluation.strategy import Kind
from recboot_gui.interview.metrics import FOUND, NDCG, RMSE, Metric

Figures = tuple[float, float, float]  # A value, and the ends of its interval.

NOISE = "within noise"
SIGNS = {"better": 1, "worse": -1}
OUTCOMES = {1: "beats", 0: f"is {NOISE} of", -1: "does worse than"}

_HANDFUL = 5


@dataclass(frozen=True, eq=False)
class Standing:
    curve: Curve
    value: Figures
    difference: Figures  # From the reference; NaN where that has no value.
    call: str  # "better", "worse", "higher", "lower", "within noise", "reference" or "".


@dataclass(frozen=True)
class Verdict:
    headline: str
    detail: str = ""
    sign: int = 0  # 1 if the interview clearly wins, -1 if it clearly loses.


def standings(
    comparison: Comparison, metric: Metric, questions: int, reference: Curve
) -> list[Standing]:
    """Return the strategies that have a value there, best or largest first."""
    rows = []
    for curve in comparison.curves:
        if (own := curve.estimate(metric)).defined[questions]:
            difference = curve.minus(reference, metric)
            call = "reference" if curve is reference else reading(difference, metric, questions)
            if call in SIGNS and not _like_for_like(curve, reference, metric):
                call += ", with another predictor"
            rows.append(Standing(curve, own.at(questions), difference.at(questions), call))
    return sorted(rows, key=lambda row: -(metric.better or 1) * row.value[0])


def reading(difference: Estimate, metric: Metric, point: int) -> str:
    if not difference.defined[point]:
        return ""
    if not difference.clear_of_zero[point]:
        return NOISE
    higher = difference.value[point] > 0
    if metric.better:
        return "better" if higher == (metric.better > 0) else "worse"
    return "higher" if higher else "lower"


def in_words(difference: Estimate, metric: Metric, point: int) -> str:
    """Return "+0.0123, better (95% interval +0.0050 to +0.0190)"."""
    value, low, high = (metric.shown(each, signed=True) for each in difference.at(point))
    return f"{value}, {reading(difference, metric, point)} (95% interval {low} to {high})"


def judged(comparison: Comparison) -> list[Metric]:
    """Return the metrics that verdicts rest on. Ranking leads: it is what a visitor sees."""
    return [each for each in (FOUND, NDCG, RMSE) if any(c.has(each) for c in comparison.curves)]


def best_fixed_list(
    comparison: Comparison, metric: Metric, questions: int, kind: Kind = Kind.FIXED
) -> Curve | None:
    metric = judged_by(comparison, metric)
    lists = (
        own for own in comparison.of_kind(kind) if own.who.shares_predictor and own.has(metric)
    )
    return max(lists, key=lambda each: metric.better * each.value(metric)[questions], default=None)


def first_shown(comparison: Comparison, metric: Metric, questions: int) -> set[str]:
    """Name a readable handful for a chart: the interviews, and the lists that they have to beat."""
    adaptive = [each.name for each in comparison.of_kind(Kind.ADAPTIVE)]
    if not adaptive or len(comparison.curves) <= _HANDFUL:
        return {each.name for each in comparison.curves}
    best = (
        best_fixed_list(comparison, metric, questions, each) for each in (Kind.FIXED, Kind.BARE)
    )
    return {*adaptive[: _HANDFUL - 2], *(each.name for each in best if each), NO_QUESTIONS}


def verdict(comparison: Comparison, metric: Metric, questions: int) -> Verdict:
    """Weigh the first adaptive strategy against the fixed lists. One with their predictor leads."""
    metric = judged_by(comparison, metric)
    adaptive = [each for each in comparison.of_kind(Kind.ADAPTIVE) if each.has(metric)]
    curve = max(adaptive, key=lambda each: each.who.shares_predictor, default=None)
    if curve is None or not best_fixed_list(comparison, metric, questions):
        return Verdict("A verdict needs an adaptive interview and a fixed list to compare it with.")
    # An interview that has ended for everyone is not charged for questions it never showed.
    asked = comparison.step_from(min(questions, int(np.argmax(curve.shown))))
    if asked == 0:
        return Verdict(f"{curve.label}: with no titles shown, there is nothing to judge.")
    rival = best_fixed_list(comparison, metric, asked)
    assert rival
    difference, label = curve.minus(rival, metric), metric.label(comparison.options.k)
    detail = f"{curve.label} against “{rival.label}”: {in_words(difference, metric, asked)}."
    if not curve.who.shares_predictor:
        return Verdict(
            f"{curve.label} has another predictor than the fixed lists, so {label} does not "
            "judge its titles against theirs.",
            detail,
        )
    sign = SIGNS.get(reading(difference, metric, asked), 0)
    opening = " with the same opening screen" * (curve.has_opening and rival.has_opening)
    headline = (
        f"After {titles(asked)}, the interview {OUTCOMES[sign]} the best fixed list{opening}, "
        f"on {label}."
    )
    return Verdict(headline, detail, sign)


def titles(count: int) -> str:
    return f"{count} title{'s' * (count != 1)}"


def table_verdict(
    comparison: Comparison, metric: Metric, questions: int, reference: Curve
) -> Verdict:
    """Say which strategy heads the table, and how it stands to the reference."""
    if not (rows := standings(comparison, metric, questions, reference)):
        return Verdict(f"No strategy has a value for {metric.label(comparison.options.k)} here.")
    top, most = rows[0], "best" if metric.better else "highest"
    headline = (
        f"“{top.curve.label}” has the {most} {metric.label(comparison.options.k)} after "
        f"{titles(questions)}: {metric.shown(top.value[0])}."
    )
    if top.call in ("", "reference"):
        return Verdict(headline)
    difference = in_words(top.curve.minus(reference, metric), metric, questions)
    return Verdict(headline, f"Against “{reference.label}”: {difference}.")


def sweep_verdict(comparison: Comparison, sweep: Sweep, metric: Metric, nouns: str) -> Verdict:
    """Weigh the first strategy at a sweep's largest size against itself at the smallest."""
    curve, label = sweep.curves[0], metric.label(comparison.options.k)
    change = curve.point(-1).minus(curve.point(0), metric)
    if not (call := reading(change, metric, 0)):
        return Verdict(f"{label} has no interval to judge {nouns} by.")
    span = f"From {sweep.sizes[0]:,} to {sweep.sizes[-1]:,} {nouns}"
    effect = f"stays {NOISE}" if call == NOISE else f"gets {call}"
    return Verdict(
        f"{span}, the {label} of “{curve.label}” {effect}.",
        f"The change is {in_words(change, metric, 0)}.",
        SIGNS.get(call, 0),
    )


def judged_by(comparison: Comparison, metric: Metric) -> Metric:
    """Return the metric itself, unless it has no values or no better and worse."""
    usable = metric.better and any(each.has(metric) for each in comparison.curves)
    return metric if usable else next(iter(judged(comparison)), NDCG)


def _like_for_like(curve: Curve, reference: Curve, metric: Metric) -> bool:
    """A method that predicts ratings alone ranks far below a list that has another predictor."""
    is_list = reference.who.kind in (Kind.FIXED, Kind.BARE)
    foreign = curve.who.kind is Kind.ADAPTIVE and not curve.who.shares_predictor
    return metric.needs_ratings or not (is_list and foreign)
