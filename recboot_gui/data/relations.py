"""What titles say of each other: which name the same work, and which volume follows which."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache

import numpy as np

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.data.catalogue import Catalogue

_VOLUME = re.compile(
    r"[(;] ?([^(;#]+?),? (?:#|book |vol\.? |volume |band |tome )(\d{1,4}(?:\.\d+)?(?:-\d+)?)\b",
    re.IGNORECASE,
)


def volume_of(title: str) -> tuple[str, str] | None:
    """Return ("The Hunger Games", "3") for "Mockingjay (The Hunger Games, #3)"."""
    found = _VOLUME.search(title)
    return (found[1], found[2]) if found else None


@lru_cache(maxsize=2)  # Every edit of a model asks again.
def previous_volumes(catalogue: Catalogue) -> Ints:
    """Return int32 (every id): the volume to read before each, or −1.

    Only whole numbers are steps of a series. A side story such as #2.5, a prequel such as #0 or a
    boxed set follows the step before it, or else the first.
    """
    members = defaultdict(list)
    for item, title in enumerate(catalogue.titles):
        if found := volume_of(title):
            members[found[0].casefold()].append((found[1], item))
    previous = np.full(len(catalogue.ids), -1, np.int32)
    for own in members.values():
        steps = {int(n): item for n, item in reversed(own) if n.isdigit() and int(n)}
        numbers = sorted(steps)
        for number, item in own if steps else ():
            place = bisect_left(numbers, float(number.split("-")[0]))
            if place or not (number.isdigit() and int(number)):
                previous[item] = steps[numbers[max(place - 1, 0)]]
    return previous


def originals(catalogue: Catalogue, raters: Ints | None = None) -> Ints:
    """Return int32 (every id): the item that stands for all with its title, year and creator.

    It is the one with the most raters, or without `raters` the first in the file.
    """
    ids = range(len(catalogue.ids))
    order = ids if raters is None else [*np.argsort(-raters, kind="stable"), *catalogue.new_items]
    keys = [  # Without a title an item is named by its id, in which case matters.
        (catalogue.label(item).casefold(), catalogue.creators[item]) if title else item
        for item, title in enumerate(catalogue.titles)
    ]
    standing_for = {keys[item]: item for item in reversed(order)}
    return np.array([standing_for[key] for key in keys], np.int32)


def is_original(originals: Ints) -> Bools:
    """Mark the items that stand for their title. No other is asked about or recommended."""
    marked: Bools = originals == np.arange(len(originals))
    return marked
