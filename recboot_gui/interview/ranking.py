"""The top of a ranking."""

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.system.parallel import kernel

NO_ITEM = -1


def top_items(scores: Floats, allowed: Bools, count: int) -> Ints:
    """Return (rows, count): each row's best allowed items, then NO_ITEM once they run out.

    Of equal scores, the item first in the file comes first.
    """
    top = np.full((len(scores), count), NO_ITEM)
    if count:
        _fill_top(np.ascontiguousarray(scores, np.float32), allowed, top)
    return top


@kernel
def _fill_top(scores: Floats, allowed: Bools, top: Ints) -> None:
    count = top.shape[1]
    for row in range(len(scores)):
        own, best = scores[row], top[row]
        filled, bar = 0, np.float32(-np.inf)
        for item in range(len(own)):
            if own[item] > bar and allowed[item]:
                place = min(filled, count - 1)
                while place > 0 and own[best[place - 1]] < own[item]:
                    best[place] = best[place - 1]
                    place -= 1
                best[place] = item
                filled += 1
                if filled >= count:
                    bar = own[best[count - 1]]
