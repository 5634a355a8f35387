"""What is left out is accounted for, and what is ambiguous is asked about."""

import gzip
import json
import os
import re
import subprocess
import sys
import zipfile

import pandas as pd
import pytest

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.core.progress import Cancelled, Monitor
from recboot_gui.core.settings import specs
from recboot_gui.data.ratings import Scale
from recboot_gui.data.reading import (
    ReadOptions,
    ReadReport,
    ReadWarning,
    import_ratings,
    preview,
    read_ratings,
)

pytestmark = pytest.mark.filterwarnings("ignore:(?s).*There is no header")

HEADER = "user,item,rating\n"
GOOD = "".join(f"{user},{item},{item}\n" for user in "abcdef" for item in range(1, 6))
FAULTY = (
    'Survey\n\nuser,item,rating,note\na,1,5,"two\nlines"\n\nb,1,n/a\n,1,3\nb,2,4,5,x\nb,3,\nc\n'
    'a,1,2,5" disk\nb,"9,1\n' + GOOD[30:]
)


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr("recboot_gui.data.reading.text.BLOCK_BYTES", 16)


def test_skipped_rows_have_their_reason_and_true_line(write):
    ratings, report = import_ratings(write(FAULTY))
    assert sorted((row.line, row.reason) for row in report.examples) == [
        (7, "the rating is not a number"),
        (8, "the user is empty"),
        (9, "more cells than the table has columns"),
        (10, "the rating is empty"),
        (11, "the item is empty"),
    ]
    assert (report.kept, report.repeated, report.n_skipped) == (27, 1, 5)
    assert ratings.values[0] == 2
    assert ReadReport.from_json(json.loads(json.dumps(report.to_json()))) == report
    with pytest.warns(ReadWarning, match=r"1 row: the user is empty \(line 8\)"):
        read_ratings(write(FAULTY))


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("Average,3,3.1", "the row is a total or an average"),
        ("Grand Total,30,90", "the row is a total or an average"),
        ("TOTAL:,,90", "the row is a total or an average"),
        ("# a,1,3", "the row is a comment"),
        ("#REF!,1,3", "an id is a spreadsheet error"),
        ("a,#N/A,3", "an id is a spreadsheet error"),
    ],
)
def test_a_row_that_only_looks_like_a_rating_is_skipped(row, reason, suffix, write, rows_of):
    text = f"{HEADER}{GOOD}\n{row}\n"
    path = write(text, f"sheet.{suffix}")
    if suffix == "xlsx":
        cells = pd.DataFrame([(line or ",,").split(",") for line in text.splitlines()])
        cells.to_excel(path, header=False, index=False)
    ratings, report = import_ratings(path)
    assert rows_of(ratings) == rows_of(read_ratings(write(HEADER + GOOD)))
    assert [(each.line, each.reason) for each in report.examples] == [(33, reason)]


def test_ids_that_resemble_totals_and_comments_are_kept(write):
    ratings, report = import_ratings(write(HEADER + GOOD + "#7,1,5\nmean,1,2\nmean,Total,3\n"))
    assert (ratings.user_ids[-2:], ratings.n_ratings) == (("#7", "mean"), 33)
    assert not report.needs_attention


