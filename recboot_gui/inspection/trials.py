"""Trying titles at a node without changing the tree, and scoring them on held-out users."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.inspection.probe import Probe
from recboot_gui.interview.policy import FixedList
from recboot_gui.interview.simulator import simulate
from recboot_gui.system.parallel import Workers
from recboot_gui.training.editing import job_of
from recboot_gui.training.registry import method_of
from recboot_gui.trees.tree import items_on


def heldout_changes(
    probe: Probe, node: int, pages: Sequence[Sequence[int]], workers: Workers
) -> Floats:
    """Return how asking each page, or lone title, moves the score of the node's held-out users."""
    held, count, model = probe.held.users(node), probe.counts(node).sum(keepdims=True), probe.model
    if not count[0] or not pages:
        return np.full(len(pages), np.nan)
    job, members = job_of(model, probe.data.training, workers), probe.trained.users(node)
    predictor = method_of(model.settings).trial(job, model.predictor, probe.index, node, members)
    metric, above, people = model.metric, items_on(probe.tree.route(node)), probe.people

    def total(page: Sequence[int]) -> float:
        policy = FixedList([*above, *page], len(above) + len(page))
        host = replace(model.interviewer, policy=policy, predictor=predictor)
        done = simulate(host, people.known, workers, users=held)
        sums, _ = metric.measure(host, people, done, done.page_ends[:, -1:], workers)
        return float(sums.sum())

    after = metric.pooled(np.array(workers.map(total, pages)), count)
    return after - metric.pooled(probe.sums(node).sum(keepdims=True), count)
