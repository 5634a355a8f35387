"""The paper's tree in plain scipy.sparse: what one would write without RecBoot."""

from collections import deque

import numpy as np
from scipy import sparse

from recboot_gui.core.arrays import Floats
from recboot_gui.data.ratings import Ratings

_CANDIDATES_AT_ONCE = 256


def questions(ratings: Ratings, depth: int) -> list[int]:
    """Return the items asked, level by level."""
    values, counts = ratings.values.astype(float), ratings.user_counts
    bias = (np.add.reduceat(values, ratings.starts[:-1]) + 7 * values.mean()) / (counts + 7)
    likes = ratings.scale.likes(ratings.values)
    tables = []
    for cells in (values - bias.repeat(counts), np.ones(len(values)), likes, ~likes):
        shape = ratings.n_users, ratings.n_items
        table = sparse.csr_array((cells, ratings.items, ratings.starts), shape, float, copy=True)
        table.eliminate_zeros()
        tables.append(table)

    asked, waiting = [], deque([(0, tables)])
    while waiting:
        level, own = waiting.popleft()
        if level == depth or own[1].shape[0] < 2 or own[1].nnz < len(values) // 500:
            continue
        items = np.flatnonzero(own[1].sum(axis=0))
        gains = _gains(*(table[:, items] for table in own))
        if gains.max() > 1e-9:
            asked.append(int(items[gains.argmax()]))
            liked, disliked = (table[:, [asked[-1]]].toarray().ravel() > 0 for table in own[2:])
            for users in (liked, disliked, ~(liked | disliked)):
                waiting.append((level + 1, [table[users] for table in own]))
    return asked


def _gains(
    unbiased: sparse.csr_array, rated: sparse.csr_array, *answers: sparse.csr_array
) -> Floats:
    def fit(sums: Floats, counts: Floats) -> Floats:
        return (sums**2 / counts.clip(1)).sum(axis=-1)

    whole, by_item = (unbiased.sum(axis=0), rated.sum(axis=0)), [each.T.tocsr() for each in answers]
    gains = []
    for first in range(0, rated.shape[1], _CANDIDATES_AT_ONCE):
        (sums, counts), gain = whole, -fit(*whole)
        for answer in by_item:
            raters = answer[first : first + _CANDIDATES_AT_ONCE]
            branch = (raters @ unbiased).toarray(), (raters @ rated).toarray()
            sums, counts, gain = sums - branch[0], counts - branch[1], gain + fit(*branch)
        gains.append(gain + fit(sums, counts))
    return np.concatenate(gains)
