"""The steps of an import, in order."""

from contextlib import ExitStack

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.item_order import id_order
from recboot_gui.data.ratings import Feedback, Ratings, Scale
from recboot_gui.data.reading import import_warnings
from recboot_gui.data.reading.aggregation import Interactions, Total, k_core, merge_repeats
from recboot_gui.data.reading.cells import strings
from recboot_gui.data.reading.finding import Finder
from recboot_gui.data.reading.grid import long_form
from recboot_gui.data.reading.metadata import MetadataReader
from recboot_gui.data.reading.options import ReadOptions, Source, named
from recboot_gui.data.reading.report import ReadReport, listed
from recboot_gui.data.reading.roles import Columns
from recboot_gui.data.reading.rows import RowReader, read_rows
from recboot_gui.data.reading.scale import check_no_outlier, find_scale
from recboot_gui.data.reading.shapes import ONE_PERSON, order_column
from recboot_gui.data.reading.side_files import SideFiles
from recboot_gui.data.reading.table import Table
from recboot_gui.data.reading.update import Update, digest_of

_ONE_VISITOR = "These are one visitor's answers. To train on them, join many people's."


def read_all(
    source: Source, options: ReadOptions, monitor: Monitor, update: Update | None = None
) -> tuple[Ratings, ReadReport]:
    """Find the table, assign roles, validate the rows, merge repeats and build the catalogue."""
    with ExitStack() as stack:
        finder = Finder(source, options, stack, monitor)
        table, columns = long_form(finder.ratings_table(), options)
        metadata = metadata_reader(finder, columns, update)
        reader = read_rows(table, columns, options, monitor.part(0, 0.7))
        reader.check_readable()
        if not update:  # This comes before any fault that only the whole table shows.
            _check_many_people(table, columns, reader)
        rows, notes = reader.finish(monitor.part(0.7, 0.78))
        notes = [*guesses_about(finder, table, columns), *notes]
        notes += import_warnings.about_header(columns.header)
        notes += import_warnings.about_guests(reader.users.ids, np.diff(rows.starts))

        feedback, earlier, counted_before = reader.feedback, 0, 0
        digests = [digest_of(rows, reader)] if update else []
        scale = update and update.scale_for(feedback, rows.values, options)
        added = update and update.added_to(rows, reader, digests[0], monitor.part(0.78, 0.8))
        if update and added:
            (rows, counted_before), earlier = added, update.earlier.n_ratings
            digests += update.digests
            feedback = update.earlier.feedback if feedback == Feedback.LIKES else feedback
        else:
            _check_many_people(table, columns, reader)
            notes += _about_ids(reader)
        metadata.read_items(reader.items, monitor.part(0.8, 0.83))

        order = id_order(strings(reader.items.ids))
        rows.renumber(order)
        taken_back = merge_repeats(rows, _total(reader), monitor.part(0.83, 0.93))
        merged = len(rows.values)
        users, items = _frequent(rows, reader, options, taken_back, monitor.part(0.93, 0.95))
        if feedback != Feedback.RATINGS:
            scale = Scale.of_log(rows.values)
        elif not scale:
            scale, about_scale = _scale(rows.values, reader, options)
            notes += about_scale
        ratings = Ratings(
            name=update.earlier.name if update else finder.name,
            scale=scale,
            catalogue=metadata.catalogue(reader.items, order[items], monitor.part(0.95, 0.99)),
            user_ids=strings(reader.users.ids.filter(users)),
            starts=rows.starts,
            items=rows.items,
            values=rows.values,
            times=_in_seconds(rows.times),
            feedback=feedback,
            attributes=metadata.attributes(reader.users, users, monitor.part(0.99, 1)),
        )
    option = "titles_encoding" if metadata.titles_file else "encoding"
    used = metadata.encoding if metadata.titles_file else table.encoding
    guess = None if getattr(options, option) else used
    notes += import_warnings.about_encoding(ratings.catalogue.titles, guess, option)
    side_files = (metadata.titles_file, *metadata.other_files)
    if unread := [name for name in finder.passed_over if name not in side_files]:
        notes.append(f"Did not read {listed(unread)}, so any returns or likes there do not count.")
    joined = [f"Joined {len(finder.chosen):,} files with one header."] * finder.joined
    labels = columns.header.labels
    report = ReadReport(
        ratings_file=table.name,
        titles_file=metadata.titles_file,
        kept=ratings.n_ratings,
        repeated=earlier + reader.n_rows - counted_before - merged - taken_back,
        not_rated=reader.rejected.left_out,
        below_minimum=merged - ratings.n_ratings,
        skipped=dict(reader.rejected.skipped),
        taken_back=taken_back,
        earlier=earlier,
        counted_before=counted_before,
        digests=tuple(digests),
        examples=tuple(reader.rejected.examples),
        notes=(*notes, *metadata.notes),
        feedback=feedback,
        facts=(*joined, *reader.values.events.described(), *metadata.facts),
        columns=() if table.unpivoted else tuple(zip(labels, reader.roles(), strict=True)),
        other_files=metadata.other_files,
        layout={"columns": labels, "options": lasting} if (lasting := options.lasting()) else {},
    )
    monitor.report("Read", 1.0)
    return ratings, report


