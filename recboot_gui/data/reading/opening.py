"""Opening a file by its content, whatever its name, and many parts as one table."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial
from urllib.parse import unquote

import pyarrow as pa

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.files import File
from recboot_gui.data.reading.json_tables import json_table, starts_like_json
from recboot_gui.data.reading.table import Block, Blocks, Row, Table, Texts
from recboot_gui.data.reading.text import text_table
from recboot_gui.data.reading.typed import parquet_table, workbook_tables

NETFLIX = (r"combined_data_\d+\.txt", r"mv_\d+\.txt")
# As Spark, Dask, Arrow and DuckDB name the parts of one table.
_PART = re.compile(
    r"(?P<stem>.*)-\d+-of-\d+.*|(part|chunk|shard)[-_.]?\d.*"
    r"|(data[-_.]?\d+|\d+(_\d+)?|[\da-f-]{32,}(_\d+)?)(\.\w+)?\.parquet"
)


def is_named(file: File, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, file.plain.name))


def as_tables(files: list[File]) -> list[list[File]]:
    """Group the files that are parts of one table; each other file stands alone."""
    groups: dict[object, list[File]] = defaultdict(list)
    for file in files:
        folder = tuple(part for part in file.path.parent.parts if "=" not in part)
        found = _PART.fullmatch(file.plain.name)
        is_part = found or len(folder) < len(file.path.parent.parts)
        groups[(folder, found and found["stem"]) if is_part else (file.path.parts, None)] += [file]
    return list(groups.values())


def tables_in(
    files: list[File], separator: str | None, encoding: str | None, for_titles: bool = False
) -> list[Table]:
    """Return one table, or one for each sheet."""
    if is_named(files[0], "|".join(NETFLIX)):
        return [text_table(files, separator, encoding)]
    tables = _tables(files[0], separator, encoding, for_titles)
    if len(files) > 1 or _partitions(files[0]):
        tables = [_joined(files, table) for table in tables[:1]]
    for table in tables:
        if max((len(row.cells) for row in table.head), default=0) > limits.MAX_COLUMNS:
            most = f"{limits.MAX_COLUMNS:,} columns, the most that RecBoot reads"
            raise DataError(f"{table.name} has over {most}.")
    return tables


def _tables(
    file: File, separator: str | None, encoding: str | None, for_titles: bool = False
) -> list[Table]:
    with file.open() as (stream, _):
        start = stream.read(256)
    if start.startswith(b"PAR1"):
        return [parquet_table(file)]
    if start.startswith(b"PK\x03\x04"):
        if file.plain.suffix == ".zip":
            raise DataError(f"{file.name} is a zip. Unpack it first.")
        return workbook_tables(file)
    if starts_like_json(start):
        return [json_table(file, encoding)]
    return [text_table([file], separator, encoding, for_titles)]


def _partitions(file: File) -> dict[str, str]:
    """Folders such as rating=5 stand for a column."""
    pairs = (unquote(part).partition("=") for part in file.path.parent.parts if "=" in part)
    return {name: value.replace("__HIVE_DEFAULT_PARTITION__", "") for name, _, value in pairs}


def _joined(files: list[File], first: Table) -> Table:
    n_rows = len(first.head) - (first.names is None and not any(map(_has_digit, first.head)))
    if n_rows <= 0 and len(files) > 1:  # Spark writes parts without rows.
        return _joined(files[1:], _tables(files[1], None, first.encoding)[0])
    added = [name for name in _partitions(files[0]) if first.names and name not in first.names]
    top = first.head[0].cells if first.head else []
    has_header = first.names is None and not any(map(_has_digit, first.head[:1]))

    def blocks() -> Blocks:
        before, total = 0, max(sum(file.size for file in files), 1)
        for file in files:
            (table, *_) = _tables(file, first.separator, first.encoding)
            differs = has_header and table.head and table.head[0].cells != top
            if differs or sorted(table.names or ()) != sorted(first.names or ()):
                raise DataError(f"{file.name} does not have the columns of {files[0].name}.")
            order = [(table.names or []).index(name) for name in first.names or ()]
            constants = [_partitions(file).get(name, "") for name in added]
            for block in table.blocks():
                block = replace(block, done=(before + block.done * file.size) / total)
                column = partial(_column, block, order, constants) if order else block.column
                yield replace(block, column=column, widths=block.widths + len(added))
            before += file.size

    name = first.name if len(files) == 1 else f"{first.name} to {files[-1].name}"
    if not added:
        return replace(first, name=name, blocks=blocks, resplit=None)
    head = next((block.head() for block in blocks()), [])
    return replace(first, name=name, head=head, blocks=blocks, names=[*(first.names or ()), *added])


def _has_digit(row: Row) -> bool:
    return any(map(str.isdigit, "".join(row.cells)))


def _column(block: Block, order: list[int], constants: list[str], place: int) -> Texts:
    if place < len(order):
        return block.column(order[place])
    return pa.repeat(constants[place - len(order)], len(block.lines))
