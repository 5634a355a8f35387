"""The visits of scripted_visits.toml, on the real screens of the kiosk and of both pages."""

import tomllib
from pathlib import Path

import browsing
import numpy as np
import pytest
from PySide6.QtCore import Qt

from recboot_gui.kiosk.marks import Mark
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.selftest.driver import Driver
from recboot_gui.ui import theme
from recboot_gui.ui.interview.controller import Place
from recboot_gui.ui.interview.kiosk_window import KioskWindow
from recboot_gui.ui.jobs import Jobs
from recboot_gui.ui.workspace import Workspace

VISITS = tomllib.loads(Path(__file__).with_name("scripted_visits.toml").read_text("utf-8"))


class AtKiosk:
    def __init__(self, kiosk, jobs):
        self.view, self.driver = kiosk.view, Driver(kiosk, jobs, timeout=60)
        self.driver.wait_until(lambda: self.view.controller.place is Place.WELCOME, "the welcome")
        self.driver.click(self.view.welcome.start)

    def take(self, kind, what):
        view, driver, key = self.view, self.driver, Qt.Key
        keys = {"next": key.Key_Return, "back": key.Key_Backspace, "finish": key.Key_End}
        keys |= {"more": key.Key_M, "find": key.Key_Slash}
        if kind in keys or kind == "card":
            driver.key(view, keys.get(kind) or key(ord(what)))
        if kind == "topic":
            driver.click(next(each for each in view.opening.choices.buttons if each.name == what))
        elif kind == "find":
            driver.type(view.search.field, what)
            driver.wait_idle()
            driver.click(view.search.matches[0])
        elif kind in ("love", "hide"):
            driver.click(view.current.picks.tiles[int(what) - 1])
            driver.click(view.pick.remove if kind == "hide" else view.pick.buttons[Mark.LOVED])

    def shown(self):
        view, controller = self.view, self.view.controller
        if controller.place is Place.OPENING:
            return [], [], []
        ids, marks = controller.wording.catalogue.ids, controller.visit.marks
        cards = view.page.grid.cards if controller.place is Place.PAGE else []
        page = [card.item for card in cards if card.isVisible()]
        return (
            [ids[item] for item in page],
            [mark.name.lower() if (mark := marks.get(item)) else "" for item in page],
            [ids[entry.pick.item] for entry in controller.visit.entries],
        )


class AtPage:
    def __init__(self, tab):
        self.tab = tab
        browsing.press(tab, "Start")

    def take(self, kind, what):
        tab, buttons = self.tab, {"back": "Back", "finish": "Finish", "more": "Ask me more"}
        if kind in buttons:
            browsing.press(tab, buttons[kind])
        elif kind == "next":
            browsing.press(tab.locator("nav .primary"))
        elif kind == "card":
            tab.keyboard.press(what)
        elif kind == "topic":
            browsing.press(tab.locator(".choices button", has_text=what))
        elif kind == "find":
            browsing.press(browsing.search(tab, what).first)
        else:
            browsing.press(tab.locator("main li[data-id] button").nth(int(what) - 1))
            browsing.press(tab.locator("dialog"), "Just hide it" if kind == "hide" else "Loved")

    def shown(self):
        return browsing.cards(self.tab), browsing.marks(self.tab), browsing.listed(self.tab)


@pytest.fixture
def at_kiosk(qapp):
    theme.install(qapp)
    workspace = Workspace(jobs := Jobs())
    kiosk = KioskWindow(workspace)

    def open_kiosk(model):
        workspace.open_model(model, KioskSettings())
        kiosk.present()
        return AtKiosk(kiosk, jobs)

    yield open_kiosk
    kiosk.leave()
    jobs.shutdown()
    kiosk.deleteLater()


@pytest.mark.parametrize("name", VISITS)
def test_every_screen_shows_the_same(name, graded_model, at_kiosk, opened, served, new_tab):
    """No drama that was rated may be recommended, while the new ones may."""
    dramas = np.flatnonzero(graded_model.catalogue.in_topic("Drama"))
    model = graded_model.never_recommend([f"i{item}" for item in dramas])
    (phone := new_tab()).goto(served(model))
    kiosk, pages = at_kiosk(model), [AtPage(opened(model)), AtPage(phone)]
    for place, step in enumerate(VISITS[name]["steps"]):
        for screens in (kiosk, *pages):
            screens.take(*step.partition(" ")[::2])
        assert [each.shown() for each in pages] == [kiosk.shown()] * 2, (place, step)
    visit = kiosk.view.controller.visit
    assert visit.finished and len(kiosk.shown()[2]) == 10
    assert sum(map(bool, visit.marks.values())) == VISITS[name]["marks"]
