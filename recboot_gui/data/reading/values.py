"""Each row's value: a rating, a count, or the weight of an event. A reversal's is negative."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow.compute as pc

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.chunks import mapped_copy
from recboot_gui.data.ratings import Feedback
from recboot_gui.data.reading.aggregation import Total, sums
from recboot_gui.data.reading.cells import Column, as_text, is_empty, mask
from recboot_gui.data.reading.feedback import (
    DISLIKE,
    EventWeigher,
    rating_events,
    yes_and_no_as_digits,
)
from recboot_gui.data.reading.names import plain_name, role_of
from recboot_gui.data.reading.numbers import RatingParser, are_negative, parse_counts, parse_numbers
from recboot_gui.data.reading.options import LARGEST_RATING, ReadOptions, named
from recboot_gui.data.reading.qualifiers import LABEL, VALUE
from recboot_gui.data.reading.rejected_rows import RejectedRows, Rejection
from recboot_gui.data.reading.roles import Columns
from recboot_gui.data.reading.scale import like_mark, usual_range
from recboot_gui.data.reading.table import Block, Table
from recboot_gui.data.reading.void_orders import VoidOrders

VOID = "the order was cancelled, returned or failed"
_NO_LIKE = "the value is 0 or less, which is no like"


class ValueReader:
    """Collects the values of a table's rows, and rejects the rows that have none."""

    def __init__(
        self, table: Table, columns: Columns, options: ReadOptions, rejected: RejectedRows
    ) -> None:
        self._column, self._beside = columns.positions.get("rating"), columns.qualifiers
        self._feedback, self._options, self._rejected = columns.feedback, options, rejected
        self._parser = RatingParser(
            options.decimal, table.separator in (None, ","), columns.feedback == Feedback.COUNTS
        )
        label = "" if self._column is None else columns.header.labels[self._column]
        self._likes_are_counts = self._feedback == Feedback.LIKES and role_of(label) == "count"
        self._quantity = self._column if self._likes_are_counts else self._beside.quantity
        self._is_opinion = plain_name(label) in ("like", "liked")  # Its no is a dislike.
        self._is_label = self._feedback == Feedback.LIKES and bool(
            LABEL.fullmatch(plain_name(label))
        )
        self._is_event_value = bool(VALUE.fullmatch(plain_name(label)))
        self._void_orders = VoidOrders(columns)
        self.wants_void = False  # Keep the lines of void orders, and not the others.
        self.has_negative_amounts = False
        self._rated: list[tuple[Floats, Ints, Floats]] = []  # A block, rows of it, their ratings.
        self._has_reversals = False
        self.events = EventWeigher(options, with_values=self._beside.value is not None)
        self.blocks: list[Floats] = []  # float32

    def add(self, block: Block, keep: Bools) -> Floats:
        """Unmark in `keep` the rows without a value, and return the values of the others."""
        void, returns = self._void_orders.lines(block)
        returns |= self._paid_back(block)
        if void.any():  # A return with a row of its own stays until it meets its purchase.
            void &= ~(returns | self._negative_counts(block))
        self._rejected.remove(block, keep, self._ruled_out(block, void))
        values: Floats
        if self._column is None:
            values = np.ones(len(keep))
        elif self._feedback == Feedback.EVENTS:
            values = self._weights(block, block.column(self._column), keep)
        else:
            values = self._numbers(block, block.column(self._column), keep)
        if returns.any():
            values = np.where(returns & self._purchases(values), -np.abs(values), values)
        if self._quantity is not None:
            values = self._times_quantity(values, parse_counts(block.column(self._quantity)))
        values = values[keep]
        if len(values):
            self.blocks.append(mapped_copy(values.astype(np.float32)))
            self._note_ratings(block, keep)
        return values

    def finish(self) -> None:
        """Raise what only the whole table can tell, and make dislikes of low ratings in a log."""
        self._parser.finish()
        if self._rated:
            given = np.concatenate([ratings for _, _, ratings in self._rated])
            like_from = self._options.like_from
            if like_from is None:
                like_from = like_mark(*(self._options.scale or usual_range(given)))
            for weights, rows, ratings in self._rated:
                weights[rows[ratings < like_from]] = DISLIKE
        self._has_reversals = any(own.min() < 0 for own in self.blocks)

    def total(self) -> Total:
        """Return the way to add up a pair's rows in this log."""
        if self._feedback == Feedback.LIKES and self._quantity is not None:
            return _rows_not_returned
        if self._feedback == Feedback.COUNTS or not self._has_reversals:
            return sums
        from recboot_gui.data.reading.reversals import net_weights  # Slow: it imports numba.

        return partial(net_weights, purchase=self.events.weight_of_kind("purchase") or 1)

    def _paid_back(self, block: Block) -> Bools:
        if self._beside.amount is None:
            return np.zeros(len(block.lines), bool)
        negative = are_negative(block.column(self._beside.amount))
        self.has_negative_amounts |= bool(negative.any())
        return negative

    def _negative_counts(self, block: Block) -> Bools:
        column = self._column if self._feedback == Feedback.COUNTS else self._quantity
        if column is None:
            return np.zeros(len(block.lines), bool)
        return are_negative(block.column(column))

    def _ruled_out(self, block: Block, void: Bools) -> Iterator[Rejection]:
        beside = self._beside
        yield Rejection(void != self.wants_void, VOID)
        if beside.label is not None:
            labels = parse_numbers(yes_and_no_as_digits(block.column(beside.label)))
            yield Rejection(labels <= 0, _NO_LIKE)
        if beside.event is not None and self._column is not None:
            events = block.text(beside.event)
            others = ~rating_events(events) & ~is_empty(events)
            if not self._is_event_value:  # A column named for ratings holds one if it is filled.
                ratings = block.column(self._column)
                others &= is_empty(ratings) | (parse_numbers(ratings) == 0)
            yield Rejection(others, "the event is no rating")

    def _weights(self, block: Block, events: Column, keep: Bools) -> Floats:
        weights, empty = np.ones(len(keep)), _empty(events)
        filled = keep & ~empty.rows
        weights[filled] = self.events.weigh(as_text(events).filter(filled))
        if (column := self._beside.value) is not None:
            negative = (parse_numbers(block.column(column)) < 0) & (weights > 0)
            negative &= ~rating_events(as_text(events))  # Their scale may reach below zero.
            weights[negative] = np.where(self._purchases(weights), -weights, DISLIKE)[negative]
        self._rejected.remove(block, keep, [empty, Rejection(weights == 0, None)])
        return weights

    def _purchases(self, weights: Floats) -> Bools:
        """Mark the purchases and their refunds. Without events, that is all but the dislikes."""
        marks: Bools = weights > DISLIKE
        if self._feedback == Feedback.EVENTS:
            marks = np.abs(weights) == self.events.weight_of_kind("purchase")
        return marks

    def _times_quantity(self, weights: Floats, counts: Floats) -> Floats:
        """Weigh purchases by their quantity, so that a part of one can be sent back."""
        counted = self._purchases(weights) & (np.abs(counts) <= LARGEST_RATING) & (counts != 0)
        sign = np.where((weights < 0) | (counts < 0), -1, 1)
        return np.where(counted, sign * np.abs(weights * counts), weights)

    def _note_ratings(self, block: Block, keep: Bools) -> None:
        """Which ratings among the events are low is known only once all of them are."""
        if self._column is not None and self._beside.value is not None:
            ratings = parse_numbers(block.column(self._beside.value))[keep]
            rows = np.flatnonzero(
                rating_events(block.text(self._column))[keep] & ~np.isnan(ratings)
            )
            if len(rows):
                self._rated.append((self.blocks[-1], rows, ratings[rows]))

    def _numbers(self, block: Block, column: Column, keep: Bools) -> Floats:
        is_like = self._feedback == Feedback.LIKES
        cells = yes_and_no_as_digits(column) if is_like else column
        # Ratings are stored as float32, and meet the options' values with the same rounding.
        with np.errstate(over="ignore"):
            numbers = self._parser.parse(cells, block.file, block.lines).astype(np.float32)
        self._rejected.remove(block, keep, self._faults_of_numbers(column, numbers))
        if is_like:
            return np.where(self._dislikes(numbers), DISLIKE, 1.0)
        for position in self._beside.returned:
            returned = np.abs(np.nan_to_num(parse_counts(block.column(position))))
            numbers = numbers - np.minimum(returned, numbers.clip(0))
        return numbers

    def _dislikes(self, numbers: Floats) -> Bools:
        """A label of 0 is no like, as for a title that was shown and not clicked. -1 says more."""
        if not self._is_label or self._options.like_from is not None:
            return np.zeros(len(numbers), bool)
        return numbers <= 0 if self._is_opinion else numbers < 0

    def _faults_of_numbers(self, column: Column, numbers: Floats) -> Iterator[Rejection]:
        options, is_like = self._options, self._feedback == Feedback.LIKES
        if (marker := options.not_rated) is not None:
            number = self._parser.value_of(marker) if isinstance(marker, str) else marker
            same_text = pc.equal(pc.utf8_lower(as_text(column)), str(marker).strip().lower())
            yield Rejection((numbers == float(number)) | mask(same_text), None)
        yield (empty := _empty(column))
        if not (is_like and options.feedback and options.like_from is None):
            reason = "the rating is not a number"
            yield Rejection(np.isnan(numbers), reason, empty.advice, malformed=True)
        low, high = np.array(options.scale or (-LARGEST_RATING, LARGEST_RATING), np.float32)
        reason, advice = "the rating is outside the scale", f"Check {named('scale')}."
        yield Rejection((numbers < low) | (numbers > high), reason, advice)
        if is_like and options.like_from is not None:
            yield Rejection(numbers < np.float32(options.like_from), None)
        elif self._feedback != Feedback.RATINGS:
            # A negative count is a return, which stays until it meets its purchase.
            may_return = self._likes_are_counts or not is_like
            none = numbers == 0 if may_return else numbers <= 0
            yield Rejection(none & ~self._dislikes(numbers), _NO_LIKE)


def _rows_not_returned(quantities: Floats, firsts: Ints, times: Ints | None) -> Floats:
    """Count each pair's purchases, unless all that was bought came back."""
    return sums((quantities > 0).astype(np.float32), firsts, times) * (
        sums(quantities, firsts, times) > 0
    )


def _empty(column: Column) -> Rejection:
    return Rejection(is_empty(column), "the rating is empty", f"Check {named('rating')}.")
