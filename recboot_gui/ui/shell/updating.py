"""File > Update ratings: read newer ratings, retrain, and show what would change before it does."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.reading import ReadOptions, ReadReport
from recboot_gui.project.project import Project
from recboot_gui.ui import dialogs, text, theme
from recboot_gui.ui.data.import_dialog import ImportDialog
from recboot_gui.ui.dialog_frame import DialogFrame
from recboot_gui.ui.shell.error_reporter import ErrorReporter
from recboot_gui.ui.shell.opening import RATINGS_FILTER
from recboot_gui.ui.widgets import heading
from recboot_gui.ui.workspace import Workspace

TITLE = "Update ratings"
ADD, REPLACE = "Add to them", "Replace them"


class ChangesDialog(DialogFrame):
    def __init__(self, parent: QWidget, changes: list[str], report: ReadReport) -> None:
        super().__init__(parent, TITLE, "Keep the update")
        self.changes = QPlainTextEdit("\n".join(changes), readOnly=True)
        self.report = QPlainTextEdit(report.summary(), readOnly=True)
        for name, box in (("What changes", self.changes), ("How the file was read", self.report)):
            box.setAccessibleName(name)
            box.setTabChangesFocus(True)
        self.report.setMaximumHeight(theme.scaled(150))
        self.lay_out(
            heading("What changes"), self.changes, heading("How the file was read"), self.report
        )
        self.fit(820, 600)


class Updater(QObject):
    updated = Signal()

    def __init__(self, window: QWidget, workspace: Workspace, reporter: ErrorReporter) -> None:
        super().__init__(window)
        self._window, self._workspace, self._reporter = window, workspace, reporter

    def pick_file(self) -> None:
        if path := dialogs.pick_file(self._window, TITLE, RATINGS_FILTER):
            self._ask_how(path)

    def pick_folder(self) -> None:
        if path := dialogs.pick_folder(self._window, TITLE):
            self._ask_how(path)

    def _ask_how(self, path: Path) -> None:
        if not (project := self._workspace.project):
            return
        own = text.count(project.ratings.n_ratings, "rating" if project.ratings.graded else "like")
        question = (
            f"This project has {own}. Add {path.name} to them, as with the last week's orders or "
            "kept visits? Or replace them, as with a new export of everything?"
        )
        if answer := dialogs.ask(self._window, TITLE, question, [ADD, REPLACE]):
            self._start(path, answer == ADD, ReadOptions())

    def _start(self, path: Path, add: bool, options: ReadOptions) -> None:
        if not (before := self._workspace.project):
            return
        was_read = False

        def work(monitor: Monitor) -> tuple[Project, list[str], ReadReport]:
            from recboot_gui.project.changes import changes
            from recboot_gui.project.updating import retrained, with_newer_ratings

            nonlocal was_read
            after, report = with_newer_ratings(before, path, options, add, monitor.part(0, 0.2))
            was_read = True
            after = retrained(after, monitor=monitor.part(0.2, 1))
            return after, changes(before, after, report), report

        def done(result: tuple[Project, list[str], ReadReport]) -> None:
            self._reporter.run_when_idle(partial(self._offer, before, *result))

        def failed(error: Exception) -> None:
            if isinstance(error, DataError) and not was_read:  # Other options may fix it.
                ask = partial(self._ask_options, path, add, options, str(error))
                self._reporter.run_when_idle(ask)
            else:
                self._reporter.report(TITLE, error)

        self._workspace.start_model_job("Updating", work, done, failed)

    def _ask_options(self, path: Path, add: bool, options: ReadOptions, problem: str) -> None:
        dialog = ImportDialog(self._window, self._workspace.jobs, path, options, problem)
        dialog.accepted.connect(lambda: self._start(path, add, dialog.options()))
        dialog.open()

    def _offer(
        self, before: Project, after: Project, changes: list[str], report: ReadReport
    ) -> None:
        def keep() -> None:
            now = self._workspace.project
            if not now or now.models is not before.models:  # Keeping it would undo that work.
                dialogs.show_error(self._window, TITLE, "The models have changed. Update again.")
                return
            self._workspace.update_project(after)
            self._workspace.status_message.emit(changes[0])
            self.updated.emit()

        dialog = ChangesDialog(self._window, changes, report)
        dialog.accepted.connect(keep)
        dialog.open()
