"""A table with a row per person and a column per item, turned into a row per rating."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.columns import chosen_column, find_columns
from recboot_gui.data.reading.heading import LARGEST_USUAL_RATING, Heading
from recboot_gui.data.reading.names import TRAITS, plain_name, role_of, roles_named
from recboot_gui.data.reading.non_ratings import totals
from recboot_gui.data.reading.options import ReadOptions, named
from recboot_gui.data.reading.report import listed
from recboot_gui.data.reading.roles import Columns
from recboot_gui.data.reading.table import Block, Blocks, Table, Texts, is_empty

_FEWEST_ITEMS = 3
_LONG = {"user", "item", "title", "rating"}  # Two of these make a table with a row per rating.
_LABELS = ("", "id", "name", "email", "emailaddress", "responseid", "no", "unnamed0")
_NO_ITEM = re.compile(r"index|year|progress|finished|status|duration.*|zip.*|totalscore")
_FORM_QUESTION = re.compile(r".+ \[(.+)\]")  # "How good are these films? [Alien]"


def as_rows(table: Table, options: ReadOptions) -> tuple[Table, Columns]:
    """Return the table with a row per rating, unpivoted if it is a grid, and its columns."""
    columns = find_columns(table, options)
    heading, labels = columns.heading, columns.heading.labels
    if options.grid is False or not heading.rows or not (options.grid or columns.problem):
        return table, columns
    label = _label_column(table, heading, options)
    plain = np.flatnonzero(~totals(pa.array(labels, pa.string()))).tolist()
    marked = [k for k in plain if k != label and _holds_marks(heading, k)]
    if not options.grid and not _is_grid(heading, label, marked, options):
        return table, columns
    if not marked:
        problem = f"{table.name} has no column of ratings. Check {named('grid')}."
        return table, replace(columns, problem=problem)

    by_item = label is not None and role_of(labels[label]) in ("item", "title")
    others = sorted({*heading.filled()} - {label, *marked})
    beside = [k for k in others if plain_name(labels[k]) in TRAITS or role_of(labels[k], False)]
    beside = [k for k in beside if role_of(labels[k]) not in ("user", "item", "rating", "time")]
    asked = [_FORM_QUESTION.fullmatch(labels[k]) for k in marked]
    heads = [found[1] if found else labels[k] for k, found in zip(marked, asked, strict=True)]
    heads = heads if len(set(heads)) == len(heads) else [labels[k] for k in marked]

    def blocks() -> Blocks:
        for block in table.blocks():
            rows = _unpivoted(block, heading, label, marked, pa.array(heads), beside)
            if len(rows.lines):
                yield rows

    names = ["item", "user"] if by_item else ["user", "item"]
    names += ["rating", *(labels[k] for k in beside)]
    head = next((block.head() for block in blocks()), [])
    rows = replace(table, head=head, blocks=blocks, names=names, resplit=None, unpivoted=True)
    found = find_columns(rows, ReadOptions(feedback=options.feedback, decimal="."))
    if not options.grid:
        what = "a row per item and a column per person"
        what = what if by_item else "a row per person and a column per item"
        found.guesses.append(f"It was read as a grid, with {what}. If not, set {named('grid')}.")
    if left_out := [labels[k] for k in others if k not in beside and not heading.holds_times(k)]:
        found.guesses.append(f"Left out columns that hold no ratings: {listed(left_out)}.")
    return rows, found


def _label_column(table: Table, heading: Heading, options: ReadOptions) -> int | None:
    """Find the column that names the rows. Without one, each is known by its line."""
    if options.user is not None and options.grid:
        try:
            return chosen_column("user", options.user, heading)
        except DataError as error:
            raise DataError(f"{table.name} {error}") from None
    names = heading.names or [""]
    if users := roles_named(names).get("user"):
        return users[0]
    for column in heading.filled()[:3]:
        cells, name = heading.cells(column), names[column] if column < len(names) else ""
        if plain_name(name) in TRAITS or heading.holds_times(column):
            continue
        known = plain_name(name) in _LABELS or role_of(name) in ("item", "title")
        distinct = len(set(cells)) == len(heading.rows) and not _holds_marks(heading, column)
        if (known and column == heading.filled()[0]) or distinct or heading.numbers_rows(column):
            return column
    return None


def _holds_marks(heading: Heading, column: int) -> bool:
    """A column that starts empty counts: few may know its item."""
    name, sizes = heading.labels[column], heading.sizes(column)
    unnamed = heading.names and not heading.names[column]
    if unnamed or plain_name(name) in TRAITS or _NO_ITEM.fullmatch(plain_name(name)):
        return False
    words = set(heading.cells(column)) if not sizes else set()
    if words - {"NA", "N/A", "n/a", "-", "?"} or heading.numbers_rows(column):
        return False
    return not sizes or min(sizes) <= LARGEST_USUAL_RATING


def _is_grid(heading: Heading, label: int | None, marked: list[int], options: ReadOptions) -> bool:
    roles = roles_named(heading.names or [], wide=False)
    if heading.names is None or options.item or options.rating or len(roles.keys() & _LONG) > 1:
        return False
    names = [] if label is None else heading.cells(label)
    rated = [column for column in marked if heading.sizes(column)]
    fewest = _FEWEST_ITEMS + (label is None)
    return len(set(names)) >= 0.9 * len(names) and len(rated) >= max(fewest, heading.width // 50)


def _unpivoted(
    block: Block,
    heading: Heading,
    label: int | None,
    marked: list[int],
    heads: Texts,
    beside: list[int],
) -> Block:
    wanted = block.lines > heading.line
    cells, places = [], []
    for column in marked:
        texts = block.column(column)
        places.append(np.flatnonzero(wanted & ~is_empty(texts)))
        cells.append(texts.take(places[-1]))
    rows = np.concatenate(places)
    order = np.argsort(rows, kind="stable")
    labels = pa.array(block.lines).cast(pa.string()) if label is None else block.column(label)
    if block.done == 1:  # A row of totals keeps one cell, by which it is found and reported.
        order = order[~totals(labels)[rows[order]] | (np.diff(rows[order], prepend=-1) > 0)]
    rows, items = rows[order], np.repeat(np.arange(len(marked)), list(map(len, places)))[order]
    made = [labels.take(rows), heads.take(items), pa.concat_arrays(cells).take(order)]
    made += [block.column(column).take(rows) for column in beside]
    # A row whose cells have shifted keeps a cell too many, and is reported like any other.
    made.append(pa.array(np.where(block.overflowing(heading.width)[rows], "…", ""), pa.string()))
    widths = np.full(len(rows), len(made))
    return Block(block.file, block.lines[rows], widths, made.__getitem__, block.done)
