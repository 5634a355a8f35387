"""Going through many ratings in chunks, so that memory stays flat and Cancel is prompt."""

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

Chunk = TypeVar("Chunk")


def prefetched(chunks: Iterator[Chunk]) -> Generator[Chunk, None, None]:
    """Yield the chunks, making the next on a second thread while the caller works on this one."""
    with ThreadPoolExecutor(1, thread_name_prefix="recboot") as pool:
        coming = pool.submit(next, chunks, None)
        while (chunk := coming.result()) is not None:
            coming = pool.submit(next, chunks, None)
            yield chunk


def mapped_copy(chunk: NDArray[Any]) -> NDArray[Any]:
    """Return a copy in a memory mapping, which goes back to the system when it is dropped.

    The C heap would keep the memory of a large file's many chunks, which doubles the peak.
    """
    if chunk.nbytes < _LEAST_MAPPED_BYTES:
        return chunk.copy()
    copy = np.frombuffer(mmap.mmap(-1, chunk.nbytes, access=mmap.ACCESS_COPY), chunk.dtype)
    copy[:] = chunk
    return copy


def user_chunks(starts: Ints) -> list[tuple[int, int]]:
    """Cut users into (first, last) ranges of about CHUNK ratings."""
    cuts = np.searchsorted(starts, np.arange(CHUNK, starts[-1], CHUNK))
    return list(pairwise(sorted({0, *cuts.tolist(), len(starts) - 1})))


def row_chunks(total: int, monitor: Monitor) -> Iterator[slice]:
    """Cut rows into slices of CHUNK, checking for Cancel before each."""
    for start in range(0, total, CHUNK):
        monitor.check()
        yield slice(start, start + CHUNK)
