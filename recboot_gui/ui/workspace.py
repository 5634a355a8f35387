"""The open project, which every tab watches, and the background work that changes its models.

Training is imported where it is used, so that the window can open before numba has loaded.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Signal, SignalInstance

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.project.project import Project, summary_of
from recboot_gui.trees.edits import Edit
from recboot_gui.trees.settings import Settings
from recboot_gui.ui.jobs import Jobs

if TYPE_CHECKING:
    from recboot_gui.evaluation.results import Comparison
    from recboot_gui.inspection.differences import Difference
    from recboot_gui.inspection.open_visits import OpenVisits
    from recboot_gui.interview.model import Model

Result = TypeVar("Result")

MODEL_JOB = "model"  # The key of every job that will replace the current model.
_VISITS_JOB = "visits"
_REGROWING = "Regrowing"
_UNDO_STEPS = 100


@dataclass(frozen=True)
class Change:
    """One undoable step. `edit` is the edit made or revoked, or None for a change of settings."""

    before: Model
    after: Model
    edit: Edit | None


class Workspace(QObject):
    """Holds the open project or model, its undo history, and signals for every change to them."""

    data_changed = Signal()  # The ratings were replaced or closed. `model_changed` follows.
    model_changed = Signal()  # The current model or the list of models changed.
    edited = Signal(object)  # A Change, after its `model_changed`; reversed for an undo.
    edit_tested = Signal(object, object)  # A Change, and its Difference on the unseen users.
    growing = Signal(object)  # The partial tree after each level of training; None at the end.
    comparison_changed = Signal()
    kiosk_changed = Signal()
    state_changed = (
        Signal()
    )  # `unsaved`, `path`, `busy`, `can_undo` or `can_redo` may have changed.
    visitor_moved = Signal(object)  # The visitor's Evidence, or None when nobody is there.
    visits_changed = Signal()  # `visit_files`, `visits` or `visits_problem` changed.
    path_requested = Signal()  # "Show my path": bring the Tree tab forward.
    status_message = Signal(str)  # A sentence for the status bar.

    def __init__(self, jobs: Jobs, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = jobs
        self.project: Project | None = None
        self.path: Path | None = None  # Where the project was opened from or last saved.
        # The ratings under the current model's split. None for a model of earlier ratings.
        self.model_data: SplitRatings | None = None
        # Visits belong to no project, and stay open when another is opened.
        self.visit_files: tuple[Path, ...] = ()
        self.visits: OpenVisits | None = None  # None until `read_visits` has read the files.
        self.visits_problem = ""  # Why they could not be read.
        self._saved: Project | None = None
        # These three are used when a model file is open, which comes without a project.
        self._standalone_model: Model | None = None
        self._standalone_kiosk = KioskSettings()
        self._standalone_name = ""
        self._undo: list[Change] = []
        self._redo: list[Change] = []

    @property
    def model(self) -> Model | None:
        """The current model. One opened from a model file comes without a project."""
        return self.project.model if self.project else self._standalone_model

    @property
    def name(self) -> str:
        """The name of the open work: that of its file, or of its ratings if it has no file yet."""
        if self.project:
            return self.path.stem if self.path else self.project.ratings.name
        return self._standalone_name

    @property
    def kiosk(self) -> KioskSettings:
        return self.project.kiosk if self.project else self._standalone_kiosk

    @property
    def unsaved(self) -> bool:
        return self.project is not self._saved

    @property
    def busy(self) -> bool:
        """Whether a job that will replace the current model is running."""
        return self.jobs.busy(MODEL_JOB)

    @property
    def regrowing(self) -> bool:
        return any(job.title == _REGROWING for job in self.jobs.running(MODEL_JOB))

    @property
    def last_change(self) -> Change | None:
        return self._undo[-1] if self._undo else None

    @property
    def testable_change(self) -> Change | None:
        """The edit that last changed the interview, if it is untested and can still be undone."""
        # A pin changes nothing, so the edit before it can still be tested.
        changes = (c for c in reversed(self._undo) if c.before.fingerprint != c.after.fingerprint)
        change, model = next(changes, None), self.model
        if not (change and model and model.split.holdout):
            return None
        untested = [each for each in model.edits if not each.result_for(model.fingerprint)]
        return change if change.edit in untested else None

    @property
    def can_choose_model(self) -> bool:
        return bool(self.project and self.project.models) and not self.busy

    @property
    def can_edit(self) -> bool:
        return self.model_data is not None and not self.busy

    @property
    def can_undo(self) -> bool:
        return bool(self._undo) and not self.busy

    @property
    def can_redo(self) -> bool:
        return bool(self._redo) and not self.busy

    def open_project(self, project: Project, path: Path | None = None, saved: bool = True) -> None:
        """Replace the open work. With `saved` false, the project counts as unsaved."""
        self._open(project, path, project if saved else None)

    def update_project(self, project: Project) -> None:
        """Go on with a project whose ratings are newer. It keeps its file, and is unsaved."""
        self._open(replace(project, kiosk=self.kiosk), self.path, self._saved)

    def open_model(self, model: Model, kiosk: KioskSettings, name: str = "Model") -> None:
        self._standalone_model, self._standalone_kiosk, self._standalone_name = model, kiosk, name
        self._open(None, None, None)

    def mark_saved(self, project: Project, path: Path) -> None:
        """Record that `project` was written to `path`.

        If the user made changes during the write, the open project is a newer one and stays
        unsaved.
        """
        if self.project and self.project.ratings is project.ratings:
            self._saved, self.path = project, path
            self.state_changed.emit()

    def train(self, settings: Settings, split: Split, automatic: bool = False) -> None:
        """Train another model in the background, keeping the current model's pins and bans.

        An `automatic` training, such as the one after opening ratings, is not an unsaved change.
        """
        if not self.project:
            return
        edits = self.project.lasting_edits(settings)
        data = self.project.data_under(split)

        def add(project: Project, model: Model) -> Project:
            project = replace(project, data=data).with_model(model)
            if automatic and not self.unsaved and not self.path:
                self._saved = project
            return project

        self._start_training("Training", data, settings, edits, add)

    def start_model_job(
        self,
        title: str,
        work: Callable[[Monitor], Result],
        done: Callable[[Result], object],
        on_error: Callable[[Exception], object] | None = None,
    ) -> None:
        """Run `work` in the background, with the models locked until it ends."""
        ended = self.state_changed.emit
        self.jobs.start(title, work, done, on_error=on_error, on_end=ended, key=MODEL_JOB)
        self.state_changed.emit()

    def refit_on_everyone(self) -> None:
        """Add a copy of the current model, edits included, trained with nobody held out."""
        if self.project and (model := self.model) and self.can_edit:
            data = self.project.data_under(replace(model.split, holdout=0))
            self._start_training("Refitting", data, model.settings, model.edits, Project.with_model)

    def default_settings(self) -> Settings:
        """Return the current model's settings, or else the defaults of a method that suits the
        data.
        """
        from recboot_gui.training.registry import methods_for

        assert self.project
        model = self.project.model
        return model.settings if model else methods_for(self.project.ratings)[0].settings()

    def rename_model(self, name: str) -> None:
        if self.project and self.model and not self.busy:
            self._amend(lambda model: replace(model, name=name))

    def select_model(self, index: int) -> None:
        if self.project and not self.busy and index != self.project.current:
            self._switch_model(replace(self.project, current=index))

    def remove_model(self, index: int) -> None:
        if self.project and not self.busy:
            self._switch_model(self.project.without_model(index))

    def edit(self, edit: Edit) -> None:
        from recboot_gui.training.editing import apply_edit

        self._start_editing(apply_edit, edit)

    def revoke(self, edit: Edit) -> None:
        from recboot_gui.training.editing import revoke_edit

        self._start_editing(revoke_edit, edit)

    def unlist(self, edit: Edit) -> None:
        """Take the edit's items off the never-ask or never-recommend list."""
        from recboot_gui.inspection.lists import unlisted

        self._start_editing(unlisted, edit)

    def test_edit(self) -> None:
        """Score `testable_change` on the unseen users, and keep the result with its edit."""
        from recboot_gui.inspection.edit_outcome import edit_outcome, with_result

        change, data = self.testable_change, self.model_data
        if not (change and (edit := change.edit) and data) or self.busy:
            return

        def done(outcome: Difference | None) -> None:
            assert outcome  # The two models differ.
            self._amend(lambda model: with_result(model, edit, outcome, change.after.fingerprint))
            self.edit_tested.emit(change, outcome)

        work = partial(edit_outcome, change.before, change.after, data, edit, unseen=True)
        self.start_model_job("Testing the edit on unseen users", work, done)

    def regrow(self, **changes: Any) -> None:
        """Grow the current model again under other settings. A newer call cancels an older one."""
        from recboot_gui.training.train import regrown

        model, data = self.model, self.model_data
        if not model or not data or (self.busy and not self.regrowing):
            return
        if replace(model.settings, **changes) == model.settings:
            self.jobs.cancel(MODEL_JOB)
            return
        self._start_change(_REGROWING, model, partial(regrown, model, data, **changes), None)

    def undo(self) -> None:
        if self.can_undo:
            change = self._undo.pop()
            self._redo.append(change)
            self._apply(Change(change.after, change.before, change.edit))

    def redo(self) -> None:
        if self.can_redo:
            self._undo.append(self._redo.pop())
            self._apply(self._undo[-1])

    def set_comparison(self, comparison: Comparison) -> None:
        if self.project:
            self.project = replace(self.project, comparison=comparison)
            self._notify(self.comparison_changed)

    def set_kiosk(self, kiosk: KioskSettings) -> None:
        if kiosk == self.kiosk:
            return
        if self.project:
            self.project = replace(self.project, kiosk=kiosk)
        self._standalone_kiosk = kiosk
        self._notify(self.kiosk_changed)

    def set_visit_files(self, files: Sequence[Path]) -> None:
        """Choose the files of visits, without reading them yet."""
        if tuple(files) != self.visit_files:
            self.jobs.cancel(_VISITS_JOB)
            self.visit_files, self.visits, self.visits_problem = tuple(files), None, ""
            self.visits_changed.emit()

    def open_visits(self, files: Sequence[Path]) -> None:
        """Read other files of visits. If that fails, it is reported and the open ones stay."""
        self._start_reading_visits(tuple(dict.fromkeys(files)))

    def read_visits(self) -> None:
        """Bring `visits` up to date with its files."""

        def failed(error: Exception) -> None:
            if not isinstance(error, DataError):
                self.jobs.failed.emit("Reading visits", error)
            self.visits_problem = str(error)
            self.visits_changed.emit()

        if self.visit_files and not self.jobs.busy(_VISITS_JOB):
            self._start_reading_visits(self.visit_files, failed)

    def _start_reading_visits(
        self, files: tuple[Path, ...], failed: Callable[[Exception], None] | None = None
    ) -> None:
        from recboot_gui.inspection.open_visits import open_visits

        def done(opened: OpenVisits) -> None:
            if opened is not self.visits or self.visits_problem:
                self.visit_files, self.visits, self.visits_problem = files, opened, ""
                self.visits_changed.emit()

        # Only the first reading of these files is shown in the status bar.
        again = files == self.visit_files and bool(self.visits or self.visits_problem)
        work = partial(open_visits, files, self.visits)
        self.jobs.start("Reading visits", work, done, on_error=failed, key=_VISITS_JOB, quiet=again)

    def _open(self, project: Project | None, path: Path | None, saved: Project | None) -> None:
        self.jobs.cancel(MODEL_JOB)
        self.path, self._saved = path, saved
        if project:
            self._standalone_model = None
        self._set_project(project)
        self._notify(
            self.data_changed, self.model_changed, self.comparison_changed, self.kiosk_changed
        )

    def _set_project(self, project: Project | None, data: SplitRatings | None = None) -> None:
        """Replace the project, and drop the undo history, which belonged to the old model."""
        self.project, self._undo, self._redo = project, [], []
        if project and project.model and project.model.is_of(project.ratings) and not data:
            data = project.data_under(project.model.split)
        self.model_data = data

    def _switch_model(self, project: Project, data: SplitRatings | None = None) -> None:
        self._set_project(project, data)
        self._notify(self.model_changed)

    def _amend(self, amended: Callable[[Model], Model]) -> None:
        """Amend the current model and its versions in the history, so that undo keeps that."""
        assert self.project and self.model
        self._undo, self._redo = (
            [Change(amended(c.before), amended(c.after), c.edit) for c in changes]
            for changes in (self._undo, self._redo)
        )
        self.project = self.project.with_current(amended(self.model))
        self._notify(self.model_changed)

    def _notify(self, *signals: SignalInstance) -> None:
        """Emit the signals in order, followed by `state_changed`."""
        for signal in (*signals, self.state_changed):
            signal.emit()

    def _start_training(
        self,
        title: str,
        data: SplitRatings,
        settings: Settings,
        edits: tuple[Edit, ...],
        add: Callable[[Project, Model], Project],
    ) -> None:
        from recboot_gui.training.train import train_model

        def done(model: Model) -> None:
            assert self.project  # Opening anything else cancels this job.
            self._switch_model(add(self.project, model), data)
            self.status_message.emit(
                f"Trained {summary_of(model)} in {model.training_seconds:.1f} s."
            )

        def ended() -> None:
            self.growing.emit(None)
            self.state_changed.emit()

        self.jobs.start(
            title,
            lambda monitor: train_model(data, settings, edits, monitor=monitor),
            done,
            on_partial=self.growing.emit,
            on_end=ended,
            key=MODEL_JOB,
        )
        self.state_changed.emit()

    def _start_editing(
        self, change: Callable[[Model, SplitRatings, Edit, Monitor], Model], edit: Edit
    ) -> None:
        before, data = self.model, self.model_data
        if before and data and not self.busy:
            self._start_change("Editing", before, partial(change, before, data, edit), edit)

    def _start_change(
        self, title: str, before: Model, work: Callable[[Monitor], Model], edit: Edit | None
    ) -> None:
        """Run `work` in the background, and make the model that it returns an undoable change."""

        def done(after: Model) -> None:
            if after is before:
                self.status_message.emit("That changes nothing.")
                return
            self._undo = [*self._undo[1 - _UNDO_STEPS :], Change(before, after, edit)]
            self._redo = []
            self._apply(self._undo[-1])

        self.start_model_job(title, work, done)

    def _apply(self, change: Change) -> None:
        assert self.project  # Only a project's models can be edited.
        self.project = self.project.with_current(change.after)
        self.model_changed.emit()
        self.edited.emit(change)
        self.state_changed.emit()
