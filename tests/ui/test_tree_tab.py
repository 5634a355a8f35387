import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from factories import MARKUP_TITLE
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QFontDatabase, QHelpEvent, QImage, QTextDocumentFragment, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QToolTip

from recboot_gui.data.ratings import Answer
from recboot_gui.errors import DataError
from recboot_gui.inspection import candidates
from recboot_gui.inspection.measures import Measure
from recboot_gui.kiosk_settings import KioskSettings
from recboot_gui.project import Project
from recboot_gui.settings import Settings, Split
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.tree import ROOT, Stop
from recboot_gui.ui import dialogs, text
from recboot_gui.ui.driver import Driver
from recboot_gui.ui.interview.kiosk_window import KioskWindow
from recboot_gui.ui.job_status import JobStatus
from recboot_gui.ui.tree import picture
from recboot_gui.ui.tree.inspector import (
    CANDIDATES,
    EDITS,
    NODE,
    PREDICTIONS,
    PROBLEMS,
    SUMMARY,
    TRACE,
)
from recboot_gui.ui.tree.tab import TreeTab
from recboot_gui.ui.tree.tour import click_row, open_page, tour
from recboot_gui.ui.workspace import Workspace

PAGES = [(NODE, CANDIDATES), (NODE, PREDICTIONS), (PROBLEMS,), (TRACE,), (EDITS,), (NODE, SUMMARY)]
Key = Qt.Key


def shown(qtbot, workspace):
    tab = TreeTab(workspace)
    list(tab.assemble())
    qtbot.addWidget(tab)
    tab.resize(1280, 630)
    tab.show()
    return tab


@pytest.fixture
def tab(qtbot, workspace):
    return shown(qtbot, workspace)


@pytest.fixture
def driver(tab, jobs):
    driver = Driver(tab, jobs)
    jobs.failed.connect(lambda title, error: driver.errors.append(f"{title}: {error!r}"))
    driver.wait_idle()
    return driver


def click_node(driver, node):
    canvas = driver.window.browser.canvas
    driver.click(canvas, canvas.card(node).center().toPoint())


def press(driver, action):
    driver.click(driver.window.inspector.buttons[action])
    driver.wait_idle()


def in_view(canvas, node):
    return canvas.scene.layout.shows(node) and canvas.rect().contains(canvas.card(node).toRect())


def svg_texts(path):
    return [each.text for each in ElementTree.parse(path).findall(".//{*}text")]


def test_a_slow_listing_can_be_cancelled_and_begun_again(qtbot, tab, driver, jobs, monkeypatch):
    page, status = tab.inspector.candidates, JobStatus(jobs)
    qtbot.addWidget(status)
    with monkeypatch.context() as patch:
        patch.setattr(candidates, "contest_at", lambda *given: given[-1].cancelled.wait(30))
        tab.inspector.tabs.setCurrentIndex(CANDIDATES)
        assert status.cancel_button.isHidden()
        qtbot.waitUntil(lambda: not status.cancel_button.isHidden())
    status.cancel_button.click()
    assert "stopped" in page.empty.sentence.text()
    driver.click(page.empty.button)
    driver.wait_idle()
    assert page.table.isVisible() and len(page.items)


@pytest.mark.parametrize("model", [0, 3])
def test_the_tour_passes(tab, driver, workspace, model):
    workspace.select_model(model)
    before = workspace.model
    tour(tab, driver)
    assert workspace.model is before


