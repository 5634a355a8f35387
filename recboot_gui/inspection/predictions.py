"""What a node recommends, and how one item's prediction comes about."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.inspection.probe import Probe, node_predictions
from recboot_gui.interview.model import Model
from recboot_gui.methods.paper.blend import Blend
from recboot_gui.trees.tree import ROOT

LIST_LENGTH = 25


@dataclass(frozen=True, eq=False)
class Picks:
    items: Ints
    ratings: Floats
    lifts: Floats  # Over the root's predictions.


@dataclass(frozen=True, eq=False)
class Trail:
    """One item at each node from the root down. Without ratings, counts and means are NaN."""

    nodes: list[int]
    counts: Floats
    means: Floats
    predictions: Floats
    # For the default preset: each answer's part in the last prediction. NaN at the root.
    effects: Floats | None


def picks_at(model: Model, index: int, node: int, distinctive: bool, query: str = "") -> Picks:
    """Return the node's best or most distinctive items; with a query, the best that match it."""
    ratings = node_predictions(model, index, node)
    lifts = ratings - node_predictions(model, index, ROOT)
    route = model.trees[index].route(node)
    if isinstance(model.predictor, Blend):  # Its forecast would mix in the other trees.
        scores = lifts if distinctive else ratings
    else:
        scores = model.predictor.forecast(route).ranking(float(distinctive))[0]
    if query.strip():
        items = model.catalogue.search(query)
    else:
        known = [item for item, answer in route if answer is not Answer.UNKNOWN]
        items = np.setdiff1d(np.flatnonzero(model.in_years), np.array(known, np.int64))
    items = items[np.lexsort((-ratings[items], -scores[items]))[:LIST_LENGTH]]
    return Picks(items, ratings[items], lifts[items])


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
    effects = None
    if not isinstance(model.predictor, Blend):
        effects = np.full(len(nodes), np.nan)
        if node != ROOT:
            forecast = model.predictor.forecast(tree.route(node))
            effects[1:] = forecast.rating_effects(np.array([item]))[:, 0]
    predictions = model.predictor.node_ratings(index, tree, np.array(nodes))[:, item]
    return Trail(nodes, counts, means, predictions, effects)
