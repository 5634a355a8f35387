"""The Interview tab's and the kiosk's part of the self-test, with a picture of every screen."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from recboot_gui.kiosk.blind_test import Rival
from recboot_gui.kiosk.marks import Mark
from recboot_gui.selftest.driver import Driver
from recboot_gui.ui.interview import keys
from recboot_gui.ui.interview.controller import Place
from recboot_gui.ui.interview.kiosk_window import KioskWindow
from recboot_gui.ui.interview.tab import InterviewTab
from recboot_gui.ui.interview.view import InterviewView

_TASTE = {"Sci-Fi": Mark.LOVED, "Adventure": Mark.LIKED, "Romance": Mark.DISLIKED}
_TAPS = {"Sci-Fi": 1, "Adventure": 1, "Horror": 2}  # On the opening screen. Two turn a topic down.


def tour(tab: InterviewTab, driver: Driver) -> None:
    view = tab.view
    driver.wait_until(lambda: view.controller.has_visitor, "the interview")
    _open(view, driver)
    before = _listed(view)
    driver.click(view.page.grid.cards[0].buttons[Mark.LOVED])
    driver.check(_listed(view) != before, "a mark changes the list")
    driver.shot("interview")
    _turn(view, driver)
    driver.key(view, Qt.Key.Key_Backspace)
    driver.check(view.controller.visit.marks, "Backspace returns to a page with its marks")
    driver.click(view.page.restart)
    driver.check(_listed(view) == before, "Start over restores the first list")

    kiosk = tab.present(tab.screen())  # With two displays, the button would ask which.
    try:
        # The self-test has preferences of its own, in which keeping visits is off.
        driver.check(not kiosk.view.controller.keeper.path, "scripted visitors are not stored")
        driver.wait_until(lambda: kiosk.view.controller.place is Place.WELCOME, "the welcome")
        visit(kiosk, driver, "kiosk")
        _take_blind_test(kiosk, driver)
        if kiosk.view.welcome.language.isVisible():
            driver.click(kiosk.view.welcome.language)
            driver.check(kiosk.view.welcome.start.words == "开始", "the kiosk speaks Chinese")
            visit(kiosk, driver, "kiosk-zh")
        chord = keys.exit_shortcut()[0]  # type: ignore[index]
        QTest.keyClick(kiosk.windowHandle(), chord.key(), chord.keyboardModifiers())
        driver.check(not tab.presenting, "the presenter's keys close the kiosk")
    finally:
        if tab.presenting:
            kiosk.leave()


def visit(kiosk: KioskWindow, driver: Driver, name: str) -> None:
    """Go from the welcome through every screen, and back to the welcome."""
    view = kiosk.view
    controller, results = view.controller, view.results

    def shot(screen: str) -> None:
        driver.shot(f"{name}-{screen}", kiosk)

    shot("welcome")
    driver.click(view.welcome.start)
    for choice in view.opening.choices.buttons:
        for _ in range(_TAPS.get(choice.name, 0)):
            driver.click(choice)
    shot("opening")
    genres = [controller.wording.catalogue.genres[item] for item in _listed(view)]
    unwanted = any(own[0] in controller.visit.avoided for own in genres if own)
    driver.check(not unwanted, "a topic that was turned down stays out of the list")
    _open(view, driver)
    _mark(view, driver)
    shot("page")
    while controller.place is Place.PAGE:
        _turn(view, driver)
    shot("results")

    driver.click(results.path)
    driver.check(view.path.steps, "the path has steps")
    shot("path")
    driver.click(view.path.back)

    first = _listed(view)[0]
    driver.click(results.picks.tiles[0])
    shot("pick")
    driver.click(view.pick.remove)
    driver.check(first not in _listed(view), "a hidden title leaves the list")
    driver.click(view.undo_bar.button)
    driver.check(first in _listed(view), "Undo brings it back")
    driver.click(results.picks.tiles[0])
    driver.click(view.pick.remove)
    shot("hidden")

    driver.click(results.search)
    for letter in "ALI":
        driver.click(view.search.letters[letter])
    driver.wait_idle()
    shot("search")
    favourite = view.search.matches[0].item
    driver.click(view.search.matches[0])
    driver.check(controller.visit.marks.get(favourite), "a favourite is added")

    driver.click(results.search)
    driver.type(view.search.field, "ali")
    driver.wait_idle()
    driver.key(view.search.field, Qt.Key.Key_Down)
    shot("search-marked")
    driver.click(view.search.back)

    driver.click(results.answers)
    card = view.answers.grid.cards[0]
    shot("answers")
    driver.click(card)
    driver.check(not controller.visit.marks.get(card.item), "a mark can be taken away")
    driver.click(view.answers.back)

    if results.genre.isVisible():
        driver.key(view, Qt.Key.Key_G)
        shot("genres")
        choice = view.genres.choices.buttons[1]
        driver.click(choice)
        inside = controller.wording.catalogue.in_topic(choice.name, with_new=True)
        driver.check(inside[_listed(view)].all(), "the list keeps to a genre")

    driver.key(view, Qt.Key.Key_Home)
    shot("started-over")
    driver.key(view, Qt.Key.Key_U)
    driver.check(controller.visit.marks, "Start over can be undone")
    driver.click(results.done)
    driver.check(not controller.visit.marks, "the next visitor starts afresh")


def _take_blind_test(kiosk: KioskWindow, driver: Driver) -> None:
    view, controller = kiosk.view, kiosk.view.controller
    controller.set_rival(Rival())
    driver.click(view.welcome.start)
    controller.set_rival(None)  # For later visits.
    _open(view, driver)
    driver.check(not view.page.picks.isVisible(), "no list shows before the blind test")
    while controller.place is Place.PAGE:
        _turn(view, driver)
    for card in view.shelf.cards[1::4]:
        driver.click(card)
    driver.shot("kiosk-blind-test", kiosk)
    driver.click(view.shelf.next)
    test = controller.visit.blind_test
    driver.check(test and test.picked, "the blind test ends with the visitor's picks")
    driver.click(view.results.done)


def _listed(view: InterviewView) -> list[int]:
    """Return the recommended items, best first."""
    return [entry.pick.item for entry in view.controller.visit.entries]


def _open(view: InterviewView, driver: Driver) -> None:
    """Go through the opening questions to the first page."""
    while view.controller.place is Place.OPENING:
        driver.click(view.opening.next)


def _mark(view: InterviewView, driver: Driver) -> None:
    """Mark the page as a fan of science fiction. Without genres, like every third title."""
    controller = view.controller
    for index, card in enumerate(view.page.grid.cards):
        genres = controller.wording.catalogue.genres[card.item]
        mark = next((_TASTE[genre] for genre in _TASTE if genre in genres), None)
        if card.mark or not card.isVisible():
            continue
        if mark and card.buttons[mark].isVisible():
            driver.click(card.buttons[mark])
        elif not genres and index % 3 == 0:
            driver.click(card)


def _turn(view: InterviewView, driver: Driver) -> None:
    """Mark the current page and go to the next."""
    page = view.controller.visit.page
    _mark(view, driver)
    if view.controller.visit.page == page:  # A lone card turns the page by itself.
        driver.click(view.page.next)
