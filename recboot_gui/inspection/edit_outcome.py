"""What an edit did for held-out users."""

import numpy as np

from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.split import SplitRatings
from recboot_gui.inspection.differences import Difference, difference
from recboot_gui.inspection.layout import nearest
from recboot_gui.inspection.probe import Probe
from recboot_gui.interview.model import Model
from recboot_gui.trees.edits import Edit


def edit_outcome(
    before: Model, after: Model, data: SplitRatings, edit: Edit, monitor: Monitor = SILENT
) -> Difference | None:
    """Score the users who reach the edited node, at their leaves. None if no tree changed.

    A ban has no node: everyone is scored, and errors are averaged over the trees it changed.
    """
    changed = [
        index
        for index, (old, new) in enumerate(zip(before.trees, after.trees, strict=True))
        if not np.array_equal(old.items, new.items)
    ]
    if not changed:
        return None
    first = Probe(after, data, changed[0])
    node = nearest(first.tree, edit.path)
    users = first.held.users(node)
    old, new = (
        sum(Probe(model, data, index).leaf_sums[users] for index in changed)
        / np.float64(len(changed))
        for model in (before, after)
    )
    return difference(np.asarray(old), np.asarray(new), first.counts(node))
