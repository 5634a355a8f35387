"""Finding a table's header, and which of its columns is which."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median

from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.names import plain_name, role_of, roles_named
from recboot_gui.data.reading.options import NONE, ReadOptions, named
from recboot_gui.data.reading.report import listed, shortened
from recboot_gui.data.reading.table import Row, Table

NEEDED = ("user", "item", "rating")
CHOOSABLE = (*NEEDED, "time", "title")
_HEADER_WITHIN = 30
_NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_LARGEST_USUAL_RATING = 100
_MARK = re.compile(r"(\d|10)([.,]\d+)?")
_FEWEST_GRID_ROWS = 5


@dataclass(frozen=True)
class Heading:
    names: list[str] | None
    line: int  # Data starts after this line.
    rows: list[Row]  # The first data rows.
    width: int

    @property
    def labels(self) -> list[str]:
        names = self.names or [""] * self.width
        return [name or f"Column {place}" for place, name in enumerate(names, 1)]

    def cells(self, column: int) -> list[str]:
        """Return a column's first values that are not empty."""
        return [cell for row in self.rows for cell in row.cells[column : column + 1] if cell]

    def filled(self) -> list[int]:
        return [column for column in range(self.width) if self.cells(column)]


@dataclass(frozen=True)
class Columns:
    heading: Heading
    places: dict[str, int]  # By role.
    assumed: bool  # A needed column was taken by its position, not by its name.
    problem: str | None


def find_heading(table: Table, options: ReadOptions) -> Heading:
    rows = table.head
    if table.names is not None:
        return Heading(table.names, 0, rows, len(table.names))
    if not rows:
        raise DataError(f"{table.name} is empty.")
    widths = Counter(len(row.cells) for row in rows)
    width = max(widths, key=lambda width: (widths[width], width))
    place = None if options.header is False else _header_place(rows, width, options)
    if place is None:
        width = width if table.separator else max(widths)
        return Heading(None, 0, rows, width)
    line, names = rows[place]
    return Heading(names, line, rows[place + 1 :], len(names))


def find_columns(table: Table, options: ReadOptions) -> Columns:
    """Work out as many columns as can be, and say what is wrong with the rest."""
    heading = find_heading(table, options)
    places: dict[str, int] = {}
    try:
        assumed = _fill(places, heading, options)
        if table.separator == "," and options.time is None and options.decimal is None:
            _check_no_decimal_commas(heading, places)
        if assumed and heading.names is None and options.time is None:
            _check_no_small_grid(heading)
    except DataError as error:
        return Columns(heading, places, True, f"{table.name} {error}")
    return Columns(heading, places, assumed, None)


def _header_place(rows: list[Row], width: int, options: ReadOptions) -> int | None:
    chosen = [getattr(options, role) for role in CHOOSABLE]
    wanted = {plain_name(name) for name in chosen if isinstance(name, str) and not name.isdigit()}
    wanted -= {NONE, ""}
    top = rows[:_HEADER_WITHIN]
    # The row that names the most columns: a title or a line of export details may name one or two.
    scores = [
        len(roles_named(row.cells)) + len(wanted & set(map(plain_name, row.cells)))
        if not any(map(_is_number, row.cells[:3]))
        else 0
        for row in top
    ]
    if max(scores) >= 2:
        return scores.index(max(scores))
    full = [place for place, row in enumerate(top) if sum(map(bool, row.cells)) >= min(width, 2)]
    for place in full:
        if any(map(_is_number, top[place].cells)):
            above = [other for other in full if other < place and len(top[other].cells) >= width]
            if above:
                return above[-1]
            break
    return next(iter(full), 0) if options.header else None


def _fill(places: dict[str, int], heading: Heading, options: ReadOptions) -> bool:
    choices = {role: getattr(options, role) for role in CHOOSABLE}
    for role, choice in choices.items():
        if choice is not None and (choice != NONE or role in NEEDED):
            places[role] = _chosen_column(role, choice, heading)
    if len({places[role] for role in places if role != "title"}) < len(places.keys() - {"title"}):
        raise DataError("cannot have one column in two roles. Choose different columns.")
    if not heading.rows:
        raise DataError("has a header but no ratings.")
    open_roles = [role for role in (*CHOOSABLE, "year", "genres") if choices.get(role) is None]
    if heading.names is None:
        assumed = _fill_by_position(places, open_roles, heading)
    else:
        assumed = _fill_by_name(places, open_roles, heading)
    if "rating" in open_roles and (assumed or heading.names is None):
        _check_looks_like_ratings(heading, places["rating"])
    return assumed


