from dataclasses import replace

import numpy as np
import pytest
from factories import to_dense
from page_projects import logged_pages, rated_pages

from recboot_gui.core.progress import SILENT
from recboot_gui.data.split import Split
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.edit_outcome import edit_outcome
from recboot_gui.inspection.measures import Measure, measures_of, shade
from recboot_gui.inspection.node_report import report_on
from recboot_gui.inspection.predictions import picks_at, trace_of
from recboot_gui.inspection.problems import Kind, find_problems
from recboot_gui.interview.metrics import FOUND, RMSE
from recboot_gui.questions.question_set import Title
from recboot_gui.system.parallel import Workers
from recboot_gui.training.editing import apply_edit
from recboot_gui.training.measuring import measured
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.small_groups import pooled
from recboot_gui.trees.tree import ROOT


@pytest.fixture(params=[(0, 0), (1, 2), (2, 0), (3, 1)], ids=str)
def analysis(project, request):
    model, index = request.param
    return TreeAnalysis(project.models[model], project.data, index)


def reaching(table, route):
    answers = np.where(np.isnan(table), 2, np.where(table >= 4, 0, 1))
    return np.all(
        [answers[:, title.items[0]] == answer for title, answer in route] or [table[:, 0] != -1], 0
    )


def test_report_agrees_with_the_model(analysis):
    stats = analysis.model.stats[analysis.index]
    for node in analysis.tree.children(ROOT):
        report = report_on(analysis, node)
        assert report.from_parent.change == pytest.approx(stats.change[node], abs=1e-6)
        assert report.of_split.before == pytest.approx(stats.heldout_score[node])


def test_trace_shows_raw_means_and_how_they_become_the_prediction(analysis):
    table, node, item = to_dense(analysis.data.training), analysis.tree.find("UL"), 7
    trace = trace_of(analysis.model, analysis.index, node, item, analysis)
    for step, each in enumerate(trace.nodes):
        own = table[reaching(table, analysis.tree.route(each)), item]
        own = own[~np.isnan(own)]
        assert trace.counts[step] == len(own)
        assert trace.means[step] * len(own) == pytest.approx(own.sum()) or not len(own)
        if step and trace.effects is None:
            blend = analysis.model.predictor
            prior = trace.predictions[step - 1] + blend.shifts[analysis.index].offsets[each]
            smoothed = (own.sum() + blend.smoothing * prior) / (len(own) + blend.smoothing)
            assert trace.predictions[step] == pytest.approx(smoothed, abs=1e-5)
    if trace.effects is not None:
        total = trace.predictions[0] + trace.effects[1:].sum()
        assert total == pytest.approx(trace.predictions[-1], abs=1e-5)


def test_distinctive_picks_are_of_the_liked_genre_and_not_the_liked_film(analysis):
    liked = analysis.tree.items[ROOT, 0]
    picks = picks_at(analysis.model, analysis.index, analysis.tree.find("L"), distinctive=True)
    assert liked not in picks.items
    assert (picks.items[:5] % 3 == liked % 3).all()
    assert picks_at(analysis.model, analysis.index, ROOT, False, "jerry").items.tolist() == [0]


def test_top_items_leave_out_what_is_asked_and_hidden(project):
    for each in (project, rated_pages()):
        best = int(picks_at(each.model, 0, ROOT, False).items[0])
        for edit in (Edit(Action.ASK, items=(best,)), Edit(Action.HIDE, items=(best,))):
            model = apply_edit(each.model, each.data, edit)
            assert best not in picks_at(model, 0, ROOT, False).items


def test_a_log_s_nodes_have_places_and_residents_but_no_ratings():
    project = logged_pages()
    analysis = TreeAnalysis(project.model, project.data, 0)
    clubs = project.data.training.attributes[0].codes
    for node in analysis.tree.children(ROOT):
        report, picks = report_on(analysis, node), picks_at(analysis.model, 0, node, False)
        assert picks.ratings is None
        assert report.from_parent.change == pytest.approx(analysis.model.stats[0].change[node])
        (share,) = report.attribute_shares
        own = clubs == ("yes", "no").index(share.value)
        assert (share.here, share.everywhere) == (
            own[analysis.trained.users(node)].mean(),
            own.mean(),
        )
        assert share.here >= share.everywhere
        trace = trace_of(analysis.model, 0, node, int(picks.items[0]), analysis)
        assert trace.ranks.tolist() == [picks.root_ranks[0], picks.ranks[0]]


@pytest.mark.parametrize("make", [rated_pages, logged_pages])
def test_the_inspector_s_users_and_scores_are_those_of_the_node_statistics(make):
    analysis = TreeAnalysis(make().model, make().data, 0)
    tree, stats = analysis.tree, analysis.model.stats[0]
    for members, kept in ((analysis.trained, tree.users), (analysis.held, stats.heldout_users)):
        users = members.stop - members.first
        assert (pooled(tree, users, users) == kept).all()
    for node in range(len(tree)):
        assert sorted(analysis.held.users(node)) == analysis.sample(node).tolist()
        if node and stats.heldout_users[node]:
            assert analysis.from_parent(node).change == pytest.approx(stats.change[node])
    users = analysis.sample()
    said = analysis.interviewed(analysis.model, users, SILENT).interviews.said
    assert (tree.walk_all(said) == analysis.held.leaves[users]).all()


