"""A person at the main window, who also answers its message boxes and file pickers."""

from collections import deque
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QListView, QMessageBox

from recboot_gui.selftest.driver import Driver
from recboot_gui.ui.shell.window import MainWindow

CONTROL = Qt.KeyboardModifier.ControlModifier


class User(Driver):
    def __init__(self, state_folder):
        window = MainWindow(state_folder)
        super().__init__(window, window.jobs, timeout=120)
        self.workspace = window.workspace
        self.replies = deque()  # A button's text for each message to come, a Path for each picker.
        self.messages = []
        self._timer = QTimer(window, interval=10)
        self._timer.timeout.connect(self._reply)
        self._timer.start()

    def launch(self, path, *replies):
        self.replies.extend(replies)
        self.window.launch(path)
        self.wait_until(lambda: self.window.tabs.complete, "the tabs")
        self.settle()

    def settle(self):
        """Wait until every reply is used and no job has run for a few turns."""
        self.wait_until(lambda: not self.replies, "a question")
        calm = 0
        while calm < 4:
            self.pause()
            calm = 0 if self.window.jobs.busy() else calm + 1

    def press(self, key, *replies):
        """Press Ctrl and a key."""
        self.replies.extend(replies)
        self.key(self.window.tabs, getattr(Qt.Key, f"Key_{key}"), CONTROL)

    def open(self, path, *replies):
        self.press("O", path, *replies)
        self.settle()

    def choose(self, menu_name, words, *replies):
        self.replies.extend(replies)
        menu = self.window.menus.by_name[menu_name]
        menu.popup(self.window.pos())
        (action,) = (each for each in menu.actions() if each.iconText().startswith(words))
        assert action.isEnabled()
        self.click(menu, menu.actionGeometry(action).center())
        # Without a window manager, nothing gets the keys back from a menu.
        (QApplication.activeModalWidget() or self.window).activateWindow()
        self.pause()

    def dialog(self, kind):
        self.wait_until(lambda: isinstance(QApplication.activeModalWidget(), kind), kind.__name__)
        return QApplication.activeModalWidget()

    def fill(self, field, words):
        self.key(field, Qt.Key.Key_A, CONTROL)
        self.type(field, words)

    def _reply(self):
        box = QApplication.activeModalWidget()
        if not isinstance(box, QMessageBox | QFileDialog):
            return
        owner = box
        while owner.parent():
            owner = owner.parent()
        if owner is not self.window:  # Someone else's to answer.
            return
        reply = self.replies.popleft() if self.replies else None
        if isinstance(box, QFileDialog) and isinstance(reply, Path):
            line = box.findChild(QLineEdit)
            box.findChild(QListView, "listView").clearSelection()  # As typing would.
            line.setText(str(reply))
            # Later, so that this timer is free to answer "Replace it?".
            QTimer.singleShot(0, line, lambda: QTest.keyClick(line, Qt.Key.Key_Return))
            return
        if isinstance(box, QMessageBox):
            self.messages.append(box.text())
            for button in box.buttons():
                if button.text().replace("&", "") == reply:
                    QTest.mouseClick(button, Qt.MouseButton.LeftButton)
                    return
        if reply != "Cancel":
            self.errors.append(f"{reply} does not answer {box.windowTitle()} {self.messages}")
        box.reject()
