"""Making a model from an earlier release safe to pass on. A new one is so from its training."""

from dataclasses import fields, replace

import numpy as np

from recboot_gui.core.arrays import Bools
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.data.item_order import catalogue_of, id_order
from recboot_gui.interview.model import Model
from recboot_gui.interview.node_stats import NodeStats
from recboot_gui.questions.page import Page
from recboot_gui.questions.question_set import QuestionSet
from recboot_gui.training.registry import method_of
from recboot_gui.trees.small_groups import without_small_groups
from recboot_gui.trees.tree import ROOT, Stop, Tree


def anonymised(model: Model) -> Model:
    """Return the model with nothing in it that tells of fewer than LEAST_GROUP users.

    A model that is so already is returned as it is.
    """
    return _in_id_order(model if model.predictor.anonymised else _without_small_groups(model))


def _without_small_groups(model: Model) -> Model:
    kept = [_kept_nodes(model, index) for index in range(len(model.trees))]
    trees = list(map(_pruned, model.trees, kept))
    stats = tuple(
        NodeStats(
            *(getattr(own, each.name)[nodes] for each in fields(NodeStats))
        ).without_small_groups(tree)
        for own, nodes, tree in zip(model.stats, kept, trees, strict=True)
    )
    pooled = tuple(map(without_small_groups, trees))
    predictor = method_of(model.settings).anonymised(model.predictor, pooled, kept)
    return replace(model, trees=pooled, stats=stats, predictor=predictor)


def _kept_nodes(model: Model, index: int) -> Bools:
    """Leave out what a small group is asked, which it chose itself, unless that was edited."""
    tree = model.trees[index]
    asks = (tree.users >= LEAST_GROUP) | (tree.pages_above == 0)
    for edit in model.edits:
        if edit.action.has_node and edit.tree == index:
            asks[tree.lineage(tree.find(edit.path) or ROOT)] = True
    kept: Bools = asks[tree.parent]
    return kept | (tree.parent < 0)


def _pruned(tree: Tree, kept: Bools) -> Tree:
    cut = (tree.first_child >= 0) & ~kept[tree.first_child]
    questions = []
    for node in np.flatnonzero(kept).tolist():
        question = None if cut[node] else tree.questions[node]
        if isinstance(question, Page):
            question = question.without_small_groups(tree.users[tree.children(node)])
        questions.append(question)
    stop = np.where(cut, np.int8(Stop.FEW_USERS), tree.stop)
    return Tree(tuple(questions), tree.gain[kept], stop[kept], tree.users[kept], tree.ratings[kept])


def _in_id_order(model: Model) -> Model:
    """Earlier releases kept the order of the ratings file, which lists each user's items."""
    catalogue = model.catalogue
    rated = id_order(catalogue.ids[: len(catalogue)])
    if (np.diff(rated) > 0).all():
        return model
    order = np.append(rated, np.array(catalogue.new_items, rated.dtype))
    places = np.argsort(order).astype(np.int32)

    def moved(question: QuestionSet) -> QuestionSet:
        items = tuple(places[list(question.items)].tolist())
        return replace(question, items=items) if items else question  # type: ignore[type-var]

    trees = tuple(
        replace(tree, questions=tuple(each and moved(each) for each in tree.questions))
        for tree in model.trees
    )
    edits = tuple(
        replace(
            edit,
            route=tuple((moved(question), branch) for question, branch in edit.route),
            items=tuple(places[list(edit.items)].tolist()),
        )
        for edit in model.edits
    )
    catalogue = catalogue_of(catalogue, order)
    return replace(
        model,
        catalogue=catalogue,
        trees=trees,
        edits=edits,
        predictor=method_of(model.settings).reordered(model.predictor, rated, catalogue, trees),
        series=np.where(model.series < 0, -1, places[model.series])[rated],
        originals=places[model.originals[order]],
    )
