"""The self-test's tour of the stage: its server, the blind test and a rehearsal."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from recboot_gui.selftest.driver import Driver
from recboot_gui.ui.shell.window import MainWindow
from recboot_gui.ui.stage.choices_dialog import ChoicesDialog

_PICTURE_SECONDS = 22  # Into the rehearsal: everyone has joined, and about half have finished.


def tour(window: MainWindow, driver: Driver) -> None:
    launcher = window.stage
    driver.key(window.tabs, Qt.Key.Key_F5)
    driver.wait_until(lambda: launcher.window, "the stage")
    stage = launcher.window
    assert stage
    session = stage.session
    try:
        stage.showNormal()
        stage.resize(window.size())
        driver.key(stage.board, Qt.Key.Key_C)
        dialog = QApplication.activeModalWidget()
        assert isinstance(dialog, ChoicesDialog)
        driver.key(dialog.rival, Qt.Key.Key_Down)
        driver.click(dialog.accept_button)
        driver.wait_until(lambda: session.url or session.problem, "the stage's server")
        driver.check(not session.problem, f"the stage's server starts. {session.problem}")
        driver.key(stage.board, Qt.Key.Key_R)
        driver.wait_until(lambda: session.room.joined, "the rehearsal")
        session.play_until(_PICTURE_SECONDS)
        driver.check(session.verdict and session.verdict.decided, "the rehearsal has a verdict")
        driver.check(not session.audience.joined, "simulated users are not counted as real")
        driver.wait_until(lambda: stage.board.settled, "the dots to arrive")
        driver.shot("stage", stage)
    finally:
        stage.close()
    driver.wait_until(lambda: not launcher.jobs.busy(), "the stage's work to end")
