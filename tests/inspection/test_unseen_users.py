"""An edit is judged by users who had no part in choosing it, and its result stays with it."""

from dataclasses import replace

import numpy as np
import pytest
from page_projects import rated_pages

from recboot_gui.data.split import Role
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.candidates import candidates_at
from recboot_gui.inspection.contrast import contrast
from recboot_gui.inspection.differences import Difference
from recboot_gui.inspection.edit_outcome import edit_outcome, saved_outcome, with_result
from recboot_gui.inspection.problems import Kind, find_problems
from recboot_gui.interview.metrics import NDCG, RMSE
from recboot_gui.selftest.planted_split import DECOY, SETTINGS, planted_project
from recboot_gui.training.editing import apply_edit
from recboot_gui.training.train import train_model
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.tree import ROOT


@pytest.fixture(scope="module", params=[1, 2, 3])
def repair(request):
    """The planted model's analysis, the edit that asks the best candidate, and the edited model."""
    data = planted_project(request.param).data
    analysis = TreeAnalysis(train_model(data, SETTINGS), data, 0)
    edit = Edit(Action.ASK, items=(int(np.nanargmin(candidates_at(analysis, ROOT).changes)),))
    return analysis, edit, apply_edit(analysis.model, data, edit)


def test_the_planted_split_has_the_most_to_gain(repair):
    analysis, _, _ = repair
    first = find_problems(analysis).problems[0]
    assert (first.kind, analysis.tree.items_at(first.node)) == (Kind.HURTS, (DECOY,))
    assert first.gain == pytest.approx(analysis.of_split(ROOT).change)


def test_only_unseen_users_call_the_repair_better(repair):
    analysis, edit, edited = repair
    before, data = analysis.model, analysis.data
    assert edit_outcome(before, edited, data, edit, unseen=True).better
    after = TreeAnalysis(edited, data, 0)
    for found in (edit_outcome(before, edited, data, edit), contrast(after, before).verdict):
        assert found.high < 0 and not found.better
    # The same tree earns its verdicts if nobody looked at these users to choose it.
    blind = TreeAnalysis(replace(edited, edits=(edit,)), data, 0)
    assert blind.of_split(ROOT).better and not after.of_split(ROOT).better
    branches = after.tree.children(ROOT)
    assert any(blind.from_parent(node).better for node in branches)
    assert not any(after.from_parent(node).better for node in branches)


def test_the_unseen_users_are_neither_trained_on_nor_shown(project):
    people = TreeAnalysis(project.model, project.data, 0, unseen=True).people
    roles = dict(zip(project.ratings.user_ids, project.data.roles, strict=True))
    assert {roles[user] for user in people.scored.user_ids} == {Role.UNSEEN}


def test_an_edit_takes_no_verdict_from_the_splits_that_it_did_not_choose():
    project = rated_pages()
    tree = project.model.trees[0]
    for node, chosen in ((1, [1]), (ROOT, list(tree.children(ROOT)))):
        edited = apply_edit(
            project.model, project.data, Edit(Action.ASK, 0, tree.route(node), (50,))
        )
        analysis = TreeAnalysis(edited, project.data, 0)
        splits = analysis.tree.splits.tolist()
        assert [each for each in splits if analysis.of_split(each).biased] == chosen


@pytest.mark.parametrize(("metric", "sign"), [(RMSE, -1), (NDCG, 1)])
def test_an_interval_that_prints_as_touching_zero_is_within_chance(metric, sign):
    def ending_at(near):
        return Difference(metric, 99, 1, 1 + sign * 0.001, *sorted([sign * 0.002, sign * near]))

    assert ending_at(0.00006).better and not ending_at(0.00004).better


def test_a_result_of_too_few_users_is_not_kept(project):
    edit = Edit(Action.PRUNE)
    model = apply_edit(project.model, project.data, edit)
    model = with_result(model, edit, Difference(RMSE, 3, 1.0, 0.9), model.fingerprint)
    assert saved_outcome(model, model.edits[0]) is None
