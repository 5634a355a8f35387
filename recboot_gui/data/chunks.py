"""Going through many ratings in runs, so that memory stays flat and Cancel is prompt."""

import mmap
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from recboot_gui.core.arrays import Ints
from recboot_gui.core.progress import Monitor

CHUNK = 1 << 20
_LEAST_MAPPED_BYTES = 1 << 17  # A process may hold only so many mappings.

Run = TypeVar("Run")


def one_ahead(runs: Iterator[Run]) -> Generator[Run, None, None]:
    """Make the next run on a second thread while the caller works on this one."""
    with ThreadPoolExecutor(1, thread_name_prefix="recboot") as pool:
        coming = pool.submit(next, runs, None)
        while (run := coming.result()) is not None:
            coming = pool.submit(next, runs, None)
            yield run


def set_aside(run: NDArray[Any]) -> NDArray[Any]:
    """Return a copy whose memory goes back to the system when it is dropped.

    The C heap would keep that of a large file's many runs, which doubles the peak of reading.
    """
    if run.nbytes < _LEAST_MAPPED_BYTES:
        return run.copy()
    copy = np.frombuffer(mmap.mmap(-1, run.nbytes, access=mmap.ACCESS_COPY), run.dtype)
    copy[:] = run
    return copy


def user_chunks(starts: Ints) -> list[tuple[int, int]]:
    """Cut users into (first, last) runs of about CHUNK ratings."""
    cuts = np.searchsorted(starts, np.arange(CHUNK, starts[-1], CHUNK))
    return list(pairwise(sorted({0, *cuts.tolist(), len(starts) - 1})))


def row_chunks(total: int, monitor: Monitor) -> Iterator[slice]:
    """Cut rows into runs of CHUNK, checking for Cancel before each."""
    for start in range(0, total, CHUNK):
        monitor.check()
        yield slice(start, start + CHUNK)
