"""The top of a ranking."""

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.system.parallel import kernel

NO_ITEM = -1
BLOCK = 10  # A cap on a series holds within each run of this many places.
_NO_SERIES = np.empty(0, np.int32)


def top_items(
    scores: Floats, allowed: Bools, count: int, series: Ints = _NO_SERIES, most: int = 0
) -> Ints:
    """Return (rows, count): each row's best allowed items, then NO_ITEM once they run out.

    Of equal scores, the item first in the file comes first; one of −inf is never listed. With
    `most`, a title whose series has that many in a block waits for the next block.
    """
    top = np.full((len(scores), count), NO_ITEM)
    if count:
        table = np.array(scores, np.float32, order="C", copy=bool(most) or None)
        _fill_top(table, allowed, series, most, BLOCK if most else count, top)
    return top


@kernel
def _fill_top(
    scores: Floats, allowed: Bools, series: Ints, most: int, block: int, top: Ints
) -> None:
    for row in range(len(scores)):
        own, placed, filled = scores[row], 0, 1
        while placed < top.shape[1] and filled:
            best = top[row, placed : placed + block]
            filled = _fill_block(own, allowed, series, most, best)
            placed += filled
            for place in range(filled if most else 0):
                own[best[place]] = -np.inf
            filled *= most


@kernel
def _fill_block(scores: Floats, allowed: Bools, series: Ints, most: int, best: Ints) -> int:
    filled, bar = 0, np.float32(-np.inf)
    for item in range(len(scores)):
        if scores[item] > bar and allowed[item]:
            place, kin, weakest = min(filled, len(best) - 1), 0, 0
            for other in range(filled if most and series[item] >= 0 else 0):
                if series[best[other]] == series[item]:
                    kin, weakest = kin + 1, other
            if most and kin >= most:  # It can enter only in the place of one of its series.
                if scores[item] <= scores[best[weakest]]:
                    continue
                place = weakest
            else:
                filled = min(filled + 1, len(best))
            while place > 0 and scores[best[place - 1]] < scores[item]:
                best[place] = best[place - 1]
                place -= 1
            best[place] = item
            if filled == len(best):
                bar = scores[best[filled - 1]]
    return filled
