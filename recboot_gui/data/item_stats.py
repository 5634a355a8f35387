"""What the ratings say about each item: how well known, liked and contested it is."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.chunks import row_chunks, user_chunks
from recboot_gui.data.ratings import Ratings

MAX_BINS = 10


@dataclass(frozen=True, eq=False)
class ItemStats:
    """Arrays over the whole catalogue. An item without ratings has 0 everywhere but in `mean`."""

    popularity: Ints  # number of ratings
    likes: Ints  # ratings at or above the like threshold
    mean: Floats  # the mean of all ratings where an item has none
    variance: Floats  # population variance
    contention: Floats  # entropy of the item's histogram row, in bits
    coverage: Ints  # Σ over the item's raters of their other ratings
    histogram: Ints  # (items, bins)
    bin_values: Floats  # (bins): a bin's rating, or its middle where bins hold several values


def item_stats(ratings: Ratings, monitor: Monitor = SILENT) -> ItemStats:
    n_items = ratings.n_items
    bin_values, edges = _bins(ratings, monitor)
    n_bins = len(bin_values)
    histogram = np.zeros(n_items * n_bins, np.int64)
    likes, sums, squares, coverage = np.zeros((4, n_items))
    # Sums are taken around the scale's middle, so a scale far from zero keeps its precision.
    middle = (ratings.scale.low + ratings.scale.high) / 2
    for first, last in user_chunks(ratings.starts):
        monitor.report("Measuring items", first / ratings.n_users)
        rows = slice(ratings.starts[first], ratings.starts[last])
        items, values = ratings.items[rows].astype(np.intp), ratings.values[rows]
        counts = ratings.user_counts[first:last]
        cells = items * n_bins + np.searchsorted(edges, values, side="right")
        histogram += np.bincount(cells, minlength=len(histogram))
        centred = values.astype(np.float64) - middle
        likes += np.bincount(items, ratings.scale.likes(values), n_items)
        sums += np.bincount(items, centred, n_items)
        squares += np.bincount(items, centred**2, n_items)
        coverage += np.bincount(items, np.repeat(counts - 1.0, counts), n_items)

    table = histogram.reshape(n_items, n_bins)
    popularity = table.sum(axis=1)
    divisor = np.maximum(popularity, 1)
    offsets, shares = sums / divisor, table / divisor[:, None]
    overall = sums.sum() / max(ratings.n_ratings, 1)
    return ItemStats(
        popularity=popularity,
        likes=likes.astype(np.int64),
        mean=middle + np.where(popularity > 0, offsets, overall),
        variance=np.maximum(squares / divisor - offsets**2, 0.0),
        contention=(shares * np.log2(1 / np.where(table > 0, shares, 1.0))).sum(axis=1),
        coverage=coverage.astype(np.int64),
        histogram=table,
        bin_values=bin_values,
    )


def item_means(training: Ratings, damping: float) -> tuple[float, Floats]:
    """Return the global mean, and the item means pulled toward it by `damping` ratings."""
    counts, sums = np.zeros((2, training.n_items))
    for rows in row_chunks(training.n_ratings, SILENT):
        items = training.items[rows].astype(np.intp)
        counts += np.bincount(items, minlength=training.n_items)
        sums += np.bincount(items, training.values[rows], training.n_items)
    mean = float(sums.sum() / training.n_ratings)
    return mean, mean + (sums - counts * mean) / np.maximum(counts + damping, 1)


def value_counts(values: Floats, most: int, monitor: Monitor) -> tuple[Floats, Ints] | None:
    """Return the distinct values and how often each occurs; None if there are more than `most`."""
    seen: dict[float, int] = {}
    for rows in row_chunks(len(values), monitor):
        distinct, counts = np.unique(values[rows], return_counts=True)
        for value, count in zip(distinct[: most + 1].tolist(), counts.tolist(), strict=False):
            seen[value] = seen.get(value, 0) + count
        if len(seen) > most:
            return None
    ordered = sorted(seen)
    return np.array(ordered), np.array([seen[value] for value in ordered], dtype=np.int64)


def _bins(ratings: Ratings, monitor: Monitor) -> tuple[Floats, Floats]:
    """Return each bin's value and the edges between bins: a bin per rating, if there are few."""
    counted = value_counts(ratings.values, MAX_BINS, monitor)
    if counted is not None and ratings.n_ratings:
        return counted[0], counted[0][1:]
    edges = np.linspace(ratings.scale.low, ratings.scale.high, MAX_BINS + 1)
    return (edges[:-1] + edges[1:]) / 2, edges[1:-1].astype(np.float32)
