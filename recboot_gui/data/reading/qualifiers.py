"""The columns that qualify a row's main value: an order's status, an event's value, and others."""

import re
from dataclasses import dataclass

from recboot_gui.data.ratings import Feedback
from recboot_gui.data.reading.feedback import NO, YES, is_rating_event
from recboot_gui.data.reading.header import Header
from recboot_gui.data.reading.names import plain_name, role_of

# These are matched against plain names.
STATUS = re.compile(
    r"(?!marital|member|customer|user|stock).*(status|状态)|orderstate"
    r"|(order|item|line|)(is|was|)(returned|refunded|cancell?ed)(at|on|date|flag|)"
    r"|(is|)(return|refund|cancel)(flag|date|)"
)
RETURNED = re.compile(
    r"(return|refund)(ed|)(quantity|qty|units)|(quantity|qty|units)(returned|refunded)"
)
LABEL = re.compile(
    r"label|target|y|response|converted|conversion|(is|has|was|did|)"
    r"(click|clicked|like|liked|buy|bought|purchase|purchased|watched|viewed)"
)
ORDER = re.compile(r"(order|invoice|transaction|basket)(id|no|number)")
VALUE = re.compile("(event|feedback|)value")
_QUANTITY = re.compile(r"(lineitem|items?|product|order|)(quantity|qty)(ordered|)")


@dataclass(frozen=True)
class Qualifiers:
    """Each is a column's position."""

    statuses: tuple[int, ...] = ()  # Whether an order went through.
    order: int | None = None  # Which order a line belongs to.
    returned: int | None = None  # How many of a count were sent back.
    label: int | None = None  # 1 or 0: whether the row is a like at all.
    value: int | None = None  # Beside an event: its rating, or its sign.
    quantity: int | None = None  # Beside an event or a like: how many were bought or returned.
    event: int | None = None  # Beside a rating: whether the row is one.

    def roles(self) -> dict[int, str]:
        """Name the role of each of these columns, as the preview and the report do."""
        named = {
            "order": self.order if self.statuses else None,
            "quantity returned": self.returned,
            "label": self.label,
            "event's value": self.value,
            "quantity": self.quantity,
            "event": self.event,
        }
        roles = {column: role for role, column in named.items() if column is not None}
        return roles | dict.fromkeys(self.statuses, "status")


def find_qualifiers(header: Header, free: list[int], feedback: Feedback) -> Qualifiers:
    """`free` are the columns that have no role yet."""
    names = {k: plain_name(header.names[k]) for k in free} if header.names else {}

    def first(pattern: re.Pattern[str]) -> int | None:
        return next((k for k, name in names.items() if pattern.fullmatch(name)), None)

    if feedback == Feedback.RATINGS:
        events = (k for k, name in names.items() if role_of(name) == "event")
        rating = (k for k in events if any(map(is_rating_event, header.cells(k))))
        return Qualifiers(event=next(rating, None))
    # Shopify calls an order's number its name.
    order = re.compile("name") if is_shopify(header) else ORDER
    value = first(VALUE) if feedback == Feedback.EVENTS else None
    labels = [k for k, name in names.items() if LABEL.fullmatch(name) and holds_flags(header, k)]
    if value is not None and {*header.cells(value)} == {"0", "1"} and not _rates(header):
        labels, value = [value], None
    return Qualifiers(
        statuses=tuple(k for k, name in names.items() if STATUS.fullmatch(name)),
        order=first(order),
        returned=first(RETURNED) if feedback == Feedback.COUNTS else None,
        label=labels[0] if len(labels) == 1 and feedback != Feedback.LIKES else None,
        value=value,
        quantity=first(_QUANTITY) if feedback != Feedback.COUNTS else None,
    )


def holds_flags(header: Header, column: int) -> bool:
    cells = {cell.lower() for cell in header.cells(column)}
    return bool(cells) and cells <= {*YES, *NO, "-1"}


def is_shopify(header: Header) -> bool:
    return "lineitemname" in map(plain_name, header.labels)


def _rates(header: Header) -> bool:
    return any(is_rating_event(cell) for row in header.rows for cell in row.cells)
