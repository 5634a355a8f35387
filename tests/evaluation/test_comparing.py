"""Whole runs: their options, their refusals, and what is kept of them."""

import csv
import os
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from factories import fan_ratings, from_dense, to_dense

from recboot_gui.cli import main
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Cancelled, Monitor
from recboot_gui.core.version import __version__
from recboot_gui.data.item_stats import item_means
from recboot_gui.data.ratings import Scale
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.evaluation.comparing import compare
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.report import report
from recboot_gui.evaluation.strategies import SWEPT
from recboot_gui.evaluation.sweeps import sweep_data, sweep_trees
from recboot_gui.interview.metrics import NDCG, RMSE
from recboot_gui.project.project import Project
from recboot_gui.storage.files import save_project
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model

FEW = ["latent-1", "none", "popularity"]


def assert_all_numbers(comparison):
    figures = np.array([row[3:] for row in comparison.figures()])
    assert np.isfinite(figures).all()
    assert (figures[:, 1] <= figures[:, 0]).all() and (figures[:, 0] <= figures[:, 2]).all()
    assert "nan" not in report(comparison, [0, 6, 30])


def test_progress_rises_through_the_folds(project):
    progress = []
    compare(project, FEW, Options(questions=2), Monitor(lambda stage, done: progress.append(done)))
    shares = [each for each in progress if each is not None]
    assert min(np.diff(shares)) > -1e-9 and 0.9 < shares[-1] <= 1


def test_cancel_stops_the_run(project):
    monitor = Monitor(lambda stage, done: done and monitor.cancelled.set())
    with pytest.raises(Cancelled):
        compare(project, FEW, monitor=monitor)


def test_a_current_model_with_the_usual_settings_is_listed_once(project):
    bare = Project.of(project.ratings)
    trained = bare.with_model(train_model(bare.data, settings_for("latent")))
    assert list(compare(trained, ["current", *FEW]).rows()) == list(compare(bare, FEW).rows())


def test_scoring_less_often_gives_the_same_figures_and_keeps_the_interviews_end(project):
    names, options = ["current", "popularity"], Options(questions=12, cross_validate=False)
    whole, quick = (compare(project, names, replace(options, every=n)) for n in (1, 5))
    assert (quick.steps, quick.planned) == ([0, 4, 5, 10, 12], 4)
    assert list(quick.figures()) == [row for row in whole.figures() if row[1] in quick.steps]
    printed = report(quick, [7])
    assert "Titles shown: 10" in printed and "nan" not in printed


def test_latest_scores_each_users_newest_ratings(project):
    (curve,) = compare(project, ["none"], Options("latest", cross_validate=False)).curves
    means = item_means(project.data.training, 5)[1]
    errors = to_dense(project.data.held_out(latest=True).scored) - means
    assert curve.value(RMSE)[0] == pytest.approx(np.sqrt(np.nanmean(errors**2)))


def test_the_cap_on_users_is_kept_and_stated(project):
    result = compare(project, ["none"], Options(most_users=30))
    assert result.users == 30
    assert result.remarks == ["A random 30 of the 100 users were drawn."]


@pytest.mark.parametrize(
    ("users", "holdout", "scoring", "cause"),
    [
        (20, 0.25, "random", "Too few users.*has 5"),
        (3, 0.1, "random", "Too few users.*has 0"),
        (12, 0.9, "random", "left to train on"),
        (80, 0, "random", "No users are held out"),
        (80, 0.25, "latest", "no usable timestamps"),
    ],
)
def test_what_cannot_be_scored_is_explained(users, holdout, scoring, cause):
    data = SplitRatings(replace(fan_ratings(users), times=None), Split(holdout))
    with pytest.raises(DataError, match=cause):
        compare(Project(data), options=Options(scoring=scoring))


def test_without_likes_the_ranking_metrics_are_explained_and_left_out():
    ratings = replace(fan_ratings(60), scale=Scale(1.0, 6.0, 6.0))
    result = compare(Project.of(ratings))
    assert_all_numbers(result)
    assert not result.curves[0].estimate(NDCG).defined.any()
    assert "with a liked item" in report(result, [6])


@pytest.mark.parametrize("items", [1, 4])
def test_a_tiny_catalogue_of_likes_gives_only_numbers(items):
    table = np.full((240, items), 5.0)
    table[::7] = 4
    assert_all_numbers(compare(Project.of(from_dense(table))))


