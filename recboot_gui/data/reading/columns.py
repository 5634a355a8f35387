"""Which of a table's columns is which, and whether its rows are ratings or a log."""

import re
from dataclasses import dataclass, field

from recboot_gui.core.errors import DataError
from recboot_gui.data.ratings import Feedback
from recboot_gui.data.reading.feedback import NO, YES, is_event
from recboot_gui.data.reading.heading import (
    CHOOSABLE,
    LARGEST_USUAL_RATING,
    Heading,
    find_heading,
    is_number,
)
from recboot_gui.data.reading.names import TRAITS, plain_name, role_of, roles_named
from recboot_gui.data.reading.options import NONE, ReadOptions, named
from recboot_gui.data.reading.report import listed, shortened
from recboot_gui.data.reading.table import Table

NEEDED = ("user", "item", "rating")  # A log may do without the last.
DETAILS = ("title", "year", "genres", "creator", "tags", "picture")
_MARK = re.compile(r"(\d|10)([.,]\d+)?")
_FEWEST_GRID_ROWS = 5
_NO_OPINION = re.compile(
    r".*(id|no|number|price|cost|total|code)|index|unnamed\d*|day|month|remarks?|comments?|notes"
    r"|country|city|store|device|source|channel|"
)
_OPINION = re.compile(r".*(like|liked|rating|opinion|sentiment|thumb|thumbs|recommended|type)")
_ASK = f"set {named('rating')} and {named('feedback')}"


@dataclass
class Columns:
    heading: Heading
    places: dict[str, int] = field(default_factory=dict)  # By role. "rating" is any feedback.
    feedback: Feedback = Feedback.RATINGS  # Ratings that all turn out to be 1 are likes, too.
    guesses: list[str] = field(default_factory=list)  # What was assumed, as sentences.
    problem: str | None = None

    def left(self) -> list[int]:
        return [column for column in self.heading.filled() if column not in self.places.values()]

    def traits(self) -> dict[str, int]:
        """Return the columns that describe the user, by name."""
        labels = self.heading.labels
        return {labels[k]: k for k in self.left() if plain_name(labels[k]) in TRAITS}


def find_columns(table: Table, options: ReadOptions) -> Columns:
    """Work out as many columns as can be, and say what is wrong with the rest."""
    columns = Columns(find_heading(table, options))
    heading = columns.heading
    try:
        _fill(columns, options)
        columns.feedback = _feedback(columns, options)
        if columns.feedback == Feedback.RATINGS and options.time is None:
            if table.separator == "," and options.decimal is None:
                _check_no_decimal_commas(heading, columns.places)
            if columns.guesses and heading.names is None and options.grid is None:
                _check_no_small_grid(heading)
    except DataError as error:
        columns.problem = f"{table.name} {error}"
    return columns


def chosen_column(role: str, choice: str | int, heading: Heading) -> int:
    text = str(choice)
    if isinstance(choice, str):
        for same in (str, plain_name):
            labels = [same(label) for label in heading.labels]
            if same(text) and labels.count(same(text)) == 1:
                return labels.index(same(text))
    if re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= heading.width:
        return int(text) - 1
    raise DataError(
        f"has no single column “{shortened(text)}” for {named(role)}. "
        f"Its columns are {listed(heading.labels)}."
    )


def _fill(columns: Columns, options: ReadOptions) -> None:
    heading, places = columns.heading, columns.places
    choices = {role: getattr(options, role) for role in CHOOSABLE}
    for role, choice in choices.items():
        if choice is not None and (choice != NONE or role in ("user", "item")):
            places[role] = chosen_column(role, choice, heading)
    if len({places[role] for role in places if role != "title"}) < len(places.keys() - {"title"}):
        raise DataError("cannot have one column in two roles. Choose different columns.")
    if not heading.rows:
        raise DataError("has a header but no ratings.")
    open_roles = [role for role in (*CHOOSABLE, *DETAILS) if choices.get(role) is None]
    if heading.names is None:
        _fill_by_position(columns, open_roles, options)
        return
    _fill_by_name(columns, open_roles, options)
    if "rating" in open_roles and "rating" not in places:
        _find_log_column(columns, options)


