"""Keeps the second half of a double tap, or of a double click, from acting on its own."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QInputEvent
from PySide6.QtWidgets import QWidget

_DOUBLE_TAP_MILLISECONDS = 400


class DoubleTapGuard(QObject):
    """Decides which presses count, for all the controls inside its parent.

    A press soon after another does not count if the screen has changed in between, or if it is on
    the same control. Qt's own double click is no guide: it misses a finger that lands a little to
    the side, and a third tap. Times are the events' own, so a busy computer changes nothing.
    """

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._pressed: QWidget | None = None
        self._pressed_at = 0
        self._same_screen = True

    def admit(self, press: QInputEvent, control: QWidget, repeats: bool = False) -> bool:
        """Return whether a press counts. A control that `repeats` takes quick taps in a row."""
        elapsed = press.timestamp() - self._pressed_at
        if self._pressed is not None and 0 <= elapsed < _DOUBLE_TAP_MILLISECONDS:
            again = control is self._pressed and not repeats
            if again or not self._same_screen:
                return False
        self._pressed, self._pressed_at, self._same_screen = control, press.timestamp(), True
        return True

    def note_new_screen(self) -> None:
        self._same_screen = False


def counts(press: QInputEvent, control: QWidget, repeats: bool = False) -> bool:
    """Return whether the nearest guard above a control admits a press on it."""
    holder: QWidget | None = control
    while holder is not None:
        guard = holder.findChild(DoubleTapGuard, options=Qt.FindChildOption.FindDirectChildrenOnly)
        if guard is not None:
            return guard.admit(press, control, repeats)
        holder = holder.parentWidget()
    return True
