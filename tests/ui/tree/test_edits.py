"""Editing a tree through the tab's buttons."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from tree_user import click_node, in_view, press

from recboot_gui.selftest.tree import click_row, open_page
from recboot_gui.trees.edits import Action
from recboot_gui.trees.tree import ROOT, Stop
from recboot_gui.ui.tree.inspector import (
    CANDIDATES,
    EDITS,
    NODE,
)


@pytest.mark.parametrize("model", [1, 2])
def test_replacing_a_question_and_undoing_it(tab, driver, workspace, model):
    workspace.select_model(model)
    original, page = workspace.model, tab.inspector.candidates
    click_node(driver, 3)
    press(driver, Action.ASK)
    assert page.item == original.trees[0].items[3, 0]
    assert not page.ask_button.isEnabled()
    workspace.edit(tab.selection.edit_here(Action.ASK, page.item))
    driver.wait_idle()
    assert workspace.model is original and not workspace.can_undo

    driver.type(page.search, "film 57")
    click_row(driver, page.table, int(np.flatnonzero(page.items == 57)[0]))
    driver.click(page.ask_button)
    driver.wait_idle()
    edited = workspace.model
    assert edited.trees[0].items[3, 0] == 57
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
    assert tab.inspector.summary.reason.text().startswith("It was pruned by hand. Later")
    press(driver, Action.GROW)
    assert not workspace.model.trees[0].is_leaf(3)
    assert all(in_view(tab.browser.canvas, node) for node in tab.selection.tree.children(3))


def test_bans_and_pins_are_listed_and_can_be_lifted(tab, driver, workspace):
    original, edits = workspace.model, tab.inspector.edits
    banned = original.trees[0].items[ROOT, 0]
    press(driver, Action.BAN)
    assert banned not in workspace.model.trees[0].items[:, 0]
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
