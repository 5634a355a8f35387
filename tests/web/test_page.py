"""The exported page, used in a browser as a visitor would."""

import base64
import re
from dataclasses import replace

import pytest
from browsing import NO_OPENING, PHONE, begin, cards, finish, listed, press, settle, tap
from playwright.sync_api import expect

import recboot_gui as rb
from recboot_gui.data.ratings import Feedback
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.web.page import export_page

DOT = base64.b64decode("R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs=")


def test_a_visit_on_a_phone_asks_and_lists_as_the_api(opened, graded_model):
    tab, interview = opened(graded_model, **PHONE), graded_model.interview()
    for name in ("Start", "Sci-Fi", "Next", "Young", "Next"):
        press(tab, name)
    interview.prefer("Sci-Fi")
    interview.tell("age", "young")
    while page := interview.questions:
        assert cards(tab) == page
        assert tab.evaluate("document.documentElement.scrollWidth") == 360
        for place, mark in enumerate(("Loved", "Liked", "Not for me")):
            tab.locator(".card").nth(place).get_by_role("button", name=mark, exact=True).tap()
        interview.rate(page[0], 5)
        for item, answer in zip(page[1:], ("like", "dislike", "unknown", "unknown"), strict=True):
            interview.answer(item, answer)
        tap(tab.locator("nav .primary"))
    assert tab.locator("h1").inner_text() == "Your top 10"
    assert listed(tab) == interview.recommend(10)
    assert "You chose Sci-Fi" in tab.locator(".wall .reason").all_inner_texts()
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_reload_and_back_keep_the_answers_and_start_over_drops_them(opened, graded_model):
    tab = opened(graded_model)
    begin(tab)
    first, everyone = cards(tab), listed(tab)
    press(tab.locator(".card").first, "Loved")
    assert listed(tab) != everyone
    tab.get_by_role("button", name="Next").dblclick()
    expect(tab.locator("h1")).to_contain_text("Page 2 of 3")
    press(tab.locator(".card").last, "Not for me")
    before = cards(tab), listed(tab)
    tab.reload()
    assert (cards(tab), listed(tab)) == before
    expect(tab.get_by_role("button", pressed=True)).to_have_text("Not for me")
    press(tab, "Back")
    assert cards(tab) == first
    expect(tab.get_by_role("button", pressed=True)).to_have_text("Loved")
    press(tab, "Start over")
    tab.reload()
    begin(tab)
    assert (cards(tab), listed(tab)) == (first, everyone)


def test_keys_alone_reach_the_list_and_a_screen_reader_follows(opened, graded_model):
    tab = opened(graded_model)
    settle(tab)
    for key in ("Enter", "Enter", "Enter", "Digit1", "Digit1"):
        tab.keyboard.press(key)
    expect(tab.get_by_role("heading", level=1)).to_be_focused()
    expect(tab.get_by_role("heading", level=1)).to_contain_text("Page 1 of 3")
    group = tab.get_by_role("group", name=graded_model.title(cards(tab)[0]), exact=True)
    expect(group.get_by_role("button", pressed=True)).to_have_text("Loved")
    expect(tab.get_by_role("log")).to_contain_text("Loved")
    for key in ("Tab", "Tab", "Tab", "Tab", "Space"):
        tab.keyboard.press(key)
    expect(group.get_by_role("button", pressed=True)).to_have_text("Liked")
    expect(group.get_by_role("button", pressed=True)).to_be_focused()
    assert not re.search(
        r"- (button|combobox|slider)\s*$", tab.locator("body").aria_snapshot(), re.M
    )
    tab.keyboard.press("/")
    tab.keyboard.type("film 77")
    for key in ("ArrowDown", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator(".notice p")).to_have_text("Added Film 77")
    tab.keyboard.press("Backspace")
    expect(tab.get_by_role("heading", level=1)).to_have_text("About you: Age")


def test_the_closing_screen_takes_second_thoughts(opened, graded_model):
    tab = opened(graded_model, NO_OPENING)
    begin(tab)
    press(tab.locator(".card").first, "Loved")
    press(tab, "Finish")
    top = listed(tab)[0]
    tab.locator(".wall li").first.click()
    press(tab, "Just hide it")
    assert top not in listed(tab)
    before = listed(tab)
    press(tab, "My answers")
    press(tab.locator("dialog .card").first, "Not for me")
    expect(tab.locator("dialog").get_by_role("button", pressed=True)).to_have_text("Not for me")
    tab.keyboard.press("Escape")
    assert listed(tab) != before
    before = listed(tab)
    tab.get_by_role("slider").press("End")
    assert listed(tab) != before
    tab.get_by_role("combobox").select_option("Drama")
    assert all("Drama" in each for each in tab.locator(".wall .details").all_inner_texts())
    press(tab, "Ask me more")
    assert cards(tab)


def test_it_speaks_chinese_and_follows_a_dark_device(opened, graded_model):
    tab = opened(graded_model, KioskSettings(language="zh_CN"), color_scheme="dark")
    expect(tab.locator("html")).to_have_attribute("lang", "zh-CN")
    expect(tab.locator(".hint")).to_contain_text("电影")
    expect(tab.locator("body")).to_have_css("background-color", "rgb(18, 20, 28)")
    press(tab, "浅色")
    press(tab, "English")
    tab.reload()
    expect(tab.locator("body")).to_have_css("background-color", "rgb(243, 244, 248)")
    assert tab.title() == tab.locator("h1").inner_text() == "Find your next favourite"


