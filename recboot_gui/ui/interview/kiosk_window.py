"""The full-screen kiosk."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QWidget

from recboot_gui.ui.workspace import Workspace


class KioskWindow(QWidget):
    closed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()

    def present(self, screen: QScreen | None = None) -> None:
        self.showFullScreen()
