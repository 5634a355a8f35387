"""Withdrawn and unreleased items appear in nothing that a visitor can reach."""

import base64
import re
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import pytest
from factories import fan_ratings

import recboot_gui as rb
from recboot_gui.cli import main
from recboot_gui.interview.trimming import trimmed
from recboot_gui.kiosk.marks import Mark
from recboot_gui.kiosk.path import tree_paths
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.kiosk.visit import Visit
from recboot_gui.storage import files
from recboot_gui.storage.spreadsheet import write_csv
from recboot_gui.training.registry import METHODS
from recboot_gui.web.messages import SoFar
from recboot_gui.web.page import disclosure, page_of
from recboot_gui.web.service import Service

# Item 0, the best known, is withdrawn by its duplicate's id. Items 60 to 62 have no ratings.
WITHDRAWN, DUPLICATE, UNRELEASED = "sku-recalled", "sku-duplicate", "sku-unreleased"
OF_WITHDRAWN = (WITHDRAWN, DUPLICATE, "Recalled", "Zanzibar", "Vaudeville", "flammable", "1910")
OF_UNRELEASED = (UNRELEASED, "Embargoed", "Quixote", "prototype")
PICTURES = {0: b"picture of the withdrawn", 60: b"picture of the unreleased"}
FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def stock():
    ratings = fan_ratings()
    old = ratings.catalogue
    rows = [(old.ids[k], old.titles[k], old.years[k], old.genres[k], "", ()) for k in range(60)]
    recalled = ("Recalled", 1910, ("Comedy", "Vaudeville"), "Zanzibar", ("flammable",))
    rows[0], rows[3] = (WITHDRAWN, *recalled), (DUPLICATE, *recalled)
    rows += [
        (UNRELEASED, "Embargoed", 2020, ("Drama",), "Quixote", ("prototype",)),
        ("relisted", *rows[1][1:]),
        ("sequel", "Sequel", 2020, ("Drama",), "", ()),
    ]
    ids, titles, years, genres, creators, tags = zip(*rows, strict=True)
    pictures = tuple(PICTURES.get(item, b"") for item in range(len(rows)))
    years = np.array(years, np.int16)
    catalogue = type(old)(ids, titles, years, genres, creators, tags, pictures, n_new=3)
    return replace(ratings, catalogue=catalogue)


@pytest.fixture(scope="module", params=list(METHODS))
def banned(request, stock):
    """A model that never asks the item, but still recommends it."""
    return rb.train(stock, request.param, depth=2, never_ask=DUPLICATE)


@pytest.fixture(scope="module")
def withdrawn(banned):
    return banned.never_recommend(DUPLICATE)


def named_in(text, words):
    return [word for word in words if word in text]


def kiosk_screens(model):
    """Return the names of all that the kiosk shows, to someone who chooses each topic in turn."""
    prepared = PreparedModel.of(model)
    items, topics = [*prepared.favourites, *prepared.search("", 100)], [*prepared.topics]
    for topic in prepared.topics:
        visit = Visit(prepared, KioskSettings())
        visit.introduce([topic], {})
        while visit.page:
            items += [*visit.page, *(entry.pick.item for entry in visit.entries)]
            visit.turn_page()
        topics += [*visit.filters, *(each for step in tree_paths(visit)[0] for each in step.group)]
    return repr([[model.catalogue.label(item) for item in items], topics])


def server_replies(model):
    service = Service(model)
    requests = [SoFar(count=100), *(SoFar(topics=[each]) for each in service.about().topics)]
    found = [service.search(text, 100) for text in ("", *OF_WITHDRAWN, *OF_UNRELEASED)]
    replies = repr([service.about(), *map(service.next, requests), found])
    return re.sub(r"rating=[\d.]+", "", replies)  # Their digits may spell a year.


def test_an_item_on_one_list_is_still_found(banned, stock):
    hidden = rb.train(stock, banned.settings.preset, depth=1, never_recommend=WITHDRAWN)
    assert WITHDRAWN in banned.search("recalled") and WITHDRAWN in hidden.search("recalled")


def test_no_search_finds_a_withdrawn_or_unreleased_item(withdrawn):
    assert len(withdrawn.search("", 100)) == 58
    assert not any(map(withdrawn.search, (*OF_WITHDRAWN, *OF_UNRELEASED)))


@pytest.mark.parametrize("output", [kiosk_screens, server_replies])
def test_no_screen_or_reply_names_them(withdrawn, output):
    shown = output(withdrawn)
    assert "Film 1" in shown
    assert not named_in(shown, OF_WITHDRAWN + OF_UNRELEASED)


@pytest.mark.parametrize("item", [WITHDRAWN, DUPLICATE, UNRELEASED, ""])
def test_an_interview_does_not_know_their_ids(withdrawn, item):
    """Otherwise a reason would read "You liked …", and a refusal would confirm a guessed id."""
    with pytest.raises(rb.DataError, match=rf"id '{item}'\.$"):
        withdrawn.interview().answer(item, "like")


