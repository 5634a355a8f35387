"""How well the interview serves the users who reach each node of a tree."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.split import HeldOut
from recboot_gui.interview.predictor import Predictor
from recboot_gui.interview.yardsticks import yardstick_of
from recboot_gui.system.parallel import Workers
from recboot_gui.trees.routing import PAST_THE_LEAF, Membership, membership
from recboot_gui.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class NodeStats:
    """One value per node, by the model's yardstick; NaN where nobody is scored.

    "Held out" is the validation half.
    """

    train_score: Floats
    heldout_users: Ints
    heldout_ratings: Ints
    heldout_score: Floats
    parent_score: Floats  # Of the same held-out users, before their last answers.

    @cached_property
    def change(self) -> Floats:
        return self.heldout_score - self.parent_score

    def only(self, nodes: Bools) -> "NodeStats":
        """Return a copy without the scores of the unmarked nodes."""
        names = "train_score", "heldout_score", "parent_score"
        return replace(self, **{n: np.where(nodes, getattr(self, n), np.nan) for n in names})


@dataclass(frozen=True, eq=False)
class Walks:
    """Some users' ways down a tree, and their yardstick sums at each step."""

    members: Membership
    sums: Floats  # (users, levels), as `members.paths`; past a leaf, the leaf's
    counts: Ints  # (users)

    @classmethod
    def of(cls, tree: Tree, predictor: Predictor, people: HeldOut, workers: Workers) -> "Walks":
        members, yardstick = membership(tree, people.known), yardstick_of(predictor)

        def score(depth: int) -> tuple[Ints, Floats]:
            users = np.flatnonzero(members.paths[:, depth] != PAST_THE_LEAF)
            above = tree.items[members.paths[users, :depth]]
            items = above.reshape(len(users), depth * tree.items.shape[1])
            answers = members.answers[users, :depth].reshape(items.shape)
            forecaster = predictor.forecast_each
            return users, yardstick.after_answers(
                forecaster, people, users, items, answers, workers
            )

        sums = np.zeros(members.paths.shape)
        deepest_first = workers.map(score, range(len(members.paths.T))[::-1])
        for depth, (users, own) in enumerate(reversed(deepest_first)):
            sums[users, depth:] = own[:, None]
        return cls(members, sums, yardstick.counts(people))

    def by_node(self, values: Floats | Ints, nodes: int) -> Floats:
        """Add up values (users, levels or 1) for each node."""
        paths = self.members.paths
        spread = np.broadcast_to(values, paths.shape).ravel()
        return np.bincount(paths.ravel() + 1, spread, nodes + 1)[1:].astype(float)


def measure(
    tree: Tree, predictor: Predictor, trained: HeldOut, validation: HeldOut, workers: Workers
) -> NodeStats:
    own, held = workers.map(
        lambda each: Walks.of(tree, predictor, each, workers), (trained, validation)
    )

    def score(walks: Walks, sums: Floats) -> Floats:
        counts = walks.by_node(walks.counts[:, None], len(tree))
        return yardstick_of(predictor).pooled(walks.by_node(sums, len(tree)), counts)

    before = np.column_stack((np.full(len(held.sums), np.nan), held.sums[:, :-1]))
    ratings = held.by_node(validation.scored.user_counts[:, None], len(tree))
    return NodeStats(
        train_score=score(own, own.sums),
        heldout_users=held.members.stop - held.members.first,
        heldout_ratings=ratings.astype(np.int64),
        heldout_score=score(held, held.sums),
        parent_score=score(held, before),
    )
