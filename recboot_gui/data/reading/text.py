"""Delimited text files as tables, and the detection of their separator."""

from functools import partial

from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.decoding import encoding_of, text_parts
from recboot_gui.data.reading.files import File
from recboot_gui.data.reading.names import n_roles
from recboot_gui.data.reading.options import SEPARATORS
from recboot_gui.data.reading.table import HEADER_WITHIN, Blocks, Row, Scan, Table
from recboot_gui.data.reading.tokenizer import LONGEST_ROW, split_rows

BLOCK_BYTES = 1 << 22
HEAD_BYTES = 1 << 16


def text_table(
    file: File, separator: str | None, encoding: str | None, side_table: bool = False
) -> Table:
    """Open a text file. A `side_table` describes items, users or tags, and may have two columns."""
    encoding = encoding or encoding_of(file)
    option = "titles_encoding" if side_table else "encoding"

    def split_at(mark: str) -> Table:
        blocks = partial(_blocks, file, mark, encoding, option)
        return Table(file.name, blocks, separator=mark, encoding=encoding)

    if separator:
        return split_at(separator)
    sample, _, _ = next(text_parts(file, encoding, HEAD_BYTES, option))
    tables = {mark: split_at(mark) for mark in SEPARATORS.values() if mark in sample + ","}
    heads = {mark: table.head for mark, table in tables.items()}
    return tables[_likeliest_separator(heads, 2 if side_table else 3)]


def _likeliest_separator(heads: dict[str, list[Row]], least_cells: int) -> str:
    """Prefer a separator that reveals a header, then the first that splits most rows."""
    for mark, rows in heads.items():
        if mark != " " and any(n_roles(row.cells) >= 2 for row in rows[:HEADER_WITHIN]):
            return mark
    widths = {mark: [len(row.cells) for row in rows] for mark, rows in heads.items()}
    # Titles have spaces, so a log of two columns must not lose to them.
    into_pairs = [mark for mark in heads if mark != " " and set(widths[mark]) == {2}]
    for least in (least_cells, 2):
        shares = {
            mark: sum(width >= least for width in own) / max(len(own), 1)
            for mark, own in widths.items()
        }
        if (best := max(shares.values())) >= 0.4:
            mark = next(mark for mark, share in shares.items() if share >= 0.6 * best)
            uneven_words = mark == " " and len(set(widths[mark])) > 1
            return into_pairs[0] if into_pairs and uneven_words else mark
    return ","


def _blocks(file: File, separator: str, encoding: str, option: str, scan: Scan) -> Blocks:
    line, rest = 1, ""
    size = HEAD_BYTES if scan.head_only else BLOCK_BYTES
    for part, done, final in text_parts(file, encoding, size, option):
        block, line, rest = split_rows(file.name, line, rest + part, separator, scan, done, final)
        if len(block.lines):
            yield block
        if len(rest) > LONGEST_ROW:
            raise DataError(f"{file.name} is not a table: line {line:,} is over 1 MB long.")
