"""What an edit, or a change of the trees' settings, did for held-out users."""

import numpy as np

from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.split import SplitRatings
from recboot_gui.inspection.differences import Difference, difference
from recboot_gui.inspection.layout import nearest
from recboot_gui.inspection.probe import Probe
from recboot_gui.inspection.sittings import sittings_of
from recboot_gui.interview.model import Model
from recboot_gui.trees.edits import Edit


def edit_outcome(
    before: Model, after: Model, data: SplitRatings, edit: Edit | None, monitor: Monitor = SILENT
) -> Difference | None:
    """Score the whole interviews of those who reach the edited node; without one, everyone's.

    None if the same questions are asked as before.
    """
    trees = [[tree.questions for tree in model.trees] for model in (before, after)]
    alike = before.settings == after.settings and np.array_equal(before.askable, after.askable)
    if alike and trees[0] == trees[1]:
        return None
    probe = Probe(after, data, edit.tree if edit else 0)
    old, new = (sittings_of(model, probe.people, monitor) for model in (before, after))
    own = np.isin(new.users, probe.held.users(nearest(probe.tree, edit.path if edit else "")))
    return difference(after.yardstick, new.people, new.users[own], old.after[own], new.after[own])
