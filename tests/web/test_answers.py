"""The page neither loses an answer nor invents one, exported or served."""

from dataclasses import replace

import pytest
from browsing import (
    PHONE,
    begin,
    browser_back,
    button,
    cards,
    double_tap,
    finish,
    listed,
    marks,
    press,
    search,
    settle,
)
from playwright.sync_api import expect

from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.web.page import export_page

BLANK = [""] * 5


@pytest.fixture
def served_tab(new_tab, served, graded_model):
    tab = new_tab(**PHONE)
    tab.goto(served(graded_model))
    return tab


@pytest.fixture(params=["exported", "served"])
def tab(request, opened, graded_model):
    if request.param == "served":
        return request.getfixturevalue("served_tab")
    return opened(graded_model, **PHONE)


def test_back_and_next_keep_later_answers(tab):
    begin(tab)
    press(tab, "None of these")
    press(tab.locator(".card").first, "Loved")
    finish(tab)
    press(tab.locator(".wall button").first)
    press(tab, "Just hide it")
    shown = listed(tab)
    for name in ("Back", "Back", "Back", "None of these"):
        press(tab, name)
    assert marks(tab) == ["loved", *BLANK[1:]]
    finish(tab)
    assert listed(tab) == shown


def test_the_browsers_back_closes_a_sheet_then_goes_back_then_leaves(tab):
    begin(tab)
    first, entries = cards(tab), tab.evaluate("history.length")
    press(tab.locator(".card").first, "Liked")
    press(tab, "Next")
    tab.reload()
    second = cards(tab)
    press(tab, "Search")
    browser_back(tab)
    expect(tab.get_by_role("dialog")).to_have_count(0)
    assert cards(tab) == second
    browser_back(tab)
    assert (cards(tab), marks(tab)[0]) == (first, "liked")
    browser_back(tab)
    browser_back(tab)
    expect(tab.locator("h1")).to_have_text("What do you enjoy?")
    assert tab.evaluate("history.length") == entries
    tab.go_back()
    press(tab, "Start")
    press(tab, "Back")
    tab.evaluate("history.back()")
    tab.wait_for_url("about:blank")


def test_a_double_tap_counts_once_except_on_a_topic(tab):
    double_tap(button(tab, "Start"))
    expect(tab.locator(".choices [aria-pressed=true], .avoided")).to_have_count(0)
    double_tap(button(tab, "Drama"))
    expect(tab.locator(".avoided")).to_contain_text("Drama")
    begin(tab)
    unasked = next(f"Film {k}" for k in range(70, 80) if f"i{k}" not in cards(tab))
    double_tap(search(tab, unasked).first)
    expect(tab.locator(".notice")).to_contain_text("Added")
    assert marks(tab) == BLANK
    double_tap(button(tab.locator(".card").first, "Loved"))
    assert marks(tab)[0] == "loved"
    double_tap(button(tab, "Next"))
    expect(tab.locator("h1")).to_contain_text("Page 2 of 3")
    press(tab, "None of these")
    double_tap(button(tab, "None of these"))
    expect(tab.locator("h1")).to_have_text("Your top 10")


def test_enter_after_clicking_a_mark_goes_on_and_keeps_it(opened, graded_model):
    tab = opened(graded_model)
    begin(tab)
    button(tab.locator(".card").first, "Loved").click()
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_contain_text("Page 2 of 3")
    press(tab, "Back")
    assert marks(tab)[0] == "loved"
    button(tab.locator(".card").last, "Loved").click()
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    assert marks(tab) == ["loved", "", "", "", "liked"]


def test_search_shows_an_earlier_mark_and_asks_before_changing_it(tab):
    begin(tab)
    card = tab.locator(".card").first
    press(card, "Not for me")
    search(tab, card.locator(".title").inner_text())
    result = tab.locator(f".found [data-id={cards(tab)[0]}]")
    expect(result).to_contain_text("Not for me")
    press(result)
    assert marks(tab)[0] == "disliked"
    press(tab.get_by_role("dialog"), "Loved")
    assert marks(tab)[0] == "loved"


def test_hide_and_start_over_can_be_undone(tab):
    begin(tab)
    press(tab.locator(".card").first, "Loved")
    before = cards(tab), marks(tab), listed(tab)
    press(tab.locator(".list button").first)
    press(tab, "Just hide it")
    assert before[2][0] not in listed(tab)
    tab.keyboard.press("Control+z")
    assert listed(tab) == before[2]
    press(tab, "Start over")
    expect(button(tab, "Start")).to_be_visible()
    button(tab, "Undo").tap()
    assert (cards(tab), marks(tab), listed(tab)) == before


def test_a_new_export_keeps_a_visit_in_progress(opened, graded_model, tmp_path):
    tab, old = opened(graded_model), graded_model.catalogue
    begin(tab)
    first = cards(tab)
    for place in (0, 1):
        press(tab.locator(".card").nth(place), "Loved")
    ids = tuple("other" if each == first[0] else each for each in old.ids)
    newer = replace(graded_model, catalogue=replace(old, ids=ids))
    export_page(newer, KioskSettings(), tmp_path / "interview.html", None)
    tab.reload()
    assert (cards(tab), marks(tab)[0]) == (first[1:], "loved")
    press(tab, "Back")
    press(tab, "Back")
    export_page(newer, KioskSettings(ask_topics=False), tmp_path / "interview.html", None)
    tab.reload()
    begin(tab)
    assert marks(tab)[cards(tab).index(first[1])] == "loved"


@pytest.mark.parametrize("change", ["text.slice(9)", "'null'", "text.replace('items', 'titles')"])
def test_storage_of_another_shape_begins_a_new_visit(opened, graded_model, change):
    tab = opened(graded_model)
    begin(tab)
    tab.evaluate(f"Object.entries(sessionStorage).map(([k, text]) => sessionStorage[k] = {change})")
    tab.reload()
    expect(button(tab, "Start")).to_be_visible()


def test_a_lost_connection_keeps_the_answers_and_the_stale_page_takes_none(served_tab):
    tab = served_tab
    begin(tab)
    first = cards(tab)
    tab.context.set_offline(True)
    tab.keyboard.press("1")
    expect(tab.get_by_role("alert")).to_contain_text("No connection")
    for key in ("Enter", "2", "Enter", "/"):
        tab.keyboard.press(key)
    tab.locator(".card .face").nth(2).tap(force=True)
    tab.context.set_offline(False)
    settle(tab)
    expect(tab.get_by_role("alert")).to_be_empty()
    expect(tab.locator("h1")).to_contain_text("Page 2 of 3")
    press(tab, "Back")
    assert (cards(tab), marks(tab)) == (first, ["liked", *BLANK[1:]])


def test_search_tries_again_and_a_late_reply_does_not_replace_a_newer_one(served_tab):
    tab, held = served_tab, []
    begin(tab)
    tab.context.set_offline(True)
    press(tab, "Search")
    field, first = tab.get_by_role("searchbox"), tab.locator(".found .title").first
    field.fill("Film 55")
    expect(tab.get_by_role("dialog").get_by_role("status")).to_contain_text("No connection")
    tab.context.set_offline(False)
    expect(first).to_have_text("Film 55")
    tab.route("**/search?q=Film+66*", lambda route: held.append(route))
    field.fill("Film 66")
    field.fill("Film 77")
    expect(first).to_have_text("Film 77")
    with tab.expect_event("requestfinished"):
        held[0].continue_()
    tab.wait_for_timeout(100)
    assert first.inner_text() == "Film 77"
