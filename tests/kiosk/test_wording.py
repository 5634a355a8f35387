"""What the kiosk says and finds: its settings, titles, search and poster files."""

from dataclasses import replace

import pytest

from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.interview.reasons import Pick
from recboot_gui.kiosk.marks import Mark
from recboot_gui.kiosk.posters import poster_files
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.kiosk.visit import Visit
from recboot_gui.kiosk.wording import Wording


def wording(title, kind="", **settings):
    catalogue = replace(Catalogue.untitled(["7"]), titles=(title,), kind=kind)
    return Wording(KioskSettings(**settings), catalogue)


@pytest.mark.parametrize(
    ("kind", "settings", "words"),
    [
        ("book", {}, "Haven't read"),
        ("artist", {}, "Haven't heard"),
        ("product", {}, "Haven't bought"),
        ("film", {"noun": "game"}, "Haven't played"),
        ("film", {"noun": "wine", "verb": "{tasted}"}, "Haven't {tasted}"),
    ],
)
def test_words_follow_the_catalogue_unless_the_operator_says_otherwise(kind, settings, words):
    assert wording("", kind, **settings).mark(None) == words


def test_a_reason_names_a_like_or_a_topic(project):
    words = wording("{Emma} (a.k.a. Clueless)", "film")
    visit = Visit(PreparedModel.of(project.model), KioskSettings())
    assert words.reason(Pick(0, None, "1990s"), visit) == "You chose 1990s"
    for mark, reason in ((Mark.LOVED, "You loved {Emma}"), (Mark.LIKED, "You liked {Emma}")):
        visit.mark(0, mark)
        assert words.reason(Pick(0, None, 0), visit) == reason


def test_only_what_many_know_is_called_popular(project):
    model = next(each for each in project.models if each.predictor.popularity is not None)
    words, visit = (
        Wording(KioskSettings(), model.catalogue),
        Visit(PreparedModel.of(model), KioskSettings()),
    )
    popularity = model.predictor.popularity
    picks = [Pick(int(item), None, None) for item in (popularity.argmax(), popularity.argmin())]
    visit.turn_page()  # "Haven't seen" shows no taste.
    assert [words.reason(pick, visit) for pick in picks] == [
        "Popular with everyone",
        "Worth a look",
    ]
    visit.mark(visit.page[0], Mark.DISLIKED)
    assert [words.reason(pick, visit) for pick in picks] == [
        "Popular with people like you",
        "Suits your answers",
    ]


@pytest.mark.parametrize(
    ("name", "kind", "title", "details"),
    [
        ("Mockingjay (The Hunger Games, #3)", "book", "Mockingjay", "Vol. 3"),
        ("Beans (250 g)", "product", "Beans (250 g)", ""),
        ("", "", "Item 7", ""),
    ],
)
def test_a_card_has_a_volumes_number_and_a_products_brackets(name, kind, title, details):
    words = wording(name, kind)
    assert (words.title(0), words.details(0)) == (title, details)


@pytest.mark.parametrize(
    "bad",
    [
        {"title": " "},
        {"noun": "x" * 25},
        {"verb": 3},
        {"idle_seconds": -1},
        {"page_size": 13},
        {"language": "xx"},
    ],
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(SettingError, match=next(iter(bad))):
        KioskSettings(**bad)


def test_search_puts_whole_titles_before_starts_of_words_before_the_rest(project):
    titles = ("Valiente Salient", "Aliens", "The Alien", "Amélie", "卧虎藏龙", *["Other"] * 55)
    catalogue = replace(project.model.catalogue, titles=titles, creators=("", "Jane Austen") * 30)
    prepared = PreparedModel.of(replace(project.model, catalogue=catalogue))
    found = {text: prepared.search(text, 8) for text in ("ALIEN", "amelie", "藏龙", "zzz")}
    assert found == {"ALIEN": [2, 1, 0], "amelie": [3], "藏龙": [4], "zzz": []}
    assert prepared.search("austen aliens", 8) == [1]


def test_posters_are_the_images_named_by_id(tmp_path):
    for name in ("007.JPG", "tt1.2.png", "notes.txt"):
        (tmp_path / name).touch()
    (tmp_path / "folder.png").mkdir()
    assert set(poster_files(tmp_path)) == {"007", "tt1.2"}
    with pytest.raises(DataError, match="poster folder"):
        poster_files(tmp_path / "gone")
