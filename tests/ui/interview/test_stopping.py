"""A signal that stops the real program loses no step of a visit."""

import signal
import subprocess
import sys

import pytest

from recboot_gui.data.visits.store import reading
from recboot_gui.storage.files import save_project

# A visitor takes four steps while another connection locks the file, so none is stored yet.
VISITOR = """
import sqlite3, sys, threading
from pathlib import Path
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from recboot_gui.cli import main
from recboot_gui.data.visits.store import VisitStore
from recboot_gui.ui.interview import local_settings
from recboot_gui.ui.interview.kiosk_window import KioskWindow
from recboot_gui.ui.shell.app import start
from recboot_gui.ui.shell.window import MainWindow

app, path = start(), Path(sys.argv[1])
VisitStore(path).close()
local_settings.keep_visits_in(path)
lock = sqlite3.connect(path, check_same_thread=False)
app.aboutToQuit.connect(lambda: threading.Timer(0.3, lock.close).start())

def visit():
    for window in app.topLevelWidgets():
        if isinstance(window, MainWindow) and window.workspace.model:
            tab = window.tabs.by_name.get("Interview")
            if tab and not tab.presenting:
                tab.present_action.trigger()
        elif isinstance(window, KioskWindow) and window.view.welcome.isVisible():
            timer.stop()
            steps = []
            window.view.controller.stepped.connect(steps.append)
            lock.execute("BEGIN IMMEDIATE")
            for key in (Qt.Key.Key_Space, *[Qt.Key.Key_Return] * 3):
                QTest.keyClick(window.view, key)
            print(len(steps), flush=True)

timer = QTimer(interval=50, timeout=visit)
timer.start()
QTimer.singleShot(60_000, lambda: app.exit(1))
sys.exit(main(sys.argv[2:]))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals.")
@pytest.mark.parametrize(
    ("command", "stop"),
    [(["kiosk"], signal.SIGTERM), (["kiosk"], signal.SIGINT), ([], signal.SIGTERM)],
    ids=["kiosk, SIGTERM", "kiosk, Ctrl+C", "window, SIGTERM"],
)
def test_a_signal_loses_no_step(project, tmp_path, command, stop):
    file, visits = tmp_path / "films.recboot", tmp_path / "fair.visits"
    save_project(project, file)
    arguments = [sys.executable, "-c", VISITOR, visits, *command, file]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as program:
        try:
            assert program.stdout.readline().strip() == b"4"
            program.send_signal(stop)
            assert program.wait(30) == 128 + stop
        finally:
            program.kill()
    with reading(visits) as kept:
        assert [[step.number for step in each.steps] for each in kept] == [[0, 1, 2, 3]]
