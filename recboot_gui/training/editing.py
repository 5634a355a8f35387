"""Applying an edit to a trained model: only the nodes that it touches are regrown."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from recboot_gui.core.errors import DataError
from recboot_gui.core.limits import LEAST_GROUP, MAX_DEPTH
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import SplitRatings
from recboot_gui.interview.model import Model
from recboot_gui.methods.method import Job
from recboot_gui.system.parallel import Workers, start_workers
from recboot_gui.training.measuring import measured
from recboot_gui.training.registry import method_of
from recboot_gui.trees.edits import Action, Edit, overfills, spared, with_edit
from recboot_gui.trees.growing import Grower
from recboot_gui.trees.search import SplitSearch
from recboot_gui.trees.settings import Settings
from recboot_gui.trees.tree import Tree, items_on

_Redo = dict[int, list[str]]  # By tree, the paths to regrow from.


def apply_edit(model: Model, data: SplitRatings, edit: Edit, monitor: Monitor = SILENT) -> Model:
    """Return the edited model, or the same object if the edit changes nothing.

    An edit of a node counts as made with this split in view. A list does only if it says so.
    """
    if edit in model.edits or _changes_nothing(model, edit):
        return model
    redo, edits = _own_node(edit), model.edits
    if edit.action.has_node:
        edit = replace(edit, seen=data.split)
    elif edit.action is Action.BAN:
        same_title = np.flatnonzero(~spared([edit], Action.BAN, model.originals))
        edits = with_edit(edits, replace(edit, items=tuple(same_title.tolist())))[:-1]
        for index, tree in enumerate(model.trees):
            if nodes := np.flatnonzero(np.isin(tree.items, same_title).any(axis=1)).tolist():
                redo[index] = list(map(tree.path, nodes))
    edited = _regrow(model, data, edit, with_edit(edits, edit), redo, monitor)
    tree = edited.trees[edit.tree]
    if edit.action is Action.GROW and tree.is_leaf(tree.find(edit.path) or 0):
        few = not tree.users[tree.find(edit.path) or 0]
        why = f"Fewer than {LEAST_GROUP} users come" if few else "No question gains anything"
        raise DataError(f"{why} here, so this leaf cannot be grown.")
    return edited


def revoke_edit(model: Model, data: SplitRatings, edit: Edit, monitor: Monitor = SILENT) -> Model:
    """Return the model without one of its edits, regrown wherever that edit had a say."""
    edits = tuple(other for other in model.edits if other != edit)
    everywhere = {index: [""] for index in range(len(model.trees))}
    redo = everywhere if edit.action is Action.BAN else _own_node(edit)
    return _regrow(model, data, edit, edits, redo, monitor)


def job_of(model: Model, training: Ratings, workers: Workers) -> Job[Settings]:
    return Job(training, model.settings, model.series, model.originals, workers)


def search_of(model: Model, training: Ratings, index: int, workers: Workers) -> SplitSearch:
    """Return the search that tree number `index` of a trained model faces."""
    job = job_of(model, training, workers)
    return next(islice(_searches(model, job, list(model.trees)), index, None))


def _searches(model: Model, job: Job[Settings], trees: list[Tree]) -> Iterator[SplitSearch]:
    """Each follows the tree before it, as that is by the time the next is asked for."""
    search = method_of(model.settings).search(job, model.predictor)
    for index in range(len(trees)):
        yield search
        search = search.after(trees[index], job.workers)


def _own_node(edit: Edit) -> _Redo:
    changes_tree = edit.action.has_node and edit.action is not Action.PIN
    return {edit.tree: [edit.path]} if changes_tree else {}


def _changes_nothing(model: Model, edit: Edit) -> bool:
    """Also refuses an edit that cannot be made."""
    if not edit.action.has_node:
        return not edit.items
    tree = model.trees[edit.tree]
    node = tree.find(edit.path)
    if node is None or tree.route(node) != edit.route:
        raise DataError("That node is no longer in the tree.")
    if edit.action is Action.PRUNE:
        for_everyone = any(
            each.action.has_node and each.items and not each.route for each in model.edits
        )
        if for_everyone and node and not tree.pages_above[node]:
            raise DataError(
                "This page holds titles that were set for everyone. Undo that edit first."
            )
        return tree.is_leaf(node)
    if edit.action is Action.PIN:
        if not (edit.items and tree.asks_everyone(node, edit.items)):
            raise DataError("Only the question that a node asks can be pinned there.")
        return False
    if len(edit.route) >= MAX_DEPTH:
        raise DataError(f"A tree can be at most {MAX_DEPTH} questions deep.")
    if edit.action is Action.GROW:
        return not tree.is_leaf(node)
    if not 0 < len(set(edit.items)) == len(edit.items) <= model.settings.page_size:
        size = model.settings.page_size
        room = "one title" if size == 1 else f"up to {size} titles, none twice"
        raise DataError(f"A node of this model asks {room}.")
    if overfills(with_edit(model.edits, edit), model.settings.page_size):
        raise DataError("This page has no room for that beside the titles set for everyone.")
    for item in edit.items:
        title = model.catalogue.label(item)
        if item in items_on(edit.route):
            raise DataError(f"{title} is already asked on the way to this node.")
        if not model.in_years[item]:
            raise DataError(f"{title} is outside this model's year range.")
        if not model.askable[item]:
            raise DataError(f"{title} is banned. Lift the ban to ask it.")
    return tree.items_at(node) == edit.items


def _regrow(
    model: Model,
    data: SplitRatings,
    changed: Edit,
    edits: tuple[Edit, ...],
    redo: _Redo,
    monitor: Monitor,
) -> Model:
    """Return the model with these edits, which differ from its own by the `changed` one."""
    settings, trees = model.settings, list(model.trees)
    # On a log, nodes are scored by their lists, so hiding an item changes every node's figures.
    lists_matter = changed.action is Action.HIDE and not model.predictor.has_ratings
    with start_workers(None, monitor) as workers:
        job, count = job_of(model, data.training, workers), max(redo, default=-1) + 1
        for index, search in zip(range(count), _searches(model, job, trees), strict=False):
            monitor.report("Regrowing", index / count)
            if index in redo:
                opening = trees[index].opening or search.opening()
                grower = Grower(
                    data.training,
                    settings,
                    search,
                    index,
                    edits,
                    job.originals,
                    workers,
                    None,
                    opening,
                )
                trees[index] = deque(grower.levels(trees[index], redo[index]), maxlen=1).pop()
        predictor = method_of(settings).grown(job, model.predictor, tuple(trees))
        edited = replace(model, trees=tuple(trees), predictor=predictor, edits=edits)
        return measured(edited, data, range(len(trees)) if lists_matter else redo, workers)
