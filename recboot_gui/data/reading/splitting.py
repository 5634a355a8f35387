"""Cutting delimited text into cells with array operations, so no row becomes a Python object.

CSV libraries stop at, or lose count of lines after, the ragged rows and stray quotes that the
report has to name by line; and none of the fast ones splits at `::` or at runs of spaces.
"""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.data.reading.table import Splitting, Texts, pick_cells

LONGEST_ROW = 1 << 20
_NEWLINE, _TAB, _SPACE, _QUOTE = b'\n\t "'
_MOST_PADDING = 16
_ESCAPED_QUOTE = "\0\1"  # Stands in for a backslash and a quote, and is as long.
_PLAIN = Splitting()


@dataclass(frozen=True)
class Cells:
    cells: Texts  # Each is followed by its separator.
    firsts: Ints
    widths: Ints
    lines: Ints  # Each row's first line, from 0.
    n_lines: int
    rest: bytes  # The start of a row that goes on in the next piece of text.
    padded: bool  # A cell may begin or end with white space.
    quoted: bool
    escaped: bool
    mended: Ints  # Rows.

    def column(self, column: int) -> Texts:
        texts = pick_cells(self.cells, 2 * self.firsts, 2 * self.widths, 2 * column)
        if self.padded:
            texts = pc.utf8_trim_whitespace(texts)
        if not self.quoted:
            return texts
        wrapped = pc.and_(pc.starts_with(texts, '"'), pc.ends_with(texts, '"'))
        if wrapped.true_count:
            inner = pc.replace_substring(pc.utf8_slice_codeunits(texts, 1, -1), '""', '"')
            texts = pc.if_else(wrapped, pc.utf8_trim_whitespace(inner), texts)
        return pc.replace_substring(texts, _ESCAPED_QUOTE, '"') if self.escaped else texts


def split(data: bytes, separator: str, final: bool, how: Splitting = _PLAIN) -> Cells:
    """Split UTF-8 text into whole rows."""
    whole = data + b"\n" if final else data[: data.rfind(b"\n") + 1]
    quoted = separator != "::" and b'"' in whole
    escaped = quoted and _escapes_quotes(whole, separator)
    if escaped:
        pairs = whole.split(b"\\\\")
        whole = b"\\\\".join(part.replace(b'\\"', _ESCAPED_QUOTE.encode()) for part in pairs)
    text = np.frombuffer(whole, np.uint8)
    newline = text == _NEWLINE
    boundary = _separators(text, separator)
    boundary |= newline
    ends: Ints = np.flatnonzero(boundary)
    if quoted:
        if separator == " ":
            boundary |= (text == _SPACE) | (text == _TAB)
        ends = _outside_quotes(text, boundary, ends, final, how.one_line)
    lasts = np.flatnonzero(newline[ends])
    ends = ends[: lasts[-1] + 1 if len(lasts) else 0]
    widths = np.diff(lasts, prepend=-1)
    mended = lasts[:0]
    if how.width and separator != " " and widths.max(initial=0) > how.width:
        ends, before = ends[~_inside_cells(text, ends, widths, how)], widths
        widths = np.diff(np.flatnonzero(newline[ends]), prepend=-1)
        mended = np.flatnonzero(widths < before)
    firsts = np.cumsum(widths) - widths

    offsets = np.zeros(2 * len(ends) + 2, np.int32)
    offsets[1:-1:2] = ends - ~newline[ends] if separator == "::" else ends
    np.add(ends, 1, out=offsets[2::2])
    used = offsets[-1] = offsets[-2]
    cells = pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(text))
    # As signed bytes, all that is not ASCII counts as blank too.
    blanks = np.count_nonzero(text[:used].view(np.int8) <= _SPACE)
    padded = bool(blanks > len(ends if separator.isspace() else widths))
    lines, n_lines = np.arange(len(widths)), len(widths)
    if quoted:
        breaks = np.flatnonzero(newline[:used])
        lines, n_lines = np.searchsorted(breaks, offsets[2 * firsts]), len(breaks)
    rest = data[used:]
    return Cells(cells, firsts, widths, lines, n_lines, rest, padded, quoted, escaped, mended)


def _escapes_quotes(text: bytes, separator: str) -> bool:
    """Whether a quote follows a backslash where doubled quotes would not have put one."""
    mark = re.escape(separator)
    pattern = rf'\\"(?:[^"\n{mark}]|"(?:\n|{mark}[^ ]))'
    return b'\\"' in text and bool(re.search(pattern.encode(), text))


def _inside_cells(text: Ints, ends: Ints, widths: Ints, how: Splitting) -> Bools:
    """Mark the separators that are text, in the rows that then have the right width."""
    lasts = np.cumsum(widths) - 1
    firsts, row = lasts - widths + 1, np.repeat(np.arange(len(widths)), widths)

    def columns(inside: Bools) -> Ints:
        before: Ints = np.cumsum(~inside) - ~inside
        places: Ints = before - before[firsts][row]
        return places

    def surplus(inside: Bools) -> Ints:
        return widths - how.width - np.bincount(row[inside], minlength=len(widths))

    ends_filled = np.diff(ends, prepend=-1)[lasts] > 1  # A trailing separator is no extra cell.
    open_: Bools = ((widths > how.width) & ends_filled)[row] & (text[ends] != _NEWLINE)
    inside = open_ & (text[np.minimum(ends + 1, len(text) - 1)] == _SPACE)
    inside &= np.isin(columns(inside), how.prose)
    inside &= (surplus(inside) >= 0)[row]
    if how.rest is not None:
        place = columns(inside) - how.rest
        inside |= open_ & (place >= 0) & (place < surplus(inside)[row])
    fitting: Bools = inside & (surplus(inside) == 0)[row]
    return fitting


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


def _outside_quotes(text: Ints, boundary: Bools, ends: Ints, final: bool, one_line: bool) -> Ints:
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
    closed = np.where(toggles, 0, count)
    lines = np.searchsorted(np.flatnonzero(text == _NEWLINE), starts) if one_line else 0 * starts
    starts_line = np.diff(lines, prepend=0) > 0
    closed[starts_line] = (count - toggles)[starts_line]
    opens = np.flatnonzero((count - np.maximum.accumulate(closed)) % 2)
    if len(opens) and opens[-1] == len(starts) - 1:
        if not (final or one_line) and len(text) - starts[-1] < LONGEST_ROW // 2:
            ends = ends[ends < starts[-1]]
        opens = opens[:-1]
    opens = opens[_meets_boundary(text, boundary, stops[opens + 1], 1) & ~starts_line[opens + 1]]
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
