"""The Interview tab's and the kiosk's part of the self-test, with a picture of every screen."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from recboot_gui.kiosk.marks import Mark
from recboot_gui.selftest.driver import Driver
from recboot_gui.ui.interview import keys
from recboot_gui.ui.interview.director import Place
from recboot_gui.ui.interview.kiosk_window import KioskWindow
from recboot_gui.ui.interview.stage import Stage
from recboot_gui.ui.interview.tab import InterviewTab

_TASTE = {"Sci-Fi": Mark.LOVED, "Adventure": Mark.LIKED, "Romance": Mark.DISLIKED}


def tour(tab: InterviewTab, driver: Driver) -> None:
    stage = tab.stage
    driver.wait_until(lambda: stage.director.has_visitor, "the interview")
    _open(stage, driver)
    before = _listed(stage)
    driver.click(stage.page.grid.cards[0].buttons[Mark.LOVED])
    driver.check(_listed(stage) != before, "a mark changes the list")
    driver.shot("interview")
    _turn(stage, driver)
    driver.key(stage, Qt.Key.Key_Backspace)
    driver.check(stage.director.visit.marks, "Backspace returns to a page with its marks")
    driver.click(stage.page.restart)
    driver.check(_listed(stage) == before, "Start over restores the first list")

    kiosk = tab.present(tab.screen())  # With two displays, the button would ask which.
    kiosk.log_visits(None)  # A scripted visitor does not belong in the presenter's log.
    try:
        driver.wait_until(lambda: kiosk.stage.director.place is Place.WELCOME, "the welcome")
        visit(kiosk, driver, "kiosk")
        if kiosk.stage.welcome.language.isVisible():
            driver.click(kiosk.stage.welcome.language)
            driver.check(kiosk.stage.welcome.start.words == "开始", "the kiosk speaks Chinese")
            visit(kiosk, driver, "kiosk-zh", topic="Sci-Fi")
        chord = keys.way_out()[0]  # type: ignore[index]
        QTest.keyClick(kiosk.windowHandle(), chord.key(), chord.keyboardModifiers())
        driver.check(not tab.presenting, "the presenter's keys close the kiosk")
    finally:
        if tab.presenting:
            kiosk.leave()


def visit(kiosk: KioskWindow, driver: Driver, name: str, topic: str = "") -> None:
    """Go from the welcome through every screen, and back to the welcome."""
    stage = kiosk.stage
    director, results = stage.director, stage.results

    def shot(screen: str) -> None:
        driver.shot(f"{name}-{screen}", kiosk)

    shot("welcome")
    driver.click(stage.welcome.start)
    for choice in stage.opening.choices.buttons:
        if choice.name == topic:
            driver.click(choice)
    shot("opening")
    _open(stage, driver)
    _mark(stage, driver)
    shot("page")
    while director.place is Place.PAGE:
        _turn(stage, driver)
    shot("results")

    driver.click(results.path)
    driver.check(stage.path.forks, "the path has steps")
    shot("path")
    driver.click(stage.path.back)

    first = _listed(stage)[0]
    driver.click(results.picks.tiles[0])
    shot("pick")
    driver.click(stage.pick.remove)
    driver.check(first not in _listed(stage), "a hidden title leaves the list")

    driver.click(results.search)
    for letter in "ALI":
        driver.click(stage.search.letters[letter])
    driver.wait_idle()
    shot("search")
    favourite = stage.search.matches[0].item
    driver.click(stage.search.matches[0])
    driver.check(director.visit.marks.get(favourite), "a favourite is added")

    driver.click(results.answers)
    card = stage.answers.grid.cards[0]
    shot("answers")
    driver.click(card)
    driver.check(not director.visit.marks.get(card.item), "a mark can be taken away")
    driver.click(stage.answers.back)

    if results.genre.isVisible():
        driver.key(stage, Qt.Key.Key_G)
        shot("genres")
        choice = stage.genres.choices.buttons[1]
        driver.click(choice)
        inside = director.wording.catalogue.in_topic(choice.name, with_new=True)
        driver.check(inside[_listed(stage)].all(), "the list keeps to a genre")

    driver.key(stage, Qt.Key.Key_Home)
    driver.check(not director.visit.marks, "the next visitor starts afresh")


def _listed(stage: Stage) -> list[int]:
    return [entry.pick.item for entry in stage.director.visit.entries]


def _open(stage: Stage, driver: Driver) -> None:
    while stage.director.place is Place.OPENING:
        driver.click(stage.opening.next)


def _mark(stage: Stage, driver: Driver) -> None:
    """Mark the page as a fan of science fiction. Without genres, like every third title."""
    director = stage.director
    for index, card in enumerate(stage.page.grid.cards):
        genres = director.wording.catalogue.genres[card.item]
        mark = next((_TASTE[genre] for genre in _TASTE if genre in genres), None)
        if card.mark or not card.isVisible():
            continue
        if mark and card.buttons[mark].isVisible():
            driver.click(card.buttons[mark])
        elif not genres and index % 3 == 0:
            driver.click(card)


def _turn(stage: Stage, driver: Driver) -> None:
    page = stage.director.visit.page
    _mark(stage, driver)
    if stage.director.visit.page == page:  # A lone card turns the page by itself.
        driver.click(stage.page.next)