def _chosen_column(role: str, choice: str | int, heading: Heading) -> int:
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


def _fill_by_name(places: dict[str, int], open_roles: list[str], heading: Heading) -> bool:
    labels = heading.labels
    free = ["" if column in places.values() else name for column, name in enumerate(labels)]
    found = {role: columns for role, columns in roles_named(free).items() if role in open_roles}
    places.update({role: columns[0] for role, columns in found.items()})
    for role in CHOOSABLE:
        if len(rivals := found.get(role, [])) > 1:
            names = listed([labels[column] for column in rivals])
            raise DataError(f"has several {role} columns: {names}. Set {named(role)}.")
    if "item" not in places and "title" in places:
        places["item"] = places["title"]
    left = [column for column in heading.filled() if column not in places.values()]
    if "title" in open_roles and "title" not in places:  # "movie" beside "movie_id"
        for column in left:
            if role_of(labels[column]) == "item" and not all(
                map(_is_number, heading.cells(column))
            ):
                places["title"] = column
    missing = [role for role in NEEDED if role not in places]
    left = [
        column for column in left if (heading.names or [])[column] and not role_of(labels[column])
    ]
    # Only a column of people's names is taken for the user; any other might hold anything.
    if missing == ["user"] and [plain_name(labels[column]) for column in left] == ["name"]:
        places["user"] = left[0]
        return True
    if missing == ["user"]:
        raise DataError(
            f"has no user column among {listed(labels)}, so it seems to hold one person's ratings. "
            f"An interview is learned from many people's. If it has one, set {named('user')}."
        )
    if missing:
        raise DataError(
            f"has no {' or '.join(missing)} column that RecBoot knows by name. Its columns are "
            f"{listed(labels)}. Set {', '.join(map(named, missing))}.{_grid_advice(heading)}"
        )
    return False


def _fill_by_position(places: dict[str, int], open_roles: list[str], heading: Heading) -> bool:
    filled = heading.filled()
    missing = [role for role in NEEDED if role in open_roles]
    if len(filled) < len(NEEDED):
        raise DataError(
            "has no rating column: a user, an item and a rating are needed in each row, but it "
            f"starts “{shortened(', '.join(heading.rows[0].cells))}”. If they are there, "
            f"set {named('separator')}."
        )
    left = [column for column in filled if column not in places.values()]
    if len(left) < len(missing):
        raise DataError(f"has no column left for the {missing[-1]}. Set {named(missing[-1])}.")
    places.update(zip(missing, left, strict=False))
    left = left[len(missing) :]
    if len(left) > 1 and missing:
        raise DataError(
            f"has {len(filled)} columns and no header to tell which is which. "
            f"Set {', '.join(map(named, missing))}.{_grid_advice(heading)}"
        )
    if len(left) == 1:
        cells = heading.cells(left[0])
        dated = sum(bool(re.match(r"\d|[A-Za-z]{3,9} \d\d?,? \d{4}", cell)) for cell in cells)
        if (role := "time" if 2 * dated > len(cells) else "title") in open_roles:
            places[role] = left[0]
    return bool(missing)


def _grid_advice(heading: Heading) -> str:
    cells = [cell for row in heading.rows for cell in row.cells[1:] if cell]
    if heading.width > 4 and sum(map(_is_number, cells)) > 0.9 * len(cells):
        return " If it is a grid of users by items, unpivot it to one row per rating."
    return ""


def _check_looks_like_ratings(heading: Heading, column: int) -> None:
    cells = heading.cells(column)
    sizes = [abs(float(cell.replace(",", ".").lstrip("−"))) for cell in cells if _is_number(cell)]
    if not sizes or median(sizes) > _LARGEST_USUAL_RATING:
        raise DataError(
            f"has no rating column: column {column + 1} holds {listed(cells, 3)}. "
            f"If it has one, set {named('rating')}."
        )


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
            "seems to be a grid of users by items. Unpivot it to one row per rating, or set "
            f"{named('time')} if its last column is one."
        )


def _is_number(cell: str) -> bool:
    return len(cell) < 100 and bool(_NUMBER.fullmatch(cell))
