"""The commands that need no window, as a person types them."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace

import networkx as nx
import pytest
from rating_files import write_ratings

import recboot_gui as rb
from recboot_gui.cli import main
from recboot_gui.data.split import Split
from recboot_gui.storage import files
from recboot_gui.system.error_log import ErrorLog
from recboot_gui.training import train as training
from recboot_gui.trees.edits import Action, Edit


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch, ratings, project):
    monkeypatch.chdir(tmp_path)
    write_ratings(ratings, tmp_path / "ratings.csv")
    files.save_project(project, "work.recboot")


def run(line):
    return main(line.split())


def in_a_process(line, before=""):
    """Run a command with no display, after the Python code in `before`."""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    kept = {name: value for name, value in os.environ.items() if name not in hidden}
    code = f"import sys\n{before}\nfrom recboot_gui.cli import main\nsys.exit(main())"
    command = [sys.executable, "-c", code, *line.split()]
    return subprocess.run(command, env=kept, capture_output=True, text=True)


def test_train_gives_the_model_that_the_api_gives(capsys):
    flags = "--preset paper --depth 3 --trees 2 --holdout 0.1 --split-seed 4 --seed 7 --threads 1"
    assert run(f"train ratings.csv -o out.recboot {flags}") == 0
    expected = rb.train(rb.read_ratings("ratings.csv"), "paper", 3, 2, 0.1, 4, 7)
    saved = files.load("out.recboot")
    assert saved.model.fingerprint == expected.fingerprint
    assert saved.data.split == Split(0.1, 4)
    assert "Wrote out.recboot" in capsys.readouterr().out


def test_train_words_the_kiosk_after_the_file(tmp_path):
    (tmp_path / "ratings.csv").rename(tmp_path / "book-ratings.csv")
    assert run("train book-ratings.csv -o out.recboot --depth 1") == 0
    project = files.load("out.recboot")
    assert project.kiosk.nouns(project.ratings.catalogue).verb == "read"


def test_reading_flags_reach_the_reader_and_losses_are_told(tmp_path, capsys):
    with (tmp_path / "ratings.csv").open("a") as file:
        file.write("u1,i2,good,Film 2\n")
    flags = "--depth 1 --not-rated 1 --like-from 3 --scale 1 5 --rating 3"
    assert run(f"train ratings.csv -o out.recboot {flags}") == 0
    read = files.load("out.recboot").ratings
    assert (read.values.min(), read.scale.like_from) == (2, 3)
    assert "Skipped 1 row" in capsys.readouterr().err


def test_training_a_project_adds_a_model_and_keeps_its_bans(project):
    ban = Edit(Action.BAN, items=project.model.trees[0].items_at(0))
    files.save_project(project.with_current(replace(project.model, edits=(ban,))), "work.recboot")
    assert run("train work.recboot -o more.recboot --depth 2") == 0
    saved = files.load("more.recboot")
    assert len(saved.models) == len(project.models) + 1
    assert ban.items[0] not in saved.model.trees[0].items[:, 0]


def test_export_writes_the_chosen_tree(tmp_path, project):
    files.save_project(replace(project, current=1), "work.recboot")
    assert run("export work.recboot -o tree.graphml --tree 3") == 0
    assert run("export work.recboot -o tree.json") == 0
    assert len(nx.read_graphml("tree.graphml")) == len(project.models[1].trees[2])
    assert json.loads((tmp_path / "tree.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("trian", 1, "no file, folder or command called trian"),
        ("train ratings.csv", 2, "-o/--output"),
        ("train ratings.csv -o x.recboot --dept 3", 2, "--dept"),
        ("train ratings.csv -o x.recboot --depth many", 2, "many"),
        ("train ratings.csv -o x.recboot --depth 0", 1, "depth must be"),
        ("train ratings.csv -o x.recboot --holdout 1", 1, "holdout must be"),
        ("train ratings.csv -o x.recboot --threads 0", 1, "threads"),
        (
            "train ratings.csv -o x.recboot --preset pages --smoothing 9",
            1,
            "only with --preset paper",
        ),
        ("train missing.csv -o x.recboot", 1, "missing.csv"),
        ("train empty.csv -o x.recboot", 1, "empty"),
        ("train ratings.csv -o nowhere/x.recboot", 1, "Could not write"),
        ("train ratings.csv -o .", 1, "it is a folder"),
        ("train ratings.csv -o ratings.csv", 1, "will not be overwritten"),
        ("train -o ratings.csv", 1, "will not be overwritten"),
        ("train work.recboot -o work.recboot", 1, "will not be overwritten"),
        ("train work.recboot -o x.recboot --like-from 3", 1, "not for a project"),
        ("train cut.recboot -o x.recboot", 1, "cut.recboot"),
        ("evaluate ratings.csv -o ratings.csv", 1, "will not be overwritten"),
        ("evaluate ratings.csv -o users.csv", 1, "will not be overwritten"),
        ("evaluate ratings.csv -o tags.csv", 1, "will not be overwritten"),
        ("evaluate ratings.csv --users empty.csv -o empty.csv", 1, "will not be overwritten"),
        ("evaluate ratings.csv -o work.recboot", 1, "names a RecBoot file"),
        ("export work.recboot -o tree.pdf", 1, "must end in"),
        ("export work.recboot -o tree.json --tree 2", 1, "from 1 to 1"),
        ("export work.recboot -o tree.json --depth 2", 1, "is for pictures"),
        ("export ratings.csv -o tree.json", 1, "ratings.csv"),
        ("kiosk cut.recboot", 1, "cut.recboot"),
        ("self-test --size big", 2, "1280x720"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(tmp_path, capsys, line, status, cause):
    (tmp_path / "empty.csv").touch()
    if (beside := line.split()[-1]) in ("users.csv", "tags.csv"):
        (tmp_path / beside).write_text("user,gender\nu1,F\n", encoding="utf-8")
    (tmp_path / "cut.recboot").write_bytes((tmp_path / "work.recboot").read_bytes()[:5000])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run(line) == status
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert "unexpected" not in message
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_fault_of_ours_goes_to_the_log(monkeypatch, capsys):
    monkeypatch.setattr(training, "train_model", lambda *_, **__: 1 / 0)
    assert run("train ratings.csv -o x.recboot") == 1
    message = capsys.readouterr().err
    assert str(ErrorLog().path) in message
    assert "Traceback" not in message
    assert "Traceback" in ErrorLog().path.read_text(encoding="utf-8")


def test_ctrl_c_stops_training_and_keeps_the_old_file(tmp_path, monkeypatch):
    real, before = training.train_model, (tmp_path / "work.recboot").read_bytes()

    def interrupted(*arguments, **keywords):
        signal.raise_signal(signal.SIGINT)
        return real(*arguments, **keywords)

    monkeypatch.setattr(training, "train_model", interrupted)
    assert run("train ratings.csv -o work.recboot") == 130
    assert (tmp_path / "work.recboot").read_bytes() == before


@pytest.mark.parametrize("command", ["", "kiosk", "train", "evaluate", "export", "self-test"])
def test_every_flag_is_in_the_manual(request, capsys, command):
    assert run(f"{command} --help") == 0
    lines = capsys.readouterr().out.splitlines()
    named = {line.split()[0].rstrip(",") for line in lines if line.startswith("  --")}
    pages = ("commands", "api", "data-formats", "comparing", "web")
    docs = request.config.rootpath / "docs"
    manual = "".join(each.read_text("utf-8") for each in docs.glob("*.md") if each.stem in pages)
    assert named
    keywords = {flag: flag[2:].replace("-", "_") for flag in named}
    missing = [
        f for f, word in keywords.items() if f"`{f}" not in manual and f"`{word}`" not in manual
    ]
    assert missing == []


def test_commands_that_draw_nothing_work_without_qt(tmp_path):
    before = (
        "sys.modules['PySide6'] = sys.modules['pyqtgraph'] = None\n"
        "from recboot_gui.cli import main\n"
        "assert main('train ratings.csv -o out.recboot --depth 2'.split()) == 0\n"
        "assert main('evaluate out.recboot -o out.csv --strategies current'.split()) == 0"
    )
    done = in_a_process("export out.recboot -o tree.graphml", before)
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "out.csv").read_text().startswith("strategy,questions,metric,value,low,high")


def test_an_output_stream_of_ascii_is_no_failure(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    done = in_a_process("export work.recboot -o é.json")
    assert (done.returncode, done.stdout) == (0, "Wrote ?.json.\n")


def test_a_picture_needs_no_display(tmp_path):
    assert in_a_process("export work.recboot -o tree.png --depth 2").returncode == 0
    assert (tmp_path / "tree.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_window_without_a_display_gets_a_sentence():
    done = in_a_process("")
    assert done.returncode == 1
    assert "there is no display" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_read_only_output_is_refused_before_any_work(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(os, "access", lambda *_: False)  # An administrator may write anywhere.
    assert run("train missing.csv -o work.recboot") == 1
    assert "read-only" in capsys.readouterr().err