def test_results_go_stale_with_the_data_or_the_models(project):
    result = compare(project, ["current", "model-1"])
    assert result.why_stale(project) is None
    assert result.why_stale(project.without_model(3)) is None
    assert "current model" in result.why_stale(replace(project, current=3))
    assert "Model" in result.why_stale(project.without_model(0))
    ratings = project.ratings
    for data in (
        SplitRatings(ratings, Split(split_seed=1)),
        SplitRatings(replace(ratings, values=6 - ratings.values), Split()),
        SplitRatings(replace(ratings, scale=Scale(1.0, 5.0, 3.0)), Split()),
    ):
        assert "ratings or their split" in result.why_stale(replace(project, data=data))


def test_sweeps_pass_through_the_comparisons_own_figures(project, comparison):
    lines = [SWEPT[name] for name in ("paper-n", "paper-n-mean")]
    trees, data = (
        sweep_trees(project, comparison, SILENT, lines),
        sweep_data(project, comparison, SILENT),
    )
    assert (trees.sizes[3], data.sizes) == (5, (30, 75, 150, 300))
    for sweep, questions in ((trees, 30), (data, 4)):
        for curve in sweep.curves:
            name = curve.name.replace("-n", "-5")
            expected = comparison.curve(name).estimate(RMSE).at(questions)
            assert curve.estimate(RMSE).at(3) == pytest.approx(expected, rel=1e-4)
    assert (np.diff(trees.curves[0].shown) > 0).all()
    assert data.curves[0].value(RMSE)[0] > data.curves[0].value(RMSE)[-1]


def test_the_answer_models_head_start_is_stated(comparison):
    gap = comparison.curve("latent-1").value(RMSE)[0] - comparison.curve("none").value(RMSE)[0]
    assert f"from plain item means by {gap:+z.4f}" in report(comparison, [6])
    assert comparison.head_start(NDCG) == ""


@pytest.fixture
def run(project, tmp_path):
    save_project(project, tmp_path / "films.recboot")
    files = [str(tmp_path / "films.recboot"), "-o", str(tmp_path / "out.csv")]
    return lambda *flags: main(["evaluate", *files, *map(str, flags)])


def test_the_command_writes_every_figure_and_prints_the_verdict(run, tmp_path, capsys):
    assert run("--strategies", "Current, greedy", "--k", 5, "--at", 3) == 0
    with (tmp_path / "out.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    assert header[:6] == ["strategy", "questions", "metric", "value", "low", "high"]
    facts = dict(zip(header[6:], rows[-1][6:], strict=True))
    assert re.fullmatch("[0-9a-f]{64}", facts.pop("data_sha256"))
    split = "holdout=0.25 scoring=random folds=4 users=400"
    assert facts == {"split": split, "seeds": "0", "version": __version__}
    names = "mse rmse mae user_rmse precision@5 recall@5 ndcg@5 coverage popularity answered"
    assert list(dict.fromkeys(row[2] for row in rows)) == [*names.split(), "estimated_seconds"]
    assert {row[0] for row in rows} == {"model-3", "greedy"}
    assert len(rows) == 2 * (31 * 11 - 1)  # No share is answered of no questions.
    printed = capsys.readouterr().out
    assert "After 3 titles" in printed and "on RMSE" in printed and "on NDCG@5" in printed


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--strategies", "gredy"], "no strategy called 'gredy'.*greedy"),
        (["--strategies", ","], "at least one"),
        (["-o", "out.xlsx"], "must end in .csv or .tex"),
        (["--at", 31], "from 0 to 30"),
        (["--repeats", 0], "from 1 to 10"),
        (["--strategies", "none", "--reference", "paper-5"], "one of those compared"),
        (["--strategies", "current", "--split-seed", 1], "Model 3 is left out"),
    ],
)
def test_the_command_refuses_bad_flags(run, tmp_path, capsys, flags, cause):
    assert run(*flags) == 1
    assert re.search(cause, capsys.readouterr().err)
    assert not (tmp_path / "out.csv").exists()


def test_a_reference_joins_the_default_comparison(run, capsys):
    assert run("--reference", "helf", "--questions", 2) == 0
    assert "minus helf" in capsys.readouterr().out


def test_the_command_writes_latex(run, tmp_path):
    assert run("--strategies", "none,popularity", "--at", 2, "-o", tmp_path / "out.TEX") == 0
    assert "Strategy & 2 titles \\\\" in (tmp_path / "out.TEX").read_text()


def test_a_reader_that_leaves_early_causes_no_complaint(run, tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "recboot_gui", "evaluate", tmp_path / "films.recboot"]
    flags = ["--strategies", "none", "-o", tmp_path / "out.csv"]
    done = subprocess.run([*command, *flags], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")
    assert (tmp_path / "out.csv").stat().st_size
