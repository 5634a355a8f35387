"""The short-lived offer to undo Start over or Hide."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, QTimer, Signal

_OFFER_MILLISECONDS = 8000


@dataclass(frozen=True)
class Undoable:
    """An action that has been done, and the way to take it back."""

    message: str
    button: str  # "Undo" in the visitor's language, which Start over has since reset.
    undo: Callable[[], object]


class UndoOffer(QObject):
    """Holds the one action that can be undone, until its time is up or it is withdrawn."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.action: Undoable | None = None
        self._timer = QTimer(self, singleShot=True, interval=_OFFER_MILLISECONDS)
        self._timer.timeout.connect(self.withdraw)

    def make(self, action: Undoable) -> None:
        self.action = action
        self._timer.start()
        self.changed.emit()

    def accept(self) -> None:
        if action := self.action:
            self.withdraw()
            action.undo()

    def withdraw(self) -> None:
        if self.action:
            self.action = None
            self._timer.stop()
            self.changed.emit()
