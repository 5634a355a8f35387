"""Ratings and counts as numbers. Text may have a decimal point or a decimal comma."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.cells import (
    Column,
    Texts,
    as_text,
    has_text,
    marked_by,
    matches,
    stored_numbers,
)
from recboot_gui.data.reading.options import named

_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_NEGATIVE = r"^\D{0,4}[-−].*[1-9]"  # After any currency sign, and not -0.00.


def parse_numbers(column: Column) -> Floats:
    """Return float64 values, NaN where a cell is not a plain number."""
    if not has_text(column):
        return stored_numbers(column)
    texts = as_text(column)
    valid = pc.if_else(pc.match_substring_regex(texts, _NUMBER), texts, "nan")
    values: Floats = valid.cast(pa.float64()).to_numpy()
    return values


def parse_counts(column: Column) -> Floats:
    """The same for quantities, whose minus may be written as accountants do."""
    return parse_numbers(_with_leading_minus(as_text(column)) if has_text(column) else column)


def are_negative(column: Column) -> Bools:
    """Mark the amounts below zero, whatever their currency and marks."""
    if not has_text(column):
        return stored_numbers(column) < 0
    return marked_by(as_text(column), lambda own: matches(_with_leading_minus(own), _NEGATIVE))


def _with_leading_minus(texts: Texts) -> Texts:
    """Turn (2) and 2- into -2."""
    return pc.replace_substring_regex(texts, r"^\((.*\d.*)\)$|^(.*\d) ?-$", r"-\1\2")


class RatingParser:
    """Reads a column of ratings or counts block by block.

    A cell that is stored as a number is taken as it is. In text, either mark is read as the
    decimal one unless `decimal` names it. "1,234" may then be wrong, so `finish` refuses a column
    in which no other cell, such as "4,5", has shown what the mark means.
    """

    def __init__(self, decimal: str | None, point_is_decimal: bool, counts: bool) -> None:
        self._decimal, self._counts = decimal, counts
        point_is_decimal &= not counts  # Counts do run into thousands.
        self._unsettled = set() if decimal else {","} if point_is_decimal else {",", "."}
        self._first_ambiguous: dict[str, str] = {}  # By mark, a cell and where it is.
        self._seen_without: set[str] = set()  # The marks that some number lacks.

    def parse(self, column: Column, file: str, lines: Ints) -> Floats:
        """Return float64 values, NaN where a cell is no number."""
        if pa.types.is_string(column.type):
            return self._parse_text(column, file, lines)
        numbers = stored_numbers(column).copy()
        if not (is_text := np.isnan(numbers)).all():
            self._seen_without |= self._unsettled
        if has_text(column):
            texts = as_text(column).filter(is_text)
            numbers[is_text] = self._parse_text(texts, file, lines[is_text])
        return numbers

    def value_of(self, text: str) -> float:
        return float(self._values(pa.array([text]))[0])

    def finish(self) -> None:
        # Three decimals on every value is a format; on some only, among whole numbers, it is not.
        for mark in self._unsettled & self._seen_without & self._first_ambiguous.keys():
            raise DataError(
                f"{self._first_ambiguous[mark]} may have a decimal mark or a thousands mark. "
                f"Set {named('decimal')}."
            )

    def _parse_text(self, texts: Texts, file: str, lines: Ints) -> Floats:
        coded = texts.dictionary_encode()
        codes: Ints = coded.indices.to_numpy()
        distinct = pc.replace_substring(pc.utf8_normalize(coded.dictionary, "NFKC"), "−", "-")
        if self._counts:  # As a rating, 2- is a grade and no negative number.
            distinct = _with_leading_minus(distinct)
        values = self._values(distinct)
        for mark in sorted(self._unsettled):
            marked = matches(distinct, re.escape(mark)) & ~np.isnan(values)
            grouped = matches(distinct, rf"^[-+]?[1-9]\d?\d?{re.escape(mark)}\d\d\d$")
            if (marked & ~grouped).any():
                self._unsettled.remove(mark)
            if (~marked & ~np.isnan(values)).any():
                self._seen_without.add(mark)
            if grouped.any() and mark not in self._first_ambiguous:
                row = int(grouped[codes].argmax())
                self._first_ambiguous[mark] = f"{file}, line {lines[row]:,}: “{texts[row]}”"
        return values[codes]

    def _values(self, texts: Texts) -> Floats:
        if self._counts:
            spaced = pc.match_substring_regex(texts, r"^\d{1,3}([ '’]\d\d\d)+([.,]\d*)?$")
            texts = pc.if_else(spaced, pc.replace_substring_regex(texts, "[ '’]", ""), texts)
        if self._decimal:
            other = "," if self._decimal == "." else "."
            pattern = rf"^[-+]?\d{{1,3}}([{other} ]\d\d\d)+([{self._decimal}]\d*)?$"
            ungrouped = pc.replace_substring_regex(texts, f"[{other} ]", "")
            plain = pc.if_else(pc.match_substring(texts, other), "", texts)
            texts = pc.if_else(pc.match_substring_regex(texts, pattern), ungrouped, plain)
        return parse_numbers(pc.replace_substring(texts, ",", "."))
