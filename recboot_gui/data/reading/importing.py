"""The steps of an import in order: for the whole source, and for a preview of its start."""

from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import numpy as np

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.item_order import id_order
from recboot_gui.data.ratings import Feedback, Ratings, Scale
from recboot_gui.data.reading import import_warnings
from recboot_gui.data.reading.aggregation import k_core, merge_repeats
from recboot_gui.data.reading.cells import strings
from recboot_gui.data.reading.columns import find_columns
from recboot_gui.data.reading.finding import Finder
from recboot_gui.data.reading.grid import long_form
from recboot_gui.data.reading.header import CHOOSABLE
from recboot_gui.data.reading.metadata import MetadataReader
from recboot_gui.data.reading.options import NONE, ReadOptions, Source, named
from recboot_gui.data.reading.report import Preview, ReadReport, shortened
from recboot_gui.data.reading.roles import Columns
from recboot_gui.data.reading.rows import RowReader, read_rows
from recboot_gui.data.reading.scale import check_no_outlier, find_scale
from recboot_gui.data.reading.table import Table

PREVIEW_ROWS = 50
_ONE_VISITOR = "These are one visitor's answers. To train on them, join many people's."


def read_all(source: Source, options: ReadOptions, monitor: Monitor) -> tuple[Ratings, ReadReport]:
    """Find the table, assign roles, validate the rows, merge repeats and build the catalogue."""
    with ExitStack() as stack:
        finder = Finder(source, options, stack, monitor)
        table, columns = long_form(finder.ratings_table(), options)
        metadata = _metadata_reader(finder, columns)
        reader = read_rows(table, columns, options, monitor.part(0, 0.7))
        rows, notes = reader.finish(monitor.part(0.7, 0.8))
        notes = [*_guesses(finder, table, columns), *notes]
        if reader.is_visit:
            notes.append(_ONE_VISITOR)
        else:
            _check_many_people(table, columns, reader)
        metadata.read_items(reader.items, monitor.part(0.8, 0.83))

        graded = reader.feedback == Feedback.RATINGS
        order = id_order(strings(reader.items.ids))
        rows.renumber(order)
        # A visit that was downloaded twice does not like its titles twice as much.
        add_up = not graded and not (reader.feedback == Feedback.LIKES and reader.downloads.found)
        merge_repeats(rows, add_up, monitor.part(0.83, 0.93))
        repeated = reader.n_rows - len(rows.values)
        minimums = options.min_user_ratings, options.min_item_ratings
        users, items = k_core(rows, *minimums, monitor.part(0.93, 0.95))
        if users.sum() < 2 - reader.is_visit:
            raise DataError(
                f"Fewer than two users are left. Lower {named('min_user_ratings')} or "
                f"{named('min_item_ratings')}."
            )
        values, times = rows.values, rows.times
        stated, assumed = reader.downloads.scale(values) if graded else (None, [])
        notes += assumed
        if graded and not stated and options.scale is None:
            check_no_outlier(values, *reader.largest)
        ratings = Ratings(
            name=finder.name,
            scale=stated or (find_scale(values, options) if graded else Scale.of_log(values)),
            catalogue=metadata.catalogue(reader.items, order[items], monitor.part(0.95, 0.99)),
            user_ids=strings(reader.users.ids.filter(users)),
            starts=rows.starts,
            items=rows.items,
            values=values,
            times=times if times is not None and times.min() < times.max() else None,
            feedback=reader.feedback,
            attributes=metadata.attributes(reader.users, users, monitor.part(0.99, 1)),
        )
    option = "titles_encoding" if metadata.titles_file else "encoding"
    used = metadata.encoding if metadata.titles_file else table.encoding
    guess = None if getattr(options, option) else used
    notes += import_warnings.about_header(columns.header)
    for role, own in () if reader.is_visit else (("user", reader.users), ("item", reader.items)):
        notes += import_warnings.about_ids(own.ids, role, reader.n_rows)
    if graded and not stated:
        notes += import_warnings.about_values(values, options)
        notes += import_warnings.about_likes(ratings, options, reader.largest[1])
    notes += import_warnings.about_encoding(ratings.catalogue.titles, guess, option)
    weights = ", ".join(f"{shortened(e.name)} {e.weight:g}" for e in reader.events.events())
    report = ReadReport(
        ratings_file=table.name,
        titles_file=metadata.titles_file,
        kept=ratings.n_ratings,
        repeated=repeated,
        not_rated=reader.rejected.left_out,
        below_minimum=reader.n_rows - repeated - ratings.n_ratings,
        skipped=dict(reader.rejected.skipped),
        examples=tuple(reader.rejected.examples),
        notes=(*notes, *metadata.notes),
        feedback=reader.feedback,
        facts=(*[f"The events weigh: {weights}."] * bool(weights), *metadata.facts),
        other_files=metadata.other_files,
    )
    monitor.report("Read", 1.0)
    return ratings, report


