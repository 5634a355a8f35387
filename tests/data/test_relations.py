import numpy as np
import pytest

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.relations import originals, previous_volumes, volume_of


def titled(*titles, years=None, **more):
    ids = tuple(map(str, range(len(titles))))
    years = np.array(years or [0] * len(titles), np.int16)
    return Catalogue(ids, titles, years, ((),) * len(titles), **more)


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Mockingjay (The Hunger Games, #3)", ("The Hunger Games", "3")),
        ("Mort (Discworld #4; Death #1)", ("Discworld", "4")),
        ("Four (Divergent, #0.5)", ("Divergent", "0.5")),
        ("Boxed Set (Twilight, #1-4)", ("Twilight", "1-4")),
        ("Eldest (Inheritance, Book 2)", ("Inheritance", "2")),
        ("Toy Story 2", None),
        ("Kill Bill: Vol. 2", None),
        ("Beans (250 g)", None),
    ],
)
def test_volumes_are_read_as_books_number_them(title, expected):
    assert volume_of(title) == expected


def test_each_volume_follows_the_whole_number_before_it():
    numbers = "10", "1", "2", "2.5", "0", "1-3", "2"
    catalogue = titled(*(f"T (Saga, #{n})" for n in numbers), "Other (Else, #2)", "X (Few, #0.5)")
    assert previous_volumes(catalogue).tolist() == [2, -1, 1, 2, 1, 1, 1, -1, -1]


def test_the_best_known_item_stands_for_its_title_year_and_creator():
    catalogue = titled(
        *("Heat", "HEAT", "Heat", "Heat", "Beans (250 g)", "Beans (1 kg)", "Heat"),
        years=[1995, 1995, 1986, 1995, 0, 0, 1995],
        creators=("", "", "", "Another", "", "", ""),
        n_new=1,
    )
    assert originals(catalogue, np.array([3, 9, 1, 1, 1, 1])).tolist() == [1, 1, 2, 3, 4, 5, 1]
    assert originals(catalogue).tolist() == [0, 0, 2, 3, 4, 5, 0]


def test_ids_that_differ_only_in_case_are_different_items():
    assert originals(Catalogue.untitled(["aB", "Ab"])).tolist() == [0, 1]
