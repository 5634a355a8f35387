"""The ladder: its rungs, their steps, and the verdict on the whole visit."""

from dataclasses import replace

import pytest
from factories import fan_log

from recboot_gui.evaluation.comparing import compare
from recboot_gui.evaluation.ladder import ladder, ladder_metrics, ladder_verdict
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.report import report
from recboot_gui.interview.metrics import FOUND, NDCG, RMSE, SECONDS
from recboot_gui.project.project import Project

SHORT = Options(questions=5, every=5, cross_validate=False)


@pytest.fixture(scope="module")
def usual(ratings):
    return compare(Project.of(ratings), options=SHORT)


@pytest.mark.parametrize("metric", [NDCG, RMSE])
def test_each_rung_is_the_best_of_its_kind_and_steps_from_the_one_below(usual, metric):
    none, bare, fixed, pages = rungs = ladder(usual, metric, 5)
    assert (none.curve.name, none.step, pages.curve.name) == ("none", None, "pages")
    for rung, suffix in ((bare, "-alone"), (fixed, "")):
        values = [usual.curve(n + suffix).value(metric)[5] for n in ("most-asked", "popularity")]
        assert rung.value == (max if metric is NDCG else min)(values)
    assert bare.curve.value(SECONDS)[0] == 0 < fixed.curve.value(SECONDS)[0]
    assert sum(each.step[0] for each in rungs[1:]) == pytest.approx(pages.value - none.value)
    assert fixed.step == fixed.curve.minus(bare.curve, metric).at(5)
    assert f"- The opening screen: {metric.name(10)} " in report(usual, [5])


@pytest.mark.parametrize(
    ("factor", "sign", "step", "outcome"),
    [
        (1.5, 1, "a real gain", "beats"),
        (1, 0, "within noise", "is within noise of"),
        (0.5, -1, "a real loss", "does worse than"),
    ],
)
def test_a_step_and_the_verdict_say_whether_they_are_beyond_noise(
    usual, factor, sign, step, outcome
):
    bare, pages = usual.curve("popularity-alone"), usual.curve("pages")
    made_up = replace(usual, curves=(replace(pages, values=bare.values * factor), bare))
    top, said = ladder(made_up, NDCG, 5)[-1], ladder_verdict(made_up, 5)
    assert top.sign == said.sign == sign and step in top.sentence
    assert said.headline == f"The whole visit {outcome} the best fixed list of titles, on NDCG@10."


def test_the_verdict_is_against_the_list_without_the_opening(usual):
    _, bare, _, pages = ladder(usual, NDCG, 5)
    assert NDCG.shown(pages.value - bare.value, signed=True) in ladder_verdict(usual, 5).detail
    without = replace(usual, curves=tuple(c for c in usual.curves if "alone" not in c.name))
    assert "with the same opening screen" in ladder_verdict(without, 5).headline


def test_a_model_without_an_opening_has_three_rungs_and_no_complaint(project):
    result = compare(project, options=SHORT)
    rungs = ladder(result, RMSE, result.planned)
    assert [each.name for each in rungs] == ["No interview", "A fixed list", "Adaptive pages"]
    assert rungs[-1].curve.name == "model-3" and result.remarks == []


def test_a_log_is_judged_on_likes_found():
    result = compare(Project.of(fan_log()), options=SHORT)
    assert ladder_metrics(result) == [FOUND]
    assert ladder(result, FOUND, 5)[1].sign == 1
