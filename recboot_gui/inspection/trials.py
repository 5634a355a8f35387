"""Trying titles at a node without changing the tree, and scoring them on held-out users."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.interview.policy import FixedList
from recboot_gui.interview.simulator import simulate
from recboot_gui.system.parallel import Workers
from recboot_gui.training.editing import job_of
from recboot_gui.training.registry import method_of
from recboot_gui.trees.tree import items_on


def heldout_changes(
    analysis: TreeAnalysis, node: int, pages: Sequence[Sequence[int]], workers: Workers
) -> Floats:
    """Return how asking each page, or lone title, moves the score of the node's held-out users."""
    held, count, model = (
        analysis.held.users(node),
        analysis.counts(node).sum(keepdims=True),
        analysis.model,
    )
    if not count[0] or not pages:
        return np.full(len(pages), np.nan)
    job, members = job_of(model, analysis.data.training, workers), analysis.trained.users(node)
    predictor = method_of(model.settings).trial(job, model.predictor, analysis.index, node, members)
    metric, above, people = model.metric, items_on(analysis.tree.route(node)), analysis.people

    def total(page: Sequence[int]) -> float:
        policy = FixedList([*above, *page], len(above) + len(page))
        interviewer = replace(model.interviewer, policy=policy, predictor=predictor)
        done = simulate(interviewer, people.known, workers, users=held)
        sums, _ = metric.measure(interviewer, people, done, done.page_ends[:, -1:], workers)
        return float(sums.sum())

    after = metric.pooled(np.array(workers.map(total, pages)), count)
    return after - metric.pooled(analysis.sums(node).sum(keepdims=True), count)
