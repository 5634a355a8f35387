"""A three-way tree of questions, as flat arrays."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.questions.evidence import NO_ITEM, Evidence, EvidenceBatch, padded
from recboot_gui.questions.question_set import BRANCHES, QuestionSet
from recboot_gui.system.parallel import kernel

NO_QUESTION = NO_ITEM
ROOT = 0
PAST_THE_LEAF = -1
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
        return padded([each.items if each else (NO_QUESTION,) for each in self.questions])

    @cached_property
    def votes(self) -> Floats:
        """(nodes, as wide as `items`, answers, branches): each question set's votes."""
        votes = np.zeros((*self.items.shape, len(Answer), BRANCHES))
        for node, question in self.asked:
            votes[node, : len(question.items)] = question.votes
        return votes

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
    def lineages(self) -> Ints:
        """int32 (nodes, levels): the nodes from the root down to each, then PAST_THE_LEAF."""
        lineages = np.full((len(self), 1), ROOT, np.int32)
        level = np.array([ROOT])
        while len(level := np.flatnonzero(np.isin(self.parent, level))):
            lineages = np.pad(lineages, ((0, 0), (0, 1)), constant_values=PAST_THE_LEAF)
            lineages[level] = lineages[self.parent[level]]
            lineages[level, -1] = level
        return lineages

    @cached_property
    def depth(self) -> Ints:
        depth: Ints = np.count_nonzero(self.lineages != PAST_THE_LEAF, axis=1) - 1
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
        return list(self.lineages[node, : self.depth[node] + 1].tolist())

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

    def walk(self, evidence: Evidence) -> int:
        """Follow the answers down to a leaf, or to the first question that they leave open."""
        return int(self.walk_all(evidence.batch)[0])

    def walk_all(self, said: EvidenceBatch, start: Ints | None = None) -> Ints:
        """Return the node that `walk` gives for each person, going on from their `start` node."""
        nodes = np.full(len(said), ROOT) if start is None else start.copy()
        given = np.ascontiguousarray(said.items), np.ascontiguousarray(said.answers)
        _walk(self.items, self.votes, self.first_child, *given, nodes)
        return nodes


@kernel
def _walk(
    asked: Ints, votes: Floats, first_child: Ints, items: Ints, answers: Ints, nodes: Ints
) -> None:
    totals = np.zeros(votes.shape[3])
    for person in range(len(nodes)):
        while first_child[nodes[person]] >= 0:
            node, open_questions = nodes[person], 0
            for branch in range(len(totals)):
                totals[branch] = 0
            for place in range(asked.shape[1]):
                open_questions += asked[node, place] != NO_QUESTION
                for given in range(items.shape[1]):
                    if items[person, given] == asked[node, place] != NO_QUESTION:
                        open_questions -= 1
                        for branch in range(len(totals)):
                            totals[branch] += votes[node, place, answers[person, given], branch]
            if open_questions:
                break
            best = 0
            for branch in range(len(totals)):
                best = branch if totals[branch] > totals[best] else best
            nodes[person] = first_child[node] + best
