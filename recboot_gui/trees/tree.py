"""A tree of questions, as flat arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.questions.evidence import NO_ITEM, Evidence, EvidenceBatch, padded
from recboot_gui.questions.opening import Opening, as_opening
from recboot_gui.questions.question_set import BRANCHES, QuestionSet
from recboot_gui.system.parallel import kernel

NO_QUESTION = NO_ITEM
ROOT = 0
PAST_THE_LEAF = -1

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
    return "".join(question.letters[branch] for question, branch in route)


def items_on(route: Route) -> list[int]:
    return [item for question, _ in route for item in question.items]


def typical_of(route: Route) -> Evidence:
    """Return what a typical person who came this way has said."""
    answers = (answer for question, branch in route for answer in question.typical(branch))
    chosen = [
        c for q, branch in route if (own := as_opening(q)) for c in own.typical_choices(branch)
    ]
    return Evidence(
        dict(zip(items_on(route), answers, strict=True)),
        topics=tuple(each for each in chosen if isinstance(each, str)),
        attributes=dict(each for each in chosen if isinstance(each, tuple)),
    )


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered level by level, and a split has all its children, even empty ones.

    So `questions` alone fixes the shape. The root may be the opening screen, with any number of
    branches. Every other split has three.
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
        return padded([(each.items if each else ()) or (NO_QUESTION,) for each in self.questions])

    @cached_property
    def votes(self) -> Floats:
        """(nodes, as wide as `items`, answers, branches): each question set's votes."""
        votes = np.zeros((*self.items.shape, len(Answer), BRANCHES))
        for node, question in self.asked[bool(self.opening) :]:
            votes[node, : len(question.items)] = question.votes
        return votes

    @cached_property
    def splits(self) -> Ints:
        return np.array([node for node, _ in self.asked], np.int64)

    @cached_property
    def branch_counts(self) -> Ints:
        """(splits)"""
        return np.array([len(question.letters) for _, question in self.asked], np.int64)

    @property
    def opening(self) -> Opening | None:
        return as_opening(self.questions[ROOT])

    @cached_property
    def slots(self) -> Ints:
        """(nodes): how many places of each page are filled for the person."""
        return np.array([each.slots if each else 0 for each in self.questions], np.int64)

    @cached_property
    def first_child(self) -> Ints:
        """The first branch of each node, followed by the others; -1 at a leaf."""
        first = np.full(len(self), -1)
        first[self.splits] = 1 + self.branch_counts.cumsum() - self.branch_counts
        return first

    @cached_property
    def parent(self) -> Ints:
        """-1 at the root."""
        return np.concatenate(([-1], np.repeat(self.splits, self.branch_counts)))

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

    @property
    def pages_above(self) -> Ints:
        """(nodes): how many question sets with titles are asked on the way to each."""
        pages: Ints = (self.depth - bool(self.opening)).clip(0)
        return pages

    def is_leaf(self, node: int) -> bool:
        return self.questions[node] is None

    def items_at(self, node: int) -> tuple[int, ...]:
        question = self.questions[node]
        return question.items if question else ()

    def asks_everyone(self, node: int, items: Iterable[int]) -> bool:
        """Whether a node asks these items. For the opening, whether each first page does."""
        pages = self.children(node) if node == ROOT and self.opening else [node]
        return all(set(items) <= set(self.items_at(page)) for page in pages)

    def children(self, node: int) -> range:
        first, question = int(self.first_child[node]), self.questions[node]
        return range(first, first + len(question.letters)) if question else range(0)

    def branch_into(self, node: int) -> int:
        """Return the branch that leads from the parent to this node, which is not the root."""
        return int(node - self.first_child[self.parent[node]])

    def lineage(self, node: int) -> list[int]:
        """Return the nodes from the root down to this one."""
        return list(self.lineages[node, : self.depth[node] + 1].tolist())

    def route(self, node: int) -> Route:
        steps = ((self.questions[self.parent[each]], each) for each in self.lineage(node)[1:])
        return tuple((question, self.branch_into(each)) for question, each in steps if question)

    def items_around(self, node: int) -> Ints:
        """Return all that is asked on the way to a node, at it, and anywhere below it."""
        below = self.lineages[:, self.depth[node]] == node
        items: Ints = np.unique(np.vstack((self.items[self.lineage(node)], self.items[below])))
        return np.asarray(items[items != NO_QUESTION])

    def path(self, node: int) -> str:
        """Spell the branches that lead here, such as "2LU". Unlike numbers, paths outlast edits."""
        return path_of(self.route(node))

    def find(self, path: str) -> int | None:
        node = ROOT
        for letter in path:
            if not (question := self.questions[node]) or letter not in question.letters:
                return None
            node = int(self.first_child[node]) + question.letters.index(letter)
        return node

    def walk(self, evidence: Evidence) -> int:
        """Follow the answers down to a leaf, or to the first question that they leave open."""
        return int(self.walk_all(evidence.batch)[0])

    def walk_all(self, said: EvidenceBatch, start: Ints | None = None) -> Ints:
        """Return the node that `walk` gives for each person, going on from their `start` node."""
        nodes = np.full(len(said), ROOT) if start is None else start.copy()
        if start is None and (opening := self.opening):
            nodes += 1 + opening.branches(said.marks_of(opening.choices))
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
