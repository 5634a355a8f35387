"""Jobs of every kind, started and cancelled at random moments in the real window, on the sample.

Memory must stay flat, every job must end, and none may fail. The kiosk's long day is in kiosk.py.
"""

import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random

from kiosk import resident_megabytes
from measuring import Row
from window import Pulse, Settled, launched

from recboot_gui.data.ratings import Ratings
from recboot_gui.storage import files
from recboot_gui.training.registry import METHODS
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.ui import dialogs
from recboot_gui.ui.shell.window import MainWindow

JOBS = 200
SETTLING_JOBS = 80  # Kernels load and caches fill during these.
SPAN = 40  # Memory is the most over this many jobs.
LONGEST_WAIT_SECONDS = 30  # Compiling cannot be cancelled.
MOST_GROWTH_MEGABYTES = 40


def run(_: Ratings) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        window, pulse = launched(Path(folder))
        failures: list[str] = []
        # In place of a dialog, which would wait for ever.
        dialogs.show_error = lambda _, title, message, trace="": failures.append(
            f"{title}: {trace or message}"
        )
        try:
            with window.problems.catching():
                sizes, cancelled, hung = _soak(window, pulse, Path(folder, "work.recboot"))
        finally:
            window.close_without_asking()
    early, late = (max(sizes[stop - SPAN : stop]) for stop in (SETTLING_JOBS, JOBS))
    return [
        (
            f"{JOBS} jobs, {cancelled} of them cancelled before their end: failed, hung",
            " ".join([f"{len(failures)}, {hung}", *failures[:3]]),
            "none",
            not (failures or hung),
        ),
        (
            f"The same: share memory, job {SETTLING_JOBS} to {JOBS}",
            f"{early:.0f} MB to {late:.0f} MB",
            f"grows less than {MOST_GROWTH_MEGABYTES} MB",
            late - early < MOST_GROWTH_MEGABYTES,
        ),
    ]


def _soak(window: MainWindow, pulse: Pulse, path: Path) -> tuple[list[float], int, int]:
    """Return the memory after each job, and how many were cut short, and how many hung."""
    workspace, random = window.workspace, Random(0)
    first, threads = workspace.project, set(threading.enumerate())
    files.save_project(first, path)

    def train() -> None:
        kind = random.choice(list(METHODS.values())).settings
        workspace.train(replace(kind(), seed=random.randrange(99)), first.data.split)

    def regrow() -> None:
        """As a hand on a slider does: each change cancels the one before."""
        for size in random.sample((1, 2, 3, 4, 6, 8), 3):
            pulse.wait(0.1 * random.random())
            workspace.regrow(
                depth=random.randint(1, 4), page_size=size, familiar=random.choice((0.0, 0.5))
            )

    def ban() -> None:
        workspace.edit(Edit(Action.BAN, items=workspace.model.trees[0].items_at(0)[:1]))

    def reopen() -> None:
        window.opener.open(path)

    compare = window.tabs.by_name["Metrics"].compare_action.trigger
    acts = (train, train, regrow, regrow, ban, compare, window.saver.save, reopen)
    sizes, cancelled, hung = [], 0, 0
    for _ in range(JOBS):
        workspace.open_project(first, path)
        window.tabs.setCurrentIndex(random.randrange(window.tabs.count()))
        random.choice(acts)()
        pulse.wait(1.5 * random.random() ** 3)
        cancelled += any(not job.quiet for job in window.jobs.running())
        window.jobs.cancel()
        settled = Settled(window)
        hung += not _within_patience(
            pulse, lambda settled=settled: settled() and threads.issuperset(threading.enumerate())
        )
        sizes.append(resident_megabytes())
    return sizes, cancelled, hung


def _within_patience(pulse: Pulse, ended: Callable[[], bool]) -> bool:
    end = time.perf_counter() + LONGEST_WAIT_SECONDS
    pulse.watch(lambda: None, lambda: ended() or time.perf_counter() > end)
    return time.perf_counter() <= end
