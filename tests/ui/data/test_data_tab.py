"""The Data tab, in the main window."""

from dataclasses import replace

import numpy as np
import pytest
from factories import MARKUP_TITLE, fan_ratings
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication
from rating_files import write_ratings

from recboot_gui.storage.files import save_project
from recboot_gui.ui.data.report_dialog import ReportDialog
from recboot_gui.ui.tables import Column, Table


def data_tab(user):
    user.window.resize(1280, 720)
    user.press("1")
    tab = user.window.tabs.by_name["Data"]
    user.wait_until(lambda: tab.summary, "the figures")
    user.pause()
    return tab


def test_figures_search_and_the_linked_plot(user, ratings):
    tab = data_tab(user)
    shown = [tab.figures[name].text() for name in ("users", "items", "ratings", "mean rating")]
    assert shown == ["400", "60", f"{ratings.n_ratings:,}", f"{ratings.values.mean():.2f}"]
    assert not tab.warning.isVisible()

    table, scatter = tab.items.table, tab.items.scatter
    user.press("F")
    user.type(QApplication.focusWidget(), "JERRY")
    assert table.shown_rows() == [0]
    assert MARKUP_TITLE in table.model().index(0, 0).data()
    user.click(table, table.visualRect(table.model().index(0, 0)).center())
    assert scatter.selected_row() == 0

    stats = tab.summary.items
    rarest = int(stats.popularity.argmin())
    point = QPointF(np.log10(stats.popularity[rarest]), stats.contention[rarest])
    user.click(scatter.view, scatter.view.mapFromScene(scatter.plot.vb.mapViewToScene(point)))
    assert table.selected_row() == rarest
    assert tab.items.search.text() == ""


def test_the_table_fits_and_tab_goes_in_reading_order(user):
    tab = data_tab(user)
    table = tab.items.table
    assert table.horizontalScrollBar().maximum() == 0
    assert table.columnWidth(0) >= 300
    assert table.isColumnHidden(7)
    user.window.resize(1920, 1080)
    user.pause()
    assert not table.isColumnHidden(7)

    tab.threshold.setFocus()
    for expected in (tab.items.search, table):
        user.key(QApplication.focusWidget(), Qt.Key.Key_Tab)
        assert QApplication.focusWidget() is expected


def test_another_like_threshold_is_checked_asked_about_and_trained_on(user):
    tab = data_tab(user)
    for words, reply in (("9", "OK"), ("5", "Cancel"), ("5", "Continue")):
        assert user.workspace.project.ratings.scale.like_from == tab.threshold.value() == 4
        user.fill(tab.threshold, words)
        user.replies.append(reply)
        user.click(tab.apply_button)
        user.settle()
    assert "at most 5" in user.messages[0]
    assert "4 models" in user.messages[1]
    assert user.workspace.model.scale.like_from == 5
    assert user.workspace.path is None


def test_skipped_rows_and_thin_data_are_shown_at_once(user, tmp_path):
    path = write_ratings(fan_ratings(users=90), tmp_path / "few.csv")
    line = len(path.read_text().splitlines()) + 1
    with path.open("a") as file:
        file.write("u1,i2,good,Film 2\n")
    user.open(path)
    tab = user.window.tabs.by_name["Data"]
    user.wait_until(lambda: tab.summary, "the figures")
    assert "only 90 users" in tab.warning.message.text()
    assert tab.report_notice.message.text().startswith("Skipped 1 row.")
    user.click(tab.report_notice.button)
    dialog = user.dialog(ReportDialog)
    assert list(dialog.table.model().columns[1].values) == [line]
    user.click(dialog.accept_button)


def test_likes_that_were_taken_back_are_counted_in_the_notice(user, tmp_path):
    rows = [f"u{k // 6},i{k % 11},2" for k in range(300)]
    (path := tmp_path / "shop.csv").write_text("\n".join(["user,item,qty", *rows, "u0,i0,-2"]))
    user.open(path)
    tab = user.window.tabs.by_name["Data"]
    user.wait_until(lambda: tab.summary, "the figures")
    assert tab.report_notice.message.text() == "Returns or dislikes took back 1 like."


def test_a_damaged_report_does_not_hide_the_figures(user, tmp_path, project):
    save_project(replace(project, report={"kept": "some"}), tmp_path / "odd.recboot")
    user.open(tmp_path / "odd.recboot")
    assert not data_tab(user).report_button.isVisible()


@pytest.mark.parametrize("rows", [3, 4500])
def test_ids_sort_by_value_and_any_length_of_table_is_copied(qtbot, rows):
    table = Table("Items")
    qtbot.addWidget(table)
    ids = [str(k * 5) for k in range(rows)]
    table.set_columns([Column("Id", ids[::-1])])
    table.sort_by(0)
    QApplication.clipboard().clear()
    qtbot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    qtbot.waitUntil(lambda: bool(QApplication.clipboard().text()))
    assert QApplication.clipboard().text().split() == ["Id", *ids]
