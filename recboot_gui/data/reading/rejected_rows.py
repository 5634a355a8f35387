"""The rows of a table that do not become ratings: how they are found, counted and explained."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from recboot_gui.core.arrays import Bools
from recboot_gui.data.reading.cells import Column, Texts, as_text, has_text, is_empty, mask, matches
from recboot_gui.data.reading.report import SkippedRow, counted, shortened
from recboot_gui.data.reading.table import Block

EXAMPLES_PER_REASON = 20
SPREADSHEET_ERROR = r"^#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)$"
COMMENT = "^#( |$)"
_TOTAL = (
    r"(?i)^(grand |sub)?"
    r"(totals?|sum|average|avg|mean|median|count|summe|gesamt|mittelwert|moyenne|promedio):?$"
)
_FOOTER_ROWS = 10


class Rejection(NamedTuple):
    """The rows of a block that fail one check."""

    rows: Bools
    reason: str | None  # As the report says it. None for rows that the options leave out.
    advice: str = ""  # What to try if the table is refused for this reason.
    malformed: bool = False  # Many such rows mean that the table is being read the wrong way.


class RejectedRows:
    """The account of a table's rejected rows. Each counts under the first check that it fails."""

    def __init__(self) -> None:
        self.skipped: Counter[str] = Counter()  # By reason.
        self.examples: list[SkippedRow] = []
        self.left_out = 0  # By the options.
        self._kinds: dict[str, Rejection] = {}

    def remove(self, block: Block, keep: Bools, rejections: Iterable[Rejection]) -> None:
        """Unmark the rejected rows in `keep`, and count those that were still marked."""
        for rejection in rejections:
            rows, reason = np.flatnonzero(keep & rejection.rows), rejection.reason
            keep[rows] = False
            if reason is None:
                self.left_out += len(rows)
            elif len(rows):
                room = max(EXAMPLES_PER_REASON - self.skipped[reason], 0)
                self.examples += [
                    SkippedRow(block.file, line, reason, shortened(" | ".join(cells)))
                    for line, cells in block.rows(rows[:room], most_columns=12)
                ]
                self.skipped[reason] += len(rows)
                self._kinds[reason] = rejection

    def malformed(self) -> Counter[str]:
        return Counter({why: n for why, n in self.skipped.items() if self._kinds[why].malformed})

    def main_cause(self) -> str:
        """Describe the commonest reason, with its first row and the advice for it."""
        reason, count = (self.malformed() or self.skipped).most_common(1)[0]
        example = next(row for row in self.examples if row.reason == reason)
        return (
            f"In {counted(count, 'row')}, {reason}, first in line {example.line:,} "
            f"({example.text}). {self._kinds[reason].advice}"
        ).rstrip()


def totals(labels: Texts) -> Bools:
    """Mark the totals under a table. Someone who is called Total has more rows than one."""
    marks = np.zeros(len(labels), bool)
    last = np.flatnonzero(~is_empty(labels))[-_FOOTER_ROWS:]
    for row in last[matches(labels.take(last), _TOTAL)].tolist():
        marks[row] = pc.equal(labels, labels[row]).true_count == 1
    return marks


def repeated_headers(users: Texts, items: Texts, names: list[str]) -> Bools:
    """Mark the headers of files that were joined, and lines such as ----,----."""
    repeats = mask(pc.equal(users, names[0])) | mask(pc.equal(items, names[1]))
    if repeats.any():  # Each file's first cell may follow a byte-order mark.
        for ids, name in zip((users, items), names, strict=True):
            repeats &= mask(pc.equal(pc.utf8_ltrim(ids, "\ufeff"), name))
    return repeats | (starting_with(users, "^-+$") & starting_with(items, "^-+$"))


def starting_with(column: Column, pattern: str) -> Bools:
    """Match a pattern that begins with ^ and a plain character, quickly where no text has it."""
    if has_text(column) and pc.starts_with(as_text(column), pattern[1]).true_count:
        return matches(as_text(column), pattern)
    return np.zeros(len(column), bool)
