"""A served page tells the server of each step, and gives the blind test."""

import time
from contextlib import closing

import pytest
from browsing import NO_OPENING, PHONE, begin, cards, finish, listed, marks, press, settle, tap
from playwright.sync_api import expect

from recboot_gui.data.visits.store import reading
from recboot_gui.kiosk.blind_test import Rival
from recboot_gui.web.visit_log import VisitLog


@pytest.fixture
def log(tmp_path):
    with closing(VisitLog(tmp_path / "talk.visits", False)) as log:
        yield log


@pytest.fixture
def kept(tmp_path):
    """Waits until the latest visit in the file is at a screen, and returns each visit's steps."""

    def visits(tab, screen):
        give_up = time.monotonic() + 20
        while True:
            with reading(tmp_path / "talk.visits") as file:
                found = [each.steps for each in file]
            if found and found[-1][-1].screen == screen:
                return found
            assert time.monotonic() < give_up
            tab.wait_for_timeout(50)

    return visits


def to_shelf(tab):
    begin(tab)
    tab.keyboard.press("1")
    settle(tab)
    press(tab, "Finish")


def test_each_step_is_kept_once_from_start_to_done(new_tab, served, graded_model, log, kept):
    tab = new_tab()
    tab.goto(served(graded_model, log=log))
    expect(tab.locator(".footnote")).to_contain_text("Answers are saved anonymously.")
    begin(tab)
    page = cards(tab)
    tab.keyboard.press("1")
    shown = listed(tab)
    tab.reload()
    settle(tab)
    press(tab, "Start over")
    press(tab, "Undo")
    press(tab, "Finish")
    press(tab, "Done")
    (steps,) = kept(tab, "done")
    screens = ["topics", "attribute", "page", "page", "list", "done"]
    assert [each.screen for each in steps] == screens
    assert [bool(each.listed) for each in steps] == [False] * 2 + [True] * 4
    marked = steps[3]
    assert (list(marked.page), marked.page_number, list(marked.listed)) == (page, 1, shown)
    assert [(each.item, each.answer) for each in marked.answers] == [(page[0], "like")]
    press(tab, "Start over")
    press(tab, "Start")
    assert [len(each) for each in kept(tab, "topics")] == [6, 1]


@pytest.mark.parametrize(
    ("keeps", "words"),
    [(True, "saved anonymously, and shown on the presenter's"), (False, "Answers are shown on")],
)
def test_the_welcome_tells_of_a_stage(new_tab, served, graded_model, tmp_path, keeps, words):
    with closing(VisitLog(tmp_path / "talk.visits" if keeps else None, True)) as log:
        tab = new_tab()
        tab.goto(served(graded_model, log=log))
        expect(tab.locator(".footnote")).to_contain_text(words)


def test_the_list_stays_hidden_until_the_blind_test_is_over(
    new_tab, served, graded_model, log, kept
):
    tab = new_tab(**PHONE)
    tab.goto(served(graded_model, NO_OPENING, log=log, rival=Rival()))
    begin(tab)
    for key in "123":
        tab.keyboard.press(key)
        assert not listed(tab)
    expect(tab.locator("main")).not_to_contain_text("For you")
    expect(tab.get_by_role("log")).not_to_contain_text("For you")
    press(tab, "Finish")
    press(tab, "Back")
    press(tab, "Finish")
    shelf = cards(tab)
    tap(tab.locator("main.blind .card").nth(2))
    tab.keyboard.press("1")
    tab.reload()
    assert cards(tab) == shelf
    assert marks(tab)[:3] == ["picked", "", "picked"]
    press(tab.locator("nav .primary"))
    own = listed(tab)
    press(tab, "Ask me more")
    assert listed(tab)
    finish(tab)
    press(tab, "Done")

    (steps,) = kept(tab, "done")
    (end,) = [each for each in steps if each.blind_test]
    assert list(end.blind_test.shelf) == shelf
    assert end.blind_test.picked == (shelf[0], shelf[2])
    assert list(end.listed) == own
    assert [bool(each.listed) for each in steps] == [each.number >= end.number for each in steps]


def test_picks_outlast_a_lost_connection_and_a_reload(new_tab, served, graded_model, log, kept):
    tab = new_tab()
    tab.goto(served(graded_model, NO_OPENING, log=log, rival=Rival()))
    tab.route("**/visit", lambda route: route.abort())
    tab.route("**/shelf", lambda route: route.abort(), times=1)
    to_shelf(tab)
    tab.context.set_offline(True)
    tab.locator("main.blind .card").first.click()
    press(tab.locator("nav .primary"))
    assert listed(tab)
    tab.context.set_offline(False)
    tab.reload()
    tab.unroute("**/visit")
    (steps,) = kept(tab, "list")
    assert [each.screen for each in steps] == ["attribute", "page", "page", "blind test", "list"]
    assert len(steps[-1].blind_test.picked) == 1


@pytest.mark.parametrize("status", [422, 429, 507])
def test_a_refused_step_is_dropped(browser, served, graded_model, log, kept, status):
    with browser.new_context() as context:  # `new_tab` would take the refusal for a fault.
        tab = context.new_page()
        tab.route("**/visit", lambda route: route.fulfill(status=status, json={}), times=1)
        tab.goto(served(graded_model, NO_OPENING, log=log))
        begin(tab)
        (steps,) = kept(tab, "page")
        assert [each.number for each in steps] == [1]
        expect(tab.get_by_role("alert", include_hidden=True)).to_be_empty()


@pytest.mark.parametrize("reply", [{"json": []}, {"status": 404}], ids=["empty", "withdrawn"])
def test_without_a_shelf_the_list_comes_at_once(browser, served, graded_model, log, kept, reply):
    with browser.new_context() as context:
        tab = context.new_page()
        tab.route("**/shelf", lambda route: route.fulfill(**reply))
        tab.goto(served(graded_model, NO_OPENING, log=log, rival=Rival()))
        to_shelf(tab)
        assert listed(tab)
        assert not any(each.blind_test for each in kept(tab, "list")[0])
