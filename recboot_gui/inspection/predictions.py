"""What a node recommends, and how one item's prediction comes about."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.inspection.probe import Probe, node_forecast
from recboot_gui.interview.model import Model
from recboot_gui.trees.tree import ROOT, typical_of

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
    # Where the method can tell: each step's part in the last prediction. NaN at the root.
    effects: Floats | None


def picks_at(model: Model, index: int, node: int, distinctive: bool, query: str = "") -> Picks:
    """Return the node's best or most distinctive items; with a query, the best that match it."""
    forecast, every_item = node_forecast(model, index, node), np.arange(len(model.catalogue))
    (ratings,), (scores,) = forecast.ratings(every_item), forecast.ranking(float(distinctive))
    lifts = ratings - node_forecast(model, index, ROOT).ratings(every_item)[0]
    if query.strip():
        items = model.catalogue.search(query)
    else:
        answers = typical_of(model.trees[index].route(node)).answers
        known = [item for item, answer in answers.items() if answer is not Answer.UNKNOWN]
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
    only = np.array([item])
    forecasts = [node_forecast(model, index, each) for each in nodes]
    effects = forecasts[-1].rating_effects(only)
    if effects is not None:
        sizes = [len(tree.items_at(each)) for each in nodes[:-1]]
        steps = np.bincount(np.repeat(np.arange(len(sizes)), sizes), effects[:, 0], len(sizes))
        effects = np.concatenate(([np.nan], steps))
    predictions = np.array([each.ratings(only)[0, 0] for each in forecasts])
    return Trail(nodes, counts, means, predictions, effects)
