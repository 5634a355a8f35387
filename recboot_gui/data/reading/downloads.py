"""Answers that visitors downloaded from the web page, in one file or many joined.

A few marks do not show their scale: among 2, 4 and 5 alone, only 5 would pass for a like. So each
row states the scale. The first downloads did not, and their like threshold is inferred or refused.
"""

import numpy as np
import pyarrow.compute as pc

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.core.errors import DataError
from recboot_gui.data.ratings import Scale
from recboot_gui.data.reading.cells import Texts
from recboot_gui.data.reading.names import plain_name
from recboot_gui.data.reading.numbers import RatingParser
from recboot_gui.data.reading.options import LARGEST_RATING, ReadOptions, named
from recboot_gui.data.reading.rejected_rows import starting_with
from recboot_gui.data.reading.roles import Columns
from recboot_gui.data.reading.scale import as_written
from recboot_gui.data.reading.table import Block

_VISITOR = "^visitor-[0-9a-f]+$"
_COLUMNS = ("user", "item", "title")
_SCALE_COLUMNS = ("lowest", "highest", "likefrom")
_MARKS = 3  # Not for me, Liked and Loved.


class Downloads:
    """Collects what a table's rows say about the scale that their answers were given on."""

    def __init__(self, name: str, columns: Columns, options: ReadOptions) -> None:
        self._name, self._header, self._options = name, columns.header, options
        labels = [plain_name(label) for label in columns.header.labels]
        has_scale = set(_SCALE_COLUMNS) <= set(labels)
        self._scale_columns = [labels.index(own) for own in _SCALE_COLUMNS] if has_scale else []
        self._parser = RatingParser(options.decimal, point_is_decimal=True, counts=False)
        self._stated: dict[Scale, int] = {}  # With the first line that states each.
        self._unscaled: set[float] = set()  # The ratings of visitors' rows that state none.
        # Another site's log may call its users visitor-12 too, but then it usually has times.
        plain = set(_COLUMNS) <= set(labels) and "time" not in columns.positions
        self._has_layout = has_scale or plain
        self._only_visitors = self._has_layout  # In the rows so far.

    @property
    def found(self) -> bool:
        """Whether some row states its scale, or else every row is a visitor's."""
        return bool(self._stated) or self._only_visitors

    def visitors(self, block: Block, users: Texts) -> Bools:
        """Mark the rows of visitors. Refuse those that were written under another header."""
        if not self._has_layout:
            return np.zeros(len(users), bool)
        rows = starting_with(users, _VISITOR)
        if not rows.any():
            return rows
        # The header is the early row with the most names, so a log's rows may lie above it.
        misfits = rows & (block.overflowing(self._header.width) | (block.lines < self._header.line))
        if misfits.any():
            raise DataError(
                f"{self._name} seems to join downloaded answers with different columns: line "
                f"{block.lines[misfits.argmax()]:,} does not fit the header. Put a file with "
                "the most columns first, and keep likes apart from ratings."
            )
        return rows

    def add(self, block: Block, keep: Bools, visitors: Bools, values: Floats) -> None:
        """Take note of the rows in `keep`, whose ratings are `values`."""
        if not self._has_layout:
            return
        unscaled, lines = visitors[keep], block.lines[keep]
        self._only_visitors &= bool(unscaled.all())
        if self._scale_columns:
            cells = (block.column(position).filter(keep) for position in self._scale_columns)
            scales = np.column_stack([self._parser.parse(own, block.file, lines) for own in cells])
            stated = (np.abs(scales) <= LARGEST_RATING).all(axis=1)
            distinct, firsts = np.unique(scales[stated], axis=0, return_index=True)
            for row, line in zip(distinct, lines[stated][firsts].tolist(), strict=True):
                low, high, like_from = map(as_written, row)
                self._stated.setdefault(Scale(low, high, like_from), line)
            unscaled &= ~stated
        self._unscaled.update(map(as_written, np.unique(values[unscaled])))

    def scale(self, values: Floats) -> tuple[Scale | None, list[str]]:
        """Return the answers' scale and notes on it; None if it is found as for any ratings."""
        options = self._options
        if not self.found:
            return None, []
        notes: list[str] = []
        if options.scale and options.like_from is not None:
            found = Scale(*options.scale, options.like_from)
        elif self._stated:
            found = self._stated_scale(values)
        else:
            found, notes = self._inferred_scale()
        low, high = map(float, options.scale or (found.low, found.high))
        like_from = float(found.like_from if options.like_from is None else options.like_from)
        scale = Scale(low, high, like_from)
        if not low < like_from <= high:
            raise DataError(
                f"{self._name} cannot have the scale {described(scale)}. "
                f"Check {named('scale')} and {named('like_from')}."
            )
        return scale, notes

    def _stated_scale(self, values: Floats) -> Scale:
        (scale, line), *others = sorted(self._stated.items(), key=lambda pair: pair[1])
        dislike = scale.low + (scale.like_from - scale.low) // 2
        marks = {as_written(dislike), scale.like_from, scale.high}
        outside = values[(values < np.float32(scale.low)) | (values > np.float32(scale.high))]
        if others:
            clash = f"line {others[0][1]:,} has {described(others[0][0])}"
        elif strays := self._unscaled - marks:
            clash = f"a download that names no scale has the rating {min(strays):g}"
        elif len(outside):
            clash = f"there is a rating of {outside[0]:g}"
        else:
            return scale
        raise DataError(
            f"{self._name} joins answers on different scales: line {line:,} has "
            f"{described(scale)}, but {clash}. Read each model's answers apart, or set "
            f"{named('scale')} and {named('like_from')}."
        )

    def _inferred_scale(self) -> tuple[Scale, list[str]]:
        """Of three marks the middle one is Liked. Two may be Liked and Loved, unless far apart."""
        marks, like_from, notes = sorted(self._unscaled), self._options.like_from, []
        if like_from is None:
            opening = f"{self._name} holds downloaded answers that do not name their scale"
            ratings = ", ".join(f"{mark:g}" for mark in marks[:10])
            advice = f"{named('like_from')} to the lowest rating that the model counts as a like"
            if len(marks) > _MARKS:
                raise DataError(
                    f"{opening}. The ratings {ratings} are more than one model's three marks, so "
                    f"their scales differ. Read each model's answers apart, or set {advice}."
                )
            if len(marks) < _MARKS and not (len(marks) == 2 and marks[0] < marks[1] / 2):
                raise DataError(
                    f"{opening}, and from {ratings} alone likes cannot be told from dislikes. "
                    f"Set {advice}."
                )
            like_from = marks[1]
            notes.append(
                f"{opening}. Of the ratings {ratings}, only {marks[0]:g} was read as a dislike. "
                f"If that is wrong, set {advice}."
            )
        low = marks[0] if marks[0] < like_from else like_from - 1
        return Scale(low, max(marks[-1], like_from), like_from), notes


def unescaped(texts: Texts, visitors: Bools) -> Texts:
    """Drop the apostrophe with which the page keeps a spreadsheet from running a cell."""
    if not visitors.any():
        return texts
    return pc.if_else(visitors, pc.replace_substring_regex(texts, r"^'\s*([=+\-@])", r"\1"), texts)


def described(scale: Scale) -> str:
    return f"{scale.low:g} to {scale.high:g} with likes from {scale.like_from:g}"
