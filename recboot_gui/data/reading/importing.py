"""The steps of an import in order: for the whole source, and for a preview of its start."""

from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.chunks import one_ahead
from recboot_gui.data.ratings import Feedback, Ratings, Scale
from recboot_gui.data.reading import doubts
from recboot_gui.data.reading.columns import find_columns
from recboot_gui.data.reading.describing import Describer
from recboot_gui.data.reading.finding import Finder
from recboot_gui.data.reading.grid import as_rows
from recboot_gui.data.reading.grouping import (
    group_by_user,
    keep_latest,
    keep_well_rated,
    usable_times,
)
from recboot_gui.data.reading.heading import CHOOSABLE
from recboot_gui.data.reading.options import NONE, ReadOptions, Source, named
from recboot_gui.data.reading.report import Preview, ReadReport, shortened
from recboot_gui.data.reading.roles import Columns
from recboot_gui.data.reading.rows import RowReader, StrayQuote
from recboot_gui.data.reading.scale import check_no_stray, find_scale
from recboot_gui.data.reading.table import Block, Splitting, Table, strings

PREVIEW_ROWS = 50
_ONE_VISITOR = (
    "These are one visitor's answers. To train on them, join them with many other people's, "
    "which also settles the scale."
)


def read_all(source: Source, options: ReadOptions, monitor: Monitor) -> tuple[Ratings, ReadReport]:
    with ExitStack() as stack:
        finder = Finder(source, options, stack, monitor)
        table, columns = as_rows(finder.ratings_table(), options)
        about = _describer(finder, columns)
        reader, _ = _read_rows(table, columns, options, monitor.part(0, 0.7))
        notes = [*_guesses(finder, columns), *reader.finish()]
        if reader.is_visit:
            notes.append(_ONE_VISITOR)
        else:
            _check_many_people(table, columns, reader)
        about.read_items(reader.items, monitor.part(0.7, 0.73))

        graded = reader.feedback == Feedback.RATINGS
        grouped = group_by_user(reader, monitor.part(0.73, 0.83))
        repeated = keep_latest(grouped, not graded, monitor.part(0.83, 0.93))
        minimums = options.min_user_ratings, options.min_item_ratings
        n_items = len(reader.items.ids)
        users, items = keep_well_rated(grouped, n_items, *minimums, monitor.part(0.93, 0.95))
        if users.sum() < 2 - reader.is_visit:
            raise DataError(
                f"Fewer than two users are left. Lower {named('min_user_ratings')} or "
                f"{named('min_item_ratings')}."
            )
        values = grouped.values
        if graded and options.scale is None:
            check_no_stray(values, *reader.largest)
        ratings = Ratings(
            name=finder.name,
            scale=_scale(values, reader, options, monitor),
            catalogue=about.catalogue(reader.items, items, monitor.part(0.95, 0.99)),
            user_ids=strings(reader.users.ids.filter(users)),
            starts=grouped.starts,
            items=grouped.items,
            values=values,
            times=usable_times(grouped.times, monitor),
            feedback=reader.feedback,
            attributes=about.attributes(reader.users, users, monitor.part(0.99, 1)),
        )
    option = "titles_encoding" if about.titles_file else "encoding"
    used = about.encoding if about.titles_file else table.encoding
    guess = None if getattr(options, option) else used
    notes += doubts.about_header(columns.heading)
    for role, own in () if reader.is_visit else (("user", reader.users), ("item", reader.items)):
        notes += doubts.about_ids(own.ids, role, reader.n_rows)
    if graded:
        notes += doubts.about_values(values, options)
        notes += doubts.about_likes(ratings, options, reader.largest[1])
    notes += doubts.about_encoding(ratings.catalogue.titles, guess, option)
    weights = ", ".join(f"{shortened(e.name)} {e.weight:g}" for e in reader.events.events())
    report = ReadReport(
        ratings_file=table.name,
        titles_file=about.titles_file,
        kept=ratings.n_ratings,
        repeated=repeated,
        not_rated=reader.not_rated,
        below_minimum=reader.n_rows - repeated - ratings.n_ratings,
        skipped=dict(reader.skipped),
        examples=tuple(reader.examples),
        notes=(*notes, *about.notes),
        feedback=reader.feedback,
        facts=(*[f"The events weigh: {weights}."] * bool(weights), *about.facts),
        other_files=about.other_files,
    )
    monitor.report("Read", 1.0)
    return ratings, report


