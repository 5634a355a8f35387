"""Garbage collection on the GUI thread alone.

Python collects cycles on whichever thread happens to allocate, and a widget destroyed on a worker
crashes the process.
"""

import gc
import time
from functools import cache

from PySide6.QtCore import QCoreApplication, QTimer

_INTERVAL_MILLISECONDS = 250
_SLOW_COLLECTION_SECONDS = 0.015


@cache
def collect_on_gui_thread() -> None:
    """Replace automatic collection with a timer, for the rest of the application's life."""
    gc.disable()
    gc.freeze()
    timer = QTimer(QCoreApplication.instance(), interval=_INTERVAL_MILLISECONDS)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    if gc.get_count()[0] < gc.get_threshold()[0]:
        return
    started = time.thread_time()
    gc.collect()
    # A slow collection means many long-lived objects, mostly modules and compiled code. Freezing
    # them keeps later collections short. Reference counting can still free frozen objects.
    if time.thread_time() - started > _SLOW_COLLECTION_SECONDS:
        gc.freeze()
