"""What the ratings say about one node."""

from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.chunks import user_chunks
from recboot_gui.data.item_stats import item_stats
from recboot_gui.data.ratings import Ratings
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.differences import Difference
from recboot_gui.inspection.layout import is_opening
from recboot_gui.inspection.measures import FEWEST_USERS
from recboot_gui.trees.tree import ROOT

_HISTOGRAMS: WeakKeyDictionary[Ratings, tuple[Floats, Ints]] = WeakKeyDictionary()


@dataclass(frozen=True)
class AttributeShare:
    """How common one value of an attribute is, among the training users for whom it is known."""

    attribute: str
    value: str
    here: float
    everywhere: float


@dataclass(frozen=True, eq=False)
class RatingHistograms:
    bin_values: Floats
    histograms: Ints  # Of all its training users' ratings: a row per branch, or one at a leaf.


@dataclass(frozen=True, eq=False)
class NodeReport:
    from_parent: Difference | None  # None at the root.
    of_split: Difference | None  # None at a leaf.
    spread: RatingHistograms | None  # None on a log, and at the opening screen.
    attribute_shares: list[AttributeShare]


def report_on(analysis: TreeAnalysis, node: int, monitor: Monitor = SILENT) -> NodeReport:
    training = analysis.data.training
    rated = training.graded and not is_opening(analysis.tree, node)
    return NodeReport(
        from_parent=None if node == ROOT else analysis.from_parent(node),
        of_split=None if analysis.tree.is_leaf(node) else analysis.of_split(node),
        spread=_spread(analysis, node, monitor) if rated else None,
        attribute_shares=list(_attribute_shares(training, analysis.trained.users(node))),
    )


def _attribute_shares(training: Ratings, users: Ints) -> Iterator[AttributeShare]:
    """Of each attribute, the values that stand out most; where none does, the commonest."""
    for attribute in training.attributes:
        here, everywhere = (
            np.bincount(codes[codes >= 0], minlength=len(attribute.values))
            for codes in (attribute.codes[users], attribute.codes)
        )
        if here.sum() >= FEWEST_USERS:
            own, usual = here / here.sum(), everywhere / everywhere.sum()
            for code in np.lexsort((-own, usual - own))[: 1 + (len(own) > 2)].tolist():
                yield AttributeShare(attribute.name, attribute.values[code], own[code], usual[code])


def _spread(analysis: TreeAnalysis, node: int, monitor: Monitor) -> RatingHistograms:
    training = analysis.data.training
    if training not in _HISTOGRAMS:
        _HISTOGRAMS[training] = _user_histograms(training, monitor)
    bin_values, by_user = _HISTOGRAMS[training]
    groups = [analysis.trained.users(each) for each in analysis.tree.children(node) or [node]]
    return RatingHistograms(bin_values, np.array([by_user[users].sum(axis=0) for users in groups]))


def _user_histograms(ratings: Ratings, monitor: Monitor) -> tuple[Floats, Ints]:
    values = item_stats(ratings, monitor).bin_values
    edges = (values[:-1] + values[1:]) / 2
    table = np.zeros((ratings.n_users, len(values)), np.int32)
    for first, last in user_chunks(ratings.starts):
        monitor.check()
        own = ratings.values[ratings.starts[first] : ratings.starts[last]]
        cells = np.repeat(np.arange(last - first) * len(values), ratings.user_counts[first:last])
        cells += np.searchsorted(edges, own, side="right")
        part = table[first:last]
        part[:] = np.bincount(cells, minlength=part.size).reshape(part.shape)
    return values, table
