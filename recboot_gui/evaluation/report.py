"""A comparison as plain text. Its tables are Markdown, ready to paste."""

from collections.abc import Sequence

import numpy as np

from recboot_gui.evaluation import metrics
from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.metrics import NDCG, RMSE, Metric
from recboot_gui.evaluation.results import Comparison
from recboot_gui.evaluation.standings import judged_by, standings, verdict

_ALSO = (metrics.COVERAGE, metrics.POPULARITY, metrics.ANSWERED, metrics.TRAINING_TIME)


def report(comparison: Comparison, steps: Sequence[int], reference: str = "") -> str:
    judged = [each for each in (RMSE, NDCG) if judged_by(comparison, each) is each]
    notes = [comparison.scope, *comparison.notes]
    notes.append(comparison.head_start(RMSE))
    if NDCG not in judged:
        notes.append(comparison.why_undefined(NDCG))
    parts = ["\n".join(filter(None, notes))]
    for questions in steps:
        parts.append(f"Questions shown: {questions}. * marks a difference beyond noise.")
        parts.append(_table(comparison, judged, questions, comparison.reference(reference)))
        verdicts = dict.fromkeys(verdict(comparison, each, questions) for each in judged)
        parts += [f"{each.headline}\n{each.detail}".strip() for each in verdicts]
    return "\n\n".join(parts).replace("−", "-")


def _table(comparison: Comparison, judged: list[Metric], questions: int, reference: Curve) -> str:
    k, curves = comparison.options.k, comparison.curves
    columns = [["strategy", *(curve.name for curve in curves)]]
    for metric in (*judged, *_ALSO):
        values = (curve.value(metric)[questions] for curve in curves)
        columns.append([metric.name(k), *("" if np.isnan(v) else metric.shown(v) for v in values)])
        if metric in judged:
            cells = {reference: ""}
            for row in standings(comparison, metric, questions, reference):
                value, low, high = (metric.shown(each, signed=True) for each in row.difference)
                star = "*" * (row.call in ("better", "worse"))
                cells.setdefault(row.curve, f"{value} ({low}, {high}){star}")
            columns.append([f"minus {reference.name} (95%)", *(cells[each] for each in curves)])
    widths = [max(map(len, column)) for column in columns]
    header, *rows = zip(*columns, strict=True)
    lines = (header, ["-" * width for width in widths], *rows)
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