def read_start(source: Source, options: ReadOptions) -> Preview:
    shown = Preview(options)
    with ExitStack() as stack:
        finder = Finder(source, options, stack)
        try:
            written = finder.ratings_table()
            shown = _layout_preview(finder, written, find_columns(written, options))
            table, columns = as_rows(written, options)
            if table.unpivoted:
                same = replace(
                    shown.options, **{role: getattr(options, role) for role in CHOOSABLE}
                )
                shown = replace(shown, options=replace(same, grid=True))
            about = _describer(finder, columns)
            reader, complete = _read_rows(table, columns, options, SILENT, first_block_only=True)
            shown = replace(shown, feedback=reader.feedback, events=reader.events.events())
            reader.check_readable()
            reader.settle()
            about.read_items(reader.items, SILENT)
            guesses = [*_guesses(finder, columns), *reader.events.notes()]
            shown = replace(
                shown,
                options=replace(shown.options, titles_encoding=about.encoding),
                titles_file=about.titles_file,
                titles=about.examples(reader.items),
                users_file=about.users_file,
                feedback=reader.feedback,
            )
            values = np.concatenate(reader.values)
            if reader.feedback == Feedback.RATINGS and (complete or np.ptp(values)):
                scale = _scale(
                    values, reader, options if complete else replace(options, like_from=None)
                )
                like_from = scale.like_from if options.like_from is None else options.like_from
                shown = replace(shown, scale=replace(scale, like_from=like_from))
            if complete:  # A small file can show every problem that importing would meet.
                read_all(source, options, SILENT)
            if shown.scale:
                guesses += doubts.about_values(values, options)
            shown = replace(shown, known_layout=not guesses, guesses=tuple(guesses))
        except DataError as error:
            shown = replace(shown, problem=str(error))
    return replace(shown, files=tuple(finder.choices), sheets=tuple(finder.sheets))


def _scale(
    values: Floats, reader: RowReader, options: ReadOptions, monitor: Monitor = SILENT
) -> Scale:
    if reader.feedback != Feedback.RATINGS:
        return Scale.of_log(values)
    if reader.is_visit and not np.ptp(values):
        only = float(values[0])
        return Scale(only - 1, only + 1, only)
    return find_scale(values, options, monitor)


def _describer(finder: Finder, columns: Columns) -> Describer:
    if columns.problem:
        raise DataError(columns.problem)
    return Describer(finder, columns)


def _guesses(finder: Finder, columns: Columns) -> list[str]:
    return [] if finder.has_standard_name else columns.guesses


def _check_many_people(table: Table, columns: Columns, reader: RowReader) -> None:
    if len(reader.users.ids) == 1:
        raise DataError(
            f"{table.name} holds one person's ratings only. An interview is learned from many "
            f"people's. If there are more, check {named('user')}."
        )
    # Any two words on a line would pass for a log.
    unsure = columns.guesses and "rating" not in columns.places
    if unsure and len(reader.items.ids) == reader.n_rows:
        raise DataError(
            f"{table.name} has no rating column, and is no log of likes either: no item occurs "
            f"twice. Check {named('separator')}, {named('user')} and {named('item')}."
        )


def _read_rows(
    table: Table,
    columns: Columns,
    options: ReadOptions,
    monitor: Monitor,
    first_block_only: bool = False,
) -> tuple[RowReader, bool]:
    """Return the rows read, and whether they are all of them."""
    title = columns.places.get("title")
    how = Splitting() if title is None else Splitting(False, columns.heading.width, (title,))

    def cut(block: Block) -> Block:
        column = cache(block.column)
        for place in columns.places.values():
            column(place)
        return replace(block, column=column)

    def read(how: Splitting, note: str = "") -> tuple[RowReader, bool]:
        reader = RowReader(table, columns, options, note)
        with ExitStack() as stack:
            blocks = stack.enter_context(closing(table.read(monitor, how)))
            if table.separator and not first_block_only:  # Cutting text takes half the time.
                blocks = stack.enter_context(closing(one_ahead(map(cut, blocks))))
            for block in blocks:
                if first_block_only and (reader.n_rows or reader.skipped):
                    return reader, False
                reader.add(block)
        return reader, True

    try:
        return read(how)
    except StrayQuote as found:
        return read(how._replace(one_line=True), str(found))


def _layout_preview(finder: Finder, table: Table, columns: Columns) -> Preview:
    heading = columns.heading
    guesses: dict[str, Any] = {} if columns.problem else dict.fromkeys(CHOOSABLE, NONE)
    guesses |= {role: place + 1 for role, place in columns.places.items() if role in CHOOSABLE}
    if columns.feedback != Feedback.RATINGS and not columns.problem:
        guesses["feedback"] = columns.feedback.value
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
