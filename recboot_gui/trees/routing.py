"""Sending users down a tree by the answers that their ratings stand for."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.system.parallel import kernel
from recboot_gui.trees.tree import Tree

_LIKE, _DISLIKE, _UNKNOWN = map(int, Answer)


@dataclass(frozen=True, eq=False)
class Membership:
    """Node t holds users `order[first[t]:stop[t]]`; its children divide that span in three."""

    order: Ints
    first: Ints
    stop: Ints

    def users(self, node: int) -> Ints:
        return self.order[self.first[node] : self.stop[node]]


def answers_to(ratings: Ratings, users: Ints, item: int) -> Ints:
    """Return each user's Answer about one item."""
    return _answers(*_table(ratings), users, item)


def divide(ratings: Ratings, users: Ints, item: int) -> tuple[Ints, Ints, Ints]:
    """Return those who like, dislike and do not know the item."""
    order = users.copy()
    likes, known = _divide_in_place(*_table(ratings), order, item)
    return order[:likes], order[likes:known], order[known:]


def membership(tree: Tree, ratings: Ratings) -> Membership:
    order = np.arange(ratings.n_users)
    first, stop = np.zeros(len(tree), np.int64), np.full(len(tree), ratings.n_users)
    _divide_all(*_table(ratings), tree.question, tree.first_child, order, first, stop)
    return Membership(order, first, stop)


def _table(ratings: Ratings) -> tuple[Ints, Ints, Floats, np.float32]:
    return ratings.starts, ratings.items, ratings.values, np.float32(ratings.scale.like_from)


@kernel
def _answers(
    starts: Ints, items: Ints, values: Floats, like_from: np.float32, users: Ints, item: int
) -> Ints:
    answers = np.empty(len(users), np.int8)
    for place in range(len(users)):
        row, left = starts[users[place]], starts[users[place] + 1] - starts[users[place]]
        while left > 1:  # A binary search without a branch to mispredict.
            half = left // 2
            row += half * (items[row + half] <= item)
            left -= half
        if left == 0 or items[row] != item:
            answers[place] = _UNKNOWN
        else:
            answers[place] = _LIKE if values[row] >= like_from else _DISLIKE
    return answers


@kernel
def _divide_in_place(
    starts: Ints, items: Ints, values: Floats, like_from: np.float32, users: Ints, item: int
) -> tuple[int, int]:
    """Order users by answer, stably; return where the dislikes and the unknowns begin."""
    answers = _answers(starts, items, values, like_from, users, item)
    before = users.copy()
    ends = np.empty(3, np.int64)
    filled = 0
    for answer in range(3):
        for place in range(len(before)):
            if answers[place] == answer:
                users[filled] = before[place]
                filled += 1
        ends[answer] = filled
    return ends[0], ends[1]


@kernel
def _divide_all(
    starts: Ints,
    items: Ints,
    values: Floats,
    like_from: np.float32,
    question: Ints,
    first_child: Ints,
    order: Ints,
    first: Ints,
    stop: Ints,
) -> None:
    for node in range(len(question)):
        child = first_child[node]
        if child >= 0:
            users = order[first[node] : stop[node]]
            item = np.int64(question[node])
            likes, known = _divide_in_place(starts, items, values, like_from, users, item)  # type: ignore[arg-type]
            first[child], stop[child + 2] = first[node], stop[node]
            stop[child] = first[child + 1] = first[node] + likes
            stop[child + 1] = first[child + 2] = first[node] + known
