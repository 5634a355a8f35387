"""Exiting is tested in subprocesses, because Qt destroys its objects after Python has finished."""

import subprocess
import sys

import pytest

from recboot_gui.storage.files import save_project

# `steps` runs once the kiosk is up, which the main window is made to start.
SESSION = """
import signal, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from recboot_gui.cli import main
from recboot_gui.ui.interview.kiosk_window import KioskWindow
from recboot_gui.ui.shell.app import start
from recboot_gui.ui.shell.window import MainWindow

def shown(kind):
    found = (each for each in QApplication.topLevelWidgets() if isinstance(each, kind))
    return next((each for each in found if each.isVisible()), None)

def act():
    window, kiosk = shown(MainWindow), shown(KioskWindow)
    if kiosk:
        timer.stop()
        {steps}
    elif window and window.workspace.model:
        window.tabs.by_name["Interview"].present_action.trigger()

timer = QTimer(start(), interval=20)
timer.timeout.connect(act)
timer.start()
sys.exit(main())
"""
INTERRUPT = "signal.raise_signal(signal.SIGINT)"


@pytest.mark.parametrize(
    ("command", "steps", "status"),
    [
        ([], "kiosk.leave(); window.close()", 0),
        ([], INTERRUPT, 130),
        (["kiosk"], "kiosk.leave()", 0),
    ],
    ids=["quit after the kiosk", "Ctrl+C during the kiosk", "the kiosk alone"],
)
def test_a_session_ends_cleanly(tmp_path, project, command, steps, status):
    save_project(project, path := tmp_path / "work.recboot")
    line = [sys.executable, "-c", SESSION.format(steps=steps), *command, str(path)]
    ended = subprocess.run(line, capture_output=True, text=True, timeout=240)
    assert ended.returncode == status, ended.stderr
    assert "Traceback" not in ended.stderr
