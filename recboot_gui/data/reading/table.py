"""The one shape that every format is brought into: blocks of rows whose cells are text."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.arrays import Bools, Ints

Texts: TypeAlias = Any  # A pyarrow string array without nulls.

HEAD_ROWS = 200
MOST_COLUMNS = 250  # Looked at when finding the header, and offered in the preview.
_EXTRA_CELLS_CHECKED = 8


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Block:
    file: str
    lines: Ints  # Each row's first line, from 1.
    widths: Ints  # Each row's number of cells.
    column: Callable[[int], Texts]  # Trimmed; empty where a row is too short.
    done: float  # The share of the table read after this block.

    def rows(self, which: Sequence[int] | Ints, most_columns: int = MOST_COLUMNS) -> list[Row]:
        which = np.asarray(which, dtype=np.intp)
        widths = np.minimum(self.widths[which], most_columns)
        columns = [self.column(k).take(which).to_pylist() for k in range(widths.max(initial=0))]
        return [
            Row(int(self.lines[row]), [column[place] for column in columns[: widths[place]]])
            for place, row in enumerate(which)
        ]

    def overflowing(self, width: int) -> Bools:
        """Mark rows where a stray separator, such as a decimal comma, has shifted the cells."""
        extra = np.zeros(len(self.lines), bool)
        for column in range(width, min(self.widths.max(), width + _EXTRA_CELLS_CHECKED)):
            extra |= ~is_empty(self.column(column))
        return extra

    def head(self) -> list[Row]:
        """Return the first rows that are not blank."""
        rows = self.rows(range(min(len(self.lines), 5 * HEAD_ROWS)))
        return [row for row in rows if any(row.cells)][:HEAD_ROWS]


Blocks = Generator[Block, None, None]


@dataclass(frozen=True)
class Table:
    name: str
    head: list[Row]
    blocks: Callable[[], Blocks]  # Each call starts from the top.
    names: list[str] | None = None  # Where the format itself names the columns.
    sheet: str | None = None
    separator: str | None = None  # These two are None unless the table is text.
    encoding: str | None = None


def pick_cells(cells: Texts, firsts: Ints, widths: Ints, column: int) -> Texts:
    """Take a column from cells stored row after row, with one spare empty cell at the end."""
    return pc.utf8_trim_whitespace(
        cells.take(np.where(column < widths, firsts + column, len(cells) - 1))
    )


def is_empty(texts: Texts) -> Bools:
    empty: Bools = pc.binary_length(texts).to_numpy() == 0
    return empty


def matches(texts: Texts, pattern: str) -> Bools:
    found: Bools = pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)
    return found


def no_texts() -> Texts:
    return pa.array([], pa.string())
