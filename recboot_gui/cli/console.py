"""A progress bar on stderr, and Ctrl+C as Cancel."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from recboot_gui.core.progress import Monitor

_STEPS = 1000
_BAR_FORMAT = "{percentage:3.0f}% {bar:24} {elapsed} {desc}"


@contextmanager
def progress() -> Iterator[Monitor]:
    """Yield a monitor that draws a progress bar, and that Ctrl+C cancels.

    The bar is drawn only on a terminal, so that logs stay clean.
    """
    with tqdm(total=_STEPS, bar_format=_BAR_FORMAT, leave=False, disable=None, miniters=0) as bar:
        shown = ""

        def show(stage: str, done: float | None) -> None:
            nonlocal shown
            if stage != shown:
                shown = stage
                bar.set_description_str(stage)
            if done is not None:
                bar.update(round(done * _STEPS) - bar.n)

        monitor = Monitor(show)

        # A KeyboardInterrupt raised inside the compiler's callbacks would be printed and lost.
        def interrupt(*_: object) -> None:
            monitor.cancelled.set()
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second Ctrl+C kills the process.

        before = signal.signal(signal.SIGINT, interrupt)
        try:
            yield monitor
        finally:
            signal.signal(signal.SIGINT, before)
