import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel
from visit_files import OLD_LOG, TALK, TEN, talk, write

import recboot_gui as rb
from recboot_gui.inspection.measures import Measure
from recboot_gui.selftest.visits import tour, write_made_up_visits
from recboot_gui.ui.data.import_dialog import ImportDialog
from recboot_gui.ui.interview import local_settings


@pytest.fixture
def tab(user):
    user.press("5")
    return user.window.tabs.by_name["Visits"]


def click(user, button, *replies):
    user.replies.extend(replies)
    user.click(button)
    user.settle()


def test_files_are_opened_joined_and_exported(user, tab, tmp_path):
    assert "Keep visits" in tab.empty.sentence.text()
    click(user, tab.empty.button, TALK)
    cards = tab.giving_up, tab.time_taken, tab.unknown_titles, tab.blind_test
    assert [card.answer.text() for card in cards] == [
        "50% give up, most on page 2",
        "22 seconds to get a list",
        "100% do not know <b>Heat</b>, & more",
        "1 of 1 preferred their own list",
    ]
    user.key(tab.rival_box, Qt.Key.Key_Down)
    assert tab.blind_test.answer.text() == "0 of 1 preferred their own list"
    click(user, tab.add_button, OLD_LOG)
    assert (tab.count.text(), tab.giving_up.answer.text()[:3]) == ("6 visits", "50%")
    click(user, tab.export_button, tmp_path / "all.csv")
    assert len(rb.read_visits(tmp_path / "all.csv").visits) == 5  # One answered nothing.
    (tmp_path / "notes.csv").write_text("a,b\n1,2\n")
    click(user, tab.open_button, tmp_path / "notes.csv", "OK")
    assert "neither a file of visits" in user.messages[-1]
    assert tab.count.text() == "6 visits"


def test_this_computers_file_is_followed_as_it_grows(user, tab, tmp_path):
    path = tmp_path / "own.visits"
    local_settings.keep_visits_in(path)
    user.settle()
    assert "own.visits has no visits yet" in tab.empty.sentence.text()
    write(path, *talk()[:2])
    user.press("1")
    user.press("5")
    user.settle()
    assert (tab.count.text(), tab.giving_up.answer.text()) == ("2 visits", "Nobody gives up")
    click(user, tab.open_button, OLD_LOG)
    assert "does not record screens" in tab.giving_up.detail.text()
    path.write_bytes(path.read_bytes()[:5000])
    click(user, tab.own_button)
    assert tab.notice.isVisible()
    assert "Could not read" in tab.notice.message.text()


def test_the_tree_is_coloured_by_visitors_without_opening_the_tab(user, tmp_path):
    browser, path = user.window.tabs.by_name["Tree"].browser, tmp_path / "own.visits"
    assert browser.colour_box.findText("Real visitors") == -1
    write_made_up_visits(user.workspace.model, path, 60)
    local_settings.keep_visits_in(path)
    user.key(browser.colour_box, Qt.Key.Key_End)
    user.settle()
    reached = browser.canvas.scene.shading.values
    assert reached[0] == 60
    user.key(browser.colour_box, Qt.Key.Key_Up)
    user.settle()
    shading = browser.canvas.scene.shading
    assert shading.measure is Measure.GAVE_UP
    lost = (~rb.read_visits(path).visits.finished).sum()
    assert np.nansum(shading.values * reached) == pytest.approx(lost)
    assert lost


def test_file_open_takes_visits_as_ratings(user):
    user.open(TALK)
    assert user.workspace.project.ratings.scale == TEN


def test_file_open_shows_the_guess_about_an_old_log_and_then_takes_it(user):
    user.press("O", OLD_LOG)
    dialog = user.dialog(ImportDialog)
    user.settle()
    assert any("does not name" in each.text() for each in dialog.findChildren(QLabel))
    user.click(dialog.accept_button)
    user.settle()
    assert user.workspace.project.ratings.values.tolist() == [5, 2, 4, 4]


def test_the_tour_passes(user, tab):
    tour(tab, user)
