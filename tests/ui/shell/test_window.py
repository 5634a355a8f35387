"""Training from the menu, errors, and the window's desktop habits."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QInputDialog,
    QLabel,
    QLineEdit,
    QListWidget,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSplitter,
    QTabBar,
    QTextBrowser,
    QWidget,
)

from recboot_gui.core.version import __version__
from recboot_gui.data.ratings import Attribute
from recboot_gui.data.split import Split
from recboot_gui.project.project import Project
from recboot_gui.storage.files import load_model
from recboot_gui.training import train as training
from recboot_gui.training.registry import settings_for
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.ui import theme
from recboot_gui.ui.dialog_frame import DialogFrame
from recboot_gui.ui.preferences import preferences
from recboot_gui.ui.shell.train_dialog import TrainDialog
from recboot_gui.ui.tables import Table


def test_the_train_dialog_explains_mistakes_and_trains_what_it_shows(user):
    user.press("T")
    dialog = user.dialog(TrainDialog)

    def editor(name):
        return dialog.fields[name].editor

    user.fill(editor("depth"), "99")
    assert "“Depth” must be" in dialog.notice.message.text()
    user.key(editor("depth"), Qt.Key.Key_Return)
    assert dialog.isVisible()

    user.fill(editor("depth"), "2")
    user.key(editor("preset"), Qt.Key.Key_End)
    assert not editor("smoothing").isVisible()
    user.click(dialog.advanced_button)
    assert "factors" not in dialog.fields
    user.fill(editor("smoothing"), "50")
    user.fill(editor("holdout"), "0.1")
    assert "cannot be compared" in dialog.notice.message.text()
    for field in (editor("depth"), editor("preset")):
        nothing = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        turn = QPoint(), QPoint(0, 120), *nothing, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(field, QWheelEvent(QPointF(5, 5), QPointF(5, 5), *turn))
    user.key(editor("depth"), Qt.Key.Key_Return)
    user.settle()
    model = user.workspace.model
    assert model.settings == settings_for(preset="paper", depth=2, smoothing=50)
    assert model.split == Split(0.1)
    assert user.window.model_bar.models.currentText().startswith("Model 5")


@pytest.fixture
def endless_training(user, monkeypatch):
    """Start a training that ends only when cancelled; the event is set when it has."""
    ended = threading.Event()

    def train_model(*_, monitor):
        monitor.report("Compiling")
        monitor.cancelled.wait(60)
        ended.set()
        monitor.check()

    monkeypatch.setattr(training, "train_model", train_model)
    user.press("T")
    user.click(user.dialog(TrainDialog).accept_button)
    user.wait_until(lambda: "Compiling" in user.window.job_status.stage.text(), "the stage")
    return ended


def test_cancel_keeps_the_model(user, endless_training):
    assert not user.window.model_bar.models.isEnabled()
    user.click(user.window.job_status.cancel_button)
    assert endless_training.wait(5)
    assert user.window.statusBar().currentMessage() == "Cancelled: Training."
    assert (user.workspace.project.current, user.workspace.unsaved) == (2, False)
    assert user.window.model_bar.models.isEnabled()


def test_closing_during_training_ends_it(user, endless_training):
    user.press("Q")
    assert not user.window.isVisible()
    assert endless_training.is_set()


def test_an_unexpected_error_is_shown_once_and_logged(user):
    user.replies.append("OK")
    with user.window.problems.catching():
        for _ in range(2):
            QTimer.singleShot(0, lambda: 1 / 0)
        user.settle()
    log = user.window.problems.log.path
    (message,) = user.messages
    assert str(log) in message
    assert log.read_text(encoding="utf-8").count("Traceback") == 2


def test_layout_and_theme_are_remembered(user, new_user, tmp_path):
    user.window.resize(1280, 700)
    user.press("1")
    data = user.window.tabs.by_name["Data"]
    user.wait_until(lambda: data.summary, "the figures")
    data.findChild(QSplitter).moveSplitter(600, 1)
    sizes = data.items.sizes()
    user.choose("Theme", "Dark")
    assert theme.colours().dark
    assert preferences().value("appearance") == "Dark"
    user.press("Q")
    assert not user.window.isVisible()

    later = new_user()
    assert later.window.height() == 700
    later.window.resize(1280, 700)  # The test's screen is narrower.
    later.launch(tmp_path / "work.recboot")
    later.press("1")
    data = later.window.tabs.by_name["Data"]
    later.wait_until(lambda: data.summary, "the figures")
    assert data.items.sizes() == pytest.approx(sizes, abs=3)


def test_a_submenu_lists_each_choice_once_however_often_it_opens(user):
    for name in ("Dark", "Light"):
        user.choose("Theme", name)
    actions = user.window.menus.by_name["Theme"].actions()
    assert [each.text() for each in actions] == ["System", "Light", "Dark"]
    assert [each.text() for each in actions if each.isChecked()] == ["Light"]


def test_help_shortcuts_and_about(user):
    user.key(user.window.tabs, Qt.Key.Key_F1)
    page = user.window.findChild(QTextBrowser)
    assert "Export for kiosk" in page.toPlainText()
    user.key(page, Qt.Key.Key_Escape)

    user.press("Slash")
    dialog = user.dialog(DialogFrame)
    _, names, keys = dialog.findChild(Table).model().columns
    assert ("Train", "Ctrl+T") in zip(names.values, keys.values, strict=True)
    user.click(dialog.accept_button)

    user.choose("Help", "About")
    dialog = user.dialog(DialogFrame)
    words = " ".join(label.text() for label in dialog.findChildren(QLabel))
    assert all(each in words for each in (__version__, "GroupLens", "Harper", "Golbandi"))
    user.click(next(each for each in dialog.findChildren(QPushButton) if "Licences" in each.text()))
    user.wait_until(lambda: dialog.findChild(QListWidget), "the licences")
    parts, page = dialog.findChild(QListWidget), dialog.findChild(QPlainTextEdit)
    assert "The Qt Company" in page.toPlainText()
    user.type(parts, "LGPL")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in page.toPlainText()
    user.key(parts, Qt.Key.Key_Escape)
    user.click(dialog.accept_button)


def test_every_control_has_a_name_and_no_keys_clash(user):
    window = user.window
    for number in "1234":
        user.press(number)
        user.settle()
        menus = window.menuBar().findChildren(QMenu)
        actions = {action for menu in menus for action in menu.actions() if action.isEnabled()}
        keys = [each.toString() for action in actions for each in action.shortcuts()]
        assert len(keys) == len(set(keys))
        reached = window.tabs.currentWidget().findChildren(QWidget)
        nameless = [
            each
            for each in reached
            if each.isVisible()
            and each.focusPolicy() & Qt.FocusPolicy.TabFocus
            and not (each.focusProxy() or isinstance(each, QTabBar | QScrollArea))  # Containers.
            and not (each.accessibleName() or (isinstance(each, QAbstractButton) and each.text()))
        ]
        assert nameless == []


def test_shrinking_the_window_on_another_tab_leaves_room_for_the_tree(user):
    tab = user.window.tabs.by_name["Tree"]
    user.window.resize(1920, 1080)
    user.press("2")
    user.click(tab.inspector.buttons[Action.ASK])
    user.press("4")
    user.window.resize(1280, 720)
    user.press("2")
    user.settle()
    assert tab.browser.width() > tab.width() / 3


def test_a_model_is_named_and_its_label_says_what_differs(user):
    user.workspace.train(replace(user.workspace.model.settings, seed=3), Split())
    user.settle()
    labels = user.window.model_bar.models
    assert labels.currentText() == "Model 5 (Adaptive single titles, 1 tree, depth 4, seed 3)"
    assert labels.itemText(2) == "Model 3 (Adaptive single titles, 1 tree, depth 4)"

    user.workspace.edit(Edit(Action.PRUNE))
    user.settle()
    user.choose("Train", "Rename")
    field = user.dialog(QInputDialog).findChild(QLineEdit)
    user.type(field, " R&D  <b>")
    user.key(field, Qt.Key.Key_Return)
    user.workspace.undo()
    assert labels.currentText() == "R&D <b> (Adaptive single titles, 1 tree, depth 4, seed 3)"
    user.choose("Current model", "R&D <b>")
    user.press("S")
    user.settle()
    assert load_model(user.workspace.path).name == "R&D <b>"


def test_a_file_of_items_never_to_recommend_is_one_edit(user, tmp_path):
    best = user.workspace.model.interview().recommend(2)
    (tmp_path / "sold out.txt").write_text("\n".join([*best, "No such film"]))
    user.choose("Train", "Never recommend", tmp_path / "sold out.txt", "OK")
    user.settle()
    assert not set(best) & set(user.workspace.model.interview().recommend(100))
    user.workspace.undo()
    assert user.workspace.model.interview().recommend(2) == best


def test_attributes_are_off_until_they_are_ticked(user, ratings):
    codes = (np.arange(ratings.n_users) % 3).astype(np.int16)
    known = tuple(Attribute(name, ("a", "b", "c"), codes) for name in ("age", "R&D"))
    user.workspace.open_project(Project.of(replace(ratings, attributes=known)))
    user.press("T")
    dialog = user.dialog(TrainDialog)
    assert dialog.choices()[0].attributes == ""
    user.key(dialog.fields["attributes"].boxes["R&D"], Qt.Key.Key_Space)
    user.click(dialog.accept_button)
    user.settle()
    assert user.workspace.model.interview().attributes == {"R&D": ["a", "b", "c"]}


def test_a_visitors_quit_closes_nothing_and_the_presenters_closes_the_kiosk_too(user):
    tab = user.window.tabs.by_name["Interview"]
    kiosk = tab.present(tab.screen())
    user.wait_until(kiosk.isActiveWindow, "the kiosk")
    user.window.close()  # As the menu's Quit does.
    QApplication.closeAllWindows()  # As the system's does.
    assert kiosk.isVisible()
    assert user.window.isVisible()

    user.window.activateWindow()
    user.wait_until(user.window.isActiveWindow, "the main window")
    assert user.window.close()
    assert not kiosk.isVisible()
