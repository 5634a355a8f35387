"""What a file holds of the catalogue and the ratings. Kernels index with it and check nothing."""

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.core.stored import (
    Archive,
    Array,
    Maybe,
    Number,
    Record,
    Sizes,
    Text,
    Texts,
    require,
)
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Ratings, Scale

_ROWS_AT_ONCE = 2**21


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


def check_rows(starts: Ints, items: Ints, name: str, monitor: Monitor) -> None:
    """The offsets cover the entries, and within a row the items rise."""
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
    years=Array("int16", "items"),
    ids=Texts("items", unique=True),
    titles=Texts("items"),
    genres=Texts("items", nested=True),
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
)
