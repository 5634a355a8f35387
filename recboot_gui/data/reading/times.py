"""A column of times as milliseconds since 1970. A time without a zone is UTC."""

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
from recboot_gui.data.chunks import mapped_copy
from recboot_gui.data.reading.cells import (
    Column,
    Texts,
    as_text,
    is_numeric,
    matches,
    stored_numbers,
)
from recboot_gui.data.reading.numbers import parse_numbers
from recboot_gui.data.reading.options import named
from recboot_gui.data.reading.report import counted, shortened

_NO_TIME = np.iinfo(np.int64).min  # The same as numpy's NaT.
_DAY = 86_400_000
_SPREADSHEET_DAYS_TO_1970 = 25_569
_YEAR_LAST = r"^(\d\d?)[./-] ?(\d\d?)[./-] ?(\d\d\d\d|\d\d)\b,?"
_GROUPED = r"^(\d?)[,. ]?(\d{3})[,. ](\d{3})[,. ](\d{3})$"  # A spreadsheet's 1,714,835,100.
_AM_OR_PM = r"(?i) ?[ap]\.?m\.?$"
# pandas does not guess these two, which spreadsheets and Goodreads write.
_FORMATS = ("%d-%b-%y", "%a %b %d %H:%M:%S %z %Y")
_SLICE = 5000  # pandas holds the GIL while it parses.
_MOST_GUESSES = 6


class TimeParser:
    """Collects a column of times block by block.

    01/02/2024 may have the day or the month first. Unless `day_first` says which, both readings
    are kept until a date such as 13/02/2024 rules one out.
    """

    def __init__(self, day_first: bool | None) -> None:
        orders = (False, True) if day_first is None else (day_first,)
        self._readings: dict[bool, list[Ints]] = {order: [] for order in orders}
        self._from_numbers: Callable[[Floats], Floats] | None = None
        self._first_ambiguous = self._first_unreadable = ""

    def add(self, column: Column, file: str, lines: Ints) -> None:
        try:
            moments = dict.fromkeys(self._readings, mapped_copy(self._parse_uniform(column)))
        except pa.ArrowInvalid:
            moments = self._parse_text(as_text(column), file, lines)
        for day_first, blocks in self._readings.items():
            blocks.append(moments[day_first])
        if not self._first_unreadable and (unreadable := blocks[-1] == _NO_TIME).any():
            row = int(unreadable.argmax())
            text = shortened(as_text(column)[row].as_py())
            self._first_unreadable = f"line {lines[row]:,} has “{text}”"

    def finish(self) -> tuple[list[Ints], list[str]]:
        """Return each block's times, or no blocks without any time, and notes for the report.

        A row whose time is unreadable gets the oldest one.
        """
        if len(self._readings) > 1 and self._first_ambiguous:
            raise DataError(
                f"{self._first_ambiguous} may have the day or the month first, and the other "
                f"dates do not settle it. Set {named('day_first')}."
            )
        (_, blocks), self._readings = self._readings.popitem(), {}
        if not (first := self._first_unreadable):
            return blocks, []
        oldest = [times[times != _NO_TIME].min() for times in blocks if times.max() != _NO_TIME]
        if not oldest:
            return [], [f"No time could be read, so times are left out ({first})."]
        rows = counted(sum(int((times == _NO_TIME).sum()) for times in blocks), "row")
        for times in blocks:
            np.maximum(times, min(oldest), out=times)
        return blocks, [f"Kept {rows} without a readable time as the oldest ({first})."]

    def _parse_uniform(self, column: Column) -> Ints:
        """Read a typed column, or text with only numbers or only ISO dates. Else, ArrowInvalid."""
        if is_numeric(column):
            return self._parse_numbers(stored_numbers(column))
        if not pa.types.is_temporal(column.type):
            texts = as_text(column)
            first = texts[0].as_py()
            if first[4:5] != "-":
                texts[:1].cast(pa.float64())  # Failing on every row is slow.
                return self._parse_numbers(texts.cast(pa.float64()).to_numpy())
            zoned = first.endswith("Z") or "+" in first or "-" in first[10:]
            column = texts.cast(pa.timestamp("us", "UTC" if zoned else None))
        moments: Ints = column.to_numpy(zero_copy_only=False).astype("M8[ms]").view(np.int64)
        return moments

    def _parse_text(self, texts: Texts, file: str, lines: Ints) -> dict[bool, Ints]:
        """Return the times under each order of day and month that is still possible."""
        coded = texts.dictionary_encode()
        codes: Ints = coded.indices.to_numpy()
        distinct = pc.utf8_normalize(coded.dictionary, "NFKC")
        ungrouped = pc.replace_substring_regex(distinct, _GROUPED, r"\1\2\3\4")
        numbers = parse_numbers(pc.replace_substring(ungrouped, ",", "."))
        moments = self._parse_numbers(numbers)
        year_last = matches(distinct, _YEAR_LAST)
        other = np.isnan(numbers) & ~year_last & matches(distinct, r"\d.*\d")
        moments[other] = _parse_dates(distinct.filter(other))
        if not year_last.any():
            return dict.fromkeys(self._readings, mapped_copy(moments[codes]))
        dates, readings = distinct.filter(year_last), {}
        for day_first in self._readings:
            moments[year_last] = _parse_year_last(dates, day_first)
            readings[day_first] = mapped_copy(moments[codes])
        if len(readings) > 1 and (differs := readings[False] != readings[True]).any():
            row = int(differs.argmax())
            here = f"{file}, line {lines[row]:,}: “{texts[row]}”"
            self._first_ambiguous = self._first_ambiguous or here
            self._settle(readings[False], readings[True], bool(matches(dates, r"^\d+\.").all()))
        return readings

    def _settle(self, month_first: Ints, day_first: Ints, dotted: bool) -> None:
        """Drop the reading that a block rules out. Dates with dots have the day first."""
        only_day = ((month_first == _NO_TIME) & (day_first != _NO_TIME)).any()
        only_month = ((day_first == _NO_TIME) & (month_first != _NO_TIME)).any()
        if only_day and only_month:
            raise DataError(
                "Some dates have the day first and others the month. Spell them one way, or set "
                f"{named('day_first')} to read one kind."
            )
        if only_day or only_month or dotted:
            del self._readings[bool(only_month)]

    def _parse_numbers(self, numbers: Floats) -> Ints:
        valid = np.abs(numbers) < 1e20
        moments = np.full(len(numbers), _NO_TIME)
        if valid.any():
            self._from_numbers = self._from_numbers or _converter(numbers[valid])
            converted = self._from_numbers(numbers[valid])
            moments[valid] = np.floor(np.clip(converted, -1e18, 1e18) + 0.1)
        return moments


