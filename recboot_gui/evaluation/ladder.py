"""The ladder: what each part of a visit adds, from no interview up to adaptive titles."""

from dataclasses import dataclass

from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.results import Comparison
from recboot_gui.evaluation.standings import (
    OUTCOMES,
    SIGNS,
    Figures,
    Verdict,
    best_fixed_list,
    in_words,
    judged,
    reading,
    titles,
)
from recboot_gui.evaluation.strategy import Kind
from recboot_gui.interview.metrics import FOUND, NDCG, Metric


@dataclass(frozen=True, eq=False)
class Rung:
    name: str
    curve: Curve
    value: float
    step: Figures | None  # This minus the rung below, on the same users. The lowest has none.
    sign: int  # 1 if the step is better beyond noise, -1 if it is worse.
    sentence: str


def ladder_metrics(comparison: Comparison) -> list[Metric]:
    """Return NDCG and RMSE. On a log, likes found stands alone: questions use up NDCG's hits."""
    metrics = judged(comparison)
    return [each for each in metrics if not (each is NDCG and FOUND in metrics)]


def ladder(comparison: Comparison, metric: Metric, questions: int) -> list[Rung]:
    """Return the rungs that the comparison has a strategy for, lowest first."""
    rungs, label = list[Rung](), metric.label(comparison.options.k)
    for name, curve in _strategies(comparison, metric, questions):
        value = float(curve.value(metric)[questions])
        if not rungs:
            rungs.append(Rung(name, curve, value, None, 0, "The steps below start from here."))
            continue
        difference = curve.minus(rungs[-1].curve, metric)
        step, sign = difference.at(questions), SIGNS.get(reading(difference, metric, questions), 0)
        low, high = (metric.shown(each, signed=True) for each in step[1:])
        effect = "Raises" if step[0] >= 0 else "Lowers"
        call = ("within noise", "a real gain", "a real loss")[sign]
        sentence = (
            f"{effect} {label} by {metric.shown(abs(step[0]))}, {call} (95%: {low} to {high})."
        )
        rungs.append(Rung(name, curve, value, step, sign, sentence))
    return rungs


def ladder_verdict(comparison: Comparison, questions: int) -> Verdict:
    """Weigh the whole visit against the lowest fixed list of the ladder, on the leading metric."""
    metrics = ladder_metrics(comparison)
    pairs = [pair for metric in metrics if (pair := _visit_and_list(comparison, metric, questions))]
    if not pairs:
        return Verdict("A verdict needs an adaptive interview and a fixed list with its predictor.")
    details, calls = [], []
    for metric, visit, rival in pairs:
        difference = visit.minus(rival, metric)
        calls.append(reading(difference, metric, questions))
        label = metric.label(comparison.options.k)
        details.append(f"{label}: {in_words(difference, metric, questions)}.")
    (metric, visit, rival), sign = pairs[0], SIGNS.get(calls[0], 0)
    opening = " with the same opening screen" * rival.has_opening
    headline = (
        f"The whole visit {OUTCOMES[sign]} the best fixed list of titles{opening}, "
        f"on {metric.label(comparison.options.k)}."
    )
    return Verdict(headline, f"{visit.label}, after {titles(questions)}. {' '.join(details)}", sign)


def _strategies(comparison: Comparison, metric: Metric, questions: int) -> list[tuple[str, Curve]]:
    """Each fixed rung is the best list of its kind, so that no step above it is flattered."""
    bare = best_fixed_list(comparison, metric, questions, Kind.BARE)
    fixed = best_fixed_list(comparison, metric, questions)
    fixed_name = "A fixed list"
    if fixed and fixed.has_opening:
        fixed_name = "The opening screen" if bare else "Opening and fixed list"
    # Under another predictor, the top step would not be the titles' doing.
    adaptive = (
        each
        for each in comparison.of_kind(Kind.ADAPTIVE)
        if each.who.shares_predictor or not (bare or fixed)
    )
    rungs = (
        ("No interview", next(iter(comparison.of_kind(Kind.PLAIN)), None)),
        ("A fixed list", bare),
        (fixed_name, fixed),
        ("Adaptive pages", next(adaptive, None)),
    )
    return [(name, curve) for name, curve in rungs if curve and curve.has(metric)]


def _visit_and_list(
    comparison: Comparison, metric: Metric, questions: int
) -> tuple[Metric, Curve, Curve] | None:
    curves = [curve for _, curve in _strategies(comparison, metric, questions)]
    curves = [each for each in curves if each.who.kind is not Kind.PLAIN]
    if len(curves) < 2 or curves[-1].who.kind is not Kind.ADAPTIVE:
        return None
    return metric, curves[-1], curves[0]
