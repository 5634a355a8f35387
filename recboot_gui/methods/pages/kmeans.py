"""k-means with a least size for every cluster, started from a bisecting split."""

import heapq
from functools import partial

import numpy as np
from scipy import sparse

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.methods.pages import constants
from recboot_gui.system.parallel import Workers

_POINTS_AT_ONCE = 1000


def clustered(points: Floats, most: int, least_size: int, workers: Workers) -> Ints:
    """Return each point's group, of at most `most`, by k-means that keeps every group's size."""
    labels, places = _bisected(points, most, least_size, workers), np.arange(len(points))
    parts = np.array_split(points, -(-len(points) // _POINTS_AT_ONCE))
    for _ in range(constants.KMEANS_ROUNDS):
        sizes = np.bincount(labels)
        centres = (membership(labels) @ points / sizes[:, None]).astype(np.float32)
        best = np.concatenate(workers.map(partial(_nearest, centres), parts))
        now, then = (((points - centres[each]) ** 2).sum(axis=1) for each in (labels, best))
        # Only the members over the least size may leave: those who gain most by it.
        order, rank = np.lexsort((then - now, labels)), np.empty_like(places)
        rank[order] = places - (sizes.cumsum() - sizes)[labels[order]]
        labels = np.where(rank < sizes[labels] - least_size, best, labels)
    return labels


def membership(labels: Ints) -> "sparse.csr_array[np.float32]":
    """Return (groups, points) of ones and zeros."""
    return sparse.csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))


def _nearest(centres: Floats, points: Floats) -> Ints:
    nearest: Ints = (points @ centres.T - (centres**2).sum(axis=1) / 2).argmax(axis=1)
    return nearest


def _bisected(points: Floats, most: int, least_size: int, workers: Workers) -> Ints:
    """Halve the most scattered group along its main axis, again and again."""
    groups, waiting = [np.arange(len(points))], [(0.0, 0)]
    while waiting and len(groups) < most:
        workers.monitor.check()
        group = heapq.heappop(waiting)[1]
        members = groups[group]
        if len(members) < 2 * least_size:
            continue
        own = points[members] - points[members].mean(axis=0)
        axis = own[np.einsum("pk,pk->p", own, own).argmax()]
        for _ in range(3):
            axis = own @ axis @ own
            axis /= np.sqrt(axis @ axis) + 1e-20
        along = own @ axis
        order, lots = np.argsort(along, kind="stable"), round((along < 0).sum() / least_size)
        cut = least_size * min(max(lots, 1), len(members) // least_size - 1)
        groups[group] = members[order[:cut]]
        groups.append(members[order[cut:]])
        for place, half in (group, own[order[:cut]]), (len(groups) - 1, own[order[cut:]]):
            heapq.heappush(waiting, (-float(((half - half.mean(axis=0)) ** 2).sum()), place))
    labels = np.empty(len(points), np.int64)
    for group, members in enumerate(groups):
        labels[members] = group
    return labels
