"""Going through a table's rows: each becomes a rating, or is rejected with a reason."""

import re
from collections.abc import Iterator
from contextlib import closing

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.arrays import Bools
from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.chunks import prefetched
from recboot_gui.data.ratings import Feedback
from recboot_gui.data.reading.aggregation import Interactions, group_by_user
from recboot_gui.data.reading.cells import Column, Texts, as_text, is_empty, matches, without_nulls
from recboot_gui.data.reading.downloads import Downloads, unescaped
from recboot_gui.data.reading.factorizing import Factorizer
from recboot_gui.data.reading.names import plain_name
from recboot_gui.data.reading.options import ReadOptions, named
from recboot_gui.data.reading.rejected_rows import (
    COMMENT,
    SPREADSHEET_ERROR,
    RejectedRows,
    Rejection,
    repeated_headers,
    starting_with,
    totals,
)
from recboot_gui.data.reading.report import shortened
from recboot_gui.data.reading.roles import DETAILS, Columns
from recboot_gui.data.reading.table import Block, Scan, Table
from recboot_gui.data.reading.times import TimeParser, with_time_of_day
from recboot_gui.data.reading.values import VOID, ValueReader

_NAMED_ITEMS = ("song", "track", "trackname", "album", "book")  # Columns whose ids are titles.
_WIDEST_PATTERN = 200  # In cells. RE2 refuses far longer repeats.


class StrayQuote(Exception):
    """Two quotes in different lines have paired up around whole rows. It holds a note."""


