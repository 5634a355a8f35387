"""What an edit, or a change of the trees' settings, did for held-out users."""

from dataclasses import replace

from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.split import SplitRatings
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.differences import Difference
from recboot_gui.inspection.layout import nearest
from recboot_gui.interview.model import Model
from recboot_gui.trees.edits import Edit, UnseenResult


def edit_outcome(
    before: Model,
    after: Model,
    data: SplitRatings,
    edit: Edit | None,
    monitor: Monitor = SILENT,
    *,
    unseen: bool = False,
) -> Difference | None:
    """Score the whole interviews of those who reach the edited node; without one, everyone's.

    They are validation users, or `unseen` ones. None if the two models interview alike.
    """
    if before.fingerprint == after.fingerprint:
        return None
    analysis = TreeAnalysis(after, data, edit.tree if edit else 0, unseen)
    return analysis.against(before, nearest(analysis.tree, edit.path if edit else ""), monitor)


def with_result(model: Model, edit: Edit, outcome: Difference, fingerprint: str) -> Model:
    """Return the model with an edit's outcome on unseen users, if it is the one that was tested.

    An outcome without an interval is not kept: it may stand for fewer than five users.
    """
    if model.fingerprint != fingerprint or not outcome.measurable:
        return model
    figures = outcome.users, outcome.before, outcome.after, outcome.low, outcome.high, outcome.rough
    result = UnseenResult(fingerprint, *figures)
    edits = (replace(each, result=result) if each == edit else each for each in model.edits)
    return replace(model, edits=tuple(edits))


def saved_outcome(model: Model, edit: Edit) -> Difference | None:
    """Return what one of the model's edits did for unseen users, if that is known of this model."""
    if not (own := edit.result_for(model.fingerprint)):
        return None
    return Difference(model.metric, own.users, own.before, own.after, own.low, own.high, own.rough)
