"""The topics that users would choose on the opening screen, as far as their likes tell."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from recboot_gui.core.arrays import Bools
from recboot_gui.data.ratings import Ratings

MOST_CHOSEN = 3
_LEAST_DEVIATIONS = 1.0  # Above the number of likes in a topic that chance would give,
_LEAST_RATIO = 1.25  # and this multiple of it.


def topic_choices(ratings: Ratings, topics: Sequence[str]) -> Bools:
    """Return (users, topics): those that a user likes most often, compared with all these users."""
    inside = np.ones((ratings.n_items, len(topics) + 1), np.float32)  # The last counts every like.
    for column, topic in enumerate(topics):
        inside[:, column] = ratings.catalogue.in_topic(topic)
    liked = ratings.scale.likes(ratings.values).astype(np.float32)
    shape = ratings.n_users, ratings.n_items
    own = np.asarray(sparse.csr_array((liked, ratings.items, ratings.starts), shape) @ inside)
    totals = own.sum(axis=0, dtype=float)
    usual = totals[:-1] / max(totals[-1], 1)
    likes, expected = own[:, :-1], own[:, -1:] * usual
    deviations = (likes - expected) / np.sqrt(expected * (1 - usual) + 0.25)
    chosen: Bools = (deviations >= _LEAST_DEVIATIONS) & (likes >= _LEAST_RATIO * expected)
    order = np.argsort(np.where(chosen, -deviations, 0), axis=1, kind="stable")
    np.put_along_axis(chosen, order[:, MOST_CHOSEN:], False, axis=1)
    return chosen
