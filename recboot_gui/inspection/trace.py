"""Held-out users, followed down the tree one at a time."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.inspection.probe import Probe
from recboot_gui.questions.evidence import Evidence
from recboot_gui.questions.replies import answer_table
from recboot_gui.trees.tree import items_on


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
    predictions: Floats  # At the last node.
    evidence: Evidence


def roster_of(probe: Probe, monitor: Monitor = SILENT) -> Roster:
    scored, walks = probe.people.scored, probe.walks
    counts, pooled = scored.user_counts, probe.model.yardstick.pooled
    rmse, at_root = pooled(probe.leaf_sums, walks.counts), pooled(walks.sums[:, 0], walks.counts)
    return Roster(scored.user_ids, counts, rmse, rmse - at_root)


def trace_of(probe: Probe, user: int) -> Trace:
    scored, walks = probe.people.scored, probe.walks
    nodes = probe.tree.lineage(probe.held.leaves[user])
    items, ratings = scored.items[scored.rows(user)], scored.values[scored.rows(user)]
    asked = np.array(items_on(probe.tree.route(nodes[-1])), np.int64)
    evidence = Evidence.of(asked, answer_table(probe.people.known, np.array([user]), asked)[0])
    (predictions,) = probe.model.predictor.alone(probe.index).forecast(evidence).ratings(items)
    rmse = probe.model.yardstick.pooled(walks.sums[user, : len(nodes)], walks.counts[[user]])
    return Trace(nodes, rmse, items, ratings, predictions, evidence)
