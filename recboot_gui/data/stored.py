"""How the catalogue and the ratings are stored in a file, and the checks made on loading them.

The compiled kernels use these arrays as indices without checking bounds, so a damaged file has to
be refused here.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from recboot_gui.core import limits
from recboot_gui.core.arrays import Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.core.stored import (
    Archive,
    Array,
    Each,
    Maybe,
    Members,
    Number,
    Record,
    Sizes,
    Text,
    Texts,
    require,
    within,
)
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Attribute, Feedback, Ratings, Scale
from recboot_gui.data.roster import Roster

_ROWS_AT_ONCE = 2**21
_MOST_UPDATES = 100_000


class _Feedback(Text):
    def read(self, stored: Any, name: str, archive: Archive, sizes: Sizes) -> Feedback:
        require(stored in list(Feedback), f"{name} is of an unknown kind")
        return Feedback(stored)


class _Pictures:
    """The items' image files end to end, and where each starts."""

    _STARTS, _BYTES = Array("int64", "items+1", low=0), Array("uint8", "picture_bytes")

    def write(self, value: tuple[bytes, ...], name: str, members: Members) -> bool | None:
        if not any(value):
            return None
        self._STARTS.write(np.cumsum([0, *map(len, value)]), f"{name}/starts", members)
        self._BYTES.write(np.frombuffer(b"".join(value), np.uint8), f"{name}/bytes", members)
        return True

    def read(self, stored: Any, name: str, archive: Archive, sizes: Sizes) -> tuple[bytes, ...]:
        if not stored:
            return ()
        starts = self._STARTS.read(None, f"{name}/starts", archive, sizes)
        require(starts[0] == 0 and (np.diff(starts) >= 0).all(), f"{name}/starts is out of order")
        within(starts[-1], limits.MAX_PICTURES_BYTES, "bytes of pictures")
        within(np.diff(starts).max(initial=0), limits.MAX_PICTURE_BYTES, "bytes in a picture")
        content = self._BYTES.read(None, f"{name}/bytes", archive, {"picture_bytes": starts[-1]})
        return tuple(content[first:stop].tobytes() for first, stop in pairwise(starts))


def _check_catalogue(catalogue: Catalogue, name: str, archive: Archive, sizes: Sizes) -> None:
    require(catalogue.n_new <= len(catalogue.ids), f"{name} has more new items than items")


def _check_attribute(attribute: Attribute, name: str, archive: Archive, sizes: Sizes) -> None:
    require(len(set(attribute.values)) == len(attribute.values), f"{name} holds a value twice")
    require((attribute.codes < len(attribute.values)).all(), f"{name} names a missing value")


def _check_scale(scale: Scale, name: str, archive: Archive, sizes: Sizes) -> None:
    in_order = scale.low < scale.high and scale.low <= scale.like_from <= scale.high
    require(in_order, f"{name} is out of order")


def _check_ratings(ratings: Ratings, name: str, archive: Archive, sizes: Sizes) -> None:
    check_rows(ratings.starts, ratings.items, name, archive.monitor)
    require(ratings.n_users and ratings.user_counts.all(), f"{name} has a user without a rating")
    low, high = np.float32(ratings.scale.low), np.float32(ratings.scale.high)
    for first in range(0, ratings.n_ratings, _ROWS_AT_ONCE):
        archive.monitor.check()
        values = ratings.values[first : first + _ROWS_AT_ONCE]
        require(low <= values.min() and values.max() <= high, f"{name} has a value off its scale")
        liked = ratings.graded or (values.min() > 0 and ratings.scale.likes(values).all())
        require(liked, f"{name} is a log with a row that is no like")


def _check_roster(roster: Roster, name: str, archive: Archive, sizes: Sizes) -> None:
    require(sum(roster.cohorts) == len(roster.keys), f"{name} does not add up")


def check_rows(starts: Ints, items: Ints, name: str, monitor: Monitor) -> None:
    """Check that the offsets cover all entries, and that the items rise within each row."""
    covers = starts[0] == 0 and starts[-1] == len(items) and (starts[:-1] <= starts[1:]).all()
    require(covers, f"{name}/starts is out of order")
    for first in range(1, len(items), _ROWS_AT_ONCE):
        monitor.check()
        stop = min(first + _ROWS_AT_ONCE, len(items))
        rises = items[first - 1 : stop - 1] < items[first:stop]
        rises[starts[slice(*np.searchsorted(starts, (first, stop)))] - first] = True
        require(rises.all(), f"{name}/items is out of order or repeats an item")


SCALE = Record(Scale, _check_scale, low=Number(), high=Number(), like_from=Number())

CATALOGUE = Record(
    Catalogue,
    _check_catalogue,
    years=Array("int16", "items"),
    ids=Texts("items", unique=True),
    titles=Texts("items"),
    genres=Texts("items", nested=True),
    creators=Maybe(Texts("items"), ()),
    tags=Maybe(Texts("items", nested=True), ()),
    pictures=_Pictures(),
    urls=Maybe(Texts("items"), ()),
    kind=Maybe(Text(), ""),
    n_new=Maybe(Number(low=0, kind=int), 0),
)

_ATTRIBUTE = Record(
    Attribute,
    _check_attribute,
    name=Text(),
    values=Each(Text(), limits.MAX_ATTRIBUTE_VALUES),
    codes=Array("int16", "users", low=-1),
)

ROSTER = Maybe(
    Record(
        Roster,
        _check_roster,
        keys=Array("int64", "places", low=-np.inf, high=np.inf),
        cohorts=Each(Number(low=1, kind=int), _MOST_UPDATES),
        places=Array("int64", "users", low=0, indexes="places"),
    )
)

RATINGS = Record(
    Ratings,
    _check_ratings,
    name=Text(),
    scale=SCALE,
    items=Array("int32", "ratings", low=0, indexes="items"),
    values=Array("float32", "ratings"),
    times=Maybe(Array("int64", "ratings", low=-np.inf, high=np.inf)),
    starts=Array("int64", "users+1", low=0),
    user_ids=Texts("users", unique=True),
    feedback=Maybe(_Feedback(), Feedback.RATINGS),
    attributes=Maybe(Each(_ATTRIBUTE, limits.MAX_ATTRIBUTES), ()),
)
