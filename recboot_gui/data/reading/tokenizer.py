"""Cutting delimited text into rows and cells with pyarrow, so that no row becomes a Python object.

Regular text goes through pyarrow's CSV reader. That reader stops at, or loses count of lines after,
the ragged rows and stray quotes that the report has to name by line, and it does not split at runs
of spaces. So other text is split at every separator and line end, and the pieces that belong to
one cell, because they lie between quotes or because their row is too long, are joined again.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.data.reading.cells import Texts, is_empty, mask, matches
from recboot_gui.data.reading.table import Block, Scan

LONGEST_ROW = 1 << 20
_PARSED_AT_ONCE = 1 << 18  # Bytes that stay in the processor's cache. A longer row is irregular.
_ESCAPED_QUOTE = "\0\1"  # Stands in for a backslash and a quote until the cells are cut.
_DOUBLE_COLON = "\x1f"  # Stands in for ::, because the CSV reader splits at one character.


class _Rows(NamedTuple):
    lines: Ints  # The number of lines before each row, and then that of all the rows.
    widths: Ints
    column: Callable[[int], Texts]
    repaired: Ints  # Indices of rows.


def split_rows(
    file: str, line: int, text: str, separator: str, scan: Scan, done: float, final: bool
) -> tuple[Block, int, str]:
    """Return the whole rows of a text that starts at `line`, the next line, and the text left over.

    Unless the text is the file's `final` part, its last row may go on in the next part.
    """
    whole = text + "\n" if final else text[: text.rfind("\n") + 1]
    rows = _regular_rows(whole, separator, scan) or _irregular_rows(whole, separator, scan, final)
    lines, n_lines = line + rows.lines[:-1], int(rows.lines[-1])
    used = len(whole)
    if '"' in whole:  # The last lines may belong to a cell that is not closed yet.
        for _ in range(whole.count("\n") - n_lines):
            used = whole.rfind("\n", 0, used - 1) + 1
    repaired, joins_lines = lines[rows.repaired].tolist(), n_lines > len(lines)
    block = Block(file, lines, rows.widths, cache(rows.column), done, True, repaired, joins_lines)
    return block, line + n_lines, text[used:]


def _regular_rows(text: str, separator: str, scan: Scan) -> _Rows | None:
    """Split text whose lines are rows of one width, with quotes only around whole cells."""
    quote, mark = separator != "::" and '"', re.escape(separator)
    if separator == " " or _DOUBLE_COLON in text:
        return None
    cell = rf'(?:"(?:[^"\n]|"")*"|[^"\n{mark}]*)'
    if (
        quote
        and quote in text
        and ('\\"' in text or not matches(pa.array([text]), rf"^(?:{cell}[\n{mark}])*$")[0])
    ):
        return None
    most_cells = text.count(separator, 0, text.find("\n")) + 1
    if separator == "::":
        text, separator = text.replace("::", _DOUBLE_COLON), _DOUBLE_COLON
    data, types = text.encode(), {f"f{k}": pa.string() for k in range(most_cells)}
    try:
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(
                use_threads=False, block_size=_PARSED_AT_ONCE, autogenerate_column_names=True
            ),
            csv.ParseOptions(delimiter=separator, quote_char=quote, ignore_empty_lines=False),
            csv.ConvertOptions(check_utf8=False, column_types=types),
        )
    except pa.ArrowInvalid:
        return None
    n_rows, width = table.shape
    if 0 < scan.width < width:  # The rows may need repair.
        return None
    blanks = {*" \t\v\f"} - {separator}
    padded = not text.isascii() or any(mark in text for mark in (*blanks, '"'))

    def column(position: int) -> Texts:
        texts = table[position].combine_chunks() if position < width else pa.repeat("", n_rows)
        return pc.utf8_trim_whitespace(texts) if padded else texts

    return _Rows(np.arange(n_rows + 1), np.full(n_rows, width), column, np.arange(0))


def _irregular_rows(text: str, separator: str, scan: Scan, final: bool) -> _Rows:
    quoted = separator != "::" and '"' in text
    if escaped := quoted and _escapes_quotes(text, separator):
        text = "\\\\".join(part.replace('\\"', _ESCAPED_QUOTE) for part in text.split("\\\\"))
    if separator == " ":
        text = text.replace("\t", " ")
    # The last cell of each line keeps its line end, by which the rows are found again.
    cells = pc.split_pattern(pa.array([text.replace("\n", "\n" + separator)]), separator).values
    if quoted:
        cells = _join_quoted(cells, separator, scan.one_line, final)
    if separator == " ":  # A run of blanks is one separator.
        cells = cells.filter(~is_empty(cells))
    ends = np.flatnonzero(mask(pc.ends_with(cells, "\n"))) + 1
    widths = before_repair = np.diff(ends, prepend=0)
    lines: Ints = np.arange(len(ends) + 1)
    if quoted:
        lines[1:] = np.cumsum(pc.count_substring(cells, "\n").to_numpy())[ends - 1]
    if scan.width and separator != " " and widths.max(initial=0) > scan.width:
        continued = _unquoted_separators(cells[: ends[-1]], widths, scan)
        cells = _join(cells, continued, separator)
        widths = widths - np.add.reduceat(continued, ends - widths, dtype=np.intp)
    firsts = np.cumsum(widths) - widths

    def column(position: int) -> Texts:
        texts = cells.take(pa.array(firsts + position, mask=position >= widths)).fill_null("")
        texts = pc.utf8_trim_whitespace(texts)
        texts = _unquoted(texts) if quoted else texts
        return pc.replace_substring(texts, _ESCAPED_QUOTE, '"') if escaped else texts

    return _Rows(lines, widths, column, np.flatnonzero(widths < before_repair))


def _escapes_quotes(text: str, separator: str) -> bool:
    """Whether a quote follows a backslash where doubled quotes would not have put one."""
    mark = re.escape(separator)
    return '\\"' in text and bool(re.search(rf'\\"(?:[^"\n{mark}]|"(?:\n|{mark}[^ ]))', text))


def _join(pieces: Texts, continued: Bools, separator: str) -> Texts:
    """Join each piece that is marked as `continued` to the next one."""
    offsets = np.flatnonzero(np.append(True, ~continued))
    return pc.binary_join(pa.ListArray.from_arrays(offsets, pieces), separator)


def _join_quoted(pieces: Texts, separator: str, one_line: bool, final: bool) -> Texts:
    """Join the pieces from one that opens a quote to the one that closes it.

    Doubled quotes are text. Apart from them, an opening piece has one quote, at its start, and
    the next piece with a quote must have one only, at its end. Any other quote is text too.
    If more text is to come that may close the last quote, the pieces from there on are dropped.
    """
    found = np.flatnonzero(mask(pc.match_substring(pieces, '"')))
    bare = pc.utf8_trim_whitespace(pc.replace_substring(pieces.take(found), '""', ""))
    quotes = pc.count_substring(bare, '"').to_numpy()
    opens = ((quotes == 1) & mask(pc.starts_with(bare, '"')))[quotes > 0]
    closes = ((quotes == 1) & mask(pc.ends_with(bare, '"')))[quotes > 0]
    found, pairs = found[quotes > 0], opens[:-1] & closes[1:]
    if one_line:
        line_ends = np.flatnonzero(mask(pc.ends_with(pieces, "\n")))
        pairs &= np.diff(np.searchsorted(line_ends, found)) == 0
    # A piece that is a quote alone can open or close, but not both. So of several pairs in a
    # row, every other one holds.
    numbers = np.arange(len(pairs))
    pairs &= (numbers - np.maximum.accumulate(np.where(pairs, -1, numbers))) % 2 == 1
    unclosed = opens[-1:].any() and not pairs[-1:].any()
    if unclosed and not (final or one_line) and pieces[found[-1] :].nbytes < LONGEST_ROW // 2:
        pieces = pieces[: found[-1]]
    if not pairs.any():
        return pieces
    change = np.zeros(len(pieces), np.int8)
    change[found[:-1][pairs]], change[found[1:][pairs]] = 1, -1
    cells = _join(pieces, np.cumsum(change) > 0, separator)
    return pc.replace_substring(cells, "\n" + separator, "\n")


def _unquoted(texts: Texts) -> Texts:
    wrapped = pc.and_(pc.starts_with(texts, '"'), pc.ends_with(texts, '"'))
    if not wrapped.true_count:
        return texts
    inner = pc.binary_slice(texts.filter(wrapped).view(pa.binary()), 1, -1).view(pa.string())
    inner = pc.utf8_trim_whitespace(pc.replace_substring(inner, '""', '"'))
    return pc.replace_with_mask(texts, wrapped, inner)


def _unquoted_separators(cells: Texts, widths: Ints, scan: Scan) -> Bools:
    """Mark the cells whose following separator is text, in rows that then have the right width."""
    lasts = np.cumsum(widths) - 1
    firsts, row = lasts - widths + 1, np.repeat(np.arange(len(widths)), widths)

    def positions(continued: Bools) -> Ints:
        before: Ints = np.cumsum(~continued) - ~continued
        within_row: Ints = before - before[firsts][row]
        return within_row

    def surplus(continued: Bools) -> Ints:
        return widths - scan.width - np.bincount(row[continued], minlength=len(widths))

    ends_filled = mask(pc.not_equal(cells.take(lasts), "\n"))  # A trailing separator adds no cell.
    candidates: Bools = ((widths > scan.width) & ends_filled)[row]
    candidates[lasts] = False
    continued = candidates & np.roll(mask(pc.starts_with(cells, " ")), -1)
    continued &= np.isin(positions(continued), scan.prose)
    continued &= (surplus(continued) >= 0)[row]
    if scan.rest is not None:
        past_rest = positions(continued) - scan.rest
        continued |= candidates & (past_rest >= 0) & (past_rest < surplus(continued)[row])
    fitting: Bools = continued & (surplus(continued) == 0)[row]
    return fitting
