"""From the rows of a file to one row per user and item, ordered by user and then by item.

A table may have hundreds of millions of rows. A DataFrame's sort and group-by would need several
times their memory and could not be cancelled, so rows are moved a chunk at a time, mostly in place.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.chunks import row_chunks, user_chunks

# From values, the place at which each pair's start, and any times, to a total for each pair.
Total = Callable[[Floats, Ints, Ints | None], Floats]


@dataclass
class Interactions:
    """Compressed sparse rows: user u has the entries from `starts[u]` to `starts[u + 1]`."""

    starts: Ints
    items: Ints  # int32
    values: Floats  # float32
    times: Ints | None  # int64

    def keep(self, entries: slice | Ints) -> None:
        """Keep these entries of each column. The caller updates `starts`."""
        self.items = self.items[entries]
        self.values = self.values[entries]
        self.times = None if self.times is None else self.times[entries]

    def renumber(self, order: Ints) -> None:
        """Give the number k to the item that was `order[k]`."""
        places = np.argsort(order).astype(np.int32)
        for rows in row_chunks(len(self.items), SILENT):
            self.items[rows] = places.take(self.items[rows])


def group_by_user(
    users: list[Ints], items: list[Ints], values: list[Floats], times: list[Ints], monitor: Monitor
) -> Interactions:
    """Sort blocks of rows by user with a stable counting sort. `times` may have no blocks.

    The lists are emptied on the way, so that the rows are never in memory twice.
    """
    counts = np.zeros(max(block.max(initial=0) for block in users) + 1, np.int64)
    for block in users:
        np.add.at(counts, block, 1)
    total, starts = counts.sum(), np.append(0, np.cumsum(counts))
    room = np.empty(total, np.int64) if times else None
    rows = Interactions(starts, np.empty(total, np.int32), np.empty(total, np.float32), room)
    free, n_blocks = starts[:-1].copy(), len(users)
    while users:
        monitor.report("Sorting ratings", 1 - len(users) / n_blocks)
        block = users.pop(0)
        order = _stable_order(block)
        firsts = np.flatnonzero(np.diff(block[order], prepend=-1))
        present, lengths = block[order[firsts]], np.diff(firsts, append=len(block))
        targets = np.arange(len(block)) + np.repeat(free[present] - firsts, lengths)
        free[present] += lengths
        rows.items[targets] = items.pop(0)[order]
        rows.values[targets] = values.pop(0)[order]
        if rows.times is not None:
            rows.times[targets] = times.pop(0)[order]
    return rows


def _stable_order(codes: Ints) -> Ints:
    """Sorting each code with its place is several times quicker than a stable argsort."""
    places = np.arange(len(codes))
    if (codes[:-1] <= codes[1:]).all():  # As in a file that is ordered by user.
        return places
    return np.sort(codes.astype(np.int64) << 32 | places) & 0xFFFFFFFF


def merge_repeats(rows: Interactions, add_up: Total | None, monitor: Monitor) -> int:
    """Order each user's rows by item. Of a repeated item keep the latest row, then the last.

    With `add_up`, that row takes the total of the values, and goes if nothing is left. Return how
    many went. Every user must have a row.
    """
    starts, counts, end, gone = rows.starts, np.diff(rows.starts), 0, 0
    for first, last in user_chunks(starts):
        monitor.report("Sorting ratings", first / len(counts))
        own = np.arange(starts[first], starts[last], dtype=np.int64)
        offsets = (starts[first : last + 1] - starts[first]).astype(np.int32)
        items = rows.items[starts[first] : starts[last]]
        # Transposing a sparse matrix twice is a stable sort of each of its rows.
        matrix = sparse.csr_array((own, items, offsets)).tocsc().tocsr()
        own, is_first = matrix.data, np.append(True, matrix.indices[1:] != matrix.indices[:-1])
        is_first[offsets[:-1]] = True
        is_last = np.roll(is_first, -1)
        if rows.times is not None:
            repeats = np.flatnonzero(~(is_first & is_last))
            pairs = np.cumsum(is_first[repeats])
            own[repeats] = own[repeats][np.lexsort((rows.times[own[repeats]], pairs))]
        if add_up:
            times = None if rows.times is None else rows.times[own]
            totals = add_up(rows.values[own], np.flatnonzero(is_first), times)
            rows.values[own[is_last]] = totals
            is_last[is_last] = totals > 0
            gone += int((totals <= 0).sum())
        kept = own[is_last]
        for column in (rows.items, rows.values, rows.times):
            if column is not None:
                column[end : end + len(kept)] = column[kept]
        counts[first:last] = np.add.reduceat(is_last, offsets[:-1], dtype=np.int64)
        end += len(kept)
    rows.starts = np.append(0, np.cumsum(counts))
    rows.keep(slice(end))
    return gone


def sums(values: Floats, firsts: Ints, times: Ints | None) -> Floats:
    totals: Floats = np.add.reduceat(values, firsts, dtype=np.float64)
    return totals


def k_core(
    rows: Interactions, n_items: int, per_user: int, per_item: int, monitor: Monitor
) -> tuple[Bools, Bools]:
    """Drop users and items with too few rows until all that are left have enough.

    Return which users and which items stay. Both are numbered again without gaps.
    """
    while True:
        monitor.report("Leaving out rare users and items", 1)
        counts = np.diff(rows.starts)
        users, items = counts >= per_user, np.bincount(rows.items, minlength=n_items) >= per_item
        kept = np.flatnonzero(np.repeat(users, counts) & items[rows.items])
        if len(kept) == len(rows.items):
            break
        rows.starts = np.searchsorted(kept, rows.starts)
        rows.keep(kept)
    rows.starts = np.append(rows.starts[:-1][users], rows.starts[-1])
    rows.items = (np.cumsum(items, dtype=np.int32) - 1)[rows.items]
    return users, items
