"""The paper's three experiments, on ratings for which the answers are known."""

from dataclasses import replace

import pytest
from factories import fan_log, fan_ratings, from_dense, random_table
from rating_files import write_ratings

from recboot_gui.cli import main
from recboot_gui.core.errors import DataError
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.evaluation.paper_experiments import claims_of, run_experiments
from recboot_gui.methods.paper.fixed_lists import tree_of
from recboot_gui.project.project import Project
from recboot_gui.storage import files
from recboot_gui.system.parallel import Workers
from recboot_gui.training.editing import job_of


def test_a_list_s_tree_asks_one_title_on_each_level(project):
    tree = tree_of([7, 3, 5], job_of(project.models[0], project.data.training, Workers()))
    assert [set(tree.items[tree.splits][tree.depth[tree.splits] == k, 0]) for k in range(4)] == [
        *({7}, {3}, {5}, set())
    ]


def test_where_tastes_differ_trees_and_data_help_and_the_claims_are_saved(tmp_path):
    project = Project.of(fan_ratings(users=1200))
    comparison = run_experiments(project)
    lists, several, _, data = claims = claims_of(comparison)
    assert (several.outcome, data.outcome) == ("Holds", "Holds") and lists.sign >= 0
    assert [each.evidence.endswith("One fold only.") for each in claims] == [False, *[True] * 3]
    files.save_project(replace(project, comparison=comparison), tmp_path / "work.recboot")
    assert claims_of(files.load(tmp_path / "work.recboot").comparison) == claims
    assert not claims_of(replace(comparison, curves=comparison.curves[:2]))


def test_on_noise_the_tree_does_not_beat_the_lists():
    table = random_table(0, 400, 30, 0.5)
    project = Project(SplitRatings(from_dense(table), Split()))
    assert claims_of(run_experiments(project))[0].outcome != "Holds"


def test_a_log_is_refused():
    with pytest.raises(DataError, match="need ratings"):
        run_experiments(Project.of(fan_log()))


def test_the_command_says_which_claims_hold(ratings, tmp_path, capsys):
    command = ["evaluate", str(write_ratings(ratings, tmp_path / "ratings.csv")), "--paper"]
    assert main([*command, "-o", str(tmp_path / "out.csv")]) == 0
    assert capsys.readouterr().out.count("RMSE") == 4
    assert "paper-helf" in (tmp_path / "out.csv").read_text("utf-8")
    assert main([*command, "-o", str(tmp_path / "out.csv"), "--repeats", "2"]) == 1
