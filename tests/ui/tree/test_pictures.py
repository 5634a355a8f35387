"""Titles on screen and in exported pictures."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from factories import MARKUP_TITLE
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFontDatabase, QHelpEvent, QImage, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QLabel, QToolTip
from tree_user import click_node

from recboot_gui.core.errors import DataError
from recboot_gui.selftest.tree import open_page
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui import dialogs
from recboot_gui.ui.tree import picture
from recboot_gui.ui.tree.inspector import (
    CANDIDATES,
    NODE,
)


def svg_texts(path):
    return [each.text for each in ElementTree.parse(path).findall(".//{*}text")]


def test_markup_in_a_title_stays_as_typed(tab, driver, workspace, tmp_path, monkeypatch):
    workspace.edit(Edit(Action.ASK, items=(0,)))
    driver.wait_idle()
    canvas = tab.browser.canvas
    spot = canvas.card(ROOT).center().toPoint()
    QApplication.sendEvent(canvas, QHelpEvent(QEvent.Type.ToolTip, spot, spot))
    assert MARKUP_TITLE in QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()
    QToolTip.hideText()
    click_node(driver, 1)
    labels = [each for each in tab.findChildren(QLabel) if MARKUP_TITLE in each.text()]
    assert labels and all(each.textFormat() == Qt.TextFormat.PlainText for each in labels)
    assert tab.browser.breadcrumb.steps[1].text() == MARKUP_TITLE.replace("&", "&&")
    click_node(driver, ROOT)
    open_page(tab, driver, NODE, CANDIDATES)
    assert tab.inspector.candidates.table.currentIndex().data().startswith(MARKUP_TITLE)

    for action, name in zip(tab.menu_actions["Export"], ("t.svg", "t.graphml"), strict=True):
        monkeypatch.setattr(dialogs, "pick_save_path", lambda *_, name=name: tmp_path / name)
        action.trigger()
        driver.wait_idle()
    assert MARKUP_TITLE in " ".join(svg_texts(tmp_path / "t.svg"))
    assert MARKUP_TITLE in "".join(ElementTree.parse(tmp_path / "t.graphml").getroot().itertext())


def test_a_picture_spells_out_every_node(project, tmp_path):
    catalogue = project.model.catalogue
    titles = ("霸王别姬 🎬\x01 " * 6,) * len(catalogue)
    model = replace(project.model, catalogue=replace(catalogue, titles=titles))
    picture.save_tree_picture(model, 0, tmp_path / "all.svg")
    picture.save_tree_picture(model, 0, tmp_path / "top.svg", depth=1)
    for name, nodes in (("all.svg", len(model.trees[0])), ("top.svg", 4)):
        texts = svg_texts(tmp_path / name)
        assert sum(bool(re.fullmatch(r"(under )?\d+ users", words)) for words in texts) == nodes
        assert ("under 5 users" in texts) == (name == "all.svg")
    texts = ElementTree.parse(tmp_path / "top.svg").findall(".//{*}text")
    (family,) = {each.get("font-family") for each in texts}
    first = family.split(",")[0].strip("'")
    assert first in QFontDatabase.families() and first != "Sans Serif"


def test_a_png_is_never_shrunk_past_reading(project, tmp_path, monkeypatch):
    monkeypatch.setattr(picture, "_WIDEST_PNG", 2500)
    picture.save_tree_picture(project.model, 0, tmp_path / "fits.png")
    assert 2000 < QImage(tmp_path / "fits.png").width() <= 5000
    with pytest.raises(DataError, match="save an SVG"):
        picture.save_tree_picture(project.model, 0, tmp_path / "deep.png", depth=4)
