"""Opening the stage from the main window, and making sure that its server ends with that window.

The stage is imported when it is first wanted, so that the window can open before numba has loaded.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QObject

from recboot_gui.core.progress import Monitor
from recboot_gui.ui.jobs import Jobs
from recboot_gui.ui.workspace import Workspace

if TYPE_CHECKING:
    from recboot_gui.ui.stage.window import StageWindow

SHORTCUT = "F5"


class StageLauncher(QObject):
    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.window: StageWindow | None = None  # The latest, which may have been closed.
        # The stage has its own jobs, so that Cancel in the main window does not stop its server.
        self.jobs = Jobs(self)
        self.jobs.failed.connect(workspace.jobs.failed)
        if app := QCoreApplication.instance():  # Ctrl+C quits without closing any window.
            app.aboutToQuit.connect(self.shut_down)

    def present(self) -> None:
        """Open a stage on the current model, or bring the open one forward."""
        workspace, model = self._workspace, self._workspace.model
        if self.window and self.window.isVisible():
            self.window.present()
            return
        if not model:
            return
        project, data, kiosk = workspace.project, workspace.model_data, workspace.kiosk

        def prepare(_: Monitor) -> Callable[[], "StageWindow"]:
            from recboot_gui.ui.stage.staged_model import StagedModel
            from recboot_gui.ui.stage.window import StageWindow

            staged = StagedModel.of(model, kiosk, project, data)
            return lambda: StageWindow(staged, self.jobs)

        workspace.jobs.start("Preparing the stage", prepare, self._open, key=self)

    def shut_down(self) -> None:
        """Close the stage, and wait until its server has ended."""
        if self.window:
            self.window.close()
        self.jobs.shutdown()

    def _open(self, build: Callable[[], "StageWindow"]) -> None:
        if self.window:
            self.window.deleteLater()
        self.window = build()
        self.window.present()
