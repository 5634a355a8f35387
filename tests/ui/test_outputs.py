"""Every kind of file that RecBoot writes: against a full disk, and with awkward text."""

import re
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QPicture
from PySide6.QtWidgets import QLabel

import recboot_gui
from recboot_gui.core.errors import DataError
from recboot_gui.evaluation.comparing import compare
from recboot_gui.selftest.driver import Driver
from recboot_gui.storage import files
from recboot_gui.storage.comparison import exporter_for
from recboot_gui.storage.spreadsheet import write_csv
from recboot_gui.storage.tree_export import export_tree
from recboot_gui.ui import images
from recboot_gui.ui.tree.picture import save_tree_picture

ROOM = 256
UNWRITABLE = "\x00\x08\x0b\x1f\ud800\ufffe\uffff"


def save_widget(path, widget):
    """Record the widget and save the recording, as the Metrics tab's export does."""
    picture = QPicture()
    images.record_widget(widget, picture)
    images.save_recording(path, picture)


@contextmanager
def room_for(size):
    """What `ulimit -f` does."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture(scope="module")
def comparison(project):
    return compare(project, ["none", "popularity"])


@pytest.fixture
def writers(qtbot, project, comparison, jobs, tmp_path):
    model, widget = project.model, QLabel("A widget, as a chart is")
    qtbot.addWidget(widget)
    widget.resize(400, 300)
    return {
        "project.recboot": lambda path: files.save_project(project, path),
        "model.recboot": lambda path: files.save_model(model, path),
        "table.tex": lambda path: exporter_for(path)(path, comparison, [3, 6]),
        "table.csv": lambda path: write_csv(path, [range(1000)]),
        "tree.json": lambda path: export_tree(model, 0, path),
        "tree.graphml": lambda path: export_tree(model, 0, path),
        "tree.svg": lambda path: save_tree_picture(model, 0, path, 1),
        "tree.png": lambda path: save_tree_picture(model, 0, path, 1),
        "chart.svg": lambda path: save_widget(path, widget),
        "chart.png": lambda path: save_widget(path, widget),
        "shot.png": lambda path: Driver(widget, jobs, tmp_path).shot(path.stem),
    }


@pytest.mark.parametrize(
    "name",
    [
        *("project.recboot", "model.recboot", "table.csv", "tree.json", "tree.graphml"),
        *("tree.svg", "tree.png", "chart.svg", "chart.png", "shot.png", "table.tex"),
    ],
)
def test_a_failed_write_is_reported_and_keeps_the_old_file(writers, tmp_path, name):
    path = tmp_path / name
    writers[name](path)
    assert path.stat().st_size > ROOM
    path.write_bytes(b"old")
    with pytest.raises(DataError, match=f"{name}: File too large"), room_for(ROOM):
        writers[name](path)
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]


def test_nothing_writes_around_the_atomic_path():
    direct = re.compile(
        r"\.write_(text|bytes)\(|open\([^)]*[\"'][wx]b?\+?[\"']|QSaveFile|\.save\(str\(|np\.save"
        r"|\.to_(csv|json|parquet|excel)\([^)]|shutil\.copy(file|tree|2)?\("
    )
    # The second writes members of a zip, and the third to the null device.
    allowed = {"storage/atomic.py", "storage/container.py", "cli/__init__.py"}
    root = Path(recboot_gui.__file__).parent
    sources = {path.relative_to(root).as_posix(): path for path in root.rglob("*.py")}
    found = {name for name, path in sources.items() if direct.search(path.read_text("utf-8"))}
    assert "storage/atomic.py" in found and found <= allowed


@pytest.mark.parametrize("name", ["tree.svg", "tree.graphml"])
def test_a_tree_is_well_formed_whatever_its_titles_hold(project, tmp_path, name):
    ratings = project.ratings
    odd = tuple(f"A{UNWRITABLE}<&>{each}" for each in ratings.catalogue.ids)
    ratings = replace(ratings, catalogue=replace(ratings.catalogue, ids=odd, titles=odd))
    model = recboot_gui.train(ratings, "paper", depth=1)
    (save_tree_picture if name.endswith("svg") else export_tree)(model, 0, tmp_path / name)
    assert "<&>" in "".join(ElementTree.parse(tmp_path / name).getroot().itertext())


def test_svg_text_has_a_generic_font_to_fall_back_on(tmp_path):
    words, path = 'font-family="Mine"', tmp_path / "words.svg"
    images.save_painting(path, QSize(200, 50), lambda painter: painter.drawText(0, 20, words))
    (text,) = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    assert text.text == words
    assert re.fullmatch(r"'[^']+', sans-serif", text.get("font-family"))
