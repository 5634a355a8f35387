"""Which of a table's columns is which, and whether its rows are ratings or a log."""

import re

from recboot_gui.core.errors import DataError
from recboot_gui.data.ratings import Feedback
from recboot_gui.data.reading.by_name import fill_by_name, find_log_column
from recboot_gui.data.reading.by_position import fill_by_position
from recboot_gui.data.reading.header import (
    CHOOSABLE,
    LARGEST_USUAL_RATING,
    Header,
    find_header,
)
from recboot_gui.data.reading.names import plain_name, role_of
from recboot_gui.data.reading.options import NONE, ReadOptions, named
from recboot_gui.data.reading.qualifiers import LABEL, holds_flags
from recboot_gui.data.reading.report import listed, shortened
from recboot_gui.data.reading.roles import (
    DETAILS,
    Columns,
    holds_events,
    wanted_feedback,
)
from recboot_gui.data.reading.shapes import ONE_PERSON, check_no_baskets, holds_one_person
from recboot_gui.data.reading.table import Table
from recboot_gui.data.reading.time_columns import find_times

_SMALL_RATING = re.compile(r"(\d|10)([.,]\d+)?")
_FEWEST_GRID_ROWS = 5


def find_columns(table: Table, options: ReadOptions) -> Columns:
    """Assign roles to a table's columns. A failure is not raised, but kept as `problem`."""
    columns = Columns(find_header(table, options))
    header = columns.header
    try:
        _fill(columns, options)
        columns.feedback = _feedback(columns, options)
        if columns.feedback == Feedback.RATINGS and options.time is None:
            if table.separator == "," and options.decimal is None:
                _check_no_decimal_commas(header, columns.positions)
            if columns.guesses and header.names is None and options.grid is None:
                _check_no_small_grid(header)
    except DataError as error:
        columns.problem = f"{table.name} {ONE_PERSON if holds_one_person(columns) else error}"
    return columns


def chosen_column(role: str, choice: str | int, header: Header) -> int:
    text = str(choice)
    if isinstance(choice, str):
        for same in (str, plain_name):
            labels = [same(label) for label in header.labels]
            if same(text) and labels.count(same(text)) == 1:
                return labels.index(same(text))
    if re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= header.width:
        return int(text) - 1
    raise DataError(
        f"has no single column “{shortened(text)}” for {named(role)}. "
        f"Its columns are {listed(header.labels)}."
    )


def _fill(columns: Columns, options: ReadOptions) -> None:
    header, positions = columns.header, columns.positions
    choices = {role: getattr(options, role) for role in CHOOSABLE}
    for role, choice in choices.items():
        if choice is not None and (choice != NONE or role in ("user", "item")):
            positions[role] = chosen_column(role, choice, header)
    if len({positions[role] for role in positions if role != "title"}) < len(
        positions.keys() - {"title"}
    ):
        raise DataError("cannot have one column in two roles. Choose different columns.")
    if not header.rows:
        raise DataError("has a header but no ratings.")
    if options.item is None and not options.grid:
        check_no_baskets(header)
    open_roles = [role for role in (*CHOOSABLE, *DETAILS) if choices.get(role) is None]
    if header.names is None:
        fill_by_position(columns, open_roles, options)
        return
    fill_by_name(columns, open_roles, options)
    if options.time != NONE:
        find_times(columns, is_open="time" in open_roles)
    if "rating" in open_roles and "rating" not in positions:
        find_log_column(columns, options)


def _feedback(columns: Columns, options: ReadOptions) -> Feedback:
    header, column, wanted = (
        columns.header,
        columns.positions.get("rating"),
        wanted_feedback(options),
    )
    if column is None:
        if wanted in (None, Feedback.LIKES, Feedback.COUNTS):  # Repeated rows are the count.
            return wanted or Feedback.LIKES
        raise DataError(
            f"has no {wanted.removesuffix('s')} column among {listed(header.labels)}. "
            f"Check {named('rating')} and {named('feedback')}."
        )
    if wanted or columns.feedback != Feedback.RATINGS:
        return wanted or columns.feedback
    role, sizes = role_of(header.labels[column]), header.magnitudes(column)
    name = plain_name(header.labels[column])
    if role_of(name, wide=False) == "rating":
        return Feedback.RATINGS
    if holds_events(header, column) or (role == "event" and not (options.rating and sizes)):
        return Feedback.EVENTS
    if options.rating and LABEL.fullmatch(name) and holds_flags(header, column):
        return Feedback.LIKES
    if re.search("quantity|qty", name):
        role = "count"
    if role == "count" and options.scale is None and options.like_from is None:
        # A weight that the user chose may be a rating, unless its values are too large for that.
        may_rate = options.rating and name == "weight"
        if not may_rate or max(sizes, default=0) > LARGEST_USUAL_RATING:
            return Feedback.COUNTS
        columns.guesses.append(f"If “{header.labels[column]}” counts, set {named('feedback')}.")
    return Feedback.COUNTS if role == "count" and options.rating is None else Feedback.RATINGS


def _check_no_decimal_commas(header: Header, positions: dict[str, int]) -> None:
    """Refuse comma-separated text whose ratings, such as 4,5, seem to have been cut in two."""
    column = positions["rating"] + 1
    past_header = header.names and column >= header.width  # Such rows are reported one by one.
    if past_header or column in (positions["user"], positions["item"]):
        return
    cells = header.cells(column)
    after = set(cells)
    named_constant = header.names and len(after) == 1 and len(cells) == len(header.rows)
    if named_constant or not after - {"0", "00"}:  # Such as "out_of", always 5.
        return
    if after <= {"0", "00", "25", "5", "50", "75"}:
        raise DataError(
            "seems to use commas both between cells and in ratings such as 4,5. Save it with "
            f"semicolons or decimal points. If column {column + 1} stands on its own, set "
            f"{named('decimal')} to a point."
        )


def _check_no_small_grid(header: Header) -> None:
    """Refuse what may be a grid of three items, which looks like user, item, rating and time."""
    users, last = header.cells(0), header.cells(3)
    marks = [cell for row in header.rows for cell in row.cells[1:] if cell]
    one_row_each = len(set(users)) == len(users) >= _FEWEST_GRID_ROWS
    if one_row_each and len(set(last)) < len(last) and all(map(_SMALL_RATING.fullmatch, marks)):
        raise DataError(
            f"seems to be a grid of users by items. Set {named('grid')}, or "
            f"{named('time')} if its last column is one."
        )
