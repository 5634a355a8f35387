"""Going through a table's rows: each becomes a rating or is counted with its reason."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.data.chunks import set_aside
from recboot_gui.data.ratings import Feedback
from recboot_gui.data.reading import non_ratings
from recboot_gui.data.reading.feedback import EventWeigher, as_digits
from recboot_gui.data.reading.names import plain_name
from recboot_gui.data.reading.numbering import Numbering
from recboot_gui.data.reading.numbers import RatingParser
from recboot_gui.data.reading.options import LARGEST_RATING, ReadOptions, named
from recboot_gui.data.reading.report import SkippedRow, counted, mended_note, shortened
from recboot_gui.data.reading.roles import DETAILS, Columns
from recboot_gui.data.reading.table import Block, Table, Texts, is_empty, matches
from recboot_gui.data.reading.times import NO_TIME, TimeParser

EXAMPLES_PER_REASON = 20
_LEAST_WEIGHT = 1e-30  # Still above 0 as a float32.
_NO_USER = "the user is empty"
_NO_ITEM = "the item is empty"
_NO_RATING = "the rating is empty"
_NO_NUMBER = "the rating is not a number"
_COMMENT = "the row is a comment"
_HEADER = "the row repeats or underlines the header"
_VISITOR = "^visitor-[0-9a-f]+$"
_TOTAL = "the row is a total or an average"
_ERROR_ID = "an id is a spreadsheet error"
_OUTSIDE = "the rating is outside the scale"
_EXTRA_CELLS = "more cells than the table has columns"
_NO_LIKE = "the value is 0 or less, which is no like"
_HARMLESS = (_NO_RATING, _NO_LIKE, _OUTSIDE, _COMMENT, _HEADER, _TOTAL)
_ADVICE = {
    _NO_USER: f"Each row needs its user, also under a merged cell. Check {named('user')}.",
    _NO_ITEM: f"Each row needs its item, also under a merged cell. Check {named('item')}.",
    _NO_RATING: f"Check {named('rating')}.",
    _NO_NUMBER: f"Check {named('rating')}.",
    _OUTSIDE: f"Check {named('scale')}.",
    _EXTRA_CELLS: f"Check {named('separator')}.",
}


class StrayQuote(Exception):
    """Two quotes in different lines have paired up around whole rows. It holds a note."""


class RowReader:
    def __init__(self, table: Table, columns: Columns, options: ReadOptions, note: str) -> None:
        self._table, self._columns, self._options = table, columns, options
        self._ratings = RatingParser(
            options.decimal, table.separator in (None, ","), columns.feedback == Feedback.COUNTS
        )
        self.feedback, self.events = columns.feedback, EventWeigher(options)
        self._traits = columns.traits()
        item_name = plain_name(columns.heading.labels[columns.places["item"]])
        self._by_name = item_name in ("song", "track", "trackname", "album", "book")
        self._check_options()
        self._times = TimeParser(options.day_first)
        self.users, self.items = Numbering(), Numbering()
        self.values: list[Floats] = []
        self.times: list[Ints] = []
        self.n_rows = self.not_rated = 0
        self.skipped: Counter[str] = Counter()
        self.examples: list[SkippedRow] = []
        self.largest = (0.0, "")  # The rating farthest from zero, and where it is.
        self._timeless, self._first_timeless = 0, ""
        self._notes = {"quotes": note} if note else {}  # The first of each kind.
        self._first_of: dict[tuple[str, str], str] = {}  # A title's year or creator.

    def add(self, block: Block) -> None:
        places = self._columns.places
        self._check_quotes(block)
        users, items = block.column(places["user"]), block.column(places["item"])
        keep = self._screen(block, users, items)
        values = self._values(block, keep)
        if block.mended and "mended" not in self._notes:
            self._notes["mended"] = mended_note(block)
        if not keep.any():
            return
        mask = pa.array(keep)

        def kept(texts: Texts) -> Texts:
            return texts if mask.false_count == 0 else texts.filter(mask)

        values, lines = values[keep], block.lines[keep]
        self.n_rows += len(values)
        traits = {name: kept(block.column(place)) for name, place in self._traits.items()}
        self.users.add(kept(users), traits)
        details = {role: kept(block.column(places[role])) for role in DETAILS if role in places}
        self.items.add(kept(items), details)
        if places["item"] == places.get("title", places["item"] if self._by_name else None):
            for role in details.keys() & {"year", "creator"}:
                self._note_namesakes(kept(items), role, details[role])
        self.values.append(set_aside(values.astype(np.float32)))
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
            option = named("not_rated" if self.feedback != Feedback.EVENTS else "event_weights")
            why = f": every row is left out. Check {option}" if self.not_rated else ""
            raise DataError(f"{name} holds no ratings{why}.")
        reason, count = (faults or self.skipped).most_common(1)[0]
        example = next(row for row in self.examples if row.reason == reason)
        raise DataError(
            f"{name} cannot be read as {self.feedback}. In {counted(count, 'row')}, {reason}, "
            f"first in line {example.line:,} ({example.text}). {_ADVICE.get(reason, '')}".rstrip()
        )

    @property
    def is_visit(self) -> bool:
        """Whether these are one visitor's answers, as the web page saves them."""
        return len(self.users.ids) == 1 and bool(matches(self.users.ids, _VISITOR).all())

    def settle(self) -> None:
        """Number the ids that wait. A column that holds only 1 is a log of likes."""
        self.users.finish()
        self.items.finish()
        if (
            self._options.feedback is None
            and self.feedback != Feedback.EVENTS
            and not self.is_visit
        ):
            only_ones = all((values == 1).all() for values in self.values)
            self.feedback = Feedback.LIKES if only_ones else self.feedback

    def finish(self) -> list[str]:
        """Raise what only the whole table can tell, and return notes for the report."""
        self.check_readable()
        self._ratings.finish()
        self._times.finish()
        self.settle()
        notes, first = [*self._notes.values(), *self.events.notes()], self._first_timeless
        if self._timeless == self.n_rows:
            self.times = []
            notes.append(f"No time could be read, so times are left out ({first}).")
        elif self._timeless:
            rows = counted(self._timeless, "row")
            notes.append(f"Kept {rows} without a readable time as the oldest ({first}).")
        return notes

    def _check_options(self) -> None:
        options, has_values = self._options, "rating" in self._columns.places
        unused = {
            "scale": self.feedback == Feedback.EVENTS or not has_values,
            "like_from": self.feedback in (Feedback.COUNTS, Feedback.EVENTS) or not has_values,
            "event_weights": self.feedback != Feedback.EVENTS,
        }
        for name in unused:
            if unused[name] and getattr(options, name):
                raise SettingError(
                    f"{named(name)} has no effect on {self.feedback}. Check {named('feedback')}."
                )

    def _screen(self, block: Block, users: Texts, items: Texts) -> Bools:
        """Mark the rows with a user and an item, and count the others under their first fault."""
        places, no_user, no_item = self._columns.places, is_empty(users), is_empty(items)
        keep: Bools = block.lines > self._columns.heading.line
        if (blank := no_user & no_item).any():
            keep &= ~(blank & is_empty(block.column(places.get("rating", places["user"]))))
        labels = users if places["user"] < places["item"] else items
        first_cells = labels if 0 in (places["user"], places["item"]) else block.column(0)
        self._skip(block, keep, non_ratings.comments(first_cells), _COMMENT)
        if block.done == 1:
            self._skip(block, keep, non_ratings.totals(labels), _TOTAL)
        if self._table.separator:
            self._skip(block, keep, block.overflowing(self._columns.heading.width), _EXTRA_CELLS)
        if self.feedback != Feedback.RATINGS:  # No rating gives such a row away.
            names = [self._columns.heading.labels[places[role]] for role in ("user", "item")]
            self._skip(block, keep, non_ratings.headers(users, items, names), _HEADER)
        self._skip(block, keep, no_user, _NO_USER)
        self._skip(block, keep, no_item, _NO_ITEM)
        for ids in (users, items):
            self._skip(block, keep, non_ratings.spreadsheet_errors(ids), _ERROR_ID)
        return keep

    def _values(self, block: Block, keep: Bools) -> Floats:
        """Return each row's rating or weight, and unmark the rows that have none."""
        values = np.ones(len(keep))
        if (place := self._columns.places.get("rating")) is None:
            return values
        texts = block.column(place)
        if self.feedback == Feedback.EVENTS:
            self._skip(block, keep, is_empty(texts), _NO_RATING)
            values[keep] = self.events.weigh(texts.filter(keep))
            self._leave_out(keep, values == 0)
            return values
        is_like = self.feedback == Feedback.LIKES
        numbers = self._ratings.parse(
            as_digits(texts) if is_like else texts, block.file, block.lines
        )
        if (marker := self._options.not_rated) is not None:
            number = self._ratings.value_of(marker) if isinstance(marker, str) else marker
            same_text = pc.equal(pc.utf8_lower(texts), str(marker).strip().lower())
            self._leave_out(keep, (numbers == number) | same_text.to_numpy(zero_copy_only=False))
        self._skip(block, keep, is_empty(texts), _NO_RATING)
        if not (is_like and self._options.feedback and self._options.like_from is None):
            self._skip(block, keep, np.isnan(numbers), _NO_NUMBER)
        low, high = self._options.scale or (-LARGEST_RATING, LARGEST_RATING)
        self._skip(block, keep, (numbers < low) | (numbers > high), _OUTSIDE)
        if is_like and self._options.like_from is not None:
            self._leave_out(keep, numbers < self._options.like_from)
        elif self.feedback != Feedback.RATINGS:
            self._skip(block, keep, numbers < _LEAST_WEIGHT, _NO_LIKE)
        return values if is_like else numbers

    def _leave_out(self, keep: Bools, marked: Bools) -> None:
        self.not_rated += int((keep & marked).sum())
        keep &= ~marked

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

    def _check_quotes(self, block: Block) -> None:
        separator, columns = self._table.separator, self._columns
        if separator and block.joins_lines and self._table.resplit:
            numeric = columns.places.get("rating") if self.feedback != Feedback.EVENTS else None
            width = columns.heading.width
            if line := non_ratings.first_swallowing_line(block, separator, width, numeric):
                raise StrayQuote(
                    f"{block.file}, line {line:,}: a quote is closed only in a later line, past "
                    "whole rows. So each line was read as a row, and such quotes as text."
                )

    def _note_namesakes(self, titles: Texts, role: str, details: Texts) -> None:
        if "namesakes" in self._notes:
            return
        pairs = pa.table({"title": titles, "detail": details}).filter(~is_empty(details))
        distinct = pairs.group_by(["title", "detail"], use_threads=False).aggregate([])
        for title, detail in zip(*distinct.to_pydict().values(), strict=True):
            if (first := self._first_of.setdefault((role, title), detail)) != detail:
                both = shortened(f"“{title}” of {first} and of {detail}")
                self._notes["namesakes"] = (
                    f"{both} count as one item, because titles serve as ids. To keep them "
                    f"apart, add a column of item ids or put the {role} in each title."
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
