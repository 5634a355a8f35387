"""The Tree tab's speed: filling the inspector, regrowing, and panning and zooming."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from measuring import Row, seconds
from PySide6.QtCore import QEventLoop, QPointF, QTimer
from PySide6.QtWidgets import QApplication
from window import launched

from recboot_gui.data.ratings import Ratings
from recboot_gui.project.project import Project
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model
from recboot_gui.trees.edits import Action
from recboot_gui.ui import theme
from recboot_gui.ui.jobs import Jobs
from recboot_gui.ui.tree.inspector import CANDIDATES, COMPARE, REPLAY, SUMMARY
from recboot_gui.ui.tree.tab import TreeTab
from recboot_gui.ui.workspace import Workspace

TOP_NODES = (3, 2, 1, 0)  # The root and its children: the most users, so the slowest.
ZOOMS = (0.0, 0.05, 0.2, 0.34, 0.45, 0.61, 1.0)  # 0 stands for the whole tree.
FRAMES = 30


def run(ratings: Ratings) -> list[Row]:
    project, rows = Project.of(ratings), []
    for preset, usual in (("pages", 3), ("latent", 6), ("paper", 6)):
        for depth, measure in ((usual, inspecting), (8, _moving)):
            model = train_model(project.data, settings_for(preset=preset, depth=depth))
            with showing(project.with_model(model)) as tab:
                rows += [(f"Tree tab, {preset}: {what}", *rest) for what, *rest in measure(tab)]
    with tempfile.TemporaryDirectory() as folder:
        return rows + regrowing(project, Path(folder))


def regrowing(project: Project, folder: Path) -> list[Row]:
    """In the whole window, since every tab hears of the new model."""
    project = project.with_model(train_model(project.data, settings_for("pages")))
    window, pulse = launched(folder)
    workspace, tab, rows = window.workspace, window.tabs.by_name["Tree"], []

    def idle() -> bool:
        return not window.jobs.busy()

    def row(what: str, took: float) -> Row:
        stall, work = (pulse.longest * 1000).tolist()
        measured = f"{took:.2f} s; longest stall {stall:.0f} ms, longest work {work:.0f} ms"
        return f"Tree tab, pages: {what}", measured, "stall under 100 ms", stall < 100

    window.tabs.show_tab("Tree")
    pulse.watch(lambda: workspace.open_project(project), idle)
    for name, value in (("depth", 4), ("page_size", 8), ("familiar", 0.5)):
        before, field = workspace.model, tab.browser.growth.fields[name]
        took = pulse.watch(
            partial(field.set_value, value), lambda m=before: workspace.model is not m
        )
        stall = pulse.longest
        pulse.watch(lambda: None, idle)  # The change is scored on held-out users.
        pulse.longest = np.maximum(pulse.longest, stall)
        rows.append(row(f"from typing {name} {value} to the new drawing", took))
    for what, section in (("list the most hurt users", REPLAY), ("compare two models", COMPARE)):
        rows.append(row(what, pulse.watch(partial(tab.inspector.section.set_index, section), idle)))
    window.close_without_asking()
    return rows


@contextmanager
def showing(project: Project) -> Iterator[TreeTab]:
    theme.install(QApplication.instance() or QApplication([]))
    workspace = Workspace(Jobs())
    tab = TreeTab(workspace)
    list(tab.assemble())
    tab.resize(1920, 1000)
    tab.show()
    try:
        _settled(tab, lambda: workspace.open_project(project))
        yield tab
    finally:
        tab.close()
        workspace.jobs.shutdown()


def _settled(tab: TreeTab, act: Callable[[], object]) -> float:
    """Time from an action until all the work that it starts has ended and been drawn."""

    def settle() -> None:
        act()
        while tab.selection.workspace.jobs.busy():
            loop = QEventLoop()
            QTimer.singleShot(1, loop.quit)
            loop.exec()
        QApplication.processEvents()

    return seconds(settle)


def inspecting(tab: TreeTab) -> list[Row]:
    selection, workspace = tab.selection, tab.selection.workspace

    def slowest(page: int) -> float:
        """Of the nodes' medians over three visits."""
        _settled(tab, lambda: tab.inspector.tabs.setCurrentIndex(page))
        visits = [_settled(tab, lambda n=n: selection.select(n)) for n in TOP_NODES * 3]
        return float(np.median(np.reshape(visits, (3, -1)), axis=0).max())

    summary, candidates = slowest(SUMMARY), slowest(CANDIDATES)
    _settled(tab, lambda: selection.select(TOP_NODES[0]))
    candidate_scores = tab.inspector.candidates.candidate_scores
    rivals = [
        item for item in candidate_scores.ranked.tolist() if item not in candidate_scores.asked
    ][:3]
    _settled(tab, lambda: tab.inspector.tabs.setCurrentIndex(SUMMARY))
    edits = [selection.edit_here(Action.ASK, *candidate_scores.page_with(item)) for item in rivals]
    editing = median(_settled(tab, lambda edit=edit: workspace.edit(edit)) for edit in edits)
    return [
        ("select a node", f"{summary * 1000:.0f} ms", "under 100 ms", summary < 0.1),
        ("list its candidates", f"{candidates:.2f} s", "under 1 s", candidates < 1),
        ("regrow and score a second-level node", f"{editing:.2f} s", "under 1 s", editing < 1),
    ]


def _moving(tab: TreeTab) -> list[Row]:
    canvas, rates = tab.browser.canvas, []
    tab.browser.navigator.unfold(8)
    layout = canvas.scene.layout
    crowded = float(np.median(layout.columns)), layout.height - 2

    def move() -> None:
        for _ in range(FRAMES):
            canvas.pan(QPointF(-9, 1))
            canvas.zoom_by(1.002)
            canvas.repaint()

    for zoom in ZOOMS:
        canvas.fit()
        if zoom:
            canvas.zoom_by(zoom / canvas.camera.zoom)
            canvas.pan(canvas.room.center() - canvas.camera.point(*crowded))
        rates.append(FRAMES / seconds(move))
    tab.browser.navigator.unfold(None)
    what = f"pan and zoom {len(layout.nodes):,} nodes (depth 8), at the slowest zoom"
    return [(what, f"{min(rates):.0f} frames/s", "30 or more", min(rates) >= 30)]
