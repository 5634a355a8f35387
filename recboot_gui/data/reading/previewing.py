"""The steps of an import on the start of a source, to show how it would be read."""

from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

import numpy as np

from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.core.progress import SILENT
from recboot_gui.data.ratings import Feedback
from recboot_gui.data.reading import import_warnings
from recboot_gui.data.reading.columns import find_columns
from recboot_gui.data.reading.finding import Finder
from recboot_gui.data.reading.grid import long_form
from recboot_gui.data.reading.header import CHOOSABLE
from recboot_gui.data.reading.importing import guesses_about, metadata_reader, read_all
from recboot_gui.data.reading.options import NONE, ReadOptions, Source
from recboot_gui.data.reading.report import Preview, shortened
from recboot_gui.data.reading.roles import Columns
from recboot_gui.data.reading.rows import read_rows
from recboot_gui.data.reading.scale import find_scale
from recboot_gui.data.reading.table import Table

PREVIEW_ROWS = 50


def read_preview(source: Source, options: ReadOptions) -> Preview:
    """Take the steps on the first block of rows, and keep what was found before any failure."""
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
            metadata = metadata_reader(finder, columns)
            reader = read_rows(table, columns, options, SILENT, first_block_only=True)
            shown = replace(shown, feedback=reader.feedback, events=reader.values.events.events())
            reader.check_readable()
            metadata.read_items(reader.items, SILENT)
            guesses = [*guesses_about(finder, table, columns), *reader.values.events.notes()]
            shown = replace(
                shown,
                options=replace(shown.options, titles_encoding=metadata.encoding),
                titles_file=metadata.titles_file,
                titles=metadata.examples(reader.items),
                users_file=metadata.users_file,
            )
            values = np.concatenate(reader.values.blocks)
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
        roles=(*columns.roles(), *[""] * (width - header.width)),
        rows=tuple((*map(shortened, row.cells), *[""] * (width - len(row.cells))) for row in rows),
        lines=tuple(row.line for row in rows),
    )


def options_like(layout: dict[str, Any], source: Source, options: ReadOptions) -> ReadOptions:
    """Fill in `options` from a report's layout. With other columns, only weights carry over."""
    with suppress(KeyError, SettingError, TypeError):  # There is none, or it is damaged.
        alike = ReadOptions(**layout["options"] | options.given())
        seen = read_preview(source, alike)
        if alike.grid or list(seen.columns) == layout["columns"]:
            return alike
        if alike.event_weights and read_preview(source, options).feedback == Feedback.EVENTS:
            return replace(options, event_weights=alike.event_weights)
    return options
