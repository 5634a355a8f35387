"""The top of a ranking, for many people at a time."""

from typing import NamedTuple

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.questions.evidence import NO_ITEM
from recboot_gui.system.parallel import kernel

BLOCK = 10  # A cap on a series holds within each run of this many places.


class Rules(NamedTuple):
    """What may be listed. The tables have a row for each row of scores, padded with −1."""

    allowed: Bools  # (every id)
    series: Ints  # int32 (every id): equal within a series; −1 outside any
    cap: int  # The most titles of one series in a block; 0 is any number.
    barred_items: Ints  # int32 (rows, any number)
    barred_series: Ints  # int32 (rows, any number)


class Audience(NamedTuple):
    """Whom lists are made for. Several people may share one row of scores.

    Person p is never shown `excluded[first[p]:stop[p]]`.
    """

    rows: Ints
    first: Ints
    stop: Ints
    excluded: Ints  # int32


def top_items(scores: Floats, items: Ints, rules: Rules, audience: Audience, count: int) -> Ints:
    """Return (people, count): each person's best items, then NO_ITEM once they run out.

    `scores` has a column for each of `items`. Of equal scores the earlier column comes first, and
    −inf is never listed. A title whose series has filled its cap waits for the next block.
    """
    top = np.full((len(audience.rows), count), NO_ITEM, np.int32)
    _fill_top(np.ascontiguousarray(scores, np.float32), items, rules, audience, top)
    return top


@kernel
def _fill_top(scores: Floats, items: Ints, rules: Rules, audience: Audience, top: Ints) -> None:
    block = BLOCK if rules.cap else top.shape[1]
    values = np.empty(block, np.float32)
    for person, row in enumerate(audience.rows):
        allowed = rules.allowed.copy()
        for item in audience.excluded[audience.first[person] : audience.stop[person]]:
            allowed[item] = False
        for item in rules.barred_items[row]:
            allowed[item] &= item == NO_ITEM
        placed, filled = 0, 1
        while placed < top.shape[1] and filled:
            best = top[person, placed : placed + block]
            filled = _fill_block(scores[row], items, allowed, rules, row, best, values)
            for place in range(filled):
                allowed[best[place]] = False
            placed += filled


@kernel
def _fill_block(
    scores: Floats, items: Ints, allowed: Bools, rules: Rules, row: int, best: Ints, values: Floats
) -> int:
    """Keep the best so far in `best`, in order, with their scores in `values`. Count them."""
    series, filled, bar = rules.series, 0, np.float32(-np.inf)
    for column in range(len(scores)):
        if scores[column] > bar and allowed[items[column]]:
            item, score = items[column], scores[column]
            place, same_series, weakest = min(filled, len(best) - 1), 0, 0
            if series[item] >= 0:
                if series[item] in rules.barred_series[row]:
                    continue
                for other in range(filled):
                    if series[best[other]] == series[item]:
                        same_series, weakest = same_series + 1, other
            if 0 < rules.cap <= same_series:  # It can only take the place of one of its series.
                if score <= values[weakest]:
                    continue
                place = weakest
            else:
                filled = min(filled + 1, len(best))
            while place > 0 and values[place - 1] < score:
                best[place], values[place] = best[place - 1], values[place - 1]
                place -= 1
            best[place], values[place] = item, score
            if filled == len(best):
                bar = values[filled - 1]
    return filled
