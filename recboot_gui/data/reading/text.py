"""Delimited text files as tables, the Netflix Prize's film-by-film layout included."""

import codecs
import io
import re
from dataclasses import replace
from functools import partial

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.arrays import Bools
from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.files import File, check_unpacked
from recboot_gui.data.reading.names import n_roles
from recboot_gui.data.reading.options import SEPARATORS, named
from recboot_gui.data.reading.splitting import LONGEST_ROW, split
from recboot_gui.data.reading.table import (
    HEADER_WITHIN,
    Block,
    Blocks,
    Row,
    Splitting,
    Table,
    Texts,
)

BLOCK_BYTES = 1 << 22
ENCODING_SAMPLE_BYTES = 1 << 22
_HEAD_BYTES = 1 << 16
_WIDE_HEAD_BYTES = 1 << 21  # For a head of few rows with many cells.
_FEW_ROWS, _MANY_CELLS = 30, 100
_PLAIN = Splitting()
_FILM_LINE = re.compile(r"\d+:")


def text_table(
    files: list[File], separator: str | None, encoding: str | None, for_titles: bool = False
) -> Table:
    """Open one text file, or the Netflix Prize's many."""
    first = files[0]
    encoding = encoding or encoding_of(first)
    option = "titles_encoding" if for_titles else "encoding"

    def read(file: File, separator: str, size: int, how: Splitting = _PLAIN) -> Blocks:
        return _blocks(file, separator, encoding, option, size, how)

    def head(separator: str) -> list[Row]:
        for size in (_HEAD_BYTES, _WIDE_HEAD_BYTES):
            rows = next(filter(None, (block.head() for block in read(first, separator, size))), [])
            if len(rows) >= _FEW_ROWS or sum(len(row.cells) for row in rows) < _MANY_CELLS:
                break
        return rows

    rows = head(separator or ",")
    if rows and _FILM_LINE.fullmatch("".join(rows[0].cells)) and not for_titles:

        def films(size: int) -> Blocks:
            before, total = 0, max(sum(file.size for file in files), 1)
            for file in files:
                for block in _with_film_column(read(file, separator or ",", size)):
                    yield replace(block, done=(before + block.done * file.size) / total)
                before += file.size

        name = first.name if len(files) == 1 else f"{first.name} to {files[-1].name}"
        rows, names = next(films(_HEAD_BYTES)).head(), ["user", "item", "rating", "date"]
        return Table(
            name, rows, lambda: films(BLOCK_BYTES), names, None, separator or ",", encoding
        )
    if len(files) > 1:
        raise DataError(f"{first.name} does not start with a film's number, such as “1:”.")
    if not separator and rows:
        sample = "".join(cell for row in rows for cell in row.cells)
        possible = [mark for mark in SEPARATORS.values() if mark in sample or mark in ", \t"]
        heads = {mark: rows if mark == "," else head(mark) for mark in possible}
        separator = _likeliest_separator(heads, 2 if for_titles else 3)
        rows = heads[separator]
    blocks = partial(read, first, separator or ",", BLOCK_BYTES)
    return Table(first.name, rows, blocks, None, None, separator or ",", encoding, blocks)


def encoding_of(file: File) -> str:
    with file.open() as (stream, _):
        sample = stream.read(ENCODING_SAMPLE_BYTES)
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(sample, encoding_era=era, max_bytes=ENCODING_SAMPLE_BYTES)["encoding"]
    if found is None:
        raise DataError(f"{file.name} is not a table of text, a workbook or a Parquet file.")
    return "utf-8" if found == "ascii" else found.lower()  # The sample may not be all of it.


def _likeliest_separator(heads: dict[str, list[Row]], least_cells: int) -> str:
    """Prefer a separator that reveals a header, then the first that splits most rows."""
    for mark, rows in heads.items():
        if mark != " " and any(n_roles(row.cells) >= 2 for row in rows[:HEADER_WITHIN]):
            return mark
    # Titles have spaces, so a log of two columns must not lose to them.
    sure = [mark for mark, rows in heads.items() if mark != " " and _are_pairs(rows)]
    for least in (least_cells, 2):
        shares = {
            mark: sum(len(row.cells) >= least for row in rows) / max(len(rows), 1)
            for mark, rows in heads.items()
        }
        if (best := max(shares.values())) >= 0.4:
            mark = next(mark for mark, share in shares.items() if share >= 0.6 * best)
            even = len({len(row.cells) for row in heads[mark]}) == 1
            return sure[0] if sure and mark == " " and not even else mark
    return ","


def _are_pairs(rows: list[Row]) -> bool:
    return all(len(row.cells) == 2 for row in rows)


def _blocks(
    file: File, separator: str, encoding: str, option: str, size: int, how: Splitting
) -> Blocks:
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), True)
    line, rest, unpacked, final = 1, b"", 0, False
    with file.open() as (stream, done):
        while not final:
            data = stream.read(size)
            final = len(data) < size
            try:
                # Files that were joined have a byte-order mark at each seam.
                rest += decoder.decode(data, final).replace("\ufeff", "").encode()
            except UnicodeError as error:
                readable = data[: getattr(error, "start", 0)]
                line += rest.count(b"\n") + readable.count(b"\n")
                raise DataError(
                    f"{file.name}, line {line:,}, is not {encoding} text. Set {named(option)}."
                ) from error
            unpacked += len(data)
            check_unpacked(file.name, unpacked)
            cells = split(rest, separator, final, how)
            if len(cells.lines):
                lines = cells.lines + line
                mended, joins = lines[cells.mended].tolist(), cells.n_lines > len(lines)
                yield Block(file.name, lines, cells.widths, cells.column, done(), mended, joins)
            line, rest = line + cells.n_lines, cells.rest
            if len(rest) > LONGEST_ROW:
                raise DataError(f"{file.name} is not a table: line {line:,} is over 1 MB long.")


def _with_film_column(blocks: Blocks) -> Blocks:
    """Turn "123:" above rows of user,rating,date into rows of user,123,rating,date."""
    film = pa.array([""])
    for block in blocks:
        users = block.column(0)
        starts: Bools = pc.ends_with(users, ":").to_numpy(zero_copy_only=False)
        films = pa.concat_arrays([film, pc.utf8_rtrim(users.filter(starts), ":")])
        film = films[-1:]
        users = pc.if_else(starts, "", users)
        blank = pc.and_(pc.equal(users, ""), pa.array(starts | (block.widths == 1)))
        items = pc.if_else(blank, "", films.take(np.cumsum(starts)))
        column = partial(_film_block_column, block, users, items)
        yield replace(block, widths=block.widths + 1, column=column)


def _film_block_column(block: Block, users: Texts, items: Texts, column: int) -> Texts:
    return (users, items)[column] if column < 2 else block.column(column - 1)
