"""Going through many ratings in runs, so that memory stays flat and Cancel is prompt."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.core.progress import Monitor

CHUNK = 1 << 20


def user_chunks(starts: Ints) -> list[tuple[int, int]]:
    """Cut users into (first, last) runs of about CHUNK ratings."""
    cuts = np.searchsorted(starts, np.arange(CHUNK, starts[-1], CHUNK))
    return list(pairwise(sorted({0, *cuts.tolist(), len(starts) - 1})))


def row_chunks(total: int, monitor: Monitor) -> Iterator[slice]:
    """Cut rows into runs of CHUNK, checking for Cancel before each."""
    for start in range(0, total, CHUNK):
        monitor.check()
        yield slice(start, start + CHUNK)
