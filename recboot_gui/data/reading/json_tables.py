"""JSON as a table: an object per line, a list of objects, or an object of columns."""

import ast
import json
import re
from collections.abc import Generator
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.arrow_tables import frame_table
from recboot_gui.data.reading.cells import Column, from_objects
from recboot_gui.data.reading.decoding import encoding_of, text_parts
from recboot_gui.data.reading.files import File, check_limit, reading
from recboot_gui.data.reading.names import n_roles, role_of
from recboot_gui.data.reading.table import Block, Blocks, Scan, Table
from recboot_gui.data.reading.text import BLOCK_BYTES, HEAD_BYTES
from recboot_gui.data.reading.tokenizer import LONGEST_ROW

_START = re.compile(rb"""(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*(\[\s*[][]|(\[\s*)?\{\s*["'])""")

Records = dict[int, dict[str, Any]]  # By line.


def starts_like_json(start: bytes) -> bool:
    return bool(_START.match(start.replace(b"\0", b"")))  # UTF-16 pads ASCII with zeros.


def json_table(file: File, encoding: str | None) -> Table:
    """With an object per line, the columns are the keys that occur in the first block."""
    encoding = encoding or encoding_of(file)
    start, _, _ = next(text_parts(file, encoding, LONGEST_ROW))
    first = _record(start.lstrip().partition("\n")[0])
    if first is None or all(isinstance(value, dict | list) for value in first.values()):
        return frame_table(_document(file, encoding), file.name)
    records, _ = next(_batches(file, encoding, BLOCK_BYTES))
    names = list(dict.fromkeys(key for record in records.values() for key in record))

    def blocks(scan: Scan) -> Blocks:
        for records, done in _batches(
            file, encoding, HEAD_BYTES if scan.head_only else BLOCK_BYTES
        ):
            widths, column = np.full(len(records), len(names)), partial(_column, records, names)
            yield Block(file.name, np.array(list(records)), widths, cache(column), done)

    return Table(file.name, blocks, list(map(str, names)), encoding=encoding)


def _batches(file: File, encoding: str, size: int) -> Generator[tuple[Records, float], None, None]:
    """Yield the objects of the file's lines a block at a time, with the share read so far."""
    first, rest = 1, ""
    for part, done, final in text_parts(file, encoding, size):
        lines = (rest + part).split("\n")
        rest = "" if final or len(lines[-1]) > LONGEST_ROW else lines.pop()
        records: Records = {}
        for number, line in enumerate(map(str.strip, lines), first):
            if (record := _record(line) if line else {}) is None:
                raise DataError(
                    f"{file.name}, line {number:,}, is not a JSON object of up to 1 MB."
                )
            records[number] = record
        first += len(lines)
        if records:
            yield records, done


def _record(line: str) -> dict[str, Any] | None:
    """Amazon's and Steam's published files hold Python's spelling, with single quotes."""
    try:
        record = ast.literal_eval(line) if line.startswith("{'") else json.loads(line)
    except (ValueError, SyntaxError, TypeError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _column(records: Records, names: list[str], position: int) -> Column:
    return from_objects([record.get(names[position]) for record in records.values()])


def _document(file: File, encoding: str) -> pd.DataFrame:
    most, advice = limits.MAX_JSON_DOCUMENT_BYTES, "Save it with an object per line."
    text = ""
    for part, _, _ in text_parts(file, encoding, BLOCK_BYTES):
        text += part
        check_limit(len(text), most, f"{file.name} is one JSON document of", "bytes", advice)
    with reading(file.name):
        document = json.loads(text)
    if isinstance(document, dict) and len(document) == 1:  # {"ratings": [...]}
        (document,) = document.values()
    try:
        return _frame(document)
    except (ValueError, TypeError, AttributeError):
        raise DataError(f"{file.name} is not a table. Save it with an object per row.") from None


def _frame(document: Any) -> pd.DataFrame:
    """Read a list of records, or an object in any of the orientations that pandas writes."""
    if not isinstance(document, dict):
        return pd.DataFrame(document, dtype=object)
    if "data" in document and document.keys() & {"columns", "schema"}:
        return pd.DataFrame(document["data"], columns=document.get("columns"), dtype=object)
    first = next(iter(document.values()), None)
    if isinstance(first, dict) and n_roles(list(first)) > max(n_roles(list(document)), 1):
        return pd.DataFrame(list(document.values()), dtype=object)
    if isinstance(first, dict) and _has_a_key_per_person(document, first):
        return pd.DataFrame(list(document.values()), pd.Index(document, name="user"), dtype=object)
    return pd.DataFrame(document, dtype=object)


def _has_a_key_per_person(document: dict[str, Any], first: dict[str, Any]) -> bool:
    """Tell {person: {item: rating}} from pandas' columns, which all have the same row labels."""
    if n_roles(list(document)):
        return False
    ragged = any(own.keys() != first.keys() for own in document.values())
    numbered = all(map(str.isdigit, document)) and not all(map(str.isdigit, first))
    return ragged or numbered or role_of(next(iter(document)).rstrip("0123456789")) == "user"
