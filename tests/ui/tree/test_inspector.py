"""The inspector's pages."""

from PySide6.QtCore import QPoint, Qt
from tree_user import click_node, in_view, press

from recboot_gui.inspection import candidates
from recboot_gui.inspection.measures import Measure
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.selftest.tree import open_page
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui.job_status import JobStatus
from recboot_gui.ui.tree.inspector import (
    CANDIDATES,
    COMPARE,
    EDITS,
    NODE,
    PREDICTIONS,
    PROBLEMS,
    REPLAY,
    SUMMARY,
)

PAGES = [
    (NODE, CANDIDATES),
    (NODE, PREDICTIONS),
    (PROBLEMS,),
    (REPLAY,),
    (COMPARE,),
    (EDITS,),
    (NODE, SUMMARY),
]


def test_a_slow_listing_can_be_cancelled_and_begun_again(qtbot, tab, driver, jobs, monkeypatch):
    page, status = tab.inspector.candidates, JobStatus(jobs)
    qtbot.addWidget(status)
    with monkeypatch.context() as patch:
        patch.setattr(candidates, "candidates_at", lambda *given: given[-1].cancelled.wait(30))
        tab.inspector.tabs.setCurrentIndex(CANDIDATES)
        assert status.cancel_button.isHidden()
        qtbot.waitUntil(lambda: not status.cancel_button.isHidden())
    status.cancel_button.click()
    assert "stopped" in page.empty.sentence.text()
    driver.click(page.empty.button)
    driver.wait_idle()
    assert page.table.isVisible() and len(page.items)


def test_the_summary_opens_with_how_the_branches_differ_and_an_edit_below_keeps_that(tab, driver):
    summary, tree = tab.inspector.summary, tab.selection.tree

    def explanation():
        driver.wait_idle()
        return summary.headline.text(), summary.chart.accessibleDescription()

    before, reason = explanation(), summary.reason.text()
    assert "higher than the others do" in before[0] and "squared" not in reason
    assert [node for node, gap in summary.chart.rows if not gap] == list(tree.children(ROOT))
    assert summary.chart.geometry().bottom() < summary.of_split.y()
    click_node(driver, 1)
    assert explanation() != before
    press(driver, Action.PRUNE)
    driver.key(tab.browser.canvas, Qt.Key.Key_Home)
    assert explanation() == before and summary.reason.text().startswith(reason)


def test_the_inspector_is_hidden_and_shown_by_a_button_a_key_and_an_edit(tab, driver):
    canvas = tab.browser.canvas
    width = canvas.width()
    driver.click(tab.inspector_button)
    assert not tab.inspector.isVisible() and canvas.width() > width + 400
    assert tab.inspector_button.accessibleName() == "Show the inspector"
    driver.key(canvas, Qt.Key.Key_B, Qt.KeyboardModifier.ControlModifier)
    assert tab.inspector.isVisible() and canvas.width() == width
    driver.key(canvas, Qt.Key.Key_B, Qt.KeyboardModifier.ControlModifier)
    assert not tab.inspector.isVisible()
    tab.edit_actions.by_kind[Action.ASK].trigger()
    assert tab.inspector.candidates.isVisible()


def test_no_page_changes_the_scale_or_leaves_the_folding_changed(tab, driver):
    canvas = tab.browser.canvas
    click_node(driver, 3)
    zoom, nodes, card = canvas.camera.zoom, canvas.scene.layout.nodes.tolist(), canvas.card(3)
    for page in PAGES:
        open_page(tab, driver, *page)
        assert in_view(canvas, tab.selection.node)
        if page == (REPLAY,):  # It unfolds its user's path.
            assert canvas.camera.zoom >= 0.85 and canvas.scene.layout.nodes.tolist() != nodes
        else:
            assert (canvas.camera.zoom, canvas.scene.layout.nodes.tolist()) == (zoom, nodes)
    assert tab.selection.node == 3 and canvas.card(3).toRect() == card.toRect()


def test_a_wide_inspector_leaves_room_for_titles_and_controls(tab, driver, workspace):
    workspace.select_model(3)
    page, find_box = tab.inspector.candidates, tab.browser.find_box
    before = find_box.geometry()
    open_page(tab, driver, NODE, CANDIDATES)
    assert find_box.geometry() == before and before.width() > 200
    title = "Star Wars: Episode VI - Return of the Jedi (1983)"
    cell = page.table.visualRect(page.table.model().index(0, 0)).adjusted(8, 0, -8, 0)
    assert cell.contains(
        page.table.fontMetrics().boundingRect(cell, Qt.TextFlag.TextWordWrap, title)
    )
    driver.type(page.search, "no such film")
    driver.wait_until(lambda: page.status.text().startswith("Nothing matches"), "an explanation")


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
    assert "nobody held out" in tab.inspector.replay.note.text()
    assert tab.browser.canvas.scene.shading.measure is Measure.TRAINING
    press(driver, Action.PRUNE)
    assert "cannot be judged" in tab.notice.message.text()

    workspace.open_model(project.models[1], KioskSettings(noun="book"))
    click_node(driver, 1)
    for page in PAGES:
        open_page(tab, driver, *page)
        driver.shot("no ratings")
    assert "holds no ratings" in tab.inspector.summary.headline.text()
    assert "holds no ratings" in tab.inspector.candidates.empty.sentence.text()
    assert (
        tab.inspector.predictions.table.model().headerData(0, Qt.Orientation.Horizontal) == "Book"
    )
    assert not any(action.isEnabled() for action in tab.menu_actions["Edit"])


def test_hints_are_folded_away_and_can_be_sorted(tab, driver):
    page = tab.inspector.problems
    open_page(tab, driver, PROBLEMS)
    assert page.headline.text() == "No clear problem" and not page.listed
    driver.click(page.more_button)
    assert page.listed == page.findings.problems
    header = page.table.horizontalHeader()
    driver.click(header, QPoint(header.sectionViewportPosition(2) + 20, 10))
    users = [tab.selection.tree.users[page.listed[row].node] for row in page.table.shown_rows()]
    assert users == sorted(users) and users[0] < users[-1]


def test_problems_of_a_larger_tree_are_not_listed_against_a_smaller_one(tab, driver, workspace):
    page = tab.inspector.problems
    open_page(tab, driver, PROBLEMS)
    driver.click(page.more_button)
    assert page.listed
    workspace.edit(Edit(Action.PRUNE))
    driver.wait_idle()
    assert not page.listed


def test_quitting_on_candidates_leaves_the_next_start_as_it_was(user, new_user, tmp_path):
    def tree_tab(someone):
        someone.window.resize(1280, 720)
        someone.window.tabs.show_tab("Tree")
        someone.wait_idle()
        return someone.window.tabs.by_name["Tree"]

    tab = tree_tab(user)
    width = tab.browser.width()
    open_page(tab, user, NODE, CANDIDATES)
    assert tab.browser.width() < width - 200
    user.window.close_without_asking()
    later = new_user()
    later.launch(tmp_path / "work.recboot")
    assert tree_tab(later).browser.width() > width - 30
