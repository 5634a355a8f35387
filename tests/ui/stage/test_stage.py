"""The stage through real keys and clicks. Its server is a stand-in, which starts at once."""

import threading
import time
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from recboot_gui.core.errors import DataError
from recboot_gui.data.visits.records import Screen, Source, VisitStep
from recboot_gui.data.visits.store import reading
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui.interview import keys, local_settings
from recboot_gui.ui.interview.controller import Place
from recboot_gui.ui.stage import session as session_module
from recboot_gui.ui.stage.choices_dialog import ChoicesDialog

Key = Qt.Key


@pytest.fixture
def servers(monkeypatch):
    started = []

    class Server:
        def __init__(self, model, kiosk, host, visits, rival, monitor):
            assert threading.current_thread() is not threading.main_thread()
            if visits and visits.is_dir():
                raise DataError("That is a folder.")
            self.host, self.visits, self.rival = host, visits, rival
            self.url, self.problem, self.steps, self.stopped = f"http://{host}:1/", "", [], False
            started.append(self)

        def take(self):
            return [self.steps.pop(0) for _ in range(len(self.steps))]

        def stop(self):
            self.stopped = threading.current_thread() is not threading.main_thread()

    monkeypatch.setattr(session_module, "StageServer", Server)
    return started


@pytest.fixture
def stage(servers, user):
    return present(user)


def present(user):
    launcher, before = user.window.stage, user.window.stage.window
    user.key(user.window.tabs, Key.Key_F5)
    user.wait_until(lambda: launcher.window is not before, "the stage")
    user.wait_until(lambda: launcher.window.session.url, "the server")
    return launcher.window


def arrive(user, stage, server, *paths):
    joined = stage.session.audience.joined
    for number, path in enumerate(paths, joined):
        server.steps.append(VisitStep(f"v{number}", 0, Source.PHONE, "", Screen.PAGE, path=path))
    user.wait_until(lambda: stage.session.audience.joined == joined + len(paths), "the visitors")


def click_at(user, board, point):
    user.click(board, (point * board.unit).toPoint())


def test_it_listens_on_this_computer_until_the_presenter_chooses(user, stage, servers, monkeypatch):
    networks = {"192.0.2.7": "Wi-Fi", "127.0.0.1": "lo"}  # Only the stand-in is told of these.
    monkeypatch.setattr("recboot_gui.ui.stage.choices_dialog.networks", lambda: networks)
    assert stage.isFullScreen()
    assert [(each.host, each.visits, each.rival) for each in servers] == [("127.0.0.1", None, None)]
    arrive(user, stage, servers[0], "L")
    user.key(stage.board, Key.Key_C)
    dialog = user.dialog(ChoicesDialog)
    user.key(dialog.network, Key.Key_Down)
    user.key(dialog.rival, Key.Key_End)
    user.click(dialog.accept_button)
    user.wait_until(lambda: stage.session.url and servers[0].stopped, "the new server")
    assert stage.session.url == "http://192.0.2.7:1/"
    assert servers[1].rival.name.startswith("Model 4")
    assert len(servers[1].rival.prepared.model.trees) == 3
    assert stage.session.room.joined == 1


def test_keys_and_clicks_move_through_the_tree_and_follow_a_visitor(user, stage, servers):
    board, session = stage.board, stage.session
    tree = session.room.tree
    arrive(user, stage, servers[0], "U", "LU")
    user.key(board, Key.Key_3)
    assert session.node == tree.find("U")
    assert [visit for visit, _ in board.dots.places(0)] == ["v0"]
    user.key(board, Key.Key_9)
    assert session.node == tree.find("U")
    user.key(board, Key.Key_Up)
    click_at(user, board, board.tree_layout.labels[tree.find("L")].center())
    assert session.node == tree.find("L")
    click_at(user, board, board.regions.summary.center())
    assert session.node == ROOT
    user.key(board, Key.Key_F)
    assert (session.followed, session.node) == ("v1", tree.find("L"))
    user.key(board, Key.Key_Escape)
    assert (session.followed, session.node) == (None, ROOT)
    user.wait_until(lambda: board.settled, "the dots")
    place = dict(board.dots.places(time.monotonic()))["v0"]
    assert place == board.tree_layout.points[tree.find("U")]
    click_at(user, board, place)
    assert session.followed == "v0"


def test_a_rehearsal_is_kept_apart_from_real_visitors(user, stage, servers, tmp_path):
    session = stage.session
    local_settings.keep_visits_in(tmp_path / "talk.visits")
    user.wait_until(lambda: len(servers) == 2 and session.url, "the server that keeps visits")
    user.key(stage.board, Key.Key_R)
    user.wait_until(lambda: session.room.joined, "the rehearsal")
    arrive(user, stage, servers[1], "L")
    session.play_until(1000)
    assert session.room.simulated
    assert session.room.joined == session.room.finished > 5
    user.click(stage.buttons["R"])
    assert (session.room.simulated, session.room.joined) == (False, 1)
    assert not (tmp_path / "talk.visits").exists()


def test_it_says_why_nobody_can_rehearse(servers, user):
    user.workspace.refit_on_everyone()
    user.settle()
    stage = present(user)
    user.key(stage.board, Key.Key_R)
    user.wait_until(stage.problem.isVisible, "the reason")
    assert "no held-out users" in stage.problem.message.text()
    assert not stage.session.room.simulated
    user.click(stage.problem.button)
    assert stage.problem.isHidden()


def test_a_volunteer_is_followed_and_stored_on_the_stages_own_model(user, stage, tmp_path):
    local_settings.keep_visits_in(tmp_path / "talk.visits")
    user.workspace.select_model(0)
    user.key(stage.board, Key.Key_V)
    controller, session = stage.kiosk.controller, stage.session
    user.wait_until(lambda: controller.place is Place.WELCOME, "the welcome")
    assert controller.prepared.model.settings.preset == "latent"
    user.key(stage.kiosk, Key.Key_R)
    assert not session.room.simulated
    while controller.place is not Place.RESULTS:
        user.key(stage.kiosk, Key.Key_Return)
    assert (session.room.joined, session.visitor.finished) == (1, True)
    assert session.room.tree.is_leaf(session.visitor.node)
    user.key(stage.kiosk, Key.Key_V)
    assert stage.kiosk.isHidden()
    user.window.close_without_asking()
    with reading(tmp_path / "talk.visits") as visits:
        assert len(list(visits)) == 1


def test_problems_are_shown_while_they_last(user, stage, servers, tmp_path):
    servers[0].problem = "The disk is <b>full</b>."
    user.wait_until(stage.problem.isVisible, "the problem")
    assert stage.problem.message.text() == "The disk is <b>full</b>."
    servers[0].problem = ""
    user.wait_until(stage.problem.isHidden, "its end")
    stage.session.choose(replace(stage.session.choices, visits=tmp_path))
    user.wait_until(stage.problem.isVisible, "the refusal")
    assert (stage.session.url, stage.session.starting) == ("", False)


def test_the_server_ends_with_the_stage_and_with_the_window(user, stage, servers, tmp_path):
    user.window.jobs.cancel()
    arrive(user, stage, servers[0], "")
    chord = keys.exit_shortcut()[0]
    user.key(stage.board, chord.key(), chord.keyboardModifiers())
    local_settings.keep_visits_in(tmp_path / "talk.visits")
    user.wait_until(lambda: servers[0].stopped, "the server to stop")
    assert present(user).session.room.joined == 0
    user.window.close_without_asking()
    assert [each.stopped for each in servers] == [True, True]
