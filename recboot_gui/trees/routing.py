"""Sending users down a tree by the answers that their ratings stand for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.questions.question_set import BRANCHES, QuestionSet
from recboot_gui.questions.replies import answer_table
from recboot_gui.trees.tree import NO_QUESTION, ROOT, Tree

PAST_THE_LEAF = -1


@dataclass(frozen=True, eq=False)
class Membership:
    """Node t holds users `order[first[t]:stop[t]]`; its children divide that span in three."""

    order: Ints
    first: Ints
    stop: Ints
    paths: Ints  # int32 (users, levels): each user's node at each depth, then PAST_THE_LEAF
    answers: Ints  # int8 (users, levels − 1, as wide as `tree.items`): to those nodes

    def users(self, node: int) -> Ints:
        return self.order[self.first[node] : self.stop[node]]

    @cached_property
    def leaves(self) -> Ints:
        leaves: Ints = self.paths.max(axis=1)  # Deeper nodes have higher numbers.
        return leaves


def divide(ratings: Ratings, users: Ints, question: QuestionSet) -> list[Ints]:
    """Return the users who take each branch."""
    moved, sizes, _ = descend(ratings, users, np.array([len(users)]), [question])
    return np.split(moved, np.cumsum(sizes)[:-1])


def descend(
    ratings: Ratings, users: Ints, sizes: Ints, questions: Sequence[QuestionSet]
) -> tuple[Ints, Ints, Ints]:
    """Put each question set to its run of `users`, whose lengths are `sizes`.

    Return the users in runs by branch, the lengths of those runs, and each user's answers.
    """
    answers = answer_table(ratings, users, np.repeat(_item_table(questions), sizes, axis=0))
    children = np.repeat(BRANCHES * np.arange(len(questions)), sizes)
    for question, stop, size in zip(
        questions, sizes.cumsum().tolist(), sizes.tolist(), strict=True
    ):
        run = slice(stop - size, stop)
        children[run] += question.branches(answers[run, : len(question.items)])
    count = BRANCHES * len(questions)
    order = np.argsort(children.astype(np.min_scalar_type(count)), kind="stable")  # By radix.
    return users[order], np.bincount(children, minlength=count), answers[order]


def membership(tree: Tree, ratings: Ratings) -> Membership:
    count, levels = ratings.n_users, int(tree.depth[-1]) + 1
    order, paths = np.arange(count), np.full((count, levels), PAST_THE_LEAF, np.int32)
    answers = np.full((count, levels - 1, tree.items.shape[1]), Answer.UNKNOWN, np.int8)
    first, stop = np.zeros(len(tree), np.int64), np.full(len(tree), count)
    paths[:, 0] = ROOT
    for depth in range(levels - 1):
        nodes = tree.splits[tree.depth[tree.splits] == depth]
        questions = [question for node in nodes.tolist() if (question := tree.questions[node])]
        above = stop[nodes] - first[nodes]
        gaps = first[nodes] - (above.cumsum() - above)  # Left by the leaves before each node.
        places = np.arange(above.sum()) + np.repeat(gaps, above)
        users, sizes, given = descend(ratings, order[places], above, questions)
        children = np.flatnonzero(tree.depth == depth + 1)
        stop[children] = sizes.cumsum() + np.repeat(gaps, BRANCHES)
        first[children] = stop[children] - sizes
        order[places], paths[users, depth + 1] = users, np.repeat(children, sizes)
        answers[users, depth, : given.shape[1]] = given
    return Membership(order, first, stop, paths, answers)


def _item_table(questions: Sequence[QuestionSet]) -> Ints:
    columns = zip_longest(*(question.items for question in questions), fillvalue=NO_QUESTION)
    return np.array(list(columns), np.int64).T
