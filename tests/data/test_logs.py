"""Logs without ratings: likes, counts and events."""

from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import recboot_gui as rb
from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.data.reading import ReadOptions, ReadWarning, import_ratings, preview, read_ratings

pytestmark = pytest.mark.filterwarnings("error")

EVENTS = "a,1,view\na,1,Add to cart\na,2,purchase\nb,1,VIEW\nb,1,view\n"


@pytest.fixture
def weights(rows_of):
    return lambda ratings: {user + item: value for user, item, value, _ in rows_of(ratings)}


@pytest.mark.parametrize(
    ("content", "feedback", "expected"),
    [
        ("user,item\na,1\na,1\nb,1\nb,2\n", "likes", {"a1": 2, "b1": 1, "b2": 1}),
        (
            "sku;customer_id;order_date\n1;a;2024-01-31\n1;b;2024-02-01\n",
            "likes",
            {"a1": 1, "b1": 1},
        ),
        (",user,item,price,country\n0,a,1,9.5,NZ\n1,b,1,3,FR\n", "likes", {"a1": 1, "b1": 1}),
        ("user,item,rating\na,1,1\nb,1,1.0\n", "likes", {"a1": 1, "b1": 1}),
        ("user,item,quantity\na,1,1\nb,1,1\n", "likes", {"a1": 1, "b1": 1}),
        ("user,item,bought\na,1,TRUE\nb,1,TRUE\n", "likes", {"a1": 1, "b1": 1}),
        (
            "user\tartist\tplays\na\tU 2\t900\na\tU 2\t7\nb\tU 2\t1\n",
            "counts",
            {"aU 2": 907, "bU 2": 1},
        ),
        ("user;game;Hours played\na;1;0,5\nb;1;3\n", "counts", {"a1": 0.5, "b1": 3}),
        ("user;item;plays\na;1;1 024\nb;1;2'000'000\n", "counts", {"a1": 1024, "b1": 2e6}),
        ("user,item,event\n" + EVENTS, "events", {"a1": 4, "a2": 5, "b1": 2}),
        ("user,item,what\n" + EVENTS, "events", {"a1": 4, "a2": 5, "b1": 2}),
        ("user,item,rating,quantity\na,1,2,7\nb,1,4,9\n", "ratings", {"a1": 2, "b1": 4}),
        ("user,item,rating\na,1,0\nb,1,1\n", "ratings", {"a1": 0, "b1": 1}),
    ],
)
def test_clear_files_need_no_option(content, feedback, expected, write, weights):
    path = write(content)
    ratings, shown = read_ratings(path), preview(path)
    assert (ratings.feedback, shown.feedback, shown.known_layout) == (feedback, feedback, True)
    assert weights(ratings) == weights(import_ratings(path, shown.options)[0]) == expected
    assert ratings.scale.likes(ratings.values).all() != ratings.graded


@pytest.mark.parametrize(
    ("content", "feedback"),
    [
        ("a,1\nb,1\n", "likes"),
        ("a,The Big Sleep\nb,The Big Sleep\nb,Up in the Air Again\n", "likes"),
        ("a 1 964982703\nb 1 964982704\n", "likes"),
        ("a,1,2024-01-31\nb,1,2024-02-01\n", "likes"),
        (EVENTS, "events"),
    ],
)
def test_a_log_without_a_header_is_read_with_a_warning(content, feedback, write):
    with pytest.warns(ReadWarning, match="order of the columns"):
        ratings = read_ratings(write(content))
    assert (ratings.feedback, ratings.user_ids) == (feedback, ("a", "b"))
    assert ratings.catalogue.ids[0] in ("1", "The Big Sleep")


@pytest.mark.parametrize(
    "content",
    [
        "user,item,x\na,1,3\nb,1,5\n",
        "user,item,gift\na,1,0\nb,1,1\n",
        "user,item,verdict\na,1,good\nb,1,bad\n",
        "user,item,plays,hours\na,1,3,2\nb,1,5,1\n",
        "a,1,5000\nb,1,300\n",
    ],
)
def test_an_unclear_column_is_asked_about(content, write):
    with pytest.raises(DataError, match=r"\(feedback\)"):
        read_ratings(write(content))


@pytest.mark.parametrize("row", ["user,item", "----,----"])
def test_a_second_header_is_no_like(row, write):
    with pytest.warns(ReadWarning, match="repeats or underlines the header"):
        assert read_ratings(write(f"user,item\na,1\n{row}\nb,1\n")).user_ids == ("a", "b")


def test_ids_that_differ_in_spelling_only_are_pointed_out(write):
    with pytest.warns(ReadWarning, match="“Björk”, “BJO\u0308RK” count as different items"):
        read_ratings(write("user,artist\na,Björk\nb,BJO\u0308RK\n"))


def test_a_point_in_a_count_may_group_thousands():
    with pytest.raises(DataError, match=r"\(decimal\)"):
        read_ratings(pd.DataFrame({"user": [1, 2], "item": 1, "plays": ["1.024", "7"]}))


