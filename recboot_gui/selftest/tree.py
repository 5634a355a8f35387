"""The Tree tab's part of the self-test: look around, then repair a planted bad split."""

import numpy as np
from PySide6.QtCore import Qt

from recboot_gui.inspection.problems import Kind
from recboot_gui.selftest.driver import Driver
from recboot_gui.selftest.planted_split import DECOY, SETTINGS, planted_project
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


def tour(tab: TreeTab, driver: Driver) -> None:
    look_around(tab, driver)
    workspace = tab.selection.workspace
    project, path, saved = workspace.project, workspace.path, not workspace.unsaved
    assert project
    planted = planted_project()
    workspace.open_project(planted)
    workspace.train(SETTINGS, planted.data.split)
    driver.wait_idle()
    _repair_the_planted_split(tab, driver)
    open_page(tab, driver, NODE, SUMMARY)
    workspace.open_project(project, path, saved)
    driver.wait_idle()


def look_around(tab: TreeTab, driver: Driver) -> None:
    driver.wait_idle()
    driver.check(tab.selection.analysis, "a tree is shown with its ratings")
    driver.shot("tree")
    _inspect_a_node(tab, driver)
    _use_the_overview(tab, driver)
    for name, page in (("hints", (PROBLEMS,)), ("node-candidates", (NODE, CANDIDATES))):
        open_page(tab, driver, *page)
        driver.shot(f"tree-{name}")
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


def _repair_the_planted_split(tab: TreeTab, driver: Driver) -> None:
    selection, inspector, notice = tab.selection, tab.inspector, tab.notice
    open_page(tab, driver, PROBLEMS)
    listed = inspector.problems.listed
    driver.check(listed and listed[0].kind is Kind.HURTS, "a harmful split heads the problems")
    click_row(driver, inspector.problems.table, 0)
    driver.check(DECOY in selection.tree.items_at(selection.node), "it is the planted one")
    driver.shot("tree-problems")

    open_page(tab, driver, NODE, CANDIDATES)
    page = inspector.candidates
    assert page.candidate_scores
    best = int(np.nanargmin(page.candidate_scores.changes[page.items]))
    click_row(driver, page.table, best)
    driver.shot("tree-candidates")
    driver.click(page.ask_button)
    driver.wait_idle()
    driver.check(DECOY not in selection.tree.items_at(selection.node), "the question is replaced")
    driver.check(notice.outcome and not notice.outcome.better, "those who chose it give no verdict")
    open_page(tab, driver, COMPARE)
    scene = tab.browser.canvas.scene
    driver.check(scene and selection.node in scene.flagged, "the diff marks the edited node")
    driver.shot("tree-diff")

    driver.click(notice.test_button)
    driver.wait_idle()
    driver.check(notice.outcome and notice.outcome.better, "unseen users gain, beyond chance")
    open_page(tab, driver, EDITS)
    click_row(driver, inspector.edits.table, 0)
    driver.check("better, beyond chance" in inspector.edits.result.text(), "the edit keeps that")
    driver.shot("tree-repaired")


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
