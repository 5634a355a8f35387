from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QInputEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtTest import QTest

from recboot_gui.data.visits import store
from recboot_gui.kiosk.blind_test import Rival
from recboot_gui.kiosk.marks import Mark
from recboot_gui.selftest.driver import Driver
from recboot_gui.ui.interview import announcements, keys, local_settings, welcome
from recboot_gui.ui.interview.controller import Place
from recboot_gui.ui.interview.tab import InterviewTab
from recboot_gui.ui.preferences import preferences

Key, Modifier = Qt.Key, Qt.KeyboardModifier
LEFT = Qt.MouseButton.LeftButton


class Clock(QObject):
    """Stamps a window's input with a time that moves only when the test says so."""

    def __init__(self, window):
        super().__init__(window)
        self.milliseconds = 0
        window.installEventFilter(self)

    def eventFilter(self, watched, event):
        if isinstance(event, QInputEvent):
            event.setTimestamp(self.milliseconds)
        return False


class Visitor(Driver):
    """Input goes to the window, as the system's does, and finds its own way to a control."""

    def __init__(self, tab, workspace):
        super().__init__(tab.kiosk, workspace.jobs, timeout=30)
        self.tab, self.kiosk, self.view = tab, tab.kiosk, tab.kiosk.view
        self.controller, self.handle = self.view.controller, self.kiosk.windowHandle()
        self._screen = QTest.createTouchDevice()
        self.clock, self.by_touch = Clock(self.handle), True
        QTest.qWaitForWindowActive(self.kiosk)
        self.wait_idle()

    @property
    def like(self):
        return self.view.page.grid.cards[0].buttons[Mark.LIKED]

    def at(self, widget):
        return widget.mapTo(self.kiosk, widget.rect().center())

    def tap(self, widget, after=1000):
        """Tap a control, `after` so many milliseconds since the last tap."""
        self.clock.milliseconds += after
        point = self.at(widget)
        if self.by_touch:
            QTest.touchEvent(self.handle, self._screen).press(0, point, self.handle).commit()
            QTest.touchEvent(self.handle, self._screen).release(0, point, self.handle).commit()
        else:
            QTest.mouseClick(self.handle, LEFT, pos=point)
        self.pause()

    def wait_out_undo(self):
        timer = self.controller.undo.findChild(QTimer)
        assert timer.isActive()
        timer.timeout.emit()

    def press(self, *keys, modifier=Modifier.NoModifier):
        for key in keys:
            QTest.keyClick(self.handle, key, modifier)

    def leave(self):
        chord = keys.exit_shortcut()[0]
        self.press(chord.key(), modifier=chord.keyboardModifiers())

    def idle(self, seconds):
        (clock,) = self.kiosk.findChildren(
            QTimer, options=Qt.FindChildOption.FindDirectChildrenOnly
        )
        for _ in range(seconds):
            assert clock.isActive()
            clock.timeout.emit()


@pytest.fixture
def visitor(qtbot, workspace):
    workspace.set_kiosk(replace(workspace.kiosk, ask_topics=False))
    tab = InterviewTab(workspace)
    qtbot.addWidget(tab)
    tab.show()
    qtbot.waitUntil(lambda: not workspace.jobs.busy(), timeout=60_000)
    qtbot.mouseClick(tab.present_button, LEFT)
    yield Visitor(tab, workspace)
    if tab.presenting:
        tab.kiosk.leave()


def test_touch_goes_from_the_welcome_to_the_results_and_the_path(visitor):
    assert visitor.kiosk.isFullScreen()
    visitor.tap(visitor.view.welcome.start)
    for _ in range(4):
        visitor.tap(visitor.like)
    assert list(visitor.controller.visit.marks.values()) == [Mark.LIKED] * 4
    visitor.tap(visitor.view.results.path)
    assert visitor.view.path.isVisible()
    assert visitor.view.path.steps


def test_quick_taps_on_different_cards_all_count(visitor, workspace):
    workspace.select_model(3)
    visitor.wait_idle()
    visitor.press(Key.Key_Space)
    cards = visitor.view.page.grid.cards
    for card in cards:
        visitor.tap(card.buttons[Mark.LOVED], after=120)
    assert len(visitor.controller.visit.marks) == len(cards) > 1


@pytest.fixture(params=["touch", "mouse"])
def tapper(request, visitor):
    visitor.by_touch = request.param == "touch"
    return visitor


def test_quick_taps_answer_one_page_of_one_title(tapper):
    tapper.press(Key.Key_Space)
    for after in (1000, 120, 120):
        tapper.tap(tapper.like, after)
    assert list(tapper.controller.visit.marks.values()) == [Mark.LIKED]
    tapper.tap(tapper.like)
    assert len(tapper.controller.visit.marks) == 2


