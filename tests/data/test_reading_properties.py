"""The array-based reader against plain Python, and against damaged input."""

import csv
import gzip
import io
import zipfile
from collections import Counter
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from recboot_gui.core.errors import DataError
from recboot_gui.data.reading import ReadOptions, import_ratings, preview
from recboot_gui.data.reading.table import Scan
from recboot_gui.data.reading.tokenizer import split_rows

CELL = st.text('aé,;"\n :', max_size=5)
ROW = st.tuples(
    st.sampled_from("abcde"), st.sampled_from("vwxyz"), st.integers(1, 5), st.integers(0, 3)
)


@settings(max_examples=150)
@given(
    st.lists(st.lists(CELL, min_size=2, max_size=4), max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.integers(0, 60),
)
def test_tokenizing_undoes_the_csv_module_wherever_the_text_is_cut(rows, separator, quoting, cut):
    text, lines = io.StringIO(), []
    for row in rows:
        lines.append(text.getvalue().count("\n"))
        csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n").writerow(row)
    data = text.getvalue()
    first, line, rest = split_rows("", 0, data[:cut], separator, Scan(), 0.5, final=False)
    second, _, _ = split_rows("", line, rest + data[cut:], separator, Scan(), 1, final=True)
    found = [row for block in (first, second) for row in block.rows(np.arange(len(block.lines)), 9)]
    expected = [[cell.strip() for cell in row] for row in rows]
    assert found[:-1] == list(zip(lines, expected, strict=True))


@pytest.mark.parametrize("separator", [",", "\t", "::", " "])
@pytest.mark.parametrize("blank", ["", " ", "\v", "\xa0", "\u3000"])
def test_a_single_blank_among_plain_cells_is_trimmed(separator, blank):
    text = f"a{separator}b\nc{separator}{blank}d\ne{separator}f\n"
    cells, _, _ = split_rows("", 1, text, separator, Scan(), 1, final=False)
    assert [cells.column(k).to_pylist() for k in range(3)] == [[*"ace"], [*"bdf"], [""] * 3]


def _naive(rows, per_user, per_item):
    latest = {}
    for user, item, value, time in rows:
        if (user, item) not in latest or time >= latest[user, item][3]:
            latest[user, item] = (user, item, value, time)
    kept = list(latest.values())
    for _ in rows:
        users, items = Counter(row[0] for row in kept), Counter(row[1] for row in kept)
        kept = [row for row in kept if users[row[0]] >= per_user and items[row[1]] >= per_item]
    users = [row[0] for row in rows]
    kept.sort(key=lambda row: (users.index(row[0]), row[1]))
    return kept, len(rows) - len(latest)


@settings(max_examples=60)
@given(st.lists(ROW, min_size=8, max_size=40), st.integers(1, 3), st.integers(1, 3))
def test_order_repeats_and_minimums(write, rows_of, monkeypatch, rows, per_user, per_item):
    monkeypatch.setattr("recboot_gui.data.reading.text.BLOCK_BYTES", 50)
    monkeypatch.setattr("recboot_gui.data.chunks.CHUNK", 7)
    lines = [f"{user},{item},{value},{time},{item * 2}\n" for user, item, value, time in rows]
    path = write("user,item,rating,time,title\n" + "".join(lines))
    options = ReadOptions(scale=(1, 5), min_user_ratings=per_user, min_item_ratings=per_item)
    kept, repeated = _naive(rows, per_user, per_item)
    if len({row[0] for row in kept}) < 2:
        with pytest.raises(DataError, match=r"one person|Fewer than two"):
            import_ratings(path, options)
        return
    assume(len({row[2] for row in kept}) > 1)
    ratings, report = import_ratings(path, options)
    if len({row[3] for row in kept}) == 1:
        kept = [(*row[:3], None) for row in kept]
    assert rows_of(ratings) == kept
    assert set(ratings.catalogue.ids) == {row[1] for row in kept}
    assert ratings.catalogue.titles == tuple(item * 2 for item in ratings.catalogue.ids)
    assert (report.repeated, report.kept + report.below_minimum) == (repeated, len(rows) - repeated)


def _originals():
    frame = pd.DataFrame(
        [
            (user, item, item + 0.5, f"1{user}/02/2024 3:04 PM", "Léon, A")
            for user in (3, 4)
            for item in (1, 2, 3)
        ],
        columns=["user", "item", "rating", "date", "title"],
    )
    text, book, packed = frame.to_csv(index=False).encode(), io.BytesIO(), io.BytesIO()
    frame.to_excel(book, index=False)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("ratings.csv"), text)
    return {
        "table.csv": text,
        "table.txt": frame.to_csv(index=False, sep=" ").encode("utf-16"),
        "table.dat": b"1::1::5::10\n1::2::3::11\n2::1::1::12\n2::2::4::13\n",
        "combined_data_1.txt": b"1:\n8,5,2005-01-02\n9,3,2005-01-03\n2:\n9,1,2005-01-04\n",
        "table.csv.gz": gzip.compress(text, mtime=0),
        "table.zip": packed.getvalue(),
        "table.xlsx": book.getvalue(),
        "table.parquet": frame.to_parquet(),
        "movies.csv": b'movieId,title,year,genres\n1,"Matrix, The",1999,A|B\n2,B,,\n',
        "movie_titles.txt": b"1,1999,A, B\n2,NULL,C\n",
    }


ORIGINALS = _originals()
JUNK = st.binary(max_size=4) | st.sampled_from([b'"', b",", b"\n", b":", b"-", b"1e999", b"9" * 25])
DAMAGE = st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 4, 30, 10**6]), JUNK)


@pytest.mark.parametrize("name", ORIGINALS)
@given(st.lists(DAMAGE, min_size=1, max_size=4))
def test_damage_gives_sound_ratings_or_a_data_error(write, name, damages):
    data = ORIGINALS[name]
    for share, length, junk in damages:
        at = int(share * len(data))
        data = data[:at] + junk + data[at + length :]
    path, options = write(data, name), ReadOptions()
    if name.startswith("movie"):
        path, options = write(ORIGINALS["table.dat"], "table.dat"), ReadOptions(titles=path)
    problem, ratings = preview(path, options).problem, None
    with suppress(DataError):
        ratings, _ = import_ratings(path, options)
    assert (ratings is None) == (problem is not None)
    if ratings is not None:
        assert ratings.starts[-1] == ratings.n_ratings and ratings.user_counts.min() > 0
        assert set(ratings.items) == set(range(ratings.n_items))
        assert np.isfinite(ratings.values).all()
        assert ratings.scale.low <= ratings.scale.like_from <= ratings.scale.high
        assert ratings.scale.likes(ratings.values).all() != ratings.graded


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.text('aé,"\\ :', max_size=4), min_size=2, max_size=2), max_size=4),
    st.sampled_from([",", "\t", "::"]),
)
def test_a_ragged_row_does_not_change_how_the_others_are_cut(rows, separator):
    def cut(text):
        block, _, _ = split_rows("", 1, text, separator, Scan(one_line=True), 1, final=False)
        return [block.column(k).to_pylist()[: len(rows)] for k in range(12)]

    text = "".join(separator.join(row) + "\n" for row in rows)
    assert cut(text) == cut(text + "x\n" + separator.join("x" * 12) + "\n")
