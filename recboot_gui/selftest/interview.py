"""The Interview tab's and the kiosk's part of the self-test, with a picture of every screen."""

from PySide6.QtCore import Qt

from recboot_gui.data.ratings import Answer
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.project.project import Project
from recboot_gui.selftest.driver import Driver
from recboot_gui.training.registry import settings_for
from recboot_gui.ui.interview.director import Place
from recboot_gui.ui.interview.kiosk_window import KioskWindow
from recboot_gui.ui.interview.stage import Stage
from recboot_gui.ui.interview.tab import InterviewTab
from recboot_gui.ui.workspace import Workspace

_TASTE = {"Sci-Fi": Answer.LIKE, "Adventure": Answer.LIKE, "Romance": Answer.DISLIKE}


def tour(tab: InterviewTab, driver: Driver) -> None:
    stage = tab.stage
    driver.wait_until(lambda: stage.director.place is Place.QUESTIONS, "the first question")
    before = _listed(stage)
    for _ in range(2):
        _answer(stage, driver)
    driver.check(_listed(stage) != before, "answers change the list")
    driver.shot("interview")
    driver.key(stage, Qt.Key.Key_Backspace)
    driver.check(stage.director.visit.answered == 1, "Backspace takes an answer back")
    driver.click(stage.questions.restart)
    driver.check(_listed(stage) == before, "Start over restores the first list")

    kiosk = tab.present(tab.screen())  # With two displays, the button would ask which.
    kiosk.log_visits(None)  # A scripted visitor does not belong in the presenter's log.
    try:
        _visit(kiosk, driver)
        chord = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
        driver.key(kiosk.stage, Qt.Key.Key_Q, chord)
        driver.check(not tab.presenting, "the presenter's keys close the kiosk")
    finally:
        if tab.presenting:
            kiosk.close()
    _page(tab.stage.director.workspace, driver)


def _page(workspace: Workspace, driver: Driver) -> None:
    """Show an ensemble in a workspace of its own, which leaves the window's project as it was."""
    assert workspace.project
    own = Workspace(workspace.jobs)
    own.open_project(Project(workspace.project.data))
    own.train(settings_for(trees=5), workspace.project.data.split)
    kiosk = KioskWindow(own)
    kiosk.log_visits(None)
    kiosk.present(driver.window.screen())
    stage = kiosk.stage
    try:
        driver.wait_until(lambda: stage.director.place is Place.WELCOME, "an ensemble")
        driver.click(stage.welcome.start)
        _answer(stage, driver)
        driver.check(stage.questions.rows[1].isVisible(), "an ensemble asks a page")
        driver.shot("kiosk-page", kiosk)
        own.set_kiosk(KioskSettings(idle_seconds=1))
        driver.wait_until(lambda: not stage.director.has_visitor, "an idle visit to end")
    finally:
        kiosk.close()


def _visit(kiosk: KioskWindow, driver: Driver) -> None:
    stage = kiosk.stage
    director, results = stage.director, stage.results
    driver.wait_until(lambda: director.place is Place.WELCOME, "the welcome screen")
    driver.shot("kiosk-welcome", kiosk)
    driver.click(stage.welcome.start)
    for _ in range(2):
        _answer(stage, driver)
    driver.shot("kiosk-question", kiosk)
    while director.place is Place.QUESTIONS:
        _answer(stage, driver)
    driver.shot("kiosk-results", kiosk)

    driver.click(results.path)
    driver.check(stage.path.forks, "the path has steps")
    driver.shot("kiosk-path", kiosk)
    driver.click(stage.path.back)

    first = _listed(stage)[0]
    driver.click(results.picks.tiles[0])
    driver.shot("kiosk-pick", kiosk)
    driver.click(stage.pick.remove)
    driver.check(first not in _listed(stage), "a title marked as seen leaves the list")

    driver.click(results.search)
    for letter in "ALIEN":
        driver.click(stage.search.letters[letter])
    driver.wait_idle()
    driver.shot("kiosk-search", kiosk)
    favourite = stage.search.matches[0].item
    driver.click(stage.search.matches[0])
    driver.check(director.visit.answers.get(favourite) is Answer.LIKE, "a favourite is added")

    driver.click(results.answers)
    row = stage.answers.rows[0]
    driver.shot("kiosk-answers", kiosk)
    driver.click(row.buttons[Answer.DISLIKE])
    driver.check(director.visit.answers[row.item] is Answer.DISLIKE, "an answer can be changed")
    driver.click(stage.answers.back)

    driver.key(stage, Qt.Key.Key_G)
    driver.shot("kiosk-genres", kiosk)
    genre = stage.genres.buttons[1].words
    driver.click(stage.genres.buttons[1])
    genres = director.wording.catalogue.genres
    driver.check(all(genre in genres[item] for item in _listed(stage)), "the list keeps to a genre")

    driver.key(stage, Qt.Key.Key_Home)
    driver.check(not director.visit.answers, "the next visitor starts afresh")


def _listed(stage: Stage) -> list[int]:
    return [entry.pick.item for entry in stage.director.visit.entries]


def _answer(stage: Stage, driver: Driver) -> None:
    """Answer the next question as a fan of science fiction."""
    item, screen = stage.director.visit.waiting[0], stage.questions
    genres = stage.director.wording.catalogue.genres[item]
    answer = next((_TASTE[genre] for genre in _TASTE if genre in genres), Answer.UNKNOWN)
    shown = (each for each in (screen.single, *screen.rows) if each.isVisible())
    driver.click(next(each for each in shown if each.item == item).buttons[answer])
