"""Work is never lost: saving, the question before closing, and recovery after a crash."""

import shutil
import threading

import pytest
from PySide6.QtCore import Qt
from rating_files import write_ratings

from recboot_gui.storage import files
from recboot_gui.ui import dialogs
from recboot_gui.ui.shell import recovery


def change(user):
    """Switch from the third model to the fourth."""
    user.key(user.window.model_bar.models, Qt.Key.Key_Down)
    assert user.window.isWindowModified()


def test_save_and_save_as(user, tmp_path):
    change(user)
    user.choose("File", "Save as", tmp_path / "copy")
    user.settle()
    assert not user.window.isWindowModified()
    assert user.window.windowTitle().startswith("copy")
    assert files.load(tmp_path / "work.recboot").current == 2
    assert files.load(tmp_path / "copy.recboot").current == 3

    user.choose("Train", "Remove", "Remove")
    user.press("S")
    user.settle()
    assert len(files.load(tmp_path / "copy.recboot").models) == 3


@pytest.mark.parametrize(("reply", "current"), [("Save", 3), ("Don't save", 2)])
def test_closing_asks_about_changes(user, tmp_path, reply, current):
    change(user)
    user.press("Q", "Cancel")
    user.settle()
    assert user.window.isVisible()
    user.press("Q", reply)
    user.wait_until(lambda: not user.window.isVisible(), "the window to close")
    assert files.load(tmp_path / "work.recboot").current == current
    assert not list(tmp_path.glob("state/recovery/*"))


def test_a_failed_save_keeps_the_window_and_the_changes(user, tmp_path):
    (tmp_path / "stick").mkdir()
    user.choose("File", "Save as", tmp_path / "stick/work.recboot")
    user.settle()
    shutil.rmtree(tmp_path / "stick")
    change(user)
    user.press("Q", "Save", "OK")
    user.settle()
    assert "work.recboot" in user.messages[-1]
    assert user.window.isVisible()
    assert user.window.isWindowModified()


def test_opening_something_else_asks_first(user, tmp_path, ratings):
    table = write_ratings(ratings, tmp_path / "films.csv")
    change(user)
    user.open(table, "Cancel")
    assert (user.workspace.name, user.workspace.unsaved) == ("work", True)
    user.open(table, "Save")
    assert user.workspace.name == "films"
    assert files.load(tmp_path / "work.recboot").current == 3


def test_reopening_the_same_file_after_saving_shows_what_was_saved(user, tmp_path):
    change(user)
    user.open(tmp_path / "work.recboot", "Save")
    assert (user.workspace.project.current, user.workspace.unsaved) == (3, False)


def test_an_export_opens_as_a_model_and_never_replaces_the_project(user, tmp_path):
    user.choose("File", "Export for kiosk", tmp_path / "work.recboot", "Yes", "OK")
    user.settle()
    assert "is the open project" in user.messages[-1]
    assert files.load(tmp_path / "work.recboot").ratings

    user.choose("File", "Export for kiosk", tmp_path / "stand")
    user.settle()
    user.open(tmp_path / "stand.recboot")
    assert user.workspace.model
    assert user.workspace.project is None
    assert not user.window.model_bar.train_button.isEnabled()


@pytest.fixture
def crashed(user, tmp_path, monkeypatch):
    """Leave a recovery folder that no window holds, as a killed process does."""
    change(user)
    user.wait_until(lambda: list(tmp_path.glob("state/recovery/*/work.recboot")), "the copy")
    user.settle()
    (kept,) = tmp_path.glob("state/recovery/*/work.recboot")
    return shutil.copytree(kept.parent, kept.parent.with_name("crashed"))


@pytest.fixture(autouse=True)
def _quick_copies(monkeypatch):
    monkeypatch.setattr(recovery, "_SHORTEST_WAIT_SECONDS", 0.05)


def test_a_crash_is_offered_back_but_a_running_window_is_not(crashed, new_user, tmp_path):
    work = tmp_path / "work.recboot"
    undecided = new_user()
    undecided.launch(work, "Not now")
    assert len(undecided.messages) == 1
    assert undecided.workspace.project.current == 2

    later = new_user()
    later.launch(work, "Recover")
    assert (later.workspace.project.current, later.workspace.unsaved) == (3, True)
    later.press("S")
    later.settle()
    assert files.load(work).current == 3
    assert not crashed.exists()


def test_discarded_work_is_gone(crashed, new_user, tmp_path):
    new_user().launch(tmp_path / "work.recboot", "Discard")
    assert not crashed.exists()


def test_leaving_the_picker_saves_nothing(user, monkeypatch):
    monkeypatch.setattr(dialogs, "pick_save_path", lambda *_: None)
    change(user)
    user.choose("File", "Save as")
    user.settle()
    assert user.window.isWindowModified() and not user.messages


def test_a_slow_copy_is_finished_although_changes_go_on(user, monkeypatch):
    monitors, release = [], threading.Event()

    def slow(folder, project, label, monitor):
        monitors.append(monitor)
        release.wait(30)
        return 0.0

    monkeypatch.setattr(recovery, "_write", slow)
    user.window.recovery._wait = 0.01
    change(user)
    user.wait_until(lambda: monitors, "the copy to begin")
    user.workspace.select_model(0)
    user.pause(0.1)
    cancelled = monitors[0].cancelled.is_set()
    release.set()
    assert not cancelled
