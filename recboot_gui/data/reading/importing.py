"""The steps of an import in order: for the whole source, and for a preview of its start."""

from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.reading.columns import CHOOSABLE, Columns, find_columns
from recboot_gui.data.reading.doubts import (
    doubts_about_encoding,
    doubts_about_header,
    doubts_about_ids,
    doubts_about_likes,
    doubts_about_unrated,
)
from recboot_gui.data.reading.finding import Finder
from recboot_gui.data.reading.grouping import (
    group_by_user,
    keep_latest,
    keep_well_rated,
    usable_times,
)
from recboot_gui.data.reading.options import NONE, ReadOptions, Source, named
from recboot_gui.data.reading.report import Preview, ReadReport, shortened
from recboot_gui.data.reading.rows import RowReader
from recboot_gui.data.reading.scale import check_no_stray, find_scale
from recboot_gui.data.reading.table import Table, Texts
from recboot_gui.data.reading.titles import Details, make_catalogue, read_titles

PREVIEW_ROWS = 50
_PREVIEW_TITLES = 8
_IDS_AT_ONCE = 50_000


def read_all(source: Source, options: ReadOptions, monitor: Monitor) -> tuple[Ratings, ReadReport]:
    with ExitStack() as stack:
        finder = Finder(source, options, stack, monitor)
        table = finder.ratings_table()
        columns = find_columns(table, options)
        finder.titles_file()  # A wrong path should not wait until the ratings are read.
        reader, _ = _read_rows(table, columns, options, monitor.part(0, 0.75))
        notes = reader.finish()
        titles = _Titles(finder, columns, reader, monitor.part(0.75, 0.78))

    if len(reader.users.ids) == 1:
        raise DataError(
            f"{table.name} holds one person's ratings only. An interview is learned from many "
            f"people's. If there are more, check {named('user')}."
        )
    grouped = group_by_user(reader, monitor.part(0.78, 0.88))
    repeated = keep_latest(grouped, monitor.part(0.88, 0.98))
    minimums = options.min_user_ratings, options.min_item_ratings
    users, items = keep_well_rated(grouped, len(reader.items.ids), *minimums, monitor.part(0.98, 1))
    if users.sum() < 2:
        raise DataError(
            f"Fewer than two users are left. Lower {named('min_user_ratings')} or "
            f"{named('min_item_ratings')}."
        )
    if options.scale is None:
        check_no_stray(grouped.values, *reader.largest)
    details = {role: list(compress(texts, items)) for role, texts in titles.details.items()}
    ratings = Ratings(
        name=finder.name,
        catalogue=make_catalogue(_strings(reader.items.ids.filter(items)), details, monitor),
        scale=find_scale(grouped.values, options, monitor),
        user_ids=_strings(reader.users.ids.filter(users)),
        starts=grouped.starts,
        items=grouped.items,
        values=grouped.values,
        times=usable_times(grouped.times, monitor),
    )
    option, used = (
        ("titles_encoding", titles.encoding) if titles.file else ("encoding", table.encoding)
    )
    guess = None if getattr(options, option) else used
    report = ReadReport(
        ratings_file=table.name,
        titles_file=titles.file,
        kept=ratings.n_ratings,
        repeated=repeated,
        not_rated=reader.not_rated,
        below_minimum=reader.n_rows - repeated - ratings.n_ratings,
        skipped=dict(reader.skipped),
        examples=tuple(reader.examples),
        notes=(
            *notes,
            *doubts_about_header(columns.heading),
            *doubts_about_ids(reader.users.ids, "user", reader.n_rows),
            *doubts_about_ids(reader.items.ids, "item", reader.n_rows),
            *doubts_about_unrated(ratings.values, options),
            *doubts_about_likes(ratings, options, reader.largest[1]),
            *doubts_about_encoding(ratings.catalogue.titles, guess, option),
            *titles.notes(ratings.catalogue),
        ),
    )
    monitor.report("Read", 1.0)
    return ratings, report


