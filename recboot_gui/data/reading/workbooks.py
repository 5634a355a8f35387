"""The sheets of an xlsx workbook as tables. Each cell keeps its type."""

import io
import warnings
import zipfile
from functools import cache, partial
from itertools import islice
from typing import Any

import numpy as np

from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.cells import Column, from_objects
from recboot_gui.data.reading.files import File, check_unpacked, reading
from recboot_gui.data.reading.table import Block, Blocks, Scan, Table

_BLOCK_ROWS = 1000
_MOST_PARTS = 1000  # Looked at for the mark of a strict workbook.
_MOST_ROWS = 1 << 20  # That a sheet can have.


def workbook_tables(file: File) -> list[Table]:
    """Return a table per sheet. The packed workbook stays in memory for as long as they do."""
    import openpyxl

    with file.open() as (stream, _):
        content = io.BytesIO(stream.read())
        archive = zipfile.ZipFile(content)
        check_unpacked(file.name, sum(entry.file_size for entry in archive.infolist()))
        upper = (name for name in archive.namelist()[:_MOST_PARTS] if name.count("/") <= 1)
        if any(b"purl.oclc.org/ooxml" in archive.open(name).read(4096) for name in upper):
            raise DataError(
                f"{file.name} is a Strict Open XML workbook, which RecBoot does not read. Save it "
                "as “Excel Workbook (.xlsx)” or as CSV."
            )
        # It warns of styles and extensions, which are not read.
        warnings.filterwarnings("ignore", module="openpyxl")
        book = openpyxl.load_workbook(content, read_only=True, data_only=True, keep_links=False)
        return [
            Table(file.name, partial(_blocks, file.name, sheet, sheet.max_row), sheet=sheet.title)
            for sheet in book.worksheets
        ]


def _blocks(name: str, sheet: Any, claimed_rows: int | None, _: Scan) -> Blocks:
    line = 1
    sheet.reset_dimensions()  # Some programs store wrong ones.
    with reading(name):
        source = islice(sheet.iter_rows(values_only=True), _MOST_ROWS)
        while rows := [*islice(source, _BLOCK_ROWS)]:
            lines, line = np.arange(line, line + len(rows)), line + len(rows)
            done = min(line / (claimed_rows or _MOST_ROWS), 1) if len(rows) == _BLOCK_ROWS else 1
            widths = np.array([len(row) for row in rows])
            yield Block(name, lines, widths, cache(partial(_column, rows)), done)


def _column(rows: list[tuple[Any, ...]], position: int) -> Column:
    return from_objects([row[position] if position < len(row) else None for row in rows])
