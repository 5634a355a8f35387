"""The never-ask and never-recommend lists, which may be spread over several edits."""

from dataclasses import replace

from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.split import SplitRatings
from recboot_gui.interview.model import Model
from recboot_gui.training.editing import revoke_edit
from recboot_gui.trees.edits import Action, Edit


def listed(model: Model, action: Action) -> list[int]:
    named = (item for edit in model.edits if edit.action is action for item in edit.items)
    return list(dict.fromkeys(named))


def unlisted(model: Model, data: SplitRatings, edit: Edit, monitor: Monitor = SILENT) -> Model:
    """Return the model with the edit's items off its list, whichever edits put them there."""
    edits = []
    for each in model.edits:
        if each.action is not edit.action:
            edits.append(each)
        elif kept := tuple(item for item in each.items if item not in edit.items):
            edits.append(replace(each, items=kept))
    return revoke_edit(replace(model, edits=tuple(edits)), data, edit, monitor)