def read_start(source: Source, options: ReadOptions) -> Preview:
    shown = Preview(options)
    with ExitStack() as stack:
        finder = Finder(source, options, stack)
        try:
            table = finder.ratings_table()
            columns = find_columns(table, options)
            shown = _layout_preview(finder, table, columns)
            reader, complete = _read_rows(table, columns, options, SILENT, first_block_only=True)
            reader.check_readable()
            reader.items.flush()
            values = np.concatenate(reader.values)
            titles = _Titles(finder, columns, reader, SILENT)
            shown = replace(
                shown,
                options=replace(shown.options, titles_encoding=titles.encoding),
                titles_file=titles.file,
                titles=titles.examples(reader.items.ids),
            )
            if complete or np.ptp(values):
                whole = options if complete else replace(options, like_from=None)
                scale = find_scale(values, whole)
                like_from = scale.like_from if options.like_from is None else options.like_from
                shown = replace(shown, scale=replace(scale, like_from=like_from))
            if complete:  # A small file can show every problem that importing would meet.
                read_all(source, options, SILENT)
            named_well = not columns.assumed or finder.has_standard_name
            shown = replace(
                shown, known_layout=named_well and not doubts_about_unrated(values, options)
            )
        except DataError as error:
            shown = replace(shown, problem=str(error))
    return replace(shown, files=tuple(finder.choices), sheets=tuple(finder.sheets))


def _read_rows(
    table: Table,
    columns: Columns,
    options: ReadOptions,
    monitor: Monitor,
    first_block_only: bool = False,
) -> tuple[RowReader, bool]:
    """Return the rows read, and whether they are all of them."""
    if columns.problem:
        raise DataError(columns.problem)
    reader = RowReader(table, columns, options)
    with closing(table.blocks()) as blocks:
        for block in blocks:
            if first_block_only and (reader.n_rows or reader.skipped):
                return reader, False
            monitor.report(f"Reading {table.name}", block.done)
            reader.add(block)
    return reader, True


def _layout_preview(finder: Finder, table: Table, columns: Columns) -> Preview:
    heading = columns.heading
    guesses: dict[str, Any] = {} if columns.problem else {"time": NONE, "title": NONE}
    guesses |= {role: place + 1 for role, place in columns.places.items() if role in CHOOSABLE}
    options = replace(
        finder.options,
        file=finder.chosen_file,
        sheet=table.sheet,
        separator=table.separator,
        encoding=table.encoding,
        header=heading.names is not None,
        **guesses,
    )
    rows = heading.rows[:PREVIEW_ROWS]
    width = max([heading.width, *(len(row.cells) for row in rows)])
    return Preview(
        options,
        columns=(*heading.labels, *(f"Column {k + 1}" for k in range(heading.width, width))),
        rows=tuple((*map(shortened, row.cells), *[""] * (width - len(row.cells))) for row in rows),
        lines=tuple(row.line for row in rows),
    )


class _Titles:
    """The rated items' details. A file that was only found nearby may fail without harm."""

    def __init__(self, finder: Finder, columns: Columns, reader: RowReader, monitor: Monitor):
        options = finder.options
        self.details: Details = reader.items.details
        self.file, self.encoding, self._failure = "", options.titles_encoding, ""
        self._ragged_line: int | None = None
        file = finder.titles_file()
        if file is None or ("title" in self.details and options.titles is None):
            return
        item_column = columns.heading.labels[columns.places["item"]]
        try:
            found, self.encoding, self._ragged_line = read_titles(
                file, reader.items.ids, item_column, options, monitor
            )
            self.details, self.file = self.details | found, file.name
        except DataError as error:
            if options.titles is not None or options.titles_encoding is not None:
                raise
            self._failure = f"Titles were left out: {error}"

    def notes(self, catalogue: Catalogue) -> list[str]:
        untitled = catalogue.titles.count("")
        if self.file and untitled:
            note = f"{self.file} has no title for {untitled:,} of {len(catalogue):,} rated items."
            if self._ragged_line:
                note += (
                    f" Rows with too many cells, such as line {self._ragged_line:,}, were left "
                    "out: a title that holds the separator needs quotes."
                )
            return [note]
        return [self._failure] if self._failure else []

    def examples(self, ids: Texts) -> tuple[str, ...]:
        """Accented titles come first, because they show whether the encoding is right."""
        filed = self.details.get("title", [])
        items = sorted(compress(range(len(filed)), filed), key=lambda item: filed[item].isascii())
        items = items[:_PREVIEW_TITLES]
        details = {role: [texts[item] for item in items] for role, texts in self.details.items()}
        catalogue = make_catalogue([ids[item].as_py() for item in items], details, SILENT)
        return tuple(map(catalogue.label, range(len(items))))


def _strings(texts: Texts) -> tuple[str, ...]:
    pieces = (texts[start : start + _IDS_AT_ONCE] for start in range(0, len(texts), _IDS_AT_ONCE))
    return tuple(text for piece in pieces for text in piece.to_pylist())
