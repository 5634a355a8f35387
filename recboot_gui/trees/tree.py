"""A three-way tree of questions, as flat arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.questions.evidence import Evidence
from recboot_gui.questions.question_set import BRANCHES, QuestionSet

NO_QUESTION = -1
ROOT = 0
LETTERS = "".join(answer.letter for answer in Answer)  # They name a page's branches too.

# Question sets, each with the branch taken, in the order asked.
Route = tuple[tuple[QuestionSet, int], ...]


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
    return "".join(LETTERS[branch] for _, branch in route)


def items_on(route: Route) -> list[int]:
    return [item for question, _ in route for item in question.items]


def typical_of(route: Route) -> Evidence:
    """Return the answers of a typical person who came this way. Below titles, everyone's."""
    answers = (answer for question, branch in route for answer in question.typical(branch))
    return Evidence(dict(zip(items_on(route), answers, strict=True)))


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered level by level, and a split has all three children, even empty ones.

    So `questions` alone fixes the shape: the k-th split's children are 3k + 1 to 3k + 3.
    """

    questions: tuple[QuestionSet | None, ...]  # None at a leaf
    gain: Floats  # float64: of the question; at a leaf stopped by gain, of the best one
    stop: Ints  # int8: a Stop
    users: Ints  # int64: training users who reach the node
    ratings: Ints  # int64: their ratings

    def __len__(self) -> int:
        return len(self.questions)

    @cached_property
    def asked(self) -> list[tuple[int, QuestionSet]]:
        """Each split with its question set."""
        return [(node, each) for node, each in enumerate(self.questions) if each]

    @cached_property
    def items(self) -> Ints:
        """int32 (nodes, most items in a node): what each asks, padded with NO_QUESTION."""
        width = max((len(question.items) for _, question in self.asked), default=1)
        items = np.full((len(self), width), NO_QUESTION, np.int32)
        for node, question in self.asked:
            items[node, : len(question.items)] = question.items
        return items

    @cached_property
    def splits(self) -> Ints:
        return np.array([node for node, _ in self.asked], np.int64)

    @cached_property
    def first_child(self) -> Ints:
        """The first branch of each node, followed by the other two; -1 at a leaf."""
        first = np.full(len(self), -1)
        first[self.splits] = 1 + BRANCHES * np.arange(len(self.splits))
        return first

    @cached_property
    def parent(self) -> Ints:
        """-1 at the root."""
        return np.concatenate(([-1], np.repeat(self.splits, BRANCHES)))

    @cached_property
    def depth(self) -> Ints:
        depth = np.zeros(len(self), np.int64)
        level_end = 1
        while level_end < len(self):
            depth[level_end:] += 1
            level_end = 1 + BRANCHES * int(np.searchsorted(self.splits, level_end))
        return depth

    def is_leaf(self, node: int) -> bool:
        return self.questions[node] is None

    def items_at(self, node: int) -> tuple[int, ...]:
        question = self.questions[node]
        return question.items if question else ()

    def children(self, node: int) -> range:
        first = int(self.first_child[node])
        return range(0) if first < 0 else range(first, first + BRANCHES)

    def branch_into(self, node: int) -> int:
        """Return the branch that leads from the parent to this node, which is not the root."""
        return int(node - 1) % BRANCHES

    def lineage(self, node: int) -> list[int]:
        """Return the nodes from the root down to this one."""
        nodes = [int(node)]
        while nodes[-1] != ROOT:
            nodes.append(self.asked[(nodes[-1] - 1) // BRANCHES][0])
        return nodes[::-1]

    def route(self, node: int) -> Route:
        steps = (divmod(step - 1, BRANCHES) for step in self.lineage(node)[1:])
        return tuple((self.asked[split][1], branch) for split, branch in steps)

    def path(self, node: int) -> str:
        """Spell the branches that lead here, such as "LUD". Unlike numbers, paths outlast edits."""
        return path_of(self.route(node))

    def find(self, path: str) -> int | None:
        node = ROOT
        for letter in path:
            if self.is_leaf(node):
                return None
            node = int(self.first_child[node]) + LETTERS.index(letter)
        return node

    def walk(self, answers: Mapping[int, Answer]) -> int:
        """Follow the answers down to a leaf, or to the first question that they leave open."""
        node = ROOT
        while (asked := self.questions[node]) and (branch := asked.branch(answers)) is not None:
            node = int(self.first_child[node]) + branch
        return node
