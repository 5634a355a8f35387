"""Show errors to the user, and queue other unprompted dialogs until they would not interrupt."""

import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from recboot_gui.system.error_log import ErrorLog
from recboot_gui.ui import dialogs

_RETRY_MILLISECONDS = 100


class ErrorReporter(QObject):
    """Turns exceptions into dialogs, one at a time, and never in front of a kiosk visitor."""

    reported = Signal(str)  # The message, emitted at once even if its dialog is queued.
    _uncaught = Signal(str, object)  # Carries an uncaught exception to the GUI thread.

    def __init__(self, window: QWidget | None, log: ErrorLog) -> None:
        super().__init__(window)
        self.log = log
        self._window = window
        self._waiting: deque[Callable[[], object]] = deque()
        self._shown_traces: set[str] = set()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._run_next)
        self._uncaught.connect(self.report, Qt.ConnectionType.QueuedConnection)

    def report(self, doing: str, error: BaseException) -> None:
        """Show an error in a dialog. `doing` names the activity that failed, such as "Saving"."""
        message, trace = self.log.report(doing, error)
        self.reported.emit(message)
        # Each bug is shown once. One in a paint event would recur whenever its dialog closed.
        if not trace or trace not in self._shown_traces:
            self._shown_traces.add(trace)
            self.run_when_idle(
                partial(dialogs.show_error, self._window, f"{doing} failed", message, trace)
            )

    def run_when_idle(self, callback: Callable[[], object]) -> None:
        """Queue a callback. It runs once no modal dialog is open and no kiosk is running."""
        self._waiting.append(callback)
        self._timer.start(0)

    def kiosk_is_running(self) -> bool:
        """Return whether any window other than the main one is shown full screen."""
        others = (each for each in QApplication.topLevelWidgets() if each is not self._window)
        return any(each.isVisible() and each.isFullScreen() for each in others)

    def stop(self) -> None:
        """Drop the queued callbacks, because the window is closing."""
        self._waiting.clear()

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Within this block, report uncaught exceptions from slots, event handlers and threads."""
        before = sys.excepthook, threading.excepthook
        sys.excepthook = lambda _kind, error, _trace: self._uncaught.emit("The last action", error)
        threading.excepthook = lambda caught: self._uncaught.emit(
            "The last action", caught.exc_value
        )
        try:
            yield
        finally:
            sys.excepthook, threading.excepthook = before

    def _run_next(self) -> None:
        if not self._waiting:
            return
        self._timer.start(_RETRY_MILLISECONDS)
        if not (QApplication.activeModalWidget() or self.kiosk_is_running()):
            self._waiting.popleft()()
