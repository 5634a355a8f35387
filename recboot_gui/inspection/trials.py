"""Trying titles at a node without changing the tree, and scoring them on held-out users."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.layout import is_opening
from recboot_gui.interview.policy import FixedList
from recboot_gui.interview.simulator import simulate
from recboot_gui.questions.evidence import EvidenceBatch
from recboot_gui.system.parallel import Workers
from recboot_gui.training.editing import job_of
from recboot_gui.training.registry import method_of


def heldout_changes(
    analysis: TreeAnalysis,
    node: int,
    current: Sequence[int],
    pages: Sequence[Sequence[int]],
    workers: Workers,
) -> Floats:
    """Return the score of the node's held-out users with each page, less that with `current`.

    A page may be a lone title, and `current` may be empty. At the opening screen, the titles are
    asked straight after it.
    """
    held, count, model = (
        analysis.held.users(node),
        analysis.counts(node).sum(keepdims=True),
        analysis.model,
    )
    if not count[0] or not pages:
        return np.full(len(pages), np.nan)
    job, members = job_of(model, analysis.data.training, workers), analysis.trained.users(node)
    predictor = method_of(model.settings).trial(job, model.predictor, analysis.index, node, members)
    metric, people = model.metric, analysis.people
    later = int(is_opening(analysis.tree, node))

    def total(page: Sequence[int]) -> float:
        policy = FixedList(page, len(page))
        interviewer = replace(model.interviewer, policy=policy, predictor=predictor)
        slots = min(int(analysis.tree.slots[node]), model.settings.page_size - len(page))
        start = _said_before(analysis, node, held, later, slots)
        done = simulate(interviewer, people.answering, workers, users=held, start=start)
        sums, _ = metric.measure(interviewer, people, done, done.page_ends[:, -1:], workers)
        return float(sums.sum())

    now = total(current) if current else analysis.sums(node, later).sum()
    after = metric.pooled(np.array(workers.map(total, pages)), count)
    return after - metric.pooled(np.array([now]), count)


def _said_before(
    analysis: TreeAnalysis, node: int, users: Ints, later: int, slots: int
) -> EvidenceBatch:
    """Return what users have said `later` steps past a node, and in that many of its slots.

    The slots keep the titles that they have now, so that trials differ only in the shared ones.
    """
    tree, scores = analysis.tree, analysis.scores
    said, steps = scores.said[users], scores.steps[users, tree.depth[node] + later :]
    places = np.arange(said.items.shape[1])
    kept = places < steps[:, :1]
    if slots:
        first = steps[:, :1] + len(tree.items_at(node))
        kept |= (places >= first) & (places < np.minimum(first + slots, steps[:, 1:2]))
    nothing = said.first(np.zeros(len(users), int))
    said = said.only(kept)
    return nothing.with_answers(said.items, said.answers, said.ratings)
