from dataclasses import replace

import pytest
from page_projects import rated_pages
from visit_files import visit, write

from recboot_gui.data.reading.visit_files import read_visit_files
from recboot_gui.inspection.node_visits import visits_by_node, visits_by_place
from recboot_gui.kiosk.version import version_of
from recboot_gui.training.editing import apply_edit
from recboot_gui.trees.edits import Action, Edit


@pytest.fixture
def model():
    return rated_pages().model


@pytest.fixture
def places(model, tmp_path):
    """In group 1 one visitor leaves, one presses Finish, and one goes on. One leaves group 2."""
    tree, ids = model.trees[0], model.catalogue.ids

    def at(path):
        return {"path": path, "page": tuple(ids[k] for k in tree.questions[tree.find(path)].items)}

    start, below = ("topics", 0, {}), {"path": tree.path(tree.children(tree.find("1"))[0])}
    journeys = [
        [start],
        [start, (1, 1, at("1")), (1, 1, at("1"))],
        [start, (1, 1, at("1")), ("list", 1, {"path": "1"})],
        [start, (1, 1, at("1")), ("blind test", 1, below)],
        [start, (1, 1, at("2"))],
    ]
    visits = (visit(str(k), *own, version=version_of(model)) for k, own in enumerate(journeys))
    return visits_by_place(read_visit_files([write(tmp_path / "talk.visits", *visits)]))


def counted(places, model):
    tree, found = model.trees[0], visits_by_node(places, model, version_of(model))
    return {tree.path(k): (found.reached[k], found.gave_up[k]) for k in found.reached.nonzero()[0]}


def test_only_those_who_left_without_their_list_gave_up(places, model):
    found = counted(places, model)
    assert [found.pop(path) for path in ("", "1", "2")] == [(5, 1), (3, 1), (1, 1)]
    assert list(found.values()) == [(1, 0)]


@pytest.mark.parametrize("action", [Action.ASK, Action.PRUNE])
def test_an_edit_clears_its_own_node_and_no_other(places, model, action):
    tree = model.trees[0]
    node = tree.find("1")
    other = next(k for k in range(len(model.catalogue)) if k not in tree.items_around(node))
    edit = Edit(action, 0, tree.route(node), (other,) if action is Action.ASK else ())
    edited = apply_edit(model, rated_pages().data, edit)
    assert counted(places, edited) == {"": (5, 1), "2": (1, 1)}


def test_another_version_with_the_same_tree_keeps_every_figure(places, model):
    other = replace(model, settings=replace(model.settings, seed=7))
    assert version_of(other) != version_of(model)
    assert counted(places, other) == counted(places, model)


def test_a_page_that_lost_everyone_leaves_nothing_on_the_leaf_that_replaces_it(places, model):
    tree = model.trees[0]
    edit = Edit(Action.PRUNE, 0, tree.route(tree.find("2")))
    found = counted(places, apply_edit(model, rated_pages().data, edit))
    assert found == {path: own for path, own in counted(places, model).items() if path != "2"}


def test_visits_to_other_titles_are_on_no_node(places, model):
    ids = tuple(f"book {each}" for each in model.catalogue.ids)
    assert counted(places, replace(model, catalogue=replace(model.catalogue, ids=ids))) == {}


def test_an_ensembles_page_is_found_in_its_first_tree(project, tmp_path):
    model = project.models[3]
    page = tuple(model.catalogue.ids[tree.questions[0].items[0]] for tree in model.trees)
    path = write(tmp_path / "old.visits", visit("ann", (1, 0, {"page": page})))
    assert counted(visits_by_place(read_visit_files([path])), model) == {"": (1, 1)}
