"""How fast the kiosk answers, and whether a long day of visitors makes it grow.

Both run through the real widgets, with real clicks, on pages of five. Marks are timed in a
1920 × 1080 window. The long day has a 960 × 540 window, which is far quicker.
"""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from measuring import Row, seconds
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from recboot_gui.data.ratings import Ratings
from recboot_gui.kiosk.marks import Mark
from recboot_gui.project.project import Project
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model
from recboot_gui.ui import theme
from recboot_gui.ui.interview.controller import Place
from recboot_gui.ui.interview.view import InterviewView
from recboot_gui.ui.jobs import Jobs
from recboot_gui.ui.workspace import Workspace

TIMED_INTERVIEWS = 10
INTERVIEWS = 2000
SETTLING_INTERVIEWS = 1000  # The slowest cache fills and is emptied about every 700.
FRAME_MILLISECONDS = 16
STALL_MILLISECONDS = 100
MOST_GROWTH_MEGABYTES = 10


def run(ratings: Ratings) -> list[Row]:
    project = Project.of(ratings)
    project = project.with_model(train_model(project.data, settings_for("pages")))
    with showing(project, 1920, 1080) as view:
        rows = [(f"Kiosk: {what}", *rest) for what, *rest in answering(view)]
    with showing(project, 960, 540) as view:
        return rows + _memory(view)


@contextmanager
def showing(project: Project, width: int, height: int) -> Iterator[InterviewView]:
    theme.install(QApplication.instance() or QApplication([]))
    workspace = Workspace(Jobs())
    workspace.open_project(project)
    # With the user's own preferences, scripted visitors would be kept among real ones.
    preferences = tempfile.TemporaryDirectory(prefix="recboot-benchmark-")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, preferences.name)
    view = InterviewView(workspace, kiosk=True)
    try:
        view.resize(width, height)
        view.show()
        _wait(lambda: view.controller.place is Place.WELCOME)
        yield view
    finally:
        view.close()
        workspace.jobs.shutdown()
        preferences.cleanup()


def answering(view: InterviewView) -> list[Row]:
    """Every other visitor chooses a topic, and so has each page worked out for them."""
    random, listed, painted, turned = Random(0), [], [], []
    for visitor in range(TIMED_INTERVIEWS):
        _begin(view, random if visitor % 2 else None)
        while view.controller.place is Place.PAGE:
            page = view.controller.visit.page
            for button in _marks(view, random):
                QApplication.processEvents()
                listed.append(seconds(partial(_click, button)))
                painted.append(listed[-1] + seconds(view.repaint))
            if view.controller.visit.page == page:
                turned.append(seconds(partial(_click, view.page.next)) + seconds(view.repaint))
        _click(view.results.done)
    return [
        _timing("mark to new list", listed, FRAME_MILLISECONDS),
        _timing("mark to whole window painted", painted, STALL_MILLISECONDS),
        _timing("Next to new page painted", turned or painted, STALL_MILLISECONDS),
    ]


def _timing(what: str, times: list[float], target: int) -> Row:
    median, slow = np.percentile(times, [50, 95]) * 1000
    measured = f"{median:.1f} ms median, {slow:.1f} ms at the 95th percentile"
    return what, measured, f"under {target} ms at the 95th percentile", bool(slow < target)


def _memory(view: InterviewView) -> list[Row]:
    if not Path("/proc/self/statm").exists():
        return []
    random, sizes = Random(1), []
    for _ in range(INTERVIEWS):
        _visit(view, random)
        sizes.append(resident_megabytes())
    early, late = max(sizes[:SETTLING_INTERVIEWS]), max(sizes[SETTLING_INTERVIEWS:])
    return [
        (
            f"Kiosk: most resident memory, by interview {SETTLING_INTERVIEWS:,} and {INTERVIEWS:,}",
            f"{early:.0f} MB to {late:.0f} MB",
            f"grows less than {MOST_GROWTH_MEGABYTES} MB",
            late - early < MOST_GROWTH_MEGABYTES,
        )
    ]


def _visit(view: InterviewView, random: Random) -> None:
    """Answer everything, then take one detour. Each screen on the way is painted once."""
    results = view.results
    _begin(view, random)
    QApplication.processEvents()
    while view.controller.place is Place.PAGE:
        for button in _marks(view, random):
            _click(button)
        _click(view.page.next)
    QApplication.processEvents()
    detour = (results.path, results.answers, results.search, results.picks.tiles[0])
    _click(random.choice(detour))
    _wait(lambda: not view.controller.workspace.jobs.busy())
    QTest.keyClick(view, Qt.Key.Key_Escape)
    _click(results.done)


def _begin(view: InterviewView, random: Random | None) -> None:
    _click(view.welcome.start)
    while view.controller.place is Place.OPENING:
        if random:
            _click(random.choice(view.opening.choices.buttons))
        _click(view.opening.next)


def _marks(view: InterviewView, random: Random) -> list[QWidget]:
    cards = view.page.grid.cards
    known = random.sample(cards, (len(cards) + 1) // 2)
    return [card.buttons[random.choice(list(Mark))] for card in known]


def _click(widget: QWidget) -> None:
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)


def _wait(until: Callable[[], bool]) -> None:
    QApplication.processEvents()
    while not until():
        time.sleep(0.002)
        QApplication.processEvents()


def resident_megabytes() -> float:
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6
