"""Kernels of the exhaustive split search.

With d a rating's deviation from its item's mean in the node, asking item i gains

    Σ_j  L_j² / l_j  +  D_j² / d_j  +  (L_j + D_j)² / (n_j − l_j − d_j)

where L_j and l_j are the sum and count of d over those who like i and rated j, D_j and d_j the
same for dislikes, and the last term is the unknown branch, by subtraction.

Estimates are in squared steps. Dense columns are added as int32 words that hold a rounded d above
COUNT_BITS and a 1 below, so one addition updates both sum and count. Unsigned indices spare
numba's check for negative ones.
"""

from typing import Any

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.methods.paper.node_table import NodeTable
from recboot_gui.system.parallel import inlined, kernel
from recboot_gui.system.simd import (
    LANES,
    aligned_zeros,
    as_floats,
    larger,
    load,
    repeated,
    store,
    total,
)

COUNT_BITS = 7
BATCH = 2**COUNT_BITS - 1  # Words that can be added before the count overflows.
_COLUMNS_PER_ENTRY = 12  # Draining an entry by itself costs as much as this many columns in a row.


def dense_gains(table: NodeTable, first: int, stop: int) -> Floats:
    """Return every candidate's gain from the dense columns `first` to `stop`."""
    gains, strip = np.zeros(len(table.candidates)), aligned_zeros(table.block, LANES)
    carried = aligned_zeros(len(gains) * (len(table.rater_starts) > 1), 4 * LANES)
    _fill_dense_gains(table, first, stop, strip.ravel().view(np.int32), carried, gains)
    return gains


@kernel
def _fill_dense_gains(
    table: NodeTable, first: int, stop: int, strip: Ints, carried: Floats, gains: Floats
) -> None:
    """Columns are taken LANES at a time. That strip of a block of users stays in the cache while
    all the candidates add up their raters' rows; their sums are `carried` to the next block.
    """
    starts, raters, candidates = table.rater_starts, table.raters, table.candidates
    steps, last = table.steps, len(starts) - 1
    totals, one = np.zeros(LANES, np.float32), repeated(np.float32(1), LANES)
    for left in range(first, stop, LANES):
        for block in range(last + 1):
            strip[:] = 0
            for lane in range(min(LANES, stop - left)):
                column = table.dense[left + lane]
                totals[lane] = table.totals[column]
                begin, end = starts[block, 2 * column], starts[block, 2 * column + 2]
                for at in range(np.uint64(begin), np.uint64(end)):
                    strip[np.uint64(raters[at] * LANES + lane)] = (steps[at] << COUNT_BITS) + 1
            for k in range(len(candidates)):
                answer, own = 2 * candidates[k], 4 * LANES * k
                middle = starts[block, answer + 1]
                liked, likes = _add_rows(strip, raters, starts[block, answer], middle)
                disliked, dislikes = _add_rows(strip, raters, middle, starts[block, answer + 2])
                if block:
                    liked = liked + load(carried, own, LANES)
                    likes = likes + load(carried, own + LANES, LANES)
                    disliked = disliked + load(carried, own + 2 * LANES, LANES)
                    dislikes = dislikes + load(carried, own + 3 * LANES, LANES)
                if block < last:
                    store(carried, own, liked)
                    store(carried, own + LANES, likes)
                    store(carried, own + 2 * LANES, disliked)
                    store(carried, own + 3 * LANES, dislikes)
                else:
                    gains[k] += total(
                        _gain(liked, likes, disliked, dislikes, load(totals, 0, LANES), one)
                    )


@inlined
def _add_rows(strip: Ints, raters: Ints, first: int, stop: int) -> tuple[Any, Any]:
    """Return lanes of sums, and of counts."""
    sums = counts = repeated(np.float32(0), LANES)
    while first < stop:
        words = repeated(np.int32(0), LANES)
        for at in range(np.uint64(first), np.uint64(min(first + BATCH, stop))):
            words = words + load(strip, raters[at] * LANES, LANES)
        sums = sums + as_floats(words >> repeated(np.int32(COUNT_BITS), LANES))
        counts = counts + as_floats(words & repeated(np.int32(BATCH), LANES))
        first += BATCH
    return sums, counts


