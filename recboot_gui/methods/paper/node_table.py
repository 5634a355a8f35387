"""One node's ratings, laid out for the split search."""

from typing import NamedTuple

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.system.parallel import kernel

LARGEST_STEP = 2**17 - 1  # So that kernels.BATCH of them fit in a word, above the count.
_LEAST_PER_COLUMN = 16  # Ratings in a block; with fewer, blocks cost more than they save.


class NodeTable(NamedTuple):
    """Users are numbered by their place in the node, and its items, the columns, in item order.

    Answer 2c is a like of column c, and 2c + 1 a dislike. A deviation, from the column's mean,
    is kept as a whole number of steps. A column rated once can gain nothing; each other one is
    dense or sparse, by how often the search will meet it.
    """

    column_of: Ints  # int32 (items); meaningless for an item that nobody here rated
    means: Floats  # (columns): of rating − bias
    squares: float  # Σ (rating − bias)²
    step: float
    totals: Ints  # (columns): their numbers of raters
    block: int  # Users in a block.
    rater_starts: Ints  # (blocks, answers + 1), into the next two
    raters: Ints  # uint32 (ratings): places within the block
    steps: Ints  # int32 (ratings), as `raters`
    dense: Ints  # The dense columns.
    sparse_totals: Floats  # float32 (sparse columns): their numbers of raters
    row_starts: Ints  # (users + 1), into the next two
    row_columns: Ints  # uint32: places among the sparse columns
    row_steps: Floats  # float32
    items: Ints  # Those that compete.
    twin: Ints  # (items): a place in `candidates`
    candidates: Ints  # Columns. Of those that divide the users alike, one stands for all.


@kernel
def node_table(
    starts: Ints, items: Ints, values: Floats, like_from: np.float32, bias: Floats, users: Ints,
    competing: Bools, dense_from: float, block_users: int,
) -> NodeTable:  # fmt: skip
    """A column is dense if its raters hold more than `dense_from` of the node's ratings."""
    column_of, item_of, n_ratings = _columns(starts, items, users, len(competing))
    count = len(item_of)
    blocks = min(len(users) // block_users, n_ratings // (_LEAST_PER_COLUMN * count + 1)) + 1
    block = len(users) // blocks + 1
    rater_starts, means = np.zeros((blocks, 2 * count + 1), np.int64), np.zeros(count)
    work, signatures = np.zeros(count, np.int64), np.zeros(count, np.uint64)
    squares, largest = 0.0, 0.0
    for place, user in enumerate(users):
        like_key, dislike_key = _scramble(2 * place), _scramble(2 * place + 1)
        own, own_bias, part = starts[user + 1] - starts[user], bias[user], np.uint64(place // block)
        for row in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
            column, disliked = np.uint32(column_of[np.uint32(items[row])]), values[row] < like_from
            x = values[row] - own_bias
            rater_starts[part, np.uint32(2 * column + disliked + 1)] += 1
            means[column] += x
            work[column] += own
            signatures[column] += dislike_key if disliked else like_key
            squares += x * x
            largest = max(largest, abs(x))
    step = max(2 * largest, 1e-30) / LARGEST_STEP

    totals, before = np.zeros(count, np.int64), 0
    for each in range(blocks):
        rater_starts[each, 0] = before
        for j in range(2 * count):
            totals[j // 2] += rater_starts[each, j + 1]
            before += rater_starts[each, j + 1]
            rater_starts[each, j + 1] = before
    dense, sparse_of = np.empty(count, np.int64), np.empty(count, np.int32)
    sparse_totals = np.empty(count, np.float32)
    n_dense = n_sparse = n_entries = 0
    for j in range(count):
        means[j] /= totals[j]
        sparse_of[j] = -1
        if totals[j] > 1 and work[j] > dense_from * n_ratings:
            dense[n_dense] = j
            n_dense += 1
        elif totals[j] > 1:
            sparse_of[j], sparse_totals[n_sparse] = n_sparse, totals[j]
            n_sparse, n_entries = n_sparse + 1, n_entries + totals[j]

    raters, steps = np.empty(n_ratings, np.uint32), np.empty(n_ratings, np.int32)
    row_starts, next_rater = np.zeros(len(users) + 1, np.int64), rater_starts.copy()
    row_columns, row_steps = np.empty(n_entries + 1, np.uint32), np.empty(n_entries + 1, np.float32)
    filled = np.uint64(0)
    for place, user in enumerate(users):
        own_bias, part, within = bias[user], np.uint64(place // block), place % block
        for row in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
            column = np.uint32(column_of[np.uint32(items[row])])
            answer = np.uint32(2 * column + (values[row] < like_from))
            rounded = np.rint((values[row] - own_bias - means[column]) / step)
            at = np.uint64(next_rater[part, answer])
            raters[at], steps[at], next_rater[part, answer] = within, rounded, at + np.uint64(1)
            # Always written, and kept if sparse: a branch here could not be predicted.
            row_columns[filled], row_steps[filled] = sparse_of[column], rounded
            filled += np.uint64(sparse_of[column] >= 0)
        row_starts[place + 1] = filled

    competitors, twin, candidates = _distinct(item_of, competing, signatures)
    return NodeTable(
        column_of, means, squares, step, totals, block, rater_starts, raters, steps,
        dense[:n_dense], sparse_totals[:n_sparse], row_starts, row_columns, row_steps,
        competitors, twin, candidates,
    )  # fmt: skip


@kernel
def _columns(starts: Ints, items: Ints, users: Ints, n_items: int) -> tuple[Ints, Ints, int]:
    """Return each item's column, each column's item, and the number of ratings."""
    column_of, item_of, count = np.zeros(n_items, np.int32), np.empty(n_items + 1, np.int32), 0
    n_ratings = 0
    for user in users:
        n_ratings += starts[user + 1] - starts[user]
        for row in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
            column_of[np.uint32(items[row])] = 1
    for item in range(n_items):
        rated = column_of[item]
        column_of[item], item_of[count] = count, item
        count += rated
    return column_of, item_of[:count], n_ratings


@kernel
def _distinct(item_of: Ints, competing: Bools, signatures: Ints) -> tuple[Ints, Ints, Ints]:
    """A signature is a hash of who gave which answer, so equal ones divide the users alike."""
    size, count = 2, len(item_of)
    while size < 2 * count:
        size *= 2
    seen = np.zeros(size, np.int32)  # A hash table of places in `candidates`, plus 1.
    items, twin = np.empty(count, np.int64), np.empty(count, np.int64)
    candidates, n_items, n_candidates = np.empty(count, np.int64), 0, 0
    for column in range(count):
        if competing[item_of[column]]:
            slot = np.int64(signatures[column]) & (size - 1)
            while seen[slot] and signatures[candidates[seen[slot] - 1]] != signatures[column]:
                slot = (slot + 1) & (size - 1)
            if not seen[slot]:
                candidates[n_candidates] = column
                n_candidates += 1
                seen[slot] = n_candidates
            items[n_items], twin[n_items] = item_of[column], seen[slot] - 1
            n_items += 1
    return items[:n_items], twin[:n_items], candidates[:n_candidates]


@kernel
def _scramble(number: int) -> np.uint64:
    """The SplitMix64 hash."""
    bits = np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
