"""Time work without counting the time that numba spends compiling."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

from numba.core import event


class _CompileTimer(event.Listener):  # type: ignore[misc]
    """Adds up the time in which any thread holds or awaits the compiler."""

    def __init__(self) -> None:
        self.seconds, self._holders, self._since, self._lock = 0.0, 0, 0.0, Lock()

    def on_start(self, _: object) -> None:
        with self._lock:
            self._since = self._since if self._holders else time.perf_counter()
            self._holders += 1

    def on_end(self, _: object) -> None:
        with self._lock:
            self.seconds += (time.perf_counter() - self._since) * (self._holders == 1)
            self._holders = max(0, self._holders - 1)


@contextmanager
def stopwatch() -> Iterator[Callable[[], float]]:
    """Yield a function that returns the seconds elapsed, minus those spent compiling kernels.

    Loading kernels from numba's cache counts as compiling.
    """
    began, compiling = time.perf_counter(), _CompileTimer()
    with event.install_listener("numba:compiler_lock", compiling):
        yield lambda: time.perf_counter() - began - compiling.seconds
