"""Trying titles at a node without changing the tree, and scoring them on held-out users."""

from collections.abc import Sequence

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.inspection.probe import Probe
from recboot_gui.questions.replies import answer_table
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
    forecaster = method_of(model.settings).trial(job, model.predictor, probe.index, node, members)
    yardstick, above = model.yardstick, items_on(probe.tree.route(node))

    def total(page: Sequence[int]) -> float:
        asked = np.tile([*above, *page], (len(held), 1))
        answers = answer_table(probe.people.known, held, asked)
        sums = yardstick.after_answers(forecaster, probe.people, held, asked, answers, workers)
        return float(sums.sum())

    after = yardstick.pooled(np.array(workers.map(total, pages)), count)
    return after - yardstick.pooled(probe.sums(node).sum(keepdims=True), count)
