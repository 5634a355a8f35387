from threading import Event

import numpy as np
import pytest
from factories import to_dense
from page_projects import logged_pages, rated_pages

from recboot_gui.core.progress import Cancelled, Monitor
from recboot_gui.inspection.candidates import contest_at, looked_up, replacing, win_shares
from recboot_gui.inspection.probe import Probe
from recboot_gui.questions.question_set import Title
from recboot_gui.training.editing import apply_edit
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.tree import ROOT


@pytest.mark.parametrize(("model", "index"), [(0, 0), (1, 1), (2, 0), (3, 2)])
def test_the_gains_are_those_that_growing_and_editing_find(project, model, index):
    probe = Probe(project.models[model], project.data, index)
    node = probe.tree.find("U")
    contest = contest_at(probe, node)
    assert contest.gains[contest.chosen] == pytest.approx(probe.tree.gain[node], rel=1e-3)
    assert probe.tree.items[ROOT, 0] not in contest.items
    if model != 1:  # A paper ensemble draws its questions.
        assert contest.ranked[0] == contest.chosen
    for item in contest.ranked[[0, 3, 20]].tolist():
        edit = Edit(Action.ASK, index, probe.tree.route(node), (item,))
        edited = Probe(apply_edit(probe.model, project.data, edit), project.data, index)
        really = edited.of_split(node).change
        assert contest.changes[item] == pytest.approx(really, abs=1e-6)
        assert contest.answers(item) == tuple(edited.tree.users[edited.tree.children(node)])


def test_popularity_and_coverage_are_counted_in_the_node(project):
    probe = Probe(project.model, project.data, 0)
    rated = ~np.isnan(to_dense(project.data.training)[probe.trained.users(1)])
    stats = contest_at(probe, 1).stats
    assert stats.popularity.tolist() == rated.sum(axis=0).tolist()
    assert stats.coverage.tolist() == ((rated.sum(axis=1) - 1) @ rated).tolist()


def test_a_film_outside_the_pool_can_be_looked_up(project):
    model = train_model(project.data, settings_for(depth=2, pool_size=5))
    contest = contest_at(Probe(model, project.data, 0), ROOT)
    assert len(contest.items) == 5
    found = looked_up(contest, "film 57")
    assert found.gains[57] > 0 and np.isfinite(found.changes[57])
    assert 57 in found.items and 57 not in found.ranked


@pytest.mark.parametrize("model", [0, 2])
def test_resampling_shares_the_wins_among_the_leaders(project, model):
    contest = contest_at(Probe(project.models[model], project.data, 0), ROOT)
    wins = win_shares(contest, rounds=30)
    assert np.nansum(wins) == pytest.approx(1)
    assert 0 < wins[contest.chosen] < 1
    assert wins[contest.ranked[:10]].sum() > 0.7
    cancelled = Event()
    with pytest.raises(Cancelled):
        win_shares(contest, Monitor(lambda *_: cancelled.set(), cancelled=cancelled))


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_a_node_that_nobody_reaches_can_be_inspected(project, preset):
    route = tuple((Title(59 - k), 1) for k in range(6))
    model = train_model(
        project.data, settings_for(preset=preset, depth=2), [Edit(Action.PRUNE, 0, route)]
    )
    probe = Probe(model, project.data, 0)
    node = probe.tree.find("DDDDDD")
    assert probe.tree.users[node] == 0
    contest = looked_up(contest_at(probe, node), "jerry")
    assert 0 in contest.items
    assert np.isnan(contest.changes).all()


@pytest.mark.parametrize("make", [rated_pages, logged_pages])
def test_a_candidate_is_tried_in_the_place_of_one_title_of_a_page(make):
    project = make()
    probe = Probe(project.model, project.data, 0)
    node = max(probe.tree.children(ROOT), key=probe.tree.users.__getitem__)
    asked = probe.tree.items_at(node)
    contest = replacing(contest_at(probe, node), asked[2])
    assert contest.changes[list(asked)] == pytest.approx(probe.of_split(node).change, abs=1e-6)
    item = next(each for each in contest.ranked.tolist() if each not in asked)
    assert contest.page_with(item) == (*asked[:2], item, asked[3])
    edit = Edit(Action.ASK, 0, probe.tree.route(node), contest.page_with(item))
    edited = Probe(apply_edit(probe.model, project.data, edit), project.data, 0)
    assert contest.changes[item] == pytest.approx(edited.of_split(node).change, abs=1e-6)
