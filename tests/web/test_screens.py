"""What a visitor sees on the exported page: topics, cards, reasons and their path."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from browsing import PHONE, begin, button, finish, listed, press, search
from playwright.sync_api import expect

import recboot_gui as rb
from recboot_gui.kiosk.marks import Mark
from recboot_gui.kiosk.path import tree_paths
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.settings import LANGUAGES, KioskSettings
from recboot_gui.kiosk.visit import Visit
from recboot_gui.kiosk.wording import Wording
from recboot_gui.project.project import Project
from recboot_gui.system.paths import RESOURCES
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model
from recboot_gui.web.page import BROWSER


@pytest.mark.parametrize("topic", ["Sci-Fi", "1990s"])
def test_the_keyboard_chooses_then_turns_down_then_clears(opened, graded_model, topic):
    tab = opened(graded_model)
    button(tab, "Start").click()
    button(tab, topic).focus()
    tab.keyboard.press("Space")
    expect(button(tab, topic)).to_have_attribute("aria-pressed", "true")
    tab.keyboard.press("Space")
    refused = button(tab, f"{topic} Not for me")
    expect(refused).to_have_attribute("aria-pressed", "false")
    expect(refused.locator(".refusal .icon")).to_be_visible()
    expect(button(tab, "Next")).to_be_visible()
    tab.reload()
    refused.press("Space")
    expect(button(tab, topic)).to_have_attribute("aria-pressed", "false")
    expect(button(tab, "Skip")).to_be_visible()


def test_the_results_and_the_path_read_as_in_the_kiosk(opened, graded_model):
    tab, catalogue = opened(graded_model, **PHONE), graded_model.catalogue
    visit = Visit(PreparedModel.of(graded_model), KioskSettings())
    chosen, avoided = visit.prepared.topics[:2]
    press(tab, "Start")
    for topic in (chosen, avoided, avoided):
        button(tab, topic).tap()
        visit.cycle_topic(topic)
    begin(tab)
    press(tab.locator(".card").first, "Liked")
    visit.mark(visit.page[0], Mark.LIKED)
    finish(tab)
    while visit.page:
        visit.turn_page()
    words = Wording(KioskSettings(), catalogue)
    expect(tab.locator("header .hint")).to_have_text(words.summary(visit))
    reasons = [words.reason(entry.pick, visit) for entry in visit.entries]
    expect(tab.locator(".wall .reason")).to_have_text(reasons)
    assert avoided not in tab.locator("option").all_inner_texts()
    press(tab, "My answers")
    press(tab, "My path")
    steps = [step for step in tree_paths(visit)[0] if step.users]
    expect(tab.locator(".path .progress")).to_have_text([re.compile("like you")] * len(steps))
    expect(tab.locator(".path h3")).to_contain_text(words.group(steps[0].group))
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_someone_who_knows_no_title_is_offered_search(opened, graded_model):
    tab = opened(graded_model, **PHONE)
    press(tab, "Start")
    finish(tab)
    hint, suggested = tab.locator("header .hint"), tab.locator("nav .suggested")
    expect(hint).to_have_text("We don't know your taste yet. Search for one you love.")
    reasons = set(tab.locator(".wall .reason").all_inner_texts())
    assert reasons <= {"Popular with everyone", "Worth a look"}
    expect(suggested).to_have_text("Search")
    search(tab, "").first.tap()
    expect(hint).to_contain_text("Your answers")
    expect(suggested).to_have_count(0)


def test_books_with_only_decades_open_at_cards_with_their_volume(opened, shop):
    count = len(shop.catalogue.ids)
    titles = tuple(f"Book {k} (Saga {k}, #1)" for k in range(count))
    books = replace(
        shop.catalogue, titles=titles, genres=((),) * count, tags=((),) * count, kind="book"
    )
    data = Project.of(replace(shop, catalogue=books)).data
    tab = opened(train_model(data, settings_for("pages", depth=1)))
    button(tab, "Start").click()
    expect(tab.locator(".card .details").first).to_contain_text("Vol. 1")
    expect(tab.locator(".list .volume").first).to_have_text("Vol. 1")


def test_an_attribute_screen_shows_its_label(opened, shop):
    tier = replace(shop.attributes[0], name="loyalty_tier")
    tab = opened(rb.train(replace(shop, attributes=(tier,)), attributes="loyalty_tier", depth=1))
    press(tab, "Start")
    press(tab, "Skip")
    expect(tab.locator("h1")).to_have_text("About you: Loyalty tier")


@pytest.mark.parametrize("size", [(360, 640), (740, 360)])
def test_a_phone_shows_three_titles_of_the_list_and_words_on_every_button(
    opened, graded_model, size
):
    tab = opened(graded_model, **PHONE | {"viewport": {"width": size[0], "height": size[1]}})
    begin(tab)
    press(tab.locator(".card").first, "Loved")
    peek = tab.locator(".peek .title")
    expect(peek).to_have_text(tab.locator(".list .title").all_inner_texts()[:3])
    expect(peek.last).to_be_in_viewport(ratio=1)
    for last in ("Finish", "Done"):
        for words in tab.locator("nav button > span").all():
            expect(words).to_be_in_viewport(ratio=0.99)
            assert words.bounding_box()["width"] > 20
        press(tab, last)


@pytest.mark.parametrize("verdict", ["Liked", "Just hide it"])
def test_the_focus_goes_to_the_title_that_takes_a_place(opened, graded_model, verdict):
    tab = opened(graded_model)
    begin(tab)
    finish(tab)
    second, title = listed(tab)[1], tab.locator(".wall .title").nth(1).inner_text()
    press(tab.locator(".wall button").nth(1))
    press(tab, verdict)
    assert second not in listed(tab)
    expect(tab.locator(".wall button").nth(1)).to_be_focused()
    expect(tab.get_by_role("status" if "hide" in verdict else "log")).to_contain_text(title)
    top = ", ".join(tab.locator(".wall .title").all_inner_texts()[:3])
    expect(tab.get_by_role("log")).to_contain_text(f"For you: {top}")


def test_the_slider_says_which_end_is_which(opened, graded_model):
    tab = opened(graded_model)
    begin(tab)
    press(tab, "Finish")
    slider = tab.get_by_role("slider", name="Safe favourites")
    slider.press("End")
    expect(slider).to_have_attribute("aria-valuetext", "Safe favourites 0%, Distinctive picks 100%")


@pytest.mark.parametrize("scheme", ["https", "mailto"])
def test_done_leads_to_the_list_whose_titles_link_to_web_addresses(opened, graded_model, scheme):
    old = graded_model.catalogue
    urls = tuple(f"{scheme}://shop.example/{each}" for each in old.ids)
    tab = opened(replace(graded_model, catalogue=replace(old, urls=urls)))
    begin(tab)
    press(tab, "Finish")
    shown = listed(tab)
    expected = [[f"https://shop.example/{each}", "_blank", "noopener"] for each in shown]
    for onward in ("Done", "Back"):
        links = tab.get_by_role("link")
        found = links.evaluate_all("(all) => all.map((a) => [a.href, a.target, a.rel])")
        assert found == (expected if scheme == "https" else [])
        if found:
            links.first.click(trial=True)  # Nothing lies over it.
        assert listed(tab) == shown
        press(tab, onward)
    expect(tab.locator("h1")).to_have_text("Your top 10")


def test_search_opens_on_a_german_keyboard_and_follows_enter_and_the_arrows(opened, graded_model):
    tab = opened(graded_model)
    begin(tab)
    shift_7 = {"type": "keyDown", "key": "/", "code": "Digit7", "modifiers": 8, "text": "/"}
    tab.context.new_cdp_session(tab).send("Input.dispatchKeyEvent", shift_7)
    field, found = tab.get_by_role("searchbox"), tab.locator(".found button")
    tab.keyboard.type("film")
    expect(field).to_have_value("film")
    for key, focused in [
        ("Enter", found.first),
        ("ArrowRight", found.nth(1)),
        ("ArrowDown", found.nth(5)),
        ("ArrowLeft", found.nth(4)),
        ("ArrowUp", found.first),
        ("ArrowUp", field),
    ]:
        tab.keyboard.press(key)
        expect(focused).to_be_focused()


@pytest.mark.parametrize("language", [code for code in LANGUAGES if code != "en"])
def test_every_sentence_is_translated(language):
    scripts = "".join(path.read_text("utf-8") for path in BROWSER.glob("*.js"))
    file = ElementTree.parse(RESOURCES / "translations" / f"kiosk_{language}.ts")
    said = set(re.findall(r'\b(?:say|quoting)\(\s*"([^"]+)"', scripts))
    assert said <= {source.text for source in file.iter("source")}
