"""Each item's nearest neighbours: the items that its likers most often like too."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.data.ratings import Ratings
from recboot_gui.questions.evidence import NO_ITEM
from recboot_gui.system.parallel import Workers, kernel

NEIGHBOURS = 20
USER_DISCOUNT = 0.7  # A user counts as their likes to minus this power: who likes all links all.

_DAMPING = 10  # Added to counts of likes, so that a rare item is nobody's nearest by chance.
_MOST_PAIRS = 400_000_000  # Of likes by one user. Past this many, users are sampled.
_ITEMS_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class Neighbours:
    items: Ints  # int32 (items, NEIGHBOURS): the nearest first, padded with NO_ITEM
    similarities: Floats  # The same shape: the damped, weighted cosine of the two items' likers.

    @classmethod
    def of(cls, ratings: Ratings, workers: Workers) -> "Neighbours":
        liked = ratings.scale.likes(ratings.values)
        shape = ratings.n_users, ratings.n_items
        by_user = sparse.csr_array((liked, ratings.items.copy(), ratings.starts.copy()), shape)
        by_user.eliminate_zeros()
        order = np.random.default_rng(0).permutation(ratings.n_users)
        pairs = np.cumsum(np.diff(by_user.indptr)[order].astype(float) ** 2)
        by_user = by_user[np.sort(order[pairs <= _MOST_PAIRS])]
        by_item = by_user.tocsc()
        user_starts, item_starts = (each.indptr.astype(np.int64) for each in (by_user, by_item))
        likes, likers = (each.indices.astype(np.int32) for each in (by_user, by_item))
        counts = np.diff(user_starts)
        weights = (counts + float(_DAMPING)) ** -USER_DISCOUNT
        if counts.any():  # A like weighs 1 on average.
            weights /= np.average(weights, weights=counts)
        norms = np.sqrt(np.asarray(weights @ by_user) + _DAMPING)
        tables = user_starts, likes, item_starts, likers, weights, norms
        items = np.full((ratings.n_items, NEIGHBOURS), NO_ITEM, np.int32)
        similarities = np.zeros(items.shape)
        known = np.flatnonzero(np.diff(by_item.indptr) >= LEAST_GROUP)
        workers.map(
            lambda own: _fill_nearest(*tables, own, items, similarities),
            np.array_split(known, len(known) // _ITEMS_AT_ONCE + 1),
        )
        # Rounded to the float16 of a file, so that a model lists the same before and after saving.
        return cls(items, similarities.astype(np.float16).astype(float))


@kernel
def _fill_nearest(
    user_starts: Ints, likes: Ints, item_starts: Ints, likers: Ints, weights: Floats, norms: Floats,
    items: Ints, nearest: Ints, similarities: Floats,
) -> None:  # fmt: skip
    shared, weighted = np.zeros(len(nearest), np.int32), np.zeros(len(nearest))
    for item in items:
        for user in likers[item_starts[item] : item_starts[item + 1]]:
            for row in range(np.uint64(user_starts[user]), np.uint64(user_starts[user + 1])):
                shared[np.uint32(likes[row])] += 1
                weighted[np.uint32(likes[row])] += weights[user]
        best, values = nearest[item], similarities[item]
        for other in range(len(shared)):
            if shared[other] >= LEAST_GROUP and other != item:
                value, place = weighted[other] / (norms[item] * norms[other]), len(best)
                while place > 0 and values[place - 1] < value:
                    if place < len(best):
                        best[place], values[place] = best[place - 1], values[place - 1]
                    place -= 1
                if place < len(best):
                    best[place], values[place] = other, value
            shared[other], weighted[other] = 0, 0
