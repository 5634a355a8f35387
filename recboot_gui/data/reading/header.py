"""Finding a table's header, and what the first cells of a column look like."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.names import n_roles, plain_name, role_of
from recboot_gui.data.reading.options import NONE, ReadOptions
from recboot_gui.data.reading.table import HEADER_WITHIN, Row, Table

CHOOSABLE = ("user", "item", "rating", "time", "title")
LARGEST_USUAL_RATING = 100
_NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_TIME = re.compile(
    r"\d{9,19}(\.\d*)?|\d\.\d+e\+(09|1\d)"
    r"|(\d{1,4}[-/. ]+\w{1,9}|[A-Za-z]{3,9} \d\d?),?[-/. ]+\d{2,4}\b.*"
)
_RULE = re.compile(r"[-=_–—]*")  # Empty, or part of a line under the header.
_ROWS_TO_COUNT = 10


@dataclass(frozen=True)
class Header:
    """A table's column names, if it has any, and the first rows below them."""

    names: list[str] | None
    line: int  # Data starts after this line.
    rows: list[Row]  # The first data rows.
    width: int

    @property
    def labels(self) -> list[str]:
        names = self.names or [""] * self.width
        return [name or f"Column {position}" for position, name in enumerate(names, 1)]

    def cells(self, column: int) -> list[str]:
        """Return a column's first values that are not empty."""
        return [cell for row in self.rows for cell in row.cells[column : column + 1] if cell]

    def pairs(self, first: int, second: int) -> set[tuple[str, str]]:
        """Return the values that two columns have side by side, where the second is not empty."""
        rows = (row.cells for row in self.rows if len(row.cells) > max(first, second))
        return {(cells[first], cells[second]) for cells in rows if cells[second]}

    def filled(self) -> list[int]:
        return [column for column in range(self.width) if self.cells(column)]

    def magnitudes(self, column: int) -> list[float]:
        """Return the absolute values of the numbers among a column's first values."""
        numbers = filter(is_number, self.cells(column))
        return [abs(float(cell.replace(",", ".").lstrip("−"))) for cell in numbers]

    def holds_ratings(self, column: int) -> bool:
        sizes = self.magnitudes(column)
        return bool(sizes) and median(sizes) <= LARGEST_USUAL_RATING

    def holds_times(self, column: int) -> bool:
        cells = self.cells(column)
        return 2 * sum(bool(_TIME.fullmatch(cell[:100])) for cell in cells) > len(cells)

    def holds_row_numbers(self, column: int) -> bool:
        cells = self.cells(column)
        whole = all(re.fullmatch("[0-9]{1,9}", cell) for cell in cells)
        enough = whole and len(cells) >= _ROWS_TO_COUNT
        return enough and all(above < below for above, below in pairwise(map(int, cells)))


def find_header(table: Table, options: ReadOptions) -> Header:
    """Find the header among the first rows, which may start with a title or comments."""
    rows = table.head
    if table.names is not None:
        return Header(table.names, 0, rows, len(table.names))
    if not rows:
        raise DataError(f"{table.name} is empty.")
    widths = Counter(len(row.cells) for row in rows)
    width = max(widths, key=lambda width: (widths[width], width))
    if rows[0].cells == ["", *map(str, range(min(width - 1, 4)))] and not options.grid:
        return Header(None, rows[0].line, rows[1:], width)  # pandas numbered the columns.
    position = None if options.header is False else _header_place(rows, width, options)
    if position is None:
        return Header(None, 0, rows, width if table.separator else max(widths))
    (line, names), below = rows[position], rows[position + 1 :]
    if names[0] in ("#", "%", "//") and len(names) == width + 1:  # As numpy.savetxt writes.
        names = names[1:]
    one_more = all(len(row.cells) == len(names) + 1 and row.cells[-1] for row in below)
    if one_more and Header(None, line, below, width).holds_row_numbers(0):  # R's write.table
        names = ["", *names]
    return Header(names, line, below, len(names))


def is_number(cell: str) -> bool:
    return len(cell) < 100 and bool(_NUMBER.fullmatch(cell))


def _header_place(rows: list[Row], width: int, options: ReadOptions) -> int | None:
    """Return the index of the header among these rows, or None if there is none.

    It is the row that names the most roles. Failing that, it is a row that starts a grid, or the
    last full row above the first one with a number.
    """
    chosen = [getattr(options, role) for role in CHOOSABLE]
    wanted = {plain_name(name) for name in chosen if isinstance(name, str) and not name.isdigit()}
    wanted -= {NONE, ""}
    top = rows[:HEADER_WITHIN]
    scores = [
        n_roles(row.cells) + len(wanted & set(map(plain_name, row.cells)))
        if not any(map(is_number, row.cells[:3]))
        else 0
        for row in top
    ]
    if max(scores) >= 2:
        return scores.index(max(scores))
    written = [sum(not _RULE.fullmatch(cell) for cell in row.cells) for row in top]
    full = [position for position, count in enumerate(written) if count >= min(width, 2)]
    for position in full:
        cells = top[position].cells
        # Numbers alone do not tell: a grid's header may have them, and a log's rows may not.
        cornered = not cells[0] and width > 4 and all(cells[1:]) and top[-1].cells[0]
        starts_grid = cornered and position == full[0]
        named = role_of(cells[0]) in ("user", "item") and cells[0] != top[-1].cells[0]
        if len(cells) == width and (starts_grid or (named and _is_alone(cells[0], rows))):
            return position
        if any(map(is_number, cells)):
            above = [other for other in full if other < position and len(top[other].cells) >= width]
            if above:
                return above[-1]
            break
    return next(iter(full), 0) if options.header or options.grid else None


def _is_alone(first_cell: str, rows: list[Row]) -> bool:
    return sum(row.cells[0] == first_cell for row in rows) == 1
