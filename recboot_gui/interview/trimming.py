"""Removing from a model the new items that visitors may not see, before it is exported."""

from dataclasses import replace

import numpy as np

from recboot_gui.data.item_order import catalogue_of
from recboot_gui.interview.model import Model


def trimmed(model: Model) -> Model:
    """Return a model that gives the same interview, and has no row for those items.

    No tree or predictor knows a new item, so only the catalogue and the lists are renumbered.
    """
    old, kept = model.catalogue, model.visible.copy()
    kept[: len(old)] = True
    if kept.all():
        return model
    catalogue = catalogue_of(old, np.flatnonzero(kept))
    places = np.cumsum(kept, dtype=np.int32) - 1
    edits = []
    for edit in model.edits:
        # A list that names a title by a removed id must still hold for the title's other ids.
        named = (item if kept[item] else model.originals[item] for item in edit.items)
        items = tuple(dict.fromkeys(int(places[item]) for item in named if kept[item]))
        if items or edit.action.has_node:
            edits.append(replace(edit, items=items))
    originals = places[model.originals[kept]]
    return replace(model, catalogue=catalogue, originals=originals, edits=tuple(edits))
