"""JSON as a table: an object per line, a list of objects, or an object of columns."""

import ast
import io
import json
import re
from collections.abc import Generator
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.files import File, check_unpacked
from recboot_gui.data.reading.options import named
from recboot_gui.data.reading.splitting import LONGEST_ROW
from recboot_gui.data.reading.table import Block, Blocks, Table, Texts
from recboot_gui.data.reading.text import encoding_of
from recboot_gui.data.reading.typed import cell_text, frame_table

_START = re.compile(rb"""(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*(\[\s*\]|(\[\s*)?\{\s*["'])""")
_BATCH_ROWS = 5000

Records = dict[int, dict[str, Any]]  # By line.


def starts_like_json(start: bytes) -> bool:
    return bool(_START.match(start.replace(b"\0", b"")))  # UTF-16 pads ASCII with zeros.


def json_table(file: File, encoding: str | None) -> Table:
    encoding = encoding or encoding_of(file)
    with closing(_lines(file, encoding)) as lines:
        first = _record(next((line for _, line, _ in lines), ""))
    if first is None or all(isinstance(value, dict | list) for value in first.values()):
        return frame_table(_document(file, encoding), file.name)
    with closing(_batches(file, encoding)) as batches:
        records, _ = next(batches)
    names = list(dict.fromkeys(key for record in records.values() for key in record))

    def block(records: Records, done: float) -> Block:
        widths, column = np.full(len(records), len(names)), partial(_column, records, names)
        return Block(file.name, np.array(list(records)), widths, column, done)

    def blocks() -> Blocks:
        return (block(*batch) for batch in _batches(file, encoding))

    return Table(
        file.name, block(records, 0).head(), blocks, list(map(str, names)), encoding=encoding
    )


def _lines(file: File, encoding: str) -> Generator[tuple[int, str, float], None, None]:
    """Yield each line that is not blank, cut to the longest row, with the share read so far."""
    with file.open() as (stream, done):
        text, unpacked = io.TextIOWrapper(stream, encoding), 0
        try:
            for number, line in enumerate(iter(partial(text.readline, LONGEST_ROW), ""), 1):
                unpacked += len(line)
                check_unpacked(file.name, unpacked)
                if line := line.lstrip("\ufeff").strip():
                    yield number, line, done() if number % 100 == 0 else 0
        except UnicodeError:
            raise DataError(f"{file.name} is not {encoding}. Set {named('encoding')}.") from None


def _batches(file: File, encoding: str) -> Generator[tuple[Records, float], None, None]:
    records: Records = {}
    share = 0.0
    for number, line, done in _lines(file, encoding):
        if (record := _record(line)) is None:
            raise DataError(f"{file.name}, line {number:,}, is not a JSON object of up to 1 MB.")
        if len(records) == _BATCH_ROWS:
            yield records, share
            records = {}
        records[number], share = record, max(share, done)
    yield records, 1.0


def _record(line: str) -> dict[str, Any] | None:
    """Amazon's and Steam's published files hold Python's spelling, with single quotes."""
    try:
        record = ast.literal_eval(line) if line.startswith("{'") else json.loads(line)
    except (ValueError, SyntaxError, TypeError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _column(records: Records, names: list[str], place: int) -> Texts:
    texts = (cell_text(record.get(names[place])).strip() for record in records.values())
    # Half of an emoji, as a cut text may hold, is no UTF-8.
    return pa.array([text.encode(errors="replace") for text in texts], pa.string())


def _document(file: File, encoding: str) -> pd.DataFrame:
    with file.open() as (stream, _):
        content = stream.read(limits.MAX_JSON_DOCUMENT_BYTES + 1)
        if len(content) > limits.MAX_JSON_DOCUMENT_BYTES:
            raise DataError(
                f"{file.name} is over {limits.MAX_JSON_DOCUMENT_BYTES >> 20} MB, the most that "
                "RecBoot reads of one JSON document. Save it with an object per line."
            )
        document = json.loads(content.decode(encoding).lstrip("\ufeff"))
    if isinstance(document, dict) and len(document) == 1:  # {"ratings": [...]}
        (document,) = document.values()
    try:
        return pd.DataFrame(document, dtype=object)
    except (ValueError, TypeError, AttributeError):
        raise DataError(f"{file.name} is not a table. Save it with an object per row.") from None