def downloaded(tab, path):
    with tab.expect_download() as download:
        press(tab, "Download answers")
    download.value.save_as(path)
    return path.read_text("utf-8-sig")


@pytest.mark.parametrize("name", ["graded_model", "log_model"])
def test_recboot_reads_the_downloaded_answers(opened, name, request, tmp_path):
    model = request.getfixturevalue(name)
    titles = tuple(f'=Zoë, "{k}"' for k in range(len(model.catalogue.ids)))
    tab = opened(replace(model, catalogue=replace(model.catalogue, titles=titles)))
    begin(tab)
    graded, marked = model.predictor.has_ratings, cards(tab)[:3]
    for key in "112333" if graded else "123":
        tab.keyboard.press(key)
    assert tab.get_by_role("button", name="Not for me").count() == 5 * graded
    finish(tab)
    press(tab, "My answers")
    text = downloaded(tab, tmp_path / "answers.csv")
    tab.reload()
    press(tab, "Done")
    assert downloaded(tab, tmp_path / "again.csv") == text  # One visit keeps one id.
    header = "user,item,rating,title,lowest,highest,like_from" if graded else "user,item,title"
    assert text.startswith(f"{header}\nvisitor-")
    with pytest.warns(UserWarning):  # One person is too few to train on.
        read = rb.read_ratings(tmp_path / "answers.csv")
    assert read.feedback == (Feedback.RATINGS if graded else Feedback.LIKES)
    assert [read.values[read.catalogue.index(each)] for each in marked] == (
        [5, 4, 2] if graded else [1, 1, 1]
    )
    assert not graded or read.scale == model.scale
    assert '"\'=Zoë, ""' in text


@pytest.mark.parametrize(
    "text",
    [
        "</script><script>alert(1)</script><!--",
        "\"'`${title}{verb}$& <img src=x>",
        "\u202eשלום\u200f",
    ],
)
def test_titles_stay_text(opened, graded_model, text):
    catalogue, count = graded_model.catalogue, len(graded_model.catalogue.ids)
    catalogue = replace(catalogue, titles=(text,) * count, creators=(text,) * count)
    tab = opened(replace(graded_model, catalogue=catalogue), KioskSettings(title=text))
    assert tab.locator("h1").text_content() == text
    begin(tab)
    press(tab.locator(".card").first, "Loved")
    assert set(tab.locator("bdi.title").all_text_contents()) == {text}
    assert text in tab.locator(".list .reason bdi").all_text_contents()
    assert f"You loved {text}" in tab.locator(".list .reason").all_text_contents()
    assert (tab.locator("script").count(), tab.locator("img").count()) == (3, 0)


def test_the_policy_stops_a_script_that_was_slipped_in(browser, graded_model, tmp_path):
    file = tmp_path / "interview.html"
    export_page(graded_model, KioskSettings(), file, None)
    file.write_bytes(file.read_bytes().replace(b"<main>", b"<script>ran = true</script><main>", 1))
    with browser.new_page() as tab:
        tab.goto(file.as_uri())
        expect(tab.get_by_role("button", name="Start")).to_be_visible()
        assert tab.evaluate("window.ran") is None


def test_a_damaged_picture_leaves_the_drawn_card(opened, graded_model):
    catalogue, (good, bad, *_) = graded_model.catalogue, graded_model.interview().questions
    pictures = tuple({good: DOT, bad: b"junk"}.get(each, b"") for each in catalogue.ids)
    tab = opened(replace(graded_model, catalogue=replace(catalogue, pictures=pictures)))
    begin(tab)
    expect(tab.locator(".card").first.locator("img")).to_be_visible()
    expect(tab.locator(".card img")).to_have_count(1)


def test_a_served_page_loads_only_the_pictures_that_it_shows(new_tab, served, graded_model):
    old, tab, loaded = graded_model.catalogue, new_tab(), []
    tab.on("request", lambda own: own.resource_type == "image" and loaded.append(own.url))
    tab.goto(served(replace(graded_model, catalogue=replace(old, pictures=(DOT,) * len(old.ids)))))
    begin(tab)
    expect(tab.locator(".card img.loaded")).to_have_count(5)
    assert 5 <= len(set(loaded)) <= 20  # The welcome's five, the page's five and the list's ten.


LINES_OF_FIRST_WORD = """(titles) => titles.map((title) => {
  const word = new Range();
  word.setStart(title.firstChild, 0);
  word.setEnd(title.firstChild, title.textContent.indexOf(" "));
  return word.getClientRects().length;
})"""


@pytest.mark.parametrize("size", [(360, 640), (1280, 720), (1920, 1080)])
def test_a_long_word_stays_whole_on_its_card(opened, graded_model, size):
    old = graded_model.catalogue
    words = ("Redemption", "Independence")
    titles = tuple(f"{words[k % 2]} {k}" for k in range(len(old.titles)))
    model = replace(graded_model, catalogue=replace(old, titles=titles))
    tab = opened(model, viewport={"width": size[0], "height": size[1]})
    begin(tab)
    assert tab.locator(".card .title").evaluate_all(LINES_OF_FIRST_WORD) == [1] * 5