def with_time_of_day(dates: Texts, clocks: Texts) -> Texts:
    dates = pc.replace_substring_regex(dates, r"[ T]00:00:00(\.0+)?$", "")
    dates = pc.replace_substring_regex(dates, r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3")
    if (serial := matches(dates, r"^[2-7]\d{4}$")).any():  # A spreadsheet's day numbers.
        days = pc.if_else(serial, dates, None).cast(pa.int32())
        days = pc.subtract(days, pa.scalar(_SPREADSHEET_DAYS_TO_1970, pa.int32()))
        dates = pc.coalesce(days.cast(pa.date32()).cast(pa.string()), dates)
    clocks = pc.replace_substring_regex(clocks, r"^(\d\d?)$", r"\1:00")
    return pc.utf8_trim_whitespace(pc.binary_join_element_wise(dates, clocks, " "))


def _converter(numbers: Floats) -> Callable[[Floats], Floats]:
    """Tell spreadsheet days, 20240131 and Unix time apart, and return the conversion.

    Each conversion keeps the order of times, which is all that training depends on.
    """
    low, high = numbers.min(), numbers.max()
    if low >= 20_000 and high <= 80_000:
        return lambda days: np.rint((days - _SPREADSHEET_DAYS_TO_1970) * _DAY / 1000) * 1000
    if low >= 1900_01_01 and high <= 2100_12_31:
        months, days = numbers // 100 % 100, numbers % 100
        if ((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)).all():
            return _from_yyyymmdd
    sample = np.abs(numbers[:: len(numbers) // 100 + 1])
    per_second = 1000.0 ** np.searchsorted([1e11, 1e14, 1e17], np.median(sample))
    return lambda ticks: ticks * 1000 / per_second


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
    morning, twelve_hour = matches(texts, r"(?i)a\.?m\.?$"), matches(texts, _AM_OR_PM)
    texts = pc.replace_substring_regex(texts, f"{_AM_OR_PM}| UTC$", "")
    moments = _parse_as(texts, "ISO8601")
    untried = (moments == _NO_TIME) & matches(texts, "[A-Za-z]{3}")
    for _ in range(_MOST_GUESSES):
        if not untried.any():
            break
        first = int(untried.argmax())
        for spelling in _formats_for(texts[first].as_py()):
            moments[untried] = _parse_as(texts.filter(untried), spelling)
            untried &= moments == _NO_TIME
        untried[first] = False
    twelve_hour &= moments != _NO_TIME
    afternoon = moments[twelve_hour] % _DAY >= _DAY // 2
    moments[twelve_hour] += (1 - morning[twelve_hour].astype(int) - afternoon) * (_DAY // 2)
    return moments


def _formats_for(date: str) -> tuple[str, ...]:
    """Return the strptime formats to try on dates that look like this one."""
    with warnings.catch_warnings(action="ignore"), suppress(ValueError, ArithmeticError):
        if (guess := guess_datetime_format(date[:100])) and "%y" in guess.lower():
            return (guess, *_FORMATS)
    return _FORMATS


def _parse_as(texts: Texts, spelling: str) -> Ints:
    moments = np.full(len(texts), _NO_TIME)
    for start in range(0, len(texts), _SLICE):
        some = texts[start : start + _SLICE].to_numpy(zero_copy_only=False)
        with suppress(ValueError, OverflowError):
            parsed = pd.to_datetime(some, format=spelling, utc=True, errors="coerce", cache=False)
            moments[start : start + _SLICE] = (
                parsed.tz_localize(None).to_numpy("M8[ms]").view(np.int64)
            )
    return moments