@pytest.mark.parametrize("model", [1, 2])
def test_replacing_a_question_and_undoing_it(tab, driver, workspace, model):
    workspace.select_model(model)
    original, page = workspace.model, tab.inspector.candidates
    click_node(driver, 3)
    press(driver, Action.ASK)
    assert page.item == original.trees[0].question[3]
    assert not page.ask_button.isEnabled()
    workspace.edit(tab.selection.edit_here(Action.ASK, page.item))
    driver.wait_idle()
    assert workspace.model is original and not workspace.can_undo

    driver.type(page.search, "film 57")
    click_row(driver, page.table, int(np.flatnonzero(page.items == 57)[0]))
    driver.click(page.ask_button)
    driver.wait_idle()
    edited = workspace.model
    assert edited.trees[0].question[3] == 57
    assert "edit" in tab.browser.canvas.scene.marks[3]
    before = float(re.search(r"([\d.]+) before", tab.notice.message.text())[1])
    assert before == pytest.approx(tab.notice.outcome.before, abs=0.0005)
    driver.click(tab.notice.undo_button)
    assert workspace.model is original
    assert tab.browser.canvas.scene.tree is original.trees[0]
    driver.click(tab.notice.redo_button)
    assert tab.selection.tree is edited.trees[0] and tab.selection.node == 3


def test_pruning_and_growing(tab, driver, workspace):
    click_node(driver, 3)
    press(driver, Action.PRUNE)
    assert workspace.model.trees[0].stop[3] == Stop.PRUNED
    assert tab.inspector.summary.reason.text() == "It was pruned by hand."
    press(driver, Action.GROW)
    assert not workspace.model.trees[0].is_leaf(3)
    assert all(in_view(tab.browser.canvas, node) for node in tab.selection.tree.children(3))


def test_bans_and_pins_are_listed_and_can_be_lifted(tab, driver, workspace):
    original, edits = workspace.model, tab.inspector.edits
    banned = original.trees[0].question[ROOT]
    press(driver, Action.BAN)
    assert banned not in workspace.model.trees[0].question
    assert "ban" in tab.browser.canvas.scene.marks[ROOT]
    press(driver, Action.PIN)
    assert tab.inspector.buttons[Action.PIN].text() == "Unpin"
    open_page(tab, driver, EDITS)
    for left in (2, 1):
        assert len(edits.table.shown_rows()) == left
        click_row(driver, edits.table, left - 1)
        driver.click(edits.lift_button)
        driver.wait_idle()
    assert workspace.model.fingerprint == original.fingerprint


def test_the_summary_heads_the_lists_of_the_predictions_page(tab, driver):
    summary, page = tab.inspector.summary, tab.inspector.predictions
    tab.selection.select(np.int64(1))
    driver.wait_idle()
    shortlists = [
        [each.text() for each in own.titles] for own in (summary.top, summary.distinctive)
    ]
    assert shortlists[0] != shortlists[1]
    open_page(tab, driver, NODE, PREDICTIONS)
    for order, titles in zip(page.order.buttons, shortlists, strict=True):
        driver.click(order)
        driver.wait_idle()
        assert titles == [page.table.model().index(row, 0).data() for row in range(3)]


def test_a_wide_inspector_leaves_room_for_titles_and_controls(tab, driver, workspace):
    workspace.select_model(3)
    page, find_box = tab.inspector.candidates, tab.browser.find_box
    before = find_box.geometry()
    open_page(tab, driver, NODE, CANDIDATES)
    driver.click(page.resample_button)
    driver.wait_idle()
    assert find_box.geometry() == before and before.width() > 200
    title = "Star Wars: Episode VI - Return of the Jedi (1983)"
    cell = page.table.visualRect(page.table.model().index(0, 0)).adjusted(8, 0, -8, 0)
    assert cell.contains(
        page.table.fontMetrics().boundingRect(cell, Qt.TextFlag.TextWordWrap, title)
    )
    driver.type(page.search, "no such film")
    driver.wait_until(lambda: page.status.text().startswith("Nothing matches"), "an explanation")


