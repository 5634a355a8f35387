"""Every way into the window: menu, drop, recent files, the import dialog and downloads."""

import hashlib
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication
from rating_files import write_ratings

from recboot_gui.core.errors import DataError
from recboot_gui.data import download
from recboot_gui.data.reading import ReadOptions
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.ui.data.download_dialog import DownloadDialog
from recboot_gui.ui.data.import_dialog import ImportDialog
from recboot_gui.ui.shell import opening, recent


@pytest.fixture
def table(tmp_path, ratings):
    return write_ratings(ratings, tmp_path / "films.csv")


def previewed(user):
    dialog = user.dialog(ImportDialog)
    user.pause(0.25)  # Typing is given a moment to end.
    user.settle()
    return dialog


def test_a_known_layout_opens_and_trains_without_questions(user, table, ratings):
    user.open(table)
    assert user.workspace.project.ratings.n_ratings == ratings.n_ratings
    assert user.workspace.model
    assert user.window.windowTitle().startswith("films")
    assert not user.window.isWindowModified()

    user.choose("Open recent", "work.recboot")
    user.settle()
    assert len(user.workspace.project.models) == 4
    assert [path.name for path in recent.paths()] == ["work.recboot", "films.csv"]
    user.choose("Open recent", "Clear")
    assert recent.paths() == []


@pytest.mark.filterwarnings("ignore:.*QDrag.*:DeprecationWarning")
def test_dropped_ratings_open_and_are_never_moved(user, table):
    small = table.with_name("notes.txt")
    small.write_text("Dropped along with them.")
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(path) for path in (small, table)])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
        keys = Qt.KeyboardModifier.ShiftModifier
        event = kind(QPoint(300, 300), actions, dropped, Qt.MouseButton.LeftButton, keys)
        QApplication.sendEvent(user.window, event)
        assert event.isAccepted()
        assert event.dropAction() == Qt.DropAction.CopyAction
    user.settle()
    assert user.workspace.name == "films"


def test_a_bad_file_is_named_and_the_open_project_stays(user, tmp_path):
    before = user.workspace.project
    contents = {"empty.csv": b"", "cut.recboot": (tmp_path / "work.recboot").read_bytes()[:4000]}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
        user.open(tmp_path / name, "OK")
        assert name in user.messages[-1]
    recent.add(tmp_path / "gone.csv")
    user.choose("Open recent", "gone.csv", "OK")
    user.settle()
    assert "gone.csv" in user.messages[-1]
    assert user.workspace.project is before
    assert not user.window.problems.log.path.exists()


def test_unknown_columns_are_asked_about_and_only_choices_are_passed_on(user, tmp_path, ratings):
    header = ("who", "what", "rating", "title")
    user.open(write_ratings(ratings, tmp_path / "odd.csv", header))
    dialog = previewed(user)
    assert "User column" in dialog.notice.message.text()
    assert not dialog.accept_button.isEnabled()
    for name, presses in (("user", 1), ("item", 2)):
        for _ in range(presses):
            user.key(dialog.fields[name].editor, Qt.Key.Key_Down)

    user.fill(dialog.fields["min_user_ratings"].editor, "none")
    assert "Minimum per user" in previewed(user).notice.message.text()
    assert not dialog.accept_button.isEnabled()

    user.fill(dialog.fields["min_user_ratings"].editor, "25")
    user.fill(dialog.fields["like_from"].editor, "5")
    assert previewed(user).options() == ReadOptions(
        user=1, item=2, like_from=5, min_user_ratings=25
    )
    assert dialog.table.model().columns[1].name == "who → user"
    user.click(dialog.accept_button)
    user.settle()
    read = user.workspace.project.ratings
    assert read.n_users == (ratings.user_counts >= 25).sum()
    assert read.scale.like_from == 5


def test_a_problem_past_the_preview_brings_the_options_back(user, table, monkeypatch):
    def fail(*_):
        raise DataError("Line 900,000 needs “Day first”.")

    monkeypatch.setattr(opening, "import_ratings", fail)
    user.open(table)
    dialog = previewed(user)
    assert "Line 900,000" in dialog.notice.message.text()
    user.key(dialog, Qt.Key.Key_Escape)
    assert user.workspace.name == "work"


@pytest.fixture
def served(tmp_path, table, monkeypatch):
    """The folder of a server on loopback, which stands in for GroupLens."""
    folder = tmp_path / "served"
    folder.mkdir()
    archive = folder / "ml-100k.zip"
    with zipfile.ZipFile(archive, "w") as packed:
        packed.write(table, "ml-100k/ratings.csv")
    md5 = hashlib.md5(archive.read_bytes()).hexdigest()
    sets = [replace(each, md5=each.md5 and md5) for each in download.DATASETS]
    monkeypatch.setattr("recboot_gui.ui.data.download_dialog.DATASETS", sets)
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "download", partial(download.download, base_url=address))
        yield folder
        server.shutdown()


def test_a_download_shows_its_terms_opens_and_is_kept(user, served, ratings):
    def fetch(choice, *replies):
        user.choose("File", "Download")
        dialog = user.dialog(DownloadDialog)
        user.click(dialog.choices.button(choice), QPoint(8, 8))
        assert "research" in dialog.terms.text()
        words = dialog.accept_button.text()
        user.replies.extend(replies)
        user.click(dialog.accept_button)
        user.settle()
        return words

    fetch(0, "OK")
    assert "404" in user.messages[-1]
    assert fetch(1) == "Agree and download"
    first = user.workspace.project
    assert first.ratings.n_ratings == ratings.n_ratings
    (served / "ml-100k.zip").unlink()
    assert fetch(1) == "Agree and open"
    assert user.workspace.project is not first


def test_books_are_called_books_and_a_second_import_keeps_the_wording(user, ratings, tmp_path):
    user.open(write_ratings(ratings, tmp_path / "Book-Ratings.csv"))
    assert user.workspace.kiosk.nouns(user.workspace.project.ratings.catalogue).verb == "read"
    assert not user.window.isWindowModified()

    before = user.workspace.project.ratings
    user.workspace.set_kiosk(KioskSettings(title="Library night"))
    user.press("1")
    tab = user.window.tabs.by_name["Data"]
    user.wait_until(lambda: tab.summary, "the Data tab")
    user.click(tab.import_button)
    dialog = previewed(user)
    user.replies.append("Don't save")
    user.key(dialog, Qt.Key.Key_Return)
    user.settle()
    assert user.workspace.project.ratings is not before
    assert user.workspace.kiosk.title == "Library night"


def test_an_archive_s_files_are_listed_without_their_shared_folder(user, table, tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        for name in ("ratings.csv", "ratings-old.csv"):
            archive.write(table, f"a-folder-with-a-long-name/{name}")
    user.press("I", tmp_path / "set.zip")
    dialog = previewed(user)
    box = dialog.fields["file"].editor
    assert box.currentText() == "ratings.csv (guessed)"
    user.key(box, Qt.Key.Key_End)
    assert dialog.options().file == f"a-folder-with-a-long-name/{box.currentText()}"
