"""What a node recommends to a typical person there, and how one item's place comes about."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.lists import for_everyone
from recboot_gui.interview.listing import Lister
from recboot_gui.interview.model import Model
from recboot_gui.interview.reasons import without_each
from recboot_gui.questions.evidence import Evidence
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
class ItemTrace:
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
    tree, at_root = model.trees[index], _typical(model, index, ROOT)
    lister = _typical(model, index, node, float(distinctive))
    ranks = _ranks(lister)
    if query.strip():
        items = model.catalogue.search(query)
        items = items[np.argsort(ranks[items])[:LIST_LENGTH]]
    else:
        asked = [*lister.said.items[0], *tree.items_at(node), *model.catalogue.new_items]
        asked += for_everyone(model, index)
        items = np.array(lister.top(LIST_LENGTH, asked), np.int64)
    ratings = lifts = None
    if model.predictor.has_ratings:
        (ratings,) = lister.predictions.ratings(items)
        lifts = ratings - at_root.predictions.ratings(items)[0]
    return Picks(items, ranks[items], _ranks(at_root)[items], ratings, lifts)


def trace_of(
    model: Model, index: int, node: int, item: int, analysis: TreeAnalysis | None
) -> ItemTrace:
    tree = model.trees[index]
    nodes = tree.lineage(node)
    counts, means = np.full((2, len(nodes)), np.nan)
    if analysis:
        training = analysis.data.training
        rows = np.flatnonzero(training.items == item)
        given = np.full(training.n_users, np.nan)
        given[np.searchsorted(training.starts, rows, side="right") - 1] = training.values[rows]
        for step, each in enumerate(nodes):
            own = given[analysis.trained.users(each)]
            counts[step] = np.count_nonzero(~np.isnan(own))
            means[step] = np.nansum(own) / counts[step] if counts[step] else np.nan
    only, listers = np.array([item]), [_typical(model, index, each) for each in nodes]
    ranks = np.array([_ranks(each)[item] for each in listers])
    if not model.predictor.has_ratings:
        return ItemTrace(nodes, counts, means, ranks, None, None)
    predictions = np.array([each.predictions.ratings(only)[0, 0] for each in listers])
    effects = None
    if model.policy.endless:  # Otherwise a prediction is a node's, and not made up of answers.
        sizes = np.array([len(tree.items_at(each)) for each in nodes[:-1]], int)
        parts = _effects(listers[-1], only, predictions[0], predictions[-1])
        steps = np.bincount(np.repeat(np.arange(len(sizes)), sizes), parts[1:], len(sizes))
        steps = steps + parts[0] * (np.arange(len(sizes)) == 0)
        effects = np.concatenate(([np.nan], steps))
    return ItemTrace(nodes, counts, means, ranks, predictions, effects)


def _typical(model: Model, index: int, node: int, distinctiveness: float = 0.0) -> Lister:
    """Return the lister for a typical person at a node."""
    interviewer, evidence = model.interviewer_of(index), typical_of(model.trees[index].route(node))
    return Lister(interviewer, evidence.batch, interviewer.styled(distinctiveness))


def _effects(lister: Lister, item: Ints, before: float, after: float) -> Floats:
    """Divide the change in a predicted rating among the opening screen and then each answer.

    Each gets what would be lost without it. What they do only together is shared out in proportion
    to that.
    """
    evidence = lister.said.person(0)
    predict, alone = lister.interviewer.predictor.predict, np.zeros(1 + len(evidence.answers))
    if evidence.choices:
        alone[0] = after - predict(Evidence(evidence.answers).batch).ratings(item)[0, 0]
    if evidence.answers:
        others = predict(without_each(evidence, list(evidence.answers)))
        alone[1:] = after - others.ratings(item)[:, 0]
    sizes = np.abs(alone) + 1e-12
    effects: Floats = alone + (after - before - alone.sum()) * sizes / sizes.sum()
    return effects


def _ranks(lister: Lister) -> Ints:
    return np.argsort(np.argsort(-lister.scores[0], kind="stable")) + 1
