"""Keep BLAS on one thread while any job runs, so that it rounds the same on every computer."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any

from threadpoolctl import OpenBLASController, ThreadpoolController


def limit_blas() -> Any:
    """Put BLAS on one thread, and return threadpoolctl's record of the limits before.

    Every thread of a job calls this, because some libraries, such as MKL, have a limit per thread.
    """
    with _in_control():
        return _libraries().limit(limits=1, user_api="blas")


class _SerialBlas:
    """OpenBLAS has one limit per process, so of overlapping jobs only the last may lift it."""

    def __init__(self) -> None:
        self._lock, self._jobs = Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            limit = limit_blas()
            if not self._jobs:
                self._first_limit = limit
            self._jobs += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._jobs -= 1
            if not self._jobs:
                with _in_control():
                    self._first_limit.restore_original_limits()


SERIAL_BLAS = _SerialBlas()


@contextmanager
def _in_control() -> Iterator[None]:
    """Let this thread set OpenBLAS's limit, and any other thread afterwards.

    threadpoolctl silently ignores every thread but the first to set a limit, and jobs begin and
    end on any thread.
    """
    OpenBLASController.clear_controlling_thread(force=True)
    try:
        yield
    finally:
        OpenBLASController.clear_controlling_thread()


@cache
def _libraries() -> Any:
    import scipy.linalg  # noqa: F401  (it brings a BLAS of its own, which must be found too)

    return ThreadpoolController()
