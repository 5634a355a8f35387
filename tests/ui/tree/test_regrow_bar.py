"""Changing depth, page size or familiarity in the tab."""

import pytest
from page_projects import rated_pages
from PySide6.QtCore import Qt

from recboot_gui.data.split import Split
from recboot_gui.training import train
from recboot_gui.training.registry import settings_for

UP, DOWN = Qt.Key.Key_Up, Qt.Key.Key_Down


@pytest.fixture
def project():
    return rated_pages()


@pytest.fixture
def slow(monkeypatch):
    """Depth 3 takes until it is cancelled."""
    real = train.regrown

    def regrown(model, data, monitor, **changes):
        if changes["depth"] == 3:
            monitor.cancelled.wait(30)
        return real(model, data, monitor, **changes)

    monkeypatch.setattr(train, "regrown", regrown)


def test_each_setting_regrows_redraws_and_can_be_undone(tab, driver, workspace):
    original, fields = workspace.model, tab.browser.growth.fields
    for name, value in (("depth", 3), ("page_size", 5), ("familiar", 0.05)):
        driver.key(fields[name].editor, UP)
        driver.wait_until(lambda n=name, v=value: getattr(workspace.model.settings, n) == v, name)
        assert tab.browser.canvas.scene.tree is workspace.model.trees[0]
    assert workspace.model.predictor is original.predictor
    assert tab.selection.tree.items.shape[1] == 5 and tab.selection.tree.depth[-1] == 3
    for _ in range(3):
        driver.click(tab.notice.undo_button)
    assert workspace.model is original
    assert [field.value() for field in fields.values()] == [2, 4, 0]


def test_a_newer_change_cancels_the_older_one(tab, driver, workspace, slow):
    original, depth = workspace.model, tab.browser.growth.fields["depth"]
    driver.key(depth.editor, UP)
    driver.wait_until(lambda: workspace.regrowing, "the first change")
    driver.key(depth.editor, UP)
    driver.wait_until(lambda: workspace.model is not original, "the second")
    assert workspace.model.settings.depth == 4 and workspace.last_change.before is original


def test_cancelling_or_going_back_leaves_the_model(tab, driver, workspace, slow):
    original, depth = workspace.model, tab.browser.growth.fields["depth"]
    for stop in (workspace.jobs.cancel, lambda: driver.key(depth.editor, DOWN)):
        driver.key(depth.editor, UP)
        driver.wait_until(lambda: workspace.regrowing, "the change")
        stop()
        driver.wait_idle()
        assert workspace.model is original and depth.value() == 2


def test_a_bad_value_is_named_and_training_is_left_alone(qtbot, tab, driver, workspace):
    growth = tab.browser.growth
    with qtbot.waitSignal(workspace.status_message) as told:
        driver.type(growth.fields["depth"].editor, "99")
    assert "“Depth” must be" in told.args[0] and not workspace.busy
    workspace.train(settings_for("paper", depth=3), Split())
    workspace.regrow(depth=1)
    assert not growth.isEnabled()
    driver.wait_idle()
    assert {name: field.value() for name, field in growth.fields.items()} == {"depth": 3}
