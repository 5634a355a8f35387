"""What a visitor sees on the exported page: topics, cards, reasons and their path."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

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

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


def button(tab, name):
    return tab.get_by_role("button", name=name, exact=True)


def to_the_pages(tab):
    while not tab.locator(".card").count():
        tab.locator("nav .primary").click()


def to_the_results(tab):
    while not tab.locator("main.results").count():
        tab.locator("nav .primary").click()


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
    button(tab, "Start").tap()
    for topic in (chosen, avoided, avoided):
        button(tab, topic).tap()
        visit.cycle_topic(topic)
    to_the_pages(tab)
    tab.locator(".card .face").first.tap()
    visit.mark(visit.page[0], Mark.LIKED)
    to_the_results(tab)
    while visit.page:
        visit.turn_page()
    words = Wording(KioskSettings(), catalogue)
    expect(tab.locator("header .hint")).to_have_text(words.summary(visit))
    reasons = [words.reason(entry.pick, visit) for entry in visit.entries]
    expect(tab.locator(".wall .reason")).to_have_text(reasons)
    assert avoided not in tab.locator("option").all_inner_texts()
    button(tab, "My path").tap()
    steps = [step for step in tree_paths(visit)[0] if step.users]
    expect(tab.locator(".path .progress")).to_have_text([re.compile("like you")] * len(steps))
    expect(tab.locator(".path h3")).to_contain_text(words.group(steps[0].group))
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_someone_who_knows_no_title_is_offered_search(opened, graded_model):
    tab = opened(graded_model, **PHONE)
    button(tab, "Start").tap()
    to_the_results(tab)
    hint, main = tab.locator("header .hint"), tab.locator("nav .primary")
    expect(hint).to_have_text("We don't know your taste yet. Search for one you love.")
    reasons = set(tab.locator(".wall .reason").all_inner_texts())
    assert reasons <= {"Popular with everyone", "Worth a look"}
    expect(main).to_have_text("Search")
    main.tap()
    tab.locator(".found button").first.tap()
    expect(hint).to_contain_text("Your answers")
    expect(main).to_have_text("Ask me more")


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


@pytest.mark.parametrize("language", [code for code in LANGUAGES if code != "en"])
def test_every_sentence_is_translated(language):
    scripts = "".join(path.read_text("utf-8") for path in BROWSER.glob("*.js"))
    file = ElementTree.parse(RESOURCES / "translations" / f"kiosk_{language}.ts")
    said = set(re.findall(r'\b(?:say|quoting)\(\s*"([^"]+)"', scripts))
    assert said <= {source.text for source in file.iter("source")}
