"""Telling columns apart by the names in their header."""

import re

from recboot_gui.core.errors import DataError
from recboot_gui.data.ratings import Feedback
from recboot_gui.data.reading.cells import NULLS
from recboot_gui.data.reading.feedback import YES, is_rating_event
from recboot_gui.data.reading.header import (
    CHOOSABLE,
    Header,
    is_number,
)
from recboot_gui.data.reading.names import USER_ATTRIBUTES, plain_name, role_of, roles_named
from recboot_gui.data.reading.options import ReadOptions, named
from recboot_gui.data.reading.qualifiers import (
    LABEL,
    RETURNED,
    STATUS,
    VALUE,
    holds_flags,
    is_shopify,
)
from recboot_gui.data.reading.report import listed
from recboot_gui.data.reading.roles import (
    ADVICE,
    NEEDED,
    Columns,
    grid_advice,
    holds_events,
    wanted_feedback,
)
from recboot_gui.data.reading.shapes import check_has_people
from recboot_gui.data.reading.time_columns import holds_clocks

_NO_OPINION = re.compile(
    r".*(id|no|number|price|cost|total|code)|index|unnamed\d*|day|month|remarks?|comments?|notes"
    r"|country|city|store|device|source|channel|"
)
_OPINION = re.compile(r".*(like|liked|rating|opinion|sentiment|thumb|thumbs|recommended|type)")

_CODE = re.compile("sku|product.?id")
_GUESTS = {"0", *map(str.lower, NULLS.to_pylist())}
_MANY_TITLES = 3  # More than a changed spelling would explain.
_DESCRIPTIONS = ("description", "productdescription", "itemdescription")
_LONGEST_TITLE = 100  # A longer description is prose.


def fill_by_name(columns: Columns, open_roles: list[str], options: ReadOptions) -> None:
    """Give the `open_roles`, which no option has settled, to the columns named for them."""
    header, positions, labels = columns.header, columns.positions, columns.header.labels
    free = ["" if column in positions.values() else name for column, name in enumerate(labels)]
    if "user" in open_roles:
        _pass_over_guests(columns, free)
    if "item" in open_roles:
        _pass_over_line_numbers(header, free)
    for wide in (False, True):
        found = {role: own for role, own in roles_named(free, wide).items() if role in open_roles}
        known = found.keys() | positions.keys()
        if {"user", "rating"} <= known and {"item", "title"} & known:
            break
    if is_shopify(header):  # Its tags are the order's, and may be the shop's notes on a customer.
        found.pop("tags", None)
    worded = [column for column in found.get("rating", []) if not header.magnitudes(column)]
    if worded and role_of(labels[worded[0]], wide=False) is None:  # "Feedback" may be a comment.
        del found["rating"]
    if "title" in found and found.get("creator") == found.get("item", []):  # Artist and title.
        del found["item"]
    if len(found.get("time", [])) > 1:  # A column of clocks is joined to the dates later.
        found["time"] = [k for k in found["time"] if not holds_clocks(header, k)] or found["time"]
    for role, candidates in found.items():
        if role in CHOOSABLE or candidates != found.get("item"):
            positions[role] = candidates[0]
    if "item" not in positions and "title" in positions:
        positions["item"] = positions["title"]
    if "title" in open_roles and "title" not in positions and "item" in positions:
        _find_title_beside_id(columns)
    # Only a column of people's names is taken for the user; any other might hold anything.
    left = [
        k for k in columns.unassigned() if (header.names or [])[k] and not role_of(labels[k], False)
    ]
    by_name = [plain_name(labels[column]) for column in left] == ["name"]
    if "user" not in positions and "item" in positions and by_name:
        positions["user"] = left[0]
        columns.guesses.append(f"“{labels[left[0]]}” was taken for {named('user')}.")
    if "user" not in positions:
        check_has_people(columns)
    for role in CHOOSABLE:
        if len(candidates := found.get(role, [])) > 1:
            names = listed([labels[column] for column in candidates])
            raise DataError(f"has several {role} columns: {names}. Set {named(role)}.")
    if missing := [role for role in ("user", "item") if role not in positions]:
        raise DataError(
            f"has no {' or '.join(missing)} column that RecBoot knows by name. Its columns are "
            f"{listed(labels)}. Set {', '.join(map(named, missing))}.{grid_advice(header)}"
        )


