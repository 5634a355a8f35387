"""The nodes of a tree that deserve a look."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.ratings import Answer
from recboot_gui.inspection.differences import Difference, difference
from recboot_gui.inspection.layout import children_of
from recboot_gui.inspection.measures import FEWEST_USERS, enough_heldout
from recboot_gui.inspection.probe import Probe
from recboot_gui.trees.tree import ROOT, Tree

LONG_RUN = 4
OVERFIT = 1.1  # Held-out RMSE is this many times the training RMSE, beyond doubt.


class Kind(StrEnum):
    """The gravest first."""

    HURTS = "Split hurts"
    OVERFIT = "Overfit"
    MAY_HURT = "Split may hurt"
    UNSEEN_RUN = "“Haven't seen” run"
    TINY = "Tiny branch"


@dataclass(frozen=True)
class Problem:
    kind: Kind
    node: int
    weight: float  # Orders the problems of one kind.
    evidence: Difference | None = None
    count: int = 0  # The users of a tiny branch, or the answers of a run.

    @property
    def certain(self) -> bool:
        """Held-out users show harm that chance does not explain."""
        return self.kind in (Kind.HURTS, Kind.OVERFIT)


def find_problems(probe: Probe, monitor: Monitor = SILENT) -> list[Problem]:
    found = [*_on_heldout_users(probe, monitor), *_unseen_runs(probe.tree), *_tiny(probe.tree)]
    return sorted(found, key=lambda each: (list(Kind).index(each.kind), -each.weight))


def _on_heldout_users(probe: Probe, monitor: Monitor) -> Iterator[Problem]:
    tree, stats = probe.tree, probe.model.stats[probe.index]
    enough = enough_heldout(stats)
    added = np.nan_to_num(stats.heldout_ratings * (stats.heldout_score**2 - stats.parent_score**2))
    by_split = added[children_of(tree, tree.splits)].reshape(-1, 3).sum(axis=1)
    for node, harm in zip(tree.splits.tolist(), by_split.tolist(), strict=True):
        if harm > 0 and enough[node]:
            monitor.check()
            evidence = probe.of_split(node)
            yield Problem(Kind.HURTS if evidence.worse else Kind.MAY_HURT, node, harm, evidence)

    overfit: set[int] = set()  # Nodes below one mostly hold the same users, so add nothing.
    for node in np.flatnonzero(
        enough & (stats.heldout_score > OVERFIT * stats.train_score)
    ).tolist():
        monitor.check()
        counts, training = probe.counts(node), stats.train_score[node]
        gap = difference(training**2 * counts, probe.sums(node), counts)
        if gap.low > (OVERFIT - 1) * training and overfit.isdisjoint(tree.lineage(node)):
            overfit.add(node)
            yield Problem(Kind.OVERFIT, node, gap.change * gap.ratings, gap)


def _unseen_runs(tree: Tree) -> Iterator[Problem]:
    """Every run goes on to a leaf, so it is reported there, once."""
    runs = np.zeros(len(tree), np.int64)
    for split in tree.splits.tolist():
        runs[tree.first_child[split] + Answer.UNKNOWN] = runs[split] + 1
    common = tree.users >= max(FEWEST_USERS, tree.users[ROOT] / 100)
    for leaf in np.flatnonzero((runs >= LONG_RUN) & (tree.first_child < 0) & common).tolist():
        yield Problem(Kind.UNSEEN_RUN, leaf, float(tree.users[leaf]), count=int(runs[leaf]))


def _tiny(tree: Tree) -> Iterator[Problem]:
    """A branch that nobody takes fits nothing, and one of a tiny node is no news."""
    tiny = (tree.users > 0) & (tree.users < FEWEST_USERS)
    for node in np.flatnonzero(tiny & ~tiny[tree.parent] & (tree.parent >= 0)).tolist():
        asked = float(tree.users[tree.parent[node]])
        yield Problem(Kind.TINY, node, asked, count=int(tree.users[node]))
