"""Rows that have the shape of a rating and are none, and ratings that are hidden in a cell."""

import re

import numpy as np
import pyarrow.compute as pc

from recboot_gui.core.arrays import Bools
from recboot_gui.data.reading.table import Block, Texts, is_empty, matches

_TOTAL = (
    r"(?i)^(grand |sub)?"
    r"(totals?|sum|average|avg|mean|median|count|summe|gesamt|mittelwert|moyenne|promedio):?$"
)
_FOOTER_ROWS = 10
_MOST_REPEATS = 200  # In a pattern.
SPREADSHEET_ERROR = r"^#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)$"


def totals(labels: Texts) -> Bools:
    """Mark the totals under a table. Someone who is called Total has more rows than one."""
    marks = np.zeros(len(labels), bool)
    last = np.flatnonzero(~is_empty(labels))[-_FOOTER_ROWS:]
    for row in last[matches(labels.take(last), _TOTAL)].tolist():
        marks[row] = pc.equal(labels, labels[row]).true_count == 1
    return marks


def comments(first_cells: Texts) -> Bools:
    return _marked_with_hash(first_cells, "^#( |$)")


def headers(users: Texts, items: Texts, names: list[str]) -> Bools:
    """Mark the headers of files that were joined, and lines such as ----,----."""
    repeats = pc.and_(pc.equal(users, names[0]), pc.equal(items, names[1]))
    marks: Bools = repeats.to_numpy(zero_copy_only=False)
    if pc.starts_with(users, "-").true_count:
        marks = marks | (matches(users, "^-+$") & matches(items, "^-+$"))
    return marks


def spreadsheet_errors(ids: Texts) -> Bools:
    return _marked_with_hash(ids, SPREADSHEET_ERROR)


def first_swallowing_line(
    block: Block, separator: str, width: int, rating: int | None
) -> int | None:
    """Find a quoted cell that holds what looks like a row: two stray quotes have paired up."""
    rows = np.flatnonzero(np.diff(block.lines, append=np.inf) > 1)
    if not len(rows) or width > _MOST_REPEATS:
        return None
    mark = re.escape(separator)
    cell = rf"[^{mark}\n]*"
    if rating is None:  # Prose has a space after its commas.
        row = rf"\n[^\s{mark}]+({mark}[^\s{mark}]{cell}){{{width - 1}}}(\n|$)"
    else:
        # Trimming takes empty cells off the end of a row of tabs.
        after = rf"({mark}{cell}){{{max(0, min(2, width - 1) - rating)},{width - rating - 1}}}"
        row = rf"(?m)^({cell}{mark}){{{rating}}} *-?\d+([.,]\d+)? *{after}$"
    swallowing = np.zeros(len(rows), bool)
    for column in range(width):
        swallowing |= matches(block.column(column).take(rows), row)
    return int(block.lines[rows[swallowing.argmax()]]) if swallowing.any() else None


def _marked_with_hash(texts: Texts, pattern: str) -> Bools:
    if pc.starts_with(texts, "#").true_count:  # Far quicker than the pattern.
        return matches(texts, pattern)
    return np.zeros(len(texts), bool)
