"""Search finds what visitors mean, and the exported page finds the same as Python."""

import random
from dataclasses import replace

import numpy as np
import pytest
from factories import fan_ratings

import recboot_gui as rb
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.web.offline_contents import offline_contents
from recboot_gui.web.packing import as_json
from recboot_gui.web.page import BROWSER, bundled

WITHDRAWN = "Recalled"
ITEMS = [  # Title, creator, year, genre and tag.
    ("Björkman's Diary", "", 2001, "Drama", ""),
    ("Brant Bjork", "", 2001, "Drama", ""),
    ("Homogenic", "Björk", 1997, "Drama", ""),
    ("Björk", "", 2001, "Drama", ""),
    ("The Snowman", "Jo Nesbø", 2007, "Crime", "nordic noir"),
    ("Ke$ha", "", 2010, "Drama", ""),
    ("P!nk", "", 2010, "Drama", ""),
    ("Simon & Garfunkel", "", 1966, "Drama", ""),
    ("Guns N' Roses", "", 1991, "Drama", ""),
    ("Solaris", "Stanisław Lem", 1961, "Sci-Fi", ""),
    ("Chobits", "", 2001, "Drama", ""),
    ("The Hobbit", "J.R.R. Tolkien", 1937, "Fantasy", ""),
    ("Rocky II", "", 1982, "Drama", ""),
    ("AC/DC", "", 1973, "Drama", ""),
    ("Coldplay", "", 2000, "Drama", ""),
    ("卧虎藏龙", "", 2000, "Drama", ""),
    ("Οδυσσεύς", "Straße", -720, "Drama", ""),
    ("!!!", "", 2000, "Drama", ""),
    ("Seven (a.k.a. Se7en)", "", 1995, "Crime", ""),
    ("The Magnificent Seven", "", 1960, "Drama", ""),
    ("𠮷田の家族™ İstanbul", "constructor", 2000, "Drama", ""),
    (WITHDRAWN, "Zanzibar", 1910, "Vaudeville", "flammable"),
]
FIRST_FOUND = {
    "The Snowman": ["nesbo", "NESBØ", "nordic noir", "crime 2000s", "nordik", "owma", "i4"],
    "Ke$ha": ["kesha", "ke$ha"],
    "P!nk": ["pink"],
    "Simon & Garfunkel": ["simon and garfunkel", "simon&garfunkel"],
    "Guns N' Roses": ["guns and roses", "gunsnroses"],
    "Solaris": ["sci fi", "scifi", "科幻", "science fiction", "stanislaw", "60s sci-fi"],
    "Rocky II": ["1980s", "80's", "1980年代", "rocky 2"],
    "The Hobbit": ["tolkein", "tolken", "tolkiien", "folkien", "tolkei", "jrr tolkien"],
    "AC/DC": ["acdc", "ac dc"],
    "Coldplay": ["cold play"],
    "卧虎藏龙": ["藏龙"],
    "Οδυσσεύς": ["ΟΔΥΣΣΕΥΣ", "strasse", "720 bce"],
    "!!!": ["!!!"],
    "Seven (a.k.a. Se7en)": ["seven", "se7en"],
}


@pytest.fixture(scope="module")
def prepared():
    ratings = fan_ratings()
    rows = ITEMS + [(f"Film {k}", "", 2015, "Comedy", "") for k in range(60 - len(ITEMS))]
    titles, creators, years, genres, tags = zip(*rows, strict=True)
    catalogue = replace(
        ratings.catalogue,
        titles=titles,
        creators=creators,
        years=np.array(years, np.int16),
        genres=tuple((genre,) for genre in genres),
        tags=tuple((tag,) if tag else () for tag in tags),
        kind="film",
    )
    withdrawn = [catalogue.ids[titles.index(WITHDRAWN)]]
    ratings = replace(ratings, catalogue=catalogue)
    model = rb.train(ratings, depth=1, never_ask=withdrawn, never_recommend=withdrawn)
    # The earlier an item is listed above, the sooner it would come if all matched alike.
    return replace(PreparedModel.of(model), standing=-np.arange(60.0))


def titles(prepared, text):
    return [prepared.model.catalogue.titles[item] for item in prepared.search(text, 10)]


@pytest.mark.parametrize("title", FIRST_FOUND)
def test_what_was_meant_comes_first(prepared, title):
    texts = FIRST_FOUND[title]
    assert {text: titles(prepared, text)[:1] for text in texts} == {text: [title] for text in texts}


def test_a_whole_title_comes_before_a_whole_creator_and_the_starts_of_words(prepared):
    assert titles(prepared, "bjork") == ["Björk", "Homogenic", "Björkman's Diary", "Brant Bjork"]


def test_typos_are_forgiven_only_where_nothing_fits_well(prepared):
    assert titles(prepared, "hobit") == ["Chobits", "The Hobbit"]
    assert titles(prepared, "chobit") == ["Chobits"]
    assert titles(prepared, "1983") == titles(prepared, "tlokein") == []


def test_a_withdrawn_item_is_neither_found_nor_in_the_index(prepared):
    index = as_json(offline_contents(prepared)["search"])
    for word in ("recalled", "recaled", "zanzibar", "vaudeville", "flammable", "1910s"):
        assert not prepared.search(word, 10) and word not in index


def test_the_page_finds_the_same(prepared, new_tab):
    texts = [text for own in FIRST_FOUND.values() for text in own]
    texts += ["", " ", "?!", "the", "a n", "hobit", "recalled", "item", "__proto__", "𠮷田家族"]
    texts += [str(field) for row in ITEMS for field in row]
    chance = random.Random(0)
    for text in texts * 4:  # Each again with a slip of the finger, and cut short.
        at = chance.randint(0, len(text))
        slip = (
            text[:at] + chance.choice(["", "e", " ", "-", "$"]) + text[at + chance.randint(0, 1) :]
        )
        texts += [slip, slip[: chance.randint(0, len(slip))]]

    tab = new_tab()
    model = as_json(offline_contents(prepared))
    code = bundled(BROWSER / "offline" / "search.js") + "window.search = search;"
    tab.set_content(
        '<script type="application/json" id="contents">{}</script>'
        f'<script type="application/json" id="model">{model}</script>'
        f'<script type="module">{code}</script>'
    )
    found = tab.evaluate(
        "([texts, standing]) => texts.map((text) => search(text, 60, standing))",
        [texts, prepared.standing.tolist()],
    )
    assert dict(zip(texts, found, strict=True)) == {t: prepared.search(t, 60) for t in texts}
