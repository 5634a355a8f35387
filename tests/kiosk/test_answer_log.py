import csv
from dataclasses import replace

import pytest

from recboot_gui.core.errors import DataError
from recboot_gui.kiosk.answer_log import HEADER, AnswerLog
from recboot_gui.kiosk.marks import Mark
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.kiosk.visit import Visit
from recboot_gui.storage.spreadsheet import table_text


@pytest.fixture
def visit(project):
    """One asked answer and one volunteered, about titles that a spreadsheet would compute."""
    catalogue = replace(project.model.catalogue, titles=('=1+1, "卧虎"',) * 60)
    visit = Visit(PreparedModel.of(replace(project.model, catalogue=catalogue)), KioskSettings())
    visit.mark(visit.page[0], Mark.DISLIKED)
    visit.turn_page()
    visit.mark(min({0, 1, 2} - visit.shown), Mark.LOVED)
    return visit


def save(path, visit):
    log = AnswerLog(path, table_text)
    log.add(visit)
    log.flush()


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_visits_are_appended_under_one_header_with_titles_as_text(tmp_path, visit):
    path = tmp_path / "log.csv"
    save(path, visit)
    path.write_bytes(path.read_bytes().rstrip())  # As some editors save it.
    save(path, visit)
    saved = rows(path)
    assert tuple(saved[0]) == HEADER
    told = [(row["order"], row["answer"], row["asked"], row["finished"]) for row in saved]
    assert told == [("1", "dislike", "yes", "no"), ("2", "like", "no", "no")] * 2
    assert [row["item"] for row in saved[:2]] == [f"i{item}" for item in visit.marks]
    assert [row["rating"] for row in saved[:2]] == ["", "5"]
    assert saved[0]["visit"] == saved[1]["visit"] != saved[2]["visit"]
    assert all(row["title"].startswith('\'=1+1, "卧虎"') for row in saved)


def test_topics_come_before_the_answers(tmp_path, visit):
    visit.introduce(["Drama"], {}, ["Comedy"])
    save(tmp_path / "log.csv", visit)
    saved = rows(tmp_path / "log.csv")
    assert [(row["order"], row["item"], row["title"], row["answer"]) for row in saved[:2]] == [
        ("0", "", "Drama", "prefer"),
        ("0", "", "Comedy", "avoid"),
    ]
    assert [(row["order"], row["answer"]) for row in saved[2:]] == [("1", "dislike"), ("2", "like")]


def test_a_log_from_before_grades_keeps_its_columns(tmp_path, visit):
    path = tmp_path / "log.csv"
    path.write_text("visit,date,order,item,title,answer,asked,finished\n", encoding="utf-8-sig")
    save(path, visit)
    assert [(len(row), row["answer"]) for row in rows(path)] == [(8, "dislike"), (8, "like")]


def test_a_visit_without_answers_writes_nothing(tmp_path, project):
    save(tmp_path / "log.csv", Visit(PreparedModel.of(project.model), KioskSettings()))
    assert not list(tmp_path.iterdir())


def test_what_cannot_be_written_waits(tmp_path, visit):
    path = tmp_path / "unplugged" / "log.csv"
    log = AnswerLog(path, table_text)
    log.add(visit)
    with pytest.raises(DataError, match="does not exist"):
        log.flush()
    path.parent.mkdir()
    log.flush()
    log.flush()
    assert len(rows(path)) == 2


def test_another_file_is_left_alone(tmp_path, visit):
    path = tmp_path / "ratings.csv"
    path.write_text("user,item,rating\n")
    with pytest.raises(DataError, match="not an answer log"):
        save(path, visit)
    assert path.read_text() == "user,item,rating\n"
