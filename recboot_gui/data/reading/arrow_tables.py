"""DataFrames and Parquet files as tables. Their columns keep their types."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

import numpy as np
import pandas as pd
import pyarrow as pa

from recboot_gui.data.reading.cells import Column, from_arrow, from_objects
from recboot_gui.data.reading.files import File, check_unpacked, reading
from recboot_gui.data.reading.table import HEAD_ROWS, Block, Blocks, Scan, Table

_BLOCK_ROWS = 1 << 16


def frame_table(frame: pd.DataFrame, name: str = "the data frame") -> Table:
    """A named index counts as a column. Column labels that are only numbers are no header."""
    numbered = frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame, numbered = frame.reset_index(allow_duplicates=True), False

    def blocks(scan: Scan) -> Blocks:
        size = HEAD_ROWS if scan.head_only else _BLOCK_ROWS
        for start in range(0, len(frame), size):
            rows = frame.iloc[start : start + size]
            yield _block(name, start, rows.shape, partial(_frame_column, rows), len(frame))

    return Table(name, blocks, None if numbered else [str(label) for label in frame.columns])


def parquet_table(file: File) -> Table:
    import pyarrow.parquet as pq

    def blocks(scan: Scan) -> Blocks:
        with file.open() as (stream, _):
            parquet, start = pq.ParquetFile(stream, pre_buffer=False), 0
            about = parquet.metadata
            groups = map(about.row_group, range(about.num_row_groups))
            check_unpacked(file.name, sum(group.total_byte_size for group in groups))
            size = HEAD_ROWS if scan.head_only else _BLOCK_ROWS
            for batch in parquet.iter_batches(size, use_threads=False):
                batch.validate(full=True)
                column = partial(_batch_column, batch)
                yield _block(file.name, start, batch.shape, column, about.num_rows)
                start += batch.num_rows

    with file.open() as (stream, _):
        return Table(file.name, blocks, pq.read_schema(stream).names)


def _frame_column(frame: pd.DataFrame, position: int) -> Column:
    values = frame.iloc[:, position]
    if values.dtype != object:
        with suppress(pa.ArrowException, TypeError):  # Such as sparse columns, mixed categories.
            return from_arrow(pa.array(values, from_pandas=True))
    return from_objects(values.tolist())


def _batch_column(batch: pa.RecordBatch, position: int) -> Column:
    return from_arrow(batch.column(position))


def _block(
    name: str, start: int, shape: tuple[int, int], column: Callable[[int], Column], total: int
) -> Block:
    rows, width = shape
    lines = np.arange(start + 1, start + rows + 1)
    converted = cache(reading(name)(column))
    return Block(name, lines, np.full(rows, width), converted, (start + rows) / max(total, 1))
