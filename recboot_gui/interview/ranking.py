"""The top of a ranking under the list's rules, for many people at a time."""

from typing import NamedTuple

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.questions.evidence import NO_ITEM
from recboot_gui.system.parallel import kernel

BLOCK = 10  # A cap on a series holds within each run of this many places.
MOST_LIKE_PLACES = 4  # Places that likes may take from the best-scored items.

# What is known of an item, for one person.
_LISTABLE, _PASSED = 1, 2  # A volume is passed once it was read, so that the next one is due.


class Relations(NamedTuple):
    """How items bear on each other. Each is int32, with an entry for every id."""

    series: Ints  # Equal within a series; −1 outside any.
    original: Ints  # The item that stands for all with its title.
    previous: Ints  # The volume to read before it, or −1.

    @classmethod
    def none(cls, count: int) -> "Relations":
        items = np.arange(count, dtype=np.int32)
        return cls(np.full_like(items, -1), items, np.full_like(items, -1))


class Rules(NamedTuple):
    """What may be listed. The int32 tables have a row for each row of scores, padded with −1."""

    allowed: Bools  # (every id)
    relations: Relations
    cap: int  # The most titles of one series in a block; 0 is any number.
    known: Ints  # Never listed, and nor are the volumes before them.
    unknown: Ints  # Their sequels are not due.
    lists_unknown: bool  # Whether those may be listed themselves.
    barred_series: Ints
    members: Bools  # (topics, every id)
    barred_topics: Ints


class Wishes(NamedTuple):
    """What must have a place in the first block. The int32 tables have rows as in Rules."""

    topics: Ints
    neighbours: Ints  # (rows, likes, neighbours): the nearest first
    reach: Ints  # int64 (rows): a like is served by one of this many of its nearest neighbours
    places: Ints  # int64 (people): how many the first block has


class Audience(NamedTuple):
    """Whom lists are made for. Several people may share one row of scores.

    Person p is never shown `excluded[first[p]:stop[p]]`, which they are taken to know.
    """

    rows: Ints
    first: Ints
    stop: Ints
    excluded: Ints  # int32

    @classmethod
    def of_rows(cls, count: int) -> "Audience":
        """Return one person for each row, with nothing excluded."""
        nothing = np.zeros(count, np.int64)
        return cls(np.arange(count), nothing, nothing, np.empty(0, np.int32))


def top_items(
    scores: Floats,
    items: Ints,
    rules: Rules,
    audience: Audience,
    count: int,
    wishes: Wishes | None = None,
) -> Ints:
    """Return (people, count): each person's best items, then NO_ITEM once they run out.

    `scores` has a column for each of `items`. Of equal scores the earlier column comes first, and
    −inf is never listed. A title whose series has filled its cap waits for the next block.
    """
    people, none = len(audience.rows), np.empty((len(scores), 0), np.int32)
    wishes = wishes or Wishes(
        none, none.reshape(len(none), 0, 0), np.ones(len(none), np.int64), np.full(people, BLOCK)
    )
    # A short list is the start of a whole block, so that asking for more changes no place.
    top = np.full((people, max(count, BLOCK)), NO_ITEM, np.int32)
    column_of = np.full(len(rules.allowed), -1)
    column_of[items] = np.arange(len(items))
    table = np.ascontiguousarray(scores, np.float32)
    _fill_top(table, items, column_of, rules, wishes, audience, top)
    return top[:, :count]


@kernel
def _fill_top(
    scores: Floats, items: Ints, column_of: Ints,
    rules: Rules, wishes: Wishes, audience: Audience, top: Ints,
) -> None:  # fmt: skip
    states = np.empty(len(rules.allowed), np.uint8)
    for person, row in enumerate(audience.rows):
        excluded = audience.excluded[audience.first[person] : audience.stop[person]]
        _fill_states(states, rules, row, excluded)
        placed, filled, size = 0, 1, wishes.places[person]
        while placed < top.shape[1] and filled:
            best = top[person, placed : placed + size]
            filled = _fill_block(scores[row], items, states, rules, row, best)
            if not placed and filled == size:
                _grant(wishes, scores[row], items, column_of, states, rules, row, best)
            for place in range(filled):
                states[best[place]] &= _PASSED
            placed, size = placed + filled, BLOCK if rules.cap else top.shape[1]


