"""Held-out users, followed down the tree one at a time."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.inspection.probe import Probe
from recboot_gui.trees.tree import ROOT


@dataclass(frozen=True, eq=False)
class Roster:
    """Every held-out user, with the RMSE of their scored ratings where they end."""

    ids: tuple[str, ...]
    counts: Ints
    rmse: Floats
    change: Floats  # From the RMSE with no questions asked.


@dataclass(frozen=True, eq=False)
class Trace:
    """One user's way down, and their scored ratings."""

    nodes: list[int]
    rmse: Floats  # At each of those nodes.
    items: Ints
    ratings: Floats
    predictions: Floats  # Of the last node.


def roster_of(probe: Probe, monitor: Monitor = SILENT) -> Roster:
    scored = probe.data.validation.scored
    users, counts = np.arange(scored.n_users), scored.user_counts
    rmse = np.sqrt(probe.leaf_errors(users, monitor) / counts)
    at_root = np.sqrt(probe.errors(users, probe.predictions(ROOT)) / counts)
    return Roster(scored.user_ids, counts, rmse, rmse - at_root)


def trace_of(probe: Probe, user: int) -> Trace:
    scored = probe.data.validation.scored
    nodes = probe.tree.lineage(probe.leaf_of[user])
    items, ratings = scored.items[scored.rows(user)], scored.values[scored.rows(user)]
    predictions = np.array([probe.predictions(node)[items] for node in nodes], float)
    rmse = np.sqrt(np.mean((predictions - ratings) ** 2, axis=1))
    return Trace(nodes, rmse, items, ratings, predictions[-1])