def test_joined_files_keep_their_ids(write):
    assert read_ratings(write(f"\ufeff{GOOD}\ufeffa,6,5\n")).user_ids == tuple("abcdef")


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (HEADER + GOOD + "z,1,9\n", r"Under 5% .* 1 to 10 \(table.csv, line 32\).*\(scale\)"),
        (HEADER + GOOD + "z,1,-1\n", r"only negative rating is -1.*\(not_rated\)"),
        (HEADER + GOOD + "z,9.78044E+12,4\n", r"rounded item ids such as “9.78044E\+12”"),
        ("0,1,2\n" + GOOD, r"Line 1 \(0, 1, 2\) was read as a rating.*\(header\)"),
        (HEADER + GOOD + "z,2.0,4\n", "“2” and “2.0” count as different items"),
        (
            "".join(f"{k},u{k % 3},{k % 10},{k % 5}\n" for k in range(30)),
            "1 was left out as row numbers",
        ),
        (HEADER + "".join(f"{k},{k % 3},{k % 5}\n" for k in range(30)), r"number the rows.*\(user"),
        (GOOD, r"order of the columns was taken as user, item, rating.*other way round"),
        ('user,item,rating,note\na,1,4,"good\nb,1,3,\nb,2,5,12"\nc,1,1,\n', "line 2: a quote"),
        ('a\t1\t4\tUp\nb\t1\t3\t"\nc\t1\t2\t"\nd\t1\t5\tUp\n', "line 2: a quote"),
        ("user,title,year,rating\na,Heat,1995,5\nb,Heat,1986,1\n", "“Heat” of 1995 and of 1986"),
    ],
)
def test_a_suspicious_reading_gives_a_warning(content, note, write):
    with pytest.warns(ReadWarning, match=note):
        read_ratings(write(content))


def test_examples_are_capped_but_counts_are_not(write):
    _, report = import_ratings(write(HEADER + GOOD + "z,1,?\n" * 25))
    assert (report.n_skipped, len(report.examples)) == (25, 20)


@pytest.mark.parametrize("stored", [None, {}, {"examples": [1]}, {"examples": [], "kept": "x"}])
def test_a_damaged_stored_report(stored):
    with pytest.raises(DataError, match="damaged"):
        ReadReport.from_json(stored)


def test_a_row_without_a_time_is_kept_as_the_oldest(write, rows_of):
    ratings, report = import_ratings(write("a,1,5,20\na,1,1,\nb,1,3,soon\nb,2,3,10\n"))
    assert rows_of(ratings) == [("a", "1", 5, 20), ("b", "1", 3, 10), ("b", "2", 3, 10)]
    assert "2 rows without a readable time" in report.notes[-1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (HEADER, "no ratings"),
        ("1\n2\n", "one column only"),
        ("1,2,5400\n2,2,130\n", r"no rating column.*\(feedback\)"),
        ("Dear diary\nNothing happened today, again.\n", "no rating column"),
        ("Title,Your Rating\nHeat,9\nAlien,4\n", "one person's ratings"),
        (HEADER + "a,1,5\na,2,3\n", "one person's ratings"),
        (HEADER + "a,1,4\nb,2,4\n", r"Every rating is 4.*\(feedback\)"),
        (HEADER + "a,1,good\nb,1,bad\n", "not a number, first in line 2"),
        (HEADER + "a,1,4,5\nb,1,3,5\n", r"more cells.*\(separator\)"),
        (HEADER + GOOD + "z,1,45\n", r"line 32 has the rating 45.*\(scale\)"),
        ("a,b,c\n1,2,3\n2,2,4\n", r"“a”, “b”, “c”.*\(user\)"),
        ("user,item,rating,Rating\n1,2,3,4\n", "several rating columns"),
        ("1,2,3,4,5,6\n2,2,3,4,5,6\n", "no header to tell"),
        ("user;item;rating\na;1;1.234\nb;1;999\n", r"line 2: “1.234”.*\(decimal\)"),
        ("1,2,4,5\n1,3,4\n2,2,3,5\n", "commas both between cells and in ratings"),
        ("user,item,rating,\na,1,4,5\na,2,3\nb,1,2,5\n", r"commas both.*\(decimal\)"),
        ("user,item,rating,note\na,1,4,5\na,2,3,0\nb,1,2,5\n", r"commas both.*\(decimal\)"),
        ("a,1,2,3\nb,5,4,3\nc,2,2,1\nd,4,5,5\ne,3,1,2\n", "grid of users by items"),
        (HEADER + 'a,1,"1,234"\nb,1,999\n', r"line 2: “1,234”.*\(decimal\)"),
        ("a,1,5,01/02/2024\nb,1,3,03/04/2024\n", r"line 1: “01/02/2024”.*\(day_first\)"),
        ("a,1,5,13/02/2024\nb,1,3,02/13/2024\n", r"\(day_first\)"),
        (HEADER + "a,1,5\n,2,3\n,3,1\n,4,2\n,5,4\nb,1,1\n", r"merged cell.*\(user\)"),
        (bytes(range(256)) * 9, "not a table"),
        pytest.param(gzip.compress(GOOD.encode())[:-20], "cut short", id="cut gzip"),
        (b"PK\x03\x04 and no more", "damaged"),
        pytest.param("x" * 3_000_000, "over 1 MB long", id="one long line"),
    ],
)
def test_refusals_name_the_cause(content, message, write):
    path = write(content)
    with pytest.raises(DataError, match=message) as refusal:
        read_ratings(path)
    assert preview(path).problem == str(refusal.value)


