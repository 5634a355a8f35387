"""Edits of a tree whose root is the opening screen. Each result must also open from a file."""

from dataclasses import replace

import pytest
from factories import fan_ratings, with_attributes
from storage.archives import assert_same

from recboot_gui.api.by_hand import pinned
from recboot_gui.core.errors import DataError
from recboot_gui.project.project import Project
from recboot_gui.storage.files import load_model, save_model
from recboot_gui.training.editing import apply_edit, revoke_edit
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import regrown, train_model
from recboot_gui.trees.edits import Action, Edit, lasting


@pytest.fixture(scope="module")
def data():
    return Project.of(with_attributes(fan_ratings())).data


@pytest.fixture(scope="module")
def model(data):
    return train_model(data, settings_for("pages", depth=2))


@pytest.fixture
def checked(tmp_path):
    def checked(model):
        save_model(model, tmp_path / "model.recboot")
        assert_same(load_model(tmp_path / "model.recboot"), model)
        return model

    return checked


def edited(model, data, action, path, *items):
    tree = model.trees[0]
    return apply_edit(model, data, Edit(action, 0, tree.route(tree.find(path)), items))


def page(model, path):
    return model.trees[0].items_at(model.trees[0].find(path))


def retrained(model, data, **changes):
    settings = replace(model.settings, **changes)
    return train_model(data, settings, lasting(model.edits, settings))


def test_asking_at_the_opening_changes_every_first_page_until_it_is_revoked(model, data, checked):
    asked = checked(edited(model, data, Action.ASK, "", 58, 59))
    assert {page(asked, path)[:2] for path in asked.trees[0].opening.letters} == {(58, 59)}
    assert revoke_edit(asked, data, asked.edits[0]).fingerprint == model.fingerprint


def test_an_edit_in_one_group_leaves_the_others_and_equals_training_with_it(model, data, checked):
    asked = checked(edited(model, data, Action.ASK, "2", 59))
    assert page(asked, "2")[0] == 59
    assert all(page(asked, path) == page(model, path) for path in ("1", "1L", "S", "SU"))
    assert train_model(data, model.settings, asked.edits).fingerprint == asked.fingerprint


def test_a_first_page_keeps_the_titles_that_were_set_for_everyone(model, data, checked):
    asked = edited(model, data, Action.ASK, "", 56, 57, 58)
    assert page(checked(edited(asked, data, Action.ASK, "1", 50, 51)), "1") == (56, 57, 58, 50, 51)
    with pytest.raises(DataError, match="no room"):
        edited(asked, data, Action.ASK, "1", 50, 51, 52)
    with pytest.raises(DataError, match="set for everyone"):
        edited(asked, data, Action.PRUNE, "1")


def test_only_titles_on_every_first_page_can_be_pinned_at_the_opening(model, data):
    for items in (), (59,):
        with pytest.raises(DataError, match="can be pinned"):
            edited(model, data, Action.PIN, "", *items)


def test_a_pruned_opening_stays_pruned_in_a_file_and_can_be_grown_again(model, data, checked):
    pruned = checked(edited(model, data, Action.PRUNE, ""))
    assert len(pruned.trees[0]) == 1 and len(pruned.interview().questions) == 5
    assert checked(edited(pruned, data, Action.GROW, "")).fingerprint == model.fingerprint


def test_smaller_pages_drop_the_pins_that_no_longer_fit(model, data, checked):
    both = pinned(model, data, {"": ["i58", "i59"], "1": ["i57"]})
    assert page(checked(retrained(both, data, page_size=3)), "1") == (58, 59, 57)
    for smaller in retrained(both, data, page_size=2), regrown(both, data, page_size=2):
        assert page(checked(smaller), "1") == (58, 59)


@pytest.mark.parametrize("path", ["2L", "SL"])
def test_a_pin_below_the_root_outlives_retraining_with_the_pages_above_it(
    model, data, checked, path
):
    before = pinned(model, data, {path: "i59"})
    after = checked(retrained(before, data, seed=5, depth=3))
    assert page(after, path)[0] == 59 and page(after, path[0]) == page(before, path[0])
    assert [edit.path for edit in after.edits] == [path]
    if path[0] != "S":
        assert_same(after.trees[0].opening, before.trees[0].opening)


def test_a_pin_among_the_skippers_does_not_hold_the_groups(model, data, checked):
    after = checked(retrained(pinned(model, data, {"SL": "i59"}), data, attributes="club"))
    assert ("club", "Drama") in after.trees[0].opening.choices and page(after, "SL")[0] == 59


def test_a_path_without_a_group_pins_that_node_in_each(model, data, checked):
    after = checked(retrained(pinned(model, data, {"U": "i59"}), data))
    assert {page(after, group + "U")[0] for group in after.trees[0].opening.letters} == {59}


def test_a_ban_lifts_a_pin_of_the_same_title_under_another_id(model, data, checked):
    originals = model.originals.copy()
    originals[58] = 59
    twins = pinned(replace(model, originals=originals), data, "i59")
    banned = checked(apply_edit(twins, data, Edit(Action.BAN, items=(58,))))
    assert 59 not in banned.trees[0].items and [e.items for e in banned.edits] == [(58,)]
