"""The tab follows what happens elsewhere: visitors, training and other data."""

from PySide6.QtCore import Qt
from tree_user import in_view, shown

from recboot_gui.data.ratings import Answer
from recboot_gui.data.split import Split
from recboot_gui.project.project import Project
from recboot_gui.questions.evidence import Evidence
from recboot_gui.selftest.tree import open_page
from recboot_gui.training.registry import settings_for
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.tree import ROOT, typical_of
from recboot_gui.ui.interview.kiosk_window import KioskWindow
from recboot_gui.ui.tree.inspector import (
    CANDIDATES,
    NODE,
    PREDICTIONS,
)
from recboot_gui.ui.workspace import Workspace


def test_a_visit_in_another_tab_lights_its_path_and_moves_nothing(tab, driver, workspace):
    canvas, tree = tab.browser.canvas, tab.selection.tree
    camera, layout, node = canvas.camera, canvas.scene.layout, tree.find("LUU")
    tab.hide()
    workspace.visitor_moved.emit(typical_of(tree.route(node)))
    tab.show()
    driver.wait_idle()
    assert canvas.scene.highlighted_path == set(tree.lineage(node))
    assert canvas.camera == camera and canvas.scene.layout is layout and not layout.shows(node)
    workspace.path_requested.emit()
    driver.wait_idle()
    assert in_view(canvas, node) and canvas.camera.zoom >= 0.85


def test_the_drawing_goes_back_to_how_it_was_when_a_followed_visit_ends(tab, driver, workspace):
    canvas, tree = tab.browser.canvas, tab.selection.tree
    zoom, nodes, node = canvas.camera.zoom, canvas.scene.layout.nodes.tolist(), tree.find("LUU")
    workspace.visitor_moved.emit(typical_of(tree.route(node)))
    assert in_view(canvas, node)
    workspace.visitor_moved.emit(Evidence({int(tree.items[ROOT, 0]): Answer.DISLIKE}))
    assert canvas.scene.highlighted_path == {ROOT, 2} and not canvas.scene.layout.shows(node)
    workspace.visitor_moved.emit(None)
    assert not canvas.scene.highlighted_path and tab.selection.node == ROOT
    assert (canvas.camera.zoom, canvas.scene.layout.nodes.tolist()) == (zoom, nodes)
    assert all(in_view(canvas, each) for each in nodes)


def test_the_tree_follows_a_visitor_at_the_kiosk(qtbot, tab, driver, workspace):
    kiosk, tree = KioskWindow(workspace), tab.selection.tree
    kiosk.present(tab.screen())
    try:
        driver.wait_until(kiosk.view.welcome.start.isVisible, "the welcome screen")
        driver.click(kiosk.view.welcome.start)
        driver.click(kiosk.view.opening.next)
        page = kiosk.view.page
        for control, path in ((page.next, "U"), (page.grid.cards[0], "UL")):
            driver.click(control)
            assert tab.browser.canvas.scene.highlighted_path == set(tree.lineage(tree.find(path)))
            assert in_view(tab.browser.canvas, tree.find(path))
    finally:
        kiosk.leave()
    assert not tab.browser.canvas.scene.highlighted_path


def test_the_tree_appears_level_by_level(qtbot, jobs, ratings):
    workspace = Workspace(jobs)
    tab, depths = shown(qtbot, workspace), []
    with qtbot.waitSignal(tab.open_requested):
        qtbot.mouseClick(tab.empty.button, Qt.MouseButton.LeftButton)
    assert not any(a.isEnabled() for actions in tab.menu_actions.values() for a in actions)
    workspace.open_project(Project.of(ratings))
    with qtbot.waitSignal(tab.train_requested):
        qtbot.mouseClick(tab.empty.button, Qt.MouseButton.LeftButton)
    canvas = tab.browser.canvas

    def note(partial_tree):
        if partial_tree and not canvas.grab().isNull() and canvas.isVisible():
            depths.append(canvas.scene.layout.height)

    workspace.growing.connect(note)
    workspace.train(settings_for(preset="paper", depth=3), Split())
    qtbot.waitUntil(lambda: not jobs.busy(), timeout=60_000)
    assert depths[:3] == [1, 2, 3]
    assert canvas.scene.stats is workspace.model.stats[0] and canvas.camera.zoom >= 0.85


def test_other_data_under_running_work_leaves_nothing_behind(tab, driver, workspace, ratings):
    open_page(tab, driver, NODE, PREDICTIONS)
    open_page(tab, driver, NODE, CANDIDATES)
    workspace.edit(Edit(Action.PRUNE))
    workspace.open_project(Project.of(ratings))
    assert not workspace.jobs.busy()
    driver.wait_idle()
    assert tab.empty.isVisible() and tab.inspector.candidates.candidate_scores is None
    assert tab.browser.canvas.scene is None and tab.inspector.predictions._item is None