def test_keys_and_breadcrumb_walk_the_tree(tab, driver):
    canvas, tree = tab.browser.canvas, tab.selection.tree
    assert canvas.camera.zoom >= 0.85 and all(in_view(canvas, node) for node in range(4))
    click_node(driver, 1)
    driver.key(canvas, Key.Key_Right)
    assert tab.selection.node == 2
    for _ in range(5):
        driver.key(canvas, Key.Key_Down)
    assert tree.is_leaf(tab.selection.node) and in_view(canvas, tab.selection.node)
    driver.click(tab.browser.breadcrumb.steps[1])
    assert tab.selection.node == 2 and canvas.scene.layout.is_open(2)
    driver.key(canvas, Key.Key_Space)
    assert not canvas.scene.layout.is_open(2)
    driver.click(canvas, canvas.handle(2).center().toPoint())
    assert canvas.scene.layout.is_open(2)
    driver.click(tab.browser.focus_button)
    assert canvas.scene.layout.nodes[0] == 2
    driver.click(tab.browser.breadcrumb.steps[0])
    assert in_view(canvas, ROOT) and not tab.browser.focus_button.isChecked()


def test_a_narrow_breadcrumb_keeps_the_last_title_readable(tab, driver):
    crumb = tab.browser.breadcrumb
    for _ in range(3):
        driver.key(tab.browser.canvas, Key.Key_Down)
    depth = tab.selection.tree.depth[tab.selection.node]
    crumb.setFixedWidth(crumb.steps[0].width() + 46 * depth + 100)
    *earlier, last = (step.text() for step in crumb.steps[1 : depth + 1])
    assert set(earlier) == {""} and len(last) > 5


def test_zooming_panning_depth_and_the_map(tab, driver):
    canvas, left = tab.browser.canvas, Qt.MouseButton.LeftButton
    spot, zoom = canvas.card(1).topLeft(), canvas.camera.zoom
    still = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(canvas, QWheelEvent(spot, spot, QPoint(), QPoint(0, 240), *still, False))
    assert canvas.camera.zoom > zoom and canvas.card(1).topLeft() == spot
    QTest.mousePress(canvas, left, pos=QPoint(100, 300))
    QTest.mouseMove(canvas, QPoint(160, 280))
    QTest.mouseRelease(canvas, left, pos=QPoint(160, 280))
    assert canvas.card(1).topLeft() == spot + QPointF(60, -20)
    assert tab.selection.node == ROOT

    for _ in range(4):
        driver.key(tab.browser.depth_box, Key.Key_Down)
    assert len(canvas.scene.layout.nodes) == len(tab.selection.tree)
    canvas.zoom_by(1 / canvas.camera.zoom)
    driver.click(tab.browser.overview, QPoint(tab.browser.overview.width() - 10, 40))
    assert canvas.camera.spot(canvas.room.center())[0] > 0.9 * canvas.scene.layout.width
    driver.click(tab.browser.fit_button)
    assert all(in_view(canvas, node) for node in range(len(tab.selection.tree)))


def test_finding_a_film_switching_trees_and_colours(tab, driver, workspace):
    workspace.select_model(1)
    driver.key(tab.browser.tree_box, Key.Key_Up)
    canvas, tree = tab.browser.canvas, workspace.model.trees[1]
    assert canvas.scene.tree is tree
    item = next(int(each) for each in tree.question[::-1] if each >= 10)
    driver.type(tab.browser.find_box, f"film {item} {workspace.model.catalogue.years[item]}")
    driver.wait_idle()
    assert item in tree.question[list(canvas.scene.found)]
    assert tab.selection.node in canvas.scene.found and in_view(canvas, tab.selection.node)
    driver.key(tab.browser.colour_box, Key.Key_Down)
    assert canvas.scene.shading.measure is Measure.HELDOUT


def test_the_visitor_s_path_is_lit_when_the_tab_comes_forward(tab, driver, workspace):
    canvas, tree = tab.browser.canvas, tab.selection.tree
    tab.hide()
    node = tree.find("LUU")
    workspace.visitor_moved.emit(dict(tree.route(node)))
    tab.show()
    driver.wait_idle()
    assert canvas.scene.lit == set(tree.lineage(node))
    assert all(in_view(canvas, each) for each in tree.lineage(node))
    workspace.visitor_moved.emit({int(tree.question[ROOT]): Answer.DISLIKE})
    assert canvas.scene.lit == {ROOT, 2} and not canvas.scene.layout.shows(node)
    workspace.visitor_moved.emit(None)
    assert not canvas.scene.lit


