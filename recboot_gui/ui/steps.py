"""Split long work on widgets, which must stay on the GUI thread, across event-loop passes."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QObject, QTimer

_END = object()


class Steps(QObject):
    """Runs a generator on the GUI thread. The window paints and handles input at each `yield`."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._steps: Iterator[None] = iter(())
        self._timer = QTimer(self, singleShot=True, interval=2)
        self._timer.timeout.connect(self._advance)

    def run(self, steps: Iterable[None]) -> None:
        """Run the first step now and the others later. An unfinished earlier run is abandoned."""
        self._steps = iter(steps)
        self._advance()

    def stop(self) -> None:
        self.run(())

    def _advance(self) -> None:
        if next(self._steps, _END) is not _END:
            self._timer.start()