def test_a_double_tap_on_a_mark_leaves_it_set(tapper, workspace):
    workspace.select_model(3)
    tapper.wait_idle()
    tapper.press(Key.Key_Space)
    tapper.tap(tapper.like)
    tapper.tap(tapper.like, after=120)
    assert tapper.like.filled


def test_a_double_tap_on_a_search_result_marks_no_card_under_it(tapper):
    tapper.press(Key.Key_Space, Key.Key_F)
    tapper.wait_idle()
    match = tapper.view.search.matches[1]
    tapper.tap(match)
    tapper.tap(tapper.like, after=120)
    assert tapper.controller.visit.marks == {match.item: Mark.LOVED}


def test_a_double_tap_skips_neither_the_list_nor_the_welcome(tapper):
    view = tapper.view
    tapper.press(Key.Key_Space, *[Key.Key_Return] * 3)
    tapper.tap(view.page.next)
    tapper.tap(view.results.done, after=120)
    tapper.tap(view.results.slider, after=120)
    assert view.results.isVisible()
    assert tapper.controller.visit.distinctiveness == tapper.controller.prepared.distinctiveness
    tapper.tap(view.results.done)
    tapper.tap(view.results.done, after=120)
    assert view.welcome.isVisible()


def test_a_double_tap_chooses_no_topic_but_turns_one_down(tapper, workspace):
    workspace.set_kiosk(replace(workspace.kiosk, ask_topics=True))
    tapper.tap(tapper.view.welcome.start)
    tile, visit = tapper.view.opening.choices.buttons[0], tapper.controller.visit
    tapper.tap(tile, after=120)
    assert visit.topics == ()
    tapper.tap(tile)
    tapper.tap(tile, after=120)
    assert visit.avoided == (tile.name,)


def test_a_double_tap_on_the_idle_reminder_answers_nothing(tapper):
    tapper.press(Key.Key_Space)
    tapper.idle(55)
    tapper.tap(tapper.like)
    tapper.tap(tapper.like, after=120)
    assert not tapper.kiosk.reminder.isVisible()
    assert tapper.controller.visit.marks == {}


def test_enter_goes_on_from_a_mark_and_leaves_it_set(tapper, workspace):
    workspace.select_model(3)
    tapper.wait_idle()
    tapper.press(Key.Key_Space)
    tapper.tap(tapper.like)
    tapper.press(Key.Key_Return)
    tapper.like.setFocus()
    tapper.press(Key.Key_Space, Key.Key_Return)
    visit = tapper.controller.visit
    assert [visit.marks[page[0]] for page in visit.turned] == [Mark.LIKED] * 2


@pytest.fixture
def kept(visitor, tmp_path):
    """Turns keeping on, and returns the steps of each visit in the file."""
    local_settings.keep_visits_in(tmp_path / "fair.visits")

    def visits():
        visitor.wait_idle()
        with store.reading(local_settings.visits_file()) as file:
            return [each.steps for each in file]

    return visits


def answers(steps):
    return [each.answer for each in steps[-1].answers]


def test_start_over_is_undone_and_the_same_visit_goes_on(visitor, kept):
    view = visitor.view
    visitor.press(Key.Key_Space, Key.Key_1, Key.Key_Return)
    page = visitor.controller.visit.page
    visitor.tap(view.page.restart)
    assert view.welcome.isVisible()
    assert view.undo_bar.message == "Started over."
    visitor.tap(view.undo_bar.button)
    assert [card.item for card in view.page.grid.cards if card.isVisible()] == list(page)
    visitor.press(Key.Key_End)
    assert kept()[0][-1].screen == "list"
    visitor.tap(view.results.done)
    assert view.welcome.isVisible()
    (steps,) = kept()
    assert [each.screen for each in steps] == ["page", "page", "page", "list", "done"]
    assert [each.page_number for each in steps] == [1, 1, 2, 0, 0]
    assert answers(steps) == ["like"]


@pytest.mark.parametrize("ending", ["time", "next visitor", "idle", "done", "other model"])
def test_nobody_else_can_bring_a_visit_back(visitor, workspace, kept, ending):
    visitor.press(Key.Key_Space, Key.Key_1)
    if ending == "idle":
        visitor.idle(60)
    elif ending == "done":
        visitor.press(Key.Key_End, Key.Key_D)
    else:
        visitor.press(Key.Key_Home)
        {
            "time": visitor.wait_out_undo,
            "next visitor": lambda: visitor.press(Key.Key_Space),
            "other model": lambda: workspace.select_model(3),
        }[ending]()
    visitor.wait_idle()
    assert not visitor.view.undo_bar.isVisible()
    visitor.press(Key.Key_U)
    assert visitor.controller.visit.marks == {}
    first = kept()[0]
    assert answers(first) == ["like"]
    assert (first[-1].screen == "done") == (ending == "done")


