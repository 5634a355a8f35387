"""Visits from an answer log, as RecBoot wrote it or as a spreadsheet has saved it again."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Scale
from recboot_gui.data.reading.feedback import YES
from recboot_gui.data.reading.names import plain_name
from recboot_gui.data.reading.numbers import RatingParser
from recboot_gui.data.reading.options import LARGEST_RATING
from recboot_gui.data.reading.report import shortened
from recboot_gui.data.reading.scale import as_written
from recboot_gui.data.reading.table import Block, Row, Table
from recboot_gui.data.reading.times import TimeParser
from recboot_gui.data.visits.answer_log import HEADER
from recboot_gui.data.visits.records import GivenAnswer
from recboot_gui.data.visits.visit import Interner, Visit

_NEEDED = {"visit", "item", "answer", "asked"}
_NUMBERS = ("order", "rating", "lowest", "highest", "like_from")
_DECIMAL_ID = re.compile(r"^(-?\d+)[.,]0$")
_DISARMED = re.compile(r"^'(?=\s*[=+\-@])")


class _Entry(NamedTuple):
    """A row of the log, with the columns of `HEADER`."""

    visit: str
    date: str
    order: float | None
    item: str
    title: str
    answer: str
    asked: str
    finished: str
    rating: float | None
    lowest: float | None
    highest: float | None
    like_from: float | None


@dataclass
class _Gathered:
    """A visit's rows so far. They may lie anywhere in a log that has been sorted."""

    first: _Entry
    topics: dict[str, str] = field(default_factory=dict)
    answers: dict[str, tuple[float, GivenAnswer]] = field(default_factory=dict)


def log_header(table: Table) -> Row | None:
    """Return the row that names an answer log's columns, or None for any other table."""
    return next((row for row in table.top() if set(map(plain_name, row.cells)) >= _NEEDED), None)


def logged_visits(table: Table, monitor: Monitor) -> list[Visit]:
    if not (header := log_header(table)):
        raise DataError(f"{table.name} is neither a file of visits nor an answer log.")
    gathered: dict[str, _Gathered] = {}
    titles: dict[str, str] = {}
    intern = Interner()
    for line, entry in _entries(table, header, monitor):
        word, item = entry.answer.lower(), _DISARMED.sub("", entry.item)
        title = _DISARMED.sub("", entry.title)
        if word in ("", "answer") or entry.visit.startswith("#"):
            continue  # A blank row, a total, a comment, or the header of a log that was joined on.
        if not entry.visit:
            raise DataError(f"{table.name}, line {line:,}, names no visit.")
        own = gathered.get(entry.visit) or gathered.setdefault(entry.visit, _Gathered(entry))
        if word in ("prefer", "avoid"):
            own.topics[title] = word
        elif word in ("like", "dislike", "unknown") and item:
            given = GivenAnswer(item, word, entry.rating, entry.asked.lower() in YES)  # type: ignore[arg-type]
            own.answers[intern(item)] = entry.order or 0, intern(given)
            titles.setdefault(item, title)
        else:
            raise DataError(
                f"{table.name}, line {line:,}, has the item “{shortened(item)}” and the answer "
                f"“{shortened(entry.answer)}”. An item needs like, dislike or unknown, and a topic "
                "prefer or avoid."
            )
    days = _days({own.first.date for own in gathered.values()}, table.name)
    return [_visit(own, days.get(own.first.date, ""), titles) for own in gathered.values()]


def _entries(table: Table, header: Row, monitor: Monitor) -> Iterator[tuple[int, _Entry]]:
    labels = list(map(plain_name, header.cells))
    parser = RatingParser(None, table.separator in (None, ","), counts=False)

    def cells(block: Block, name: str) -> list[object]:
        if plain_name(name) not in labels:
            return [None if name in _NUMBERS else ""] * len(block.lines)
        position = labels.index(plain_name(name))
        if name not in _NUMBERS:
            texts = block.text(position).to_pylist()
            # A topic has no item, so pandas takes the ids for decimals, and saves 12 as 12.0.
            ids = filter(None, compress(texts, block.lines > header.line))
            if name == "item" and all(map(_DECIMAL_ID.fullmatch, ids)):
                return [_DECIMAL_ID.sub(r"\1", each) for each in texts]
            return list(texts)
        values = parser.parse(block.column(position), block.file, block.lines)
        distinct, places = np.unique(values, return_inverse=True)
        numbers = [as_written(each) if abs(each) <= LARGEST_RATING else None for each in distinct]
        return [numbers[place] for place in places.tolist()]

    for block in table.read(monitor):
        rows = zip(*(cells(block, name) for name in HEADER), strict=True)
        for line, row in zip(block.lines.tolist(), rows, strict=True):
            if line > header.line:
                yield line, _Entry._make(row)


def _days(dates: set[str], name: str) -> dict[str, str]:
    """Return the dates in ISO form, however a spreadsheet spelled them; none if that is unclear."""
    written, parser = sorted(dates - {""}), TimeParser(None)
    if not written:
        return {}
    try:
        parser.add(pa.array(written), name, np.arange(len(written)))
        times, doubts = parser.finish()
    except DataError:
        return {}
    if not times or doubts:
        return {}
    days = np.concatenate(times).astype("datetime64[ms]").astype("datetime64[D]")
    return dict(zip(written, map(str, days), strict=True))


def _visit(own: _Gathered, day: str, titles: dict[str, str]) -> Visit:
    first = own.first
    low, high, like_from = first.lowest, first.highest, first.like_from
    stated = low is not None and high is not None and like_from is not None
    return Visit(
        id=first.visit,
        day=day,
        topics=tuple(topic for topic, word in own.topics.items() if word == "prefer"),
        avoided=tuple(topic for topic, word in own.topics.items() if word == "avoid"),
        answers=tuple(given for _, given in sorted(own.answers.values(), key=lambda pair: pair[0])),
        titles=titles,
        scale=Scale(low, high, like_from) if stated else None,  # type: ignore[arg-type]
        finished=first.finished.lower() in YES,
    )
