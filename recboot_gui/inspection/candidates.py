"""The questions that compete at one node."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.item_stats import ItemStats, item_stats
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.layout import is_opening
from recboot_gui.inspection.lists import for_everyone, replaceable
from recboot_gui.inspection.trials import heldout_changes
from recboot_gui.system.parallel import Workers, start_workers
from recboot_gui.trees.search import Group
from recboot_gui.trees.tree import NO_QUESTION, items_on

LEADERS = 50  # This many candidates are tried on held-out users unasked.

_FEWEST_LEADERS = 5
_TRIAL_RATINGS = 50_000_000  # Fewer leaders are tried where their trials would read more.
_TRIAL_CELLS = 40_000_000  # Or predict more, on pages, where few users answer alike.


@dataclass(frozen=True, eq=False)
class CandidateScores:
    """Arrays over the whole catalogue; NaN marks what has not been worked out."""

    analysis: TreeAnalysis
    node: int
    titles: NDArray[np.object_]
    stats: ItemStats  # Among the node's training users.
    competed: Bools
    gains: Floats
    changes: Floats  # Of the held-out score, by asking `page_with` the item and not `asked`.
    chosen: int  # The title that a candidate would replace; NO_QUESTION if it would be added.

    @property
    def asked(self) -> tuple[int, ...]:
        """The node's titles. For the opening screen, those that edits put on every first page."""
        analysis = self.analysis
        if is_opening(analysis.tree, self.node):
            return for_everyone(analysis.model, analysis.index)
        return analysis.tree.items_at(self.node)

    def page_with(self, item: int) -> tuple[int, ...]:
        """Return what the node would ask with this item in the chosen one's place."""
        if item in self.asked:
            return self.asked
        if self.chosen == NO_QUESTION:
            return (*self.asked, item)
        return tuple(item if each == self.chosen else each for each in self.asked)

    @property
    def items(self) -> Ints:
        """Every item scored so far, the highest gain first."""
        scored = np.flatnonzero(~np.isnan(self.gains))
        return scored[np.argsort(-self.gains[scored], kind="stable")]

    @property
    def ranked(self) -> Ints:
        """Those that competed, the highest gain first."""
        items = self.items
        return items[self.competed[items]]

    def answers(self, item: int) -> tuple[int, int, int]:
        """Count the node's training users who like, dislike and do not know an item."""
        likes, raters = int(self.stats.likes[item]), int(self.stats.popularity[item])
        return likes, raters - likes, len(self.analysis.trained.users(self.node)) - raters


def candidates_at(analysis: TreeAnalysis, node: int, monitor: Monitor = SILENT) -> CandidateScores:
    training = analysis.data.training
    members = np.zeros(training.n_users, dtype=bool)
    members[analysis.trained.users(node)] = True
    stats = item_stats(training.of_users(members), monitor)
    titles = np.array(list(map(training.catalogue.label, range(training.n_items))), object)
    gains, heldout = np.full((2, training.n_items), np.nan)
    with start_workers(None, monitor) as workers:
        search = analysis.search(workers)
        allowed = search.pool & analysis.model.askable
        (scores,) = search.score([_group(analysis, node)], allowed, workers)
        gains[scores.items] = scores.gains
    first = (replaceable(analysis.model, analysis.index, node) or analysis.tree.items_at(node))[0]
    candidate_scores = CandidateScores(
        analysis, node, titles, stats, ~np.isnan(gains), gains, heldout, first
    )
    return replacing(candidate_scores, first, monitor)


def replacing(
    candidate_scores: CandidateScores, chosen: int, monitor: Monitor = SILENT
) -> CandidateScores:
    """Try the leaders on held-out users, each in the place of one of the node's titles."""
    analysis, node = candidate_scores.analysis, candidate_scores.node
    affordable = _TRIAL_RATINGS // max(analysis.tree.ratings[node], 1)
    if analysis.model.settings.page_size > 1:
        affordable = _TRIAL_CELLS // max(
            len(analysis.held.users(node)) * len(candidate_scores.gains), 1
        )
    leaders = candidate_scores.ranked[: np.clip(affordable, _FEWEST_LEADERS, LEADERS)]
    untried = replace(
        candidate_scores, chosen=chosen, changes=np.full(len(candidate_scores.gains), np.nan)
    )
    return scored(untried, np.union1d(leaders, np.array(candidate_scores.asked, int)), monitor)


def looked_up(
    candidate_scores: CandidateScores, query: str, monitor: Monitor = SILENT
) -> CandidateScores:
    """Score in full the best-known items that match a query, in the pool or not."""
    found = candidate_scores.analysis.model.catalogue.search(query)
    known_first = np.argsort(-candidate_scores.stats.popularity[found], kind="stable")
    return scored(candidate_scores, found[known_first[:LEADERS]], monitor)


def scored(
    candidate_scores: CandidateScores, items: Ints, monitor: Monitor = SILENT
) -> CandidateScores:
    with start_workers(None, monitor) as workers:
        return _with(candidate_scores, items, workers)


def _with(candidate_scores: CandidateScores, items: Ints, workers: Workers) -> CandidateScores:
    """Work out whichever gains these items lack. One asked on the way here cannot be asked."""
    analysis, node = candidate_scores.analysis, candidate_scores.node
    items = np.setdiff1d(items, np.array(items_on(analysis.tree.route(node)), int))
    gains, heldout = candidate_scores.gains.copy(), candidate_scores.changes.copy()
    new = np.isin(np.arange(len(gains)), items) & np.isnan(gains)
    if new.any():
        (scores,) = analysis.search(workers).score([_group(analysis, node)], new, workers)
        gains[new] = 0
        gains[scores.items] = scores.gains
    untried = items[np.isnan(heldout[items])]
    pages = list(map(candidate_scores.page_with, untried.tolist()))
    distinct = list(dict.fromkeys(pages))
    tried = heldout_changes(analysis, node, candidate_scores.asked, distinct, workers)
    changes = dict(zip(distinct, tried, strict=True))
    heldout[untried] = [changes[page] for page in pages]
    return replace(candidate_scores, gains=gains, changes=heldout)


def _group(analysis: TreeAnalysis, node: int) -> Group:
    return Group(analysis.tree.route(node), analysis.trained.users(node))
