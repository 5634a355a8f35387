"""Answers that visitors download from the web page read back as they were given."""

import io
import warnings

import pandas as pd
import pytest

from recboot_gui import read_ratings
from recboot_gui.core.errors import DataError
from recboot_gui.data.ratings import Scale
from recboot_gui.data.reading import preview
from recboot_gui.storage.spreadsheet import table_text

pytestmark = pytest.mark.filterwarnings("ignore:[\\s\\S]*(visitor's answers|repeat)")

STARS = (1, 5, 4)
SCALES = [STARS, (0.5, 5, 3.5), (1, 10, 8), (0, 1, 1), (-10, 10, 0), (0, 100, 75), (1, 5, 3.7)]
TITLES = {"7": "Up", "-8": "=Equals, a film", "@9": "Amélie"}


def download(visitor, marks, scale=STARS, states_scale=True):
    """A mark is L for Loved, l for Liked and n for Not for me. A log has no scale."""
    rows = [["user", "item", "title"]]
    rows += [[f"visitor-{visitor:x}", *pair] for pair in list(TITLES.items())[: len(marks)]]
    if scale:
        low, high, like_from = scale
        values = {"L": high, "l": like_from, "n": low + (like_from - low) // 2}
        for row, rating in zip(rows, ["rating", *map(values.get, marks)], strict=True):
            row.insert(2, rating)
            if states_scale:
                row += ["lowest", "highest", "like_from"] if row is rows[0] else scale
    return "\ufeff" + table_text(rows)


def old(visitor, marks, scale=STARS):
    return download(visitor, marks, scale, states_scale=False)


def likes(ratings):
    """Return each visitor's answers in the order of TITLES, as + and -."""
    ids, liked = ratings.catalogue.ids, ratings.scale.likes(ratings.values)
    found = []
    for first, stop in zip(ratings.starts, ratings.starts[1:], strict=False):
        own = {ids[ratings.items[row]]: "-+"[int(liked[row])] for row in range(first, stop)}
        found.append("".join(own.get(item, "") for item in TITLES))
    return found


def frame(files):
    return pd.concat(pd.read_csv(io.BytesIO(file.encode())) for file in files)


def workbook(files):
    frame(files).to_excel(content := io.BytesIO(), index=False)
    return content.getvalue()


JOINS = {
    "cat": "".join,
    "pandas": lambda files: frame(files).to_csv(),
    "semicolons": lambda files: frame(files).to_csv(sep=";", decimal=",", index=False),
    "workbook": workbook,
}


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("marks", ["Lln", "lL", "l", "nn"])
def test_one_file(write, scale, marks):
    path = write(download(1, marks, scale))
    ratings = read_ratings(path)
    assert likes(ratings) == ["".join("-" if mark == "n" else "+" for mark in marks)]
    assert ratings.graded and ratings.scale == preview(path).scale == Scale(*scale)


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("join", JOINS)
def test_joined_files_give_no_warning(write, scale, join):
    files = [download(k, marks, scale) for k, marks in enumerate(["Lln", "l", "", "nL"] * 3)]
    path = write(JOINS[join](files), "all.xlsx" if join == "workbook" else "all.csv")
    with warnings.catch_warnings(action="error"):
        ratings = read_ratings(path)
    assert likes(ratings) == ["++-", "+", "-+"] * 3
    assert {item: ratings.title(item) for item in ratings.catalogue.ids} == TITLES


def test_a_visit_downloaded_twice_counts_once(write):
    ratings = read_ratings(write(download(1, "ln") + download(2, "L") + download(1, "nnl")))
    assert likes(ratings) == ["--+", "+"]
    log = read_ratings(write("".join(download(k, "ll", None) for k in (1, 2, 1))))
    assert not log.graded and log.user_ids == ("visitor-1", "visitor-2")
    assert log.values.tolist() == [1] * 4


@pytest.mark.parametrize("scale", [STARS, (0.5, 5, 3.5), (1, 10, 8), (-10, 10, 0)])
def test_of_three_marks_without_a_scale_the_middle_one_is_a_like(write, scale):
    with pytest.warns(UserWarning, match="do not name their scale"):
        ratings = read_ratings(write(old(1, "Ll", scale) + old(2, "nl", scale)))
    assert likes(ratings) == ["++", "-+"]


@pytest.mark.parametrize(("marks", "given"), [("lL", "++"), ("l", "+"), ("n", "-"), ("nl", "-+")])
def test_too_few_marks_without_a_scale_need_the_threshold(write, marks, given):
    path = write(old(1, marks))
    with pytest.raises(DataError, match=r"likes cannot be told from dislikes.*like_from"):
        read_ratings(path)
    assert likes(read_ratings(path, like_from=4)) == [given]


def test_a_stated_scale_covers_the_downloads_without_one(write):
    assert likes(read_ratings(write(download(1, "n") + old(2, "lL")))) == ["-", "++"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([download(1, "l"), download(2, "l", (1, 10, 8))], "line 2 has 1 to 5.*line 4 has 1 to 10"),
        ([download(1, "l"), download(2, "l", (1, 5, 3))], "likes from 4.*likes from 3"),
        ([download(1, "l"), old(2, "l", (1, 5, 3))], "names no scale has the rating 3"),
        ([old(1, "Lln"), old(2, "Lln", (1, 10, 8))], "scales differ"),
        ([old(1, "Lln"), download(2, "l")], "different columns"),
        ([download(1, "l", None), download(2, "n")], "different columns"),
    ],
)
def test_files_that_disagree_are_refused(write, files, cause):
    with pytest.raises(DataError, match=cause):
        read_ratings(write("".join(files)))


def test_the_options_overrule_the_files(write):
    path = write(download(1, "l") + download(2, "l", (1, 5, 3)))
    assert likes(read_ratings(path, scale=(1, 5), like_from=4)) == ["+", "-"]
