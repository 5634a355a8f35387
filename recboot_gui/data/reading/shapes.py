"""Tables that have no row for each user and item, and the words with which each is refused."""

import re
from collections import Counter

from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.header import Header, is_number
from recboot_gui.data.reading.names import plain_name, role_of, roles_named
from recboot_gui.data.reading.options import named
from recboot_gui.data.reading.qualifiers import ORDER
from recboot_gui.data.reading.report import listed
from recboot_gui.data.reading.roles import Columns, grid_advice
from recboot_gui.data.reading.table import HEAD_ROWS

ONE_PERSON = (
    "holds one person's ratings only. An interview is learned from many people's. If there are "
    f"more, check {named('user')}."
)
_ROW_EACH = "RecBoot needs a row for each user and item."
# Plain names of what is measured about an item or an order line. No title or person is called so.
_MEASURE = re.compile(
    r"(avg|average|mean|imdb|user|critic|audience|meta|num|numberof|n|total|vote|text|)"
    r"(ratings?|scores?|votes?|reviews?|stars)(count|average|avg|mean|)"
    r"|.*(price|quantity|qty|discount|amount|cost)|(num|)(pages|episodes|members)|runtime.*"
    r"|imdb|rottentomatoes|metacritic"
    r"|popularity|rank|stock|sales|profit|tax|weight|reordered|addtocartorder|line(no|number|)"
)
_OF_MANY = re.compile(r"(avg|average|mean|num|total).+|.+(count|average|avg)|votes|members|.*price")
_OWN = re.compile(r"(my|your).+")
_FEW_LENGTHS = 3
_FEW_WORDS = 3  # Such as a grid's yes, no and maybe.


def check_has_people(columns: Columns) -> None:
    """Say what a table without a user column seems to be, if that can be told."""
    header = columns.header
    names = list(map(plain_name, header.labels))
    if not ({"item", "rating"} & columns.positions.keys() or {"name", "year"} <= {*names}):
        return
    start = f"has no user column among {listed(header.labels)}"
    if (order := order_column(header)) is not None:
        raise DataError(
            f"{start}. If another file says whose each order is, join the two by "
            f"“{header.labels[order]}”. To count each order as a person, set {named('user')} to it."
        )
    if any(map(_OF_MANY.fullmatch, names)) and not any(map(_OWN.fullmatch, names)):
        raise DataError(
            f"{start}, so it seems to be a table of items. {_ROW_EACH} Open the ratings, and give "
            f"this as {named('titles')}."
        )
    if "item" in columns.positions or "name" in names:
        raise DataError(
            f"{start}, so it seems to hold one person's ratings, or to list items. An interview is "
            f"learned from many people's. If it has one, set {named('user')}.{grid_advice(header)}"
        )


def holds_one_person(columns: Columns) -> bool:
    """Whether the whole table is in view, and all its rows are one user's."""
    header, user = columns.header, columns.positions.get("user")
    return (
        user is not None
        and 1 < len(header.rows) < HEAD_ROWS // 2
        and len({*header.cells(user)}) == 1
    )


def order_column(header: Header) -> int | None:
    names = map(plain_name, header.names or [])
    return next((k for k, name in enumerate(names) if ORDER.fullmatch(name)), None)


def is_measure(name: str) -> bool:
    """Whether a column's name says that it holds an id or a figure, and so no title's ratings."""
    is_id = re.search(r"([ _-][Ii][Dd]|[a-z]I[Dd])$", name)
    return bool(is_id or _MEASURE.fullmatch(plain_name(name)))


def check_no_baskets(header: Header) -> None:
    """Refuse rows that draw all their cells from one set of items, or that list several in one."""
    roles = roles_named(header.names or [])
    if _basket_per_row(header) and "user" not in roles:
        raise DataError(
            f"seems to have one basket on each line. {_ROW_EACH} If these are such rows, set "
            f"{named('user')} and {named('item')}."
        )
    for column, name in enumerate(header.labels):
        plural = name.lower().endswith(("s", "(s)"))
        of_items = role_of(plain_name(name).removesuffix("s")) == "item" or header.width == 1
        if of_items and _basket_per_cell(header.cells(column), plural):
            raise DataError(
                f"seems to have a whole basket in each cell of “{name}”. {_ROW_EACH} If each is "
                f"one item, set {named('item')}."
            )


def _basket_per_cell(cells: list[str], plural: bool) -> bool:
    """Titles have commas too, as in "Matrix, The" and "Shirt, Red". Their parts do not swap."""
    lists = [parts for cell in cells if len(parts := re.split(" *[,;|] *", cell)) > 1]
    first, second = ({parts[place] for parts in lists} for place in (0, 1))
    in_brackets = all(re.fullmatch(r"[\[{].*[\]}]", "".join(parts)) for parts in lists)
    varied = len(second) > _FEW_WORDS and (plural or _are_alike(first, second))
    return 2 * len(lists) > len(cells) and (in_brackets or varied)


def _are_alike(first: set[str], second: set[str]) -> bool:
    return 4 * len(first & second) >= len(second)


def _basket_per_row(header: Header) -> bool:
    rows = [[cell for cell in row.cells if cell] for row in header.rows]
    if any(row.cells[: len(own)] != own for row, own in zip(header.rows, rows, strict=True)):
        return False  # A grid has gaps.
    lengths = Counter(map(len, rows))
    ragged = len(lengths) >= _FEW_LENGTHS and 3 * max(lengths.values()) < 2 * len(rows)
    # The first cell may be the basket's number or date, so it is not looked at.
    second, third = ({*header.cells(column)} for column in (1, 2))
    alike = _are_alike(second, third) and len(third) > (1 if ragged else _FEW_WORDS)
    return alike and (ragged or not any(map(is_number, second | third)))