def test_keeping_begins_with_a_visitor_who_was_told(visitor, tmp_path):
    steps, path = [], tmp_path / "fair.visits"
    visitor.controller.stepped.connect(steps.append)
    visitor.press(Key.Key_Space)
    local_settings.keep_visits_in(path)
    visitor.press(Key.Key_1, Key.Key_End, Key.Key_D)
    visitor.wait_idle()
    assert len(steps) == 4
    assert not path.exists()
    visitor.press(Key.Key_Space, Key.Key_1)
    visitor.wait_idle()
    with store.reading(path) as file:
        assert [each.steps for each in file] == [steps[4:]]


def test_an_old_answer_log_goes_on_as_visits_until_keeping_is_turned_off(tmp_path):
    assert local_settings.visits_file() is None
    preferences().setValue("kiosk/answer_log", str(tmp_path / "answers.csv"))
    assert local_settings.visits_file() == tmp_path / "answers.visits"
    local_settings.keep_visits_in(None)
    assert local_settings.visits_file() is None


def test_the_blind_test_comes_once_and_the_list_only_after_it(visitor, kept, monkeypatch):
    spoken, view = [], visitor.view
    monkeypatch.setattr(announcements, "announce", lambda _, words: spoken.append(words))
    local_settings.remember_blind_test(True)
    visitor.press(Key.Key_Space, Key.Key_1, Key.Key_G)
    assert view.page.isVisible()
    assert not view.page.picks.isVisible()
    visitor.press(Key.Key_End, Key.Key_Backspace, Key.Key_End)
    cards = view.shelf.cards
    assert spoken[-1].startswith("Which of these would you try?")
    visitor.tap(cards[3])
    visitor.press(Key.Key_1, Key.Key_2, Key.Key_2, Key.Key_Home, Key.Key_U)
    assert [card.accessibleDescription() for card in cards[:2]] == ["Chosen", "Not chosen"]
    visitor.tap(view.shelf.next)
    assert view.results.picks.isVisible()
    visitor.press(Key.Key_M)
    assert view.page.picks.isVisible()
    visitor.press(Key.Key_End, Key.Key_D)

    (steps,) = kept()
    (end,) = [each for each in steps if each.blind_test]
    ids, test = visitor.controller.wording.catalogue.ids, end.blind_test
    assert test.shelf == tuple(ids[card.item] for card in cards)
    assert test.picked == (test.shelf[0], test.shelf[3])
    assert [bool(each.listed) for each in steps] == [each.number >= end.number for each in steps]
    assert [each.screen for each in steps[end.number - 1 :]] == [
        *("blind test", "list", "page", "list", "done")
    ]
    assert len(end.answers) == 1


def test_a_rival_counts_from_the_next_visit(visitor):
    visitor.press(Key.Key_Space, Key.Key_1)
    visitor.controller.set_rival(Rival())
    visitor.press(Key.Key_End)
    assert visitor.view.results.isVisible()
    visitor.press(Key.Key_D, Key.Key_Space, Key.Key_1, Key.Key_End)
    assert visitor.view.shelf.isVisible()


def test_an_empty_shelf_is_skipped(visitor, monkeypatch):
    monkeypatch.setattr("recboot_gui.kiosk.blind_test.team_draft", lambda *_: ([], [], []))
    visitor.controller.set_rival(Rival())
    visitor.press(Key.Key_Space, Key.Key_1, Key.Key_End)
    assert visitor.view.results.picks.isVisible()


@pytest.mark.parametrize(
    ("platform", "typed", "scan_code", "mac_code", "meant"),
    [
        ("linux", "é", 11, 0, "2"),  # French
        ("linux", "-", 15, 0, "6"),
        ("linux", "m", 47, 0, "M"),
        ("win32", "а", 33, 0, "F"),  # Russian
        ("darwin", "а", 0, 3, "F"),
        ("darwin", "ь", 0, 46, "M"),
        ("darwin", "à", 0, 29, "0"),
        ("linux", "-", 20, 0, "-"),
        ("linux", "/", 16, 0, "/"),  # German
    ],
)
def test_keys_work_on_other_layouts(platform, typed, scan_code, mac_code, meant):
    plain, key = Modifier.NoModifier, ord(typed.upper())
    event = QKeyEvent(QEvent.Type.KeyPress, key, plain, scan_code, mac_code, 0, typed)
    assert keys.key_of(event, platform) == ord(meant)


def test_the_keys_on_macos_are_not_the_systems():
    command = Modifier.ControlModifier  # As Qt calls it there.
    assert not keys.exit_shortcut("darwin")[0].keyboardModifiers() & command
    assert keys.start_shortcut("darwin")[0].key() != Key.Key_F11


