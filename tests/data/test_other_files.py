"""Tables as other programs write them give the ratings of a clean one, or name the cause."""

import bz2
import gzip
import io
import lzma
import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.reading import ReadOptions, ReadWarning, import_ratings, preview, read_ratings

pytestmark = pytest.mark.filterwarnings("error")

ROWS = [(u, i, 1 + (u * u + u * i) % 5) for u in range(1, 13) for i in range(101, 106)][1:]
TABLE = pd.DataFrame(ROWS, columns=["user", "item", "rating"])
CLEAN = TABLE.to_csv(index=False)
GRID = TABLE.pivot(index="user", columns="item", values="rating")
WIDE = pd.DataFrame(0, TABLE.index, [f"x{k}" for k in range(300)]).join(TABLE)


def savetxt(**how):
    np.savetxt(text := io.StringIO(), TABLE, header="user_id item_id rating", **how)
    return text.getvalue()


@pytest.fixture
def check(rows_of):
    def check(source, warning=None):
        shown = preview(source)
        assert (shown.problem, shown.known_layout) == (None, not warning)
        with pytest.warns(ReadWarning, match=warning) if warning else io.StringIO():
            read = [read_ratings(source), import_ratings(source, shown.options)[0]]
        for ratings in read:
            assert sorted((int(u), int(i), r) for u, i, r, _ in rows_of(ratings)) == ROWS

    return check


CLEAR = {
    "savetxt": savetxt(fmt="%d"),
    "savetxt with %": savetxt(fmt="%d", comments="% "),
    "savetxt floats": savetxt(),
    "R": "user item rating\n" + TABLE.to_csv(header=False, sep=" "),
    "feedback": CLEAN.replace("rating", "Feedback"),
    "Chinese": CLEAN.replace("user,item,rating", "用户编号,商品ID,打分"),
    "wide": WIDE.to_csv(index=False),
    "wide parquet": WIDE.to_parquet(),
    "json lines": TABLE.to_json(orient="records", lines=True),
    "json lines in utf-16": TABLE.to_json(orient="records", lines=True).encode("utf-16"),
    "json records": TABLE.to_json(orient="records", indent=1),
    "json columns": TABLE.to_json(),
    "bz2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
}
GUESSED = {
    "no header": (TABLE.to_csv(header=False, index=False), "order of the columns"),
    "row numbers": (TABLE.to_csv(header=False), "row numbers"),
    "row numbers with gaps": (TABLE.rename(lambda k: 3 * k).to_csv(header=False), "row numbers"),
    "numbered both ways": (TABLE.set_axis(range(3), axis=1).to_csv(), "row numbers"),
    "grid": (GRID.to_csv(), "a row per person"),
    "grid without a corner": (GRID.rename_axis(None).to_csv(sep=";", decimal=","), "a grid"),
    "grid of items": (GRID.T.to_csv(), "a row per item"),
    "grid over its averages": (
        pd.concat([GRID, GRID.agg(["mean", "count"])]).rename_axis("user").to_csv(),
        "a total or an average",
    ),
    "grid beside its averages": (
        GRID.assign(Average=GRID.mean(axis=1)).to_csv(),
        "no ratings: “Average”",
    ),
    "grid with a line under its header": (
        GRID.add_prefix("Rate [")
        .add_suffix("]")
        .rename_axis("Name")
        .to_csv()
        .replace("\n", "\n" + ",".join(["---"] * 6) + "\n", 1),
        "a grid",
    ),
    "grid in parquet": (GRID.rename(columns=str).to_parquet(), "a row per person"),
    "form": (
        GRID.add_prefix("How good? [").add_suffix("]").assign(Age=30, Notes="ok").to_csv(),
        "no ratings: “Notes”",
    ),
}


@pytest.mark.parametrize("name", CLEAR)
def test_clear_files(name, write, check):
    check(write(CLEAR[name], "table.dat"))


@pytest.mark.parametrize("name", GUESSED)
def test_a_guess_is_right_and_told(name, write, check):
    check(write(GUESSED[name][0], "table.dat"), GUESSED[name][1])


def test_a_grid_in_a_frame_and_one_without_names(check, write):
    check(GRID, "a grid")
    nameless, _ = import_ratings(write(GRID.add_prefix("Dish ").to_csv(index=False)))
    assert (nameless.n_users, nameless.n_ratings) == (12, len(ROWS))
    answers = "Timestamp,Age,Up,Ran,Big,Heat\n2024-01-31,20,1,,3,4\n2024-02-01,60,5,2,,\n"
    ratings, _ = import_ratings(write(answers))
    assert (ratings.user_ids, ratings.catalogue.titles) == (
        ("2", "3"),
        ("Up", "Big", "Ran", "Heat"),
    )
    assert ratings.attributes[0].values == ("18-24", "56+")
    ratings = read_ratings(write("who,Up,Ran\na,1,4\nb,5,\n"), grid=True)
    assert (ratings.user_ids, ratings.values.tolist()) == (("a", "b"), [1, 4, 5])