def test_sources_that_are_not_ratings(tmp_path, write):
    (tmp_path / "empty").mkdir()
    with zipfile.ZipFile(tmp_path / "renamed.zip", "w") as archive:
        archive.writestr("recboot.json", "{}")
    for source, message in [
        (tmp_path / "renamed.zip", "RecBoot project"),
        (tmp_path / "gone.csv", "does not exist"),
        (tmp_path / "empty", "no ratings file"),
        (write("x", "work.recboot"), "RecBoot project"),
        (write("x", "ratings.ods"), "Save it as CSV"),
        (os.devnull, "not a regular file|does not exist"),
        ([1, 2], "a path or a DataFrame"),
        (pd.DataFrame(), "empty"),
    ]:
        with pytest.raises(DataError, match=message):
            read_ratings(source)


def test_several_candidates_need_a_choice(tmp_path, write):
    write(HEADER + GOOD, "set/train.csv")
    write(HEADER + GOOD[:60], "set/test.csv")
    shown = preview(tmp_path / "set")
    assert "(file)" in shown.problem
    assert shown.files == ("test.csv", "train.csv")
    assert read_ratings(tmp_path / "set", file="test.csv").n_users == 2
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for name in ("train", "test"):
            pd.read_csv(tmp_path / f"set/{name}.csv").to_excel(book, sheet_name=name)
    assert "(sheet)" in preview(tmp_path / "book.xlsx").problem
    assert read_ratings(tmp_path / "book.xlsx", sheet="test").n_users == 2


