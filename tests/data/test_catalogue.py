from dataclasses import replace

import numpy as np
import pytest

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Attribute, Feedback, Scale
from recboot_gui.data.topics import MOST_TOPICS
from recboot_gui.project.project import Project
from recboot_gui.storage import files
from tests.factories import from_dense

SHELF = Catalogue(
    ids=tuple("abcdef"),
    titles=("Dune", "Emma", "Ubik", "Iliad", "Solaris", "Fresh"),
    years=np.array([1965, 1815, 1969, -750, 1961, 1964], np.int16),
    genres=(("Books", "SF"), ("Books",), ("Books", "SF"), ("Books",), ("Books",), ("SF", "Odd")),
    creators=("Frank Herbert", "Jane Austen", "Philip Dick", "Homer", "Stanisław Lém", ""),
    tags=(("space opera", "sf"), ("wit",), ("space opera", "sf"), (), ("space opera", "sf"), ()),
    pictures=(b"one", b"", b"\x00three", b"", b"", b"new"),
    kind="book",
    n_new=1,
)


def test_new_items_are_left_out_unless_asked_for():
    assert (len(SHELF), list(SHELF.new_items), SHELF.label(5)) == (5, [5], "Fresh (1964)")
    assert (SHELF.find("f"), SHELF.find("f", with_new=True)) == (None, 5)
    assert SHELF.in_topic("SF").tolist() == [1, 0, 1, 0, 0]
    assert SHELF.in_topic("1960s", with_new=True).tolist() == [1, 0, 1, 0, 1, 1]
    assert (SHELF.search("fresh").tolist(), SHELF.search("fresh", True).tolist()) == ([], [5])
    assert SHELF.genre_names == ("Books", "SF")


def test_topics_leave_out_what_is_everywhere_rare_or_said_twice():
    assert SHELF.topics == ("SF", "space opera", "1810s", "1960s")
    many = replace(Catalogue.untitled(range(99)), genres=tuple((str(k),) for k in range(99)))
    assert len(many.topics) == MOST_TOPICS


def test_a_tag_does_not_hide_a_decade():
    tagged = replace(SHELF, tags=((), ("1960s",), (), (), (), ()))
    assert tagged.in_topic("1960s").tolist() == [1, 0, 1, 0, 1]
    assert replace(tagged, years=0 * SHELF.years).in_topic("1960s").tolist() == [0, 1, 0, 0, 0]


@pytest.mark.parametrize(
    ("text", "items"),
    [("herbert dune", [0]), ("LEM", [4]), ("opera", [0, 2, 4]), ("ope", []), ("750 bce", [3])],
)
def test_search_covers_creators_and_whole_words_of_tags(text, items):
    assert SHELF.search(text).tolist() == items


@pytest.fixture
def log():
    ratings = from_dense(np.arange(1.0, 16).reshape(3, 5), catalogue=SHELF)
    return replace(
        ratings,
        scale=Scale.of_log(ratings.values),
        feedback=Feedback.COUNTS,
        attributes=(Attribute("age", ("young", "old"), np.array([1, -1, 0], np.int16)),),
    )


def test_attributes_follow_their_users(log):
    assert log.of_users(np.array([True, False, True])).attributes[0].codes.tolist() == [1, 0]


def test_a_log_with_all_its_details_survives_saving(log, tmp_path):
    files.save_project(Project.of(log), tmp_path / "p.recboot")
    back = files.load(tmp_path / "p.recboot").ratings
    assert back.feedback is Feedback.COUNTS
    assert back.scale.likes(back.values).all()
    (age,) = back.attributes
    assert (age.name, age.values, age.codes.tolist()) == ("age", ("young", "old"), [1, -1, 0])
    for name in ("ids", "creators", "tags", "pictures", "kind", "n_new"):
        assert getattr(back.catalogue, name) == getattr(SHELF, name)


@pytest.mark.parametrize("limit", ["MAX_PICTURE_BYTES", "MAX_PICTURES_BYTES"])
def test_stored_pictures_past_a_limit_are_refused(log, tmp_path, monkeypatch, limit):
    files.save_project(Project.of(log), tmp_path / "p.recboot")
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(DataError, match="limit of 5 bytes"):
        files.load(tmp_path / "p.recboot")
