"""A three-way tree of questions, as flat arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer

NO_QUESTION = -1
ROOT = 0
LETTERS = "".join(answer.letter for answer in Answer)

# Questions (item indices) with their answers, in the order asked.
Route = tuple[tuple[int, Answer], ...]


class Stop(IntEnum):
    """Why a node is a leaf."""

    SPLIT = 0  # It is not.
    DEPTH = 1
    GAIN = 2
    FEW_RATINGS = 3
    FEW_USERS = 4
    PRUNED = 5
    GROWING = 6  # Only in the previews shown during training.


def path_of(route: Route) -> str:
    return "".join(LETTERS[answer] for _, answer in route)


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered level by level, and a split has all three children, even empty ones.

    So `question` alone fixes the shape: the k-th split's children are 3k + 1 to 3k + 3.
    """

    question: Ints  # int32: an item index, or NO_QUESTION at a leaf
    gain: Floats  # float64: of the question; at a leaf stopped by gain, of the best one
    stop: Ints  # int8: a Stop
    users: Ints  # int64: training users who reach the node
    ratings: Ints  # int64: their ratings

    def __len__(self) -> int:
        return len(self.question)

    @cached_property
    def splits(self) -> Ints:
        return np.flatnonzero(self.question != NO_QUESTION)

    @cached_property
    def first_child(self) -> Ints:
        """The like child of each node, followed by dislike and unknown; -1 at a leaf."""
        first = np.full(len(self), -1)
        first[self.splits] = 1 + 3 * np.arange(len(self.splits))
        return first

    @cached_property
    def parent(self) -> Ints:
        """-1 at the root."""
        return np.concatenate(([-1], np.repeat(self.splits, 3)))

    @cached_property
    def depth(self) -> Ints:
        depth = np.zeros(len(self), np.int64)
        level_end = 1
        while level_end < len(self):
            depth[level_end:] += 1
            level_end = 1 + 3 * int(np.searchsorted(self.splits, level_end))
        return depth

    def is_leaf(self, node: int) -> bool:
        return bool(self.question[node] == NO_QUESTION)

    def children(self, node: int) -> range:
        first = int(self.first_child[node])
        return range(0) if first < 0 else range(first, first + 3)

    def answer_into(self, node: int) -> Answer:
        """Return the answer that leads from the parent to this node, which is not the root."""
        return Answer((node - 1) % 3)

    def lineage(self, node: int) -> list[int]:
        """Return the nodes from the root down to this one."""
        nodes = [int(node)]
        while nodes[-1] != ROOT:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def route(self, node: int) -> Route:
        return tuple(
            (int(self.question[self.parent[step]]), self.answer_into(step))
            for step in self.lineage(node)[1:]
        )

    def path(self, node: int) -> str:
        """Spell the answers that lead here, such as "LUD". Unlike numbers, paths outlast edits."""
        return path_of(self.route(node))

    def find(self, path: str) -> int | None:
        node = ROOT
        for letter in path:
            if self.is_leaf(node):
                return None
            node = int(self.first_child[node]) + LETTERS.index(letter)
        return node

    def walk(self, answers: Mapping[int, Answer], node: int = ROOT) -> int:
        """Follow the answers down to a leaf, or to the first question that they leave open."""
        while (answer := answers.get(int(self.question[node]))) is not None:
            node = int(self.first_child[node]) + answer
        return node
