"""The Tree tab's part of the self-test: find a weak split, repair it, and take that back."""

import numpy as np
from PySide6.QtCore import Qt

from recboot_gui.inspection.layout import is_opening
from recboot_gui.selftest.driver import Driver
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui.tables import Table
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
from recboot_gui.ui.tree.tab import TreeTab

_RUNNERS_UP = 5


def tour(tab: TreeTab, driver: Driver) -> None:
    driver.wait_idle()
    driver.check(tab.selection.analysis, "a tree is shown with its ratings")
    driver.shot("tree")
    _inspect_a_node(tab, driver)
    _use_the_overview(tab, driver)
    _repair_busiest_problem(tab, driver)
    _replay(tab, driver)
    open_page(tab, driver, NODE, SUMMARY)
    driver.key(tab.browser.canvas, Qt.Key.Key_Home)
    tab.browser.navigator.unfold(None)


def _inspect_a_node(tab: TreeTab, driver: Driver) -> None:
    canvas, child = tab.browser.canvas, tab.selection.tree.children(ROOT)[0]
    driver.click(canvas, canvas.card(child).center().toPoint())
    driver.wait_idle()
    driver.check(tab.selection.node == child, "a click selects a node")
    driver.check(tab.inspector.summary.from_parent.word.text(), "the inspector describes it")
    if tab.selection.tree.opening:
        if canvas.scene and not canvas.scene.layout.is_expanded(child):
            driver.key(canvas, Qt.Key.Key_Space)
        driver.check(canvas.scene and canvas.scene.layout.is_expanded(child), "a group unfolds")
        driver.shot("tree-group")
    open_page(tab, driver, NODE, PREDICTIONS)
    driver.wait_until(lambda: len(tab.inspector.predictions.trace.shown_rows()) == 2, "a trace")
    driver.shot("tree-predictions")


def _use_the_overview(tab: TreeTab, driver: Driver) -> None:
    browser, tree = tab.browser, tab.selection.tree
    open_page(tab, driver, NODE, SUMMARY)
    driver.click(browser.overview_button)
    busiest = max(tree.children(ROOT), key=tree.users.__getitem__)
    driver.click(browser.overview, browser.overview.cell(busiest).center().toPoint())
    driver.wait_idle()
    driver.check(tab.selection.node == busiest, "a click in the overview selects a node")
    driver.shot("tree-overview")
    driver.click(browser.overview_button)


def _repair_busiest_problem(tab: TreeTab, driver: Driver) -> None:
    selection, inspector = tab.selection, tab.inspector
    original, workspace = selection.model, selection.workspace
    open_page(tab, driver, PROBLEMS)
    if inspector.problems.more_button.isVisible():
        driver.click(inspector.problems.more_button)
    reach = {
        row: selection.tree.users[problem.node]
        for row, problem in enumerate(inspector.problems.listed)
    }
    if (row := max(reach, key=reach.__getitem__, default=None)) is None:
        driver.key(tab.browser.canvas, Qt.Key.Key_Home)
    else:
        click_row(driver, inspector.problems.table, row)
        driver.check(selection.node == inspector.problems.listed[row].node, "a problem is shown")
    driver.shot("tree-problems")
    if selection.tree.is_leaf(selection.node):
        driver.key(tab.browser.canvas, Qt.Key.Key_Up)
    if is_opening(selection.tree, selection.node):
        driver.key(tab.browser.canvas, Qt.Key.Key_Down)

    open_page(tab, driver, NODE, CANDIDATES)
    page = inspector.candidates
    driver.click(page.resample_button)
    driver.wait_idle()
    assert page.candidate_scores
    candidate_scores, sign = page.candidate_scores, selection.terms.metric.better
    rivals = [item for item in candidate_scores.ranked if item not in candidate_scores.asked][
        :_RUNNERS_UP
    ]
    better = max(
        rivals, key=lambda item: np.nan_to_num(sign * candidate_scores.changes[item], nan=-np.inf)
    )
    click_row(driver, page.table, int(np.flatnonzero(page.items == better)[0]))
    driver.shot("tree-candidates")

    driver.click(page.ask_button)
    driver.wait_idle()
    driver.check(better in selection.tree.items_at(selection.node), "the question is replaced")
    driver.check(tab.notice.outcome, "the edit is scored on held-out users")
    open_page(tab, driver, NODE, SUMMARY)
    driver.shot("tree-repaired")
    open_page(tab, driver, COMPARE)
    scene = tab.browser.canvas.scene
    driver.check(scene and selection.node in scene.flagged, "the diff marks the edited node")
    driver.shot("tree-diff")
    open_page(tab, driver, EDITS)
    driver.check(len(inspector.edits.table.shown_rows()) == 1, "the edit is listed")
    driver.click(tab.notice.undo_button)
    driver.check(workspace.model is original, "undo brings back the same model")
    driver.wait_idle()
    driver.click(tab.notice.button)


def _replay(tab: TreeTab, driver: Driver) -> None:
    page, tree = tab.inspector.replay, tab.selection.tree
    open_page(tab, driver, REPLAY)
    click_row(driver, page.users, 2)
    driver.wait_idle()
    scene, step = tab.browser.canvas.scene, page.steps.step
    path = frozenset(tree.lineage(tree.walk(step.evidence))) if step else None
    driver.check(scene and scene.highlighted_path == path, "their path is lit")
    driver.shot("tree-replay")


def open_page(tab: TreeTab, driver: Driver, section: int, page: int | None = None) -> None:
    driver.click(tab.inspector.section.buttons[section])
    if page is not None:
        driver.click(tab.inspector.tabs, tab.inspector.tabs.tabRect(page).center())
    driver.wait_idle()


def click_row(driver: Driver, table: Table, row: int) -> None:
    cell = table.model().index(table.shown_rows().index(row), 0)
    table.scrollTo(cell)
    driver.click(table, table.visualRect(cell).center())
