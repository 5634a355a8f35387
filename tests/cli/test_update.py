"""`recboot train PROJECT --ratings FILE`."""

from dataclasses import replace
from pathlib import Path

import pytest
from factories import fan_ratings
from rating_files import write_ratings

from recboot_gui.cli import main
from recboot_gui.storage import files


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch, project):
    monkeypatch.chdir(tmp_path)
    files.save_project(replace(project, current=1), "work.recboot")
    Path("week.csv").write_text("user,item,rating\nzed,i2,5\nyan,i2,1\n")


def run(line):
    return main(line.split())


def test_a_week_is_added_in_place_with_the_model_s_settings(project, capsys):
    assert run("train work.recboot --ratings week.csv") == 0
    saved = files.load("work.recboot")
    assert (len(saved.models), saved.ratings.n_users) == (5, 402)
    assert saved.model.settings == project.models[1].settings
    assert "Users: 400 before, 402 now (2 new, 0 gone)." in capsys.readouterr().out
    assert run("evaluate work.recboot -o scores.csv --strategies current,model-2") == 0
    assert "model-2" in Path("scores.csv").read_text()


def test_flags_change_the_settings_and_the_output(tmp_path, project):
    write_ratings(fan_ratings(users=90, seed=1), tmp_path / "other.csv")
    Path("never.txt").write_text("i3")
    before = Path("work.recboot").read_bytes()
    flags = "--replace --depth 2 --never-ask never.txt -o new.recboot"
    assert run(f"train work.recboot --ratings other.csv {flags}") == 0
    saved = files.load("new.recboot")
    assert saved.model.settings == replace(project.models[1].settings, depth=2)
    assert saved.ratings.n_users == 90 and not saved.model.askable[3]
    assert Path("work.recboot").read_bytes() == before


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train week.csv --ratings week.csv", "PROJECT --ratings FILE"),
        ("train work.recboot --add -o new.recboot", "PROJECT --ratings FILE"),
        ("train work.recboot --ratings gone.csv", "gone.csv"),
        ("train work.recboot --ratings week.csv --holdout 0.5", "keeps the split"),
        ("train work.recboot --ratings week.csv -o week.csv", "not be overwritten"),
        ("train work.recboot", "-o/--output"),
    ],
)
def test_a_mistake_changes_nothing(line, cause, capsys, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run(line) != 0
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
