"""Intervals, and the verdict that rests on them."""

from dataclasses import replace

import numpy as np
import pytest
from factories import to_dense
from scipy import stats

from recboot_gui.core.progress import SILENT
from recboot_gui.evaluation.bootstrap import RESAMPLES, Resamples
from recboot_gui.evaluation.comparing import compare
from recboot_gui.evaluation.metrics import ANSWERED, COVERAGE, NDCG, RMSE, SCORED
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.plan import repeated
from recboot_gui.evaluation.standings import standings, verdict


def test_intervals_agree_with_scipys_bootstrap(project):
    result = compare(project, ["model-1", "none"])
    users, model = project.data.held_out(), project.models[0]
    root, scored = model.trees[0].items[0, 0], to_dense(users.scored)
    answers = [2 if np.isnan(r) else int(r < 4) for r in to_dense(users.known)[:, root]]
    nodes = model.predictor.node_ratings(0, model.trees[0], np.arange(4))
    after, before = (np.nansum((p - scored) ** 2, 1) for p in (nodes[1:][answers], nodes[0]))

    def interval(statistic):
        data = after, before, users.scored.user_counts
        options = {"paired": True, "method": "percentile", "n_resamples": 5000}
        return np.array(
            stats.bootstrap(data, statistic, random_state=1, **options).confidence_interval
        )

    def rmse(squared, counts):
        return np.sqrt(squared.sum() / counts.sum())

    tree, none = result.curves
    for found, expected in (
        (tree.estimate(RMSE), interval(lambda a, b, n: rmse(a, n))),
        (tree.minus(none, RMSE), interval(lambda a, b, n: rmse(a, n) - rmse(b, n))),
    ):
        assert [found.low[1], found.high[1]] == pytest.approx(expected, abs=0.08 * np.ptp(expected))


def test_a_user_scored_under_two_splits_is_drawn_as_one(project):
    panels = [repeated(project.data, repeat).held_out() for repeat in range(2)]
    resamples = Resamples(panels, SILENT)
    first, second = (dict(zip(p.scored.user_ids, resamples.draws(p), strict=True)) for p in panels)
    assert len(both := first.keys() & second.keys()) > 10
    assert all(np.array_equal(first[user], second[user]) for user in both)
    everyone = first | second
    assert (np.sum(list(everyone.values()), axis=0) == len(everyone)).all()
    assert compare(project, ["none"], Options(repeats=2)).users == len(everyone)


def test_strategies_that_predict_alike_are_within_noise(comparison):
    for reference, alike in (("none", "paper-1"), ("greedy", "default-5")):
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
        curve = comparison.curve(name.replace("tree", "default-1"))
        values = curve.values.copy()
        values[SCORED.index(metric)] = 0.5 + metric.better * gain / 1000
        spread = np.broadcast_to(np.linspace(-1, 1, RESAMPLES), curve.deviations.shape)
        units = np.full(values.shape, 0 if curves else noise)
        curves.append(replace(curve, values=values, units=units, deviations=spread))
    return replace(comparison, curves=tuple(curves))


STEPS = np.arange(31.0)


@pytest.mark.parametrize("metric", [RMSE, NDCG])
@pytest.mark.parametrize(
    ("pace", "noise", "sign", "claim"),
    [
        (1.45, 0, 1, "match 9 of the best fixed list (greedy)"),
        (1.45, 0.1, 0, "match 9 of the best fixed list (greedy)"),
        (6, 0, 1, "beat all 30 of the best fixed list"),
        (1, 0, 0, "do no better than 6 of the best fixed list (greedy)"),
        (0.9, 0, -1, "do worse than 6 of the best fixed list (greedy)"),
        (0.6, 0, -1, "are worth only 4 of the best fixed list (greedy)"),
        (-1, 0, -1, "do no better than the answer model with no questions"),
    ],
)
def test_verdict(comparison, metric, pace, noise, sign, claim):
    results = made_up(comparison, noise, metric, tree=pace * STEPS, var=STEPS / 2, greedy=STEPS)
    said = verdict(results, metric, 6)
    opening = {1: "Default, 1 tree wins", 0: "No clear winner", -1: "Default, 1 tree loses"}
    headline = claim if sign else "are within noise of the best fixed list (greedy)"
    assert (
        said.headline == f"{opening[sign]} on {metric.label(10)}: 6 adaptive questions {headline}."
    )
    assert said.detail.endswith(f"At face value, 6 adaptive questions {claim}.") == (sign == 0)
    assert said.sign == sign


def test_the_verdict_counts_whichever_list_catches_up_first(comparison):
    results = made_up(comparison, tree=2 * STEPS, greedy=STEPS, var=np.where(STEPS < 8, 0, 20))
    claim = "match 8 of the first fixed list to catch up (var)"
    assert claim in verdict(results, RMSE, 6).headline


def test_the_verdict_charges_an_ended_interview_only_for_what_it_asked(comparison):
    assert "6 adaptive questions" in verdict(comparison, RMSE, 20, "paper-1").headline


def test_a_verdict_that_cannot_be_given_says_why(comparison):
    assert "nothing to judge" in verdict(comparison, RMSE, 0).headline
    assert "needs" in verdict(made_up(comparison, tree=STEPS), RMSE, 6).headline
    assert "on RMSE" in verdict(comparison, COVERAGE, 6).headline
