"""What the kiosk says and finds: its settings, titles, search and poster files."""

from dataclasses import replace

import pytest

from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.listing import Pick
from recboot_gui.kiosk.posters import poster_files
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.kiosk.showcase import Showcase
from recboot_gui.kiosk.wording import Wording


def wording(title, **settings):
    return Wording(KioskSettings(**settings), replace(Catalogue.untitled(["7"]), titles=(title,)))


@pytest.mark.parametrize(
    ("title", "main", "aside"),
    [
        ("Seven (a.k.a. Se7en)", "Seven", "(a.k.a. Se7en)"),
        ("(500) Days of Summer", "(500) Days of Summer", ""),
        ("Birdman or (The Virtue)", "Birdman or (The Virtue)", ""),
        ("The (Dead) Mothers Club", "The (Dead) Mothers Club", ""),
        ("", "Item 7", ""),
    ],
)
def test_closing_brackets_are_an_aside(title, main, aside):
    assert (wording(title).title(0), wording(title).aside(0)) == (main, aside)


def test_books_are_read():
    words = wording("Emma", noun="book", verb="read")
    assert (words.nouns, words.answer(Answer.UNKNOWN)) == ("books", "Haven't read it")
    assert [words.reason(Pick(0, 4.0, (0, answer))) for answer in Answer] == [
        "Because you liked Emma",
        "Because you didn't like Emma",
        "Because you haven't read Emma",
    ]
    assert words.reason(Pick(0, 4.0, None)) == "Based on everyone's ratings"
    assert words.details(0) == ""


@pytest.mark.parametrize(
    "bad", [{"title": " "}, {"noun": "x" * 25}, {"verb": 3}, {"idle_seconds": -1}, {"page_size": 7}]
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(SettingError, match=next(iter(bad))):
        KioskSettings(**bad)


def test_search_puts_whole_titles_before_starts_of_words_before_the_rest(project):
    titles = ("Valiente Salient", "Aliens", "The Alien", "Amélie", "卧虎藏龙", *["Other"] * 55)
    catalogue = replace(project.model.catalogue, titles=titles)
    showcase = Showcase.of(replace(project.model, catalogue=catalogue), 5)
    found = {text: showcase.search(text, 8) for text in ("ALIEN", "amelie", "藏龙", "zzz")}
    assert found == {"ALIEN": [2, 1, 0], "amelie": [3], "藏龙": [4], "zzz": []}


def test_posters_are_the_images_named_by_id(tmp_path):
    for name in ("007.JPG", "tt1.2.png", "notes.txt"):
        (tmp_path / name).touch()
    (tmp_path / "folder.png").mkdir()
    assert set(poster_files(tmp_path)) == {"007", "tt1.2"}
    with pytest.raises(DataError, match="poster folder"):
        poster_files(tmp_path / "gone")
