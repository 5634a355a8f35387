"""The public functions, given arguments of other types than they ask for."""

import numpy as np
import pandas as pd
import pytest
from factories import fan_log, with_attributes

import recboot_gui as rb
from recboot_gui.data.reading import ReadWarning
from recboot_gui.training.registry import METHODS

FRAME = pd.DataFrame({"user": [1, 1, 2, 2], "item": [7, 8, 7, 9], "rating": [5, 1, 4, 2]})


@pytest.fixture(scope="module")
def model():
    return rb.train(rb.read_ratings(FRAME), holdout=0)


@pytest.mark.parametrize("item", [7, 7.0, np.int64(7), np.float32(7)])
def test_a_number_names_the_item_that_it_names_in_a_data_frame(model, item):
    interview = model.interview()
    assert rb.read_ratings(FRAME).title(item) == "Item 7"
    assert interview.predict([item]) == interview.predict(item) == interview.predict(["7"])
    assert set(interview.recommend(exclude=item)) == {"8", "9"}
    interview.answer(item, "like")
    assert set(interview.recommend()) == {"8", "9"}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda _: rb.train(FRAME), "what read_ratings returns.*DataFrame"),
        (lambda _: rb.train("ratings.csv"), "what read_ratings returns.*str"),
        (lambda _: rb.load_model(None), "path is needed, not None"),
        (lambda _: rb.read_ratings(FRAME, titles=""), "path is needed"),
        (lambda model: model.save("a\0b"), "path is needed"),
        (lambda model: model.interview().predict(None), "item id is text or a number"),
        (lambda model: model.interview().answer(["7"], "like"), "item id is text or a number"),
        (lambda model: model.interview().prefer("Horror"), "no topic .* offers none"),
        (lambda model: model.interview().tell("gender", "F"), "no attribute .* offers none"),
        (lambda model: model.interview().recommend(variety=-1), "variety must be"),
        (lambda model: model.search(7), "search is for text"),
        (lambda model: model.never_recommend(["77"]), "has the id '77'"),
        (lambda _: rb.train(rb.read_ratings(FRAME), "best"), "preset must be"),
        (lambda _: rb.train(rb.read_ratings(FRAME), pins={"X": "7"}), "no node at 'X'"),
        (lambda model: model.interview().answer("7", ["like"]), "like, dislike or unknown"),
    ],
)
def test_a_wrong_argument_is_named(model, call, cause):
    with pytest.raises(rb.DataError, match=cause):
        call(model)


def test_every_path_may_start_at_the_home_folder(model, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    FRAME.to_csv(tmp_path / "ratings.csv")
    (tmp_path / "names.csv").write_text("item,title\n7,Up\n8,Ran\n9,Big\n")
    assert rb.read_ratings("~/ratings.csv", titles="~/names.csv").title("8") == "Ran"
    model.save("~/model.recboot")
    assert (tmp_path / "model.recboot").is_file()
    assert rb.load_model("~/model.recboot").fingerprint == model.fingerprint


@pytest.mark.parametrize("preset", [None, "default"])
@pytest.mark.parametrize(
    ("settings", "method"),
    [
        ({}, "pages"),
        ({"trees": 3}, "latent"),
        ({"factors": 2}, "latent"),
        ({"blend": "mean"}, "paper"),
    ],
)
def test_the_default_is_the_first_method_that_takes_the_settings(ratings, preset, settings, method):
    assert rb.train(ratings, preset, depth=1, **settings).settings.preset == method


@pytest.mark.parametrize("preset", METHODS)
def test_pins_and_lists_hold_after_saving(ratings, preset, tmp_path):
    plain = rb.train(ratings, preset, depth=2).interview()
    banned, hidden = plain.questions[0], plain.recommend(2)
    (tmp_path / "hidden.txt").write_text(f"{hidden[0]}\n{ratings.title(hidden[1])}\n")
    lists = {"never_ask": banned, "never_recommend": tmp_path / "hidden.txt"}
    rb.train(ratings, preset, depth=2, pins={"U": "i40", "": "i41"}, **lists).save(tmp_path / "m")
    model = rb.load_model(tmp_path / "m")
    tree, interview, asked = model.trees[0], model.interview(), []
    for group in tree.opening.letters if tree.opening else [""]:
        assert [tree.items_at(tree.find(group + path))[0] for path in ("", "U")] == [41, 40]
    assert len(interview.questions) == model.settings.page_size
    while page := interview.questions:
        asked += page
        for item in page:
            interview.answer(item, "unknown")
    assert banned not in asked
    assert set(ratings.catalogue.ids) - set(interview.recommend(100)) == set(hidden)
    assert "i9" not in model.never_recommend("i9").interview().recommend(100)


def test_a_loaded_model_has_titles_and_search(ratings, tmp_path):
    rb.train(ratings, depth=1).save(tmp_path / "model.recboot")
    model = rb.load_model(tmp_path / "model.recboot")
    assert model.search("FILM 5", 3)[0] == "i5" and len(model.search("film", 3)) == 3
    assert model.title("i5") == "Film 5 (1965)"


def test_a_list_is_read_from_a_path_given_as_text(model, tmp_path):
    (tmp_path / "gone.txt").write_text("7\n", encoding="utf-8")
    shown = model.never_recommend(str(tmp_path / "gone.txt")).interview().recommend()
    assert set(shown) == {"8", "9"}


def test_attributes_may_be_named_in_a_list():
    ratings = with_attributes(fan_log())
    names = [each.name for each in ratings.attributes]
    assert list(rb.train(ratings, depth=1, attributes=names).interview().attributes) == names


def test_search_finds_unrated_items_last(tmp_path):
    (tmp_path / "items.csv").write_text("item,title\n6,Red hat\n7,Red cap\n", encoding="utf-8")
    with pytest.warns(ReadWarning):
        ratings = rb.read_ratings(FRAME, titles=tmp_path / "items.csv")
    model = rb.train(ratings, holdout=0, show_new_items=True)
    assert (model.search("red"), model.search("red", 1)) == (["7", "6"], ["7"])
    with pytest.raises(rb.DataError, match="is new"):
        model.interview().answer("6", "like")
