"""The links of an item table, and the pictures that lie beside it."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from recboot_gui import read_ratings
from recboot_gui.data.item_order import catalogue_of
from recboot_gui.interview.redaction import redacted_catalogue
from recboot_gui.project.project import Project
from recboot_gui.storage import files

RATINGS = "user,item,rating\na,1,5\na,2,1\nb,1,4\nb,3,2\n"
URLS = ("https://shop.example/1?a=b", "", "HTTP://shop.example/3")


@pytest.fixture
def with_column(write):
    def read(name, cells):
        rows = "".join(f"{k},Film {k},{cell}\n" for k, cell in enumerate(cells, 1))
        write(f"item,title,{name}\n{rows}", "items.csv")
        return read_ratings(write(RATINGS, "ratings.csv"))

    return read


@pytest.mark.parametrize("name", ["url", "Link", "product_url"])
def test_a_column_of_addresses_gives_links(with_column, name):
    assert with_column(name, URLS).catalogue.urls == URLS


@pytest.mark.parametrize("name", ["image_url", "pictureURL", "image_link"])
def test_a_column_of_pictures_gives_none(with_column, name):
    assert not any(with_column(name, URLS).catalogue.urls)


@pytest.mark.parametrize(
    "cell",
    ["javascript:alert(1)//http://a", "file:///a", "//a.example", "http://a.example/1.JPG?w=9"],
)
def test_only_web_pages_are_links(with_column, cell):
    assert with_column("url", (URLS[0], cell, URLS[2])).catalogue.urls == URLS


def test_links_are_stored_and_other_schemes_are_blanked_on_opening(with_column, tmp_path):
    ratings = with_column("url", URLS)
    forged = replace(ratings.catalogue)
    object.__setattr__(forged, "urls", (URLS[0], "javascript:alert(1)", URLS[2]))
    files.save_project(Project.of(replace(ratings, catalogue=forged)), tmp_path / "p.recboot")
    assert files.load(tmp_path / "p.recboot").ratings.catalogue.urls == URLS


def test_links_follow_their_items_and_withdrawn_ones_lose_theirs(with_column):
    catalogue = with_column("url", URLS).catalogue
    assert catalogue_of(catalogue, np.array([2, 0])).urls == (URLS[2], URLS[0])
    assert redacted_catalogue(catalogue, np.array([False, True, True])).urls == ("", "", URLS[2])


@pytest.mark.parametrize("place", ["", "images/"])
@pytest.mark.parametrize("source", ["file", "folder", "zip"])
def test_pictures_named_by_id_are_found_beside_the_table(write, tmp_path, place, source):
    path = write(RATINGS, "shop/ratings.csv")
    write("item,title\n1,Up\n2,Ran\n3,Big\n", "shop/items.csv")
    write(b"of 2", f"shop/{place}2.jpg")
    write(b"of a customer", "shop/avatars/3.jpg")
    archive = shutil.make_archive(str(tmp_path / "all"), "zip", tmp_path, "shop")
    ratings = read_ratings({"file": path, "folder": path.parent, "zip": archive}[source])
    assert ratings.catalogue.pictures == (b"", b"of 2", b"")
