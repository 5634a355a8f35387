"""Testing an edit on the unseen users, through the tab's buttons."""

from tree_user import click_node, press

from recboot_gui.inspection.edit_outcome import saved_outcome
from recboot_gui.selftest.tree import click_row, open_page
from recboot_gui.storage.files import load, save_project
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.ui import text
from recboot_gui.ui.tree import formatting
from recboot_gui.ui.tree.inspector import EDITS


def results(tab, driver):
    open_page(tab, driver, EDITS)
    table = tab.inspector.edits.table.model()
    return [table.index(row, 2).data() for row in range(table.rowCount())]


def reopened(workspace, path):
    save_project(workspace.project, path)
    return load(path)


def test_a_result_is_shown_and_saved_only_for_its_own_model(tab, driver, workspace, tmp_path):
    workspace.select_model(0)
    press(driver, Action.PRUNE)
    on_validation = tab.notice.outcome
    assert "No verdict" in tab.notice.message.text()
    assert results(tab, driver) == ["Not tested"]
    driver.click(tab.notice.test_button)
    driver.wait_idle()
    outcome, (shown,) = tab.notice.outcome, results(tab, driver)
    told = formatting.outcome(outcome, who="unseen user")
    assert told in tab.notice.message.text().replace("\n", " ")
    assert (
        outcome.before != on_validation.before and not tab.inspector.edits.test_button.isVisible()
    )
    assert shown.startswith(text.number(outcome.change, 4, signed=True))
    tested = reopened(workspace, tmp_path / "tested.recboot")

    workspace.edit(Edit(Action.BAN, items=(57,)))
    driver.wait_idle()
    assert results(tab, driver) == ["Not tested"] * 2
    later = reopened(workspace, tmp_path / "later.recboot").model
    assert [each.result for each in later.edits] == [None, None]
    for _ in range(2):
        driver.click(tab.notice.undo_button)
        assert not tab.notice.test_button.isVisible()
    driver.click(tab.notice.redo_button)
    assert results(tab, driver) == [shown]

    workspace.open_project(tested)
    assert saved_outcome(workspace.model, workspace.model.edits[0]) == outcome
    assert results(tab, driver) == [shown] and not tab.inspector.edits.test_button.isVisible()
    click_row(driver, tab.inspector.edits.table, 0)
    assert tab.inspector.edits.result.text() == told


def test_an_edit_can_still_be_tested_after_a_pin(tab, driver, workspace):
    workspace.select_model(0)
    click_node(driver, 3)
    press(driver, Action.PRUNE)
    click_node(driver, 0)
    press(driver, Action.PIN)
    open_page(tab, driver, EDITS)
    driver.click(tab.inspector.edits.test_button)
    driver.wait_idle()
    pruned, pinned = results(tab, driver)
    assert pruned != "Not tested" == pinned
    driver.click(tab.notice.undo_button)
    assert results(tab, driver) == [pruned]
