"""A table with a row per person and a column per item, turned into a row per rating."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.cells import Texts, as_text, is_empty, mixed, stored_numbers
from recboot_gui.data.reading.columns import chosen_column, find_columns
from recboot_gui.data.reading.header import LARGEST_USUAL_RATING, Header
from recboot_gui.data.reading.names import USER_ATTRIBUTES, plain_name, role_of, roles_named
from recboot_gui.data.reading.options import ReadOptions, named
from recboot_gui.data.reading.rejected_rows import totals
from recboot_gui.data.reading.report import listed
from recboot_gui.data.reading.roles import Columns
from recboot_gui.data.reading.shapes import is_measure
from recboot_gui.data.reading.table import Block, Blocks, Scan, Table

_FEWEST_ITEMS = 3
_LONG_FORM_ROLES = {"user", "item", "title", "rating"}  # Two of them rule out a grid.
_ROW_LABEL_NAMES = ("", "id", "name", "email", "emailaddress", "responseid", "no", "unnamed0")
_NO_ITEM = re.compile(r"index|year|progress|finished|status|duration.*|zip.*|totalscore")
_FORM_QUESTION = re.compile(r".+ \[(.+)\]")  # "How good are these films? [Alien]"


def long_form(table: Table, options: ReadOptions) -> tuple[Table, Columns]:
    """Return the table with a row per rating, unpivoted if it is a grid, and its columns."""
    columns = find_columns(table, options)
    header, labels = columns.header, columns.header.labels
    if options.grid is False or not header.rows or not (options.grid or columns.problem):
        return table, columns
    label = _label_column(table, header, options)
    plain = np.flatnonzero(~totals(pa.array(labels, pa.string()))).tolist()
    rated = [k for k in plain if k != label and _holds_ratings(header, k)]
    if not options.grid and not _is_grid(header, label, rated, options):
        return table, columns
    if not rated:
        problem = f"{table.name} has no column of ratings. Check {named('grid')}."
        return table, replace(columns, problem=problem)

    by_item = label is not None and role_of(labels[label]) in ("item", "title")
    others = sorted({*header.filled()} - {label, *rated})
    beside = [
        k for k in others if plain_name(labels[k]) in USER_ATTRIBUTES or role_of(labels[k], False)
    ]
    beside = [k for k in beside if role_of(labels[k]) not in ("user", "item", "rating", "time")]
    questions = [_FORM_QUESTION.fullmatch(labels[k]) for k in rated]
    headings = [found[1] if found else labels[k] for k, found in zip(rated, questions, strict=True)]
    headings = headings if len(set(headings)) == len(headings) else [labels[k] for k in rated]

    def blocks(scan: Scan) -> Blocks:
        for block in table.blocks(scan):
            rows = _unpivoted(block, header, label, rated, pa.array(headings), beside)
            if len(rows.lines):
                yield rows

    names = ["item", "user"] if by_item else ["user", "item"]
    names += ["rating", *(labels[k] for k in beside)]
    rows = replace(table, blocks=blocks, names=names, unpivoted=True)
    found = find_columns(rows, ReadOptions(feedback=options.feedback, decimal="."))
    if not options.grid:
        what = "a row per item and a column per person"
        what = what if by_item else "a row per person and a column per item"
        found.guesses.append(f"It was read as a grid, with {what}. If not, set {named('grid')}.")
    if left_out := [labels[k] for k in others if k not in beside and not header.holds_times(k)]:
        found.guesses.append(f"Left out columns that hold no ratings: {listed(left_out)}.")
    return rows, found


def _label_column(table: Table, header: Header, options: ReadOptions) -> int | None:
    """Find the column that names the rows. Without one, each is known by its line."""
    if options.user is not None and options.grid:
        try:
            return chosen_column("user", options.user, header)
        except DataError as error:
            raise DataError(f"{table.name} {error}") from None
    names = header.names or [""]
    if users := roles_named(names).get("user"):
        return users[0]
    for column in header.filled()[:3]:
        cells, name = header.cells(column), names[column] if column < len(names) else ""
        if plain_name(name) in USER_ATTRIBUTES or header.holds_times(column):
            continue
        known = plain_name(name) in _ROW_LABEL_NAMES or role_of(name) in ("item", "title")
        distinct = len(set(cells)) == len(header.rows) and not _holds_ratings(header, column)
        if (known and column == header.filled()[0]) or distinct or header.holds_row_numbers(column):
            return column
    return None


def _holds_ratings(header: Header, column: int) -> bool:
    """Whether a column may be an item's. One that starts empty may: few people know that item."""
    name, sizes = header.labels[column], header.magnitudes(column)
    unnamed = header.names and not header.names[column]
    if unnamed or plain_name(name) in USER_ATTRIBUTES or _NO_ITEM.fullmatch(plain_name(name)):
        return False
    words = set(header.cells(column)) if not sizes else set()
    if words - {"NA", "N/A", "n/a", "-", "?"} or header.holds_row_numbers(column):
        return False
    return not sizes or min(sizes) <= LARGEST_USUAL_RATING


def _is_grid(header: Header, label: int | None, rated: list[int], options: ReadOptions) -> bool:
    roles = roles_named(header.names or [], wide=False)
    # Order lines and catalogues have columns of small numbers too, but name them for what they are.
    if 4 * sum(is_measure(header.labels[column]) for column in rated) >= len(rated):
        return False
    if (
        header.names is None
        or options.item
        or options.rating
        or len(roles.keys() & _LONG_FORM_ROLES) > 1
    ):
        return False
    rows = [] if label is None else header.cells(label)
    filled = [column for column in rated if header.magnitudes(column)]
    fewest = _FEWEST_ITEMS + (label is None)
    return len(set(rows)) >= 0.9 * len(rows) and len(filled) >= max(fewest, header.width // 50)


def _unpivoted(
    block: Block,
    header: Header,
    label: int | None,
    rated: list[int],
    headings: Texts,
    beside: list[int],
) -> Block:
    """Return a row for each filled cell of the `rated` columns, whose names are `headings`."""
    wanted = block.lines > header.line
    cells, positions = [], []
    for column in rated:
        positions.append(np.flatnonzero(wanted & ~is_empty(block.column(column))))
        filled = block.column(column).take(positions[-1])
        cells.append(mixed(as_text(filled), stored_numbers(filled)))  # Their types may differ.
    rows = np.concatenate(positions)
    order = np.argsort(rows, kind="stable")
    labels = pa.array(block.lines).cast(pa.string()) if label is None else block.text(label)
    if block.done == 1:  # A row of totals keeps one cell, by which it is found and reported.
        order = order[~totals(labels)[rows[order]] | (np.diff(rows[order], prepend=-1) > 0)]
    rows, items = rows[order], np.repeat(np.arange(len(rated)), list(map(len, positions)))[order]
    made = [labels.take(rows), headings.take(items), pa.concat_arrays(cells).take(order)]
    made += [block.column(column).take(rows) for column in beside]
    # A row whose cells have shifted keeps a cell too many, and is reported like any other.
    made.append(pa.array(np.where(block.overflowing(header.width)[rows], "…", ""), pa.string()))
    widths = np.full(len(rows), len(made))
    return Block(block.file, block.lines[rows], widths, made.__getitem__, block.done, True)
