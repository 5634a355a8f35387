"""Opening a file as tables by its content, whatever its name, and many parts as one table."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial
from urllib.parse import unquote

import pyarrow as pa

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.arrow_tables import parquet_table
from recboot_gui.data.reading.cells import Column
from recboot_gui.data.reading.files import File, check_limit
from recboot_gui.data.reading.json_tables import json_table, starts_like_json
from recboot_gui.data.reading.netflix import FILE_NAMES, netflix_table, starts_with_film
from recboot_gui.data.reading.table import Block, Blocks, Row, Scan, Table, concatenated
from recboot_gui.data.reading.text import text_table
from recboot_gui.data.reading.workbooks import workbook_tables

# As Spark, Dask, Arrow and DuckDB name the parts of one table.
_PART = re.compile(
    r"(?P<stem>.*)-\d+-of-\d+.*|(part|chunk|shard)[-_.]?\d.*"
    r"|(data[-_.]?\d+|\d+(_\d+)?|[\da-f-]{32,}(_\d+)?)(\.\w+)?\.parquet"
)


def group_parts(files: list[File]) -> list[list[File]]:
    """Group the files that are parts of one table. Each other file is a group of its own."""
    groups: dict[object, list[File]] = defaultdict(list)
    for file in files:
        folder = tuple(part for part in file.path.parent.parts if "=" not in part)
        found = _PART.fullmatch(file.plain.name)
        is_part = found or len(folder) < len(file.path.parent.parts)
        groups[(folder, found and found["stem"]) if is_part else (file.path.parts, None)] += [file]
    return list(groups.values())


def tables_in(
    files: list[File], separator: str | None, encoding: str | None, side_table: bool = False
) -> list[Table]:
    """Open a file, or the parts of one table. Only a workbook gives several tables."""
    tables = _tables(files[0], separator, encoding, side_table)
    if tables and tables[0].separator and not side_table and starts_with_film(tables[0]):
        return [netflix_table(tables[0], files)]
    if len(files) > 1 and files[0].is_named("|".join(FILE_NAMES)):
        raise DataError(f"{files[0].name} does not start with a film's number, such as “1:”.")
    if len(files) > 1 or _partitions(files[0]):
        tables = [_joined(files, table) for table in tables[:1]]
    for table in tables:
        width = max((len(row.cells) for row in table.head), default=0)
        check_limit(width, limits.MAX_COLUMNS, f"{table.name} has", "columns")
    return tables


def side_tables_in(
    file: File, separator: str | None = None, encoding: str | None = None
) -> list[Table]:
    """Open a file about items, users or tags, and return its tables that are not empty."""
    return [table for table in tables_in([file], separator, encoding, True) if table.head]


def _tables(
    file: File, separator: str | None, encoding: str | None, side_table: bool = False
) -> list[Table]:
    with file.open() as (stream, _):
        start = stream.read(256)
    if start.startswith(b"PAR1"):
        return [parquet_table(file)]
    if start.startswith(b"PK\x03\x04"):
        if file.plain.suffix == ".zip":
            raise DataError(f"{file.name} is a zip. Unpack it first.")
        return workbook_tables(file)
    if start.startswith(b"SQLite format 3"):
        raise DataError(f"{file.name} is a database. Only a file of visits is read, and unpacked.")
    if starts_like_json(start):
        return [json_table(file, encoding)]
    return [text_table(file, separator, encoding, side_table)]


def _partitions(file: File) -> dict[str, str]:
    """Return the columns that Hive-style folders such as rating=5 stand for."""
    pairs = (unquote(part).partition("=") for part in file.path.parent.parts if "=" in part)
    return {name: value.replace("__HIVE_DEFAULT_PARTITION__", "") for name, _, value in pairs}


def _joined(files: list[File], first: Table) -> Table:
    """Return the parts as one table. `first` is the first part, whose columns all must have."""
    n_rows = len(first.head) - (first.names is None and not any(map(_has_digit, first.head)))
    if n_rows <= 0 and len(files) > 1:  # Spark writes parts without rows.
        return _joined(files[1:], _tables(files[1], None, first.encoding)[0])
    names = first.names or []
    added = [name for name in _partitions(files[0]) if names and name not in names]
    has_header = not names and not any(map(_has_digit, first.head[:1]))

    def read(file: File, scan: Scan) -> Blocks:
        (table, *_) = _tables(file, first.separator, first.encoding)
        differs = has_header and table.head and table.head[0].cells != first.head[0].cells
        if differs or sorted(table.names or ()) != sorted(names):
            raise DataError(f"{file.name} does not have the columns of {files[0].name}.")
        order = [(table.names or []).index(name) for name in names]
        constants = [_partitions(file).get(name, "") for name in added]
        for block in table.blocks(scan):
            column = partial(_column, block, order, constants) if order else block.column
            yield replace(block, column=column, widths=block.widths + len(added))

    return concatenated(replace(first, names=names + added or None), files, read)


def _has_digit(row: Row) -> bool:
    return any(map(str.isdigit, "".join(row.cells)))


def _column(block: Block, order: list[int], constants: list[str], position: int) -> Column:
    if position < len(order):
        return block.column(order[position])
    return pa.repeat(constants[position - len(order)], len(block.lines))
