"""Serial numba kernels that release the GIL, and the thread pool that runs them side by side.

numba's own `parallel=True` may abort the process when two jobs use it at once, and cannot be
cancelled, so work is cut into chunks here. Chunks never depend on the number of threads, which
is why results do not either.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.core.settings import Spec
from recboot_gui.system.blas import SERIAL_BLAS, limit_blas
from recboot_gui.system.kernel_cache import enable_cache

Function = TypeVar("Function", bound=Callable[..., Any])
Task = TypeVar("Task")
Result = TypeVar("Result")

_THREADS = Spec("", "", kind=int, low=1, high=1024)
# Sums may be reordered to use vector instructions; infinities keep their meaning.
_VECTOR_MATH = {"reassoc", "contract", "nsz", "arcp"}


def kernel(function: Function) -> Function:
    """Compile on first call, without the GIL, and keep the machine code between runs."""
    dispatcher = numba.njit(nogil=True, error_model="numpy", fastmath=_VECTOR_MATH)(function)
    if not numba.config.DISABLE_JIT:
        enable_cache(dispatcher)
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """Make a part of kernels that is pasted into each, so that its vectors stay in registers."""
    return cast(Function, numba.njit(inline="always")(function))


@dataclass(frozen=True)
class Workers:
    pool: ThreadPoolExecutor | None = None
    monitor: Monitor = SILENT
    threads: int = 1

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> list[Result]:
        """Return results in task order; a cancelled monitor stops before the next task.

        The caller works too and waits for no helper that has not begun, so calls may be nested.
        It takes the first task, which should be the longest: a helper that is done goes on to
        help with nested calls, while a caller that is done only waits.
        """
        # A cancelled helper stays in the pool's queue while the pool is busy. It reaches the work's
        # arrays only through these two, which end up empty.
        waiting = deque(enumerate(partial(work, task) for task in tasks))
        results: dict[int, Result] = {}

        def drain(task: tuple[int, Callable[[], Result]] | None) -> None:
            try:
                while task:
                    self.monitor.check()
                    results[task[0]] = task[1]()
                    task = _take(waiting)
            finally:
                waiting.clear()  # After a failure, the other threads stop as well.

        def join_in() -> None:
            drain(_take(waiting))

        first, spare = _take(waiting), range(min(self.threads - 1, len(waiting)))
        helpers = [self.pool.submit(join_in) for _ in spare] if self.pool else []
        drain(first)
        for helper in helpers:
            if not helper.cancel():
                helper.result()
        return [results.pop(place) for place in range(len(results))]


def _take(waiting: deque[Task]) -> Task | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def __init__(self, monitor: Monitor) -> None:
        self._monitor, self._nesting = monitor, 0

    def on_start(self, _: object) -> None:
        self._nesting += 1
        self._monitor.show_temporary_stage("Compiling, on first use only")

    def on_end(self, _: object) -> None:
        self._nesting = max(0, self._nesting - 1)
        if not self._nesting:
            self._monitor.show_temporary_stage(None)


@contextmanager
def start_workers(threads: int | None = None, monitor: Monitor = SILENT) -> Iterator[Workers]:
    """Open a pool on `threads` cores (None: all). BLAS stays serial, so it rounds the same."""
    if threads is None:
        has_affinity = hasattr(os, "sched_getaffinity")
        threads = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    threads = _THREADS.checked("threads", threads)
    pool = ThreadPoolExecutor(threads - 1, "recboot", limit_blas) if threads > 1 else None
    notice = event.install_listener("numba:compile", _CompileNotice(monitor))
    with SERIAL_BLAS, notice:
        try:
            yield Workers(pool, monitor, threads)
        finally:
            if pool:
                pool.shutdown(cancel_futures=True)


def spans(costs: Floats | Ints, per_span: float) -> list[tuple[int, int]]:
    """Cut consecutive tasks into (start, stop) runs that each cost about `per_span`."""
    before = np.cumsum(costs) - costs
    cuts = np.flatnonzero(np.diff(np.floor_divide(before, per_span))) + 1
    return list(pairwise([0, *cuts.tolist(), len(costs)])) if len(costs) else []
