"""Going through a table's rows: each becomes a rating or is counted with its reason."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core import limits
from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.errors import DataError
from recboot_gui.data.reading import non_ratings
from recboot_gui.data.reading.columns import NEEDED, Columns
from recboot_gui.data.reading.numbers import RatingParser
from recboot_gui.data.reading.options import LARGEST_RATING, ReadOptions, named
from recboot_gui.data.reading.report import SkippedRow, counted, shortened
from recboot_gui.data.reading.table import Block, Table, Texts, is_empty, no_texts
from recboot_gui.data.reading.times import NO_TIME, TimeParser

EXAMPLES_PER_REASON = 20
DETAILS = ("title", "year", "genres")
_NO_USER = "the user is empty"
_NO_ITEM = "the item is empty"
_NO_RATING = "the rating is empty"
_NO_NUMBER = "the rating is not a number"
_COMMENT = "the row is a comment"
_TOTAL = "the row is a total or an average"
_ERROR_ID = "an id is a spreadsheet error"
_OUTSIDE = "the rating is outside the scale"
_EXTRA_CELLS = "more cells than the table has columns"
_HARMLESS = (_NO_RATING, _OUTSIDE, _COMMENT, _TOTAL)
_ADVICE = {
    _NO_USER: f"Each row needs its user, also under a merged cell. Check {named('user')}.",
    _NO_ITEM: f"Each row needs its item, also under a merged cell. Check {named('item')}.",
    _NO_RATING: f"Check {named('rating')}.",
    _NO_NUMBER: f"Check {named('rating')}.",
    _OUTSIDE: f"Check {named('scale')}.",
    _EXTRA_CELLS: f"Check {named('separator')}.",
}


@dataclass
class Numbering:
    """Numbers ids in order of first appearance, and keeps the details given with the first."""

    ids: Texts = field(default_factory=no_texts)
    details: dict[str, list[str]] = field(default_factory=dict)
    codes: list[Ints] = field(default_factory=list)  # An int32 array per block.
    _waiting: list[tuple[Texts, dict[str, Texts]]] = field(default_factory=list)
    _waiting_rows: int = 0

    def add(self, ids: Texts, details: dict[str, Texts]) -> None:
        self._waiting.append((ids, details))
        self._waiting_rows += len(ids)
        # The known ids are hashed again each time, so wait until that is the smaller part.
        if self._waiting_rows >= 2 * len(self.ids):
            self.flush()

    def flush(self) -> None:
        if not self._waiting:
            return
        known, blocks = len(self.ids), [ids for ids, _ in self._waiting]
        coded = pa.concat_arrays([self.ids, *blocks]).dictionary_encode()
        self.ids, codes = coded.dictionary, coded.indices.to_numpy()[known:].copy()
        self.codes += np.split(codes, np.cumsum([len(ids) for ids in blocks[:-1]], dtype=np.intp))
        for name in self._waiting[0][1]:
            highest = np.maximum.accumulate(np.maximum(codes, known - 1))
            new = np.flatnonzero(np.diff(highest, prepend=known - 1))
            texts = pa.concat_arrays([details[name] for _, details in self._waiting])
            self.details.setdefault(name, []).extend(texts.take(new).to_pylist())
        self._waiting, self._waiting_rows = [], 0


class RowReader:
    def __init__(self, table: Table, columns: Columns, options: ReadOptions) -> None:
        self._table, self._columns, self._options = table, columns, options
        self._ratings = RatingParser(options.decimal, table.separator in (None, ","))
        self._times = TimeParser(options.day_first)
        self.users, self.items = Numbering(), Numbering()
        self.values: list[Floats] = []
        self.times: list[Ints] = []
        self.n_rows = self.not_rated = 0
        self.skipped: Counter[str] = Counter()
        self.examples: list[SkippedRow] = []
        self.largest = (0.0, "")  # The rating farthest from zero, and where it is.
        self._timeless, self._first_timeless = 0, ""
        self._notes: dict[str, str] = {}  # The first of each kind.
        self._year_of: dict[str, str] = {}  # By title, where titles serve as ids.

    def add(self, block: Block) -> None:
        places = self._columns.places
        users, items, texts = (block.column(places[role]) for role in NEEDED)
        values = self._ratings.parse(texts, block.file, block.lines)
        keep = self._screen(block, users, items, texts, values)
        self._note_swallowed_rows(block)
        if not keep.any():
            return
        mask = pa.array(keep)

        def kept(texts: Texts) -> Texts:
            return texts if mask.false_count == 0 else texts.filter(mask)

        values, lines = values[keep], block.lines[keep]
        self.n_rows += len(values)
        if self.n_rows > limits.MAX_RATINGS:
            most = f"{limits.MAX_RATINGS:,} ratings, the most that RecBoot reads"
            raise DataError(f"{self._table.name} has over {most}.")
        self.users.add(kept(users), {})
        details = {role: kept(block.column(places[role])) for role in DETAILS if role in places}
        self.items.add(kept(items), details)
        if "year" in places and places["item"] == places.get("title"):
            self._note_namesakes(details["title"], details["year"])
        self.values.append(values.astype(np.float32))
        row = np.abs(values).argmax()
        if abs(values[row]) > abs(self.largest[0]):
            self.largest = (float(values[row]), f"{block.file}, line {lines[row]:,}")
        if "time" in places:
            self._add_times(kept(block.column(places["time"])), block.file, lines)

    def check_readable(self) -> None:
        """Refuse a table that is mostly faults: it is being read the wrong way."""
        faults = Counter({why: n for why, n in self.skipped.items() if why not in _HARMLESS})
        if self.n_rows and faults.total() <= max(self.n_rows, 3):
            return
        name = self._table.name
        if not self.skipped:
            why = f": every row has the value set as {named('not_rated')}" if self.not_rated else ""
            raise DataError(f"{name} holds no ratings{why}.")
        reason, count = (faults or self.skipped).most_common(1)[0]
        example = next(row for row in self.examples if row.reason == reason)
        raise DataError(
            f"{name} cannot be read as ratings. In {counted(count, 'row')}, {reason}, first in "
            f"line {example.line:,} ({example.text}). {_ADVICE.get(reason, '')}".rstrip()
        )

    def finish(self) -> list[str]:
        """Raise what only the whole table can tell, and return notes for the report."""
        self.check_readable()
        self._ratings.finish()
        self._times.finish()
        self.users.flush()
        self.items.flush()
        notes, first = list(self._notes.values()), self._first_timeless
        if self._timeless == self.n_rows:
            self.times = []
            notes.append(f"No time could be read, so times are left out ({first}).")
        elif self._timeless:
            rows = counted(self._timeless, "row")
            notes.append(f"Kept {rows} without a readable time as the oldest ({first}).")
        return notes

    def _screen(
        self, block: Block, users: Texts, items: Texts, texts: Texts, values: Floats
    ) -> Bools:
        """Mark the rows that are ratings, and count the others under their first fault."""
        no_user, no_item, no_rating = is_empty(users), is_empty(items), is_empty(texts)
        keep: Bools = (block.lines > self._columns.heading.line) & ~(no_user & no_item & no_rating)
        places = self._columns.places
        labels = users if places["user"] < places["item"] else items
        first_cells = labels if 0 in (places["user"], places["item"]) else block.column(0)
        self._skip(block, keep, non_ratings.comments(first_cells), _COMMENT)
        if block.done == 1:
            self._skip(block, keep, non_ratings.totals(labels), _TOTAL)
        if self._table.separator:
            self._skip(block, keep, block.overflowing(self._columns.heading.width), _EXTRA_CELLS)
        self._skip(block, keep, no_user, _NO_USER)
        self._skip(block, keep, no_item, _NO_ITEM)
        for ids in (users, items):
            self._skip(block, keep, non_ratings.spreadsheet_errors(ids), _ERROR_ID)
        if (marker := self._options.not_rated) is not None:
            number = self._ratings.value_of(marker) if isinstance(marker, str) else marker
            same_text = pc.equal(pc.utf8_lower(texts), str(marker).strip().lower())
            marked = keep & ((values == number) | same_text.to_numpy(zero_copy_only=False))
            self.not_rated += int(marked.sum())
            keep &= ~marked
        self._skip(block, keep, no_rating, _NO_RATING)
        self._skip(block, keep, np.isnan(values), _NO_NUMBER)
        low, high = self._options.scale or (-LARGEST_RATING, LARGEST_RATING)
        self._skip(block, keep, (values < low) | (values > high), _OUTSIDE)
        return keep

    def _skip(self, block: Block, keep: Bools, faulty: Bools, reason: str) -> None:
        rows = np.flatnonzero(keep & faulty)
        if not len(rows):
            return
        if (room := EXAMPLES_PER_REASON - self.skipped[reason]) > 0:
            self.examples += [
                SkippedRow(block.file, line, reason, shortened(" | ".join(cells)))
                for line, cells in block.rows(rows[:room], most_columns=12)
            ]
        self.skipped[reason] += len(rows)
        keep[rows] = False

    def _note_swallowed_rows(self, block: Block) -> None:
        separator, columns = self._table.separator, self._columns
        if separator and "quotes" not in self._notes:
            shape = columns.heading.width, columns.places["rating"]
            if line := non_ratings.first_swallowing_line(block, separator, *shape):
                self._notes["quotes"] = (
                    f"{block.file}, line {line:,}: a quote is closed only in a later line, and the "
                    "ratings between were read as part of one cell. Remove any stray quotes."
                )

    def _note_namesakes(self, titles: Texts, years: Texts) -> None:
        if "namesakes" in self._notes:
            return
        pairs = pa.table({"title": titles, "year": years}).filter(~is_empty(years))
        for pair in pairs.group_by(["title", "year"], use_threads=False).aggregate([]).to_pylist():
            if (year := self._year_of.setdefault(pair["title"], pair["year"])) != pair["year"]:
                both = shortened(f"“{pair['title']}” of {year} and of {pair['year']}")
                self._notes["namesakes"] = (
                    f"{both} count as one item, because titles serve as ids. To keep them "
                    "apart, add a column of item ids or put the year in each title."
                )
                return

    def _add_times(self, texts: Texts, file: str, lines: Ints) -> None:
        times = self._times.parse(texts, file, lines)
        self.times.append(times)
        missing = np.flatnonzero(times == NO_TIME)
        if len(missing) and not self._timeless:
            text = shortened(texts[missing[0]].as_py())
            self._first_timeless = f"line {lines[missing[0]]:,} has “{text}”"
        self._timeless += len(missing)
