"""Clustering by repeated bisection, with a least size for every cluster."""

import heapq

import numpy as np
from scipy import sparse

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.system.parallel import Workers


def membership(labels: Ints) -> "sparse.csr_array[np.float32]":
    """Return (groups, points) of ones and zeros."""
    return sparse.csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))


def clustered(points: Floats, most: int, least_size: int, workers: Workers) -> Ints:
    """Return each point's cluster, by halving the most scattered one along its main axis."""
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
