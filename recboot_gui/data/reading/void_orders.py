"""The lines of orders that did not go through, or were sent back."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.arrays import Bools
from recboot_gui.data.reading.cells import Texts, is_empty, marked_by, mask, matches
from recboot_gui.data.reading.feedback import YES
from recboot_gui.data.reading.names import plain_name
from recboot_gui.data.reading.qualifiers import REVERSAL_STATUS
from recboot_gui.data.reading.roles import Columns
from recboot_gui.data.reading.table import Block

_VOID = (
    "(?i)cancel|refund|return|fail|void|declined|rejected|chargeback|expired|unavailable|trash"
    "|denied|revers|abandon|checkout-draft|storn|annul|取消|退款|退货"
)
# An export does not say which line a partial refund was for, so the order stands.
_STANDS = (
    r"(?i)partial|partly|^(not?|non|un)[ _-]?(re|can)|(return|refund).(rejected|de|fail)"
    "|returning|(return|refund|cancell?)able|eligible|window"
)
# In a column that is named for returns: a yes, a date, or a word for a return that went through.
_MARKED = (
    rf"(?i)^({'|'.join(YES)}|[xr]|[1-9].*|return|refund)$"
    "|approved|accepted|complete|processed|received|issued|full|returned|refunded"
)
_OF_THE_ORDER = re.compile("(financial|payment|order)status|cancell?edat")


class VoidOrders:
    """Finds those lines, a block at a time.

    Some shops write an order's status on its first line only, so a line without one takes that of
    its order.
    """

    def __init__(self, columns: Columns) -> None:
        labels, self._order = columns.header.labels, columns.qualifiers.order
        self._names = {k: plain_name(labels[k]) for k in columns.qualifiers.statuses}
        self._last = dict.fromkeys(self._names, pa.array([], pa.string()))

    def lines(self, block: Block) -> tuple[Bools, Bools]:
        """Mark the void lines, and those that are themselves the return of an earlier one."""
        found, returns = np.zeros((2, len(block.lines)), bool)
        for column, name in self._names.items():
            texts = block.text(column)
            void = _are_void(texts, name)
            if name in ("isreturn", "isrefund"):
                returns |= void
            if self._order is not None and _OF_THE_ORDER.fullmatch(name):
                orders = block.text(self._order)
                known = pa.concat_arrays(
                    [self._last[column], orders.filter(void & ~is_empty(orders))]
                )
                void |= is_empty(texts) & mask(pc.is_in(orders, known))
                self._last[column] = known[-1:]  # Its lines may go on in the next block.
            found |= void
        return found, returns


def _are_void(texts: Texts, name: str) -> Bools:
    words = _VOID
    if REVERSAL_STATUS.fullmatch(name):  # A refund that was declined leaves the purchase.
        words = _MARKED + "|cancel" * ("cancel" in name)
    return marked_by(texts, lambda own: matches(own, words) & ~matches(own, _STANDS))
