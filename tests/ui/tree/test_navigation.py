"""Getting around the drawing."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from tree_user import click_node, in_view

from recboot_gui.inspection.measures import Measure
from recboot_gui.selftest.tree import click_row, open_page
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui.tree.inspector import (
    CANDIDATES,
    NODE,
    SUMMARY,
)

Key = Qt.Key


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
    assert tab.selection.node == 2 and canvas.scene.layout.is_expanded(2)
    driver.key(canvas, Key.Key_Space)
    assert not canvas.scene.layout.is_expanded(2)
    driver.click(canvas, canvas.handle(2).center().toPoint())
    assert canvas.scene.layout.is_expanded(2)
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
    crumb.setFixedWidth(crumb.steps[0].width() + 60)
    driver.pause()
    shown = [step for step in crumb.steps if step.isVisible()]
    assert shown == [crumb.steps[0], crumb.steps[depth]]
    assert all(step.width() >= step.sizeHint().width() for step in shown)


def test_zooming_panning_depth_and_the_overview(tab, driver):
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
    overview, tree = tab.browser.overview, tab.selection.tree
    leaf = int(np.argmax(tree.users * (tree.first_child < 0)))
    driver.click(tab.browser.overview_button)
    driver.click(overview, overview.cell(leaf).center().toPoint())
    driver.click(tab.browser.overview_button)
    assert tab.selection.node == leaf and in_view(canvas, leaf)
    driver.click(tab.browser.fit_button)
    assert all(in_view(canvas, node) for node in range(len(tab.selection.tree)))


def test_finding_a_film_switching_trees_and_colours(tab, driver, workspace):
    workspace.select_model(1)
    driver.key(tab.browser.tree_box, Key.Key_Up)
    canvas, tree = tab.browser.canvas, workspace.model.trees[1]
    assert canvas.scene.tree is tree
    item = next(int(each) for each in tree.items[::-1, 0] if each >= 10)
    driver.type(tab.browser.find_box, f"film {item} {workspace.model.catalogue.years[item]}")
    driver.wait_idle()
    assert item in tree.items[list(canvas.scene.found), 0]
    assert tab.selection.node in canvas.scene.found and in_view(canvas, tab.selection.node)
    driver.key(tab.browser.colour_box, Key.Key_Down)
    assert canvas.scene.shading.measure is Measure.HELDOUT


def test_the_drawing_comes_back_centred_after_a_repair(tab, driver):
    canvas, page = tab.browser.canvas, tab.inspector.candidates
    driver.key(tab.browser.depth_box, Key.Key_Down)
    click_node(driver, tab.selection.tree.children(ROOT)[-1])
    open_page(tab, driver, NODE, CANDIDATES)
    click_row(
        driver, page.table, int(np.flatnonzero(page.items != page.candidate_scores.chosen)[0])
    )
    driver.click(page.ask_button)
    driver.wait_idle()
    open_page(tab, driver, NODE, SUMMARY)
    cards = [canvas.card(node) for node in canvas.scene.layout.nodes]
    left, right = min(card.left() for card in cards), max(card.right() for card in cards)
    assert left > 0 and left == pytest.approx(canvas.width() - right, abs=1)
