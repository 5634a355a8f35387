"""Everyone whom a project's ratings have ever held, so that each keeps their side of a split."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from recboot_gui.core.arrays import Ints


@dataclass(frozen=True, eq=False)
class Roster:
    """A split divides each cohort on its own, so those who come later move nobody.

    Someone who has left keeps their place: an earlier model may have been trained on them, and they
    may come back.
    """

    keys: Ints  # int64 (places): a hash of each user's id, in the order in which they came
    cohorts: tuple[int, ...]  # How many came with the first ratings, and with each update.
    places: Ints  # int64 (users): the place of each user of the present ratings

    @classmethod
    def of(cls, user_ids: Sequence[str]) -> "Roster":
        return cls(_keys(user_ids), (len(user_ids),), np.arange(len(user_ids)))

    def updated(self, user_ids: Sequence[str]) -> "Roster":
        """Return the roster for ratings with these users."""
        wanted = _keys(user_ids)
        new = wanted[~np.isin(wanted, self.keys)]
        keys = np.append(self.keys, new)
        order = np.argsort(keys)
        places = order[np.searchsorted(keys, wanted, sorter=order)]
        return Roster(keys, (*self.cohorts, len(new)) if len(new) else self.cohorts, places)


def _keys(user_ids: Sequence[str]) -> Ints:
    digests = (blake2b(each.encode(errors="replace"), digest_size=8).digest() for each in user_ids)
    return np.frombuffer(b"".join(digests), "<i8").astype(np.int64)