@kernel
def _fill_states(states: Ints, rules: Rules, row: int, excluded: Ints) -> None:
    original, previous = rules.relations.original, rules.relations.previous
    allowed = rules.allowed.view(np.uint8)  # As bytes, these loops vectorise.
    for item in range(len(states)):
        states[item] = allowed[item]
    for topic in rules.barred_topics[row]:
        if topic >= 0:
            inside = rules.members[topic].view(np.uint8)
            for item in range(len(states)):
                states[item] &= inside[item] ^ _LISTABLE
    for item in excluded:
        states[original[item]] = _PASSED
    for item in rules.unknown[row]:
        if item >= 0:
            states[original[item]] &= _LISTABLE * rules.lists_unknown
    for item in rules.known[row]:
        if item >= 0:
            states[original[item]] = _PASSED
            earlier = previous[item]
            while earlier >= 0:
                states[original[earlier]] &= _PASSED
                earlier = previous[earlier]


@kernel
def _may_list(item: int, states: Ints, rules: Rules, row: int) -> bool:
    series, previous = rules.relations.series[item], rules.relations.previous[item]
    if not states[item] & _LISTABLE:
        return False
    if previous >= 0 and not states[rules.relations.original[previous]] & _PASSED:
        return False
    barred = False
    for other in rules.barred_series[row]:
        barred |= other == series
    return series < 0 or not barred


@kernel
def _fill_block(
    scores: Floats, items: Ints, states: Ints, rules: Rules, row: int, best: Ints
) -> int:
    """Keep the best items so far in `best`, in order. Return how many there are."""
    series, values = rules.relations.series, np.empty(len(best), np.float32)
    filled, bar = 0, np.float32(-np.inf)
    for column in range(len(scores)):
        if scores[column] > bar and states[items[column]] & _LISTABLE:
            item, score = items[column], scores[column]
            if not _may_list(item, states, rules, row):
                continue
            place, same_series, weakest = min(filled, len(best) - 1), 0, 0
            for other in range(filled * (series[item] >= 0)):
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


@kernel
def _grant(
    wishes: Wishes, scores: Floats, items: Ints, column_of: Ints,
    states: Ints, rules: Rules, row: int, best: Ints,
) -> None:  # fmt: skip
    """Give each unserved topic and like a place at the end of a full block.

    Likes with no neighbour at all in the list come first, as each stands for a neglected taste.
    """
    needed = np.zeros(len(best), np.bool_)  # The places that serve a wish, and the first.
    needed[0] = True
    for topic in wishes.topics[row]:
        if topic >= 0 and not _is_served(rules.members[topic], best, needed):
            winner, bar = NO_ITEM, np.float32(-np.inf)
            for column, item in enumerate(items):
                if rules.members[topic, item] and scores[column] > bar:  # noqa: SIM102
                    if _may_join(item, best, states, rules, row):
                        winner, bar = item, scores[column]
            _insert(winner, best, needed)
    near, granted = np.zeros(len(states), np.bool_), 0
    for reach in (wishes.neighbours.shape[2], wishes.reach[row]):
        for neighbours in wishes.neighbours[row]:
            found = 0
            for item in neighbours:
                if item >= 0 and found < reach and column_of[item] >= 0:  # noqa: SIM102
                    # Only a short reach depends on which may be listed, and asking that is slow.
                    if reach >= len(neighbours) or _may_list(item, states, rules, row):
                        near[item], found = True, found + 1
            if found and granted < MOST_LIKE_PLACES and not _is_served(near, best, needed):
                for item in neighbours:
                    if item >= 0 and near[item] and _may_join(item, best, states, rules, row):
                        granted += _insert(item, best, needed)
                        break
            for item in neighbours:
                near[item] = False


@kernel
def _is_served(wanted: Bools, best: Ints, needed: Bools) -> bool:
    """Whether the block holds a wanted item. If so, its place is marked as needed."""
    for place, item in enumerate(best):
        if wanted[item]:
            needed[place] = True
            return True
    return False


@kernel
def _may_join(item: int, best: Ints, states: Ints, rules: Rules, row: int) -> bool:
    series, same_series = rules.relations.series, 0
    for other in best:
        same_series += series[other] == series[item] >= 0
    return _may_list(item, states, rules, row) and not 0 < rules.cap <= same_series


@kernel
def _insert(item: int, best: Ints, needed: Bools) -> bool:
    """Drop the last item that no wish needs, and add this one at the end, if both exist."""
    last = len(best) - 1
    while last > 0 and needed[last]:
        last -= 1
    if item < 0 or needed[last]:
        return False
    for place in range(last, len(best) - 1):
        best[place], needed[place] = best[place + 1], needed[place + 1]
    best[-1], needed[-1] = item, True
    return True
