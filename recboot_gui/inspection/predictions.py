"""What a node recommends to a typical person there, and how one item's place comes about."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.inspection.probe import Probe, node_forecast
from recboot_gui.interview.interviewer import ListStyle
from recboot_gui.interview.listing import Lister
from recboot_gui.interview.model import Model
from recboot_gui.interview.predictor import Forecast
from recboot_gui.interview.ranking import NO_ITEM
from recboot_gui.trees.tree import ROOT, typical_of

LIST_LENGTH = 25


@dataclass(frozen=True, eq=False)
class Picks:
    items: Ints
    ranks: Ints  # From 1, in the whole catalogue.
    root_ranks: Ints
    ratings: Floats | None  # None on a log.
    lifts: Floats | None  # Over the root's predictions.


@dataclass(frozen=True, eq=False)
class Trail:
    """One item at each node from the root down. In a model file, counts and means are NaN."""

    nodes: list[int]
    counts: Floats
    means: Floats
    ranks: Ints
    predictions: Floats | None  # None on a log.
    # Where the method can tell: each step's part in the last prediction. NaN at the root.
    effects: Floats | None


def picks_at(model: Model, index: int, node: int, distinctive: bool, query: str = "") -> Picks:
    """Return the node's best or most distinctive items; with a query, the best that match it.

    The list leaves out what the node asks about, and what was asked on the way.
    """
    tree, host, style = model.trees[index], model.interviewer, float(distinctive)
    forecast, at_root = node_forecast(model, index, node), node_forecast(model, index, ROOT)
    ranks = _ranks(forecast, style)
    if query.strip():
        items = model.catalogue.search(query)
        items = items[np.argsort(ranks[items])[:LIST_LENGTH]]
    else:
        evidence = typical_of(tree.route(node))
        lister = Lister(host, evidence, forecast, ListStyle(style, host.shown_with.variety))
        asked = [*evidence.answers, *tree.items_at(node), *model.catalogue.new_items]
        (items,) = lister.lists(LIST_LENGTH, asked)
        items = items[items != NO_ITEM]
    ratings = lifts = None
    if model.predictor.has_ratings:
        (ratings,) = forecast.ratings(items)
        lifts = ratings - at_root.ratings(items)[0]
    return Picks(items, ranks[items], _ranks(at_root, 0)[items], ratings, lifts)


def trail_of(model: Model, index: int, node: int, item: int, probe: Probe | None) -> Trail:
    tree = model.trees[index]
    nodes = tree.lineage(node)
    counts, means = np.full((2, len(nodes)), np.nan)
    if probe:
        training = probe.data.training
        rows = np.flatnonzero(training.items == item)
        given = np.full(training.n_users, np.nan)
        given[np.searchsorted(training.starts, rows, side="right") - 1] = training.values[rows]
        for step, each in enumerate(nodes):
            own = given[probe.trained.users(each)]
            counts[step] = np.count_nonzero(~np.isnan(own))
            means[step] = np.nansum(own) / counts[step] if counts[step] else np.nan
    only = np.array([item])
    forecasts = [node_forecast(model, index, each) for each in nodes]
    ranks = np.array([_ranks(each, 0)[item] for each in forecasts])
    if not model.predictor.has_ratings:
        return Trail(nodes, counts, means, ranks, None, None)
    effects = forecasts[-1].rating_effects(only)
    if effects is not None:
        sizes = np.array([len(tree.items_at(each)) for each in nodes[:-1]], int)
        steps = np.bincount(np.repeat(np.arange(len(sizes)), sizes), effects[:, 0], len(sizes))
        effects = np.concatenate(([np.nan], steps))
    predictions = np.array([each.ratings(only)[0, 0] for each in forecasts])
    return Trail(nodes, counts, means, ranks, predictions, effects)


def _ranks(forecast: Forecast, distinctiveness: float) -> Ints:
    order = np.argsort(-forecast.ranking(distinctiveness)[0], kind="stable")
    return np.argsort(order) + 1
