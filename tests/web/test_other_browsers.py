"""One whole visit in Firefox and in WebKit, on an exported page and on a served one."""

import pytest
from web.other_browsers import firefox, waited_for, webkit

from recboot_gui.kiosk.marks import Mark
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.kiosk.visit import Visit
from recboot_gui.web.page import export_page

SETTLED = """return document.querySelector("main").getAttribute("aria-busy") === "false"
    && !document.querySelector("dialog [aria-busy=true]")"""
IDS = "return [...document.querySelectorAll(arguments[0])].map((each) => each.dataset.id)"
ENTER = "\ue007"


class Tab:
    def __init__(self, send):
        self.send = send

    def run(self, script, *values):
        return self.send("run", script=script, args=list(values))

    def ids(self, selector):
        waited_for(lambda: self.run(SETTLED))
        return self.run(IDS, selector)

    def element(self, path):
        waited_for(lambda: self.run(SETTLED))
        (found,) = self.send("find", using="xpath", value=path).values()
        return found

    def click(self, path):
        self.send("click", id=self.element(path))

    def press(self, words):
        """By key, since a click where the last one was would be half of a double click."""
        self.send("type", id=self.element(f"//main//button[.='{words}']"), text=ENTER)


@pytest.fixture(scope="module", params=[firefox, webkit])
def tab(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as send:
        yield Tab(send)


@pytest.mark.parametrize("source", ["exported", "served"])
def test_a_whole_visit(tab, graded_model, source, served, tmp_path):
    visit, ids = Visit(PreparedModel.of(graded_model), KioskSettings()), graded_model.catalogue.ids
    export_page(graded_model, KioskSettings(), file := tmp_path / "interview.html", None)
    tab.send("open", url=served(graded_model) if source == "served" else file.as_uri())
    tab.press("Start")
    tab.click("//button[contains(@class, 'tile')][contains(., 'Drama')]")
    visit.cycle_topic("Drama")
    tab.press("Next")
    tab.press("Skip")
    while not visit.finished:
        assert tab.ids(".card") == [ids[item] for item in visit.page]
        loved = visit.page[len(visit.turned)]
        tab.click(f"//*[@data-id='{ids[loved]}']//button[.='Loved']")
        visit.mark(loved, Mark.LOVED)
        tab.press("Next" if len(visit.turned) + 1 < visit.page_count else "See my list")
        visit.turn_page()

    tab.press("Search")
    tab.send("type", id=tab.element("//dialog//input"), text="film 117")
    waited_for(lambda: tab.ids(".found button")[:1] == ["i117"])
    tab.click("//dialog//*[@data-id='i117']")
    visit.mark(117, Mark.LOVED)
    listed = [ids[entry.pick.item] for entry in visit.entries]
    assert tab.ids(".wall li") == listed

    tab.run("history.back()")
    waited_for(lambda: tab.ids(".card[data-mark=loved]") == [ids[loved]])
    tab.press("See my list")
    tab.press("Done")
    assert tab.ids(".end li") == listed
