"""A comparison as a booktabs table for a paper."""

import unicodedata
from collections.abc import Sequence

from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.results import Comparison
from recboot_gui.evaluation.standings import judged
from recboot_gui.evaluation.strategy import Kind
from recboot_gui.interview.metrics import Metric

_ESCAPES = str.maketrans(
    {
        **{char: f"\\{char}" for char in "&%$#_{}"},
        **{char: f"{{{char}}}" for char in "[]*"},  # After \\ or a rule, these would be options.
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def escaped(text: str) -> str:
    """Return text as one line of LaTeX that prints as typed."""
    printable = "".join(" " if unicodedata.category(char)[0] == "C" else char for char in text)
    return " ".join(printable.split()).translate(_ESCAPES)


def latex_table(comparison: Comparison, steps: Sequence[int]) -> str:
    """Return a `table` with a block of rows for each metric, and a column for each step."""
    counts = (f"{step} title{'s' * (step != 1)}" for step in steps)
    lines = [
        r"% Needs \usepackage{booktabs}.",
        *(f"% {name}: {escaped(value)}" for name, value in comparison.provenance.items()),
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{escaped(comparison.scope)} In brackets are 95\% intervals. "
        "The best value of each column is bold.}",
        rf"\begin{{tabular}}{{l{'r' * len(steps)}}}",
        r"\toprule",
        _row("Strategy", *counts),
    ]
    for metric in judged(comparison):
        direction = "higher" if metric.better > 0 else "lower"
        heading = escaped(f"{metric.label(comparison.options.k)}, {direction} is better")
        lines += [
            r"\midrule",
            _row(rf"\multicolumn{{{1 + len(steps)}}}{{l}}{{\emph{{{heading}}}}}"),
        ]
        curves = [each for each in comparison.curves if each.has(metric)]
        columns = [_cells(curves, metric, step) for step in steps]
        lines += map(_row, (escaped(each.label) for each in curves), *columns)
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", r"\end{table}", ""])


def _cells(curves: list[Curve], metric: Metric, step: int) -> list[str]:
    """Return one column's cells: each curve's value and interval after `step` titles.

    The best value is bold. The ceiling is left out of that, because it is not a real interview.
    """
    rivals = [each.value(metric)[step] for each in curves if each.who.kind is not Kind.CEILING]
    best = metric.shown(max(rivals, key=lambda value: metric.better * value)) if rivals else ""
    cells = []
    for curve in curves:
        value, low, high = map(metric.shown, curve.estimate(metric).at(step))
        marked = value == best and curve.who.kind is not Kind.CEILING
        figure = rf"\textbf{{{value}}}" if marked else value
        cells.append(rf"{figure} {{\scriptsize [{low}, {high}]}}")
    return cells


def _row(*cells: str) -> str:
    return " & ".join(cells) + r" \\"