def metadata_reader(
    finder: Finder, columns: Columns, update: Update | None = None
) -> MetadataReader:
    """Refuse a table whose columns could not be told apart, and find its side files."""
    header = columns.header
    order = None if "user" in columns.positions else order_column(header)
    if order is not None and (other := SideFiles(finder).file_of_orders(header.labels[order])):
        raise DataError(
            f"{finder.chosen[0].name} has no user column: the user's id is in another file, "
            f"{other.name}. Join the two by “{header.labels[order]}”, and open the result."
        )
    if columns.problem:
        raise DataError(columns.problem)
    return MetadataReader(finder, columns, update)


def guesses_about(finder: Finder, table: Table, columns: Columns) -> list[str]:
    return [*table.guesses, *([] if finder.has_standard_name else columns.guesses)]


def _about_ids(reader: RowReader) -> list[str]:
    if reader.is_visit:
        return [_ONE_VISITOR]
    sides = (("user", reader.users), ("item", reader.items))
    return [
        n for role, own in sides for n in import_warnings.about_ids(own.ids, role, reader.n_rows)
    ]


def _total(reader: RowReader) -> Total | None:
    """Return how a pair's rows add up, or None if the latest one wins."""
    # A visit that was downloaded twice does not like its titles twice as much.
    are_marks = reader.feedback == Feedback.LIKES and reader.downloads.found
    return None if are_marks or reader.feedback == Feedback.RATINGS else reader.values.total()


def _frequent(
    rows: Interactions, reader: RowReader, options: ReadOptions, taken_back: int, monitor: Monitor
) -> tuple[Bools, Bools]:
    """Drop the users and items that have too few rows, or none left. Mark those that stay."""
    minimums, n_items = (options.min_user_ratings, options.min_item_ratings), len(reader.items.ids)
    users, items = np.ones(len(reader.users.ids), bool), np.ones(n_items, bool)
    if taken_back or max(minimums) > 1:
        users, items = k_core(rows, n_items, *minimums, monitor)
    if users.sum() < 2 - reader.is_visit:
        advice = f". Lower {named('min_user_ratings')} or {named('min_item_ratings')}"
        why = advice if max(minimums) > 1 else ", once returns and dislikes are taken off"
        raise DataError(f"Fewer than two users are left{why}.")
    return users, items


def _scale(values: Floats, reader: RowReader, options: ReadOptions) -> tuple[Scale, list[str]]:
    """Return the ratings' scale, and notes on it."""
    stated, notes = reader.downloads.scale(values)
    if stated:
        return stated, notes
    if options.scale is None:
        check_no_outlier(values, *reader.largest)
    scale = find_scale(values, options)
    notes += import_warnings.about_values(values, options)
    return scale, notes + import_warnings.about_likes(values, scale, options, reader.largest[1])


def _in_seconds(times: Ints | None) -> Ints | None:
    """Milliseconds have ordered the repeats, and ratings keep seconds. A constant time is none."""
    if times is None:
        return None
    times //= 1000
    return times if times.min() < times.max() else None


def _check_many_people(table: Table, columns: Columns, reader: RowReader) -> None:
    if reader.is_visit:
        return
    if len(reader.users.ids) == 1:
        raise DataError(f"{table.name} {ONE_PERSON}")
    # Any two words on a line would pass for a log.
    unsure = columns.guesses and "rating" not in columns.positions
    if unsure and len(reader.items.ids) == reader.n_rows:
        raise DataError(
            f"{table.name} has no rating column, and is no log of likes either: no item occurs "
            f"twice. Check {named('separator')}, {named('user')} and {named('item')}."
        )
