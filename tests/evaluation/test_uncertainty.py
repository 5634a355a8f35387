"""Intervals, and the verdict that rests on them."""

from dataclasses import replace

import numpy as np
import pytest
from factories import to_dense

from recboot_gui.core.intervals import bounds, jackknife, leave_one_out
from recboot_gui.data.item_stats import item_means
from recboot_gui.evaluation.accumulator import UserGroups, _items_listed
from recboot_gui.evaluation.comparing import compare
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.plan import repeated
from recboot_gui.evaluation.results import Sweep
from recboot_gui.evaluation.standings import standings, sweep_verdict, table_verdict, verdict
from recboot_gui.interview.metrics import ANSWERED, COVERAGE, NDCG, RMSE, SECONDS


def test_intervals_are_the_jackknifes_over_users(project):
    tree, none = compare(
        project, ["model-1", "none"], Options(cross_validate=False, questions=1)
    ).curves
    users, model = project.data.held_out(), project.models[0]
    root, guesses = model.trees[0].items[0, 0], []
    for rating in to_dense(users.known)[:, root]:
        interview = model.interview()
        interview.answer(
            f"i{root}", "unknown" if np.isnan(rating) else ("dislike", "like")[int(rating >= 4)]
        )
        guesses.append(interview.predict(model.catalogue.ids))
    errors = (
        each - to_dense(users.scored) for each in (guesses, item_means(project.data.training, 5)[1])
    )
    squared = np.array([np.nansum(each**2, axis=1) for each in errors])
    value, spread, reach = jackknife(
        leave_one_out(squared), leave_one_out(users.scored.user_counts), 0.5
    )
    assert tree.estimate(RMSE).at(1)[1:] == pytest.approx(
        bounds(value[0], spread[0], reach), abs=1e-4
    )
    paired = bounds(value[0] - value[1], spread[0] - spread[1], reach)
    assert tree.minus(none, RMSE).at(1)[1:] == pytest.approx(paired, abs=1e-4)


def test_coverage_without_each_group():
    lists = np.array([[[1, 2]], [[2, 3]], [[4, -1]], [[4, 5]]])
    assert _items_listed(lists, 6, np.array([0, 1, 2, 2]), 3).tolist() == [[5, 4, 4, 3]]


def test_coverage_leaves_out_new_items_as_its_denominator_does():
    lists = np.array([[[0, 2]], [[1, 3]]])
    assert _items_listed(lists, 2, np.array([0, 1]), 2).tolist() == [[2, 1, 1]]


def test_a_user_scored_under_two_splits_counts_as_one(project):
    panels = [repeated(project.data, repeat).held_out() for repeat in range(2)]
    grouped = UserGroups(panels)
    first, second = (dict(zip(p.scored.user_ids, grouped.of(p), strict=True)) for p in panels)
    assert len(both := first.keys() & second.keys()) > 10
    assert all(first[user] == second[user] for user in both)
    assert (
        compare(project, ["none"], Options(repeats=2)).users == len(first | second) == grouped.count
    )


def test_intervals_of_under_100_users_are_called_rough(project):
    scopes = (
        compare(project, ["none"], Options(cross_validate=False, most_users=n)).scope
        for n in (99, 100)
    )
    assert ["rough" in each for each in scopes] == [True, False]


def test_strategies_that_predict_alike_are_within_noise(comparison):
    for reference, alike in (("none", "paper-1"), ("greedy", "latent-5")):
        rows = standings(comparison, RMSE, 0, comparison.curve(reference))
        calls = {row.curve.name: row.call for row in rows}
        expected = ["better", "reference", "within noise"]
        assert [calls[name] for name in ("ceiling", reference, alike)] == expected