def test_the_applications_shortcuts_are_dead_in_the_kiosk(visitor):
    fired = []
    shortcut = QShortcut(QKeySequence("Ctrl+O"), visitor.tab, lambda: fired.append(1))
    shortcut.setContext(Qt.ShortcutContext.ApplicationShortcut)
    visitor.press(Key.Key_O, modifier=Modifier.ControlModifier)
    assert not fired
    visitor.leave()
    visitor.key(visitor.tab, Key.Key_O, Modifier.ControlModifier)
    assert fired


def test_the_kiosk_fills_the_display_again_and_can_be_started_twice(visitor):
    visitor.kiosk.showNormal()
    visitor.wait_until(visitor.kiosk.isFullScreen, "full screen")
    visitor.leave()
    visitor.click(visitor.tab.present_button)
    assert visitor.kiosk.isFullScreen()
    assert visitor.controller.place is Place.WELCOME


def test_quick_typing_on_screen_loses_no_letter(visitor):
    visitor.press(Key.Key_Space, Key.Key_F)
    for letter in "OOPS":
        visitor.tap(visitor.view.search.letters[letter], after=120)
    assert visitor.view.search.field.text() == "oops"


def test_only_the_presenter_leaves(visitor):
    visitor.press(Key.Key_Escape, Key.Key_F11, Key.Key_Space, Key.Key_Escape, Key.Key_F11)
    visitor.press(Key.Key_Q, Key.Key_W, Key.Key_O, modifier=Modifier.ControlModifier)
    assert visitor.tab.presenting
    assert visitor.tab.running.isVisible()
    visitor.leave()
    assert not visitor.tab.presenting
    assert visitor.tab.view.isVisible()


def test_holding_the_corner_leaves_but_a_tap_there_begins(visitor, monkeypatch):
    monkeypatch.setattr(welcome, "HOLD_MILLISECONDS", 50)
    QTest.mouseClick(visitor.handle, LEFT, pos=QPoint(9, 9))
    visitor.pause(0.1)
    assert visitor.view.page.isVisible()
    visitor.tap(visitor.view.page.restart)
    visitor.clock.milliseconds += 1000
    QTest.mousePress(visitor.handle, LEFT, pos=QPoint(9, 9))
    visitor.wait_until(lambda: not visitor.tab.presenting, "the kiosk to close")
    QTest.mouseRelease(visitor.handle, LEFT, pos=QPoint(9, 9))


def test_idling_warns_and_then_forgets_the_visitor(visitor, workspace):
    workspace.set_kiosk(replace(workspace.kiosk, idle_seconds=30))
    visitor.press(Key.Key_Space, Key.Key_1, Key.Key_Return)
    visitor.idle(25)
    assert visitor.kiosk.reminder.isVisible()
    visitor.tap(visitor.like)
    assert not visitor.kiosk.reminder.isVisible()
    assert len(visitor.controller.visit.marks) == 1, (
        "the touch that says “still here” answers nothing"
    )
    visitor.press(Key.Key_F, Key.Key_X)
    visitor.idle(30)
    visit = visitor.controller.visit
    assert visitor.view.welcome.isVisible()
    assert (visit.marks, visit.can_go_back) == ({}, False)
    assert visitor.view.search.field.text() == ""


def test_an_idle_time_of_zero_is_never(visitor, workspace):
    workspace.set_kiosk(replace(workspace.kiosk, idle_seconds=0))
    visitor.press(Key.Key_Space, Key.Key_1)
    visitor.idle(100)
    assert len(visitor.controller.visit.marks) == 1


def test_the_presenter_follows_the_visitor(visitor, workspace):
    seen, first = [], visitor.controller.visit.page[0]
    workspace.visitor_moved.connect(seen.append)
    visitor.press(Key.Key_Space, Key.Key_1, Key.Key_Return, Key.Key_Home)
    assert [each and list(each.answers) for each in seen] == [[], [first], None]


def test_a_full_disk_is_shown_and_the_visitor_carries_on(visitor, kept, monkeypatch):
    visitor.press(Key.Key_Space)
    visitor.wait_idle()
    with monkeypatch.context() as full:
        full.setattr(store, "MOST_BYTES", 4096)  # SQLite then fails as it does on a full disk.
        for _ in range(12):
            visitor.press(Key.Key_1)
            visitor.wait_idle()
        assert "full" in visitor.controller.keeper.problem
        assert visitor.tab.problem.isVisible()
        assert visitor.controller.problems == {"answers are not being saved"}
    visitor.press(Key.Key_1)
    (steps,) = kept()
    assert steps[-1].number == 13
    assert answers(steps) == ["like"]
    assert not visitor.tab.problem.isVisible()


def test_leaving_tells_why_visits_were_not_saved(visitor, tmp_path, shown_errors):
    local_settings.keep_visits_in(tmp_path)
    visitor.press(Key.Key_Space, Key.Key_1)
    visitor.wait_idle()
    visitor.leave()
    (message,) = shown_errors
    assert str(tmp_path) in message
