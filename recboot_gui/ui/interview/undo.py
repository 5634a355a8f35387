"""The short-lived offer to undo Start over or Hide."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, QTimer, Signal

_OFFER_MILLISECONDS = 8000


@dataclass(frozen=True)
class Undoable:
    """An action that has been done. Exactly one of `undo` and `commit` is called in the end."""

    message: str
    button: str  # "Undo" in the visitor's language, which Start over has since reset.
    undo: Callable[[], object]
    commit: Callable[[], object] = lambda: None


class UndoOffer(QObject):
    """Holds the one action that can be undone, until its time is up or it is withdrawn."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.action: Undoable | None = None
        self._timer = QTimer(self, singleShot=True, interval=_OFFER_MILLISECONDS)
        self._timer.timeout.connect(self.withdraw)

    def make(self, action: Undoable) -> None:
        self.withdraw()
        self.action = action
        self._timer.start()
        self.changed.emit()

    def accept(self) -> None:
        if action := self._take():
            action.undo()

    def withdraw(self) -> None:
        if action := self._take():
            action.commit()

    def _take(self) -> Undoable | None:
        action, self.action = self.action, None
        if action:
            self._timer.stop()
            self.changed.emit()
        return action
