"""The one place where errors, and other dialogs that nobody asked for, reach the user."""

import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from recboot_gui.core.errors import DataError
from recboot_gui.system.error_log import ErrorLog, details
from recboot_gui.ui import dialogs

_RETRY_MILLISECONDS = 100


class Problems(QObject):
    reported = Signal(str)  # At once, even while the dialog has to wait.
    _escaped = Signal(object)  # An exception that nothing caught, from any thread.

    def __init__(self, window: QWidget | None, log: ErrorLog) -> None:
        super().__init__(window)
        self.log = log
        self._window = window
        self._waiting: deque[Callable[[], object]] = deque()
        self._seen: set[str] = set()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._take_turn)
        self._escaped.connect(self._report_escaped, Qt.ConnectionType.QueuedConnection)

    def report(self, doing: str, error: BaseException) -> None:
        """Show a DataError's message. Anything else is a fault of ours, and is logged too."""
        trace, repeated = "", False
        if isinstance(error, DataError):
            message = str(error)
        elif isinstance(error, MemoryError):
            message = "There is not enough memory for this."
        else:
            message, trace = self.log.record(doing, error), details(error)
            # A fault in painting would come back each time its dialog closed.
            repeated = trace in self._seen
            self._seen.add(trace)
        self.reported.emit(message)
        if not repeated:
            title = f"{doing} failed"
            self.when_free(lambda: dialogs.show_error(self._window, title, message, trace))

    def when_free(self, interrupt: Callable[[], object]) -> None:
        """Call `interrupt` in its turn, once no dialog is open and no kiosk is running."""
        self._waiting.append(interrupt)
        self._timer.start(0)

    def kiosk_is_running(self) -> bool:
        others = (each for each in QApplication.topLevelWidgets() if each is not self._window)
        return any(each.isVisible() and each.isFullScreen() for each in others)

    def stop(self) -> None:
        self._waiting.clear()

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Report exceptions that escape from slots, event handlers and threads."""
        before = sys.excepthook, threading.excepthook
        sys.excepthook = lambda _kind, error, _trace: self._escaped.emit(error)
        threading.excepthook = lambda caught: self._escaped.emit(caught.exc_value)
        try:
            yield
        finally:
            sys.excepthook, threading.excepthook = before

    def _report_escaped(self, error: BaseException) -> None:
        self.report("The last action", error)

    def _take_turn(self) -> None:
        if not self._waiting:
            return
        self._timer.start(_RETRY_MILLISECONDS)
        if not (QApplication.activeModalWidget() or self.kiosk_is_running()):
            self._waiting.popleft()()