def test_the_tree_follows_a_visitor_at_the_kiosk(qtbot, tab, driver, workspace):
    kiosk, tree = KioskWindow(workspace), tab.selection.tree
    kiosk.present(tab.screen())
    try:
        driver.wait_until(kiosk.stage.welcome.start.isVisible, "the welcome screen")
        driver.click(kiosk.stage.welcome.start)
        for answer, path in ((Answer.UNKNOWN, "U"), (Answer.LIKE, "UL")):
            driver.click(kiosk.stage.questions.single.buttons[answer])
            assert tab.browser.canvas.scene.lit == set(tree.lineage(tree.find(path)))
            assert in_view(tab.browser.canvas, tree.find(path))
    finally:
        kiosk.close()
    assert not tab.browser.canvas.scene.lit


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

    def note(sapling):
        if sapling and not canvas.grab().isNull() and canvas.isVisible():
            depths.append(canvas.scene.layout.height)

    workspace.growing.connect(note)
    workspace.train(Settings(preset="paper", depth=3), Split())
    qtbot.waitUntil(lambda: not jobs.busy(), timeout=60_000)
    assert depths[:3] == [1, 2, 3]
    assert canvas.scene.stats is workspace.model.stats[0] and canvas.camera.zoom >= 0.85


def test_every_page_copes_without_ratings_or_held_out_users(tab, driver, workspace, project):
    press(driver, Action.PIN)
    open_page(tab, driver, EDITS)
    driver.click(tab.inspector.edits.refit_button)
    driver.wait_idle()
    assert workspace.model.split.holdout == 0 and len(workspace.model.edits) == 1
    for page in PAGES:
        open_page(tab, driver, *page)
        driver.shot("no held-out users")
    assert tab.inspector.summary.unreached.isVisible()
    assert tab.inspector.candidates.axis_box.currentText() == "Plot popularity"
    assert "nobody held out" in tab.inspector.trace.empty.sentence.text()
    assert tab.browser.canvas.scene.shading.measure is Measure.TRAINING
    press(driver, Action.PRUNE)
    assert "cannot be judged" in tab.notice.message.text()

    workspace.open_model(project.models[1].for_kiosk(), KioskSettings(noun="book"))
    click_node(driver, 1)
    for page in PAGES:
        open_page(tab, driver, *page)
        driver.shot("no ratings")
    assert tab.inspector.summary.top.heading.text() == "Top books"
    assert tab.inspector.summary.top.titles[0].text() != text.DASH
    assert "holds no ratings" in tab.inspector.candidates.empty.sentence.text()
    assert (
        tab.inspector.predictions.table.model().headerData(0, Qt.Orientation.Horizontal) == "Book"
    )
    assert not any(action.isEnabled() for action in tab.menu_actions["Edit"])


def test_other_data_under_running_work_leaves_nothing_behind(tab, driver, workspace, ratings):
    open_page(tab, driver, NODE, CANDIDATES)
    tab.inspector.candidates.resample_button.click()
    workspace.edit(Edit(Action.PRUNE))
    workspace.open_project(Project.of(ratings))
    assert not workspace.jobs.busy()
    driver.wait_idle()
    assert tab.empty.isVisible() and tab.inspector.candidates.contest is None
    assert tab.browser.canvas.scene is None