def test_a_replayed_visit_forgets_what_was_withdrawn_since(stock, withdrawn):
    before = rb.train(stock, withdrawn.settings.preset, depth=2, pins=WITHDRAWN)
    visit = Visit(PreparedModel.of(before), KioskSettings())
    visit.mark(0, Mark.LIKED)
    visit.turn_page()
    visit.mark(3, Mark.LIKED)
    visit.mark(59, Mark.LIKED)
    replayed = visit.with_model(PreparedModel.of(withdrawn), KioskSettings())
    assert {0, 3, 59} & {*replayed.marks, *chain(*replayed.turned)} == {59}


def test_the_pages_bytes_hold_nothing_of_them(stock):
    pictures = [base64.b64encode(picture).decode() for picture in PICTURES.values()]
    words = [*(f'"{each}' for each in OF_WITHDRAWN + OF_UNRELEASED), *pictures]
    everything = rb.train(stock, depth=2, show_new_items=True)
    assert named_in(page_of(everything, KioskSettings()).decode(), words) == words
    model = rb.train(stock, depth=2, never_ask=WITHDRAWN, never_recommend=DUPLICATE)
    written = page_of(model, KioskSettings()).decode()
    assert not named_in(written, [*words, "Vaudeville", "1910s"])
    assert "(58 items)" in disclosure(model)


def test_no_branch_is_named_by_a_topic_that_only_it_has(stock):
    model = rb.train(stock, depth=1, never_ask=WITHDRAWN)
    tree = model.trees[0]
    shares = tree.opening.shares.copy()
    shares[0, tree.opening.choices.index("Vaudeville"), 0] = 1
    questions = (replace(tree.opening, shares=shares), *tree.questions[1:])
    model = replace(model, trees=(replace(tree, questions=questions),))
    for output in (kiosk_screens, server_replies, lambda own: repr(page_of(own, KioskSettings()))):
        assert "Vaudeville" in output(model)
        assert "Vaudeville" not in output(model.never_recommend(WITHDRAWN))


def test_a_series_goes_on_past_a_withdrawn_volume(stock):
    titles = list(stock.catalogue.titles)
    titles[10:13] = [f"Tome (Saga, #{number})" for number in (1, 2, 3)]
    ratings = replace(stock, catalogue=replace(stock.catalogue, titles=tuple(titles)))
    interview = rb.train(ratings, depth=1, never_ask="i11", never_recommend="i11").interview()
    interview.answer("i10", "like")
    assert "i12" in interview.recommend(100)


@pytest.mark.parametrize("preset", list(METHODS))
def test_the_model_file_keeps_the_choice_to_show_new_items(stock, preset, tmp_path):
    lists = {"never_ask": "sequel", "never_recommend": "sequel"}
    rb.train(stock, preset, depth=1, show_new_items=True, **lists).save(tmp_path / "m.recboot")
    model = rb.load_model(tmp_path / "m.recboot")
    assert (model.search("embargoed"), model.search("sequel")) == ([UNRELEASED], [])


def test_a_trimmed_model_lacks_new_items_and_keeps_its_lists(withdrawn, tmp_path):
    model = withdrawn.never_recommend(["relisted", UNRELEASED])
    files.save_model(trimmed(model), tmp_path / "kiosk.recboot")
    opened = rb.load_model(tmp_path / "kiosk.recboot")
    assert not named_in(repr(opened.catalogue), [*OF_UNRELEASED, "picture of the unreleased"])
    listed = opened.interview().recommend(100)
    assert listed == model.interview().recommend(100) and "i1" not in listed


def test_trimming_renumbers_the_new_items_that_stay(stock):
    lists = {"never_ask": UNRELEASED, "never_recommend": [UNRELEASED, "sequel"]}
    model = trimmed(rb.train(stock, depth=1, show_new_items=True, **lists))
    assert model.catalogue.ids[60:] == ("relisted", "sequel")
    assert model.originals[60:].tolist() == [1, 61]
    assert [edit.items for edit in model.edits] == [(61,)]


def test_an_earlier_file_keeps_its_new_items_but_does_not_show_them():
    model = rb.load_model(FIXTURES / "version-2.recboot")
    new = model.catalogue.ids[len(model.catalogue) :]
    assert new and not set(new) & set(model.search("", 10_000))


@pytest.mark.parametrize("flags", [[], ["--show-new-items"]])
def test_a_product_without_purchases_is_exported_only_on_request(stock, flags, tmp_path):
    log, items, saved, page = (str(tmp_path / n) for n in ("a.csv", "b.csv", "c.recboot", "d.html"))
    users = np.repeat(stock.user_ids, stock.user_counts).tolist()
    write_csv(Path(log), [("user", "item"), *zip(users, stock.items, strict=True)])
    products = [(k, f"Teapot {k}", stock.catalogue.genres[k][0]) for k in range(61)]
    write_csv(Path(items), [("item", "title", "categories"), *products])
    assert main(["train", log, "--titles", items, "--depth", "1", "-o", saved, *flags]) == 0
    assert main(["export", saved, "-o", page]) == 0
    assert ("Teapot 60" in Path(page).read_text("utf-8")) == bool(flags)