class RowReader:
    """Collects the users, items, values and times of a table's rows."""

    def __init__(self, table: Table, columns: Columns, options: ReadOptions) -> None:
        _check_options(columns, options)
        self._table, self._columns, self._options = table, columns, options
        self._times = TimeParser(options.day_first)
        self._first_detail: dict[tuple[str, str], str] = {}  # A title's year or creator.
        self.feedback = columns.feedback
        self.users, self.items = Factorizer(), Factorizer()
        self.rejected, self.downloads = RejectedRows(), Downloads(table.name, columns, options)
        self.values = ValueReader(table, columns, options, self.rejected)
        self.n_rows = 0  # Those that were not rejected.
        self.largest = (0.0, "")  # The rating farthest from zero, and where it is.
        self.notes: dict[str, str] = {}  # For the report: the first of each kind.
        self.complete = True  # Every row of the table has been read.

    def read(self, monitor: Monitor, first_block_only: bool, one_line: bool = False) -> None:
        """Go through the table. `read_rows` calls this and deals with `StrayQuote`."""
        table, title = self._table, self._columns.positions.get("title")
        scan = Scan() if title is None else Scan(width=self._columns.header.width, prose=(title,))
        blocks = table.read(monitor, scan._replace(one_line=one_line))
        # Cutting text into cells takes half the time, so it is done on a second thread.
        ahead = prefetched(blocks) if table.separator and not first_block_only else blocks
        with closing(blocks), closing(ahead):
            for block in ahead:
                if first_block_only and (self.n_rows or self.rejected.skipped):
                    self.complete = False
                    break
                self._add(block)
        self.users.finish()
        self.items.finish()
        may_be_likes = self._options.feedback is None and self.feedback != Feedback.EVENTS
        are_marks = self.downloads.found and self.feedback == Feedback.RATINGS
        if may_be_likes and not are_marks and all((v == 1).all() for v in self.values.blocks):
            self.feedback = Feedback.LIKES

    @property
    def is_visit(self) -> bool:
        """Whether these are one visitor's answers, as the web page saves them."""
        return len(self.users.ids) == 1 and self.downloads.found

    def roles(self) -> list[str]:
        """Return what each column was read as. Money has a role only if some was paid back."""
        roles, amount = self._columns.roles(), self._columns.qualifiers.amount
        if amount is not None and self.values.has_negative_amounts:
            roles[amount] = "a return where negative"
        return roles

    def void_orders(self, monitor: Monitor) -> "RowReader | None":
        """Read the table again, for the lines of void orders alone, if it has any."""
        if not self.rejected.skipped.get(VOID):
            return None
        reader = RowReader(self._table, self._columns, self._options)
        reader.values.wants_void = True
        reader.read(monitor, first_block_only=False, one_line="quotes" in self.notes)
        return reader if reader.n_rows else None

    def check_readable(self) -> None:
        """Refuse a table without ratings, or with more malformed rows than good ones."""
        name, rejected = self._table.name, self.rejected
        if self.n_rows and rejected.malformed().total() <= max(self.n_rows, 3):
            return
        if rejected.skipped:
            feedback = self._columns.feedback
            raise DataError(f"{name} cannot be read as {feedback}. {rejected.main_cause()}")
        option = named("not_rated" if self.feedback != Feedback.EVENTS else "event_weights")
        why = f": every row is left out. Check {option}" if rejected.left_out else ""
        raise DataError(f"{name} holds no ratings{why}.")

    def finish(self, monitor: Monitor) -> tuple[Interactions, list[str]]:
        """Raise what only the whole table can tell. Hand over the rows, and notes on them."""
        self.values.finish()
        times, notes = self._times.finish()
        rows = group_by_user(self.users.codes, self.items.codes, self.values.blocks, times, monitor)
        return rows, [*self.notes.values(), *self.values.events.notes(), *notes]

    def _add(self, block: Block) -> None:
        positions = self._columns.positions
        if block.joins_lines:
            self._check_quotes(block)
        if block.repaired:
            self.notes.setdefault("repaired", block.repair_note())
        users, items = (without_nulls(block.column(positions[own])) for own in ("user", "item"))
        if "email" in plain_name(self._columns.header.labels[positions["user"]]):
            users = pc.utf8_lower(users)
        keep: Bools = block.lines > self._columns.header.line
        if (blank := is_empty(users) & is_empty(items)).any():
            keep &= ~(blank & is_empty(block.column(positions.get("rating", positions["user"]))))
        visitors = self.downloads.visitors(block, users)
        if visitors.any():  # Downloads are meant to be joined, so their headers are no fault.
            keep &= ~self._headers(users, items)
        items = unescaped(items, visitors)
        self.rejected.remove(block, keep, self._faults_of_rows(block, users, items))
        values = self.values.add(block, keep)
        if not keep.any():
            return

        def kept(column: Column) -> Column:
            return column if keep.all() else column.filter(keep)

        def texts(wanted: dict[str, int]) -> dict[str, Texts]:
            return {
                name: kept(without_nulls(block.column(position)))
                for name, position in wanted.items()
            }

        lines, self.n_rows = block.lines[keep], self.n_rows + len(values)
        details = texts({role: positions[role] for role in DETAILS if role in positions})
        if "title" in details:
            details["title"] = unescaped(details["title"], visitors[keep])
        self.downloads.add(block, keep, visitors, values)
        self.users.add(kept(users), texts(self._columns.user_attributes))
        self.items.add(kept(items), details)
        for role in details.keys() & {"year", "creator"}:
            self._note_namesakes(kept(items), role, details[role])
        row = np.abs(values).argmax()
        if abs(values[row]) > abs(self.largest[0]):
            self.largest = (float(values[row]), f"{block.file}, line {lines[row]:,}")
        if "time" in positions:
            times = block.column(positions["time"])
            if (clock := positions.get("clock")) is not None:
                times = with_time_of_day(as_text(times), block.text(clock))
            self._times.add(kept(times), block.file, lines)

    def _faults_of_rows(self, block: Block, users: Texts, items: Texts) -> Iterator[Rejection]:
        """Yield the rows that are no data, have shifted cells, or lack a user or an item."""
        header, positions = self._columns.header, self._columns.positions
        yield Rejection(starting_with(block.column(0), COMMENT), "the row is a comment")
        if block.done == 1:
            labels = users if positions["user"] < positions["item"] else items
            yield Rejection(totals(labels), "the row is a total or an average")
        reason, advice = "more cells than the table has columns", f"Check {named('separator')}."
        yield Rejection(block.overflowing(header.width), reason, advice, malformed=True)
        if self.feedback != Feedback.RATINGS:  # Among ratings, such a row is found as no number.
            reason = "the row repeats or underlines the header"
            yield Rejection(self._headers(users, items), reason)
        # Most of a log's rows may be a guest's, or about no item, as a page view is.
        graded = self.feedback == Feedback.RATINGS
        for role, ids in (("user", users), ("item", items)):
            advice = f"Each row needs its {role}, also under a merged cell. Check {named(role)}."
            yield Rejection(is_empty(ids), f"the {role} is empty", advice, malformed=graded)
        errors = starting_with(users, SPREADSHEET_ERROR) | starting_with(items, SPREADSHEET_ERROR)
        yield Rejection(errors, "an id is a spreadsheet error", malformed=True)

    def _headers(self, users: Texts, items: Texts) -> Bools:
        labels, positions = self._columns.header.labels, self._columns.positions
        return repeated_headers(users, items, [labels[positions[own]] for own in ("user", "item")])

    def _check_quotes(self, block: Block) -> None:
        """Raise StrayQuote if a quoted cell of several lines holds what looks like a row."""
        width, rating = self._columns.header.width, self._columns.positions.get("rating")
        mark = re.escape(self._table.separator or "")
        cell = rf"[^{mark}\n]*"
        if rating is None or self.feedback == Feedback.EVENTS:  # Prose has spaces after commas.
            pattern = rf"\n[^\s{mark}]+({mark}[^\s{mark}]{cell}){{{width - 1}}}(\n|$)"
        else:
            # Trimming takes empty cells off the end of a row of tabs.
            after = rf"({mark}{cell}){{{max(0, min(2, width - 1) - rating)},{width - rating - 1}}}"
            pattern = rf"(?m)^({cell}{mark}){{{rating}}} *-?\d+([.,]\d+)? *{after}$"
        rows = np.flatnonzero(np.diff(block.lines, append=np.inf) > 1)
        columns = range(width) if width <= _WIDEST_PATTERN else ()
        found = np.any([matches(block.text(k).take(rows), pattern) for k in columns], axis=0)
        if found.any():
            raise StrayQuote(
                f"{block.file}, line {block.lines[rows[found.argmax()]]:,}: a quote is closed only "
                "in a later line, past whole rows. So each line was read as a row, and such quotes "
                "as text."
            )

    def _note_namesakes(self, items: Texts, role: str, details: Texts) -> None:
        """Where titles serve as ids, point out a title that has two years or two creators."""
        item, title = self._columns.positions["item"], self._columns.positions.get("title")
        by_name = title is None and plain_name(self._columns.header.labels[item]) in _NAMED_ITEMS
        if "namesakes" in self.notes or not (by_name or item == title):
            return
        pairs = pa.table({"title": items, "detail": details}).filter(~is_empty(details))
        distinct = pairs.group_by(["title", "detail"], use_threads=False).aggregate([])
        for name, detail in zip(*distinct.to_pydict().values(), strict=True):
            if (first := self._first_detail.setdefault((role, name), detail)) != detail:
                both = shortened(f"“{name}” of {first} and of {detail}")
                self.notes["namesakes"] = (
                    f"{both} count as one item, because titles serve as ids. To keep them "
                    f"apart, add a column of item ids or put the {role} in each title."
                )
                return


def read_rows(
    table: Table,
    columns: Columns,
    options: ReadOptions,
    monitor: Monitor,
    first_block_only: bool = False,
) -> RowReader:
    """Read a table's rows. If stray quotes enclose whole rows, start again with a row per line."""
    reader = RowReader(table, columns, options)
    try:
        reader.read(monitor, first_block_only)
    except StrayQuote as found:
        reader = RowReader(table, columns, options)
        reader.notes["quotes"] = str(found)
        reader.read(monitor, first_block_only, one_line=True)
    return reader


def _check_options(columns: Columns, options: ReadOptions) -> None:
    feedback, has_values = columns.feedback, "rating" in columns.positions
    has_values &= feedback != Feedback.EVENTS or columns.qualifiers.value is not None
    unused = {
        "scale": not has_values,
        "like_from": feedback == Feedback.COUNTS or not has_values,
        "event_weights": feedback != Feedback.EVENTS,
    }
    for name in unused:
        if unused[name] and getattr(options, name):
            raise SettingError(
                f"{named(name)} has no effect on {feedback}. Check {named('feedback')}."
            )
