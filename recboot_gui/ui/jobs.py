"""Run slow work on background threads, and deliver its results on the GUI thread.

    jobs.start("Training", lambda monitor: train(ratings, monitor), self.show_model, key="train")

`work` must touch no widget, nor any QObject of the GUI thread: read the widgets first and pass
plain values. It may paint on an image or SVG of its own, which Qt allows on any thread. A timer on
the GUI thread polls the jobs and calls their callbacks, so every callback may use widgets.
"""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from functools import cache, partial
from typing import Any, TypeVar

from PySide6 import QtCore, QtGui, QtSvg
from PySide6.QtCore import QObject, QTimer, Signal

from recboot_gui.core.progress import Cancelled, Monitor
from recboot_gui.ui.garbage import collect_on_gui_thread

Result = TypeVar("Result")

# numba's compiler overflows the 512 KB that macOS gives a thread.
_STACK_BYTES = 16 * 1024 * 1024
# Python's thread switch interval. Painting needs the GIL many times per frame, and waits this long
# each time while numba compiles. Windows waits in whole milliseconds, and would busy-loop on less.
_SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0001
_POLL_MILLISECONDS = 8
_PROGRESS_SECONDS = 0.08


@cache
def _create_qt_types() -> None:
    """Create all of PySide's classes and enums now, on the GUI thread.

    PySide creates them on first use, and crashes if two threads do that at the same time.
    """
    for module in (QtCore, QtGui, QtSvg):  # The only Qt modules that a job may use.
        for name in dir(module):
            getattr(module, name)


class Job(threading.Thread):
    """One piece of background work and the thread that runs it, as returned by `Jobs.start`.

    The job keeps its work function and callbacks until the GUI thread drops it. They may own
    widgets, which must not be destroyed on the worker thread.
    """

    def __init__(
        self,
        title: str,
        key: Hashable | None,
        quiet: bool,
        work: Callable[[Monitor], Any],
        on_done: Callable[[Any], object],
        on_partial: Callable[[Any], object] | None,
        on_error: Callable[[Exception], object],
        on_end: Callable[[], object],
    ) -> None:
        super().__init__(name=f"recboot job: {title}")
        self.title, self.key, self.quiet = title, key, quiet
        self._work, self._on_done, self._on_partial = work, on_done, on_partial
        self._on_error, self._on_end = on_error, on_end
        self.running = True  # False once it has ended or been cancelled, even if its thread lives.
        self.progress: tuple[str, float | None] = ("", None)  # The stage and the fraction done.
        self._cancelled = threading.Event()
        self._partial_results: deque[object] = deque()
        self._outcome: Callable[[], object] | None = None

    def run(self) -> None:
        publish = self._partial_results.append if self._on_partial else None
        try:
            result = self._work(Monitor(self._set_progress, publish, self._cancelled))
            self._outcome = partial(self._on_done, result)
        except Cancelled:
            pass
        except Exception as error:
            self._outcome = partial(self._on_error, error)

    def cancel(self) -> None:
        """Ask the work to stop and call `on_end` at once. No other callback runs afterwards."""
        self._cancelled.set()
        self._end(None)

    def deliver(self) -> None:
        """On the GUI thread, pass on the partial results, and the outcome if there is one yet."""
        finished = not self.is_alive()  # Read first, so that no partial result is missed.
        while self._on_partial and self._partial_results and self.running:
            self._on_partial(self._partial_results.popleft())
        if finished:
            self._end(self._outcome)

    def _set_progress(self, stage: str, done: float | None) -> None:
        self.progress = (stage, done)

    def _end(self, outcome: Callable[[], object] | None) -> None:
        if self.running:
            self.running = False
            try:
                if outcome:
                    outcome()
            finally:
                self._on_end()


class Jobs(QObject):
    """All background work of one window."""

    changed = Signal()  # A job started or ended. Also emitted periodically while any runs.
    failed = Signal(str, object)  # The title and exception of a job without `on_error`.

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        threading.stack_size(_STACK_BYTES)
        sys.setswitchinterval(_SWITCH_SECONDS)
        collect_on_gui_thread()
        _create_qt_types()
        self._jobs: list[Job] = []  # Includes cancelled jobs whose threads are still alive.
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
        on_error = on_error or partial(self.failed.emit, title)
        job = Job(title, key, quiet, work, on_done, on_partial, on_error, ended)
        self._jobs.append(job)
        # The thread starts on the next event-loop pass, so it cannot slow the caller via the GIL.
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
        return [job for job in self._jobs if job.running and (key is None or job.key == key)]

    def busy(self, key: Hashable | None = None) -> bool:
        return bool(self.running(key))

    def cancel(self, key: Hashable | None = None) -> None:
        """Cancel the job with this key, or all jobs."""
        for job in self.running(key):
            job.cancel()

    def shutdown(self) -> None:
        """Cancel all jobs and wait for their threads.

        Hide the window first: a job that is compiling cannot be interrupted, so the wait may be
        long.
        """
        while self.busy():  # An `on_end` may start another job.
            self.cancel()
        self._timer.stop()
        self._start_threads()
        while self._jobs:
            self._jobs.pop().join()

    def _start_threads(self) -> None:
        for job in self._jobs:
            if job.ident is None:
                job.start()

    def _poll(self) -> None:
        self._start_threads()
        self._jobs = [job for job in self._jobs if job.running or job.is_alive()]
        if not self._jobs:
            return
        # Restart first, so that other jobs are still polled while a callback shows a modal dialog.
        self._timer.start(_POLL_MILLISECONDS)
        if time.monotonic() >= self._progress_due:
            self._progress_due = time.monotonic() + _PROGRESS_SECONDS
            self.changed.emit()
        for job in list(self._jobs):
            job.deliver()