def _pass_over_guests(columns: Columns, names: list[str]) -> None:
    """Blank the name of a column of accounts that is mostly empty, if another tells who it was."""
    header = columns.header

    def is_filled(column: int) -> bool:
        known = sum(cell.lower() not in _GUESTS for cell in header.cells(column))
        return 2 * known > len(header.rows)

    first = roles_named(names).get("user", [])
    if len(first) == 1 and not is_filled(first[0]):
        # A session is no person, so it stands in only for a column that has nobody at all.
        lasting = [not (header.cells(first[0]) and "session" in name.lower()) for name in names]
        others = [name * (k != first[0] and lasting[k]) for k, name in enumerate(names)]
        second = roles_named(others).get("user", [])
        if len(second) == 1 and is_filled(second[0]):
            columns.guesses.append(
                f"“{names[first[0]]}” is mostly empty or 0, as for guests, so "
                f"“{names[second[0]]}” was taken for {named('user')}."
            )
            names[first[0]] = ""


def _pass_over_line_numbers(header: Header, names: list[str]) -> None:
    """Blank a name that numbers an order's lines, as "Item #" and "item_id" do in some shops."""
    roles = roles_named(names)
    for item in roles.get("item", []):
        others = roles_named(["" if k == item else name for k, name in enumerate(names)])
        goods = [header.cells(k) for k in others.get("item", []) if _CODE.match(names[k].lower())]
        if header.holds_row_numbers(item) and any(2 * len({*own}) < len(own) for own in goods):
            names[item] = ""
    for item, title in zip(roles.get("item", []), roles.get("title", []), strict=False):
        if sum(number == "1" for number, _ in header.pairs(item, title)) >= _MANY_TITLES:
            names[item] = ""


def _find_title_beside_id(columns: Columns) -> None:
    """Find a column of titles such as "movie" beside "movie_id", or "artist_name"."""
    header, positions = columns.header, columns.positions
    stem = plain_name(header.labels[positions["item"]]).removesuffix("id")
    taken = [column for role, column in positions.items() if role != "creator"]
    for column, label in enumerate(header.labels):
        alike = plain_name(label) in (stem, f"{stem}name", f"{stem}title")
        fitting = column not in taken and (alike or role_of(label, wide=False) == "item")
        if fitting and not all(map(is_number, header.cells(column))):
            positions["title"] = column
    for column in columns.unassigned():
        short = all(len(cell) <= _LONGEST_TITLE for cell in header.cells(column))
        if plain_name(header.labels[column]) in _DESCRIPTIONS and short:
            positions.setdefault("title", column)
    if "creator" in positions and positions["creator"] == positions.get("title"):
        del positions["creator"]


def find_log_column(columns: Columns, options: ReadOptions) -> None:
    """Find the column of counts or events in a table without ratings.

    If an unknown column might hold an opinion, raise DataError: reading every row as a like would
    silently turn the dislikes into likes.
    """
    header, labels, wanted = columns.header, columns.header.labels, wanted_feedback(options)
    names = dict(enumerate(map(plain_name, labels)))
    left = [k for k in columns.unassigned() if not STATUS.fullmatch(names[k])]
    left = [k for k in left if not (RETURNED.fullmatch(names[k]) or names[k].endswith("status"))]
    roles = roles_named([label if k in left else "" for k, label in enumerate(labels)])
    events = roles.get("event") or [k for k in left if holds_events(header, k)]
    counts = roles.get("count", [])
    values = [k for k in left if VALUE.fullmatch(names[k])]
    only_rates = events and all(map(is_rating_event, header.cells(events[0])))
    if only_rates and values and wanted in (None, Feedback.RATINGS):
        columns.positions["rating"] = values[0]
        return
    unknown = [k for k in left if _may_hold_opinions(header, k)]
    flags = [k for k in unknown if holds_flags(header, k)]
    ones = [k for k in flags if all(cell.lower() in YES for cell in header.cells(k))]
    # A label says what the row is, whatever stands beside it.
    if labelled := [k for k in flags if LABEL.fullmatch(names[k])]:
        unknown = flags = ones = labelled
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
            f"{ADVICE}. If each row is simply a like, set {named('feedback')} to likes."
        )
    if found:
        columns.positions["rating"] = found[0]
        if found == ones:
            columns.feedback = Feedback.LIKES


def _may_hold_opinions(header: Header, column: int) -> bool:
    label, cells = (header.names or [])[column], header.cells(column)
    name = plain_name(label)
    if (
        name in USER_ATTRIBUTES
        or _NO_OPINION.fullmatch(name)
        or role_of(label) not in (None, "rating")
    ):
        return False
    if header.holds_times(column) or header.holds_row_numbers(column):
        return False
    worded = _OPINION.fullmatch(name) or role_of(label) or header.width == len(NEEDED)
    return (
        bool(worded)
        or holds_flags(header, column)
        or 2 * len(header.magnitudes(column)) > len(cells)
    )
