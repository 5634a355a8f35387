"""Cutting delimited text into cells with array operations, so no row becomes a Python object.

CSV libraries stop at, or lose count of lines after, the ragged rows and stray quotes that the
report has to name by line; and none of the fast ones splits at `::` or at runs of spaces.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.data.reading.table import Texts, pick_cells

LONGEST_ROW = 1 << 20
_NEWLINE, _TAB, _SPACE, _QUOTE = b'\n\t "'
_MOST_PADDING = 16


@dataclass(frozen=True)
class Cells:
    cells: Texts
    firsts: Ints
    widths: Ints
    lines: Ints  # Each row's first line, from 0.
    n_lines: int
    rest: bytes  # The start of a row that goes on in the next piece of text.
    quoted: bool

    def column(self, column: int) -> Texts:
        texts = pick_cells(self.cells, self.firsts, self.widths, column)
        if not self.quoted:
            return texts
        wrapped = pc.and_(pc.starts_with(texts, '"'), pc.ends_with(texts, '"'))
        if not wrapped.true_count:
            return texts
        inner = pc.replace_substring(pc.utf8_slice_codeunits(texts, 1, -1), '""', '"')
        return pc.if_else(wrapped, pc.utf8_trim_whitespace(inner), texts)


def split(data: bytes, separator: str, final: bool, most_cells: int | None = None) -> Cells:
    """Split UTF-8 text into whole rows. Past `most_cells`, separators are ordinary text."""
    whole = data + b"\n" if final else data[: data.rfind(b"\n") + 1]
    quoted = separator != "::" and b'"' in whole
    text = np.frombuffer(whole, np.uint8).copy()
    newline = text == _NEWLINE
    boundary = newline | _separators(text, separator)
    ends: Ints = np.flatnonzero(boundary)
    if quoted:
        if separator == " ":
            boundary |= (text == _SPACE) | (text == _TAB)
        ends = _outside_quotes(text, boundary, ends, final)
    lasts = np.flatnonzero(newline[ends])
    ends = ends[: lasts[-1] + 1 if len(lasts) else 0]
    widths = np.diff(lasts, prepend=-1)
    if most_cells:
        place = np.arange(len(ends)) - np.repeat(lasts - widths + 1, widths)
        ends = ends[(place < most_cells - 1) | newline[ends]]
        widths = np.minimum(widths, most_cells)
    firsts = np.cumsum(widths) - widths

    # Each cell keeps its separator, as a space that trimming removes.
    text[ends] = _SPACE
    if separator == "::":
        text[ends[~newline[ends]] - 1] = _SPACE
    offsets = np.zeros(len(ends) + 2, np.int32)
    offsets[1:-1] = ends + 1
    used = offsets[-1] = offsets[-2]
    cells = pa.StringArray.from_buffers(len(ends) + 1, pa.py_buffer(offsets), pa.py_buffer(text))
    lines, n_lines = np.arange(len(widths)), len(widths)
    if quoted:
        breaks = np.flatnonzero(newline[:used])
        lines, n_lines = np.searchsorted(breaks, offsets[firsts]), len(breaks)
    return Cells(cells, firsts, widths, lines, n_lines, data[used:], quoted)


def _separators(text: Ints, separator: str) -> Bools:
    """Mark one byte of each separator."""
    marks: Bools = text == ord(separator[0])
    if separator == " ":  # The first blank after something else.
        marks |= text == _TAB
        marks &= ~np.roll(marks | (text == _NEWLINE), 1)
    elif separator == "::":  # The second colon of each pair, counted from the left of a run.
        marks &= np.roll(marks, 1)
        if (marks[1:] & marks[:-1]).any():
            places = np.arange(len(marks))
            marks &= (places - np.maximum.accumulate(np.where(marks, 0, places))) % 2 == 1
    return marks


def _outside_quotes(text: Ints, boundary: Bools, ends: Ints, final: bool) -> Ints:
    """Drop the cell ends that lie inside a quoted cell.

    A run of an even number of quotes changes nothing. An odd run at the start of a cell opens or
    closes; anywhere else it can only close. So quoting is on after an odd number of the first
    kind since the last of the second. A quote that is not closed at the end of a cell is text.
    """
    edges = np.flatnonzero(np.diff(text == _QUOTE, prepend=False))
    odd = (edges[1::2] - edges[::2]) % 2 == 1
    starts, stops = edges[::2][odd], edges[1::2][odd]
    toggles = _meets_boundary(text, boundary, starts - 1, -1)
    count = np.cumsum(toggles)
    opens = np.flatnonzero((count - np.maximum.accumulate(np.where(toggles, 0, count))) % 2)
    if len(opens) and opens[-1] == len(starts) - 1:
        if not final and len(text) - starts[-1] < LONGEST_ROW // 2:
            ends = ends[ends < starts[-1]]
        opens = opens[:-1]
    opens = opens[_meets_boundary(text, boundary, stops[opens + 1], 1)]
    change = np.zeros(len(text), np.int8)
    change[starts[opens]], change[starts[opens + 1]] = 1, -1
    outside: Ints = ends[np.cumsum(change, dtype=np.int8)[ends] == 0]
    return outside


def _meets_boundary(text: Ints, boundary: Bools, places: Ints, step: int) -> Bools:
    """Whether a cell boundary comes next, past any padding. Place -1 is the closing newline."""
    for _ in range(_MOST_PADDING):
        padding = (text[places] == _SPACE) & ~boundary[places]
        if not padding.any():
            break
        places = places + step * padding
    return boundary[places]
