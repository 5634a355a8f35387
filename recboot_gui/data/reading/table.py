"""The one shape that every format is brought into: blocks of rows whose cells are text."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core import limits
from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor

Texts: TypeAlias = Any  # A pyarrow string array without nulls.

HEAD_ROWS = 200
HEADER_WITHIN = 30
_EXTRA_CELLS_CHECKED = 8
_IDS_AT_ONCE = 50_000
_LEAST_BYTES_PER_ROW = 20  # Of memory, at the peak of reading.
_ESTIMATE_ERROR = 1.25


class Row(NamedTuple):
    line: int
    cells: list[str]


class Splitting(NamedTuple):
    """Other ways to cut text into cells, for files that were written without care for quotes."""

    one_line: bool = False  # No cell goes on in the next line.
    width: int = 0  # A longer row is mended:
    prose: tuple[int, ...] = ()  # in these columns, a separator before a space is text;
    rest: int | None = None  # and this column takes the cells that are still too many.


@dataclass(frozen=True)
class Block:
    file: str
    lines: Ints  # Each row's first line, from 1.
    widths: Ints  # Each row's number of cells.
    column: Callable[[int], Texts]  # Trimmed; empty where a row is too short.
    done: float  # The share of the table read after this block.
    mended: Sequence[int] = ()  # The lines of rows whose extra cells were joined.
    joins_lines: bool = False  # A quoted cell goes on in the next line.

    def rows(self, which: Sequence[int] | Ints, most_columns: int) -> list[Row]:
        which = np.asarray(which, dtype=np.intp)
        widths = np.minimum(self.widths[which], most_columns)
        rows = [Row(line, []) for line in self.lines[which].tolist()]
        for column in range(widths.max(initial=0)):
            places = np.flatnonzero(widths > column)
            cells = self.column(column).take(which[places]).to_pylist()
            for place, cell in zip(places.tolist(), cells, strict=True):
                rows[place].cells.append(cell)
        return rows

    def overflowing(self, width: int) -> Bools:
        """Mark rows where a stray separator, such as a decimal comma, has shifted the cells."""
        extra = np.zeros(len(self.lines), bool)
        for column in range(width, min(self.widths.max(), width + _EXTRA_CELLS_CHECKED)):
            extra |= ~is_empty(self.column(column))
        return extra

    def head(self) -> list[Row]:
        """Return the first rows that are not blank."""
        rows = self.rows(range(min(len(self.lines), 5 * HEAD_ROWS)), limits.MAX_COLUMNS + 1)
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
    resplit: Callable[[Splitting], Blocks] | None = None  # Only text has it.
    unpivoted: bool = False  # It was a grid.

    def top(self) -> list[Row]:
        """Return the rows that may be the header."""
        return [Row(0, self.names)] if self.names else self.head[:HEADER_WITHIN]

    def read(self, monitor: Monitor, splitting: Splitting | None = None) -> Blocks:
        """Yield the blocks. A table that will be too long is refused after its first."""
        rows, most = 0, _most_rows()
        blocks = self.resplit(splitting) if splitting and self.resplit else self.blocks()
        with closing(blocks):
            for block in blocks:
                monitor.report(f"Reading {self.name}", block.done)
                rows += len(block.lines)
                expected = rows / block.done if block.done else rows
                if rows > most or expected > _ESTIMATE_ERROR * most:
                    where = "" if most == limits.MAX_ROWS else " in this computer's memory"
                    raise DataError(
                        f"{self.name} has about {float(f'{expected:.2g}'):,.0f} rows, and "
                        f"{most:,} is the most that RecBoot reads{where}."
                    )
                yield block


def _most_rows() -> int:
    try:
        memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    except (AttributeError, OSError, ValueError):  # Windows does not tell.
        return limits.MAX_ROWS
    return min(limits.MAX_ROWS, memory // _LEAST_BYTES_PER_ROW)


def pick_cells(cells: Texts, firsts: Ints, widths: Ints, column: int) -> Texts:
    """Take a column from cells stored row after row, with one spare empty cell at the end."""
    return cells.take(np.where(column < widths, firsts + column, len(cells) - 1))


def is_empty(texts: Texts) -> Bools:
    empty: Bools = pc.binary_length(texts).to_numpy() == 0
    return empty


def matches(texts: Texts, pattern: str) -> Bools:
    found: Bools = pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)
    return found


def find_ids(texts: Texts, ids: Texts) -> Ints:
    """Return each text's place among the ids, or -1. One of the files may write 12 as 12.0."""
    whole = [pc.replace_substring_regex(side, r"^(\d+)\.0$", r"\1") for side in (texts, ids)]
    places: Ints = (
        pc.coalesce(pc.index_in(texts, ids), pc.index_in(*whole)).fill_null(-1).to_numpy()
    )
    return places


def strings(texts: Texts) -> tuple[str, ...]:
    """Convert in pieces, which frees the GIL between them."""
    pieces = (texts[start : start + _IDS_AT_ONCE] for start in range(0, len(texts), _IDS_AT_ONCE))
    return tuple(text for piece in pieces for text in piece.to_pylist())


def no_texts() -> Texts:
    return pa.array([], pa.string())
