"""What a person can say about a rating file. Whatever is left as None is worked out from it."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeAlias

from recboot_gui.core.errors import SettingError

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "str | os.PathLike[str] | pd.DataFrame"

NONE = "none"  # For an optional column or the titles file: there is none, so do not look for one.
SEPARATORS = {
    "double colon": "::",
    "tab": "\t",
    "semicolon": ";",
    "comma": ",",
    "pipe": "|",
    "space": " ",
}
LARGEST_RATING = 1e9
_ENCODINGS = {name: name.lower() for name in ("UTF-8", "UTF-16", "Windows-1252", "Latin-1")}


def _option(
    kind: str, label: str, help: str, choices: dict[str, str] | None = None, default: Any = None
) -> Any:
    """Describe a field. `kind` is a key of _KINDS; `choices` maps names to common values."""
    metadata = {"kind": kind, "label": label, "help": help, "choices": choices or {}}
    return field(default=default, metadata=metadata)


def _column(label: str, holds: str) -> Any:
    return _option("column", label, f"The column with {holds}: its name, or its position from 1.")


@dataclass(frozen=True)
class ReadOptions:
    file: str | None = _option(
        "text", "Ratings file", "The file to read, where a folder or zip holds several."
    )
    sheet: str | None = _option("text", "Sheet", "The sheet to read, where a workbook has several.")
    user: str | int | None = _column("User column", "who rated")
    item: str | int | None = _column("Item column", "what was rated")
    rating: str | int | None = _column("Rating column", "the rating")
    time: str | int | None = _column("Time column", f"when it was rated (or “{NONE}”)")
    title: str | int | None = _column("Title column", f"the item's title (or “{NONE}”)")
    separator: str | None = _option(
        "text", "Separator", "What stands between cells: a character, ::, tab or space.", SEPARATORS
    )
    header: bool | None = _option("flag", "Header row", "Whether a row names the columns.")
    decimal: str | None = _option(
        "text", "Decimal mark", "The mark in 4.5 or 4,5.", {"point": ".", "comma": ","}
    )
    day_first: bool | None = _option(
        "flag", "Day first", "Whether 01/02/2024 is the first of February."
    )
    encoding: str | None = _option(
        "text", "Encoding", "The text encoding of the ratings file.", _ENCODINGS
    )
    titles: str | os.PathLike[str] | None = _option(  # noqa: RUF009 (it returns a field)
        "path", "Titles file", f"A table of item ids and titles (or “{NONE}”)."
    )
    titles_encoding: str | None = _option(
        "text", "Titles encoding", "The text encoding of the titles file.", _ENCODINGS
    )
    scale: tuple[float, float] | None = _option(
        "range", "Scale", "The lowest and the highest rating. Rows outside are skipped."
    )
    like_from: float | None = _option(
        "number", "Like from", "The lowest rating that counts as a like."
    )
    not_rated: str | float | None = _option(
        "value", "Not rated", "A value in the rating column that means “not rated”, such as 0."
    )
    min_user_ratings: int = _option(
        "count", "Minimum per user", "Leave out users with fewer ratings.", default=1
    )
    min_item_ratings: int = _option(
        "count", "Minimum per item", "Leave out items with fewer ratings.", default=1
    )

    def __post_init__(self) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            if value is None and option.default is None:
                continue
            accepts, wanted = _RULES.get(option.name) or _KINDS[option.metadata["kind"]]
            if isinstance(value, str):
                value = option.metadata["choices"].get(value, value)
            if option.name == "separator" and value == "\\t":  # As a shell passes it.
                value = "\t"
            if not accepts(value):
                raise SettingError(f"{named(option.name)} must be {wanted}, not {value!r}.")
            object.__setattr__(self, option.name, tuple(value) if type(value) is list else value)


def named(option: str) -> str:
    """Name an option in a message, for people in the dialog and in code alike."""
    return f"“{ReadOptions.__dataclass_fields__[option].metadata['label']}” ({option})"


def _is_number(value: Any) -> bool:
    real = isinstance(value, Real) and not isinstance(value, bool)
    return real and abs(value) <= LARGEST_RATING and math.isfinite(value)


def _is_printable(value: Any) -> bool:
    return isinstance(value, str) and value.isprintable()


def _is_count(value: Any) -> bool:
    return _is_number(value) and isinstance(value, Integral) and int(value) >= 1


def _is_range(value: Any) -> bool:
    pair = isinstance(value, tuple | list) and len(value) == 2
    return pair and all(map(_is_number, value)) and bool(value[0] < value[1])


def _is_separator(value: Any) -> bool:
    one_character = isinstance(value, str) and len(value) == 1 and value.isascii()
    return value == "::" or (one_character and value not in '"\r\n')


def _is_encoding(value: Any) -> bool:
    try:
        "a".encode(value)
    except (LookupError, TypeError, ValueError):
        return False
    return True


_Rule = tuple[Callable[[Any], bool], str]
_KINDS: dict[str, _Rule] = {
    "text": (lambda value: isinstance(value, str), "text"),
    "path": (lambda value: isinstance(value, str | os.PathLike), "a path"),
    "column": (lambda value: isinstance(value, str) or _is_count(value), "a name or 1, 2, 3…"),
    "flag": (lambda value: isinstance(value, bool), "true or false"),
    "number": (_is_number, "a number"),
    "value": (lambda value: _is_number(value) or _is_printable(value), "a number or text"),
    "count": (_is_count, "a whole number, 1 or more"),
    "range": (_is_range, "two numbers, the lower one first"),
}
_RULES: dict[str, _Rule] = {
    "separator": (_is_separator, "one character, ::, tab or space"),
    "decimal": (lambda value: value in (".", ","), "a point or a comma"),
    "encoding": (_is_encoding, "an encoding such as utf-8"),
    "titles_encoding": (_is_encoding, "an encoding such as utf-8"),
}
