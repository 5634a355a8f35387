"""Workbooks, Parquet files and data frames as tables. Their values become text, like any cell."""

import io
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.files import File, check_unpacked, reading
from recboot_gui.data.reading.table import (
    HEAD_ROWS,
    Block,
    Blocks,
    Table,
    Texts,
    pick_cells,
)

_BATCH_ROWS = 1 << 16
_SHEET_BATCH_ROWS = 1000
_SHEET_ROWS = 1 << 20  # The most that a sheet can have.


def frame_table(frame: pd.DataFrame, name: str = "the data frame") -> Table:
    numbered = frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame, numbered = frame.reset_index(allow_duplicates=True), False

    def column(start: int, size: int, place: int) -> Any:
        values = frame.iloc[start : start + size, place]
        try:
            return pa.array(values, from_pandas=True)
        except (pa.ArrowException, OverflowError):  # Mixed types.
            return pa.array([cell_text(value) for value in values.astype(object)], pa.string())

    def blocks(size: int = _BATCH_ROWS) -> Blocks:
        for start in range(0, len(frame), size):
            rows = min(size, len(frame) - start)
            values = partial(column, start, size)
            yield _block(name, start, (rows, frame.shape[1]), values, len(frame))

    return _table(name, blocks, None if numbered else [str(label) for label in frame.columns])


def parquet_table(file: File) -> Table:
    import pyarrow.parquet as pq

    def blocks(size: int = _BATCH_ROWS) -> Blocks:
        with file.open() as (stream, _):
            parquet, start = pq.ParquetFile(stream, pre_buffer=False), 0
            about = parquet.metadata
            groups = map(about.row_group, range(about.num_row_groups))
            check_unpacked(file.name, sum(group.total_byte_size for group in groups))
            for batch in parquet.iter_batches(size, use_threads=False):
                batch.validate(full=True)
                yield _block(file.name, start, batch.shape, batch.column, about.num_rows)
                start += batch.num_rows

    with file.open() as (stream, _):
        names = pq.read_schema(stream).names
    return _table(file.name, blocks, names)


def workbook_tables(file: File) -> list[Table]:
    """Return a table per sheet."""

    def blocks(title: str) -> Blocks:
        with _workbook(file) as book:
            yield from _sheet_blocks(file.name, book[title])

    with _workbook(file) as book:
        heads = {
            sheet.title: next((block.head() for block in _sheet_blocks(file.name, sheet)), [])
            for sheet in book.worksheets
        }
    return [Table(file.name, heads[title], partial(blocks, title), sheet=title) for title in heads]


@contextmanager
def _workbook(file: File) -> Iterator[Any]:
    import openpyxl

    with file.open() as (stream, _):
        # Seeking backward in a packed stream starts it over.
        seekable = stream if isinstance(stream, io.BufferedReader) else io.BytesIO(stream.read())
        archive = zipfile.ZipFile(seekable)
        check_unpacked(file.name, sum(entry.file_size for entry in archive.infolist()))
        if b"purl.oclc.org/ooxml" in _start_of(archive, "xl/workbook.xml"):
            raise DataError(
                f"{file.name} is a Strict Open XML workbook, which RecBoot does not read. Save it "
                "as “Excel Workbook (.xlsx)” or as CSV."
            )
        # It warns of styles and extensions, which are not read.
        warnings.filterwarnings("ignore", module="openpyxl")
        yield openpyxl.load_workbook(seekable, read_only=True, data_only=True, keep_links=False)


def _start_of(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        return member.read(4096)


def _sheet_blocks(name: str, sheet: Any) -> Blocks:
    claimed, line = sheet.max_row or _SHEET_ROWS, 1
    sheet.reset_dimensions()  # Some programs store wrong ones.
    source = islice(sheet.iter_rows(values_only=True), _SHEET_ROWS)
    while rows := [*islice(source, _SHEET_BATCH_ROWS)]:
        cells = pa.array([cell_text(value) for row in rows for value in row] + [""])
        widths = np.array([len(row) for row in rows])
        column = partial(
            pick_cells, pc.utf8_trim_whitespace(cells), np.cumsum(widths) - widths, widths
        )
        lines, line = np.arange(line, line + len(rows)), line + len(rows)
        done = min(line / claimed, 1.0) if len(rows) == _SHEET_BATCH_ROWS else 1.0
        yield Block(name, lines, widths, column, done)


def _table(name: str, blocks: Callable[..., Blocks], names: list[str] | None) -> Table:
    head = next((block.head() for block in blocks(HEAD_ROWS)), [])
    return Table(name, head, blocks, names)


def _block(
    name: str, start: int, shape: tuple[int, int], values: Callable[[int], Any], total: int
) -> Block:
    rows, width = shape

    @cache
    def column(place: int) -> Texts:
        with reading(name):
            texts = _as_text(values(place)) if place < width else pa.nulls(rows, pa.string())
            return pc.utf8_trim_whitespace(texts.fill_null(""))

    lines = np.arange(start + 1, start + rows + 1)
    return Block(name, lines, np.full(rows, width), column, (start + rows) / max(total, 1))


def _as_text(values: Any) -> Texts:
    if isinstance(values, pa.ChunkedArray):
        values = values.combine_chunks()
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    if pa.types.is_timestamp(values.type):
        values = values.cast(pa.timestamp("s"), safe=False)
    if pa.types.is_floating(values.type):
        # Whole numbers are ids or times that a gap in the column turned into floats.
        values = values.cast(pa.float32()) if values.type == pa.float16() else values
        whole = pc.and_(pc.equal(pc.floor(values), values), pc.less(pc.abs(values), 2.0**62))
        integers = values.cast(pa.int64(), safe=False).cast(pa.string())
        texts = pc.if_else(whole, integers, values.cast(pa.string()))
        return pc.if_else(pc.is_nan(values), "", texts)
    try:
        return values.cast(pa.string())
    except pa.ArrowException:  # Lists, such as genres, and other nested values.
        return pa.array([cell_text(value) for value in values.to_pylist()], pa.string())


def cell_text(value: Any) -> str:
    if isinstance(value, list):
        return "|".join(map(cell_text, value))
    if isinstance(value, dict) and "name" in value:  # Such as a genre with an id and a name.
        return cell_text(value["name"])
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if pd.isna(value) is True else str(value)
