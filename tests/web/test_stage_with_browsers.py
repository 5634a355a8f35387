"""The real window, its server and several browsers at once, through to the verdict."""

import socket
from urllib.parse import urlsplit

import pytest
from browsing import PHONE, begin, cards, listed, press, settle, tap
from PySide6.QtCore import QSettings, Qt
from window_user import User

from recboot_gui.data.visits.store import reading
from recboot_gui.data.visits.verdict import Verdict
from recboot_gui.project.project import Project
from recboot_gui.storage.files import save_project
from recboot_gui.ui import theme
from recboot_gui.ui.interview import local_settings
from recboot_gui.ui.stage.choices_dialog import ChoicesDialog

PHONES = 3


@pytest.fixture
def presenter(qapp, user_home, tmp_path, shop, graded_model):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(user_home))
    theme.install(qapp)
    save_project(Project.of(shop).with_model(graded_model), tmp_path / "work.recboot")
    user = User(tmp_path / "state")
    user.launch(tmp_path / "work.recboot")
    yield user
    user.window.close_without_asking()
    user.window.deleteLater()


def test_a_room_of_phones_reaches_a_verdict(presenter, browser, tmp_path):
    launcher, file = presenter.window.stage, tmp_path / "talk.visits"
    local_settings.keep_visits_in(file)
    presenter.key(presenter.window.tabs, Qt.Key.Key_F5)
    presenter.wait_until(lambda: launcher.window, "the stage")
    session, board = launcher.window.session, launcher.window.board
    presenter.key(board, Qt.Key.Key_C)
    dialog = presenter.dialog(ChoicesDialog)
    presenter.key(dialog.rival, Qt.Key.Key_Down)
    presenter.click(dialog.accept_button)
    presenter.wait_until(lambda: session.url or session.problem, "the server")
    assert session.url.startswith("http://127.0.0.1:")

    tabs = [browser.new_page(**PHONE) for _ in range(PHONES)]
    for tab in tabs:
        tab.goto(session.url)
        begin(tab)
    room = session.room

    def depths():
        return [room.tree.depth[each.node] for each in room.visitors.values()]

    first_page = int(bool(room.tree.opening))
    presenter.wait_until(lambda: depths() == [first_page] * PHONES, "all at their first page")
    while asking := [tab for tab in tabs if not tab.locator("main.blind").count()]:
        for tab in asking:
            press(tab.locator(".marks button").first)
            press(tab.locator("nav .primary"))
    presenter.wait_until(lambda: room.finished == PHONES, "all at the blind test")
    assert min(depths()) > first_page
    assert session.verdict == Verdict()

    picks = []
    for place, tab in enumerate(tabs):
        settle(tab)
        picks.append((cards(tab)[-1 - place],))
        tap(tab.locator("main.blind .card").nth(len(cards(tab)) - 1 - place))
        press(tab.locator("nav .primary"))
        assert listed(tab)
    presenter.wait_until(lambda: session.verdict.decided + session.verdict.ties == PHONES, "votes")
    presenter.wait_until(lambda: board.settled, "the dots")
    assert len(list(board.dots.places(0))) == PHONES
    for tab in tabs:
        tab.context.close()

    verdict, address = session.verdict, urlsplit(session.url)
    presenter.window.close_without_asking()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((address.hostname, address.port))
    with reading(file) as visits:
        tests = [step.blind_test for visit in visits for step in visit.steps if step.blind_test]
    assert sorted(test.picked for test in tests) == sorted(picks)
    assert verdict == Verdict.of(tests)
    assert verdict.decided