@pytest.mark.parametrize("kind", ["tar", "gztar", "bztar", "xztar"])
def test_tar_archives(kind, write, tmp_path, check):
    write("id,title\n" + "".join(f"{k},T{k}\n" for k in range(101, 106)), "set/movies.csv")
    write(CLEAN, "set/ratings.csv")
    packed = shutil.make_archive(tmp_path / "all", kind, tmp_path, "set")
    check(packed)
    assert (read_ratings(packed).title(103), read_ratings(packed).name) == ("T103", "all")


@pytest.mark.parametrize("name", ["part-0000{}-c0.snappy.parquet", "{}.parquet", "part-{}.csv"])
def test_a_folder_of_parts(name, write, tmp_path, check):
    for k in range(3):
        part = TABLE[k::2] if k else TABLE[:0]
        part = pd.concat([part, TABLE[:1]]) if k == 2 else part
        content = part.to_csv(index=False) if "csv" in name else part.to_parquet(index=False)
        write(content, "set/ratings.parquet/" + name.format(k))
    write("", "set/ratings.parquet/_SUCCESS")
    check(tmp_path / "set")
    check(tmp_path / "set/ratings.parquet")
    other = TABLE.add_prefix("x")
    write(
        other.to_csv() if "csv" in name else other.to_parquet(),
        "set/ratings.parquet/" + name.format(3),
    )
    with pytest.raises(DataError, match="does not have the columns"):
        read_ratings(tmp_path / "set")


@pytest.mark.parametrize("by", [["rating"], ["item", "rating"]])
def test_partitioned_parquet(by, tmp_path, check):
    TABLE.to_parquet(tmp_path / "set", partition_cols=by, index=False)
    check(tmp_path / "set")


def test_stray_quotes_beside_ratings_swallow_no_row(write):
    titles = {101: '"Odd', 102: "Salt, Smoke", 103: 'Single 12"'}
    rows = "".join(f"{u},{i},{r},{titles.get(i, 'Plain')}\n" for u, i, r in ROWS)
    ratings, report = import_ratings(write("user,item,rating,title\n" + rows))
    assert (ratings.n_ratings, len(report.notes)) == (len(ROWS), 2)
    assert {item: ratings.title(item) for item in titles} == titles


@pytest.mark.parametrize(
    ("grades", "marks", "refused"),
    [
        (range(101), [255], True),
        (range(-10, 11), [99], True),
        (range(1, 6), [-99], True),
        (range(11), [98, 99], True),
        (range(1, 6), [9], False),
        (range(1, 6), [-9], False),
        (range(101), [127], False),
    ],
)
def test_a_frequent_marker_is_never_silently_a_rating(grades, marks, refused):
    values = [*grades, *marks * len(grades)]
    frame = pd.DataFrame({"rating": values}).eval("user = index % 7").eval("item = index // 7")
    told = pytest.raises if refused else pytest.warns
    with told(DataError if refused else ReadWarning, match=rf"{marks[-1]}.*\(not_rated\)"):
        read_ratings(frame)
    if len(marks) == 1:
        scale = read_ratings(frame, not_rated=marks[0]).scale
        assert (scale.low, scale.high) == (grades[0], grades[-1])


def test_a_strict_workbook_is_named(write):
    TABLE.to_excel(book := io.BytesIO(), index=False)
    usual, strict = (
        b"schemas.openxmlformats.org/spreadsheetml/2006",
        b"purl.oclc.org/ooxml/spreadsheetml",
    )
    path = write("", "strict.xlsx")
    with zipfile.ZipFile(book) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(usual, strict))
    with pytest.raises(DataError, match="Strict Open XML"):
        read_ratings(path)


def test_a_broken_json_line_is_named(write):
    with pytest.raises(DataError, match="line 60, is not a JSON object"):
        read_ratings(write(CLEAR["json lines"] + '{"user": 1, "it\n'))


@pytest.mark.parametrize("packed", ["zip", "gz"])
def test_too_many_rows_are_refused_from_the_start_of_a_file(packed, write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 100_000)
    monkeypatch.setattr("recboot_gui.data.reading.text.BLOCK_BYTES", 1 << 16)
    cells = np.random.default_rng(0).integers(1, 6, (500_000, 3))
    text = pd.DataFrame(cells, columns=TABLE.columns).to_csv(index=False).encode()
    path, shares = write(gzip.compress(text, 1), f"ratings.{packed}"), []
    if packed == "zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("ratings.csv", text)
    with pytest.raises(DataError, match="100,000 is the most"):
        import_ratings(path, ReadOptions(), Monitor(lambda _, done: shares.append(done or 0)))
    assert len(shares) < 6  # Counting up to the limit would take ten blocks.


def test_too_many_columns_are_refused(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_COLUMNS", 100)
    with pytest.raises(DataError, match="over 100 columns"):
        read_ratings(write(CLEAR["wide"]))
