"""Applying an edit to a trained model: only the nodes that it touches are regrown."""

from collections import deque
from dataclasses import replace

import numpy as np

from recboot_gui.core.errors import DataError
from recboot_gui.core.limits import MAX_DEPTH
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.split import SplitRatings
from recboot_gui.interview.model import Model
from recboot_gui.interview.node_stats import measure
from recboot_gui.methods.paper.blend import Blend
from recboot_gui.methods.paper.node_means import Shifts
from recboot_gui.system.parallel import start_workers
from recboot_gui.training.searches import first_search
from recboot_gui.trees.edits import Action, Edit, unbanned, with_edit
from recboot_gui.trees.growing import Grower


def apply_edit(model: Model, data: SplitRatings, edit: Edit, monitor: Monitor = SILENT) -> Model:
    """Return the edited model, or the same object if the edit changes nothing."""
    if edit in model.edits or _changes_nothing(model, edit):
        return model
    edits = with_edit(model.edits, edit)
    if edit.action is Action.BAN:
        redo = {
            index: [tree.path(node) for node in np.flatnonzero(tree.question == edit.item).tolist()]
            for index, tree in enumerate(model.trees)
        }
    else:
        redo = {} if edit.action is Action.PIN else {edit.tree: [edit.path]}
    edited = _regrow(model, data, edits, {k: paths for k, paths in redo.items() if paths}, monitor)
    tree = edited.trees[edit.tree]
    if edit.action is Action.GROW and tree.is_leaf(tree.find(edit.path) or 0):
        raise DataError("No question gains anything here, so this leaf cannot be grown.")
    return edited


def revoke_edit(model: Model, data: SplitRatings, edit: Edit, monitor: Monitor = SILENT) -> Model:
    """Return the model without one of its edits, regrown wherever that edit had a say."""
    edits = tuple(other for other in model.edits if other != edit)
    if edit.action is Action.BAN:
        redo = {index: [""] for index in range(len(model.trees))}
    else:
        redo = {} if edit.action is Action.PIN else {edit.tree: [edit.path]}
    return _regrow(model, data, edits, redo, monitor)


def _changes_nothing(model: Model, edit: Edit) -> bool:
    """Also refuses an edit that cannot be made."""
    if edit.action is Action.BAN:
        return False
    tree = model.trees[edit.tree]
    node = tree.find(edit.path)
    if node is None or tree.route(node) != edit.route:
        raise DataError("That node is no longer in the tree.")
    if edit.action is Action.PRUNE:
        return tree.is_leaf(node)
    if edit.action is Action.PIN:
        if tree.is_leaf(node) or tree.question[node] != edit.item:
            raise DataError("Only the question that a node asks can be pinned there.")
        return False
    if len(edit.route) >= MAX_DEPTH:
        raise DataError(f"A tree can be at most {MAX_DEPTH} questions deep.")
    if edit.action is Action.GROW:
        return not tree.is_leaf(node)
    title = model.catalogue.label(edit.item)
    if any(item == edit.item for item, _ in edit.route):
        raise DataError(f"{title} is already asked on the way to this node.")
    if not unbanned(model.edits, len(model.catalogue))[edit.item]:
        raise DataError(f"{title} is banned. Lift the ban to ask it.")
    if not model.in_years[edit.item]:
        raise DataError(f"{title} is outside this model's year range.")
    return bool(tree.question[node] == edit.item)


def _regrow(
    model: Model,
    data: SplitRatings,
    edits: tuple[Edit, ...],
    redo: dict[int, list[str]],
    monitor: Monitor,
) -> Model:
    if not redo:
        return replace(model, edits=edits)
    settings, training, predictor = model.settings, data.training, model.predictor
    trees, stats = list(model.trees), list(model.stats)
    with start_workers(None, monitor) as workers:
        search = first_search(training, settings, predictor, workers)
        for index in range(max(redo) + 1):
            monitor.report("Regrowing", index / (max(redo) + 1))
            if index:
                search = search.after(trees[index - 1], workers)
            if index not in redo:
                continue
            grower = Grower(training, settings, search, index, edits, workers)
            tree = trees[index] = deque(grower.levels(trees[index], redo[index]), maxlen=1).pop()
            if isinstance(predictor, Blend):
                shifts = list(predictor.shifts)
                shifts[index] = Shifts.fit(
                    tree, training, predictor.root, settings.smoothing, workers
                )
                predictor = replace(predictor, trees=tuple(trees), shifts=tuple(shifts))
            stats[index] = measure(index, tree, predictor, training, data.validation, workers)
    return replace(model, trees=tuple(trees), predictor=predictor, stats=tuple(stats), edits=edits)
