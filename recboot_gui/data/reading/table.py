"""The one form that every source is brought into: a table that is read in blocks of rows."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from recboot_gui.core import limits
from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.reading.cells import Column, Texts, as_text, is_empty
from recboot_gui.data.reading.files import File
from recboot_gui.system.memory import usable_memory

HEAD_ROWS = 200
HEADER_WITHIN = 30
_HEAD_BLOCKS = 32
_EXTRA_CELLS_CHECKED = 8
_LEAST_BYTES_PER_ROW = 20  # Of memory, at the peak of reading.
_ESTIMATE_ERROR = 1.25


class Row(NamedTuple):
    line: int
    cells: list[str]


class Scan(NamedTuple):
    """How to go through a table. All fields but the first concern delimited text only.

    A title that holds the separator without quotes gives its row too many cells. The last three
    fields say how such a row is repaired.
    """

    head_only: bool = False  # Only the first rows are wanted, so blocks should be small.
    one_line: bool = False  # Every line is a row, even if a quote in it is not closed.
    width: int = 0  # The number of cells that a row should have. With 0, nothing is repaired.
    prose: tuple[int, ...] = ()  # The columns in which a separator before a space is text.
    rest: int | None = None  # The column that takes the cells that are still too many.


@dataclass(frozen=True)
class Block:
    """Consecutive rows of a table. A column is only converted when it is asked for."""

    file: str
    lines: Ints  # Each row's first line, from 1.
    widths: Ints  # Each row's number of cells.
    column: Callable[[int], Column]  # By position; empty where a row is too short.
    done: float  # The share of the table that has been read after this block.
    delimited: bool = False  # The rows were cut at a separator, so their cells may have shifted.
    repaired: Sequence[int] = ()  # The lines of rows whose extra cells were joined.
    joins_lines: bool = False  # A quoted cell goes on in the next line.

    def text(self, position: int) -> Texts:
        return as_text(self.column(position))

    def rows(self, which: Ints, most_columns: int) -> list[Row]:
        """Return some rows as text, to be shown or to guess the layout from."""
        widths = np.minimum(self.widths[which], most_columns)
        rows = [Row(line, []) for line in self.lines[which].tolist()]
        for position in range(widths.max(initial=0)):
            long_enough = np.flatnonzero(widths > position)
            cells = as_text(self.column(position).take(which[long_enough])).to_pylist()
            for row, cell in zip(long_enough.tolist(), cells, strict=True):
                rows[row].cells.append(cell)
        return rows

    def overflowing(self, width: int) -> Bools:
        """Mark rows where a stray separator, such as a decimal comma, has shifted the cells."""
        extra = np.zeros(len(self.lines), bool)
        widest = self.widths.max() if self.delimited else 0
        for position in range(width, min(widest, width + _EXTRA_CELLS_CHECKED)):
            extra |= ~is_empty(self.column(position))
        return extra

    def repair_note(self) -> str:
        return (
            f"{self.file}, line {self.repaired[0]:,}, has too many cells. In such rows they were "
            "joined again: a text that holds the separator needs quotes."
        )


Blocks = Generator[Block, None, None]


@dataclass(frozen=True)
class Table:
    name: str
    blocks: Callable[[Scan], Blocks]  # Each call starts from the top.
    names: list[str] | None = None  # Given where the format itself names the columns.
    sheet: str | None = None
    separator: str | None = None  # None unless the table is delimited text.
    encoding: str | None = None
    unpivoted: bool = False  # The source is a grid, with a column per item.
    guesses: tuple[str, ...] = ()  # What had to be assumed to make a table of the source.

    @cached_property
    def head(self) -> list[Row]:
        """The first rows that are not blank, from which the layout is worked out."""
        rows: list[Row] = []
        for block in islice(self.blocks(Scan(head_only=True)), _HEAD_BLOCKS):
            for start in range(0, min(len(block.lines), 5 * HEAD_ROWS), HEAD_ROWS):
                some = np.arange(start, min(len(block.lines), start + HEAD_ROWS))
                rows += [row for row in block.rows(some, limits.MAX_COLUMNS + 1) if any(row.cells)]
                if len(rows) >= HEAD_ROWS:
                    break
            if len(rows) >= HEADER_WITHIN:
                break
        return rows[:HEAD_ROWS]

    def top(self) -> list[Row]:
        """Return the rows that may be the header."""
        return [Row(0, self.names)] if self.names else self.head[:HEADER_WITHIN]

    def read(self, monitor: Monitor, scan: Scan = Scan()) -> Blocks:  # noqa: B008 (immutable)
        """Yield the blocks and report progress.

        The number of rows is estimated as they come, so that a table that is far too long is
        refused after its first block.
        """
        rows = 0
        most = min(limits.MAX_ROWS, usable_memory().total // _LEAST_BYTES_PER_ROW)
        with closing(self.blocks(scan)) as blocks:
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


def concatenated(first: Table, files: list[File], read: Callable[[File, Scan], Blocks]) -> Table:
    """Return a table like `first` with the rows that `read` gives for each file in turn."""

    def blocks(scan: Scan) -> Blocks:
        before, total = 0, max(sum(file.size for file in files), 1)
        for file in files:
            for block in read(file, scan):
                yield replace(block, done=(before + block.done * file.size) / total)
            before += file.size

    name = first.name if len(files) == 1 else f"{first.name} to {files[-1].name}"
    return replace(first, name=name, blocks=blocks)
