"""How well the interview serves the users who reach each node of a tree."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.data.split import HeldOut
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.metrics import main_metric
from recboot_gui.interview.simulator import SKIPPERS, simulate
from recboot_gui.questions.evidence import EvidenceBatch
from recboot_gui.system.parallel import Workers
from recboot_gui.trees.routing import Membership
from recboot_gui.trees.small_groups import pooled
from recboot_gui.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class NodeStats:
    """One value per node, of the model's main metric; NaN where too few are scored.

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

    def without_small_groups(self, tree: Tree) -> "NodeStats":
        """Return a copy with no figure of fewer than LEAST_GROUP users."""
        held = self.heldout_users >= LEAST_GROUP
        return NodeStats(
            train_score=np.where(tree.users >= LEAST_GROUP, self.train_score, np.nan),
            heldout_users=pooled(tree, self.heldout_users, self.heldout_users),
            heldout_ratings=pooled(tree, self.heldout_users, self.heldout_ratings),
            heldout_score=np.where(held, self.heldout_score, np.nan),
            parent_score=np.where(held, self.parent_score, np.nan),
        )

    def only(self, nodes: Bools) -> "NodeStats":
        """Return a copy without the scores of the unmarked nodes."""
        names = "train_score", "heldout_score", "parent_score"
        return replace(self, **{n: np.where(nodes, getattr(self, n), np.nan) for n in names})


@dataclass(frozen=True, eq=False)
class PathScores:
    """Some users' ways down a tree, with their parts of the main metric at each level."""

    tree: Tree
    members: Membership
    said: EvidenceBatch
    steps: Ints  # (users, levels): their number of answers on reaching each
    sums: Floats  # (users, levels); past a user's leaf, the leaf's
    counts: Ints  # (users)

    @classmethod
    def of(
        cls, tree: Tree, interviewer: Interviewer, people: HeldOut, workers: Workers
    ) -> "PathScores":
        """The interviewer asks this tree's questions, and no others."""
        start = opened(tree, people)
        interviews = simulate(interviewer, people.answering, workers, SKIPPERS, start=start)
        ends, levels = interviews.page_ends, np.arange(tree.pages_above[-1] + 1)
        steps = ends[:, levels.clip(max=ends.shape[1] - 1)]
        if tree.opening:
            steps = np.column_stack((np.full(len(steps), -1), steps))
        metric = main_metric(interviewer.predictor.has_ratings)
        sums, counts = metric.measure(interviewer, people, interviews, steps, workers)
        members = Membership.of(tree, tree.walk_all(interviews.said))
        return cls(tree, members, interviews.said, steps, sums, counts[:, 0])

    def by_node(self, values: Floats | Ints) -> Floats:
        """Add up values (users, levels or 1) for each node."""
        paths = self.tree.lineages[self.members.leaves]
        spread = np.broadcast_to(values, paths.shape).ravel()
        return np.bincount(paths.ravel() + 1, spread, len(self.tree) + 1)[1:].astype(float)


def opened(tree: Tree, people: HeldOut) -> EvidenceBatch | None:
    """Return the people as they leave the tree's opening screen, if it has one."""
    return tree.opening.simulated(people.answering) if tree.opening else None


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
    sampled = own.members.stop - own.members.first
    return NodeStats(
        train_score=np.where(sampled >= LEAST_GROUP, score(own, own.sums), np.nan),
        heldout_users=held.members.stop - held.members.first,
        heldout_ratings=held.by_node(validation.scored.user_counts[:, None]).astype(np.int64),
        heldout_score=score(held, held.sums),
        parent_score=score(held, before),
    ).without_small_groups(tree)
