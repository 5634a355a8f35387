"""A value that is stored with a type is read as that value, and not by its spelling."""

import io
import json
from datetime import UTC, date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from recboot_gui.core.errors import DataError
from recboot_gui.data.reading import ReadOptions, import_ratings, preview, read_ratings

pytestmark = pytest.mark.filterwarnings("error")

PAIRS = {"user": ["a", "a", "b"], "item": ["x", "y", "x"]}
MOMENTS = [datetime(2024, 2, 1, 9, 30), datetime(2024, 1, 2), datetime(1969, 3, 4, 5, 6, 7)]
SECONDS = [int(moment.replace(tzinfo=UTC).timestamp()) for moment in MOMENTS]


def _workbook(frame):
    frame.to_excel(content := io.BytesIO(), index=False)
    return content.getvalue()


SAVED = {
    "parquet": lambda frame: frame.to_parquet(),
    "xlsx": _workbook,
    "jsonl": lambda frame: frame.to_json(orient="records", lines=True, date_format="iso"),
    "json": lambda frame: frame.to_json(orient="records", date_format="iso"),
}


@pytest.fixture(params=["frame", "objects", *SAVED])
def source(request, write):
    """Turn columns into each kind of source that has types."""

    def source(**columns):
        frame = pd.DataFrame(columns)
        if request.param in SAVED:
            return write(SAVED[request.param](frame), f"table.{request.param}")
        return frame.astype(object) if request.param == "objects" else frame

    return source


@pytest.fixture
def parquet(tmp_path):
    def parquet(name="table.parquet", **columns):
        pq.write_table(pa.table(columns), tmp_path / name)
        return tmp_path / name

    return parquet


def decimals(*texts):
    return pa.array([text and Decimal(text) for text in texts], pa.decimal128(38, 10))


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_floats_have_no_ambiguous_decimal_mark(decimal, source):
    ratings = read_ratings(source(**PAIRS, hours=[2.0, 1.125, 7.0]), decimal=decimal)
    assert (ratings.feedback, ratings.values.tolist()) == ("counts", [2, 1.125, 7])


def test_a_grid_keeps_its_numbers(source):
    grid = source(user=["a", "b"], Up=[2, 3], Ran=[1.125, None])
    ratings = read_ratings(grid, grid=True, feedback="counts")
    assert ratings.values.tolist() == [2, 1.125, 3]


def test_ids_that_a_gap_made_floats_are_whole(source):
    ratings, report = import_ratings(source(user=[7, None, 8], item=35.0, rating=[1, 2, 5]))
    assert (ratings.user_ids, ratings.catalogue.ids) == (("7", "8"), ("35",))
    assert report.skipped == {"the user is empty": 1}


def test_long_ids_keep_every_digit(write):
    rows = [{"user": 2**63 + k, "item": 2**53 + 1, "rating": k} for k in (1, 2)]
    ratings = read_ratings(write("\n".join(map(json.dumps, rows))))
    assert ratings.user_ids == ("9223372036854775809", "9223372036854775810")
    assert ratings.catalogue.ids == ("9007199254740993",)


def test_ids_stored_as_bytes(parquet):
    path = parquet(user=[b"a", b"\xfe", b"\xff"], item=[b"x"] * 3)
    for source in (path, pd.read_parquet(path)):
        ratings = read_ratings(source)
        assert (ratings.user_ids, ratings.catalogue.ids) == (("a", r"\xfe", r"\xff"), ("x",))


def test_timestamps(source):
    assert read_ratings(source(**PAIRS, time=MOMENTS)).times.tolist() == SECONDS


def test_a_missing_timestamp_is_the_oldest(source):
    ratings, report = import_ratings(source(**PAIRS, time=[*MOMENTS[:2], None]))
    assert ratings.times.tolist() == [SECONDS[0], SECONDS[1], SECONDS[1]]
    assert "1 row without a readable time" in report.notes[0]


def test_booleans_are_one_and_zero(source):
    assert read_ratings(source(**PAIRS, rating=[True, False, True])).values.tolist() == [1, 0, 1]
    likes, report = import_ratings(
        source(**PAIRS, bought=[True, False, True]), ReadOptions(feedback="likes")
    )
    assert (likes.catalogue.ids, likes.n_ratings, report.n_skipped) == (("x",), 2, 1)


def test_categories_are_their_values(source):
    columns = {"user": [7, 7, 8], "item": PAIRS["item"], "hours": [2.0, 1.125, 7.0]}
    ratings = read_ratings(source(**{name: pd.Categorical(own) for name, own in columns.items()}))
    assert (ratings.user_ids, ratings.values.tolist()) == (("7", "8"), [2, 1.125, 7])


@pytest.mark.parametrize("as_frame", [False, True])
def test_decimals(as_frame, parquet):
    path = parquet(
        user=decimals("35", "0", "100"),
        item=decimals("1.5", "1" + "0" * 25, "20"),
        hours=decimals("2", "1.125", "7"),
        timestamp=decimals(*map(str, SECONDS)),
    )
    source = pd.read_parquet(path) if as_frame else path
    ratings = read_ratings(source)
    assert ratings.user_ids == ("35", "0", "100")
    assert ratings.catalogue.ids == ("20", "1.5", "1" + "0" * 25)
    assert (ratings.values.tolist(), ratings.times.tolist()) == ([2, 1.125, 7], SECONDS)
    assert preview(source).rows[0][:3] == ("35", "1.5", "2")


def test_typed_tables_of_items_and_users(parquet):
    parquet("items.parquet", id=decimals("35"), title=["Up"], release_date=[date(2009, 5, 29)])
    parquet("users.parquet", user=[1.0, 2.0], age=decimals("17", "60"))
    ratings = read_ratings(parquet(user=[1, 2], item=[35, 35], rating=[1, 5]))
    assert (ratings.title(35), ratings.attributes[0].values) == ("Up (2009)", ("Under 18", "56+"))


@pytest.mark.parametrize("kind", [pa.date32(), pa.date64(), pa.timestamp("ns", "Asia/Tokyo")])
def test_dates(kind, parquet):
    days = pa.array([date(1970, 1, day) for day in (2, 3, 4)]).cast(pa.timestamp("s")).cast(kind)
    assert (read_ratings(parquet(**PAIRS, date=days)).times // 86400).tolist() == [1, 2, 3]


@pytest.mark.parametrize("kind", ["float32", "float64", "Float32", pd.SparseDtype("float64")])
def test_options_meet_floats_of_any_width(kind):
    values = pd.Series([0.1, 3.7, 9.9]).astype(kind)
    ratings = read_ratings(pd.DataFrame({**PAIRS, "item": [*"xyy"], "rating": values}).iloc[::-1])
    assert (ratings.scale.low, ratings.scale.high) == (0.1, 9.9)
    frame = pd.DataFrame({"user": [*"abc"], "item": "x", "rating": values})
    ratings = read_ratings(frame, scale=(0.1, 3.7), not_rated=9.9)
    assert np.array_equal(ratings.values, np.float32([0.1, 3.7]))


@pytest.mark.parametrize("kind", ["frame", "xlsx", "jsonl"])
def test_in_a_mixed_column_only_the_text_is_parsed(kind, write):
    def read(*hours):
        frame = pd.DataFrame({**PAIRS, "hours": hours})
        return read_ratings(frame if kind == "frame" else write(SAVED[kind](frame)))

    assert read(1.125, "2,5", 7).values.tolist() == [1.125, 2.5, 7]
    with pytest.raises(DataError, match=r"“1.024”.*\(decimal\)"):
        read(2.5, "1.024", 7)
