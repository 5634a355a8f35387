"""The answers that users' ratings stand for."""

from collections.abc import Sequence

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.system.parallel import kernel

_LIKE, _DISLIKE, _UNKNOWN = map(int, Answer)


def answers_to(ratings: Ratings, users: Ints, item: int) -> Ints:
    """Return each user's Answer about one item."""
    return answer_table(ratings, users, [item])[:, 0]


def answer_table(ratings: Ratings, users: Ints, items: Ints | Sequence[int]) -> Ints:
    """Return int8 (users, items). `items` is one row for everyone, or a row for each user."""
    asked = np.array(items, np.int64, ndmin=2, order="C")
    like_from = np.float32(ratings.scale.like_from)
    users = np.ascontiguousarray(users, np.int64)
    return _answers(ratings.starts, ratings.items, ratings.values, like_from, users, asked)


@kernel
def _answers(
    starts: Ints, items: Ints, values: Floats, like_from: np.float32, users: Ints, asked: Ints
) -> Ints:
    answers = np.empty((len(users), asked.shape[1]), np.int8)
    for place in range(len(users)):
        for column in range(asked.shape[1]):
            item = asked[min(place, len(asked) - 1), column]
            row, left = starts[users[place]], starts[users[place] + 1] - starts[users[place]]
            while left > 1:  # A binary search without a branch to mispredict.
                half = left // 2
                row += half * (items[row + half] <= item)
                left -= half
            if left == 0 or items[row] != item:
                answers[place, column] = _UNKNOWN
            else:
                answers[place, column] = _LIKE if values[row] >= like_from else _DISLIKE
    return answers
