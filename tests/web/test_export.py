"""Writing the page, and what it shares with the kiosk. These need no browser."""

import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from recboot_gui.cli import main
from recboot_gui.core.errors import DataError
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.settings import LANGUAGES, KioskSettings
from recboot_gui.storage.files import save_model
from recboot_gui.storage.spreadsheet import write_csv
from recboot_gui.system.paths import RESOURCES
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui.colours import DARK, LIGHT
from recboot_gui.web import offline_contents, page


@pytest.fixture
def folder(graded_model, project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_model(graded_model, "pages.recboot", KioskSettings(title="Film night"))
    save_model(project.model, "latent.recboot")
    return tmp_path


def test_the_command_writes_one_file_and_says_what_it_reveals(folder, shop, capsys):
    flags = ["-o", "interview.html", "--origin", "https://Shop.example/"]
    assert main(["export", "pages.recboot", *flags]) == 0
    assert "no figure in it stands for fewer than 5 users" in capsys.readouterr().out
    written = (folder / "interview.html").read_text("utf-8")
    assert "<title>Film night</title>" in written
    assert '"origin":"https://shop.example"' in written
    assert f'"{shop.user_ids[17]}"' not in written


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("latent.recboot -o out.html", "only the method Adaptive pages.*--preset pages"),
        ("pages.recboot -o out.html --origin *", "An origin is"),
        ("pages.recboot -o out.html --depth 2", "for trees"),
        ("pages.recboot -o out.json --origin https://shop.example", "for a web page"),
    ],
)
def test_a_refusal_leaves_the_old_file(folder, arguments, cause, capsys):
    (folder / "out.html").write_text("old")
    assert main(["export", *arguments.split()]) == 1
    assert re.search(cause, capsys.readouterr().err)
    assert (folder / "out.html").read_text() == "old"


def test_too_many_items_are_refused(graded_model, monkeypatch):
    monkeypatch.setattr(page, "MOST_ITEMS", 100)
    with pytest.raises(DataError, match="at most 100 items"):
        page.page_of(graded_model, KioskSettings())


def test_the_first_pages_pictures_are_the_ones_that_fit(graded_model, monkeypatch):
    monkeypatch.setattr(offline_contents, "MOST_PICTURES_BYTES", 55)
    catalogue = replace(graded_model.catalogue, pictures=(b"0123456789",) * 126)
    model = replace(graded_model, catalogue=catalogue)
    tree = model.trees[0]
    first_pages = {item for node in tree.children(ROOT) for item in tree.items_at(node)}
    assert set(offline_contents.pictures_of(PreparedModel.of(model))) <= first_pages
    assert "5 of the 126 pictures" in page.disclosure(model)


@pytest.mark.parametrize("language", [code for code in LANGUAGES if code != "en"])
def test_every_sentence_is_translated(language):
    scripts = page.bundled(page.BROWSER / "app.js")
    said = set(re.findall(r'\b(?:say|quoting)\(\s*"([^"]+)"', scripts))
    file = ElementTree.parse(RESOURCES / "translations" / f"kiosk_{language}.ts")
    known = {
        context.findtext("name"): {each.text for each in context.iter("source")}
        for context in file.iter("context")
    }
    assert said - known["Kiosk"] == known["Web"]


def test_the_colours_are_the_windows():
    blocks = re.findall(
        r":root[^{]*\{(.*?)\}", (page.BROWSER / "base.css").read_text("utf-8"), re.S
    )
    for block, colours in zip(blocks, (LIGHT, DARK), strict=True):
        found = dict(re.findall(r"--([\w-]+): (#\w+)", block))
        assert "accent" in found
        assert found == {name: getattr(colours, name.replace("-", "_")) for name in found}


def test_the_manuals_way_from_a_purchase_log_works(shop, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    users = np.repeat(shop.user_ids, shop.user_counts).tolist()
    write_csv(Path("purchases.csv"), [("user", "item"), *zip(users, shop.items, strict=True)])
    products = [(k, f"Teapot {k}", shop.catalogue.genres[k][0]) for k in range(shop.n_items)]
    write_csv(Path("products.csv"), [("item", "title", "categories"), *products])
    manual = (Path(__file__).parents[2] / "docs" / "web.md").read_text("utf-8")
    for command in re.findall("^recboot ((?:train|export) .*)", manual, re.M):
        assert main(command.split()) == 0
    assert '"Teapot 7"' in Path("interview.html").read_text("utf-8")
