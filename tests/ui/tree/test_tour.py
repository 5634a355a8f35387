"""The tab's part of the self-test."""

import pytest

from recboot_gui.selftest.tree import tour


@pytest.mark.parametrize("model", [0, 3])
def test_the_tour_passes(tab, driver, workspace, model):
    workspace.select_model(model)
    before = workspace.model
    tour(tab, driver)
    assert workspace.model is before
