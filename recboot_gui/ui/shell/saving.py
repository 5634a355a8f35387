"""Save and export the open work, and ask before unsaved changes would be lost."""

import re
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from recboot_gui.core.progress import Monitor
from recboot_gui.ui import dialogs
from recboot_gui.ui.shell import recent
from recboot_gui.ui.workspace import Workspace

PROJECT_FILTER = "RecBoot files (*.recboot)"
_JOB = "write"

Callback = Callable[[], object]


class Saver:
    """Writes files in the background, one at a time and in the order requested."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        self._window, self._workspace = window, workspace
        self._queue: deque[Callback] = deque()
        self.written: set[Path] = set()  # Resolved paths. The Opener reads and clears it.
        # A cancelled job ends at once, but its thread still has to remove its temporary file.
        self._write_lock = threading.Lock()

    @property
    def can_close(self) -> bool:
        """Whether nothing is unsaved and no file is being written."""
        return not (self._workspace.jobs.busy(_JOB) or self._workspace.unsaved)

    def save(self, then: Callback | None = None) -> None:
        """Save the project, asking for a path if it has none. `then` is called only on success."""
        self._save_to(self._workspace.path or self._pick("Save project", ""), then)

    def save_as(self) -> None:
        self._save_to(self._pick("Save project as", ""), None)

    def export_for_kiosk(self) -> None:
        from recboot_gui.storage import files

        model, kiosk = self._workspace.model, self._workspace.kiosk
        if not model or not (path := self._pick("Export for kiosk", " kiosk")):
            return
        own = self._workspace.path
        if own and path.resolve() == own.resolve():
            message = f"{path.name} is the open project, whose ratings would be lost."
            dialogs.show_error(self._window, "Export for kiosk", f"{message} Choose another name.")
            return
        self._write("Exporting", path, lambda m: files.export_for_kiosk(model, path, kiosk, m))

    def export_web_page(self) -> None:
        from recboot_gui.ui.shell.web_export import export_web_page

        export_web_page(
            self._window, self._workspace, partial(self._write, "Exporting", can_reopen=False)
        )

    def confirm_close(self, then: Callback, warning: str = "") -> None:
        """Call `then` once pending writes have ended and the user agrees to close the open work.

        Normally the user is asked only if there are unsaved changes. With a `warning`, they are
        always asked.
        """
        self._enqueue(lambda: self._ask(then, warning))

    def stop(self) -> None:
        """Drop the writes and questions that have not started, because the window is closing."""
        self._queue.clear()

    def _ask(self, then: Callback, warning: str) -> None:
        if self._workspace.unsaved:
            question = f"{warning} Save the changes to “{self._workspace.name}” first?".strip()
            answer = dialogs.ask(self._window, "Unsaved changes", question, ["Save", "Don't save"])
            if answer == "Save":
                # Check again afterwards, because more may have changed during the save.
                self.save(lambda: self.confirm_close(then))
            elif answer:
                then()
        elif not warning or dialogs.ask(self._window, "New project", warning, ["Continue"]):
            then()

    def _pick(self, title: str, ending: str) -> Path | None:
        """Ask for a .recboot path. The suggested name is the work's name followed by `ending`."""
        name = re.sub(r'[\\/:*?"<>|]', " ", self._workspace.name) + f"{ending}.recboot"
        if own := self._workspace.path:
            name = str(own.with_name(name))
        return dialogs.pick_save_path(self._window, title, name, PROJECT_FILTER)

    def _save_to(self, path: Path | None, then: Callback | None) -> None:
        from recboot_gui.storage import files

        project = self._workspace.project
        if not (project and path):
            return

        def saved() -> None:
            self._workspace.mark_saved(project, path)
            if then:
                self._enqueue(then)

        self._write("Saving", path, lambda m: files.save_project(project, path, m), saved)

    def _write(
        self,
        title: str,
        path: Path,
        write: Callable[[Monitor], object],
        then: Callback | None = None,
        can_reopen: bool = True,
    ) -> None:
        """Queue a background write, and call `then` if it succeeds.

        `can_reopen` says that RecBoot can open the file, which then joins the recent files.
        """

        def work(monitor: Monitor) -> None:
            with self._write_lock:
                write(monitor)

        def done(_: None) -> None:
            self._workspace.status_message.emit(f"Wrote {path}.")
            if can_reopen:
                self.written.add(path.resolve())
                recent.add(path)
            if then:
                then()

        self._enqueue(
            lambda: self._workspace.jobs.start(title, work, done, on_end=self._run_queue, key=_JOB)
        )

    def _enqueue(self, step: Callback) -> None:
        self._queue.append(step)
        self._run_queue()

    def _run_queue(self) -> None:
        while self._queue and not self._workspace.jobs.busy(_JOB):
            self._queue.popleft()()
