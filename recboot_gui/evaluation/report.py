"""A comparison as plain text. Its tables are Markdown, ready to paste."""

from collections.abc import Sequence

import numpy as np

from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.ladder import ladder, ladder_metrics, ladder_verdict
from recboot_gui.evaluation.results import Comparison
from recboot_gui.evaluation.standings import judged, standings, verdict
from recboot_gui.evaluation.strategy import Kind
from recboot_gui.interview.metrics import (
    ANSWERED,
    COVERAGE,
    NDCG,
    POPULARITY,
    RMSE,
    SECONDS,
    TRAINING_TIME,
    Metric,
)

_ALSO = (COVERAGE, POPULARITY, ANSWERED, SECONDS, TRAINING_TIME)


def report(comparison: Comparison, steps: Sequence[int], reference: str = "") -> str:
    metrics = judged(comparison)
    notes = [comparison.scope, *comparison.remarks, comparison.head_start(RMSE)]
    if NDCG not in metrics:
        notes.append(comparison.why_undefined(NDCG))
    parts = ["\n".join(filter(None, notes))]
    for questions in dict.fromkeys(map(comparison.step_from, steps)):
        if questions and comparison.of_kind(Kind.BARE):
            parts.append(_ladder(comparison, questions))
        said = dict.fromkeys(verdict(comparison, each, questions) for each in metrics)
        parts += [f"{each.headline}\n{each.detail}".strip() for each in said]
        parts.append(f"Titles shown: {questions}. A word marks each difference beyond noise.")
        parts.append(_table(comparison, metrics, questions, comparison.reference(reference)))
    return "\n\n".join(parts).replace("−", "-")


def markdown(columns: Sequence[Sequence[str]]) -> str:
    """Lay out columns, each headed by its name."""
    widths = [max(map(len, column)) for column in columns]
    header, *rows = zip(*columns, strict=True)
    lines = (header, ["-" * width for width in widths], *rows)
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def _ladder(comparison: Comparison, questions: int) -> str:
    said = ladder_verdict(comparison, questions)
    rungs = (
        f"- {rung.name}: {metric.name(comparison.options.k)} {metric.shown(rung.value)}. "
        f"{rung.sentence}"
        for metric in ladder_metrics(comparison)
        for rung in ladder(comparison, metric, questions)
    )
    return "\n".join(filter(None, (said.headline, said.detail, *rungs)))


def _table(comparison: Comparison, main: list[Metric], questions: int, reference: Curve) -> str:
    k, curves = comparison.options.k, comparison.curves
    columns = [["strategy", *(curve.name for curve in curves)]]
    for metric in (*main, *_ALSO):
        values = (curve.value(metric)[questions] for curve in curves)
        columns.append([metric.name(k), *("" if np.isnan(v) else metric.shown(v) for v in values)])
        if metric in main:
            cells = dict.fromkeys(curves, "")
            for row in standings(comparison, metric, questions, reference):
                if row.call not in ("reference", ""):
                    value, low, high = (metric.shown(each, signed=True) for each in row.difference)
                    word = f" {row.call}" * (row.call in ("better", "worse"))
                    cells[row.curve] = f"{value} ({low}, {high}){word}"
            columns.append([f"minus {reference.name} (95%)", *cells.values()])
    return markdown(columns)
