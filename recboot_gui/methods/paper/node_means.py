"""The paper's prediction: each node's item means, smoothed toward its parent's.

Smoothing each item on its own would miss what a node's users have in common: how generously they
rate. So the parent's predictions are first all moved by the node's mean residual, its offset.
"""

from dataclasses import dataclass, replace

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.data.ratings import Ratings
from recboot_gui.system.parallel import Workers, kernel, spans
from recboot_gui.trees.routing import Membership, membership
from recboot_gui.trees.small_groups import counted_at
from recboot_gui.trees.tree import Tree

OFFSET_DAMPING = 8.0  # Of the offset, as a multiple of the smoothing.
HEAVY_RATER = 200.0  # A user with n ratings counts toward the offset as n / (1 + n / this) of them.

_CHUNK_RATINGS = 300_000


@dataclass(frozen=True, eq=False)
class NodeUsers:
    """The users that count at each node, where a small group's count as `small_groups` says."""

    tree: Tree
    training: Ratings
    members: Membership
    ratings: Ints  # (nodes): how many they gave

    @classmethod
    def of(cls, tree: Tree, training: Ratings, only: Bools | None = None) -> "NodeUsers":
        users = np.arange(training.n_users) if only is None else np.flatnonzero(only)
        real = Membership.of(tree, membership(tree, training).leaves[users])
        members = Membership.of(tree, counted_at(tree, real.stop - real.first)[real.leaves])
        members = replace(members, order=users[members.order])
        ends = np.append(0, training.user_counts[members.order].cumsum())
        return cls(tree, training, members, ends[members.stop] - ends[members.first])


@dataclass(frozen=True, eq=False)
class Shifts:
    """How far each node's predictions lie from its parent's: all by its offset, and further for
    the items that LEAST_GROUP of its users rated.
    """

    starts: Ints  # int64 (nodes + 1)
    items: Ints  # uint16, or uint32 in a larger catalogue
    values: Floats  # float32
    offsets: Floats  # float64 (nodes)

    @classmethod
    def fit(cls, users: NodeUsers, root: Floats, smoothing: float, workers: Workers) -> "Shifts":
        tree, training, members = users.tree, users.training, users.members
        index_type = np.uint16 if training.n_items <= 2**16 else np.uint32
        shifts = cls(
            np.zeros(2, np.int64), np.empty(0, index_type), np.empty(0, np.float32), np.zeros(1)
        )

        def fit_nodes(nodes: Ints) -> tuple[Ints, Ints, Floats, Floats]:
            room = int(np.minimum(users.ratings[nodes], training.n_items).sum()) + 1
            sizes, offsets = np.zeros(len(nodes), np.int64), np.zeros(len(nodes))
            items: Ints = np.empty(room, index_type)
            values = np.empty(room, np.float32)
            _fit_nodes(
                training.starts, training.items, training.values,
                members.order, members.first[nodes], members.stop[nodes],
                shifts.predictions(tree, root, tree.parent[nodes]), smoothing,
                sizes, items, values, offsets,
            )  # fmt: skip
            return sizes, items[: sizes.sum()], values[: sizes.sum()], offsets

        for depth in range(1, int(tree.depth[-1]) + 1):
            level = np.flatnonzero(tree.depth == depth)
            cuts = spans(users.ratings[level] + training.n_items, _CHUNK_RATINGS)
            parts = workers.map(fit_nodes, [level[first:stop] for first, stop in cuts])
            sizes, items, values, offsets = zip(*parts, strict=True)
            ends = shifts.starts[-1] + np.cumsum(np.concatenate(sizes))
            shifts = cls(
                np.concatenate((shifts.starts, ends)),
                np.concatenate((shifts.items, *items)),
                np.concatenate((shifts.values, *values)),
                np.concatenate((shifts.offsets, *offsets)),
            )
        return shifts

    def predictions(self, tree: Tree, root: Floats, nodes: Ints) -> Floats:
        """Return float64 (nodes, items), unclipped."""
        return _predict(
            self.starts, self.items, self.values, self.offsets, tree.parent, root, nodes
        )

    def coarsened(self, nodes: Bools, step: float) -> "Shifts":
        """Return the marked nodes' shifts in whole steps, less those of two steps or fewer."""
        sizes = np.diff(self.starts)
        rows = np.flatnonzero(np.repeat(nodes, sizes) & (np.abs(self.values) > 2 * step))
        starts = np.searchsorted(rows, np.append(self.starts[:-1][nodes], self.starts[-1]))
        return Shifts(
            starts, self.items[rows], np.rint(self.values[rows] / step) * step, self.offsets[nodes]
        )

    def reordered(self, order: Ints) -> "Shifts":
        items = np.argsort(order).astype(self.items.dtype)[self.items]
        rows = np.lexsort((items, np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))))
        return replace(self, items=items[rows], values=self.values[rows])


