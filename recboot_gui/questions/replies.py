"""The answers that users' ratings stand for."""

from collections.abc import Sequence

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer, Ratings, Scale
from recboot_gui.system.parallel import kernel

INDICATORS = np.eye(len(Answer), 2)  # For each Answer: whether it is a like, and a dislike.


def answer_table(ratings: Ratings, users: Ints, items: Ints | Sequence[int]) -> Ints:
    """Return int8 (users, items). `items` is one row for everyone, or a row for each user."""
    return as_answers(rating_table(ratings, users, items), ratings.scale)


def rating_table(ratings: Ratings, users: Ints, items: Ints | Sequence[int]) -> Floats:
    """Return the ratings behind `answer_table`, with NaN where a user did not rate an item."""
    asked = np.array(items, np.int64, ndmin=2, order="C")
    users = np.ascontiguousarray(users, np.int64)
    return _look_up(ratings.starts, ratings.items, ratings.values, users, asked)


def as_answers(values: Floats, scale: Scale) -> Ints:
    """Return the Answer for each rating. NaN stands for no rating."""
    return np.where(np.isnan(values), np.int8(Answer.UNKNOWN), ~scale.likes(values))


@kernel
def _look_up(starts: Ints, items: Ints, values: Floats, users: Ints, asked: Ints) -> Floats:
    found = np.empty((len(users), asked.shape[1]), np.float32)
    for place in range(len(users)):
        for column in range(asked.shape[1]):
            item = asked[min(place, len(asked) - 1), column]
            row, left = starts[users[place]], starts[users[place] + 1] - starts[users[place]]
            while left > 1:  # A binary search without a branch to mispredict.
                half = left // 2
                row += half * (items[row + half] <= item)
                left -= half
            found[place, column] = values[row] if left and items[row] == item else np.nan
    return found
