"""Which of a catalogue's genres, tags and decades are worth offering as topics."""

import re
from collections import Counter

import numpy as np

from recboot_gui.core.arrays import Ints

MOST_TOPICS = 40  # Besides the decades.
_FEWEST_TAGGED = 3
_RARE_TAG = 0.001
_RARE_DECADE = 0.005
_FORMATS = ("IMAX", "3D")  # Filed among the genres, but no taste.
_NEARLY_ALL = 0.9  # Such as "Books" in a bookshop.


def decade_of(name: str) -> int | None:
    """Return 1990 for "1990s"."""
    return int(name[:-1]) if re.fullmatch("[12][0-9][0-9]0s", name) else None


def worth_offering(genres: Counter[str], tags: Counter[str], years: Ints) -> tuple[str, ...]:
    """The counters hold each name's number of items; `years` has an entry for every item."""
    most = _NEARLY_ALL * len(years)
    fewest = max(_FEWEST_TAGGED, _RARE_TAG * len(years))
    names = [name for name, count in genres.most_common() if count <= most and name not in _FORMATS]
    taken = set(map(_spelling, genres))
    names += [
        name
        for name, count in tags.most_common()
        if fewest <= count <= most and _spelling(name) not in taken
    ]
    decades, counts = np.unique(years[(years >= 1000) & (years < 3000)] // 10, return_counts=True)
    common = decades[(counts >= _RARE_DECADE * len(years)) & (counts <= most)]
    return tuple(dict.fromkeys([*names[:MOST_TOPICS], *(f"{decade}0s" for decade in common)]))


def _spelling(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
