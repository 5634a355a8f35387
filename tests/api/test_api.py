"""The public functions, given arguments of other types than they ask for."""

import numpy as np
import pandas as pd
import pytest

import recboot_gui as rb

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
