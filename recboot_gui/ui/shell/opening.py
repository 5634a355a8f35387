"""Open projects, models and ratings, from the menu, a drop, a download or an autosave.

Files are read in the background. The user is asked about unsaved changes only after the read has
succeeded, so a bad file never closes the current work.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data import download
from recboot_gui.data.reading import Preview, ReadOptions, ReadReport, import_ratings, preview
from recboot_gui.data.sample import load_sample
from recboot_gui.data.split import SplitRatings
from recboot_gui.project.project import Project
from recboot_gui.trees.settings import Settings
from recboot_gui.ui import dialogs, text
from recboot_gui.ui.data.download_dialog import DownloadDialog
from recboot_gui.ui.data.import_dialog import ImportDialog
from recboot_gui.ui.shell import recent
from recboot_gui.ui.shell.error_reporter import ErrorReporter
from recboot_gui.ui.shell.recovery import Autosave, Recovery
from recboot_gui.ui.shell.saving import PROJECT_FILTER, Saver
from recboot_gui.ui.workspace import Workspace

if TYPE_CHECKING:
    from recboot_gui.storage.files import ModelFile

Result = TypeVar("Result")

_JOB = "open"
_TABLES = (
    "*.csv *.tsv *.txt *.dat *.data *.inter *.xlsx *.parquet *.json *.jsonl *.visits "
    "*.zip *.tar *.tgz *.gz *.bz2 *.xz"
)
RATINGS_FILTER = f"Ratings ({_TABLES});;All files (*)"
_ANY_FILTER = f"Ratings and projects (*.recboot {_TABLES});;{PROJECT_FILTER};;All files (*)"


class Opener(QObject):
    rows_skipped = Signal()  # The import report has something that the user should see.

    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        saver: Saver,
        reporter: ErrorReporter,
        recovery: Recovery,
    ) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self._saver, self._reporter, self._recovery = saver, reporter, recovery
        # The file and options that the open ratings were imported from, if known.
        self._source: tuple[Path, ReadOptions] | None = None

    def begin(self, path: Path | None) -> None:
        """At startup, offer any autosaved work. If none is recovered, open `path` or the sample."""
        for autosave in self._recovery.find_autosaves():
            question = (
                f"RecBoot did not close properly. Recover the unsaved work on “{autosave.name}” "
                f"from {autosave.written:%d %b %Y, %H:%M}?"
            )
            choices = ["Recover", "Discard"]
            answer = dialogs.ask(self._window, "Recover work", question, choices, "Not now")
            if answer == "Recover":
                self._recover(autosave)
                return
            if answer == "Discard":
                autosave.folder.discard()
            autosave.folder.unlock()
        if path:
            self.open(path)
        else:
            self.open_sample()

    def pick_file(self) -> None:
        if path := dialogs.pick_file(self._window, "Open ratings or a project", _ANY_FILTER):
            self.open(path)

    def pick_folder(self) -> None:
        if path := dialogs.pick_folder(self._window, "Open a folder of ratings"):
            self.open(path)

    def pick_import(self) -> None:
        if path := dialogs.pick_file(self._window, "Import with options", RATINGS_FILTER):
            self._ask_options(path, ReadOptions())

    def pick_download(self) -> None:
        dialog = DownloadDialog(self._window)
        dialog.accepted.connect(
            lambda: self._start(
                "Downloading", partial(download.download, dialog.dataset()), self.open
            )
        )
        dialog.open()

    def forget_source(self) -> None:
        """After an update, the ratings no longer come from one file."""
        self._source = None

    def import_again(self) -> None:
        """Show the import dialog for the open ratings, so that they can be read with other options.

        A project opened from a .recboot file does not know its source, so the user picks a file.
        """
        if self._source:
            self._ask_options(*self._source, again=True)
        else:
            self.pick_import()

    def open(self, path: Path) -> None:
        """Open a project, a model or ratings. Import options are asked for only when needed."""

        def load_or_preview(monitor: Monitor) -> "Project | ModelFile | Preview":
            from recboot_gui.storage import files

            if files.is_recboot_file(path):
                return files.load(path, monitor)
            seen = preview(path)
            if seen.problem and not (seen.columns or len(seen.files) > 1 or len(seen.sheets) > 1):
                raise DataError(seen.problem)  # No option could help.
            return seen

        def loaded(found: "Project | ModelFile | Preview") -> None:
            if not isinstance(found, Preview):
                self._saver.confirm_close(lambda: show(found))
            elif found.known_layout and not found.problem:
                self._import(path, ReadOptions())
            else:
                self._ask_options(path, ReadOptions())

        def show(opened: "Project | ModelFile") -> None:
            if path.resolve() in self._saver.written:  # Saving first has overwritten this file.
                self.open(path)
                return
            self._source = None
            recent.add(path)
            if isinstance(opened, Project):
                self._workspace.open_project(opened, path.absolute())
            else:
                self._workspace.open_model(opened.model, opened.kiosk, path.stem)
            self._workspace.status_message.emit(f"Opened {path}.")

        self._saver.written.clear()
        self._start("Opening", load_or_preview, loaded)

    def open_sample(self) -> None:
        self._start(
            "Opening",
            lambda _: Project.of(load_sample()),
            lambda project: self._saver.confirm_close(lambda: self._show_ratings(project, None)),
        )

    def set_like_threshold(self, like_from: float) -> None:
        """Start a new project from the same ratings with another like threshold.

        The existing models cannot be kept, because every tree depends on which ratings are likes.
        """
        if not (project := self._workspace.project):
            return
        ratings = replace(
            project.ratings, scale=replace(project.ratings.scale, like_from=like_from)
        )
        data = SplitRatings(ratings, project.data.split)
        fresh = Project(data, report=project.report, kiosk=project.kiosk)
        source = self._source and (self._source[0], replace(self._source[1], like_from=like_from))
        settings = self._workspace.default_settings()
        show = partial(self._show_ratings, fresh, source, settings, saved=False)
        self._saver.confirm_close(show, self._new_project_warning("Another like threshold starts"))

    def _start(
        self,
        title: str,
        work: Callable[[Monitor], Result],
        then: Callable[[Result], object],
        on_error: Callable[[Exception], object] | None = None,
    ) -> None:
        """Run `work` in the background, replacing any earlier open that is still running.

        Its result is passed to `then` once no dialog is open and no kiosk is running.
        """

        def done(result: Result) -> None:
            if self._reporter.kiosk_is_running():
                self._workspace.status_message.emit("It will open when the kiosk closes.")
            self._reporter.run_when_idle(partial(then, result))

        self._workspace.jobs.start(title, work, done, on_error=on_error, key=_JOB)

    def _ask_options(
        self, path: Path, options: ReadOptions, again: bool = False, problem: str = ""
    ) -> None:
        dialog = ImportDialog(self._window, self._workspace.jobs, path, options, problem)
        dialog.accepted.connect(lambda: self._import(path, dialog.options(), again))
        dialog.open()

    def _import(self, path: Path, options: ReadOptions, again: bool = False) -> None:
        """Read ratings into a new project. `again` means that they replace an earlier import.

        In that case the kiosk settings carry over, and the user is warned about losing the models.
        """

        def read(monitor: Monitor) -> tuple[Project, ReadReport]:
            ratings, report = import_ratings(path, options, monitor)
            return Project.of(ratings, report.to_json()), report

        def show(project: Project, report: ReadReport) -> None:
            if again:
                project = replace(project, kiosk=self._workspace.kiosk)
            self._show_ratings(project, (path, options))
            self._workspace.status_message.emit(report.summary().replace("\n", " "))
            if report.needs_attention:
                self.rows_skipped.emit()

        def done(found: tuple[Project, ReadReport]) -> None:
            warning = self._new_project_warning("Other import options start") if again else ""
            self._saver.confirm_close(partial(show, *found), warning)

        def failed(error: Exception) -> None:
            if isinstance(error, DataError):  # Other import options may fix it.
                self._reporter.run_when_idle(
                    partial(self._ask_options, path, options, again, str(error))
                )
            else:
                self._reporter.report("Opening", error)

        self._start("Opening", read, done, failed)

    def _recover(self, autosave: Autosave) -> None:
        def read(monitor: Monitor) -> Project:
            from recboot_gui.storage import files

            project = files.load(autosave.folder.project_file, monitor)
            if not isinstance(project, Project):
                raise DataError("The copy of the unsaved work is damaged.")
            return project

        def show(project: Project) -> None:
            self._source = None
            self._workspace.open_project(project, autosave.origin, saved=False)
            self._recovery.adopt(autosave)
            self._workspace.status_message.emit("Recovered the unsaved work.")

        self._start(
            "Recovering", read, lambda project: self._saver.confirm_close(partial(show, project))
        )

    def _new_project_warning(self, cause: str) -> str:
        """Return a sentence saying that the models will be lost, or "" if there are none."""
        project = self._workspace.project
        if not (project and project.models):
            return ""
        models = "model" if len(project.models) == 1 else text.count(len(project.models), "model")
        return f"{cause} a new project, without this one's {models}."

    def _show_ratings(
        self,
        project: Project,
        source: tuple[Path, ReadOptions] | None,
        settings: Settings | None = None,
        saved: bool = True,
    ) -> None:
        """Open a project that has no model yet, and start training its first one."""
        self._source = source
        if source:
            recent.add(source[0])
        self._workspace.open_project(project, saved=saved)
        settings = settings or self._workspace.default_settings()
        self._workspace.train(settings, project.data.split, automatic=True)
