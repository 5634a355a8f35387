"""How well the interview serves the users who reach each node of a tree."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.split import HeldOut
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.metrics import main_metric
from recboot_gui.interview.simulator import simulate
from recboot_gui.system.parallel import Workers
from recboot_gui.trees.routing import Membership
from recboot_gui.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class NodeStats:
    """One value per node, of the model's main metric; NaN where nobody is scored.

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
class PathScores:
    """Some users' ways down a tree, with their parts of the main metric at each level."""

    tree: Tree
    members: Membership
    sums: Floats  # (users, levels); past a user's leaf, the leaf's
    counts: Ints  # (users)

    @classmethod
    def of(
        cls, tree: Tree, interviewer: Interviewer, people: HeldOut, workers: Workers
    ) -> "PathScores":
        """The interviewer asks this tree's questions, and no others."""
        interviews = simulate(interviewer, people.known, workers)
        ends, levels = interviews.page_ends, np.arange(tree.depth[-1] + 1)
        steps = ends[:, levels.clip(max=ends.shape[1] - 1)]
        metric = main_metric(interviewer.predictor.has_ratings)
        sums, counts = metric.measure(interviewer, people, interviews, steps, workers)
        return cls(tree, Membership.of(tree, tree.walk_all(interviews.said)), sums, counts)

    def by_node(self, values: Floats | Ints) -> Floats:
        """Add up values (users, levels or 1) for each node."""
        paths = self.tree.lineages[self.members.leaves]
        spread = np.broadcast_to(values, paths.shape).ravel()
        return np.bincount(paths.ravel() + 1, spread, len(self.tree) + 1)[1:].astype(float)


def measure(
    tree: Tree, interviewer: Interviewer, trained: HeldOut, validation: HeldOut, workers: Workers
) -> NodeStats:
    own, held = workers.map(
        lambda each: PathScores.of(tree, interviewer, each, workers), (trained, validation)
    )

    def score(scores: PathScores, sums: Floats) -> Floats:
        metric = main_metric(interviewer.predictor.has_ratings)
        return metric.pooled(scores.by_node(sums), scores.by_node(scores.counts[:, None]))

    before = np.column_stack((np.full(len(held.sums), np.nan), held.sums[:, :-1]))
    return NodeStats(
        train_score=score(own, own.sums),
        heldout_users=held.members.stop - held.members.first,
        heldout_ratings=held.by_node(validation.scored.user_counts[:, None]).astype(np.int64),
        heldout_score=score(held, held.sums),
        parent_score=score(held, before),
    )
