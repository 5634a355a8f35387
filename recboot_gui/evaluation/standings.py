"""Reading a comparison at one number of questions: the table, and the verdict in words."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.evaluation.curves import Curve, Estimate
from recboot_gui.evaluation.metrics import RMSE, TRAINING_TIME, Metric
from recboot_gui.evaluation.options import MOST_QUESTIONS
from recboot_gui.evaluation.results import Comparison
from recboot_gui.evaluation.strategies import NO_QUESTIONS, Kind

Figures = tuple[float, float, float]  # A value, and the ends of its interval.

_HANDFUL = 6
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
            call = "reference" if curve is reference else _call(difference, metric, questions)
            rows.append(Standing(curve, _at(own, questions), _at(difference, questions), call))
    return sorted(rows, key=lambda row: -(metric.better or 1) * row.value[0])


def fixed_lists(comparison: Comparison) -> list[Curve]:
    return [c for c in comparison.curves if c.kind is Kind.FIXED and c.name != NO_QUESTIONS]


def best_fixed_list(comparison: Comparison, metric: Metric, questions: int) -> Curve | None:
    metric = judged_by(comparison, metric)
    lists = fixed_lists(comparison)
    return max(lists, key=lambda each: metric.better * each.value(metric)[questions], default=None)


def first_shown(comparison: Comparison, metric: Metric, questions: int) -> set[str]:
    """Name a readable handful for a chart: the trees, and the lists that they have to beat."""
    if len(comparison.curves) <= _HANDFUL:
        return {each.name for each in comparison.curves}
    adaptive = [each.name for each in comparison.curves if each.kind is Kind.ADAPTIVE]
    best = best_fixed_list(comparison, metric, questions)
    return {*adaptive[: _HANDFUL - 2], best.name if best else NO_QUESTIONS, NO_QUESTIONS}


def judged_by(comparison: Comparison, metric: Metric) -> Metric:
    """Return the metric itself, or RMSE if it has no values or no better and worse."""
    usable = metric.better and not np.isnan(comparison.curves[0].value(metric)).any()
    return metric if usable else RMSE


def verdict(comparison: Comparison, metric: Metric, questions: int, subject: str = "") -> Verdict:
    """Weigh one adaptive strategy, by default the first, against the fixed lists."""
    metric = judged_by(comparison, metric)
    adaptive = [each for each in comparison.curves if each.kind is Kind.ADAPTIVE]
    curve = next((each for each in adaptive if each.name == subject), next(iter(adaptive), None))
    if curve is None or not fixed_lists(comparison):
        return Verdict("A verdict needs an adaptive interview and a fixed list to compare it with.")
    # An interview that has ended for everyone is not charged for questions it never showed.
    questions = min(questions, int(np.argmax(curve.shown)))
    if questions == 0:
        return Verdict(f"{curve.label}: with no questions shown, there is nothing to judge.")
    rival = best_fixed_list(comparison, metric, questions)
    assert rival
    difference = curve.minus(rival, metric)
    call = _call(difference, metric, questions)
    value, low, high = (metric.shown(each, signed=True) for each in _at(difference, questions))
    label = metric.label(comparison.options.k)
    own, theirs = (metric.shown(each.value(metric)[questions]) for each in (curve, rival))
    detail = (
        f"{curve.label} scores {own} and {rival.label} {theirs}, "
        f"a difference of {value} (95% interval {low} to {high})."
    )
    claim = _claim(curve, rival, fixed_lists(comparison), metric, questions)
    these = "1 adaptive question" if questions == 1 else f"{questions} adaptive questions"
    if call == "better":
        return Verdict(f"{curve.label} wins on {label}: {these} {claim}.", detail, 1)
    if call == "worse":
        return Verdict(f"{curve.label} loses on {label}: {these} {claim}.", detail, -1)
    are = "is" if questions == 1 else "are"
    return Verdict(
        f"No clear winner on {label}: {these} {are} within noise of {_BEST} ({rival.label}).",
        f"{detail} At face value, {these} {claim}.",
    )


def _claim(curve: Curve, rival: Curve, lists: list[Curve], metric: Metric, asked: int) -> str:
    """Say how many fixed questions it takes to do as well, in words that follow the subject."""

    def lead(fixed: Curve) -> Floats:
        margins: Floats = metric.better * (fixed.value(metric) - curve.value(metric)[asked])
        return margins

    beat, match, do, are = (
        ("beats", "matches", "does", "is") if asked == 1 else ("beat", "match", "do", "are")
    )
    if lead(rival)[asked] < 0:  # Whichever list catches up first sets the figure.
        later = np.array([lead(each)[asked:] for each in lists])
        if later.max() < 0:
            return f"{beat} all {MOST_QUESTIONS} of {_BEST}"
        more = int((later >= 0).any(axis=0).argmax())
        first = lists[later[:, more].argmax()]
        which = _BEST if first is rival else "the first fixed list to catch up"
        return f"{match} {asked + more} of {which} ({first.label})"
    behind = np.flatnonzero(lead(rival)[:asked] < 0)
    if not len(behind):
        return f"{do} no better than the answer model with no questions"
    needed = int(behind[-1]) + 1
    fixed = f"{needed} of {_BEST} ({rival.label})"
    if needed < asked:
        return f"{are} worth only {fixed}"
    return f"{do} {'worse' if lead(rival)[asked] > 0 else 'no better'} than {fixed}"


def _call(difference: Estimate, metric: Metric, questions: int) -> str:
    if metric is TRAINING_TIME or not difference.defined[questions]:
        return ""
    if not difference.clear_of_zero[questions]:
        return "within noise"
    higher = difference.value[questions] > 0
    if metric.better:
        return "better" if higher == (metric.better > 0) else "worse"
    return "higher" if higher else "lower"


def _at(estimate: Estimate, point: int) -> Figures:
    return float(estimate.value[point]), float(estimate.low[point]), float(estimate.high[point])
