"""The tab's part of the self-test."""

from recboot_gui.selftest.tree import look_around, tour


def test_the_tour_repairs_the_planted_split_and_leaves_the_project_as_it_was(
    tab, driver, workspace
):
    before = workspace.project
    tour(tab, driver)
    assert workspace.project is before and not workspace.unsaved


def test_the_tour_looks_around_an_ensemble(tab, driver, workspace):
    workspace.select_model(3)
    look_around(tab, driver)
