"""Trying a question at a node without changing the tree, and scoring it on held-out users."""

from collections.abc import Callable, Iterable

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.inspection.probe import Probe
from recboot_gui.methods.paper.blend import Blend
from recboot_gui.system.parallel import Workers, spans
from recboot_gui.trees.routing import divide

_CHUNK_RATINGS = 5_000_000

# From an item to the predictions of its like, dislike and unknown branches.
_Branches = Callable[[int], Iterable[Floats]]


def heldout_gains(probe: Probe, node: int, items: Ints, workers: Workers) -> Floats:
    """Return how far asking each item lowers the RMSE of the node's held-out users."""
    held, ratings = probe.held.users(node), probe.counts(node).sum()
    if not ratings or not len(items):
        return np.full(len(items), np.nan)
    predictor = probe.model.predictor
    if isinstance(predictor, Blend):
        branches = _smoothed_means(probe, predictor, node, workers)
    else:
        branches = _forecasts(probe, node)

    def error(item: int) -> float:
        groups = divide(probe.data.validation.known, held, item)
        pairs = zip(groups, branches(item), strict=True)
        return sum(float(probe.errors(users, predictions).sum()) for users, predictions in pairs)

    after = np.array(workers.map(error, items.tolist()))
    gains: Floats = np.sqrt(probe.own_errors(node).sum() / ratings) - np.sqrt(after / ratings)
    return gains


def _forecasts(probe: Probe, node: int) -> _Branches:
    route, every_item = probe.tree.route(node), np.arange(len(probe.model.catalogue))
    forecast = probe.model.predictor.forecast
    return lambda item: (forecast((*route, (item, a))).ratings(every_item)[0] for a in Answer)


def _smoothed_means(probe: Probe, blend: Blend, node: int, workers: Workers) -> _Branches:
    training, members = probe.data.training, probe.trained.users(node)
    (parent,) = blend.shifts[probe.index].predictions(probe.tree, blend.root, np.array([node]))
    rated = training.starts, training.items, training.n_items
    tables = SparseRows(*rated), SparseRows(*rated, training.values)

    def totals(users: Ints) -> Floats:
        """Return (2, items): the number and the sum of these users' ratings."""
        result = np.zeros((2, training.n_items))
        for first, stop in spans(training.user_counts[users], _CHUNK_RATINGS):
            workers.monitor.check()
            ones = np.ones((stop - first, 1))
            result += [table.column_sums(users[first:stop], ones)[:, 0] for table in tables]
        return result

    whole = totals(members)

    def branches(item: int) -> Iterable[Floats]:
        like, dislike = map(totals, divide(training, members, item)[:2])
        for counts, sums in (like, dislike, whole - like - dislike):
            shift = (sums - counts * parent) / np.maximum(counts + blend.settings.smoothing, 1)
            yield (parent + shift).clip(blend.scale.low, blend.scale.high)

    return branches
