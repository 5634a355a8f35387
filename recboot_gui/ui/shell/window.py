"""The main window, which joins the workspace, the tabs, the menus and the files."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

from recboot_gui.system import folders
from recboot_gui.system.error_log import ErrorLog
from recboot_gui.ui.data.tab import DataTab
from recboot_gui.ui.job_status import JobStatus
from recboot_gui.ui.jobs import Jobs
from recboot_gui.ui.preferences import preferences
from recboot_gui.ui.shell.error_reporter import ErrorReporter
from recboot_gui.ui.shell.menus import Menus
from recboot_gui.ui.shell.model_bar import ModelBar
from recboot_gui.ui.shell.model_commands import ModelCommands
from recboot_gui.ui.shell.opening import Opener
from recboot_gui.ui.shell.recovery import Recovery
from recboot_gui.ui.shell.saving import Saver
from recboot_gui.ui.shell.tabs import Tab, TabClasses, Tabs, import_tabs
from recboot_gui.ui.shell.updating import Updater
from recboot_gui.ui.stage.launcher import StageLauncher
from recboot_gui.ui.steps import Steps
from recboot_gui.ui.workspace import Workspace

if TYPE_CHECKING:
    from recboot_gui.ui.interview.kiosk_window import KioskWindow

_FIRST_SIZE = QSize(1440, 900)
_GEOMETRY = "window/geometry"
_MESSAGE_MILLISECONDS = 10_000


class MainWindow(QMainWindow):
    def __init__(self, state_folder: Path | None = None) -> None:
        """With `state_folder`, the error log and autosaves go there, not to the user's folders."""
        super().__init__()
        state = state_folder or folders.state()
        self.jobs = Jobs(self)
        self.workspace = Workspace(self.jobs, self)
        self.problems = ErrorReporter(self, ErrorLog(state_folder) if state_folder else ErrorLog())
        self.recovery = Recovery(self.workspace, state / "recovery")
        self.saver = Saver(self, self.workspace)
        self.opener = Opener(self, self.workspace, self.saver, self.problems, self.recovery)
        self.updater = Updater(self, self.workspace, self.problems)
        self.updater.updated.connect(self.opener.forget_source)
        self.tabs = Tabs(self.workspace)
        self.models = ModelCommands(self, self.workspace)
        self.stage = StageLauncher(self.workspace, self)
        self.menus = Menus(
            self,
            self.workspace,
            self.opener,
            self.updater,
            self.saver,
            self.models,
            self.tabs,
            self.stage,
            self.problems.log.path,
        )
        self.model_bar = ModelBar(self.workspace, self.menus.train)
        self.job_status = JobStatus(self.jobs)
        self._startup_timer = QTimer(self, singleShot=True)
        self._startup = Steps(self)
        self._may_close = False

        self.tabs.setCornerWidget(self.model_bar)
        self.setCentralWidget(self.tabs)
        self.statusBar().addPermanentWidget(self.job_status)
        self.setAcceptDrops(True)
        geometry = preferences().value(_GEOMETRY)
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() * 0.95))

        self.jobs.failed.connect(self.problems.report)
        self.problems.reported.connect(self._show_status)
        self.opener.rows_skipped.connect(lambda: self.tabs.show_tab("Data"))
        self.workspace.status_message.connect(self._show_status)
        self.job_status.status_message.connect(self._show_status)
        self.workspace.state_changed.connect(self._show_title)
        self.workspace.path_requested.connect(lambda: self.tabs.show_tab("Tree"))
        self._show_title()

    def launch(self, path: Path | None = None) -> None:
        """Show the window at once, then import the slow modules, build the tabs and open `path`."""

        def build_tabs(classes: TabClasses) -> Iterator[None]:
            for tab in (yield from self.tabs.build(classes)):
                self._connect_tab(tab)
                tab.show()
            # Open the file only now: a job that holds the GIL would double the time of every step.
            self.statusBar().clearMessage()
            self.problems.run_when_idle(lambda: self.opener.begin(path))

        self._startup_timer.timeout.connect(
            lambda: self.jobs.start(
                "Starting",
                import_tabs,
                lambda classes: self._startup.run(build_tabs(classes)),
                quiet=True,
            )
        )
        self.statusBar().showMessage("Starting…")
        self._startup_timer.start(500)  # A fallback: a window that starts hidden is never painted.
        self.show()

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        # On the first paint, stop waiting for the fallback delay.
        if self._startup_timer.isActive() and self._startup_timer.interval():
            self._startup_timer.start(0)

    def closeEvent(self, event: QCloseEvent) -> None:
        kiosk = self._kiosk()
        if kiosk and kiosk.isActiveWindow() and not self._may_close:
            event.ignore()  # A kiosk visitor pressed Quit, which must not close anything.
        elif not (self._may_close or self.saver.can_close):
            event.ignore()
            # Qt ignores a close() made from inside this event.
            self.saver.confirm_close(lambda: QTimer.singleShot(0, self, self.close_without_asking))
        elif self.isVisible():
            self._remember_layout()
            self._shut_down()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        _accept_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        _accept_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _accept_copy(event):
            self.opener.open(path)

    def _connect_tab(self, tab: Tab) -> None:
        """Add a new tab's menu actions, connect its signals and restore its splitters."""
        self.menus.add_from_tab(tab.menu_actions)
        tab.train_requested.connect(self.models.train)
        tab.open_requested.connect(self.opener.pick_file)
        if isinstance(tab, DataTab):
            tab.import_requested.connect(self.opener.import_again)
            tab.threshold_requested.connect(self.opener.set_like_threshold)
        for key, splitter in _splitters(tab).items():
            if isinstance(state := preferences().value(key), QByteArray):
                splitter.restoreState(state)

    def _kiosk(self) -> "KioskWindow | None":
        tab = self.tabs.by_name.get("Interview")
        return tab.kiosk if tab and tab.presenting else None

    def _remember_layout(self) -> None:
        settings = preferences()
        settings.setValue(_GEOMETRY, self.saveGeometry())
        for tab in self.tabs.by_name.values():
            for key, splitter in _splitters(tab).items():
                if any(splitter.sizes()):  # One that was never shown has no sizes yet.
                    settings.setValue(key, splitter.saveState())

    def _shut_down(self) -> None:
        self._startup_timer.stop()
        for part in (self._startup, self.saver, self.problems):
            part.stop()
        if kiosk := self._kiosk():
            kiosk.leave()
        self.hide()
        self.stage.shut_down()
        self.jobs.shutdown()
        self.recovery.close()

    def _show_status(self, sentence: str) -> None:
        self.statusBar().showMessage(sentence, _MESSAGE_MILLISECONDS)

    def _show_title(self) -> None:
        name = self.workspace.name.replace("[*]", "[*][*]")  # Qt's mark for "modified".
        self.setWindowTitle(f"{name}[*] – RecBoot" if name else "RecBoot[*]")
        self.setWindowModified(self.workspace.unsaved)


def _accept_copy(event: QDropEvent) -> Path | None:
    """Accept a drag of local files as a copy, and return the file to open.

    Accepting a move, at any stage of the drag, would let the file manager delete the file. Of
    several files the largest is taken to be the ratings; the reader finds the titles beside it.
    """
    paths = (Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
    path = max(filter(Path.exists, paths), key=lambda each: each.stat().st_size, default=None)
    if path:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
    return path


def _splitters(tab: QWidget) -> dict[str, QSplitter]:
    """Return a tab's splitters, by the preference key under which each one's state is kept."""
    found = tab.findChildren(QSplitter)
    return {f"window/{type(tab).__name__}-{k}": splitter for k, splitter in enumerate(found)}