def read_preview(source: Source, options: ReadOptions) -> Preview:
    """Take those steps on the first block of rows, and keep what was found before any failure."""
    shown = Preview(options)
    with ExitStack() as stack:
        finder = Finder(source, options, stack)
        try:
            written = finder.ratings_table()
            shown = _layout_preview(finder, written, find_columns(written, options))
            table, columns = long_form(written, options)
            if table.unpivoted:
                same = replace(
                    shown.options, **{role: getattr(options, role) for role in CHOOSABLE}
                )
                shown = replace(shown, options=replace(same, grid=True))
            metadata = _metadata_reader(finder, columns)
            reader = read_rows(table, columns, options, SILENT, first_block_only=True)
            shown = replace(shown, feedback=reader.feedback, events=reader.events.events())
            reader.check_readable()
            metadata.read_items(reader.items, SILENT)
            guesses = [*_guesses(finder, table, columns), *reader.events.notes()]
            shown = replace(
                shown,
                options=replace(shown.options, titles_encoding=metadata.encoding),
                titles_file=metadata.titles_file,
                titles=metadata.examples(reader.items),
                users_file=metadata.users_file,
            )
            values = np.concatenate(reader.values)
            graded = reader.feedback == Feedback.RATINGS
            stated, assumed = reader.downloads.scale(values) if graded else (None, [])
            guesses += assumed
            if stated:
                shown = replace(shown, scale=stated)
            elif graded and (reader.complete or np.ptp(values)):
                scale = find_scale(
                    values, options if reader.complete else replace(options, like_from=None)
                )
                like_from = scale.like_from if options.like_from is None else options.like_from
                shown = replace(shown, scale=replace(scale, like_from=like_from))
            if reader.complete:  # A small file can show every problem that importing would meet.
                read_all(source, options, SILENT)
            if shown.scale and not stated:
                guesses += import_warnings.about_values(values, options)
            shown = replace(shown, known_layout=not guesses, guesses=tuple(guesses))
        except DataError as error:
            shown = replace(shown, problem=str(error))
    return replace(shown, files=tuple(finder.choices), sheets=tuple(finder.sheets))


def _metadata_reader(finder: Finder, columns: Columns) -> MetadataReader:
    if columns.problem:
        raise DataError(columns.problem)
    return MetadataReader(finder, columns)


def _guesses(finder: Finder, table: Table, columns: Columns) -> list[str]:
    return [*table.guesses, *([] if finder.has_standard_name else columns.guesses)]


def _check_many_people(table: Table, columns: Columns, reader: RowReader) -> None:
    if len(reader.users.ids) == 1:
        raise DataError(
            f"{table.name} holds one person's ratings only. An interview is learned from many "
            f"people's. If there are more, check {named('user')}."
        )
    # Any two words on a line would pass for a log.
    unsure = columns.guesses and "rating" not in columns.positions
    if unsure and len(reader.items.ids) == reader.n_rows:
        raise DataError(
            f"{table.name} has no rating column, and is no log of likes either: no item occurs "
            f"twice. Check {named('separator')}, {named('user')} and {named('item')}."
        )


def _layout_preview(finder: Finder, table: Table, columns: Columns) -> Preview:
    header = columns.header
    guesses: dict[str, Any] = {} if columns.problem else dict.fromkeys(CHOOSABLE, NONE)
    guesses |= {
        role: position + 1 for role, position in columns.positions.items() if role in CHOOSABLE
    }
    if columns.feedback != Feedback.RATINGS and not columns.problem:
        guesses["feedback"] = columns.feedback.value
    options = replace(
        finder.options,
        file=finder.chosen_file,
        sheet=table.sheet,
        separator=table.separator,
        encoding=table.encoding,
        header=header.names is not None,
        **guesses,
    )
    rows = header.rows[:PREVIEW_ROWS]
    width = max([header.width, *(len(row.cells) for row in rows)])
    return Preview(
        options,
        columns=(*header.labels, *(f"Column {k + 1}" for k in range(header.width, width))),
        rows=tuple((*map(shortened, row.cells), *[""] * (width - len(row.cells))) for row in rows),
        lines=tuple(row.line for row in rows),
    )
