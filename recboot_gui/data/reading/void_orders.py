"""The lines of orders that did not go through, or were sent back."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.arrays import Bools
from recboot_gui.data.reading.cells import Texts, is_empty, mask, matches
from recboot_gui.data.reading.feedback import YES
from recboot_gui.data.reading.names import plain_name
from recboot_gui.data.reading.roles import Columns
from recboot_gui.data.reading.table import Block

_VOID = (
    "(?i)cancel|refund|return|fail|void|declined|rejected|chargeback|expired|unavailable|trash"
    "|abandon|checkout-draft|storn|annul|取消|退款|退货"
)
# An export does not say which line a partial refund was for, so the order stands.
_STANDS = r"(?i)partial|partly|^(not?|non|un)[ _-]?(re|can)|(return|refund).(rejected|de|fail)"
_MARKED = rf"(?i)^({'|'.join(YES)}|x|[1-9].*)$"  # A yes, or the date on which it happened.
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

    def lines(self, block: Block) -> Bools:
        found = np.zeros(len(block.lines), bool)
        for column, name in self._names.items():
            texts = block.text(column)
            void = _are_void(texts, is_flag=not name.endswith(("status", "state", "状态")))
            if self._order is not None and _OF_THE_ORDER.fullmatch(name):
                orders = block.text(self._order)
                known = pa.concat_arrays(
                    [self._last[column], orders.filter(void & ~is_empty(orders))]
                )
                void |= is_empty(texts) & mask(pc.is_in(orders, known))
                self._last[column] = known[-1:]  # Its lines may go on in the next block.
            found |= void
        return found


def _are_void(texts: Texts, is_flag: bool) -> Bools:
    coded = texts.dictionary_encode()
    void = matches(coded.dictionary, _VOID) & ~matches(coded.dictionary, _STANDS)
    if is_flag:
        void |= matches(coded.dictionary, _MARKED)
    found: Bools = void[coded.indices.to_numpy()]
    return found
