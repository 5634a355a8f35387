"""The Tree tab."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from recboot_gui.ui.workspace import Workspace


class TreeTab(QWidget):
    train_requested = Signal()
    open_requested = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.menu_actions: dict[str, list[QAction]] = {}
