"""Start the Qt application for the main window, for the kiosk, or to draw a picture offscreen."""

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
from recboot_gui.ui.shell.error_reporter import ErrorReporter
from recboot_gui.ui.workspace import Workspace

if TYPE_CHECKING:
    from recboot_gui.interview.model import Model
    from recboot_gui.kiosk.settings import KioskSettings

_STOPPING = (signal.SIGINT, signal.SIGTERM)
_SIGNALLED = 128  # A shell adds the signal's number to this for the exit status.


def start(*qt_arguments: str) -> QApplication:
    """Create the QApplication if there is none yet, and apply the theme to it."""
    app = QApplication.instance() or QApplication(["recboot", *qt_arguments])
    assert isinstance(app, QApplication)
    app.setApplicationName("RecBoot")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("recboot")
    theme.install(app)
    return app


def start_offscreen() -> None:
    """Start Qt without a display, in the light theme whatever the user chose in the window."""
    # On Windows the offscreen platform has no fonts, and the native one needs no display.
    start("-platform", "windows" if sys.platform == "win32" else "offscreen")
    theme.set_mode(theme.Mode.LIGHT)


def run_window(path: Path | None) -> int:
    """Run the main window on a file, or on the sample, and return the exit status."""
    from recboot_gui.ui.shell.window import MainWindow

    app = start()
    window = MainWindow()
    window.launch(path)
    return _run(app, window.jobs, window.problems)


def run_kiosk(model: Model, settings: KioskSettings, display: int | None) -> int:
    """Run the kiosk alone and return the exit status. Displays are numbered from 1."""
    from recboot_gui.ui.interview.kiosk_window import KioskWindow

    app = start()
    screens = app.screens()
    if display is not None and not 1 <= display <= len(screens):
        raise SettingError(f"--display must be from 1 to {len(screens)}, not {display}.")
    workspace = Workspace(Jobs())
    workspace.open_model(model, settings)
    reporter = ErrorReporter(None, ErrorLog())
    workspace.jobs.failed.connect(reporter.report)
    kiosk = KioskWindow(workspace)
    kiosk.closed.connect(app.quit)
    kiosk.present(None if display is None else screens[display - 1])
    return _run(app, workspace.jobs, reporter)


def _run(app: QApplication, jobs: Jobs, reporter: ErrorReporter) -> int:
    """Run the event loop, report uncaught exceptions, and stop the background jobs at the end.

    Ctrl+C and SIGTERM quit without asking about unsaved work: the next start offers the autosaved
    copy. A visit's steps are stored first, since stopping the jobs waits for them.
    """
    before = {
        each: signal.signal(each, lambda number, _: app.exit(_SIGNALLED + number))
        for each in _STOPPING
    }
    try:
        with reporter.catching():
            return app.exec()
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
        for window in app.topLevelWidgets():
            window.hide()  # Left until Python exits, a handler of the hide event would crash.
        jobs.shutdown()
