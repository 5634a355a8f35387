"""A shop's log, with its products and customers, in the import dialog and the Data tab."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from recboot_gui.data.reading import ReadOptions, import_ratings
from recboot_gui.project.project import Project
from recboot_gui.ui.data.import_dialog import ImportDialog
from recboot_gui.ui.data.tab import DataTab
from recboot_gui.ui.workspace import Workspace


@pytest.fixture
def shop(tmp_path):
    events = [f"{u},{i},{'purchase' if i == u % 4 else 'view'}" for u in range(9) for i in range(4)]
    products = [f"{i},Pan {i},Brand{i},{('Home', 'Garden')[i % 2]},{i}.png" for i in range(5)]
    for name, header, rows in (
        ("events", "user,sku,event", events),
        ("products", "sku,name,brand,category,image", products),
        ("customers", "user,plan", [f"{u},{'paid' if u < 3 else 'free'}" for u in range(8)]),
    ):
        (tmp_path / f"{name}.csv").write_text("\n".join([header, *rows]))
    picture = QImage(8, 8, QImage.Format.Format_RGB32)
    picture.fill(Qt.GlobalColor.red)
    for item in (0, 1, 3, 4):
        picture.save(str(tmp_path / f"{item}.png"))
    (tmp_path / "2.png").write_bytes(b"damaged")
    return tmp_path / "events.csv"


def test_the_dialog_says_what_it_chose_and_takes_other_weights(qtbot, jobs, shop):
    dialog = ImportDialog(None, jobs, shop, ReadOptions())
    dialog.show()
    qtbot.waitUntil(dialog.accept_button.isEnabled, timeout=60_000)
    assert "a log of events" in dialog.notice.message.text()
    assert dialog.fields["feedback"].editor.currentText() == "Events (guessed)"
    assert not dialog.fields["like_from"].isVisible()

    qtbot.keyClicks(dialog.weights.numbers["purchase"], "20")
    qtbot.keyClicks(dialog.weights.others, "view")
    qtbot.waitUntil(lambda: "Event weights" in dialog.notice.message.text(), timeout=60_000)
    qtbot.keyClicks(dialog.weights.others, "=2")
    qtbot.waitUntil(dialog.accept_button.isEnabled, timeout=60_000)
    assert set(import_ratings(shop, dialog.options())[0].values) == {2, 20}
    dialog.reject()


def test_the_tab_shows_a_log_without_ratings_and_with_its_details(qtbot, jobs, shop):
    workspace = Workspace(jobs)
    workspace.open_project(Project.of(import_ratings(shop)[0]))
    qtbot.addWidget(tab := DataTab(workspace))
    tab.show()
    qtbot.waitUntil(lambda: tab.summary is not None, timeout=60_000)
    shown = {name: each.text() for name, each in tab.figures.items() if each.isVisible()}
    assert shown == {
        "users": "9",
        "items": "4",
        "new items": "1",
        "likes": "36",
        "of pairs empty": "0.00%",
    }
    assert not (tab.histogram.isVisible() or tab.threshold.isVisible())
    assert "threshold" not in tab.warning.message.text()

    items, table = tab.items, tab.items.table
    for query, title, pictured in (("brand4", "Pan 4 · new", True), ("brand2", "Pan 2", False)):
        items.search.clear()
        qtbot.keyClicks(items.search, query)
        first = table.model().index(0, 0)
        qtbot.mouseClick(
            table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(first).center()
        )
        assert (first.data(), not items.picture.pixmap().isNull()) == (title, pictured)
    assert items.details.text() == "Brand2 · Home · id 2"

    qtbot.mouseClick(items.side.buttons[2], Qt.MouseButton.LeftButton)
    model = items.attributes.model()
    assert items.attributes.isVisible()
    assert {model.index(k, 0).data(): model.index(k, 1).data() for k in range(3)} == {
        "plan: not known": "1",
        "plan: free": "5",
        "plan: paid": "3",
    }
