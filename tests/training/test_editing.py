from dataclasses import replace

import numpy as np
import pytest
from factories import questions_by_path

from recboot_gui.core.errors import DataError
from recboot_gui.data.ratings import Answer
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.questions.question_set import Title
from recboot_gui.storage.files import load_model, save_model
from recboot_gui.training.editing import apply_edit, revoke_edit
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import regrown, train_model
from recboot_gui.trees.edits import Action, Edit, lasting
from recboot_gui.trees.tree import ROOT, Stop

RARE = 57


@pytest.fixture(params=range(4), ids=["paper", "paper-3", "latent", "default-3"])
def model(request, project):
    return project.models[request.param]


def at(model, action, path, item=None):
    """Make an edit in the last tree."""
    index = len(model.trees) - 1
    route = model.trees[index].route(model.trees[index].find(path))
    return Edit(action, index, route, () if item is None else (item,))


def test_asking_another_item_regrows_below_it_and_nowhere_else(project, model):
    edited = apply_edit(model, project.data, at(model, Action.ASK, "U", RARE))
    before, after = questions_by_path(model.trees[-1]), questions_by_path(edited.trees[-1])
    assert after["U"] == RARE
    assert after["UU"] is not None
    assert all(after[path] == item for path, item in before.items() if not path.startswith("U"))
    assert edited.trees[:-1] == model.trees[:-1]


def test_an_edit_equals_training_with_it(project, model):
    edited = apply_edit(model, project.data, at(model, Action.ASK, "U", RARE))
    replayed = train_model(project.data, model.settings, edited.edits)
    assert replayed.fingerprint == edited.fingerprint
    np.testing.assert_array_equal(replayed.stats[-1].heldout_score, edited.stats[-1].heldout_score)


@pytest.mark.parametrize(("action", "item"), [(Action.ASK, RARE), (Action.PRUNE, None)])
def test_revoking_an_edit_restores_the_model(project, model, action, item):
    edit = at(model, action, "U", item)
    edited = apply_edit(model, project.data, edit)
    assert edited.fingerprint != model.fingerprint
    assert revoke_edit(edited, project.data, edit).fingerprint == model.fingerprint


def test_forcing_the_chosen_question_changes_nothing(project, model):
    edit = at(model, Action.ASK, "", int(model.trees[-1].items[ROOT, 0]))
    assert apply_edit(model, project.data, edit) is model


def test_pruning_and_growing(project, model):
    pruned = apply_edit(model, project.data, at(model, Action.PRUNE, "L")).trees[-1]
    assert pruned.stop[pruned.find("L")] == Stop.PRUNED
    tree = model.trees[-1]
    fullest = tree.path(np.argmax(tree.users * (tree.depth == model.settings.depth)))
    grown = apply_edit(model, project.data, at(model, Action.GROW, fullest)).trees[-1]
    assert grown.depth.max() == model.settings.depth + 1


def test_a_banned_item_is_never_asked(project, model):
    item = int(model.trees[0].items[ROOT, 0])
    edited = apply_edit(model, project.data, Edit(Action.BAN, items=(item,)))
    assert not any(item in tree.items[:, 0] for tree in edited.trees)
    if edited.policy.follow_up:
        assert item not in edited.policy.follow_up.questions((), len(model.catalogue))
    with pytest.raises(DataError, match="is banned"):
        apply_edit(edited, project.data, at(edited, Action.ASK, "", item))


def test_only_pins_and_bans_survive_retraining(project):
    model = project.model
    for action, path, item in (
        (Action.ASK, "U", RARE),
        (Action.PIN, "U", RARE),
        (Action.PRUNE, "L", None),
    ):
        model = apply_edit(model, project.data, at(model, action, path, item))
    settings = settings_for(preset="paper", depth=3)
    retrained = train_model(project.data, settings, lasting(model.edits, settings))
    questions = questions_by_path(retrained.trees[0])
    assert questions["U"] == RARE
    assert questions["L"] is not None


def test_impossible_edits_are_explained(project):
    model = project.model
    root = int(model.trees[0].items[ROOT, 0])
    with pytest.raises(DataError, match="already asked"):
        apply_edit(model, project.data, at(model, Action.ASK, "U", root))
    with pytest.raises(DataError, match="no longer in the tree"):
        apply_edit(model, project.data, Edit(Action.PRUNE, 0, ((Title((RARE,)), Answer.LIKE),)))


def test_a_pin_remembers_the_split_that_it_was_made_under(project):
    model, other = project.model, SplitRatings(project.ratings, Split(split_seed=7))
    pinned = apply_edit(model, project.data, at(model, Action.PIN, "", model.trees[0].items[0, 0]))
    retrained = train_model(other, model.settings, lasting(pinned.edits, model.settings))
    assert (model.seen, retrained.split, retrained.seen) == ((), other.split, (model.split,))


def test_a_hidden_item_is_still_asked_but_never_recommended(project, model):
    best = model.interview().recommend(1)
    item = model.catalogue.index(best[0])
    hidden = apply_edit(model, project.data, Edit(Action.HIDE, items=(item,)))
    assert hidden.trees == model.trees
    assert set(model.catalogue.ids) - set(hidden.interview().recommend(100)) == set(best)


def test_regrowing_equals_training_with_the_new_settings(project, model):
    grown = regrown(model, project.data, depth=2)
    trained = train_model(project.data, grown.settings)
    assert grown.fingerprint == trained.fingerprint != model.fingerprint
    np.testing.assert_array_equal(grown.stats[-1].heldout_score, trained.stats[-1].heldout_score)


def test_a_leaf_whose_users_get_their_own_pages_can_be_grown_by_hand(project):
    model = train_model(project.data, settings_for("pages", least_shared=1, min_users=2))
    tree = model.trees[0]
    path = tree.path(np.argmax(tree.users * (tree.stop == Stop.GAIN)))
    grown = apply_edit(model, project.data, at(model, Action.GROW, path)).trees[0]
    page = grown.questions[grown.find(path)]
    assert tree.is_leaf(tree.find(path)) and len(page.items) + page.slots == 5


def test_a_pin_gives_way_to_a_new_year_range_or_ban(project):
    settings = settings_for("pages", depth=2)
    model = train_model(project.data, settings)
    (tree,), years = model.trees, model.catalogue.years
    above, below = (tree.items_at(tree.find(path))[0] for path in ("1", "1L"))
    pin = at(model, Action.PIN, "1L", below)
    for item in (below, above):
        year = int(years[item])
        limit = {"year_from": year + 1} if year < years.max() else {"year_to": year - 1}
        for retrained in (
            train_model(project.data, replace(settings, **limit), [pin]),
            train_model(project.data, settings, [pin, Edit(Action.BAN, items=(item,))]),
        ):
            assert item not in retrained.trees[0].items
            assert pin not in retrained.edits
    assert train_model(project.data, settings, [pin]).edits == (pin,)


def test_edits_that_each_name_a_part_of_a_page_all_hold(project, tmp_path):
    model = train_model(project.data, settings_for("pages", depth=1, page_size=3))
    model = apply_edit(model, project.data, at(model, Action.ASK, "", RARE))
    node = model.trees[0].find("S")
    _, pinned, banned = model.trees[0].items_at(node)
    for edit in (at(model, Action.PIN, "S", pinned), Edit(Action.BAN, items=(banned,))):
        model = apply_edit(model, project.data, edit)
    assert model.trees[0].items_at(node)[:2] == (RARE, pinned)
    for each in (model, regrown(model, project.data, page_size=1)):
        save_model(each, tmp_path / "edited.recboot")
        assert load_model(tmp_path / "edited.recboot").edits == each.edits
