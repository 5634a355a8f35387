"""The columns that qualify a row's main value: an order's status, an event's value, and others."""

import re
from dataclasses import dataclass

from recboot_gui.data.ratings import Feedback
from recboot_gui.data.reading.feedback import NO, YES, is_rating_event
from recboot_gui.data.reading.header import Header
from recboot_gui.data.reading.names import plain_name, role_of

# These are matched against plain names.
REVERSAL_STATUS = re.compile(  # Such a column says whether the order was taken back.
    r"(order|item|line|)(is|was|)(returned|refunded|cancell?ed)(at|on|date|flag|status|)"
    r"|(is|)(return|refund|cancel|cancellation)(flag|date|status|)"
)
# A member, a subscription and a product have a status too, which says nothing about a purchase.
STATUS = re.compile(
    r"(.*(order|line|item|invoice|transaction|purchase|sale|booking|post|payment|financial"
    r"|fulfill?ment|delivery|shipping|shipment|订单|交易|支付|付款)|)(status|状态)|(order|)state"
    f"|{REVERSAL_STATUS.pattern}"
)
RETURNED = re.compile(
    r"(return|refund|cancell?)(ed|)(quantity|qty|units)"
    r"|(quantity|qty|units)(returned|refunded|cancell?ed)"
)
LABEL = re.compile(
    r"label|target|y|response|converted|conversion|(is|has|was|did|)"
    r"(click|clicked|like|liked|buy|bought|purchase|purchased|watched|viewed)"
)
ORDER = re.compile(r"(order|invoice|transaction|basket)(id|no|number)|invoice|transaction")
VALUE = re.compile("(event|feedback|)value")
_QUANTITY = re.compile(r"(lineitem|items?|product|order|)(quantity|qty)(ordered|purchased|)")
_AMOUNT = re.compile(r"(line|item|net|gross|sales?|)(total|amount|revenue|sales|price)")
_LOAN = re.compile(r".*(loan|rental|rented|borrow|duedate).*")
_ORDER_STATE = re.compile(r"(?i)complete|process|pending|closed|cancel|paid|shipped|delivered")


@dataclass(frozen=True)
class Qualifiers:
    """Each is a column's position."""

    statuses: tuple[int, ...] = ()  # Whether an order went through.
    order: int | None = None  # Which order a line belongs to.
    returned: tuple[int, ...] = ()  # How many of a count were sent back or cancelled.
    amount: int | None = None  # Money, which is negative where it was paid back.
    label: int | None = None  # 1 or 0: whether the row is a like at all.
    value: int | None = None  # Beside an event: its rating, or its sign.
    quantity: int | None = None  # Beside an event or a like: how many were bought or returned.
    event: int | None = None  # Beside a rating: whether the row is one.

    def roles(self) -> dict[int, str]:
        """Name the role of each of these columns, as the preview and the report do."""
        named = {
            "order": self.order if self.statuses else None,
            "label": self.label,
            "event's value": self.value,
            "quantity": self.quantity,
            "event": self.event,
        }
        roles = {column: role for role, column in named.items() if column is not None}
        roles |= dict.fromkeys(self.returned, "quantity returned")
        return roles | dict.fromkeys(self.statuses, "status")


def find_qualifiers(header: Header, positions: dict[str, int], feedback: Feedback) -> Qualifiers:
    """Look among the columns that have no role in `positions`."""
    free = [column for column in range(header.width) if column not in positions.values()]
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
    if feedback == Feedback.EVENTS:  # A view is a view, whether or not it led to a purchase.
        labels = [k for k in labels if names[k] in ("label", "like", "liked")]
    if value is not None and _is_label(header, value, positions["rating"]):
        labels, value = [value], None
    has_counts = feedback == Feedback.COUNTS and "rating" in positions
    counted = plain_name(header.labels[positions["rating"]]) if has_counts else ""
    are_orders = not re.search("play|listen|hours|minutes|views|scrobbles", counted)
    statuses = (k for k, name in names.items() if _is_status(header, k, name, are_orders))
    returned = (k for k, name in names.items() if RETURNED.fullmatch(name))
    return Qualifiers(
        statuses=tuple(statuses),
        order=first(order),
        returned=tuple(returned) if has_counts else (),
        amount=first(_AMOUNT),
        label=labels[0] if len(labels) == 1 and feedback != Feedback.LIKES else None,
        value=value,
        quantity=first(_QUANTITY) if feedback != Feedback.COUNTS else None,
    )


def holds_flags(header: Header, column: int) -> bool:
    cells = {cell.lower() for cell in header.cells(column)}
    return bool(cells) and cells <= {*YES, *NO, "-1"}


def is_shopify(header: Header) -> bool:
    return "lineitemname" in map(plain_name, header.labels)


def _is_status(header: Header, column: int, name: str, are_orders: bool) -> bool:
    """Whether a column says if an order went through."""
    if name == "state":  # It may be part of an address.
        return any(map(_ORDER_STATE.match, header.cells(column)))
    if name == "status":  # A series that people watch can be cancelled too.
        return are_orders
    if "return" in name and any(_LOAN.fullmatch(plain_name(each)) for each in header.labels):
        return False  # What is borrowed is meant to come back.
    return bool(STATUS.fullmatch(name))


def _is_label(header: Header, value: int, event: int) -> bool:
    """Whether the values are 0 and 1, and tell apart rows of one event that is no rating."""
    pairs = header.pairs(event, value)
    events = {name for name, _ in pairs}
    are_flags = {flag for _, flag in pairs} == {"0", "1"}
    return are_flags and len(pairs) > len(events) and not any(map(is_rating_event, events))
