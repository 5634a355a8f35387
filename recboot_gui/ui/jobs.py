"""The one way to do slow work: on a plain thread, with its results handed to the GUI thread.

    jobs.start("Training", lambda monitor: train(ratings, monitor), self.show_model, key="train")

`work` must touch no widget, nor any QObject of the GUI thread: read the widgets first and pass
plain values. It may paint on an image or SVG of its own, which Qt allows on any thread. Threads
only leave messages, which a timer on the GUI thread collects, so every callback may use widgets.
"""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, TypeVar

from PySide6 import QtCore, QtGui, QtSvg
from PySide6.QtCore import QObject, QTimer, Signal

from recboot_gui.core.progress import Cancelled, Monitor
from recboot_gui.ui.garbage import collect_on_gui_thread

Result = TypeVar("Result")

# numba's compiler overflows the 512 KB that macOS gives a thread.
_STACK_BYTES = 16 * 1024 * 1024
# Painting takes the GIL many times a frame, and waits this long each time while numba compiles.
# Windows waits in whole milliseconds, and would spin on less.
_SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0001
_POLL_MILLISECONDS = 8
_PROGRESS_SECONDS = 0.08


@cache
def _create_qt_types() -> None:
    """PySide builds a class and its enums on first use, and crashes if two threads do at once."""
    for module in (QtCore, QtGui, QtSvg):  # All that a job may touch.
        for name in dir(module):
            getattr(module, name)


@dataclass(eq=False)
class Job:
    """A piece of background work, as `Jobs.start` returns it."""

    title: str
    key: Hashable | None
    quiet: bool
    _on_end: Callable[[], None]
    stage: str = ""
    done: float | None = None  # 0 to 1, or None when it cannot be told
    running: bool = True
    _cancelled: threading.Event = field(default_factory=threading.Event)

    def cancel(self) -> None:
        """End now, as far as the window can tell: `on_end` runs, and nothing else is delivered."""
        if self.running:
            self._cancelled.set()
            self._end()

    def _end(self, deliver: Callable[[], object] | None = None) -> None:
        self.running = False
        try:
            if deliver:
                deliver()
        finally:
            self._on_end()


class _Worker(threading.Thread):
    """Holds the work and callbacks until the GUI thread drops it, since they may own widgets."""

    def __init__(
        self,
        job: Job,
        work: Callable[[Monitor], Any],
        on_done: Callable[[Any], object],
        on_partial: Callable[[Any], object] | None,
        on_error: Callable[[Exception], object],
    ) -> None:
        super().__init__(name=f"recboot job: {job.title}")
        self.job, self._work = job, work
        self._on_done, self._on_partial, self._on_error = on_done, on_partial, on_error
        self._messages: deque[Callable[[], object]] = deque()
        self.progress: tuple[str, float | None] = ("", None)

    def run(self) -> None:
        outcome = None
        try:
            result = self._work(Monitor(self._report, self._publish, self.job._cancelled))
            outcome = partial(self._on_done, result)
        except Cancelled:
            pass
        except Exception as error:
            outcome = partial(self._on_error, error)
        finally:
            self._messages.append(partial(self.job._end, outcome))

    def deliver(self) -> None:
        while self._messages and self.job.running:
            self._messages.popleft()()

    def _report(self, stage: str, done: float | None) -> None:
        self.progress = (stage, done)

    def _publish(self, result: object) -> None:
        if self._on_partial:
            self._messages.append(partial(self._on_partial, result))


class Jobs(QObject):
    """All background work of one window."""

    changed = Signal()  # A job started, ended or made progress.
    failed = Signal(str, object)  # The title and exception of a job without `on_error`.

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        threading.stack_size(_STACK_BYTES)
        sys.setswitchinterval(_SWITCH_SECONDS)
        collect_on_gui_thread()
        _create_qt_types()
        self._workers: list[_Worker] = []
        self._progress_due = 0.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._poll)

    def start(
        self,
        title: str,
        work: Callable[[Monitor], Result],
        on_done: Callable[[Result], object],
        on_partial: Callable[[Any], object] | None = None,
        on_error: Callable[[Exception], object] | None = None,
        on_end: Callable[[], object] | None = None,
        key: Hashable | None = None,
        quiet: bool = False,
    ) -> Job:
        """Run `work(monitor)` in the background.

        `on_partial` gets everything passed to `monitor.publish`, in order. Then comes `on_done`
        or `on_error`, unless the job was cancelled, and always `on_end`. A running job with the
        same `key` is cancelled; in its `on_end`, `busy(key)` is already true for the new one.
        A `quiet` job stays out of the status bar.
        """

        def ended() -> None:
            if on_end:
                on_end()
            self.changed.emit()

        replaced = [] if key is None else self.running(key)
        job = Job(title, key, quiet, ended)
        worker = _Worker(
            job, work, on_done, on_partial, on_error or partial(self.failed.emit, title)
        )
        self._workers.append(worker)
        # Its thread starts a turn later, so as not to fight the rest of this turn for the GIL.
        self._timer.start(0)
        for older in replaced:
            older.cancel()
        self.changed.emit()
        return job

    def reveal(self, job: Job) -> None:
        """Bring a quiet job into the status bar, with its progress and Cancel."""
        job.quiet = False
        self.changed.emit()

    def running(self, key: Hashable | None = None) -> list[Job]:
        """Return the running jobs, oldest first: those with this key, or all."""
        jobs = (worker.job for worker in self._workers)
        return [job for job in jobs if job.running and (key is None or job.key == key)]

    def busy(self, key: Hashable | None = None) -> bool:
        return bool(self.running(key))

    def cancel(self, key: Hashable | None = None) -> None:
        """Cancel the job with this key, or all jobs."""
        for job in self.running(key):
            job.cancel()

    def shutdown(self) -> None:
        """Cancel everything and wait. Hide the window first: compiling cannot be interrupted."""
        while self.busy():  # An `on_end` may start another job.
            self.cancel()
        self._timer.stop()
        self._start_threads()
        while self._workers:
            self._workers.pop().join()

    def _start_threads(self) -> None:
        for worker in self._workers:
            if worker.ident is None:
                worker.start()

    def _poll(self) -> None:
        self._start_threads()
        self._workers = [each for each in self._workers if each.job.running or each.is_alive()]
        if not self._workers:
            return
        # Restarted first, so that other jobs go on while a callback holds a dialog open.
        self._timer.start(_POLL_MILLISECONDS)
        self._show_progress()
        for worker in list(self._workers):
            worker.deliver()

    def _show_progress(self) -> None:
        moved = [each for each in self._workers if each.progress != (each.job.stage, each.job.done)]
        if moved and time.monotonic() >= self._progress_due:
            self._progress_due = time.monotonic() + _PROGRESS_SECONDS
            for worker in moved:
                worker.job.stage, worker.job.done = worker.progress
            self.changed.emit()
