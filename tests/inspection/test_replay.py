"""Replays and comparisons go through the interview that a visitor gets."""

import numpy as np
import pytest
from factories import to_dense
from page_projects import logged_pages, rated_pages

from recboot_gui.data.ratings import Answer
from recboot_gui.data.split import Split
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.contrast import TreeDiff, contrast
from recboot_gui.inspection.replay import replay_taste, replay_user, user_changes_of
from recboot_gui.inspection.taste import read_taste
from recboot_gui.training.editing import apply_edit
from recboot_gui.training.train import regrown, train_model
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.tree import ROOT


@pytest.fixture(params=[0, 1, 2, 3, rated_pages, logged_pages])
def analysis(project, request):
    if callable(request.param):
        return TreeAnalysis(request.param().model, request.param().data, 0)
    return TreeAnalysis(project.models[request.param], project.data, 0)


def test_a_replay_is_the_public_interview_and_agrees_with_the_user_changes(analysis):
    model, people, user_changes = analysis.model, analysis.people, user_changes_of(analysis)
    ids, known = model.catalogue.ids, to_dense(people.answering)
    harm = -model.metric.better * user_changes.changes
    assert (np.diff(harm) <= 0).all() and user_changes.hurt == (harm > 0).sum()
    listed_out = to_dense(people.known)
    for place in (0, 10, len(harm) - 1):
        user = user_changes.users[place]
        steps, interview = replay_user(model, people, user).steps, model.interview()
        assert steps[-1].score - steps[0].score == pytest.approx(
            user_changes.changes[place], abs=1e-5
        )
        assert steps[1].opening == bool(analysis.tree.opening) and not steps[0].evidence.choices
        for choice, mark in steps[1].evidence.choices.items():
            if isinstance(choice, tuple):
                interview.tell(*choice)
            else:
                (interview.prefer if mark == Answer.LIKE else interview.avoid)(choice)
        for step in steps[1 + steps[1].opening :]:
            assert list(interview.questions) == [ids[item] for item in step.answers]
            for item, answer in step.answers.items():
                rating = known[user, item]
                assert answer == (2 if np.isnan(rating) else rating < model.scale.like_from)
                interview.answer(ids[item], answer.word)
            assert np.isnan(listed_out[user, [pick.item for pick in step.picks]]).all()
        assert not interview.questions


def test_a_typed_taste_is_read_as_meant(ratings):
    taste = read_taste("sci-fi\n Film 4, not film 2 ;-Comedy\n\nxyzzy,?", ratings.catalogue, True)
    assert [taste.answer(item) for item in (5, 4, 2, 3, 1)] == [0, 0, 1, 1, 2]
    assert (taste.topics, taste.titles) == ({"Sci-Fi": 0, "Comedy": 1}, [4, 2])
    assert [each.typed for each in taste.entries if not len(each.items)] == ["xyzzy", "?"]
    assert read_taste("not Film 2", ratings.catalogue, False).answer(2) is Answer.UNKNOWN


def test_a_taste_gets_its_own_list_with_its_topics_or_without():
    model = rated_pages().model
    taste = read_taste("Drama, Film 58", model.catalogue, True)
    for choose in (False, True):
        steps = replay_taste(model, taste, choose).steps
        assert (
            model.trees[0].path(model.trees[0].walk(steps[-1].evidence)).startswith("S") != choose
        )
        assert steps[-1].evidence.answers[58] is Answer.LIKE
        assert sum(pick.item % 3 == 1 for pick in steps[-1].picks) >= 8


def test_an_edit_moves_only_those_who_reach_it(project):
    before = project.models[0]
    tree = before.trees[0]
    after = apply_edit(before, project.data, Edit(Action.ASK, 0, tree.route(3), (57,)))
    analysis = TreeAnalysis(after, project.data, 0)
    found = contrast(analysis, before)
    changed = [analysis.tree.path(node) for node in np.flatnonzero(found.diff.changed)]
    assert changed[0] == "U" and all(path.startswith("U") for path in changed)
    assert (found.diff.added(3), found.diff.removed(3)) == ([57], list(tree.items_at(3)))
    back = contrast(TreeAnalysis(before, project.data, 0), after)
    assert back.verdict.change == -found.verdict.change != 0


def test_a_model_does_not_differ_from_itself_and_beats_a_shallower_one():
    project = rated_pages()
    analysis = TreeAnalysis(project.model, project.data, 0)
    same = contrast(analysis, project.model)
    assert not (same.diff.changed.any() or same.verdict.change)
    shallow = regrown(project.model, project.data, depth=1, page_size=1)
    assert contrast(analysis, shallow).verdict.change < 0
    changed = TreeDiff(shallow.trees[0], analysis.tree).changed
    assert changed[1] and not changed[ROOT]


def test_a_tree_with_an_opening_screen_is_compared_with_one_without(project):
    pages, paper = rated_pages().model, project.models[0]
    for model, other in ((pages, paper), (paper, pages)):
        found = contrast(TreeAnalysis(model, rated_pages().data, 0), other)
        assert found.diff.changed[ROOT] and (found.diff.twins[1:] < 0).all()


def test_models_of_two_splits_get_no_verdict(project):
    other = train_model(project.data_under(Split(split_seed=1)), project.models[0].settings)
    found = contrast(TreeAnalysis(project.models[0], project.data, 0), other)
    assert found.verdict is None and found.diff.other is other.trees[0]
