"""Time cells as seconds since 1970, however they are spelled. A time without a zone is UTC."""

import re
import warnings
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.errors import DataError
from recboot_gui.data.chunks import set_aside
from recboot_gui.data.reading.numbers import parse_numbers
from recboot_gui.data.reading.options import named
from recboot_gui.data.reading.table import Texts, matches

NO_TIME = np.iinfo(np.int64).min
_DAY = 86_400
_SPREADSHEET_DAYS_TO_1970 = 25_569
_YEAR_LAST = r"^(\d\d?)[./-] ?(\d\d?)[./-] ?(\d\d\d\d|\d\d)\b,?"
_GROUPED = r"^(\d?)[,. ]?(\d{3})[,. ](\d{3})[,. ](\d{3})$"  # A spreadsheet's 1,714,835,100.
_HALF_DAY = r"(?i) ?[ap]\.?m\.?$"
_UNGUESSED = {
    r"\d\d?-\w{3}-\d\d": "%d-%b-%y",  # Spreadsheets.
    r"\w{3} \w{3} \d\d [\d:]{8} [-+]\d{4} \d{4}": "%a %b %d %H:%M:%S %z %Y",  # Goodreads.
}
_SLICE = 5000  # pandas holds the GIL while it parses.
_MOST_SPELLINGS = 6


class TimeParser:
    """Parses a column block by block. 01/02/2024 waits for a date like 13/02/2024 to settle it."""

    def __init__(self, day_first: bool | None) -> None:
        self._day_first = day_first
        self._from_numbers: Callable[[Floats], Floats] | None = None
        self._waiting: list[tuple[Ints, Ints]] = []  # As returned, and as read day first.
        self._doubt = ""

    def parse(self, texts: Texts, file: str, lines: Ints) -> Ints:
        """Return int64 seconds or NO_TIME. The array is corrected in place if days come first."""
        with suppress(pa.ArrowInvalid):
            return set_aside(self._parse_uniform(texts))
        coded = texts.dictionary_encode()
        codes: Ints = coded.indices.to_numpy()
        distinct = pc.utf8_normalize(coded.dictionary, "NFKC")
        ungrouped = pc.replace_substring_regex(distinct, _GROUPED, r"\1\2\3\4")
        numbers = parse_numbers(pc.replace_substring(ungrouped, ",", "."))
        seconds = self._parse_numbers(numbers)
        year_last = matches(distinct, _YEAR_LAST)
        other = np.isnan(numbers) & ~year_last & matches(distinct, r"\d.*\d")
        seconds[other] = _parse_dates(distinct.filter(other))
        if not year_last.any():
            return seconds[codes]

        dates, as_day_first = distinct.filter(year_last), seconds.copy()
        if self._day_first is not True:
            seconds[year_last] = _parse_year_last(dates, day_first=False)
        if self._day_first is not False:
            as_day_first[year_last] = _parse_year_last(dates, day_first=True)
        if self._day_first is None:
            self._settle(seconds, as_day_first, dotted=bool(matches(dates, r"^\d+\.").all()))
        result: Ints = (as_day_first if self._day_first else seconds)[codes]
        if self._day_first is None and (differs := seconds != as_day_first).any():
            self._waiting.append((result, as_day_first[codes]))
            row = int(differs[codes].argmax())
            self._doubt = self._doubt or f"{file}, line {lines[row]:,}: “{texts[row]}”"
        return result

    def finish(self) -> None:
        if self._waiting:
            raise DataError(
                f"{self._doubt} may have the day or the month first, and the other dates do not "
                f"settle it. Set {named('day_first')}."
            )

    def _settle(self, month_first: Ints, day_first: Ints, dotted: bool) -> None:
        only_day = ((month_first == NO_TIME) & (day_first != NO_TIME)).any()
        only_month = ((day_first == NO_TIME) & (month_first != NO_TIME)).any()
        if only_day and only_month:
            raise DataError(
                "Some dates have the day first and others the month. Spell them one way, or set "
                f"{named('day_first')} to read one kind."
            )
        if only_day or only_month or dotted:
            self._day_first = not only_month
            for returned, corrected in self._waiting if self._day_first else ():
                returned[:] = corrected
            self._waiting = []

    def _parse_uniform(self, texts: Texts) -> Ints:
        """The quick way, for a block of only numbers or only ISO dates."""
        first = texts[0].as_py() if len(texts) else ""
        if first[4:5] != "-":
            texts[:1].cast(pa.float64())  # Failing on every row is slow.
            return self._parse_numbers(texts.cast(pa.float64()).to_numpy())
        zoned = first.endswith("Z") or "+" in first or "-" in first[10:]
        moments = texts.cast(pa.timestamp("us", "UTC" if zoned else None))
        seconds: Ints = moments.cast(pa.int64()).to_numpy() // 1_000_000
        return seconds

    def _parse_numbers(self, numbers: Floats) -> Ints:
        valid = np.abs(numbers) < 1e20
        seconds = np.full(len(numbers), NO_TIME)
        if valid.any():
            self._from_numbers = self._from_numbers or _number_kind(numbers[valid])
            converted = self._from_numbers(numbers[valid])
            seconds[valid] = np.floor(np.clip(converted, -1e15, 1e15) + 1e-4)
        return seconds