def _fill_by_name(columns: Columns, open_roles: list[str], options: ReadOptions) -> None:
    heading, places, labels = columns.heading, columns.places, columns.heading.labels
    free = ["" if column in places.values() else name for column, name in enumerate(labels)]
    for wide in (False, True):
        found = {role: own for role, own in roles_named(free, wide).items() if role in open_roles}
        known = found.keys() | places.keys()
        if {"user", "rating"} <= known and {"item", "title"} & known:
            break
    worded = [column for column in found.get("rating", []) if not heading.sizes(column)]
    if worded and role_of(labels[worded[0]], wide=False) is None:  # "Feedback" may be a comment.
        del found["rating"]
    if "title" in found and found.get("creator") == found.get("item", []):  # Artist and title.
        del found["item"]
    for role, rivals in found.items():
        if role in CHOOSABLE or rivals != found.get("item"):
            places[role] = rivals[0]
    for role in CHOOSABLE:
        if len(rivals := found.get(role, [])) > 1:
            names = listed([labels[column] for column in rivals])
            raise DataError(f"has several {role} columns: {names}. Set {named(role)}.")
    if "item" not in places and "title" in places:
        places["item"] = places["title"]
    if "title" in open_roles and "title" not in places and "item" in places:
        _find_title_beside_id(columns)
    # Only a column of people's names is taken for the user; any other might hold anything.
    left = [k for k in columns.left() if (heading.names or [])[k] and not role_of(labels[k], False)]
    if "user" not in places and [plain_name(labels[column]) for column in left] == ["name"]:
        places["user"] = left[0]
        columns.guesses.append(f"“{labels[left[0]]}” was taken for {named('user')}.")
    missing = [role for role in NEEDED if role not in places]
    if missing == ["user"]:
        raise DataError(
            f"has no user column among {listed(labels)}, so it seems to hold one person's ratings. "
            f"An interview is learned from many people's. If it has one, set {named('user')}."
        )
    if missing := [role for role in missing if role != "rating"]:
        raise DataError(
            f"has no {' or '.join(missing)} column that RecBoot knows by name. Its columns are "
            f"{listed(labels)}. Set {', '.join(map(named, missing))}.{_grid_advice(heading)}"
        )


def _find_title_beside_id(columns: Columns) -> None:
    """Such as "movie" beside "movie_id", or "artist_name" beside "artist_id"."""
    heading, places = columns.heading, columns.places
    stem = plain_name(heading.labels[places["item"]]).removesuffix("id")
    taken = [column for role, column in places.items() if role != "creator"]
    for column, label in enumerate(heading.labels):
        alike = plain_name(label) in (stem, f"{stem}name", f"{stem}title")
        fitting = column not in taken and (alike or role_of(label, wide=False) == "item")
        if fitting and not all(map(is_number, heading.cells(column))):
            places["title"] = column
    if "creator" in places and places["creator"] == places.get("title"):
        del places["creator"]


def _find_log_column(columns: Columns, options: ReadOptions) -> None:
    """Find the counts or events. An unknown column that might hold an opinion is asked about."""
    heading, labels, wanted = columns.heading, columns.heading.labels, _wanted(options)
    left = columns.left()
    roles = roles_named([label if k in left else "" for k, label in enumerate(labels)])
    events = roles.get("event") or [k for k in left if _holds_events(heading, k)]
    counts = roles.get("count", [])
    unknown = [k for k in left if _may_hold_opinions(heading, k)]
    flags = [k for k in unknown if {cell.lower() for cell in heading.cells(k)} <= {*YES, *NO}]
    ones = [k for k in flags if all(cell.lower() in YES for cell in heading.cells(k))]
    found = {
        None: events or counts or unknown,
        Feedback.RATINGS: unknown or counts,
        Feedback.LIKES: flags,
        Feedback.COUNTS: counts or unknown,
        Feedback.EVENTS: events or unknown,
    }[wanted]
    if len(found) > 1 or (found and not (wanted or events or counts or ones)):
        raise DataError(
            "has no rating column that RecBoot knows by name. If "
            f"{listed([labels[column] for column in found])} holds ratings, counts or events, "
            f"{_ASK}. If each row is simply a like, set {named('feedback')} to likes."
        )
    if found:
        columns.places["rating"] = found[0]
        if found == ones:
            columns.feedback = Feedback.LIKES


def _may_hold_opinions(heading: Heading, column: int) -> bool:
    label, cells = (heading.names or [])[column], heading.cells(column)
    name = plain_name(label)
    if name in TRAITS or _NO_OPINION.fullmatch(name) or role_of(label) not in (None, "rating"):
        return False
    if heading.holds_times(column) or heading.numbers_rows(column):
        return False
    worded = _OPINION.fullmatch(name) or role_of(label) or heading.width == len(NEEDED)
    flags = {cell.lower() for cell in cells} <= {*YES, *NO}
    return bool(worded) or flags or 2 * len(heading.sizes(column)) > len(cells)


def _holds_events(heading: Heading, column: int) -> bool:
    cells = heading.cells(column)
    return 2 * sum(map(is_event, cells)) > len(cells)


