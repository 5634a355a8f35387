"""The nodes of a tree that deserve a look, ranked by what a fix could gain."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.ratings import Answer
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.differences import Difference
from recboot_gui.inspection.measures import FEWEST_USERS, enough_heldout
from recboot_gui.trees.tree import ROOT

LONG_RUN = 4  # Of titles; pages make a long run from two.
OVERFIT = 1.1  # Held-out RMSE is this many times the training RMSE, beyond doubt.


class Kind(IntEnum):
    """The gravest first."""

    HURTS = auto()
    OVERFIT = auto()
    MAY_HURT = auto()
    UNSEEN_RUN = auto()
    TINY = auto()


@dataclass(frozen=True)
class Problem:
    kind: Kind
    node: int
    gain: float  # How much everyone's held-out score would improve if the harm here were undone.
    evidence: Difference | None = None  # With the 95% interval of this one test.
    count: int = 0  # The users of a tiny branch, or the steps of a run.

    @property
    def certain(self) -> bool:
        """Held-out users show harm that chance does not explain, even among so many tests."""
        return self.kind in (Kind.HURTS, Kind.OVERFIT)


@dataclass(frozen=True)
class Findings:
    problems: list[Problem]
    tests: int


def find_problems(analysis: TreeAnalysis, monitor: Monitor = SILENT) -> Findings:
    tree, enough = analysis.tree, enough_heldout(analysis.model.stats[analysis.index])
    splits = tree.splits[enough[tree.splits]]
    # On a log, training users are scored on rows that were learned from, so all look overfit.
    nodes = np.flatnonzero(enough & analysis.model.predictor.has_ratings)
    tests = len(splits) + len(nodes)
    found = [
        *_harmful(analysis, splits, tests, monitor),
        *_overfit(analysis, nodes, tests, monitor),
        *_unseen_runs(analysis),
        *_tiny(analysis),
    ]
    return Findings(sorted(found, key=lambda each: (-each.gain, each.kind)), tests)


def _gain(analysis: TreeAnalysis, node: int, step: int) -> float:
    """Return what the score of all held-out users loses by one step of this node's users.

    The step is 0 for the node's own questions, and -1 for the answers that led to it. A fix can
    win that back by asking nothing, and more if a better question exists.
    """
    metric, scores = analysis.model.metric, analysis.scores
    harm = (analysis.sums(node, step + 1) - analysis.sums(node, step)).sum()
    total = scores.sums[:, -1].sum()
    now, fixed = metric.pooled(np.array([total, max(total - harm, 0)]), scores.counts.sum())
    return max(metric.better * float(fixed - now), 0.0)


def _branch_gain(analysis: TreeAnalysis, node: int) -> float:
    """A branch is fixed at the split above it, where its siblings may have something to lose."""
    if node == ROOT or not analysis.counts(node).sum():
        return 0.0
    return min(_gain(analysis, node, -1), _gain(analysis, int(analysis.tree.parent[node]), 0))


def _harmful(
    analysis: TreeAnalysis, splits: Ints, tests: int, monitor: Monitor
) -> Iterator[Problem]:
    for node in splits.tolist():
        monitor.check()
        if gain := _gain(analysis, node, 0):
            kind = Kind.HURTS if analysis.of_split(node, tests).worse else Kind.MAY_HURT
            yield Problem(kind, node, gain, analysis.of_split(node))


def _overfit(
    analysis: TreeAnalysis, nodes: Ints, tests: int, monitor: Monitor
) -> Iterator[Problem]:
    stats = analysis.model.stats[analysis.index]
    found: set[int] = set()  # Nodes below one mostly hold the same users, so add nothing.
    for node in nodes[stats.heldout_score[nodes] > OVERFIT * stats.train_score[nodes]].tolist():
        monitor.check()
        training = stats.train_score[node]
        sums = training**2 * analysis.counts(node), analysis.sums(node)
        beyond = analysis.difference(node, *sums, tests).low > (OVERFIT - 1) * training
        if beyond and found.isdisjoint(analysis.tree.lineage(node)):
            found.add(node)
            gap = analysis.difference(node, *sums)
            yield Problem(Kind.OVERFIT, node, _branch_gain(analysis, node), gap)


def _unseen_runs(analysis: TreeAnalysis) -> Iterator[Problem]:
    """Every run goes on to a leaf, so it is reported there, once."""
    tree = analysis.tree
    runs = np.zeros(len(tree), np.int64)
    for split, question in tree.asked:
        blank = question.blank_branch
        if set(question.typical(blank)) == {Answer.UNKNOWN}:
            runs[tree.first_child[split] + blank] = runs[split] + 1
    common = tree.users >= max(FEWEST_USERS, tree.users[ROOT] / 100)
    long = runs >= (LONG_RUN if tree.items.shape[1] == 1 else 2)
    for leaf in np.flatnonzero(long & (tree.first_child < 0) & common).tolist():
        yield Problem(Kind.UNSEEN_RUN, leaf, _branch_gain(analysis, leaf), count=int(runs[leaf]))


def _tiny(analysis: TreeAnalysis) -> Iterator[Problem]:
    """A branch that nobody takes fits nothing, and one of a tiny node is no news."""
    tree, users = analysis.tree, analysis.trained.stop - analysis.trained.first
    tiny = (users > 0) & (users < FEWEST_USERS)
    for node in np.flatnonzero(tiny & ~tiny[tree.parent] & (tree.parent >= 0)).tolist():
        yield Problem(Kind.TINY, node, _branch_gain(analysis, node), count=int(users[node]))
