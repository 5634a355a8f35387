import csv
import shutil

import pandas as pd
import pytest
from visit_files import OLD_LOG, TALK, talk, write

import recboot_gui as rb


def rows(frame):
    return frame.astype(object).where(frame.notna(), None).values.tolist()


def test_visits_unpack_and_say_who_gave_up_where():
    found = visits, steps = rb.read_visits(TALK)
    assert visits is found.visits
    assert rows(visits[["visit", "finished", "gave_up_at", "seconds_to_list", "lead"]]) == [
        ["ann", True, None, 20, 1],
        ["bob", True, None, 24, -1],
        ["12e345", False, "page 2", None, None],
        ["di", False, "blind test", None, None],
    ]
    assert rows(steps[steps.visit == "bob"][["screen", "seconds"]]) == [
        ["topics", 8],
        ["page 1", 12],
        ["blind test", 4],
        ["list", None],
    ]


def test_a_screen_is_timed_by_those_who_went_on_from_it():
    assert rows(rb.read_visits(TALK).screens) == [
        ["topics", 4, 0, 7],
        ["page 1", 3, 0, 10],
        ["page 2", 2, 1, 6],
        ["blind test", 3, 1, 3],
        ["list", 2, 0, 10],
    ]


def test_unknown_titles_are_among_those_asked_and_rivals_are_not_pooled():
    found = rb.read_visits(TALK)
    assert rows(found.titles.drop(columns="title")) == [["3", 2, 2], ["2", 2, 1], ["1", 3, 0]]
    assert rows(found.blind_test.iloc[:, :4]) == [["everyone", 1, 0, 0], ["latent", 0, 1, 0]]


@pytest.mark.parametrize("order", [1, -1])
def test_a_visit_in_several_files_counts_once_at_its_fullest(tmp_path, order):
    early = write(tmp_path / "early.visits", talk()[0][:3])
    rb.read_visits(TALK).export(tmp_path / "export.csv")
    found = rb.read_visits([early, tmp_path / "export.csv", str(TALK), OLD_LOG][::order])
    assert len(found.visits) == 6
    assert rows(found.screens) == rows(rb.read_visits(TALK).screens)


def test_an_export_disarms_formulas_and_reads_back(tmp_path):
    path, stored = tmp_path / "answers.csv", rb.read_visits(TALK)
    stored.export(path)
    written = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    assert ",".join(written[0][:9]) == OLD_LOG.read_text("utf-8-sig").splitlines()[0]
    assert {"'=1+1", "'-4", "v12e345"} <= {cell for row in written for cell in row}
    again = rb.read_visits(path)
    assert rows(again.answers.iloc[:, 1:]) == rows(stored.answers.iloc[:, 1:])
    assert again.visits.topics[0] == ("Drama",)


def test_an_export_never_replaces_a_file_of_visits(tmp_path):
    path = shutil.copy(TALK, tmp_path)
    with pytest.raises(rb.DataError, match="would destroy"):
        rb.read_visits(path).export(path)


@pytest.mark.parametrize("form", ["as written", "first header", "semicolons", "workbook"])
def test_old_logs_open_however_they_were_saved(tmp_path, form):
    log, path = (
        pd.read_csv(OLD_LOG, parse_dates=["date"]),
        tmp_path / "log.csv",
    )
    if form == "first header":
        log.drop(columns="rating").to_csv(path, index=False)
    elif form == "semicolons":
        european = {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y", "encoding": "cp1252"}
        log.sort_values("order", ascending=False).to_csv(path, index=False, **european)
    elif form == "workbook":
        log.to_excel(path := tmp_path / "log.xlsx", index=False)
    found = rb.read_visits(OLD_LOG if form == "as written" else path)
    first = found.visits.sort_values("visit").iloc[0]
    assert (first.day, first.finished, first.avoided) == (
        pd.Timestamp("2025-03-14"),
        1,
        ("Western",),
    )
    loved = None if form == "first header" else 5
    assert rows(found.answers[found.answers.visit == first.visit].iloc[:2, 1:]) == [
        ["1", "Amélie (2001)", "like", loved, True],
        ["2", "=1+1", "dislike", None, True],
    ]
    assert found.steps.empty
    assert found.screens.empty


def test_an_empty_file_gives_empty_frames(tmp_path):
    visits, steps = rb.read_visits(write(tmp_path / "new.visits"))
    assert (len(visits), len(steps), "seconds" in steps) == (0, 0, True)


def test_other_input_is_refused_by_its_cause(tmp_path):
    (tmp_path / "ratings.csv").write_text("user,item,rating\n1,2,3\n")
    (tmp_path / "typo.csv").write_bytes(OLD_LOG.read_bytes().replace(b"dislike", b"meh"))
    for source, cause in [
        (tmp_path / "ratings.csv", "neither a file of visits"),
        (tmp_path / "typo.csv", "line 5.*meh"),
        (tmp_path / "none.visits", "does not exist"),
        ([], "a path or several"),
        (3, "a path or several"),
    ]:
        with pytest.raises(rb.DataError, match=cause):
            rb.read_visits(source)