def test_options_settle_ambiguities(write):
    dates = write("a,1,5,01/02/1970\nb,1,3,03/01/1970\n")
    assert list(read_ratings(dates, day_first=True).times // 86400) == [31, 2]
    assert list(read_ratings(dates, day_first=False).times // 86400) == [1, 59]
    assert read_ratings(dates, time="none").times is None
    counts = write("user;item;rating\na;1;1.250\nb;1;999\n")
    assert list(read_ratings(counts, decimal="comma").values) == [1250, 999]
    assert list(read_ratings(counts, decimal=".", scale=(0, 999)).values) == [1.25, 999]


def test_a_late_date_settles_the_early_ones(write, small_blocks):
    ratings = read_ratings(write("a,1,5,01/02/1970\nb,1,3,03/01/1970\nc,1,3,13/01/1970\n"))
    assert list(ratings.times // 86400) == [31, 2, 12]


def test_scale_and_like_threshold(write):
    path = write(HEADER + "a,1,0.5\nb,1,3.7\nc,1,4.1\nd,1,5\ne,1,-1\n")
    ratings, report = import_ratings(path, ReadOptions(scale=(0.5, 5)))
    assert ratings.scale == Scale(0.5, 5, 4.1)
    assert report.skipped == {"the rating is outside the scale": 1}
    assert import_ratings(path)[0].scale == Scale(-1, 5, 3.7)
    assert read_ratings(path, not_rated="-1.0", like_from=3).scale == Scale(0.5, 5, 3)


def test_the_preview_shows_rows_when_guessing_fails(write, rows_of):
    path = write("Umfrage\nNote;Wer;Was\n4,5;a;1\n2;b;1\n")
    shown = preview(path)
    assert shown.problem and not shown.known_layout
    assert shown.columns == ("Note", "Wer", "Was")
    assert (shown.rows, shown.lines) == ((("4,5", "a", "1"), ("2", "b", "1")), (3, 4))
    assert (shown.options.separator, shown.options.header) == (";", True)
    assert rows_of(read_ratings(path, user="wer", item=3, rating="1"))[0] == ("a", "1", 4.5, None)


def test_the_preview_of_a_long_file_fixes_no_scale(write, small_blocks):
    path = write("a,1,2\nb,1,3\nb,2,2\nc,1,1\nd,1,5\n")
    shown = preview(path)
    assert not shown.known_layout
    assert (shown.options.user, shown.options.rating, shown.scale.high) == (1, 3, 3)
    assert import_ratings(path, shown.options)[0].scale == Scale(1, 5, 5)


def test_a_wrong_encoding_is_named(write):
    with pytest.raises(DataError, match=r"line 1, is not utf-16.*\(encoding\)"):
        read_ratings(write(HEADER + GOOD + "\n"), encoding="utf-16")


def test_wrong_bytes_name_their_line(write, small_blocks):
    with pytest.raises(DataError, match=r"line 32, is not utf-8.*\(encoding\)"):
        read_ratings(write(HEADER + GOOD + "é,1,1\n", encoding="latin-1"), encoding="utf-8")


@pytest.mark.parametrize(
    "options",
    [
        *({"user": 0}, {"separator": "ab"}, {"encoding": "hex"}, {"decimal": ";"}, {"header": 1}),
        *({"scale": (5, 1)}, {"like_from": float("nan")}, {"like_from": 6}, {"like_from": 1}),
        *({"min_user_ratings": 0}, {"min_item_ratings": None}, {"colour": "red"}),
    ],
)
def test_bad_options(options, write):
    with pytest.raises(SettingError, match=next(iter(options))):
        read_ratings(write(HEADER + GOOD), **options)


def test_the_manual_s_table_of_options_is_their_description(request):
    manual = (request.config.rootpath / "docs/data-formats.md").read_text(encoding="utf-8")
    section = manual.partition("## Options")[2].partition("\n#")[0]
    rows = re.findall(r"^\| `(\w+)` \| (.+) \| (.+) \|$", section, re.M)
    assert rows == [(name, spec.label, spec.help) for name, spec in specs(ReadOptions).items()]


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_UNPACKED_BYTES", "MAX_ROWS"])
def test_limits(limit, tmp_path, write, monkeypatch):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        archive.writestr("ratings.csv", GOOD)
    monkeypatch.setattr(limits, limit, 20)
    for source in (tmp_path / "set.zip", write(gzip.compress(GOOD.encode()), "ratings.gz")):
        with pytest.raises(DataError, match="the most that RecBoot reads"):
            read_ratings(source)


def test_progress_rises_and_cancel_stops_it(write, monkeypatch):
    monkeypatch.setattr("recboot_gui.data.reading.text.BLOCK_BYTES", 10_000)
    path, shares = write(HEADER + GOOD * 1000), []
    import_ratings(path, monitor=Monitor(lambda _, done: shares.append(done or 0)))
    assert shares == sorted(shares) and len(set(shares)) > 10 and shares[-1] == 1
    monitor = Monitor(lambda _, done: done and monitor.cancelled.set())
    with pytest.raises(Cancelled):
        import_ratings(path, monitor=monitor)


def test_heavy_libraries_wait_for_the_first_read():
    modules = ", ".join(f"recboot_gui.data.{name}" for name in ("reading", "sample", "download"))
    code = f"import sys, {modules}; print(*{{'pandas', 'pyarrow', 'pooch'}} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


@pytest.mark.parametrize(("last", "options"), [("555", {}), ("505", {"decimal": "."})])
def test_a_column_of_fives_after_the_rating_can_stand_on_its_own(tmp_path, last, options):
    path = tmp_path / "ratings.csv"
    path.write_text("user,item,rating,out_of\na,1,4,{}\na,2,3,{}\nb,1,2,{}\n".format(*last))
    assert read_ratings(path, **options).values.tolist() == [4, 3, 2]