@pytest.mark.parametrize(
    ("cells", "feedback"),
    [
        ("rating,title\n{0},7,5,Up\n{0},8,2,Ran", "ratings"),
        ("rating,title,lowest,highest,like_from\n{0},7,1,Up,0,1,1", "ratings"),
        ("title\n{0},7,Up", "likes"),
    ],
)
def test_one_visitor_s_answers_open_but_train_nothing(cells, feedback, write):
    path = write("\ufeffuser,item," + cells.format("visitor-3fa9"))
    with pytest.warns(ReadWarning, match="one visitor's answers"):
        ratings = read_ratings(path)
    assert (ratings.feedback, ratings.title(7), preview(path).problem) == (feedback, "Up", None)
    with pytest.raises(DataError, match="at least 2 users"):
        rb.train(ratings)


def test_the_answer_settles_it(write, weights):
    path = write("user,item,x\na,1,3\na,1,2\nb,1,5\n")
    assert weights(read_ratings(path, feedback="counts")) == {"a1": 5, "b1": 5}
    assert weights(read_ratings(path, feedback="likes")) == {"a1": 2, "b1": 1}
    assert weights(read_ratings(path, rating="none")) == {"a1": 2, "b1": 1}
    assert weights(import_ratings(path, ReadOptions(feedback="ratings"))[0]) == {"a1": 2, "b1": 5}
    path = write("user,item,rating\na,1,2\na,2,4\nb,1,5\n")
    assert weights(read_ratings(path, feedback="likes", like_from=4)) == {"a2": 1, "b1": 1}


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("quantity\na,1,2\na,2,0\nb,1,1\nb,2,0\n", {}),
        ("x\na,1,yes\na,2,no\nb,1,1\nb,2,0\n", {"feedback": "likes"}),
    ],
)
def test_a_zero_is_no_like(content, options, write, weights):
    with pytest.warns(ReadWarning, match="Skipped 2 rows: the value is 0 or less"):
        assert set(weights(read_ratings(write("user,item," + content), **options))) == {"a1", "b1"}


@pytest.mark.parametrize("given", [{"View": 0, "add_to_cart": 2.5}, "view=0, add to cart = 2.5"])
def test_event_weights_can_be_changed(given, write, weights):
    ratings = read_ratings(write("user,item,event\n" + EVENTS + "b,2,buy\n"), event_weights=given)
    assert weights(ratings) == {"a1": 2.5, "a2": 5, "b2": 5}


def test_unknown_harmful_and_misspelt_events_are_named(write, weights):
    path = write("user,item,event\n" + EVENTS + "b,2,poke\nb,3,skip\n")
    ratings, report = import_ratings(path, ReadOptions(event_weights={"veiw": 2}))
    assert (weights(ratings)["b2"], ratings.n_items) == (1, 2)
    assert [note.split("“")[1][:4] for note in report.notes] == ["poke", "skip", "veiw"]
    assert not preview(path).known_layout


@pytest.mark.parametrize(
    ("content", "options", "error", "message"),
    [
        ("rating\na,1,1\nb,1,1\n", {"feedback": "ratings"}, DataError, "Every rating is 1"),
        ("rating\na,1,3\nb,1,3\n", {"scale": (1, 5)}, DataError, "Every rating is 3"),
        ("date\na,1,\nb,1,\n", {"feedback": "events"}, DataError, "no event column"),
        ("plays\na,1,3\nb,1,9\n", {"like_from": 4}, SettingError, "no effect on counts"),
        ("event\n" + EVENTS, {"event_weights": "view=-1"}, SettingError, "0 or more"),
        ("event\n" + "".join(f"a,1,e{k}\n" for k in range(60)), {}, DataError, "over 50 kinds"),
    ],
)
def test_refusals(content, options, error, message, write):
    with pytest.raises(error, match=message):
        read_ratings(write("user,item," + content), **options)


def test_a_chosen_column_stays_ratings_where_it_can(write):
    with pytest.warns(ReadWarning, match=r"\(feedback\)"):
        assert read_ratings(write("user,item,weight\na,1,3\nb,1,5\n"), rating=3).graded
    assert not read_ratings(write("user,item,weight\na,1,3\nb,1,5000\n"), rating=3).graded


def test_in_a_folder_ratings_beat_counts_and_counts_beat_pairs(write):
    folder = write("user,item\na,1\nb,1\n", "set/wishes.csv").parent
    write("user,item,plays\na,1,4\nb,1,9\n", "set/heard.csv")
    with pytest.warns(ReadWarning, match="Did not read “wishes.csv”"):
        assert read_ratings(folder).feedback == "counts"
    write("user,item,stars\na,1,4\nb,1,2\n", "set/reviews.csv")
    with pytest.warns(ReadWarning, match="Did not read “heard.csv”, “wishes.csv”"):
        assert read_ratings(folder).graded


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("xyz"), st.integers(1, 9))))
def test_repeats_add_up_and_keep_the_latest_time(rows_of, monkeypatch, rows):
    monkeypatch.setattr("recboot_gui.data.chunks.CHUNK", 3)
    rows = [*rows, ("a", "x", 10), ("b", "x", 11)]
    frame = pd.DataFrame(rows, columns=["user", "item", "plays"]).eval("timestamp = plays")
    sums, latest = Counter(), Counter()
    for user, item, plays in rows:
        sums[user, item] += plays
        latest[user, item] = max(latest[user, item], plays)
    expected = {(*pair, sums[pair], latest[pair]) for pair in sums}
    assert set(rows_of(read_ratings(frame))) == expected
