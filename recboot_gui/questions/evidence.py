"""What people have said: one person's answers, and many people's as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.ratings import Answer

NO_ITEM = -1  # Fills the unused places of a row of items.

Choice = str | tuple[str, str]  # On the opening screen: a topic, or an attribute with a value.


@dataclass(frozen=True)
class Evidence:
    """All that one person has said.

    It does not record whether an answer was asked for or volunteered, so no predictor can treat
    the two differently.
    """

    answers: Mapping[int, Answer] = field(default_factory=dict)  # In the order first given.
    ratings: Mapping[int, float] = field(default_factory=dict)  # Of the answers that were graded.
    topics: tuple[str, ...] = ()
    attributes: Mapping[str, str] = field(default_factory=dict)
    avoided: tuple[str, ...] = ()  # Topics that were turned down.

    @property
    def choices(self) -> dict[Choice, Answer]:
        """What was marked on the opening screen."""
        marked: list[Choice] = [*self.topics, *self.attributes.items()]
        return {**dict.fromkeys(marked, Answer.LIKE), **dict.fromkeys(self.avoided, Answer.DISLIKE)}

    @cached_property
    def batch(self) -> "EvidenceBatch":
        """The same, as a batch of one person."""
        return EvidenceBatch.stacked([self])

    def items_with(self, answer: Answer) -> list[int]:
        return [item for item, given in self.answers.items() if given == answer]

    def with_answer(self, item: int, answer: Answer, rating: float | None = None) -> "Evidence":
        ratings = {other: value for other, value in self.ratings.items() if other != item}
        if rating is not None:
            ratings[item] = rating
        return replace(self, answers={**self.answers, item: answer}, ratings=ratings)


@dataclass(frozen=True, eq=False)
class EvidenceBatch:
    """What many people have said, a row for each. Policies, predictors and lists all take this.

    A row holds a person's answers in the order given. Any place may be empty: its item is then
    NO_ITEM, its answer UNKNOWN and its rating NaN.
    """

    items: Ints  # int32 (people, places)
    answers: Ints  # int8 (people, places)
    ratings: Floats  # float64 (people, places): NaN where the answer was not graded
    choices: tuple[Choice, ...]
    marks: Ints  # int8 (people, choices): LIKE if chosen or told, DISLIKE if turned down

    @classmethod
    def of(cls, items: Ints, answers: Ints) -> "EvidenceBatch":
        """Return people who skipped the opening screen and gave these plain answers.

        `answers` is (people, count). `items` has that shape too, or is one row for everyone.
        """
        return cls(
            np.broadcast_to(items, answers.shape).astype(np.int32),
            answers.astype(np.int8),
            np.full(answers.shape, np.nan),
            (),
            np.empty((len(answers), 0), np.int8),
        )

    @classmethod
    def of_marks(cls, choices: Sequence[Choice], marks: Ints) -> "EvidenceBatch":
        """Return people who have filled in the opening screen, and answered nothing yet."""
        return replace(cls.of(marks[:, :0], marks[:, :0]), choices=tuple(choices), marks=marks)

    @classmethod
    def stacked(cls, people: Sequence[Evidence]) -> "EvidenceBatch":
        """Return a row for each of these people, who must have marked the same choices."""
        shape = len(people), max(len(each.answers) for each in people)
        items, answers = np.full(shape, NO_ITEM, np.int32), np.full(shape, Answer.UNKNOWN, np.int8)
        ratings = np.full(shape, np.nan)
        for row, own in enumerate(people):
            given = row, slice(len(own.answers))
            items[given] = np.fromiter(own.answers, np.int32)
            answers[given] = np.fromiter(own.answers.values(), np.int8)
            if own.ratings:
                ratings[given] = [own.ratings.get(item, np.nan) for item in own.answers]
        choices = people[0].choices
        marks = np.tile(np.fromiter(choices.values(), np.int8), (len(people), 1))
        return cls(items, answers, ratings, tuple(choices), marks)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, rows: Ints | Bools | slice) -> "EvidenceBatch":
        tables = self.items[rows], self.answers[rows], self.ratings[rows]
        return EvidenceBatch(*tables, self.choices, self.marks[rows])

    @cached_property
    def counts(self) -> Ints:
        """How many answers each person has given."""
        counts: Ints = np.count_nonzero(self.items != NO_ITEM, axis=1)
        return counts

    def person(self, row: int) -> Evidence:
        said = zip(self.items[row].tolist(), self.answers[row], self.ratings[row], strict=True)
        given = [each for each in said if each[0] != NO_ITEM]
        marks = dict(zip(self.choices, self.marks[row].tolist(), strict=True))
        chosen = [choice for choice, mark in marks.items() if mark == Answer.LIKE]
        return Evidence(
            topics=tuple(each for each in chosen if isinstance(each, str)),
            attributes=dict(each for each in chosen if isinstance(each, tuple)),
            avoided=tuple(str(each) for each, mark in marks.items() if mark == Answer.DISLIKE),
            answers={item: Answer(answer) for item, answer, _ in given},
            ratings={item: float(rating) for item, _, rating in given if not np.isnan(rating)},
        )

    def only(self, kept: Bools) -> "EvidenceBatch":
        """Empty the unmarked places. `kept` may be narrower than the rows, which cuts them off."""
        width = kept.shape[1]
        return replace(
            self,
            items=np.where(kept, self.items[:, :width], np.int32(NO_ITEM)),
            answers=np.where(kept, self.answers[:, :width], np.int8(Answer.UNKNOWN)),
            ratings=np.where(kept, self.ratings[:, :width], np.nan),
        )

    def first(self, counts: Ints) -> "EvidenceBatch":
        """Return each person after their first `counts` answers; −1 is before the opening."""
        marks = np.where(counts[:, None] < 0, np.int8(Answer.UNKNOWN), self.marks)
        return replace(self.only(np.arange(counts.max(initial=0)) < counts[:, None]), marks=marks)

    def with_answers(self, items: Ints, answers: Ints, ratings: Floats) -> "EvidenceBatch":
        """Add more answers, each (people, count), and move the empty places to the rows' ends."""
        tables = [
            np.hstack((old, new.astype(old.dtype)))
            for old, new in ((self.items, items), (self.answers, answers), (self.ratings, ratings))
        ]
        empty = tables[0] == NO_ITEM
        if empty.any():
            order = np.argsort(empty, axis=1, kind="stable")[:, : (~empty).sum(axis=1).max()]
            tables = [np.take_along_axis(table, order, axis=1) for table in tables]
        return replace(self, items=tables[0], answers=tables[1], ratings=tables[2])

    def distinct(self) -> tuple["EvidenceBatch", Ints]:
        """Return each distinct row once, and every person's place among those rows."""
        parts = [self.counts[:, None], self.marks, len(Answer) * self.items + self.answers]
        if not np.isnan(self.ratings).all():
            parts.append(self.ratings.astype(np.float32).view(np.int32))
        keys = np.hstack(parts, dtype=np.int32)
        as_bytes = keys.view(np.dtype((np.void, keys.strides[0]))).ravel()
        _, firsts, places = np.unique(as_bytes, return_index=True, return_inverse=True)
        return self[firsts], places

    def marks_of(self, choices: Sequence[Choice]) -> Ints:
        """Return (people, these choices), with UNKNOWN for any that this batch does not have."""
        columns = {choice: column for column, choice in enumerate(self.choices)}
        unmarked = np.full((len(self), 1), Answer.UNKNOWN, np.int8)
        return np.hstack((self.marks, unmarked))[:, [columns.get(each, -1) for each in choices]]


def padded(rows: Sequence[Sequence[int]]) -> Ints:
    """Return rows of items as one table, filled up with NO_ITEM."""
    table = np.full((len(rows), max(map(len, rows), default=0)), NO_ITEM, np.int32)
    for own, items in zip(table, rows, strict=True):
        own[: len(items)] = items
    return table


def marked_columns(marked: Bools) -> Ints:
    """Return int32 (rows, most marks in a row): each row's marked columns, then −1."""
    order = np.argsort(~marked, axis=1, kind="stable")[:, : marked.sum(axis=1).max(initial=0)]
    return np.where(np.take_along_axis(marked, order, axis=1), order, -1).astype(np.int32)
