"""Files of `pages` models: the opening, slots, neighbours and originals, and older trees."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from page_projects import logged_pages, rated_pages
from storage.archives import MANIFEST, assert_same, pack, replaced, transcript, unpack
from storage.test_damage import ODD_VALUES, altered, opened, places_in, put, refusal, use

from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.storage import files
from recboot_gui.training.editing import apply_edit, revoke_edit
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import regrown, train_model
from recboot_gui.trees.edits import Action, Edit, lasting

FIXTURES = Path(__file__).parents[1] / "fixtures"
MEMBERS, OLD = unpack(FIXTURES / "version-3.recboot"), FIXTURES / "version-2.recboot"
TREE, NEAREST, ORIGINALS = "models/0/trees/0/", "models/0/belief/nearest/", "models/0/originals.npy"
OPENING = ("models", 0, "trees", 0, "opening")
MARKS = ("prefer", "Drama"), ("avoid", "Comedy")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.recboot"


def reopened(project, path):
    files.save_project(project, path)
    return files.load(path)


@pytest.mark.parametrize("make", [rated_pages, logged_pages])
def test_a_model_with_an_opening_comes_back_field_for_field(make, path):
    model = make().model
    assert model.trees[0].opening and model.trees[0].slots.any() and model.predictor.neighbours
    assert_same(reopened(make(), path), make())
    path.unlink()
    files.export_for_kiosk(model, path, KioskSettings())
    assert_same(files.load_model(path), model)


def test_a_visitor_with_topics_gets_the_same_visit_after_saving(path):
    project = rated_pages()
    again = reopened(project, path)
    assert transcript(again.model, marks=MARKS) == transcript(project.model, marks=MARKS)


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        (ORIGINALS, put(0, 10**6), "out of range"),
        (ORIGINALS, put(0, -1), "out of range"),
        (ORIGINALS, lambda array: array[:-1], "wrong shape"),
        (ORIGINALS, put([0, 1], [1, 0]), "originals is broken"),
        (ORIGINALS, put([0, 1], [1, 2]), "originals is broken"),
        (NEAREST + "items.npy", put((0, 0), len(MEMBERS[NEAREST + "items.npy"])), "out of range"),
        (NEAREST + "items.npy", put((0, 0), -2), "out of range"),
        (NEAREST + "items.npy", lambda array: array[1:], "wrong shape"),
        (NEAREST + "similarities.npy", lambda array: array[:, 1:].copy(), "wrong shape"),
        (NEAREST + "similarities.npy", put((0, 0), np.nan), "out of range"),
        (TREE + "pages/slots.npy", put(0, -1), "out of range"),
        (TREE + "pages/slots.npy", put(0, 9), "broken page"),
        (TREE + "pages/slots.npy", lambda array: array[1:], "wrong shape"),
        (TREE + "opening/votes.npy", lambda array: array[:, :, 1:].copy(), "wrong shape"),
        (TREE + "opening/votes.npy", put((0, 0, 0), np.inf), "out of range"),
        (TREE + "opening/shares.npy", put((0, 0, 0), 2), "out of range"),
    ],
)
def test_a_wrong_member_is_named(path, name, change, words):
    assert words in refusal(pack(MEMBERS | {name: change(MEMBERS[name])}, path))


@pytest.mark.parametrize(
    ("place", "value", "words"),
    [
        (OPENING, None, "not a whole tree"),
        ((*OPENING, "choices", 0), ..., "broken opening"),
        ((*OPENING, "choices", 0, "name"), "Drama", "broken opening"),
        ((*OPENING, "skip_share"), 2, "out of range"),
    ],
)
def test_a_wrong_opening_is_named(path, place, value, words):
    manifest = replaced(MEMBERS[MANIFEST], place, value)
    assert words in refusal(pack(MEMBERS | {MANIFEST: manifest}, path))


def test_an_opening_is_refused_in_a_model_of_another_method(project, path):
    donor = train_model(project.data, settings_for("pages", page_size=1, depth=1))
    files.save_model(replace(project.model, trees=donor.trees, stats=donor.stats), path)
    assert "opening that its preset lacks" in refusal(path)


def test_an_altered_file_is_refused_or_works(path):
    arrays = [name for name in MEMBERS if name.startswith("models/")]
    arrays = [name for name in arrays if "topic_clues" not in name or "clues/0/" in name]
    places = [place for place in places_in(MEMBERS[MANIFEST]) if place[0] == "models"]
    outcomes = Counter()
    for seed in range(160):
        random = np.random.default_rng(seed)
        name, place, value = (
            own[random.integers(len(own))] for own in (arrays, places, ODD_VALUES)
        )
        with np.errstate(all="ignore"):
            change = {name: altered(MEMBERS[name], random)}
            change = change if seed % 3 else {MANIFEST: replaced(MEMBERS[MANIFEST], place, value)}
            if project := opened(pack(MEMBERS | change, path)):
                use(project)
                topics = project.model.interview().topics
                transcript(project.model, marks=zip(("prefer", "avoid"), topics, strict=False))
        outcomes[bool(project)] += 1
    assert min(outcomes[True], outcomes[False]) >= 20


@pytest.fixture(scope="module")
def old():
    return files.load(OLD)


def page(model, path):
    return model.trees[0].items_at(model.trees[0].find(path))


def test_a_version_2_tree_is_the_branch_of_those_who_skip(old):
    members, (tree,), (stats,) = unpack(OLD), old.model.trees, old.model.stats
    nodes = [node for node in range(len(tree)) if tree.path(node).startswith("S")]
    kept = {"question": tree.items[:, 0], "users": tree.users, "gain": tree.gain}
    for name, values in (kept | {"stats/heldout_rmse": stats.heldout_score}).items():
        np.testing.assert_array_equal(values[nodes], members[f"models/2/trees/0/{name}.npy"])
    paths = {edit.action: edit.path for edit in old.model.edits if edit.action.has_node}
    assert paths == {Action.ASK: "SU", Action.PIN: "", Action.PRUNE: "SL"}


def test_those_who_choose_in_a_version_2_model_get_its_pins_and_a_whole_interview(old):
    found = transcript(old.model, marks=MARKS)
    assert found["questions"][:3] == ["i4", "i2", "i7"] and "i1" not in found["questions"]
    assert len(set(found["questions"])) == 11 and len(found["recommended"]) == 5


@pytest.mark.parametrize("name", ["version-1.recboot", "version-2.recboot"])
def test_an_older_project_can_be_saved_again(name, path):
    project = files.load(FIXTURES / name)
    assert_same(reopened(project, path).models, project.models)


@pytest.mark.parametrize(
    ("action", "at", "items"),
    [
        (Action.ASK, "SD", (30,)),
        (Action.ASK, "1L", (30,)),
        (Action.ASK, "", (30,)),
        (Action.GROW, "SL", ()),
        (Action.PRUNE, "SD", ()),
        (Action.BAN, "", (2,)),
    ],
)
def test_a_version_2_model_can_be_edited_and_saved(old, path, action, at, items):
    (tree,) = old.model.trees
    edit = Edit(action, 0, tree.route(tree.find(at)), items)
    edited = apply_edit(old.model, old.data, edit)
    assert edited.fingerprint != old.model.fingerprint
    for model in edited, revoke_edit(edited, old.data, edit):
        assert_same(reopened(old.with_current(model), path).model, model)


def test_growing_a_version_2_model_again_learns_its_groups_and_keeps_its_edits(old, path):
    deeper, settings = regrown(old.model, old.data, depth=4), old.model.settings
    assert page(deeper, "SU")[0] == 31 and not page(deeper, "SL")
    for model in deeper, train_model(old.data, settings, lasting(old.model.edits, settings)):
        (tree,) = model.trees
        assert tree.users[list(tree.children(0))].all()
        assert {page(model, group) for group in tree.opening.letters} == {(4, 2, 7)}
        assert_same(reopened(old.with_current(model), path).model, model)
