"""From the rows of a file to one row per user and item, ordered by user and then by item.

A table may have hundreds of millions of rows. A DataFrame's sort and group-by would need several
times their memory, so rows are ordered by scipy's counting sort and moved one column at a time.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.data.chunks import user_chunks


@dataclass
class Interactions:
    """A row per rating or event. The functions of this module change it in place."""

    users: Ints  # int32, and every number up to the highest occurs
    items: Ints  # the same
    values: Floats  # float32
    times: Ints | None  # int64

    def keep(self, rows: Ints | Bools, monitor: Monitor) -> None:
        for name in vars(self):
            monitor.check()
            if getattr(self, name) is not None:
                setattr(self, name, getattr(self, name)[rows])


def merge_repeats(rows: Interactions, add_up: bool, monitor: Monitor) -> None:
    """Sort the rows. Of those that repeat a user and item, keep the latest, then the last in file.

    With `add_up`, that row takes the sum of their values.
    """
    starts, order = _by_user(rows.users)
    n_kept = 0
    for first, last in user_chunks(starts):
        monitor.report("Sorting ratings", starts[first] / len(order))
        own, offsets = order[starts[first] : starts[last]], starts[first : last + 1] - starts[first]
        # Transposing a sparse matrix twice is a stable sort of each of its rows.
        own = sparse.csr_array((own, rows.items[own], offsets)).tocsc().tocsr().data
        pairs = np.repeat(np.arange(last - first) << 32, np.diff(offsets)) | rows.items[own]
        is_last = np.diff(pairs, append=-1) != 0
        is_first = np.roll(is_last, 1)
        if rows.times is not None:
            repeats = ~(is_first & is_last)
            own[repeats] = own[repeats][np.lexsort((rows.times[own[repeats]], pairs[repeats]))]
        kept = own[is_last]
        if add_up:
            firsts = np.flatnonzero(is_first)
            rows.values[kept] = np.add.reduceat(rows.values[own], firsts, dtype=np.float64)
        order[n_kept : n_kept + len(kept)] = kept
        n_kept += len(kept)
    rows.keep(order[:n_kept], monitor)


def k_core(
    rows: Interactions, per_user: int, per_item: int, monitor: Monitor
) -> tuple[Bools, Bools]:
    """Drop users and items with too few rows until all that are left have enough.

    Return which users and which items stay. Both are numbered again without gaps.
    """
    n_users, n_items = rows.users.max() + 1, rows.items.max() + 1
    users, items = np.ones(n_users, bool), np.ones(n_items, bool)
    if per_user == per_item == 1:
        return users, items
    while True:
        monitor.report("Leaving out rare users and items", 1)
        users = np.bincount(rows.users, minlength=n_users) >= per_user
        items = np.bincount(rows.items, minlength=n_items) >= per_item
        if (enough := users[rows.users] & items[rows.items]).all():
            break
        rows.keep(enough, monitor)
    rows.users = (np.cumsum(users, dtype=np.int32) - 1)[rows.users]
    rows.items = (np.cumsum(items, dtype=np.int32) - 1)[rows.items]
    return users, items


def _by_user(users: Ints) -> tuple[Ints, Ints]:
    """Return where each user's rows start in a stable order by user, and that order."""
    offsets = np.arange(len(users) + 1, dtype=np.int32)
    by_user = sparse.csr_array((np.ones(len(users), bool), users, offsets)).tocsc()
    return by_user.indptr, by_user.indices
