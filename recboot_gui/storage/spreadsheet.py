"""Write CSV that spreadsheets read correctly, without running any text as a formula."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from recboot_gui.storage.atomic import write_file

_FORMULA_STARTS = ("=", "+", "-", "@")


def cell(value: object) -> str:
    """Return a cell's text. None, NaN and infinity are empty.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    if value is None or (isinstance(value, float | np.floating) and not math.isfinite(value)):
        return ""
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return str(value)


def table_text(rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    """Return rows, the header among them, as CSV. A tab as `delimiter` suits the clipboard."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(map(cell, row) for row in rows)
    return buffer.getvalue()


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """Write rows, the header among them, to a CSV file."""
    content = table_text(rows)
    # Excel reads accents only after a byte-order mark, which other programs can do without.
    encoding = "utf-8" if content.isascii() else "utf-8-sig"
    write_file(path, content.encode(encoding, errors="replace"))
