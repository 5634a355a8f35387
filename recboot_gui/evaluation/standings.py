"""Reading a comparison at one number of questions: the table, and the verdict in words.

A difference is always this minus the reference, in the metric's own units.
"""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.evaluation.curves import Curve, Estimate
from recboot_gui.evaluation.results import Comparison, Sweep
from recboot_gui.evaluation.strategies import NO_QUESTIONS
from recboot_gui.evaluation.strategy import Kind
from recboot_gui.interview.metrics import FOUND, NDCG, RMSE, SECONDS, TRAINING_TIME, Metric

Figures = tuple[float, float, float]  # A value, and the ends of its interval.

NOISE = "within noise"
SIGNS = {"better": 1, "worse": -1}

_HANDFUL = 5
_BEST = "the best fixed list"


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
    if metric is TRAINING_TIME or not difference.defined[point]:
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
    lists = _rivals(comparison, metric, kind)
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
    if curve is None or not (lists := _rivals(comparison, metric)):
        return Verdict("A verdict needs an adaptive interview and a fixed list to compare it with.")
    # An interview that has ended for everyone is not charged for questions it never showed.
    asked = comparison.step_from(min(questions, int(np.argmax(curve.shown))))
    if asked == 0:
        return Verdict(f"{curve.label}: with no titles shown, there is nothing to judge.")
    rival = best_fixed_list(comparison, metric, asked)
    assert rival
    difference, label = curve.minus(rival, metric), metric.label(comparison.options.k)
    own, theirs = (metric.shown(each.value(metric)[asked]) for each in (curve, rival))
    predictor = "the same" if curve.who.shares_predictor else "another"
    details = [
        f"It scores {own}, and “{rival.label}” with {predictor} predictor {theirs}: "
        f"{in_words(difference, metric, asked)}."
    ]
    these = "1 adaptive title" if asked == 1 else f"{asked} adaptive titles"
    claim = f"{these}{_takes(curve, asked)} {_claim(curve, lists, metric, asked)}"
    sign = SIGNS.get(reading(difference, metric, asked), 0)
    opening = ", after the same opening screen" * (curve.has_opening and rival.has_opening)
    headline = f"{curve.label} {'wins' if sign > 0 else 'loses'} on {label}: {claim}{opening}."
    if not curve.who.shares_predictor:
        # The predictors differ as well as the titles, so neither side wins or loses.
        return Verdict(
            f"{curve.label} has another predictor than the fixed lists, so {label} does not "
            "judge its titles against theirs.",
            details[0],
        )
    if not sign:
        are = "is" if asked == 1 else "are"
        headline = f"No clear winner on {label}: {these} {are} {NOISE} of {_BEST}{opening}."
        details = [details[0].replace("It", curve.label, 1), f"At face value, {claim}."]
    for other in judged(comparison):
        best = best_fixed_list(comparison, other, asked)
        if other.needs_ratings != metric.needs_ratings and best and curve.has(other):
            gap = curve.minus(best, other)
            value, call = other.shown(gap.value[asked], signed=True), reading(gap, other, asked)
            details.append(f"On {other.label(comparison.options.k)}: {value}, {call}.")
    details += ["Seconds are an estimate."] * curve.has(SECONDS)
    return Verdict(headline, " ".join(details), sign)


def table_verdict(
    comparison: Comparison, metric: Metric, questions: int, reference: Curve
) -> Verdict:
    """Say which strategy heads the table, and how it stands to the reference."""
    if not (rows := standings(comparison, metric, questions, reference)):
        return Verdict(f"No strategy has a value for {metric.label(comparison.options.k)} here.")
    top, most = rows[0], "best" if metric.better else "highest"
    headline = (
        f"“{top.curve.label}” has the {most} {metric.label(comparison.options.k)} after "
        f"{questions} title{'s' * (questions != 1)}: {metric.shown(top.value[0])}."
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


def _rivals(comparison: Comparison, metric: Metric, kind: Kind = Kind.FIXED) -> list[Curve]:
    lists = comparison.of_kind(kind)
    return [each for each in lists if each.who.shares_predictor and each.has(metric)]


def _claim(curve: Curve, lists: list[Curve], metric: Metric, asked: int) -> str:
    """Say how many fixed titles it takes to do as well, in words that follow the subject."""
    leads: Floats = metric.better * (
        np.array([_filled(each.value(metric)) for each in lists]) - curve.value(metric)[asked]
    )
    lead = leads.max(axis=0)  # Of whichever list is best at each length.

    def fixed(count: int) -> str:
        return f"{count} of {_BEST}{_takes(lists[leads[:, count].argmax()], count)}"

    beat, match, do, are = (
        ("beats", "matches", "does", "is") if asked == 1 else ("beat", "match", "do", "are")
    )
    if lead[asked] < 0:
        level = np.flatnonzero(lead[asked:] >= 0)
        if len(level):
            return f"{match} {fixed(asked + int(level[0]))}"
        return f"{beat} all {fixed(len(lead) - 1)}"
    if not len(behind := np.flatnonzero(lead[:asked] < 0)):
        return f"{do} no better than showing no titles at all"
    if (needed := int(behind[-1]) + 1) < asked:
        return f"{are} worth only {fixed(needed)}"
    return f"{do} {'worse' if lead[asked] > 0 else 'no better'} than {fixed(needed)}"


def _filled(values: Floats) -> Floats:
    """Join the scored numbers of titles with straight lines, as the chart does."""
    scored = np.flatnonzero(~np.isnan(values))
    return np.interp(np.arange(len(values)), scored, values[scored])


def _takes(curve: Curve, questions: int) -> str:
    return (
        f" (about {_filled(curve.value(SECONDS))[questions]:.0f} s)" if curve.has(SECONDS) else ""
    )
