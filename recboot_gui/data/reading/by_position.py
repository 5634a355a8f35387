"""Telling columns apart by their order, where there is no header. Each guess is reported."""

import re

from recboot_gui.core.errors import DataError
from recboot_gui.data.ratings import Feedback
from recboot_gui.data.reading.header import (
    Header,
)
from recboot_gui.data.reading.options import ReadOptions, named
from recboot_gui.data.reading.report import listed, shortened
from recboot_gui.data.reading.roles import (
    ADVICE,
    NEEDED,
    Columns,
    grid_advice,
    holds_events,
    wanted_feedback,
)


def fill_by_position(columns: Columns, open_roles: list[str], options: ReadOptions) -> None:
    header, positions, wanted = columns.header, columns.positions, wanted_feedback(options)
    left, missing = columns.unassigned(), [role for role in NEEDED if role in open_roles]
    if len(header.filled()) < 2:
        raise DataError(
            "has one column only: a user and an item are needed in each row, but it starts "
            f"“{shortened(', '.join(header.rows[0].cells))}”. If they are there, "
            f"set {named('separator')}."
        )
    if "user" in missing and _starts_with_row_numbers(header, left):
        columns.guesses.append(f"Column {left.pop(0) + 1} was left out as row numbers.")
    if "rating" in missing:
        rest = left[len(missing) - 1 :]
        if not rest or (len(rest) == 1 and header.holds_times(rest[0])):
            missing.remove("rating")
    if len(left) < len(missing):
        raise DataError(f"has no column left for the {missing[-1]}. Set {named(missing[-1])}.")
    positions.update(zip(missing, left, strict=False))
    left = left[len(missing) :]
    if len(left) > 1 and missing:
        raise DataError(
            f"has {len(header.filled())} columns and no header to tell which is which. "
            f"Set {', '.join(map(named, missing))}.{grid_advice(header)}"
        )
    if len(left) == 1:
        cells = header.cells(left[0])
        dated = sum(bool(re.match(r"\d|[A-Za-z]{3,9} \d\d?,? \d{4}", cell)) for cell in cells)
        if (role := "time" if 2 * dated > len(cells) else "title") in open_roles:
            positions[role] = left[0]
    if "rating" in missing and wanted in (None, Feedback.RATINGS):
        column = positions["rating"]
        if not (header.holds_ratings(column) or (not wanted and holds_events(header, column))):
            raise DataError(
                f"has no rating column: column {column + 1} holds "
                f"{listed(header.cells(column), 3)}. If it has ratings, counts or events, {ADVICE}."
            )
    if "user" in missing or "item" in missing:
        order = ", ".join(sorted(positions, key=positions.__getitem__))
        columns.guesses.append(
            f"There is no header, so the order of the columns was taken as {order}. If users and "
            f"items are the other way round, set {named('user')} and {named('item')}."
        )
    elif missing:
        columns.guesses.append(f"Column {positions['rating'] + 1} was taken for {named('rating')}.")


def _starts_with_row_numbers(header: Header, left: list[int]) -> bool:
    """Whether the first column numbers the rows.

    User ids may also rise from row to row, so the other columns must fit better without it.
    """
    if len(left) < len(NEEDED) or not header.holds_row_numbers(left[0]):
        return False
    if len(left) == len(NEEDED):
        return not (header.holds_ratings(left[2]) or header.holds_times(left[2]))
    fourth_is_feedback = header.holds_ratings(left[3]) or holds_events(header, left[3])
    return fourth_is_feedback or not header.holds_ratings(left[2])
