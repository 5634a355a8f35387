"""Lists of items that may be spread over several edits, such as the never-ask list."""

from dataclasses import replace

from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.split import SplitRatings
from recboot_gui.inspection.layout import is_opening
from recboot_gui.interview.model import Model
from recboot_gui.questions.evidence import NO_ITEM
from recboot_gui.training.editing import revoke_edit
from recboot_gui.trees.edits import Action, Edit, EditPlan


def listed(model: Model, action: Action) -> list[int]:
    named = (item for edit in model.edits if edit.action is action for item in edit.items)
    return list(dict.fromkeys(named))


def for_everyone(model: Model, index: int) -> tuple[int, ...]:
    """Return the items that edits at the opening screen put on every first page."""
    return EditPlan(model.edits, index).forced.get("", ()) if model.trees[index].opening else ()


def replaceable(model: Model, index: int, node: int) -> list[int]:
    """Return the titles that another could replace at a node, then NO_ITEM if one could be added.

    At the opening screen these are the titles for every first page, and adding comes first.
    """
    tree, shared = model.trees[index], for_everyone(model, index)
    if is_opening(tree, node):
        return [*[NO_ITEM] * (len(shared) < model.settings.page_size), *shared]
    own = [each for each in tree.items_at(node) if tree.pages_above[node] or each not in shared]
    return [*own, *[NO_ITEM] * bool(tree.slots[node] or tree.is_leaf(node))]


def unlisted(model: Model, data: SplitRatings, edit: Edit, monitor: Monitor = SILENT) -> Model:
    """Return the model with the edit's items off its list, whichever edits put them there."""
    edits = []
    for each in model.edits:
        if each.action is not edit.action:
            edits.append(each)
        elif kept := tuple(item for item in each.items if item not in edit.items):
            edits.append(replace(each, items=kept))
    return revoke_edit(replace(model, edits=tuple(edits)), data, edit, monitor)
