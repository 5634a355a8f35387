"""The window's speed: launching, the longest stall of its event loop, and Cancel.

A stall is the gap between two ticks of a 1 ms timer. The GUI thread's own work in such a gap is
given too, since a busy machine does not lengthen that. Cancel is timed from the click until the
job's thread has ended. Run as a script, this file is the launch that `run` times.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

import numpy as np
from measuring import Row
from PySide6.QtCore import QEvent, QEventLoop, QObject, QSettings, Qt, QTimer
from PySide6.QtTest import QTest

from recboot_gui.cli.windows import require_qt
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import Split
from recboot_gui.training.registry import settings_for
from recboot_gui.ui.shell.app import start
from recboot_gui.ui.shell.window import MainWindow

CANCEL_AT = (0.1, 0.3, 0.5, 0.7)  # Shares of the time that the whole job took.


class Pulse(QObject):
    """Runs the event loop, and notes its longest gap and when the window was first painted."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self.painted = 0.0
        self.restart()
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self.painted = time.time()
            watched.removeEventFilter(self)
            self.restart()
        return False

    def restart(self) -> None:
        """`longest` is in seconds on the clock, and of the GUI thread's work."""
        self.longest, self._last = np.zeros(2), _clocks()

    def watch(self, act: Callable[[], object], until: Callable[[], object]) -> float:
        """Return the seconds from `act` until `until` holds."""
        loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)

        def tick() -> None:
            now = _clocks()
            self.longest, self._last = np.maximum(self.longest, now - self._last), now
            if until():
                loop.quit()

        timer.timeout.connect(tick)
        timer.start()
        self.restart()
        began = time.perf_counter()
        act()
        loop.exec()
        timer.stop()
        return time.perf_counter() - began

    def wait(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        self.watch(lambda: None, lambda: time.perf_counter() > end)


def _clocks() -> np.ndarray:
    return np.array([time.perf_counter(), time.thread_time()])


def run(ratings: Ratings) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        return _launches(Path(name)) + _jobs(ratings, Path(name))


def _launches(folder: Path) -> list[Row]:
    rows = []
    for which, limit in (("First launch", 25), ("Later launch", 4)):
        began = time.time()
        output = subprocess.check_output(
            [sys.executable, __file__, str(folder)],
            # An installed RecBoot has its bytecode, so the first launch may leave some behind.
            env=os.environ
            | {"NUMBA_CACHE_DIR": str(folder / "kernels"), "PYTHONDONTWRITEBYTECODE": ""},
        )
        painted, ready, asking, stall = json.loads(output)
        rows += [
            _row(f"{which}: window painted", painted - began, 2),
            _row(f"{which}: sample trained", ready - began, limit),
            _row(f"{which}: first kiosk page", asking - began, limit + 1),
            _stall(which, *stall),
        ]
    return rows


def launched(folder: Path) -> tuple[MainWindow, Pulse]:
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    require_qt()
    start()
    window = MainWindow(folder)
    pulse = Pulse(window)
    pulse.watch(window.launch, lambda: window.tabs.complete and window.workspace.model)
    return window, pulse


def _jobs(ratings: Ratings, folder: Path) -> list[Row]:
    window, pulse = launched(folder)
    workspace, opener, rows = window.workspace, window.opener, []
    table, project = folder / "ratings.csv", folder / "work.recboot"
    _write_table(ratings, table)
    page_sizes = count(6)
    steps: dict[str, tuple[str, Callable[[], object]]] = {
        "Loading ratings": ("Data", lambda: opener.open(table)),
        "Training default": (
            "Tree",
            lambda: workspace.train(settings_for("latent", trees=5), Split()),
        ),
        "Training paper": ("Tree", lambda: workspace.train(settings_for(preset="paper"), Split())),
        "Training pages": ("Tree", lambda: workspace.train(settings_for("pages"), Split())),
        "Regrowing": ("Tree", lambda: workspace.regrow(page_size=next(page_sizes))),
        "Comparing": ("Metrics", window.tabs.by_name["Metrics"].compare_action.trigger),
        "Saving": ("Tree", window.saver.save),
        "Loading a project": ("Tree", lambda: opener.open(project)),
    }
    try:
        for what, (tab, act) in steps.items():
            if what == "Saving":  # With a path, Save asks nothing.
                workspace.path = project
            window.tabs.show_tab(tab)
            pulse.wait(0.5)
            seconds = pulse.watch(act, Settled(window)) - Settled.SECONDS
            rows.append(_stall(what, *pulse.longest))
            waits = [_cancel(window, pulse, act, share * seconds) for share in CANCEL_AT]
            rows.append(_row(f"{what}: slowest Cancel", max(waits), 0.5))
    finally:
        window.close_without_asking()
    return rows


class Settled:
    """True once no job has run for a moment: one job may start the next a turn later."""

    SECONDS = 0.15

    def __init__(self, window: MainWindow) -> None:
        self._jobs, self._busy_at = window.jobs, time.perf_counter()

    def __call__(self) -> bool:
        if self._jobs.busy():
            self._busy_at = time.perf_counter()
        return time.perf_counter() - self._busy_at > self.SECONDS


def _cancel(window: MainWindow, pulse: Pulse, act: Callable[[], object], after: float) -> float:
    act()
    pulse.wait(after)
    titles = [job.title for job in window.jobs.running() if not job.quiet]
    threads = [each for each in threading.enumerate() if each.name.endswith(tuple(titles))]
    button = window.job_status.cancel_button
    seconds = pulse.watch(button.click, lambda: not any(each.is_alive() for each in threads))
    pulse.watch(lambda: None, Settled(window))
    return seconds


def _write_table(ratings: Ratings, path: Path) -> None:
    import pandas as pd

    users = np.repeat(np.arange(ratings.n_users), ratings.user_counts)
    columns = {"user": users, "item": ratings.items, "rating": ratings.values}
    pd.DataFrame(columns).to_csv(path, index=False)


def _stall(what: str, seconds: float, work: float) -> Row:
    what, measured, *target = _row(f"{what}: longest stall", float(seconds), 0.1)
    return what, f"{measured} ({work * 1000:.0f} ms of work)", *target


def _row(what: str, seconds: float, limit: float) -> Row:
    if limit < 1:
        return what, f"{seconds * 1000:.0f} ms", f"under {limit * 1000:.0f} ms", seconds < limit
    return what, f"{seconds:.1f} s", f"under {limit} s", seconds < limit


def _launch_to_kiosk(folder: Path) -> None:
    window, pulse = launched(folder)
    trained, longest, tab = time.time(), pulse.longest, window.tabs.by_name["Interview"]

    def asking() -> bool:
        """Press Start, and skip the topics."""
        view = tab.kiosk.view
        for button in (view.welcome.start, view.opening.next):
            if button.isVisible():
                QTest.mouseClick(button, Qt.MouseButton.LeftButton)
                return False
        return view.page.isVisible()

    pulse.watch(lambda: tab.present(window.screen()), asking)
    print(json.dumps([pulse.painted, trained, time.time(), [*np.maximum(longest, pulse.longest)]]))
    window.close_without_asking()


if __name__ == "__main__":
    _launch_to_kiosk(Path(sys.argv[1]))