@inlined
def _gain(liked: Any, likes: Any, disliked: Any, dislikes: Any, raters: Any, one: Any) -> Any:
    """One term of the sum at the top of this file, over a common denominator; or lanes of them."""
    unknowns = raters - likes - dislikes
    a, b, c = larger(likes, one), larger(dislikes, one), larger(unknowns, one)
    rest, ab = (liked + disliked) * (unknowns - c + one), a * b
    return ((liked * liked * b + disliked * disliked * a) * c + rest * rest * ab) / (ab * c)


@kernel
def sparse_gains(table: NodeTable, first: int, stop: int) -> Floats:
    """Return every candidate's gain from the sparse columns; 0 but for those `first` to `stop`."""
    starts, raters, totals = table.rater_starts, table.raters, table.sparse_totals
    row_starts, columns, steps = table.row_starts, table.row_columns, table.row_steps
    gains, one = np.zeros(len(table.candidates)), np.float32(1)
    sums = np.zeros((2, len(totals)), np.complex64)  # The imaginary part counts.
    for k in range(first, stop):
        answer, entries, gain = 2 * table.candidates[k], 0, np.float32(0)
        for block in range(len(starts)):
            base = block * table.block
            for side in range(2):
                for at in range(starts[block, answer + side], starts[block, answer + side + 1]):
                    user = base + raters[np.uint64(at)]
                    begin, end = row_starts[np.uint64(user)], row_starts[np.uint64(user + 1)]
                    for entry in range(np.uint64(begin), np.uint64(end)):
                        sums[side, columns[entry]] += complex(steps[entry], one)
                    entries += end - begin
        if entries * _COLUMNS_PER_ENTRY >= len(totals):
            for j in range(len(totals)):
                a, b = sums[0, j], sums[1, j]
                gain += _gain(a.real, a.imag, b.real, b.imag, totals[j], one)
            sums[:] = 0
        else:
            for block in range(len(starts)):
                for at in range(starts[block, answer], starts[block, answer + 2]):
                    user = block * table.block + raters[at]
                    for entry in range(row_starts[user], row_starts[user + 1]):
                        c = columns[np.uint64(entry)]
                        a, b = sums[0, c], sums[1, c]
                        gain += _gain(a.real, a.imag, b.real, b.imag, totals[c], one)
                        sums[0, c] = sums[1, c] = 0
        gains[k] = gain
    return gains


@kernel
def exact_gain(
    starts: Ints, items: Ints, values: Floats, bias: Floats, users: Ints,
    table: NodeTable, candidate: int,
) -> float:  # fmt: skip
    """Return one column's gain in float64, from the ratings themselves."""
    means, rater_starts, column_of = table.means, table.rater_starts, table.column_of
    sums, counts = np.zeros((2, len(means))), np.zeros((2, len(means)))
    for part in range(2 * len(rater_starts)):
        block, branch = divmod(part, 2)
        answer = 2 * candidate + branch
        for at in range(rater_starts[block, answer], rater_starts[block, answer + 1]):
            user = users[block * table.block + table.raters[at]]
            for row in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
                column = np.uint32(column_of[np.uint32(items[row])])
                sums[branch, column] += values[row] - bias[user] - means[column]
                counts[branch, column] += 1
    gain = 0.0
    for j in range(len(means)):
        unknowns = table.totals[j] - counts[0, j] - counts[1, j]
        gain += sums[0, j] ** 2 / max(counts[0, j], 1) + sums[1, j] ** 2 / max(counts[1, j], 1)
        gain += (sums[0, j] + sums[1, j]) ** 2 / max(unknowns, 1)
    return gain
