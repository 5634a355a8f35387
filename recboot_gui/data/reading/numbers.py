"""Rating cells as numbers, with a decimal point or a decimal comma."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.options import named
from recboot_gui.data.reading.table import Texts, matches

_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


def parse_numbers(texts: Texts) -> Floats:
    """Return float64 values, NaN where a text is not a plain number."""
    valid = pc.if_else(pc.match_substring_regex(texts, _NUMBER), texts, "nan")
    values: Floats = valid.cast(pa.float64()).to_numpy()
    return values


class RatingParser:
    """Reads either mark as the decimal one, and objects at the end if it may have meant 1000s."""

    def __init__(self, decimal: str | None, point_is_decimal: bool, counts: bool) -> None:
        self._decimal, self._counts = decimal, counts
        point_is_decimal &= not counts  # These do run into thousands.
        self._unsure = set() if decimal else {","} if point_is_decimal else {",", "."}
        self._doubts: dict[str, str] = {}
        self._seen_without: set[str] = set()

    def parse(self, texts: Texts, file: str, lines: Ints) -> Floats:
        coded = texts.dictionary_encode()
        codes = coded.indices.to_numpy()
        distinct = pc.replace_substring(pc.utf8_normalize(coded.dictionary, "NFKC"), "−", "-")
        values = self._values(distinct)
        for mark in sorted(self._unsure):
            marked = matches(distinct, re.escape(mark)) & ~np.isnan(values)
            grouped = matches(distinct, rf"^[-+]?[1-9]\d?\d?{re.escape(mark)}\d\d\d$")
            if (marked & ~grouped).any():
                self._unsure.remove(mark)
            if (~marked & ~np.isnan(values)).any():
                self._seen_without.add(mark)
            if grouped.any() and mark not in self._doubts:
                row = int(grouped[codes].argmax())
                self._doubts[mark] = f"{file}, line {lines[row]:,}: “{texts[row]}”"
        parsed: Floats = values[codes]
        return parsed

    def value_of(self, text: str) -> float:
        return float(self._values(pa.array([text]))[0])

    def finish(self) -> None:
        # Three decimals on every value is a format; on some only, among whole numbers, it is not.
        for mark in self._unsure & self._seen_without & self._doubts.keys():
            raise DataError(
                f"{self._doubts[mark]} may have a decimal mark or a thousands mark. "
                f"Set {named('decimal')}."
            )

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
