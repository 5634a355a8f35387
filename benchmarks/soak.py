"""Jobs of every kind, started and cancelled at random moments in the real window, on the sample.

Memory must stay flat, every job must end, and none may fail. The kiosk's long day is in kiosk.py.
"""

import tempfile
import threading
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from kiosk import resident_megabytes
from measuring import Row
from window import Settled, launched

from recboot_gui.data.ratings import Ratings
from recboot_gui.training.registry import METHODS
from recboot_gui.trees.edits import Action, Edit

JOBS = 200
SETTLING_JOBS = 80  # Kernels load and caches fill during these.
LONGEST_WAIT_SECONDS = 10
MOST_GROWTH_MEGABYTES = 40


def run(_: Ratings) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        window, pulse = launched(Path(folder))
        workspace, random, failures, sizes, waits = window.workspace, Random(0), [], [], []
        first = workspace.project
        window.jobs.failed.disconnect()
        window.jobs.failed.connect(lambda title, error: failures.append(f"{title}: {error}"))

        def train() -> None:
            kind = random.choice(list(METHODS.values())).settings
            workspace.train(replace(kind(), seed=random.randrange(99)), first.data.split)

        def ban() -> None:
            workspace.edit(Edit(Action.BAN, items=workspace.model.trees[0].items_at(0)[:1]))

        compare = window.tabs.by_name["Metrics"].compare_action.trigger
        threads = set(threading.enumerate())
        for _ in range(JOBS):
            workspace.open_project(first, Path(folder, "work.recboot"))
            window.tabs.setCurrentIndex(random.randrange(window.tabs.count()))
            random.choice((train, train, ban, compare, window.saver.save))()
            pulse.wait(0.8 * random.random() ** 2)
            for job in window.jobs.running():
                job.cancel()
            settled, end = Settled(window), time.perf_counter() + LONGEST_WAIT_SECONDS

            def ended(settled: Settled = settled, end: float = end) -> bool:
                quiet = settled() and threads.issuperset(threading.enumerate())
                return quiet or time.perf_counter() > end

            waits.append(pulse.watch(lambda: None, ended))
            sizes.append(resident_megabytes())
        window.close_without_asking()
    early, late = (max(sizes[stop - 40 : stop]) for stop in (SETTLING_JOBS, JOBS))
    hung = sum(wait > LONGEST_WAIT_SECONDS for wait in waits)
    return [
        (
            f"{JOBS} jobs cancelled at random: failed, hung",
            " ".join([f"{len(failures)}, {hung}", *failures[:3]]),
            "none",
            not (failures or hung),
        ),
        (
            f"The same: resident memory, job {SETTLING_JOBS} to {JOBS}",
            f"{early:.0f} MB to {late:.0f} MB",
            f"grows less than {MOST_GROWTH_MEGABYTES} MB",
            late - early < MOST_GROWTH_MEGABYTES,
        ),
    ]