def branch_means(training: Ratings, users: Ints, parent: Floats, smoothing: float) -> Floats:
    """Return (items): what a node of these users would predict."""
    sizes, offsets, first = np.zeros(1, np.int64), np.zeros(1), np.zeros(1, np.int64)
    items, values = np.empty(len(parent) + 1, np.uint32), np.empty(len(parent) + 1, np.float32)
    _fit_nodes(
        training.starts, training.items, training.values,
        users, first, first + len(users) * (len(users) >= LEAST_GROUP), parent[None], smoothing,
        sizes, items, values, offsets,
    )  # fmt: skip
    means: Floats = parent + offsets[0]
    means[items[: sizes[0]]] += values[: sizes[0]]
    return means


@kernel
def _fit_nodes(
    starts: Ints, items: Ints, values: Floats, order: Ints, first: Ints, stop: Ints,
    parents: Floats, smoothing: float, sizes: Ints, shifted: Ints, shifts: Floats, offsets: Floats,
) -> None:  # fmt: skip
    """With e the residuals from the parent, an item lies (Σ e − n · offset) / (n + s) further."""
    counts, sums = np.zeros(parents.shape[1]), np.zeros(parents.shape[1])
    filled = 0
    for node in range(len(first)):
        parent, weighted, weights = parents[node], 0.0, 0.0
        for user in order[first[node] : stop[node]]:
            own = 0.0
            for row in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
                item = np.uint32(items[row])
                residual = values[row] - parent[item]
                counts[item] += 1
                sums[item] += residual
                own += residual
            rated = starts[user + 1] - starts[user]
            weighted += own / (1 + rated / HEAVY_RATER)
            weights += rated / (1 + rated / HEAVY_RATER)
        offset = offsets[node] = weighted / (weights + OFFSET_DAMPING * smoothing) if weights else 0
        before = filled
        for column in range(len(counts)):
            count = counts[column]
            shifted[filled] = column  # Kept only if enough users rated it.
            shifts[filled] = (sums[column] - count * offset) / max(count + smoothing, 1)
            filled += count >= LEAST_GROUP
            counts[column] = sums[column] = 0
        sizes[node] = filled - before


@kernel
def _predict(
    starts: Ints,
    items: Ints,
    values: Floats,
    offsets: Floats,
    parent: Ints,
    root: Floats,
    nodes: Ints,
) -> Floats:
    predictions = np.empty((len(nodes), len(root)))
    for place in range(len(nodes)):
        own, node = predictions[place], nodes[place]
        if place and node == nodes[place - 1]:
            for item in range(len(root)):
                own[item] = predictions[place - 1, item]
            continue
        above, offset = node, 0.0
        while above > 0:
            above, offset = parent[above], offset + offsets[above]
        for item in range(len(root)):
            own[item] = root[item] + offset
        while node > 0:
            for row in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
                own[items[row]] += values[row]
            node = parent[node]
    return predictions
