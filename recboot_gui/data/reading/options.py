"""What a person can say about a rating file. Whatever is left as None is worked out from it."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from recboot_gui.core.settings import Checked, Column, Folder, Range, setting, specs, want

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "str | os.PathLike[str] | pd.DataFrame"
AnyPath: TypeAlias = str | os.PathLike[str]

NONE = "none"  # For an optional column or file: there is none, so do not look for one.
SEPARATORS = {
    "double colon": "::",
    "tab": "\t",
    "semicolon": ";",
    "comma": ",",
    "pipe": "|",
    "space": " ",
}
LARGEST_RATING = 1e9
# These name a place, or describe one file's bytes.
_OF_ONE_FILE = ("file", "sheet", "titles", "users", "pictures", "encoding", "titles_encoding")
_ENCODINGS = {name: name.lower() for name in ("UTF-8", "UTF-16", "Windows-1252", "Latin-1")}


def _option(kind: type, label: str, help: str, **spec: Any) -> Any:
    spec = {"low": -LARGEST_RATING, "high": LARGEST_RATING, "hint": "Automatic", **spec}
    return setting(None, label, help, kind=kind, optional=True, **spec)


def _column(label: str, holds: str, or_none: bool = False) -> Any:
    how = (
        f"its name, its position from 1, or “{NONE}”" if or_none else "its name or position from 1"
    )
    return _option(Column, label, f"The column with {holds}: {how}.")


def _encoding_option(label: str, of: str) -> Any:
    help = f"The text encoding of the {of} file, by its Python name."
    return _option(str, label, help, aliases=_ENCODINGS, convert=_encoding)


def _minimum(what: str) -> Any:
    help = f"Leave out {what}s with fewer ratings, until both minimums are met."
    return setting(1, f"Minimum per {what}", help, low=1)


def _separator(value: Any) -> Any:
    value = "\t" if value == "\\t" else value  # As a shell passes it.
    one_character = isinstance(value, str) and len(value) == 1 and value.isascii()
    fits = value == "::" or (one_character and value not in '"\r\n')
    want(fits, "one character, ::, tab or space")
    return value


def _decimal(value: Any) -> Any:
    want(value in (".", ","), "a point or a comma")
    return value


def _encoding(value: Any) -> Any:
    try:
        "a".encode(value)
    except (LookupError, TypeError, ValueError):
        raise ValueError("an encoding such as utf-8") from None
    return value


def _marker(value: Any) -> Any:
    want(_is_number(value) or (isinstance(value, str) and value.isprintable()), "a number or text")
    return value


def _weights(value: Any) -> dict[str, float]:
    wanted = "names with weights of 0 or more, such as view=1, purchase=5"
    if isinstance(value, str):
        pair = r"\s*([^=,;]+?)\s*=\s*(\d+\.?\d*|\.\d+)\s*(?:[,;]|$)"
        want(re.fullmatch(f"(?:{pair})+", value[:10_000]), wanted)
        value = {name: float(weight) for name, weight in re.findall(pair, value)}
    want(isinstance(value, Mapping), wanted)
    want(all(_is_number(weight) and weight >= 0 for weight in value.values()), wanted)
    return {str(name): float(weight) for name, weight in value.items()}


def _is_number(value: Any) -> bool:
    real = isinstance(value, Real) and not isinstance(value, bool)
    return real and abs(value) <= LARGEST_RATING and math.isfinite(value)


@dataclass(frozen=True)
class ReadOptions(Checked):
    file: str | None = _option(
        str, "Ratings file", "The file to read, where a folder or zip holds several."
    )
    sheet: str | None = _option(str, "Sheet", "The sheet to read, where a workbook has several.")
    user: str | int | None = _column("User column", "who rated")
    item: str | int | None = _column("Item column", "what was rated")
    rating: str | int | None = _column("Rating column", "the rating, count or event", True)
    time: str | int | None = _column("Time column", "when it was rated", True)
    title: str | int | None = _column("Title column", "the item's title", True)
    separator: str | None = _option(
        str,
        "Separator",
        "What stands between cells: one ASCII character, ::, tab or space (any run of blanks).",
        aliases=SEPARATORS,
        convert=_separator,
    )
    header: bool | None = _option(bool, "Header row", "Whether a row names the columns.")
    decimal: str | None = _option(
        str,
        "Decimal mark",
        "The mark in 4.5 or 4,5. The other one then groups thousands.",
        aliases={"point": ".", "comma": ","},
        convert=_decimal,
    )
    day_first: bool | None = _option(
        bool, "Day first", "Whether 01/02/2024 is the first of February."
    )
    encoding: str | None = _encoding_option("Encoding", "ratings")
    titles: AnyPath | None = _option(  # noqa: RUF009 (it returns a field)
        Path, "Titles file", f"The table of items: a path, a name inside the zip, or “{NONE}”."
    )
    titles_encoding: str | None = _encoding_option("Titles encoding", "titles")
    scale: tuple[float, float] | None = _option(
        Range, "Scale", "The lowest and the highest rating. Rows outside are skipped."
    )
    like_from: float | None = _option(
        float, "Like from", "The lowest rating that counts as a like."
    )
    not_rated: str | float | None = _option(
        str,
        "Not rated",
        "A value in the rating column that means “not rated”, such as Book-Crossing's 0.",
        hint="None",
        convert=_marker,
    )
    min_user_ratings: int = _minimum("user")
    min_item_ratings: int = _minimum("item")
    feedback: str | None = _option(
        str,
        "Rows hold",
        "ratings, likes (each row is one), counts (such as plays) or events (view, cart).",
        choices={
            "ratings": "Ratings",
            "likes": "Likes",
            "counts": "Counts",
            "events": "Events",
        },
    )
    event_weights: Mapping[str, float] | None = _option(
        str,
        "Event weights",
        "What each event is worth, such as view=1, purchase=5. A weight of 0 leaves it out.",
        convert=_weights,
    )
    grid: bool | None = _option(
        bool, "Grid", "Whether the table has a row per person and a column per item."
    )
    users: AnyPath | None = _option(  # noqa: RUF009
        Path, "Users file", f"The table of users: a path, a name inside the zip, or “{NONE}”."
    )
    pictures: AnyPath | None = _option(  # noqa: RUF009
        Folder, "Picture folder", f"The folder that holds the items' pictures, or “{NONE}”."
    )

    def given(self) -> dict[str, Any]:
        values = ((each, getattr(self, each.name)) for each in fields(self))
        return {each.name: value for each, value in values if value != each.default}

    def lasting(self) -> dict[str, Any]:
        """Return, as JSON values, the given options that hold for the next file of this kind."""
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in self.given().items()
            if name not in _OF_ONE_FILE or value == NONE
        }

    @classmethod
    def named(cls, name: str) -> str:
        """Name an option in a message, for people in the dialog and in code alike."""
        return f"“{specs(cls)[name].label}” ({name})"


named = ReadOptions.named
