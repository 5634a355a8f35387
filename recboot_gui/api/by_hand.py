"""Pins and lists, as a caller gives them."""

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import product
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
from recboot_gui.trees.tree import items_on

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
    """Put items at nodes of the first tree, named by their paths.

    Plain ids go on every first page. A path that leaves out the opening screen's branch stands for
    its node in each of them.
    """
    by_path = pins if isinstance(pins, Mapping) else {"": pins}
    for path in sorted(by_path, key=lambda path: (len(str(path)), str(path))):
        if not (items := tuple(map(model.catalogue.index, as_ids(by_path[path])))):
            continue
        tree = model.trees[0]
        starts = tree.opening.letters if tree.opening and tree.find(str(path)) is None else [""]
        nodes = [tree.find(start + path) for start in starts] if isinstance(path, str) else []
        if not (routes := [tree.route(node) for node in nodes if node is not None]):
            raise SettingError(f"The tree has no node at {path!r}. A path looks like “LU”.")
        # An item that is asked on the way to some of the nodes needs no pin there.
        open_routes = [route for route in routes if set(items).isdisjoint(items_on(route))]
        for route, action in product(open_routes or routes, (Action.ASK, Action.PIN)):
            model = apply_edit(model, data, Edit(action, 0, route, items))
    # A pin at the root owes nothing to any user. A deeper one holds questions learned from some.
    edits = (edit if edit.route else replace(edit, seen=None) for edit in model.edits)
    return replace(model, edits=tuple(edits))
