import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QFontDatabase, QImage, QPicture
from PySide6.QtWidgets import QApplication

from recboot_gui.core.errors import DataError
from recboot_gui.storage.spreadsheet import write_csv
from recboot_gui.ui import images, text, theme
from recboot_gui.ui.colours import DARK
from recboot_gui.ui.scatter import Scatter
from recboot_gui.ui.tables import Column, Table

LEFT = Qt.MouseButton.LeftButton
TITLES = ["Zulu", "Les Misérables", "=1+1", "alien"]
GAINS = np.array([0.5, np.nan, -2.0, 10.0])


def save_widget(path, widget):
    """Record the widget and save the recording, as the Metrics tab's export does."""
    picture = QPicture()
    images.record_widget(widget, picture)
    images.save_recording(path, picture)


def shown(qtbot, widget):
    qtbot.addWidget(widget)
    widget.resize(500, 300)
    with qtbot.waitExposed(widget):
        widget.show()
    return widget


@pytest.fixture
def table(qtbot):
    table = shown(qtbot, Table("Films"))
    table.set_columns([Column("Film", TITLES), Column("Gain", GAINS)])
    return table


@pytest.fixture
def scatter(qtbot):
    scatter = Scatter("Films", "<b>Tom & Jerry</b>", "Gain")
    scatter.set_points([1, 10, 100, 0], GAINS, TITLES.__getitem__, shade=GAINS, log_x=True)
    shown(qtbot, scatter).grab()
    return scatter


def click_header(qtbot, table, column):
    header = table.horizontalHeader()
    middle = header.sectionViewportPosition(column) + header.sectionSize(column) // 2
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(middle, 10))


def click_row(qtbot, table, position):
    box = table.visualRect(table.model().index(position, 0))
    qtbot.mouseClick(table.viewport(), LEFT, pos=box.center())


def test_headers_sort_with_undefined_values_last(qtbot, table):
    orders = []
    for column in (1, 1, 1, 0):
        click_header(qtbot, table, column)
        orders.append(table.shown_rows())
    assert orders == [[2, 0, 3, 1], [3, 0, 2, 1], [0, 1, 2, 3], [2, 3, 1, 0]]
    assert table.model().index(2, 1).data() == text.DASH


def test_search_ignores_case_accents_and_word_order(table):
    table.search("MISERA les")
    assert table.shown_rows() == [1]


def test_selection_is_by_source_row_and_survives_sorting_and_search(qtbot, table):
    received = []
    table.row_selected.connect(received.append)
    table.sort_by(1, descending=True)
    click_row(qtbot, table, 0)
    table.select_row(2)
    table.search("zulu")
    assert table.selected_row() is None
    table.search("")
    table.sort_by(1)
    assert (table.selected_row(), table.currentIndex().row()) == (2, 0)
    qtbot.keyClick(table, Qt.Key.Key_Down)
    assert received == [3, 0]


def test_copy_has_headers_and_no_formulas(qtbot, table):
    click_row(qtbot, table, 2)
    qtbot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text().splitlines() == ["Film\tGain", "'=1+1\t-2.0"]


def test_csv_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    path = tmp_path / "table.csv"
    write_csv(path, [["\t=A1", "-x", 'Amélie, "2"\r=1', np.float32(-0.1), np.nan, 3]])
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["'\t=A1", "'-x", 'Amélie, "2"\r=1', "-0.1", "", "3"]]
    with pytest.raises(DataError, match="Could not write"):
        write_csv(tmp_path / "absent" / "table.csv", [])


def test_a_point_is_found_by_hover_and_click(qtbot, scatter):
    assert scatter.hover_text(2, -2) == "=1+1"
    assert scatter.hover_text(1, 0) == ""
    spot = scatter.view.mapFromScene(scatter.plot.getViewBox().mapViewToScene(QPointF(2, -2)))
    with qtbot.waitSignal(scatter.row_selected) as click:
        qtbot.mouseClick(scatter.view.viewport(), LEFT, pos=spot)
    assert click.args == [2] and scatter.selected_row() == 2


def test_a_chart_follows_the_theme_and_saves_at_twice_the_size(scatter, tmp_path):
    theme.set_mode(theme.Mode.DARK)
    save_widget(tmp_path / "chart.png", scatter)
    image = QImage(str(tmp_path / "chart.png"))
    assert image.size() == QSize(1000, 600)
    assert image.pixelColor(995, 5).name() == DARK.surface


def test_an_svg_is_all_vectors_and_holds_labels_as_typed(scatter, tmp_path):
    save_widget(tmp_path / "chart.SVG", scatter)
    words = "".join(ElementTree.parse(tmp_path / "chart.SVG").getroot().itertext())
    assert "<b>Tom & Jerry</b>" in words and "100" in words
    assert b"<image" not in (tmp_path / "chart.SVG").read_bytes()
    texts = ElementTree.parse(tmp_path / "chart.SVG").findall(".//{*}text")
    (family,) = {each.get("font-family") for each in texts}
    family = family.split("'")[1]
    assert family in QFontDatabase.families() and family != "Sans Serif"


def test_a_very_wide_picture_is_scaled_down_whole(tmp_path):
    path = tmp_path / "wide.png"
    images.save_painting(path, QSize(64_000, 20), lambda p: p.fillRect(63_000, 0, 1000, 20, "red"))
    assert QImage(str(path)).pixelColor(31_900, 5).name() == "#ff0000"


@pytest.mark.parametrize(("name", "cause"), [("no/a.png", "Could not write"), ("a.gif", "end in")])
def test_a_picture_that_cannot_be_saved_says_why(scatter, tmp_path, name, cause):
    with pytest.raises(DataError, match=cause):
        save_widget(tmp_path / name, scatter)


def test_a_picture_of_too_many_pixels_is_scaled_down(tmp_path, monkeypatch):
    monkeypatch.setattr(images, "_MAX_PIXELS", 5000)
    images.save_painting(tmp_path / "large.png", QSize(200, 100), lambda _: None)
    assert QImage(str(tmp_path / "large.png")).size() == QSize(100, 50)


def test_headers_stand_over_their_text_or_their_numbers(table):
    role, across = Qt.ItemDataRole.TextAlignmentRole, Qt.Orientation.Horizontal
    film, gain, beyond = (table.model().headerData(column, across, role) for column in range(3))
    assert film & Qt.AlignmentFlag.AlignLeft and gain & Qt.AlignmentFlag.AlignRight
    assert beyond is None
