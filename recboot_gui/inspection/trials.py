"""Trying a title at a node without changing the tree, and scoring it on held-out users."""

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.inspection.probe import Probe
from recboot_gui.questions.replies import answer_table
from recboot_gui.system.parallel import Workers
from recboot_gui.training.editing import job_of
from recboot_gui.training.registry import method_of
from recboot_gui.trees.tree import items_on


def heldout_gains(probe: Probe, node: int, items: Ints, workers: Workers) -> Floats:
    """Return how far asking each item, alone, betters the score of the node's held-out users."""
    held, count, model = probe.held.users(node), probe.counts(node).sum(keepdims=True), probe.model
    if not count[0] or not len(items):
        return np.full(len(items), np.nan)
    job, members = job_of(model, probe.data.training, workers), probe.trained.users(node)
    forecaster = method_of(model.settings).trial(job, model.predictor, probe.index, node, members)
    yardstick, above = model.yardstick, items_on(probe.tree.route(node))

    def total(item: int) -> float:
        asked = np.tile([*above, item], (len(held), 1))
        answers = answer_table(probe.people.known, held, asked)
        sums = yardstick.after_answers(forecaster, probe.people, held, asked, answers, workers)
        return float(sums.sum())

    after = yardstick.pooled(np.array(workers.map(total, items.tolist())), count)
    return yardstick.better * (after - yardstick.pooled(probe.sums(node).sum(keepdims=True), count))
