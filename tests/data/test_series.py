from dataclasses import replace

import numpy as np
import pytest
from factories import fan_ratings, from_dense, random_table
from hypothesis import given
from hypothesis import strategies as st

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.series import find_series, series_by_title

PLAIN = [
    "Harry Potter and the Goblet of Fire|Harry Potter and the Half-Blood Prince",
    "Star Wars|Star Wars: Episode V - The Empire Strikes Back|Rogue One: A Star Wars Story",
    "Star Trek: Generations|Star Trek IV: The Voyage Home",
    "The Lord of the Rings: The Two Towers|The Lord of the Rings: The Return of the King",
    "Toy Story|Toy Story 2|TOY STORY 3",
    "Alien|Alien³|Alien: Resurrection",
    "The Godfather|The Godfather: Part II",
    "The Terminator|Terminator 2: Judgment Day",
    "Back to the Future|Back to the Future Part III",
    "Die Hard|Die Hard 2|Die Hard: With a Vengeance|Live Free or Die Hard",
    "Kill Bill: Vol. 1|Kill Bill: Vol. 2",
    "Mission: Impossible|Mission: Impossible II|Mission: Impossible - Fallout",
    "Mockingjay (The Hunger Games, #3)|Boxset (Hunger Games #1-3)|The Hunger Games Trilogy",
    "Le Père Noël|Le Père Noël, tome 2",
    "Under Siege|Under Siege 2",
    "Police Academy 2|Police Academy 6: City Under Siege",
    "Брат|Брат 2",
    "流浪地球|流浪地球2|流浪地球：飞跃",
]
UNRELATED = [
    *("American Beauty", "American Pie", "The Last Emperor", "The Last Samurai", "The Mission"),
    *("Apollo 13", "Apollo 18", "House", "House Party", "Henry V", "Henry: A Portrait", "", "?"),
]
DOUBTFUL = [
    "The Bourne Identity|The Bourne Supremacy|The Bourne Ultimatum",
    "The Matrix|The Matrix Reloaded",
    "Predator|Predator 2|Predators",
    "Planet of the Apes|Beneath the Planet of the Apes",
    "Bob Marley|Bob Marley & The Wailers",
]


def titled(titles, **fields):
    ids = [f"i{k}" for k in range(len(titles))]
    return replace(Catalogue.untitled(ids), titles=tuple(titles), **fields)


def groups(numbers, titles):
    return {"|".join(np.array(titles)[numbers == number]) for number in set(numbers) - {-1}}


def rated_by_fans(audiences, users=600, **fields):
    """Each "a|b" has fans of its own, and people differ widely in how much they rate."""
    random = np.random.default_rng(0)
    titles, activity, columns = [], random.random(users) ** 2, []
    for audience in audiences:
        fans = random.random(users) < 0.7 * activity
        for title in audience.split("|"):
            titles.append(title)
            columns.append(random.random(users) < np.where(fans, 0.9, 0.1 * activity))
    table = np.where(np.transpose(columns), 4.0, np.nan)
    return from_dense(table, catalogue=titled(titles, **fields)), titles


def test_numbers_subtitles_and_tags_need_no_ratings():
    titles = "|".join(PLAIN + UNRELATED + DOUBTFUL[:2]).split("|")
    numbers = series_by_title(titled(titles))
    assert numbers.dtype == np.int32
    assert groups(numbers, titles) == set(PLAIN)


def test_shared_raters_confirm_doubtful_titles_and_no_others():
    ratings, titles = rated_by_fans(PLAIN + DOUBTFUL + UNRELATED)
    assert groups(find_series(ratings), titles) == set(PLAIN + DOUBTFUL)


def test_busy_users_who_rate_everything_confirm_nothing():
    ratings, _ = rated_by_fans("|".join(DOUBTFUL[:2] + UNRELATED).split("|"))
    assert (find_series(ratings) == -1).all()


def test_two_series_with_one_audience_stay_apart():
    ratings, titles = rated_by_fans(["|".join(PLAIN[1:3]), *UNRELATED])
    assert groups(find_series(ratings), titles) == set(PLAIN[1:3])


def test_different_genres_refute_a_doubtful_match():
    genres = (("Animation",), ("Drama",), *[()] * len(UNRELATED))
    ratings, _ = rated_by_fans(["Finding Nemo|Finding Neverland", *UNRELATED], genres=genres)
    assert (find_series(ratings) == -1).all()


def test_one_author_settles_a_doubtful_match():
    titles = DOUBTFUL[0].split("|")
    creators = ("Robert Ludlum", "Robert Ludlum, A Translator", "")
    assert series_by_title(titled(titles, creators=creators)).tolist() == [0, 0, -1]


def test_different_authors_refute_a_doubtful_match_and_put_a_sure_one_to_the_ratings():
    audiences = [DOUBTFUL[1], PLAIN[6], "Ash (Saga, #1)", "Elm (Saga, #2)", *UNRELATED]
    creators = tuple(f"Author {k}" for k in range(6 + len(UNRELATED)))
    ratings, titles = rated_by_fans(audiences, creators=creators)
    assert groups(find_series(ratings), titles) == {PLAIN[6]}


def test_a_numbered_catalogue_is_no_series():
    assert (find_series(fan_ratings()) == -1).all()


def test_untitled_items_are_in_none():
    assert find_series(from_dense(random_table(0, 20, 5, 0.5))).tolist() == [-1] * 5


def test_a_long_series_is_whole():
    titles = [f"Case {k} (Inspector Vole, #{k})" for k in range(500)]
    assert set(series_by_title(titled(titles))) == {0}


@pytest.mark.parametrize("users", [1, 32, 33])
@given(st.lists(st.text("ab s2i:(#@-\n\t²地'\x85", max_size=10), min_size=1, max_size=12))
def test_any_titles_give_groups_that_ratings_only_extend(users, titles):
    ratings = from_dense(random_table(0, users, len(titles), 0.5), catalogue=titled(titles))
    safe, found = series_by_title(ratings.catalogue), find_series(ratings)
    assert safe.shape == found.shape == (len(titles),)
    for number in set(safe) - {-1}:
        assert (safe == number).sum() > 1
        assert len(set(found[safe == number])) == 1
        assert found[safe == number][0] >= 0
