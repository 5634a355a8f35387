"""Sending users down a tree by the answers that their ratings stand for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.questions.question_set import BRANCHES, QuestionSet
from recboot_gui.questions.replies import answer_table
from recboot_gui.trees.tree import ROOT, Tree

PAST_THE_LEAF = -1


@dataclass(frozen=True, eq=False)
class Membership:
    """Node t holds users `order[first[t]:stop[t]]`; its children divide that span in three."""

    order: Ints
    first: Ints
    stop: Ints
    paths: Ints  # int32 (users, levels): each user's node at each depth, then PAST_THE_LEAF

    def users(self, node: int) -> Ints:
        return self.order[self.first[node] : self.stop[node]]

    @cached_property
    def leaves(self) -> Ints:
        leaves: Ints = self.paths.max(axis=1)  # Deeper nodes have higher numbers.
        return leaves


def divide(ratings: Ratings, users: Ints, question: QuestionSet) -> list[Ints]:
    """Return the users who take each branch."""
    branches = question.branches(answer_table(ratings, users, question.items))
    return [users[branches == branch] for branch in range(BRANCHES)]


def membership(tree: Tree, ratings: Ratings) -> Membership:
    count, levels = ratings.n_users, int(tree.depth[-1]) + 1
    order, paths = np.arange(count), np.full((count, levels), PAST_THE_LEAF, np.int32)
    first, stop = [0] * len(tree), [count] * len(tree)
    paths[:, 0] = ROOT
    for node, question in tree.asked:
        at, depth = first[node], tree.depth[node] + 1
        users = order[at : stop[node]]
        parts = divide(ratings, users, question) if len(users) else [users] * BRANCHES
        for child, part in zip(tree.children(node), parts, strict=True):
            first[child], stop[child] = at, at + len(part)
            order[at : stop[child]], paths[part, depth] = part, child
            at = stop[child]
    return Membership(order, np.array(first), np.array(stop), paths)
