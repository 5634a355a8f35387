"""Pins and lists, as a caller gives them."""

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path

from recboot_gui.core.errors import SettingError
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.reading import ReadWarning, read_item_list
from recboot_gui.data.reading.report import unmatched_note
from recboot_gui.data.split import SplitRatings
from recboot_gui.interview.interview import as_ids
from recboot_gui.interview.model import Model
from recboot_gui.training.editing import apply_edit
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.tree import LETTERS

Ids = str | Iterable[str]


def listed(action: Action, given: Ids | PathLike[str], catalogue: Catalogue) -> tuple[Edit, ...]:
    """Return the edit for a list of ids, or for the path of a file of ids or titles."""
    if isinstance(given, str) and catalogue.find(given, True) is None and os.path.isfile(given):  # noqa: PTH113
        given = Path(given)
    if isinstance(given, PathLike):
        items, unknown = read_item_list(Path(given), catalogue)
        if unknown:
            warnings.warn(unmatched_note(unknown), ReadWarning, stacklevel=3)
    else:
        items = tuple(catalogue.index(each, with_new=True) for each in as_ids(given))
    return (Edit(action, items=tuple(dict.fromkeys(items))),) if items else ()


def pinned(model: Model, data: SplitRatings, pins: Ids | Mapping[str, Ids]) -> Model:
    """Put items at nodes of the first tree, named by their paths; plain ids go to the root."""
    by_path = pins if isinstance(pins, Mapping) else {"": pins}
    for path in sorted(by_path, key=str):
        if not (items := tuple(map(model.catalogue.index, as_ids(by_path[path])))):
            continue
        tree, spelled = model.trees[0], isinstance(path, str) and set(path) <= set(LETTERS)
        if not spelled or (node := tree.find(path)) is None:
            raise SettingError(f"The tree has no node at {path!r}. A path looks like “LU”.")
        for action in (Action.ASK, Action.PIN):
            model = apply_edit(model, data, Edit(action, 0, tree.route(node), items))
    # A pin at the root owes nothing to any user. A deeper one holds questions learned from some.
    edits = (edit if edit.route else replace(edit, seen=None) for edit in model.edits)
    return replace(model, edits=tuple(edits))
