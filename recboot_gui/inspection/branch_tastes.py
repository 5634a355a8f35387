"""How the training users of each branch of a split rate, against those of its other branches."""

import math
from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.chunks import user_chunks
from recboot_gui.data.ratings import Ratings
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.trees.tree import ROOT

# Among thousands of titles, some would differ widely by chance. So only the best known are tried,
# which are also those that a reader recognises, and they must differ by three standard errors.
_TRIED = 200
_LEAST_Z = 3
_ROWS = 9  # About so many titles are shared among the branches.
_MOST_PER_BRANCH = 5


@dataclass(frozen=True)
class Gap:
    """A mean rating in one branch and in the others together; on a log, the shares who picked."""

    item: int | None  # None stands for all titles.
    own: float
    others: float
    z: float = 0.0  # The difference, in standard errors.


@dataclass(frozen=True)
class BranchTaste:
    node: int
    overall: Gap | None  # Of all their ratings. None on a log, and for too few users.
    titles: list[Gap]  # Those that set the branch apart, from the most favoured down.


def branch_tastes(
    analysis: TreeAnalysis, node: int, monitor: Monitor = SILENT
) -> list[BranchTaste]:
    """Describe each branch of a node or, for a leaf, the branch into it.

    Titles asked on the way are left out, since they differ between branches by construction.
    """
    tree, training = analysis.tree, analysis.data.training
    if tree.is_leaf(node) and node == ROOT:
        return []
    split = int(tree.parent[node]) if tree.is_leaf(node) else node
    groups = {child: analysis.trained.users(child) for child in tree.children(split)}
    wanted = [child for child, users in groups.items() if len(users) and node in (split, child)]
    # Those who skip the opening screen are drawn at random, so they have no taste of their own.
    wanted = [child for child in wanted if tree.path(child) != "S"]
    moments = _moments(training, list(groups.values()), monitor)
    whole, everyone = moments.sum(axis=0), len(analysis.trained.users(split))
    tried = np.zeros(training.n_items, bool)
    tried[np.argsort(-whole[0 if training.graded else 1], kind="stable")[:_TRIED]] = True
    tried[[item for above in tree.lineage(split) for item in tree.items_at(above)]] = False
    count = min(math.ceil(_ROWS / max(len(wanted), 1)), _MOST_PER_BRANCH)
    tastes = []
    for child in wanted:
        own, users = moments[tree.branch_into(child)], len(groups[child])
        overall = None
        if training.graded and min(users, everyone - users) >= LEAST_GROUP:
            ours, theirs = (float(side[1].sum() / side[0].sum()) for side in (own, whole - own))
            overall = Gap(None, ours, theirs)
        # One or two picks in a small branch of a log give a large z, and mean nothing.
        expected = whole[1] * users / everyone
        steady = training.graded | (np.maximum(own[1], expected) >= LEAST_GROUP)
        titles = _widest_gaps(own, whole - own, tried & steady, count)
        tastes.append(BranchTaste(child, overall, titles))
    return tastes


def clearest(tastes: list[BranchTaste]) -> tuple[int, Gap] | None:
    """Return the branch and title that differ most surely, preferring one that is favoured.

    If no title stands out, return the branch whose mean over all titles differs most.
    """
    if gaps := [(taste.node, gap) for taste in tastes for gap in taste.titles]:
        return max(gaps, key=lambda each: (each[1].z > 0, abs(each[1].z)))
    gaps = [(taste.node, taste.overall) for taste in tastes if taste.overall]
    return max(gaps, key=lambda each: abs(each[1].own - each[1].others), default=None)


def _moments(ratings: Ratings, groups: list[Ints], monitor: Monitor) -> Floats:
    """Return each group's count, sum and sum of squares for each item: (groups, 3, items).

    On a log, every user counts for every item, as 1 if they picked it and otherwise as 0.
    """
    group_of = np.full(ratings.n_users, -1)
    for group, users in enumerate(groups):
        group_of[users] = group
    moments = np.zeros((len(groups), 3, ratings.n_items))
    for first, last in user_chunks(ratings.starts):
        monitor.check()
        rows = slice(ratings.starts[first], ratings.starts[last])
        owners = np.repeat(group_of[first:last], ratings.user_counts[first:last])
        kept = owners >= 0
        cells = owners[kept] * ratings.n_items + ratings.items[rows][kept]
        values = ratings.values[rows][kept].astype(float) if ratings.graded else np.ones(len(cells))
        for power in range(3):
            sums = np.bincount(cells, values**power, len(groups) * ratings.n_items)
            moments[:, power] += sums.reshape(len(groups), -1)
    if not ratings.graded:
        moments[:, 0] = [[len(users)] for users in groups]
    return moments


def _widest_gaps(own: Floats, others: Floats, allowed: Bools, count: int) -> list[Gap]:
    """Rank items by a two-sample z-test, and take from the higher and the lower ones in turn."""
    items = np.flatnonzero(allowed & (np.minimum(own[0], others[0]) >= LEAST_GROUP))
    own, others = own[:, items], others[:, items]
    total, sums, squares = own + others
    variance = np.maximum(squares / total - (sums / total) ** 2, 1e-9)
    ours, theirs = own[1] / own[0], others[1] / others[0]
    z = (ours - theirs) / np.sqrt(variance * (1 / own[0] + 1 / others[0]))
    order = np.argsort(-np.abs(z), kind="stable")
    higher, lower = (order[sign * z[order] >= _LEAST_Z][:count].tolist() for sign in (1, -1))
    in_turn = [at for at in chain(*zip_longest(higher, lower)) if at is not None][:count]
    gaps = [Gap(int(items[at]), float(ours[at]), float(theirs[at]), float(z[at])) for at in in_turn]
    return sorted(gaps, key=lambda gap: gap.others - gap.own)
