"""Small made-up ratings for tests."""

from dataclasses import replace

import numpy as np

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Attribute, Feedback, Ratings, Scale

GENRES = ("Comedy", "Drama", "Sci-Fi")
MARKUP_TITLE = "<b>Tom & Jerry</b>"


def from_dense(table, scale=None, catalogue=None, times=None):
    """Make ratings from a users × items array in which NaN means "not rated"."""
    users, items = np.nonzero(~np.isnan(table))
    return Ratings(
        name="made up",
        catalogue=catalogue or Catalogue.untitled([f"i{k}" for k in range(table.shape[1])]),
        scale=scale or Scale(1.0, 5.0, 4.0),
        user_ids=tuple(f"u{k}" for k in range(len(table))),
        starts=np.searchsorted(users, np.arange(len(table) + 1)).astype(np.int64),
        items=items.astype(np.int32),
        values=table[users, items].astype(np.float32),
        times=None if times is None else times[users, items].astype(np.int64),
    )


def to_dense(ratings):
    table = np.full((ratings.n_users, ratings.n_items), np.nan)
    table[np.repeat(np.arange(ratings.n_users), ratings.user_counts), ratings.items] = (
        ratings.values
    )
    return table


def fan_ratings(users=400, items=60, seed=0):
    """Ratings by fans of one of three genres. Item 0, the best known, has markup in its title."""
    random = np.random.default_rng(seed)
    is_fan = (np.arange(users) % 3)[:, None] == np.arange(items) % 3
    seen = random.random((users, items)) < np.linspace(0.55, 0.1, items) + 0.3 * is_fan
    seen[np.arange(users), np.arange(users) % items] = True
    liking = 2.9 + 1.4 * is_fan + random.normal(0, 0.4, (users, 1))
    table = np.rint(liking + random.normal(0, 0.7, (users, items))).clip(1, 5)
    catalogue = Catalogue(
        ids=tuple(f"i{k}" for k in range(items)),
        titles=(MARKUP_TITLE, *(f"Film {k}" for k in range(1, items))),
        years=(1960 + np.arange(items) % 60).astype(np.int16),
        genres=tuple((GENRES[k % 3],) for k in range(items)),
    )
    times = random.integers(10**9, 2 * 10**9, table.shape)
    return from_dense(np.where(seen, table, np.nan), catalogue=catalogue, times=times)


def random_table(seed, users, items, density):
    """Half-star ratings without structure. Every user rates something, and every item is rated."""
    random = np.random.default_rng(seed)
    seen = random.random((users, items)) < density
    seen[np.arange(users), random.integers(items, size=users)] = True
    seen[random.integers(users, size=items), np.arange(items)] = True
    return np.where(seen, random.integers(2, 11, (users, items)) / 2, np.nan)


def questions_by_path(tree):
    return {
        tree.path(node): None if tree.is_leaf(node) else int(tree.items[node, 0])
        for node in range(len(tree))
    }


def fan_log(users=400, items=60):
    """The likes among `fan_ratings`, as a log."""
    ratings = fan_ratings(users, items)
    table = np.where(to_dense(ratings) >= 4, 1.0, np.nan)
    log = from_dense(table[~np.isnan(table).all(axis=1)], Scale(0.0, 1.0, 0.0), ratings.catalogue)
    return replace(log, feedback=Feedback.LIKES)


def with_attributes(ratings):
    """Give `fan_ratings` a club, which tells a user's genre, and a coin, which does not."""
    users = np.arange(ratings.n_users, dtype=np.int16)
    told = (
        Attribute("club", GENRES, users % 3),
        Attribute("coin", ("heads", "tails"), users // 3 % 2),
    )
    return replace(ratings, attributes=told)