def _fill_by_position(columns: Columns, open_roles: list[str], options: ReadOptions) -> None:
    heading, places, wanted = columns.heading, columns.places, _wanted(options)
    left, missing = columns.left(), [role for role in NEEDED if role in open_roles]
    if len(heading.filled()) < 2:
        raise DataError(
            "has one column only: a user and an item are needed in each row, but it starts "
            f"“{shortened(', '.join(heading.rows[0].cells))}”. If they are there, "
            f"set {named('separator')}."
        )
    if "user" in missing and _starts_with_row_numbers(heading, left):
        columns.guesses.append(f"Column {left.pop(0) + 1} was left out as row numbers.")
    if "rating" in missing:
        rest = left[len(missing) - 1 :]
        if not rest or (len(rest) == 1 and heading.holds_times(rest[0])):
            missing.remove("rating")
    if len(left) < len(missing):
        raise DataError(f"has no column left for the {missing[-1]}. Set {named(missing[-1])}.")
    places.update(zip(missing, left, strict=False))
    left = left[len(missing) :]
    if len(left) > 1 and missing:
        raise DataError(
            f"has {len(heading.filled())} columns and no header to tell which is which. "
            f"Set {', '.join(map(named, missing))}.{_grid_advice(heading)}"
        )
    if len(left) == 1:
        cells = heading.cells(left[0])
        dated = sum(bool(re.match(r"\d|[A-Za-z]{3,9} \d\d?,? \d{4}", cell)) for cell in cells)
        if (role := "time" if 2 * dated > len(cells) else "title") in open_roles:
            places[role] = left[0]
    if "rating" in missing and wanted in (None, Feedback.RATINGS):
        column = places["rating"]
        if not (heading.holds_ratings(column) or (not wanted and _holds_events(heading, column))):
            raise DataError(
                f"has no rating column: column {column + 1} holds "
                f"{listed(heading.cells(column), 3)}. If it has ratings, counts or events, {_ASK}."
            )
    if "user" in missing or "item" in missing:
        order = ", ".join(sorted(places, key=places.__getitem__))
        columns.guesses.append(
            f"There is no header, so the order of the columns was taken as {order}. If users and "
            f"items are the other way round, set {named('user')} and {named('item')}."
        )
    elif missing:
        columns.guesses.append(f"Column {places['rating'] + 1} was taken for {named('rating')}.")


def _starts_with_row_numbers(heading: Heading, left: list[int]) -> bool:
    """Users may rise too, one to a row, so the rest must also fit better without the first."""
    if len(left) < len(NEEDED) or not heading.numbers_rows(left[0]):
        return False
    if len(left) == len(NEEDED):
        return not (heading.holds_ratings(left[2]) or heading.holds_times(left[2]))
    fourth_is_feedback = heading.holds_ratings(left[3]) or _holds_events(heading, left[3])
    return fourth_is_feedback or not heading.holds_ratings(left[2])


def _wanted(options: ReadOptions) -> Feedback | None:
    if options.feedback:
        return Feedback(options.feedback)
    return Feedback.EVENTS if options.event_weights else None


def _feedback(columns: Columns, options: ReadOptions) -> Feedback:
    heading, column, wanted = columns.heading, columns.places.get("rating"), _wanted(options)
    if column is None:
        if wanted in (None, Feedback.LIKES, Feedback.COUNTS):  # Repeats count.
            return wanted or Feedback.LIKES
        raise DataError(
            f"has no {wanted.removesuffix('s')} column among {listed(heading.labels)}. "
            f"Check {named('rating')} and {named('feedback')}."
        )
    if wanted or columns.feedback != Feedback.RATINGS:
        return wanted or columns.feedback
    role, sizes = role_of(heading.labels[column]), heading.sizes(column)
    if role_of(heading.labels[column], wide=False) == "rating":
        return Feedback.RATINGS
    if _holds_events(heading, column) or (role == "event" and not (options.rating and sizes)):
        return Feedback.EVENTS
    if role == "count" and options.scale is None and options.like_from is None:
        # A column that was chosen as the ratings stays that, unless it cannot be.
        if options.rating is None or max(sizes, default=0) > LARGEST_USUAL_RATING:
            return Feedback.COUNTS
        columns.guesses.append(f"If “{heading.labels[column]}” counts, set {named('feedback')}.")
    return Feedback.COUNTS if role == "count" and options.rating is None else Feedback.RATINGS


def _grid_advice(heading: Heading) -> str:
    advice = f" If it has a row per person and a column per item, set {named('grid')}."
    return advice * (heading.width > len(NEEDED))


def _check_no_decimal_commas(heading: Heading, places: dict[str, int]) -> None:
    column = places["rating"] + 1
    past_header = heading.names and column >= heading.width  # Such rows are reported one by one.
    if past_header or column in (places["user"], places["item"]):
        return
    cells = heading.cells(column)
    after = set(cells)
    named_constant = heading.names and len(after) == 1 and len(cells) == len(heading.rows)
    if named_constant or not after - {"0", "00"}:  # Such as "out_of", always 5.
        return
    if after <= {"0", "00", "25", "5", "50", "75"}:
        raise DataError(
            "seems to use commas both between cells and in ratings such as 4,5. Save it with "
            f"semicolons or decimal points. If column {column + 1} stands on its own, set "
            f"{named('decimal')} to a point."
        )


def _check_no_small_grid(heading: Heading) -> None:
    """Three items side by side have the shape of an item, a rating and a time."""
    users, last = heading.cells(0), heading.cells(3)
    marks = [cell for row in heading.rows for cell in row.cells[1:] if cell]
    one_row_each = len(set(users)) == len(users) >= _FEWEST_GRID_ROWS
    if one_row_each and len(set(last)) < len(last) and all(map(_MARK.fullmatch, marks)):
        raise DataError(
            f"seems to be a grid of users by items. Set {named('grid')}, or "
            f"{named('time')} if its last column is one."
        )
