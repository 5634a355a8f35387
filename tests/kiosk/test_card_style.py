from dataclasses import replace

import pytest

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.kiosk import card_style
from recboot_gui.kiosk.card_style import initial, leading_genres, outlines, style_of
from recboot_gui.questions.nouns import shown_title


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Seven (a.k.a. Se7en)", "Seven"),
        ("Alpha (A.K.A. Beta): The Sequel", "Alpha: The Sequel"),
        ("Twilight (Twilight, #1)", "Twilight"),
        ("(500) Days of Summer", "(500) Days of Summer"),
        ("Birdman or (The Virtue)", "Birdman or (The Virtue)"),
        ("The (Dead) Mothers Club", "The (Dead) Mothers Club"),
    ],
)
def test_other_names_are_dropped(name, shown):
    catalogue = replace(Catalogue.untitled(["1"]), titles=(name,), kind="film")
    assert shown_title(catalogue, 0) == shown


@pytest.mark.parametrize(
    ("genres", "tags", "first"),
    [
        (("Comedy", "Drama", "Romance", "War"), (), "Comedy"),
        (("Drama", "War"), (), "War"),
        (("Action", "Adventure", "Sci-Fi", "IMAX"), (), "Sci-Fi"),
        (("Young adult", "Romance", "Horror"), (), "Young adult"),
        ((), ("classics", "romance"), "classics"),
    ],
)
def test_the_most_telling_genre_leads(genres, tags, first):
    catalogue = replace(Catalogue.untitled(["1"]), genres=(genres,), tags=(tags,))
    assert leading_genres(catalogue, 0)[0] == first


def styles(genres, count):
    catalogue = replace(
        Catalogue.untitled([str(item) for item in range(count)]),
        titles=tuple(f"Sequel {item:03}" for item in range(count)),
        genres=(genres,) * count,
    )
    return [style_of(catalogue, item) for item in range(count)]


@pytest.mark.parametrize("genres", [(), ("Wardrobes",)])
def test_an_unknown_genre_gets_no_motif_that_suggests_one(genres):
    drawn = {look.motif for look in styles(genres, 100)}
    assert drawn <= set(outlines()["motifs"])
    assert not drawn & {motif for row in card_style._GENRES for motif in row[1].split()}


def test_titles_with_one_initial_and_no_genre_look_different():
    drawn = styles((), 400)
    assert len({look.motif for look in drawn[:15]}) == 15
    assert len({(look.bright, look.motif) for look in drawn}) == 400


@pytest.mark.parametrize("genre", [row[0].split(", ")[0] for row in card_style._GENRES])
def test_cards_of_one_genre_differ(genre):
    drawn = styles((genre,), 20)
    assert len({look.bright for look in drawn[:10]}) == 10
    assert len({(look.bright, look.motif) for look in drawn}) == 20
    assert {look.motif for look in drawn} <= set(outlines()["motifs"])


def test_an_initial_skips_articles_and_punctuation():
    titles = ("The Help", "Anathem", "'Salem's Lot", "卧虎藏龙", "…")
    assert [initial(title) for title in titles] == ["H", "A", "S", "卧", "?"]