def _number_kind(numbers: Floats) -> Callable[[Floats], Floats]:
    """Each of these keeps the order of times, which is all that training depends on."""
    low, high = numbers.min(), numbers.max()
    if low >= 20_000 and high <= 80_000:
        return lambda days: np.rint((days - _SPREADSHEET_DAYS_TO_1970) * _DAY)
    if low >= 1900_01_01 and high <= 2100_12_31:
        months, days = numbers // 100 % 100, numbers % 100
        if ((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)).all():
            return _from_yyyymmdd
    middle = np.abs(numbers[:: len(numbers) // 100 + 1])
    per_second = 1000.0 ** np.searchsorted([1e11, 1e14, 1e17], np.median(middle))
    return lambda ticks: ticks / per_second


def _from_yyyymmdd(numbers: Floats) -> Floats:
    digits = np.clip(numbers, 0, 9999_12_31).astype(np.int64)
    months = (digits // 10_000 - 1970) * 12 + digits // 100 % 100 - 1
    days = months.astype("M8[M]").astype("M8[D]").astype(np.int64) + digits % 100 - 1
    return days.astype(np.float64) * _DAY


def _parse_year_last(texts: Texts, day_first: bool) -> Ints:
    texts = pc.replace_substring_regex(texts, _YEAR_LAST, r"\3-\2-\1" if day_first else r"\3-\1-\2")
    texts = pc.replace_substring_regex(texts, r"^([0-6]\d-)", r"20\1")
    return _parse_dates(pc.replace_substring_regex(texts, r"^(\d\d-)", r"19\1"))


def _parse_dates(texts: Texts) -> Ints:
    """Parse dates with the year first or the month as a word."""
    morning, half_day = matches(texts, r"(?i)a\.?m\.?$"), matches(texts, _HALF_DAY)
    texts = pc.replace_substring_regex(texts, f"{_HALF_DAY}| UTC$", "")
    seconds = _parse_as(texts, "ISO8601")
    untried = (seconds == NO_TIME) & matches(texts, "[A-Za-z]{3}")
    for _ in range(_MOST_SPELLINGS):
        if not untried.any():
            break
        first = int(untried.argmax())
        if spelling := _spelling(texts[first].as_py()):
            seconds[untried] = _parse_as(texts.filter(untried), spelling)
        untried &= seconds == NO_TIME
        untried[first] = False
    half_day &= seconds != NO_TIME
    afternoon = seconds[half_day] % _DAY >= _DAY // 2
    seconds[half_day] += (1 - morning[half_day].astype(int) - afternoon) * (_DAY // 2)
    return seconds


def _spelling(date: str) -> str | None:
    for pattern, known in _UNGUESSED.items():
        if re.fullmatch(pattern, date):
            return known
    with warnings.catch_warnings(action="ignore"), suppress(ValueError, ArithmeticError):
        spelling = guess_datetime_format(date[:100])
        return spelling if spelling and "%y" in spelling.lower() else None
    return None


def _parse_as(texts: Texts, spelling: str) -> Ints:
    seconds = np.full(len(texts), NO_TIME)
    for start in range(0, len(texts), _SLICE):
        some = texts[start : start + _SLICE].to_numpy(zero_copy_only=False)
        with suppress(ValueError, OverflowError):
            moments = pd.to_datetime(some, format=spelling, utc=True, errors="coerce", cache=False)
            seconds[start : start + _SLICE] = (
                moments.tz_localize(None).to_numpy("M8[s]").view(np.int64)
            )
    return seconds
