"""What an edit, or a change of the trees' settings, did for held-out users."""

import numpy as np

from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.split import SplitRatings
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.differences import Difference, difference
from recboot_gui.inspection.layout import nearest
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
    analysis = TreeAnalysis(after, data, edit.tree if edit else 0)
    users = analysis.sample(nearest(analysis.tree, edit.path if edit else ""))
    old, new = (analysis.interviewed(model, users, monitor) for model in (before, after))
    return difference(after.metric, analysis.people, users, new.counts, old.sums, new.sums)
