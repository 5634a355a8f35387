"""The paper's prediction: each node's item means, smoothed toward its parent's."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.data.ratings import Ratings
from recboot_gui.system.parallel import Workers, kernel, spans
from recboot_gui.trees.routing import Membership, membership
from recboot_gui.trees.small_groups import counted_at
from recboot_gui.trees.tree import Tree

_CHUNK_RATINGS = 300_000


@dataclass(frozen=True, eq=False)
class Shifts:
    """How far each node's predictions lie from its parent's, for the items that LEAST_GROUP of
    its users rated. A small group's users count as `trees.small_groups` says.
    """

    starts: Ints  # int64 (nodes + 1)
    items: Ints  # uint16, or uint32 in a larger catalogue
    values: Floats  # float32

    @classmethod
    def fit(
        cls, tree: Tree, training: Ratings, root: Floats, smoothing: float, workers: Workers
    ) -> "Shifts":
        real = membership(tree, training)
        members = Membership.of(tree, counted_at(tree, real.stop - real.first)[real.leaves])
        ends = np.append(0, training.user_counts[members.order].cumsum())
        ratings = ends[members.stop] - ends[members.first]
        index_type = np.uint16 if training.n_items <= 2**16 else np.uint32
        shifts = cls(np.zeros(2, np.int64), np.empty(0, index_type), np.empty(0, np.float32))

        def fit_nodes(nodes: Ints) -> tuple[Ints, Ints, Floats]:
            room = int(np.minimum(ratings[nodes], training.n_items).sum()) + 1
            sizes = np.zeros(len(nodes), np.int64)
            items: Ints = np.empty(room, index_type)
            values = np.empty(room, np.float32)
            _fit_nodes(
                training.starts, training.items, training.values,
                members.order, members.first[nodes], members.stop[nodes],
                shifts.predictions(tree, root, tree.parent[nodes]), smoothing, sizes, items, values,
            )  # fmt: skip
            return sizes, items[: sizes.sum()], values[: sizes.sum()]

        for depth in range(1, int(tree.depth[-1]) + 1):
            level = np.flatnonzero(tree.depth == depth)
            cuts = spans(ratings[level] + training.n_items, _CHUNK_RATINGS)
            parts = workers.map(fit_nodes, [level[first:stop] for first, stop in cuts])
            sizes, items, values = zip(*parts, strict=True)
            ends = shifts.starts[-1] + np.cumsum(np.concatenate(sizes))
            shifts = cls(
                np.concatenate((shifts.starts, ends)),
                np.concatenate((shifts.items, *items)),
                np.concatenate((shifts.values, *values)),
            )
        return shifts

    def predictions(self, tree: Tree, root: Floats, nodes: Ints) -> Floats:
        """Return float64 (nodes, items), unclipped."""
        return _predict(self.starts, self.items, self.values, tree.parent, root, nodes)

    def coarsened(self, nodes: Bools, step: float) -> "Shifts":
        """Return the marked nodes' shifts in whole steps, less those of two steps or fewer."""
        sizes = np.diff(self.starts)
        rows = np.flatnonzero(np.repeat(nodes, sizes) & (np.abs(self.values) > 2 * step))
        starts = np.searchsorted(rows, np.append(self.starts[:-1][nodes], self.starts[-1]))
        return Shifts(starts, self.items[rows], np.rint(self.values[rows] / step) * step)

    def reordered(self, order: Ints) -> "Shifts":
        items = np.argsort(order).astype(self.items.dtype)[self.items]
        rows = np.lexsort((items, np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))))
        return Shifts(self.starts, items[rows], self.values[rows])


def item_totals(training: Ratings, users: Ints) -> Floats:
    """Return (2, items): the number and the sum of these users' ratings."""
    totals = np.zeros((2, training.n_items))
    _add_up(training.starts, training.items, training.values, users, totals[0], totals[1])
    return totals


@kernel
def _add_up(
    starts: Ints, items: Ints, values: Floats, users: Ints, counts: Floats, sums: Floats
) -> None:
    for user in users:
        for row in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
            counts[np.uint32(items[row])] += 1
            sums[np.uint32(items[row])] += values[row]


@kernel
def _fit_nodes(
    starts: Ints, items: Ints, values: Floats, order: Ints, first: Ints, stop: Ints,
    parents: Floats, smoothing: float, sizes: Ints, shifted: Ints, shifts: Floats,
) -> None:  # fmt: skip
    """(Σ r + s · parent) / (n + s) is the parent's prediction plus (Σ r − n · parent) / (n + s)."""
    counts, sums = np.zeros(parents.shape[1]), np.zeros(parents.shape[1])
    filled = 0
    for node in range(len(first)):
        _add_up(starts, items, values, order[first[node] : stop[node]], counts, sums)
        before = filled
        for item in range(len(counts)):
            count = counts[item]
            shifted[filled] = item  # Kept only if enough users rated it.
            shifts[filled] = (sums[item] - count * parents[node, item]) / (count + smoothing)
            filled += count >= LEAST_GROUP
            counts[item] = sums[item] = 0
        sizes[node] = filled - before


@kernel
def _predict(
    starts: Ints, items: Ints, values: Floats, parent: Ints, root: Floats, nodes: Ints
) -> Floats:
    predictions = np.empty((len(nodes), len(root)))
    for place in range(len(nodes)):
        own, node = predictions[place], nodes[place]
        if place and node == nodes[place - 1]:
            for item in range(len(root)):
                own[item] = predictions[place - 1, item]
            continue
        for item in range(len(root)):
            own[item] = root[item]
        while node > 0:
            for row in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
                own[items[row]] += values[row]
            node = parent[node]
    return predictions
