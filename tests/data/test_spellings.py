"""One small table, saved in the ways people save it, always gives the same ratings."""

import gzip
import zipfile
from datetime import UTC, datetime, timedelta, timezone

import pandas as pd
import pytest

from recboot_gui.data.reading import ReadOptions, import_ratings, preview, read_ratings

pytestmark = pytest.mark.filterwarnings("error", "ignore:(?s).*There is no header")

ROWS = [
    ("007", "3", 1.0, datetime(2024, 2, 1), "Amélie (2001)"),
    ("007", "20", 4.5, datetime(2024, 1, 31), "Misérables, Les (1995)"),
    ("7", "20", 3.0, datetime(2023, 12, 5), "Misérables, Les (1995)"),
    ("NA", "3", 5.0, datetime(2024, 5, 6), "Amélie (2001)"),
    ("NA", "9", 2.5, datetime(2024, 3, 4), "Léon: The Professional (1994)"),
]
EXPECTED = [(*row[:3], int(row[3].replace(tzinfo=UTC).timestamp())) for row in ROWS]
FRAME = pd.DataFrame(ROWS, columns=["user", "item", "rating", "date", "title"])
BARE = FRAME.drop(columns="title")
CLEAN = FRAME.to_csv(index=False, lineterminator="\n")
HEADER, BODY = CLEAN.split("\n", 1)
TEXTS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,,,\n"),
    "title above": "Film club survey\nExported: today, by me\n\n" + CLEAN,
    "separator hint": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "header case": HEADER.upper() + "\n" + BODY,
    "header words": "User ID,Movie-Id ,Rating (1-5),Rated at,Movie title\n" + BODY,
    "quoted": FRAME.to_csv(index=False, quoting=1),
    "padded": FRAME.to_csv(index=False, quoting=1).replace('","', '", "'),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "pipes": FRAME.to_csv(index=False, sep="|"),
    "spaces": FRAME.to_csv(index=False, sep=" "),
    "decimal commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "reversed": FRAME.iloc[:, ::-1].to_csv(index=False),
    "with an index": FRAME.to_csv(),
}


@pytest.fixture
def check(rows_of):
    def check(source, titled=True):
        shown = preview(source)
        assert shown.problem is None
        for ratings in (read_ratings(source), import_ratings(source, shown.options)[0]):
            assert rows_of(ratings) == EXPECTED
            assert ratings.title("20") == ("Les Misérables (1995)" if titled else "Item 20")

    return check


@pytest.mark.parametrize("name", TEXTS)
def test_text_layouts(name, write, check):
    check(write(TEXTS[name]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding, write, check):
    check(write(CLEAN, encoding=encoding))


@pytest.mark.parametrize("separator", [",", ";", "\t", "::", " ", "  \t ", ", "])
def test_without_a_header(separator, write, check):
    check(write(BARE.to_csv(index=False, header=False).replace(",", separator)), titled=False)


def _seconds(moment):
    return int(moment.replace(tzinfo=UTC).timestamp())


@pytest.mark.parametrize(
    "spell",
    [
        *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%Y%m%d", "%d/%m/%y", "%d %b %Y"),
        *("%B %d, %Y", "%d-%b-%y", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p", "%d/%m/%Y %H:%M"),
        *("%a %b %d %H:%M:%S +0000 %Y", "%Y-%m-%d %H:%M:%S UTC"),
        _seconds,
        lambda moment: _seconds(moment) * 1000,
        lambda moment: _seconds(moment) * 10**9,
        lambda moment: f"{_seconds(moment):,}",
        lambda moment: (moment - datetime(1899, 12, 30)).days,
        lambda moment: moment.replace(tzinfo=UTC).astimezone(timezone(timedelta(hours=-5.5))),
    ],
)
def test_dates(spell, write, check):
    dates = [row[3].strftime(spell) if isinstance(spell, str) else spell(row[3]) for row in ROWS]
    check(write(FRAME.assign(date=dates).to_csv(index=False)))


def test_containers(tmp_path, write, check):
    check(write(gzip.compress(CLEAN.encode()), "table.csv.gz"))
    check(write(CLEAN, "folder/inner/survey.CSV").parent.parent)
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("data/survey.csv.gz", gzip.compress(CLEAN.encode()))
        archive.writestr("__MACOSX/data/._survey.csv", b"\0")
        archive.writestr("data/README.txt", "About")
    check(tmp_path / "all.zip")


def test_workbook_with_notes_before_an_offset_table(tmp_path, check):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"Read me": ["Exported today"]}).to_excel(book, sheet_name="Notes")
        numeric = FRAME.astype({"item": float})
        numeric.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
    check(tmp_path / "book.xlsx")
    assert preview(tmp_path / "book.xlsx").lines[0] == 4


def test_parquet(tmp_path, check):
    FRAME.astype({"user": "category", "item": int}).to_parquet(tmp_path / "table.parquet")
    check(tmp_path / "table.parquet")


def test_data_frames(check):
    check(FRAME)
    check(FRAME.set_index(["user", "item"]))
    check(FRAME.assign(item=["3", 20, 20.0, 3, "9"], rating=FRAME.rating.astype("float32")))
    check(FRAME.assign(date=FRAME.date.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")))
    check(BARE.set_axis(range(4), axis=1), titled=False)


@pytest.mark.parametrize(
    ("title", "encoding"), [("Amélie à Zürich", "cp1252"), ("Москва слезам не верит", "cp1251")]
)
def test_a_code_page_is_read_right_or_named_as_a_guess(tmp_path, title, encoding):
    rows = [
        f"{user};{item};{1 + item % 5};{title} {item}" for user in range(9) for item in range(40)
    ]
    path = tmp_path / "ratings.csv"
    path.write_text("\n".join(["user;item;rating;title", *rows]), encoding=encoding)
    ratings, report = import_ratings(path)
    read_as_western = encoding == "cp1252" and ratings.title("0") == f"{title} 0"
    assert read_as_western or "a guess. If" in report.summary()
    ratings, report = import_ratings(path, ReadOptions(encoding=encoding))
    assert (ratings.title("0"), report.notes) == (f"{title} 0", ())
