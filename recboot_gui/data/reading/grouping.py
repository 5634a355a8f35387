"""From rows in file order to ratings by user and item, a chunk at a time and mostly in place."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import starmap

import numpy as np
from scipy import sparse

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.data.chunks import one_ahead, row_chunks, user_chunks
from recboot_gui.data.reading.rows import RowReader
from recboot_gui.data.reading.times import NO_TIME


@dataclass
class Grouped:
    starts: Ints
    items: Ints
    values: Floats
    times: Ints | None

    def rewrite(self, choose: Callable[[Ints, slice], Ints], stage: str, monitor: Monitor) -> int:
        """Keep the rows that `choose(users, rows)` lists in each chunk; return how many went."""
        counts, before, end = np.diff(self.starts), len(self.values), 0

        def chosen_in(first: int, last: int) -> tuple[int, int, slice, Ints, Ints]:
            rows = slice(self.starts[first], self.starts[last])
            users = np.repeat(np.arange(first, last), counts[first:last])
            return first, last, rows, users, choose(users, rows)

        # Rows only move toward the start, so the next chunk can be chosen meanwhile.
        chunks = one_ahead(starmap(chosen_in, user_chunks(self.starts)))
        for first, last, rows, users, chosen in chunks:
            monitor.report(stage, first / len(counts))
            counts[first:last] = np.bincount(users[chosen] - first, minlength=last - first)
            for array in (self.items, self.values, self.times):
                if array is not None:
                    array[end : end + len(chosen)] = array[rows][chosen]
            end += len(chosen)
        self.starts = np.concatenate(([0], np.cumsum(counts)))
        self.items, self.values = self.items[:end], self.values[:end]
        self.times = None if self.times is None else self.times[:end]
        return before - end


def group_by_user(reader: RowReader, monitor: Monitor) -> Grouped:
    """A counting sort that keeps file order within a user, and frees the reader's blocks."""
    counts = np.zeros(len(reader.users.ids), np.int64)
    for users in reader.users.codes:
        monitor.check()
        np.add.at(counts, users, 1)
    total, starts = reader.n_rows, np.concatenate(([0], np.cumsum(counts)))
    times = np.empty(total, np.int64) if reader.times else None
    grouped = Grouped(starts, np.empty(total, np.int32), np.empty(total, np.float32), times)
    free, placed = starts[:-1].copy(), 0
    while reader.values:
        monitor.report("Sorting ratings", placed / total)
        users = reader.users.codes.pop(0)
        rows = np.arange(len(users))
        order = np.argsort(users, kind="stable")  # Instant on a file that is ordered by user.
        users = users[order]
        firsts = np.flatnonzero(np.diff(users, prepend=-1))
        lengths = np.diff(firsts, append=len(users))
        places = rows + np.repeat(free[users[firsts]] - firsts, lengths)
        free[users[firsts]] += lengths
        grouped.items[places] = reader.items.codes.pop(0)[order]
        grouped.values[places] = reader.values.pop(0)[order]
        if times is not None:
            times[places] = reader.times.pop(0)[order]
        placed += len(users)
    return grouped


def keep_latest(grouped: Grouped, add_up: bool, monitor: Monitor) -> int:
    """Order each user's rows by item. Of a repeated pair keep the latest, then the last in file.

    With `add_up`, that row takes the sum of the pair's values.
    """

    def choose(users: Ints, rows: slice) -> Ints:
        pairs = users << 32 | grouped.items[rows]
        order = _by_item(grouped.items[rows], grouped.starts[users[0] : users[-1] + 2] - rows.start)
        last = np.diff(pairs[order], append=-1) != 0
        if grouped.times is not None and not last.all():
            repeats = ~last | ~np.roll(last, 1)
            tied = order[repeats]
            order[repeats] = tied[np.lexsort((grouped.times[rows][tied], pairs[tied]))]
        if add_up:
            values, firsts = grouped.values[rows], np.flatnonzero(np.roll(last, 1))
            values[order[last]] = np.add.reduceat(values[order], firsts, dtype=np.float64)
        return order.compress(last)

    return grouped.rewrite(choose, "Sorting ratings", monitor)


def _by_item(items: Ints, starts: Ints) -> Ints:
    """Order each user's rows by item. Turning a sparse table twice is a stable counting sort."""
    places = np.arange(len(items), dtype=np.int32)
    order: Ints = sparse.csr_array((places, items, starts.astype(np.int32))).tocsc().tocsr().data
    return order


def keep_well_rated(
    grouped: Grouped, n_items: int, per_user: int, per_item: int, monitor: Monitor
) -> tuple[Bools, Bools]:
    """Drop users and items until all meet their minimum; renumber, and mark the ones that stay."""
    good_users, good_items = np.ones(len(grouped.starts) - 1, bool), np.ones(n_items, bool)
    if per_user == per_item == 1:
        return good_users, good_items

    def choose(users: Ints, rows: slice) -> Ints:
        return np.flatnonzero(good_users[users] & good_items[grouped.items[rows]])

    dropped = True
    while dropped:
        counts = np.zeros(n_items, np.int64)
        for rows in row_chunks(len(grouped.items), monitor):
            counts += np.bincount(grouped.items[rows], minlength=n_items)
        good_users, good_items = np.diff(grouped.starts) >= per_user, counts >= per_item
        dropped = (
            grouped.rewrite(choose, "Leaving out rare users and items", monitor.part(1, 1)) > 0
        )
    numbers = np.cumsum(good_items) - 1
    for rows in row_chunks(len(grouped.items), monitor):
        grouped.items[rows] = numbers[grouped.items[rows]]
    grouped.starts = np.append(grouped.starts[:-1][good_users], grouped.starts[-1])
    return good_users, good_items


def usable_times(times: Ints | None, monitor: Monitor) -> Ints | None:
    """Give rows without a time the oldest one. Times that are all the same tell nothing."""
    if times is None:
        return None
    newest = max(times[rows].max() for rows in row_chunks(len(times), monitor))
    oldest = min(
        times[rows].min(where=times[rows] != NO_TIME, initial=newest)
        for rows in row_chunks(len(times), monitor)
    )
    for rows in row_chunks(len(times), monitor):
        np.maximum(times[rows], oldest, out=times[rows])
    return times if oldest < newest else None
