"""The inspector's pages."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from tree_user import click_node, press

from recboot_gui.inspection import candidates
from recboot_gui.inspection.measures import Measure
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.selftest.tree import open_page
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.ui import text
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
    assert "nobody held out" in tab.inspector.replay.note.text()
    assert tab.browser.canvas.scene.shading.measure is Measure.TRAINING
    press(driver, Action.PRUNE)
    assert "cannot be judged" in tab.notice.message.text()

    workspace.open_model(project.models[1], KioskSettings(noun="book"))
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


def test_hints_are_folded_away_and_can_be_sorted(tab, driver):
    page = tab.inspector.problems
    open_page(tab, driver, PROBLEMS)
    assert page.headline.text() == "None beyond chance" and not page.listed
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
