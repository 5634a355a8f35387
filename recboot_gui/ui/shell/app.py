"""Starting Qt, for the main window, the kiosk, or a picture."""

from __future__ import annotations

import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from recboot_gui.core.errors import SettingError
from recboot_gui.core.version import __version__
from recboot_gui.system.error_log import ErrorLog
from recboot_gui.ui import theme
from recboot_gui.ui.jobs import Jobs
from recboot_gui.ui.shell.problems import Problems
from recboot_gui.ui.workspace import Workspace

if TYPE_CHECKING:
    from recboot_gui.interview.model import Model
    from recboot_gui.kiosk.settings import KioskSettings

_INTERRUPTED = 130


def start(*qt_arguments: str) -> QApplication:
    app = QApplication.instance() or QApplication(["recboot", *qt_arguments])
    assert isinstance(app, QApplication)
    app.setApplicationName("RecBoot")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("recboot")
    theme.install(app)
    return app


def start_offscreen() -> None:
    """A command's picture looks the same whichever theme the user prefers in the window."""
    # On Windows the offscreen platform has no fonts, and the native one needs no display.
    start("-platform", "windows" if sys.platform == "win32" else "offscreen")
    theme.set_mode(theme.Mode.LIGHT)


def run_window(path: Path | None) -> int:
    from recboot_gui.ui.shell.window import MainWindow

    app = start()
    window = MainWindow()
    window.launch(path)
    return _run(app, window.jobs, window.problems)


def run_kiosk(model: Model, settings: KioskSettings, display: int | None) -> int:
    from recboot_gui.ui.interview.kiosk_window import KioskWindow

    app = start()
    screens = app.screens()
    if display is not None and not 1 <= display <= len(screens):
        raise SettingError(f"--display must be from 1 to {len(screens)}, not {display}.")
    workspace = Workspace(Jobs())
    workspace.open_model(model, settings)
    problems = Problems(None, ErrorLog())
    workspace.jobs.failed.connect(problems.report)
    kiosk = KioskWindow(workspace)
    kiosk.closed.connect(app.quit)
    kiosk.present(None if display is None else screens[display - 1])
    return _run(app, workspace.jobs, problems)


def _run(app: QApplication, jobs: Jobs, problems: Problems) -> int:
    """Ctrl+C asks nothing: unsaved work is offered back at the next start."""
    before = signal.signal(signal.SIGINT, lambda *_: app.exit(_INTERRUPTED))
    try:
        with problems.catching():
            return app.exec()
    finally:
        signal.signal(signal.SIGINT, before)
        jobs.shutdown()
