import numpy as np
import pytest
from factories import to_dense
from page_projects import logged_pages, rated_pages

from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.candidates import candidates_at, looked_up, replacing
from recboot_gui.inspection.lists import replaceable
from recboot_gui.questions.evidence import NO_ITEM
from recboot_gui.questions.question_set import Title
from recboot_gui.training.editing import apply_edit
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.tree import ROOT


@pytest.mark.parametrize(("model", "index"), [(0, 0), (1, 1), (2, 0), (3, 2)])
def test_the_gains_are_those_that_growing_and_editing_find(project, model, index):
    analysis = TreeAnalysis(project.models[model], project.data, index)
    node = analysis.tree.find("U")
    candidate_scores = candidates_at(analysis, node)
    assert candidate_scores.gains[candidate_scores.chosen] == pytest.approx(
        analysis.tree.gain[node], rel=1e-3
    )
    assert analysis.tree.items[ROOT, 0] not in candidate_scores.items
    if model != 1:  # A paper ensemble draws its questions.
        assert candidate_scores.ranked[0] == candidate_scores.chosen
    for item in candidate_scores.ranked[[0, 3, 20]].tolist():
        edit = Edit(Action.ASK, index, analysis.tree.route(node), (item,))
        edited = TreeAnalysis(apply_edit(analysis.model, project.data, edit), project.data, index)
        really = edited.of_split(node).after - analysis.of_split(node).after
        assert candidate_scores.changes[item] == pytest.approx(really, abs=1e-6)
        assert candidate_scores.answers(item) == tuple(
            edited.tree.users[edited.tree.children(node)]
        )


def test_popularity_and_coverage_are_counted_in_the_node(project):
    analysis = TreeAnalysis(project.model, project.data, 0)
    rated = ~np.isnan(to_dense(project.data.training)[analysis.trained.users(1)])
    stats = candidates_at(analysis, 1).stats
    assert stats.popularity.tolist() == rated.sum(axis=0).tolist()
    assert stats.coverage.tolist() == ((rated.sum(axis=1) - 1) @ rated).tolist()


def test_a_film_outside_the_pool_can_be_looked_up(project):
    model = train_model(project.data, settings_for("latent", depth=2, pool_size=5))
    candidate_scores = candidates_at(TreeAnalysis(model, project.data, 0), ROOT)
    assert len(candidate_scores.items) == 5
    found = looked_up(candidate_scores, "film 57")
    assert found.gains[57] > 0 and np.isfinite(found.changes[57])
    assert 57 in found.items and 57 not in found.ranked


@pytest.mark.parametrize("preset", ["paper", "latent"])
def test_a_node_that_nobody_reaches_can_be_inspected(project, preset):
    route = tuple((Title((59 - k,)), 1) for k in range(6))
    model = train_model(
        project.data, settings_for(preset=preset, depth=2), [Edit(Action.PRUNE, 0, route)]
    )
    analysis = TreeAnalysis(model, project.data, 0)
    node = analysis.tree.find("DDDDDD")
    assert analysis.tree.users[node] == 0
    candidate_scores = looked_up(candidates_at(analysis, node), "jerry")
    assert 0 in candidate_scores.items
    assert np.isnan(candidate_scores.changes).all()


def after_asking(analysis, node, page):
    edit = Edit(Action.ASK, 0, analysis.tree.route(node), page)
    return TreeAnalysis(apply_edit(analysis.model, analysis.data, edit), analysis.data, 0)


@pytest.mark.parametrize("make", [rated_pages, logged_pages])
@pytest.mark.parametrize("path", ["S", "1", None])  # None is a group's second page.
def test_a_candidate_is_tried_in_the_place_of_one_title_of_a_page(make, path):
    analysis = TreeAnalysis(make().model, make().data, 0)
    tree = analysis.tree
    node = tree.find(path) if path else int(np.flatnonzero(tree.slots * tree.pages_above)[0])
    first, _, *rest = asked = analysis.tree.items_at(node)
    candidate_scores = replacing(candidates_at(analysis, node), asked[1])
    assert not candidate_scores.changes[list(asked)].any()
    item = next(each for each in candidate_scores.ranked.tolist() if each not in asked)
    assert candidate_scores.page_with(item) == (first, item, *rest)
    if not analysis.tree.slots[node]:  # An edit fills the slots anew, and a trial does not.
        edited = after_asking(analysis, node, candidate_scores.page_with(item))
        assert candidate_scores.changes[item] == pytest.approx(
            edited.of_split(node).after - analysis.of_split(node).after, abs=1e-6
        )


def test_a_candidate_may_take_a_slot_or_go_on_every_first_page():
    analysis = TreeAnalysis(rated_pages().model, rated_pages().data, 0)
    asked = analysis.tree.items_at(1)
    assert replaceable(analysis.model, 0, 1) == [*asked, NO_ITEM]
    page = replacing(candidates_at(analysis, 1), NO_ITEM).page_with(50)
    assert page == (*asked, 50) and after_asking(analysis, 1, page).tree.slots[1] == 1

    for count, item in enumerate((50, 51), start=1):
        candidate_scores = candidates_at(analysis, ROOT)
        assert np.isfinite(candidate_scores.changes[candidate_scores.ranked[0]])
        analysis = after_asking(analysis, ROOT, candidate_scores.page_with(item))
        assert analysis.tree.asks_everyone(ROOT, (50, 51)[:count])
    assert replaceable(analysis.model, 0, ROOT) == [NO_ITEM, 50, 51]
    assert 50 not in replaceable(analysis.model, 0, 1)
