"""The questions that compete at one node."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.item_stats import ItemStats, item_stats
from recboot_gui.inspection.probe import Probe
from recboot_gui.inspection.trials import heldout_changes
from recboot_gui.system.parallel import Workers, start_workers
from recboot_gui.trees.search import Group
from recboot_gui.trees.tree import items_on

LEADERS = 50  # This many candidates are tried on held-out users unasked, and are resampled.
ROUNDS = 100

_FEWEST_LEADERS = 5
_TRIAL_RATINGS = 50_000_000  # Fewer leaders are tried where their trials would read more.
_TRIAL_CELLS = 40_000_000  # Or predict more, on pages, where few users answer alike.
_ROUNDS_AT_ONCE = 4


@dataclass(frozen=True, eq=False)
class Contest:
    """Arrays over the whole catalogue; NaN marks what has not been worked out."""

    probe: Probe
    node: int
    titles: NDArray[np.object_]
    stats: ItemStats  # Among the node's training users.
    competed: Bools
    gains: Floats
    changes: Floats  # Of the held-out score, by asking `page_with` the item.
    chosen: int  # The title that a candidate would replace; NO_QUESTION at a leaf.

    @property
    def asked(self) -> tuple[int, ...]:
        return self.probe.tree.items_at(self.node)

    def page_with(self, item: int) -> tuple[int, ...]:
        """Return what the node would ask with this item in the chosen one's place."""
        if item in self.asked:
            return self.asked
        return tuple(item if each == self.chosen else each for each in self.asked) or (item,)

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
        return likes, raters - likes, int(self.probe.tree.users[self.node]) - raters


def contest_at(probe: Probe, node: int, monitor: Monitor = SILENT) -> Contest:
    training, tree = probe.data.training, probe.tree
    members = np.zeros(training.n_users, dtype=bool)
    members[probe.trained.users(node)] = True
    stats = item_stats(training.of_users(members), monitor)
    titles = np.array(list(map(training.catalogue.label, range(training.n_items))), object)
    gains, heldout = np.full((2, training.n_items), np.nan)
    with start_workers(None, monitor) as workers:
        search = probe.search(workers)
        allowed = search.pool & probe.model.askable
        (scores,) = search.score([_group(probe, node)], allowed, workers)
        gains[scores.items] = scores.gains
    first = int(tree.items[node, 0])
    contest = Contest(probe, node, titles, stats, ~np.isnan(gains), gains, heldout, first)
    return replacing(contest, first, monitor)


def replacing(contest: Contest, chosen: int, monitor: Monitor = SILENT) -> Contest:
    """Try the leaders on held-out users, each in the place of one of the node's titles."""
    probe, node = contest.probe, contest.node
    affordable = _TRIAL_RATINGS // max(probe.tree.ratings[node], 1)
    if probe.model.settings.page_size > 1:
        affordable = _TRIAL_CELLS // max(len(probe.held.users(node)) * len(contest.gains), 1)
    leaders = contest.ranked[: np.clip(affordable, _FEWEST_LEADERS, LEADERS)]
    untried = replace(contest, chosen=chosen, changes=np.full(len(contest.gains), np.nan))
    return scored(untried, np.union1d(leaders, np.array(contest.asked, int)), monitor)


def looked_up(contest: Contest, query: str, monitor: Monitor = SILENT) -> Contest:
    """Score in full the best-known items that match a query, in the pool or not."""
    found = contest.probe.model.catalogue.search(query)
    known_first = np.argsort(-contest.stats.popularity[found], kind="stable")
    return scored(contest, found[known_first[:LEADERS]], monitor)


def scored(contest: Contest, items: Ints, monitor: Monitor = SILENT) -> Contest:
    with start_workers(None, monitor) as workers:
        return _with(contest, items, workers)


def win_shares(contest: Contest, monitor: Monitor = SILENT, rounds: int = ROUNDS) -> Floats:
    """Draw the training users anew, with replacement, and return how often each leader wins."""
    probe, n_users = contest.probe, contest.probe.data.training.n_users
    leaders = np.isin(np.arange(len(contest.gains)), contest.ranked[:LEADERS])
    wins = np.where(leaders, 0.0, np.nan)
    random = np.random.default_rng(probe.model.settings.seed)
    with start_workers(None, monitor) as workers:
        for done in range(0, rounds, _ROUNDS_AT_ONCE):
            monitor.report("Resampling the users", done / rounds)
            draws = random.integers(n_users, size=(min(_ROUNDS_AT_ONCE, rounds - done), n_users))
            groups = [_group(probe, contest.node, np.bincount(d, minlength=n_users)) for d in draws]
            for scores in probe.search(workers).score(groups, leaders, workers):
                if scores.gains.max(initial=0) > 0:
                    wins[scores.items[scores.best]] += 1
    return wins / rounds


def _with(contest: Contest, items: Ints, workers: Workers) -> Contest:
    """Work out whichever gains these items lack. One asked on the way here cannot be asked."""
    probe, node = contest.probe, contest.node
    items = np.setdiff1d(items, np.array(items_on(probe.tree.route(node)), int))
    gains, heldout = contest.gains.copy(), contest.changes.copy()
    new = np.isin(np.arange(len(gains)), items) & np.isnan(gains)
    if new.any():
        (scores,) = probe.search(workers).score([_group(probe, node)], new, workers)
        gains[new] = 0
        gains[scores.items] = scores.gains
    untried = items[np.isnan(heldout[items])]
    pages = list(map(contest.page_with, untried.tolist()))
    distinct = list(dict.fromkeys(pages))
    changes = dict(zip(distinct, heldout_changes(probe, node, distinct, workers), strict=True))
    heldout[untried] = [changes[page] for page in pages]
    return replace(contest, gains=gains, changes=heldout)


def _group(probe: Probe, node: int, copies: Ints | None = None) -> Group:
    return Group(probe.tree.route(node), probe.trained.users(node), copies)