def test_the_table_is_best_first_and_leaves_out_what_is_undefined(comparison):
    none = comparison.curve("none")
    errors, gains = ([r.value[0] for r in standings(comparison, m, 6, none)] for m in (RMSE, NDCG))
    assert (errors, gains) == (sorted(errors), sorted(gains, reverse=True))
    listed = {row.curve.name for row in standings(comparison, ANSWERED, 6, none)}
    assert listed == {each.name for each in comparison.curves} - {"none", "ceiling"}


def made_up(comparison, noise=0.0, metric=RMSE, **gains):
    """Return curves that improve by the given amounts; the first has all the noise."""
    curves = []
    for name, gain in gains.items():
        curve = comparison.curve(name.replace("tree", "latent-1"))
        values = curve.values.copy()
        values[curve.keys.index(metric.key)] = 0.5 + metric.better * gain / 1000
        values[curve.keys.index(SECONDS.key)] = 3 * STEPS
        spread = np.resize([-0.1, 0.1], curve.deviations.shape)
        units = np.full(values.shape, 0 if curves else noise)
        curves.append(replace(curve, values=values, units=units, deviations=spread))
    return replace(comparison, curves=tuple(curves))


STEPS = np.arange(31.0)


@pytest.mark.parametrize("metric", [RMSE, NDCG])
@pytest.mark.parametrize(
    ("pace", "noise", "sign", "outcome"),
    [(1.45, 0, 1, "beats"), (1.45, 0.1, 0, "is within noise of"), (0.9, 0, -1, "does worse than")],
)
def test_verdict(comparison, metric, pace, noise, sign, outcome):
    results = made_up(comparison, noise, metric, tree=pace * STEPS, var=STEPS / 2, greedy=STEPS)
    said, label = verdict(results, metric, 6), metric.label(10)
    assert (
        said.headline == f"After 6 titles, the interview {outcome} the best fixed list, on {label}."
    )
    change = metric.shown(metric.better * (pace - 1) * 0.006, signed=True)
    call = ("within noise", "better", "worse")[sign]
    assert f"“Greedy list”: {change}, {call} (95%" in said.detail and said.sign == sign


def test_the_verdict_charges_an_ended_interview_only_for_what_it_asked(comparison):
    paper, greedy = comparison.curve("paper-1"), comparison.curve("greedy")
    alike = replace(paper, who=replace(paper.who, shares_predictor=True))
    said = verdict(replace(comparison, curves=(alike, greedy)), RMSE, 20)
    assert "After 6 titles" in said.headline


def test_a_method_never_loses_to_a_list_with_another_predictor(comparison):
    paper, greedy = comparison.curve("paper-1"), comparison.curve("greedy")
    behind = replace(paper, values=paper.values / 2)
    alone = replace(comparison, curves=(behind, greedy))
    said = verdict(alone, NDCG, 6)
    assert said.sign == 0 and "has another predictor" in said.headline
    assert standings(alone, NDCG, 6, greedy)[-1].call == "worse, with another predictor"
    both = replace(alone, curves=(*alone.curves, comparison.curve("model-3")))
    assert verdict(both, NDCG, 6).detail.startswith("Model 3 against")


def test_the_table_and_a_sweep_have_headlines_of_their_own(comparison):
    results = made_up(comparison, tree=STEPS, greedy=2 * STEPS)
    said = table_verdict(results, RMSE, 5, results.curves[0])
    assert said.headline == "“Greedy list” has the best RMSE after 5 titles: 0.4900."
    assert "−0.0050, better" in said.detail
    said = sweep_verdict(
        results, Sweep("trees", tuple(range(1, 32)), results.curves), RMSE, "trees"
    )
    assert said.headline == "From 1 to 31 trees, the RMSE of “Latent, 1 tree” gets better."
    assert "−0.0300" in said.detail and said.sign == 1


def test_a_verdict_that_cannot_be_given_says_why(comparison):
    assert "nothing to judge" in verdict(comparison, RMSE, 0).headline
    assert "needs" in verdict(made_up(comparison, tree=STEPS), RMSE, 6).headline
    assert "on NDCG@10" in verdict(comparison, COVERAGE, 6).headline