def test_the_opening_screen_has_its_part_in_a_prediction():
    model = rated_pages().model
    tree = model.trees[0]
    for path, marked in (("1", True), ("1L", True), ("SL", False)):
        trace = trace_of(model, 0, tree.find(path), 30, None)
        assert trace.effects[1:].sum() == pytest.approx(np.diff(trace.predictions).sum(), abs=1e-5)
        assert (abs(trace.effects[1]) > 1e-4) == marked


def test_pruning_the_root_gives_up_all_that_the_tree_gained(project):
    before, edit = project.models[0], Edit(Action.PRUNE)
    outcome = edit_outcome(before, apply_edit(before, project.data, edit), project.data, edit)
    stats = before.stats[0]
    errors = TreeAnalysis(before, project.data, 0).scores.sums[:, -1].sum()
    assert outcome.before == pytest.approx(np.sqrt(errors / stats.heldout_ratings[ROOT]))
    assert outcome.after == pytest.approx(stats.heldout_score[ROOT])
    assert outcome.worse
    assert edit_outcome(before, before, project.data, edit) is None


def test_a_pruned_page_tree_is_scored_with_the_pages_that_follow_it():
    project, edit = rated_pages(), Edit(Action.PRUNE)
    outcome = edit_outcome(
        project.model, apply_edit(project.model, project.data, edit), project.data, edit
    )
    assert outcome.after < project.model.stats[0].heldout_score[ROOT] - 0.05


def test_a_harmful_split_heads_the_problems(project):
    sound = project.models[0]
    assert not any(
        each.kind is Kind.HURTS
        for each in find_problems(TreeAnalysis(sound, project.data, 0)).problems
        if each.node == ROOT
    )
    (shifts,), data = sound.predictor.shifts, project.data
    negated = replace(shifts, values=-2 * shifts.values, offsets=-2 * shifts.offsets)
    backward = replace(sound.predictor, shifts=(negated,))
    broken = measured(replace(sound, predictor=backward), data, [0], Workers())
    first = find_problems(TreeAnalysis(broken, data, 0)).problems[0]
    assert (first.kind, first.node, first.certain) == (Kind.HURTS, ROOT, True)


def test_an_unsmoothed_tree_overfits_and_has_tiny_branches(project):
    data = project.data_under(Split(holdout=0.8))  # Few to learn from, and many to tell.
    model = train_model(data, settings_for(preset="paper", smoothing=0, depth=6))
    tree, problems = model.trees[0], find_problems(TreeAnalysis(model, data, 0)).problems
    nodes = {kind: [each.node for each in problems if each.kind is kind] for kind in Kind}
    stats, overfit = model.stats[0], nodes[Kind.OVERFIT]
    assert overfit and (stats.heldout_score[overfit] > 1.1 * stats.train_score[overfit]).all()
    assert nodes[Kind.TINY] and not tree.users[nodes[Kind.TINY]].any()
    assert {each.count for each in problems if each.kind is Kind.TINY} <= {1, 2, 3, 4}


def test_long_runs_of_unknowns_are_reported_once(project):
    edits = [Edit(Action.ASK, 0, tuple((Title((59 - k,)), 2) for k in range(4)), (55,))]
    model = train_model(project.data, settings_for(preset="paper", depth=5), edits)
    problems = find_problems(TreeAnalysis(model, project.data, 0)).problems
    runs = {model.trees[0].path(p.node): p.count for p in problems if p.kind is Kind.UNSEEN_RUN}
    assert runs["UUUUU"] == 5
    assert "UUUU" not in runs


def test_thin_figures_are_not_trusted_and_noise_stays_pale(project):
    tree, stats = project.model.trees[0], project.model.stats[0]
    assert not shade(Measure.HELDOUT, tree, stats, RMSE).trusted[stats.heldout_users < 5].any()
    noisy = replace(stats, parent_score=stats.heldout_score + 0.0005)
    shading = shade(Measure.CHANGE, tree, noisy, RMSE)
    assert shading.trusted.any()
    assert np.abs(shading.positions[shading.trusted] - 0.5).max() < 0.05
    untested = replace(stats, heldout_users=0 * stats.heldout_users)
    assert measures_of(untested) == [Measure.TRAINING, Measure.SHARE]


def test_better_takes_the_same_end_of_the_scale_for_both_metrics(project):
    tree, stats = project.model.trees[0], project.model.stats[0]
    for metric in (RMSE, FOUND):
        better = replace(stats, parent_score=stats.heldout_score - metric.better * 0.2)
        shading = shade(Measure.CHANGE, tree, better, metric)
        assert (shading.positions[shading.trusted] < 0.4).all()
