"""The order of the items in a catalogue."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.data.catalogue import Catalogue

T = TypeVar("T")


def id_order(ids: Sequence[str]) -> Ints:
    """Return the places of the ids from first to last: shorter ones first, so that 9 is before 10.

    A catalogue in the order of a ratings file would open with the first user's whole history.
    """
    return np.array(sorted(range(len(ids)), key=lambda k: (len(ids[k]), ids[k])), np.int64)


def places_in(catalogue: Catalogue, other: Catalogue) -> Ints:
    """Return each id's place in the other catalogue, new items included, or -1."""
    places = (other.find(each, with_new=True) for each in catalogue.ids)
    return np.array([-1 if place is None else place for place in places], np.int64)


def catalogue_of(catalogue: Catalogue, items: Ints) -> Catalogue:
    """Return the catalogue of these items, in this order. The new ones must come last."""

    def taken(column: Sequence[T]) -> tuple[T, ...]:
        return tuple(column[item] for item in items.tolist())

    return replace(
        catalogue,
        ids=taken(catalogue.ids),
        titles=taken(catalogue.titles),
        years=catalogue.years[items],
        genres=taken(catalogue.genres),
        creators=taken(catalogue.creators),
        tags=taken(catalogue.tags),
        pictures=taken(catalogue.pictures),
        urls=taken(catalogue.urls),
        n_new=int(np.count_nonzero(items >= len(catalogue))),
    )