def test_markup_in_a_title_stays_as_typed(tab, driver, workspace, tmp_path, monkeypatch):
    workspace.edit(Edit(Action.ASK, item=0))
    driver.wait_idle()
    canvas = tab.browser.canvas
    spot = canvas.card(ROOT).center().toPoint()
    QApplication.sendEvent(canvas, QHelpEvent(QEvent.Type.ToolTip, spot, spot))
    assert MARKUP_TITLE in QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()
    QToolTip.hideText()
    click_node(driver, 1)
    labels = [each for each in tab.findChildren(QLabel) if MARKUP_TITLE in each.text()]
    assert labels and all(each.textFormat() == Qt.TextFormat.PlainText for each in labels)
    assert tab.browser.breadcrumb.steps[1].text() == MARKUP_TITLE.replace("&", "&&")
    click_node(driver, ROOT)
    open_page(tab, driver, NODE, CANDIDATES)
    assert tab.inspector.candidates.table.currentIndex().data().startswith(MARKUP_TITLE)

    for action, name in zip(tab.menu_actions["Export"], ("t.svg", "t.graphml"), strict=True):
        monkeypatch.setattr(dialogs, "pick_save_path", lambda *_, name=name: tmp_path / name)
        action.trigger()
        driver.wait_idle()
    assert MARKUP_TITLE in " ".join(svg_texts(tmp_path / "t.svg"))
    assert MARKUP_TITLE in "".join(ElementTree.parse(tmp_path / "t.graphml").getroot().itertext())


def test_a_picture_spells_out_every_node(project, tmp_path):
    catalogue = project.model.catalogue
    titles = ("霸王别姬 🎬\x01 " * 6,) * len(catalogue)
    model = replace(project.model, catalogue=replace(catalogue, titles=titles))
    picture.save_tree_picture(model, 0, tmp_path / "all.svg")
    picture.save_tree_picture(model, 0, tmp_path / "top.svg", depth=1)
    for name, nodes in (("all.svg", len(model.trees[0])), ("top.svg", 4)):
        assert sum(words.startswith("RMSE") for words in svg_texts(tmp_path / name)) == nodes
    texts = ElementTree.parse(tmp_path / "top.svg").findall(".//{*}text")
    (family,) = {each.get("font-family") for each in texts}
    assert family in QFontDatabase.families() and family != "Sans Serif"


def test_a_png_is_never_shrunk_past_reading(project, tmp_path, monkeypatch):
    monkeypatch.setattr(picture, "_WIDEST_PNG", 2500)
    picture.save_tree_picture(project.model, 0, tmp_path / "fits.png")
    assert 2000 < QImage(tmp_path / "fits.png").width() <= 5000
    with pytest.raises(DataError, match="save an SVG"):
        picture.save_tree_picture(project.model, 0, tmp_path / "deep.png", depth=4)


def test_the_drawing_comes_back_centred_after_a_repair(tab, driver):
    canvas, page = tab.browser.canvas, tab.inspector.candidates
    driver.key(tab.browser.depth_box, Key.Key_Down)
    click_node(driver, tab.selection.tree.children(ROOT)[-1])
    open_page(tab, driver, NODE, CANDIDATES)
    click_row(driver, page.table, int(np.flatnonzero(page.items != page.contest.chosen)[0]))
    driver.click(page.ask_button)
    driver.wait_idle()
    open_page(tab, driver, NODE, SUMMARY)
    cards = [canvas.card(node) for node in canvas.scene.layout.nodes]
    left, right = min(card.left() for card in cards), max(card.right() for card in cards)
    assert left > 0 and left == pytest.approx(canvas.width() - right, abs=1)


def test_a_double_click_does_not_undo_the_edit_it_made(tab, driver, workspace):
    def click(where):
        QTest.mouseClick(tab.windowHandle(), Qt.MouseButton.LeftButton, pos=where, delay=1)
        driver.wait_idle()

    page, undo = tab.inspector.candidates, tab.notice.undo_button
    open_page(tab, driver, NODE, CANDIDATES)
    click_row(driver, page.table, 1)
    driver.click(page.ask_button)
    driver.wait_idle()
    where = undo.mapTo(tab, undo.rect().center())
    driver.click(undo)
    driver.wait_idle()
    driver.click(tab.notice.button)

    click_row(driver, page.table, 1)
    assert tab.childAt(where) is page.ask_button
    click(where)
    assert tab.childAt(where) is undo and tab.focusWidget() is tab.browser.canvas
    click(where)
    assert workspace.can_undo
    click(where)
    assert not workspace.can_undo
