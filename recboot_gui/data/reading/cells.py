"""Columns of typed cells, and their conversion to text and to numbers.

A column is a pyarrow array that keeps the type which its source gave it: text, integers, floats,
decimals, booleans, dates or timestamps. Text is trimmed and has "" for an empty cell; the other
types have null. In a workbook, in JSON and in a DataFrame of objects each cell has a type of its
own. Such a *mixed* column is a struct array of each cell's text and, for a number, its value.

Only text is ever parsed, so only text can have an ambiguous decimal mark or order of day and month.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.arrays import Bools, Floats, Ints

Column: TypeAlias = Any  # A pyarrow array, as described above.
Texts: TypeAlias = Any  # A pyarrow string array without nulls.

_IDS_AT_ONCE = 50_000
# As databases, browsers, analytics and pandas write an empty cell. NA may be someone's initials.
NULLS = pa.array(
    [
        case(word)
        for word in ("null", "undefined", "(not set)")
        for case in (str, str.upper, str.title)
    ]
    + ["(none)", "None", "N/A", "n/a", "\\N", "nan", "NaN", "<NA>"]
)


def from_arrow(array: Any) -> Column:
    """Make a column of any pyarrow array. Categories are decoded, and timestamps become UTC."""
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    if pa.types.is_timestamp(array.type):
        return array.cast(pa.timestamp("ms"), safe=False)
    if pa.types.is_floating(array.type):  # NaN becomes null.
        floats = array.to_numpy(zero_copy_only=False)
        return pa.array(floats.astype(np.promote_types(floats.dtype, np.float32)), from_pandas=True)
    if is_numeric(array) or pa.types.is_date(array.type):
        return array
    try:
        return pc.utf8_trim_whitespace(array.cast(pa.string())).fill_null("")
    except pa.ArrowException:  # Lists, such as genres, and other nested values.
        return from_objects(array.to_pylist())


def from_objects(values: Sequence[Any]) -> Column:
    """Make a column of Python objects, which is a mixed one unless they share a simple type."""
    if pd.api.types.infer_dtype(values) in ("string", "integer", "floating", "boolean"):
        with suppress(pa.ArrowException, OverflowError, UnicodeError):
            return from_arrow(pa.array(values, from_pandas=True))
    # Half of an emoji, which a text that was cut short may hold, is not valid UTF-8.
    texts = [_object_text(value).strip().encode(errors="replace") for value in values]
    numbers = np.fromiter(map(_object_number, values), np.float64)
    return mixed(pa.array(texts, pa.string()), numbers)


def mixed(texts: Texts, numbers: Floats) -> Column:
    """Make a mixed column. `numbers` is NaN for the cells that are not stored as numbers."""
    return pa.StructArray.from_arrays([texts, pa.array(numbers)], ["text", "number"])


def as_text(column: Column) -> Texts:
    """Spell each cell. A whole number has no fraction, so the id 35 is "35" whatever its type."""
    if pa.types.is_struct(column.type):
        return column.field("text")
    if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
        try:
            column = column.cast(pa.int64())
        except pa.ArrowInvalid:
            coded = column.dictionary_encode()
            distinct = coded.dictionary.to_numpy(zero_copy_only=False)
            column = pa.array(map(_object_text, distinct), pa.string()).take(coded.indices)
    return column.cast(pa.string()).fill_null("")


def stored_numbers(column: Column) -> Floats:
    """Return the cells stored as numbers, true and false as 1 and 0, and NaN for the others."""
    if pa.types.is_struct(column.type):
        column = column.field("number")
    if not is_numeric(column):
        return np.full(len(column), np.nan)
    numbers: Floats = column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    return numbers


def is_numeric(column: Column) -> bool:
    kinds = pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean
    return any(is_kind(column.type) for is_kind in kinds)


def has_text(column: Column) -> bool:
    """Whether the column is text or mixed."""
    return bool(pa.types.is_string(column.type) or pa.types.is_struct(column.type))


def is_empty(column: Column) -> Bools:
    if not has_text(column):
        return mask(column.is_null())
    empty: Bools = pc.binary_length(as_text(column)).to_numpy() == 0
    return empty


def without_nulls(column: Column) -> Texts:
    """Spell each cell, and empty those that say "null" or the like."""
    texts = as_text(column)
    if np.frombuffer(texts.buffers()[2] or b"", np.uint8).max(initial=0) < ord("A"):
        return texts  # Most ids have no letter, which is far quicker to see than to look each up.
    nulls = pc.is_in(texts, NULLS)
    return pc.if_else(nulls, "", texts) if nulls.true_count else texts


def matches(texts: Texts, pattern: str) -> Bools:
    """Mark the texts in which a regular expression, in RE2's syntax, is found."""
    return mask(pc.match_substring_regex(texts, pattern))


def marked_by(texts: Texts, mark: Callable[[Texts], Bools]) -> Bools:
    """Return `mark(texts)`, worked out once for each distinct text."""
    coded = texts.dictionary_encode()
    marks: Bools = mark(coded.dictionary)[coded.indices.to_numpy()]
    return marks


def mask(booleans: Any) -> Bools:
    """Convert a pyarrow array of booleans to numpy."""
    converted: Bools = booleans.to_numpy(zero_copy_only=False)
    return converted


def find_ids(texts: Texts, ids: Texts) -> Ints:
    """Return each text's position among the ids, or -1. One of the files may write 12 as 12.0."""
    whole = [pc.replace_substring_regex(side, r"^(\d+)\.0$", r"\1") for side in (texts, ids)]
    positions: Ints = (
        pc.coalesce(pc.index_in(texts, ids), pc.index_in(*whole)).fill_null(-1).to_numpy()
    )
    return positions


def strings(texts: Texts) -> tuple[str, ...]:
    """Convert to Python strings in pieces, so that other threads get the GIL in between."""
    pieces = (texts[start : start + _IDS_AT_ONCE] for start in range(0, len(texts), _IDS_AT_ONCE))
    return tuple(text for piece in pieces for text in piece.to_pylist())


def _object_text(value: Any) -> str:
    if isinstance(value, list | tuple | np.ndarray):
        return "|".join(map(_object_text, value))
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, dict) and "name" in value:  # Such as a genre with an id and a name.
        return _object_text(value["name"])
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    if isinstance(value, Decimal) and value.is_finite():  # Its type pads it with zeros.
        return f"{value:f}".rstrip("0") if value != int(value) else str(int(value))
    return "" if pd.isna(value) is True else str(value)


def _object_number(value: Any) -> float:
    with suppress(OverflowError):
        if isinstance(value, Real | Decimal | np.bool_):
            return float(value)
    return np.nan
