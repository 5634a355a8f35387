"""No text is cut off at 1280×720. The self-test checks the same in each view that it tours."""

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QTabBar,
    QTableWidget,
    QWidget,
)

from recboot_gui.selftest.clipping import clipped_text
from recboot_gui.selftest.driver import Driver
from recboot_gui.ui import dialogs, text, theme, widgets
from recboot_gui.ui.dialog_frame import scrolling
from recboot_gui.ui.interview.settings_dialog import KioskSettingsDialog
from recboot_gui.ui.shell.web_export import WebPageDialog

WORDS = "Everyone who took the interview"


def with_item(kind):
    box = kind(toolTip=WORDS)
    box.addItem(WORDS)
    return box


def tab_bar():
    bar = QTabBar()
    bar.addTab(WORDS)
    return bar


def table():
    table = QTableWidget(0, 1)
    table.setHorizontalHeaderLabels([WORDS])
    table.horizontalHeader().setStretchLastSection(True)
    return table


def clipped_at(width, make):
    window, widget = QWidget(), make()
    widget.setParent(window)
    widget.setFixedSize(width, 40)
    window.resize(500, 100)
    window.show()
    QApplication.processEvents()
    return clipped_text(window)


@pytest.mark.parametrize(
    "make",
    [
        lambda: text.label(WORDS),
        lambda: text.label(WORDS, wrap=True),
        lambda: widgets.button(WORDS),
        lambda: QCheckBox(WORDS),
        lambda: with_item(QComboBox),
        tab_bar,
        table,
    ],
)
def test_text_is_reported_only_when_it_lacks_room(make):
    assert clipped_at(400, make) == []
    assert clipped_at(70, make) == [WORDS]


@pytest.mark.parametrize(
    "make",
    [
        lambda: text.ElidedLabel(WORDS),
        lambda: with_item(text.ElidedComboBox),
        lambda: scrolling(text.label(WORDS)),
    ],
)
def test_text_that_is_elided_or_scrolls_is_not_reported(make):
    assert clipped_at(100, make) == []


def test_a_screenshot_reports_text_that_a_parent_cuts_off(jobs):
    window = QWidget()
    label = text.label(WORDS)
    label.setParent(window)
    window.resize(70, 70)
    window.show()
    driver = Driver(window, jobs)
    driver.shot("narrow")
    assert driver.clipped == [f"“{WORDS}” in narrow"]


@pytest.mark.parametrize("size", theme.TEXT_SIZES)
@pytest.mark.parametrize(
    "show",
    [
        lambda: dialogs.ask(None, "Close", "Save the changes?", ["Save", "Don't save"]),
        lambda: dialogs.ask(None, "Recover", "Which?", ["Recover the work", "Discard"], "Not now"),
        lambda: dialogs.show_error(None, "Error", "It failed.", "Details"),
    ],
)
def test_message_boxes(show, size):
    found = []

    def look():
        box = QApplication.activeModalWidget()
        found.append(clipped_text(box))
        box.reject()

    theme.set_text_size(size)
    QTimer.singleShot(0, look)
    show()
    assert found == [[]]


@pytest.mark.parametrize("size", theme.TEXT_SIZES[:3])
def test_dialogs(user, size):
    def look(name):
        dialog = user.dialog(QDialog)
        dialog.resize(dialog.size().boundedTo(user.window.size()))
        user.shot(name, dialog)
        assert dialog.width() <= 1280 and dialog.height() <= 720, name
        user.key(dialog, Qt.Key.Key_Escape)

    theme.set_text_size(size)
    user.window.resize(1280, 720)
    for menu, words in (
        ("File", "Download"),
        ("Train", "Train"),
        ("Train", "Rename"),
        ("Help", "Keyboard"),
        ("Help", "About"),
    ):
        user.choose(menu, words)
        look(words)
    WebPageDialog(user.window, f"{WORDS}. " * 12).open()
    look("web page")
    KioskSettingsDialog(user.workspace, user.workspace.model.catalogue, user.window).open()
    look("kiosk settings")
    assert user.clipped == []


@pytest.mark.parametrize("size", theme.TEXT_SIZES[:3])
@pytest.mark.parametrize("name", ["Data", "Tree", "Interview", "Metrics", "Visits"])
def test_tabs_and_their_pages(user, name, size):
    theme.set_text_size(size)
    user.window.resize(1280, 720)
    user.window.tabs.show_tab(name)
    user.settle()
    tab = user.window.tabs.by_name[name]
    if name == "Data":
        user.wait_until(lambda: tab.summary, "the figures")
    user.shot(name)
    for segments in tab.findChildren(widgets.Segmented):
        for button in segments.buttons:
            if button.isVisible() and button.isEnabled():
                user.click(button)
                user.settle()
                user.shot(button.text())
    for bar in filter(QWidget.isVisible, tab.findChildren(QTabBar)):
        for page in range(bar.count()):
            user.click(bar, bar.tabRect(page).center())
            user.settle()
            user.shot(bar.tabText(page))
    assert user.clipped == []
    assert user.window.size().toTuple() == (1280, 720)
