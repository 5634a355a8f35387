"""What the ratings say about one node."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.chunks import user_chunks
from recboot_gui.data.item_stats import item_stats
from recboot_gui.data.ratings import Ratings
from recboot_gui.inspection.differences import Difference
from recboot_gui.inspection.probe import Probe
from recboot_gui.trees.tree import ROOT

_HISTOGRAMS: WeakKeyDictionary[Ratings, tuple[Floats, Ints]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class NodeReport:
    from_parent: Difference | None  # None at the root.
    of_split: Difference | None  # None at a leaf.
    bin_values: Floats
    histograms: Ints  # Of all its training users' ratings: a row per branch, or one at a leaf.


def report_on(probe: Probe, node: int, monitor: Monitor = SILENT) -> NodeReport:
    training, tree = probe.data.training, probe.tree
    if training not in _HISTOGRAMS:
        _HISTOGRAMS[training] = _user_histograms(training, monitor)
    bin_values, by_user = _HISTOGRAMS[training]
    groups = [probe.trained.users(each) for each in tree.children(node) or [node]]
    return NodeReport(
        from_parent=None if node == ROOT else probe.from_parent(node),
        of_split=None if tree.is_leaf(node) else probe.of_split(node),
        bin_values=bin_values,
        histograms=np.array([by_user[users].sum(axis=0) for users in groups]),
    )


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
