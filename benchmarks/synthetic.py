"""Seeded synthetic ratings with long tails and taste structure, up to Netflix size.

python benchmarks/synthetic.py USERS ITEMS RATINGS out.csv
"""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.chunks import user_chunks
from recboot_gui.data.ratings import Ratings, Scale

NETFLIX = (480_000, 17_770, 100_000_000)  # Users, items, ratings.

_GENRES = ("Action", "Comedy", "Drama", "Horror", "Romance", "Sci-Fi", "Family", "Crime")
_TASTE_GROUPS = 64
_ACTIVITY_SPREAD = 1.0  # σ of the log of a user's number of ratings.
_POPULARITY_SPREAD = 2.1  # σ of the log of an item's weight.
_LEVELS = 200


def generate(users: int, items: int, ratings: int, seed: int = 0) -> Ratings:
    """Return exactly this many users and ratings, in 1 to 5 stars; a rare item may go unrated.

    Activity and popularity are log-normal. Each user belongs to a taste group, which decides what
    they tend to see; their own taste, near the group's, decides how they rate it.
    """
    if not 0 < users <= ratings <= users * items:
        raise ValueError("Each user needs at least one rating and can have at most one per item.")
    rng = np.random.default_rng(seed)
    counts = _user_counts(rng, users, items, ratings)
    starts = np.concatenate(([0], np.cumsum(counts)))
    traits = rng.standard_normal((items, len(_GENRES)), np.float32) / len(_GENRES) ** 0.5
    group_tastes = rng.standard_normal((_TASTE_GROUPS, len(_GENRES)), np.float32)
    groups = rng.integers(_TASTE_GROUPS, size=users)
    tastes = 0.8 * group_tastes[groups] + 0.6 * rng.standard_normal(
        (users, len(_GENRES)), np.float32
    )
    fame = np.minimum(rng.standard_normal(items), 2.8)
    weights = np.exp(_POPULARITY_SPREAD * fame + 0.7 * group_tastes @ traits.T)
    rated = np.empty(ratings, np.int32)
    for group in range(_TASTE_GROUPS):
        _choose_items(rng, weights[group], np.flatnonzero(groups == group), starts, rated)

    item_means = (3.3 + 0.15 * fame + 0.35 * rng.standard_normal(items)).astype(np.float32)
    user_biases = 0.4 * rng.standard_normal(users, np.float32)
    values = np.empty(ratings, np.float32)
    for first, last in user_chunks(starts):
        rows, repeats = slice(starts[first], starts[last]), counts[first:last]
        own = rated[rows]
        match = np.einsum("ij,ij->i", tastes[first:last].repeat(repeats, 0), traits.take(own, 0))
        expected = item_means[own] + user_biases[first:last].repeat(repeats) + 0.45 * match
        values[rows] = np.rint(expected + 0.75 * rng.standard_normal(len(own), np.float32)).clip(
            1, 5
        )

    ids = tuple(str(item + 1) for item in range(items))
    catalogue = Catalogue(
        ids,
        tuple(f"Synthetic Film {item_id}" for item_id in ids),
        (2020 - rng.exponential(18, items).clip(0, 100)).astype(np.int16),
        tuple((_GENRES[genre],) for genre in traits.argmax(axis=1)),
    )
    user_ids = tuple(str(user + 1) for user in range(users))
    return Ratings("Synthetic", catalogue, Scale(1.0, 5.0, 4.0), user_ids, starts, rated, values)


def write_csv(ratings: Ratings, path: Path) -> None:
    """Write user,item,rating,timestamp. Ratings without times get made-up ones."""
    user_ids, item_ids = pa.array(ratings.user_ids), pa.array(ratings.catalogue.ids)
    rng, style = (
        np.random.default_rng(0),
        pyarrow.csv.WriteOptions(include_header=False, quoting_style="none"),
    )
    with path.open("wb") as file:
        file.write(b"user,item,rating,timestamp\n")
        for first, last in user_chunks(ratings.starts):
            rows = slice(ratings.starts[first], ratings.starts[last])
            users = np.arange(first, last).repeat(ratings.user_counts[first:last])
            made_up = rng.integers(950_000_000, 1_700_000_000, len(users))
            columns = {
                "user": user_ids.take(users),
                "item": item_ids.take(ratings.items[rows]),
                "rating": ratings.values[rows],
                "timestamp": made_up if ratings.times is None else ratings.times[rows],
            }
            pyarrow.csv.write_csv(pa.table(columns), file, style)


def write(path: Path, users: int, items: int, ratings: int, all_rated: bool = False) -> None:
    """With `all_rated`, one rating of each item is among the rows, and may repeat a pair."""
    write_csv(generate(users, items, ratings - all_rated * items), path)
    draws = np.random.default_rng(0).integers(1, [users + 1, 6], (all_rated * items, 2))
    with path.open("a", encoding="ascii") as file:
        for item, (user, rating) in enumerate(draws.tolist(), 1):
            file.write(f"{user},{item},{rating},1000000000\n")


def _user_counts(rng: np.random.Generator, users: int, items: int, ratings: int) -> Ints:
    activity = rng.lognormal(0, _ACTIVITY_SPREAD, users)
    counts = np.ones(users, np.int64)
    while left := ratings - counts.sum():
        share = activity * (counts < items)
        counts = np.minimum(counts + rng.multinomial(left, share / share.sum()), items)
    return counts


def _choose_items(
    rng: np.random.Generator, weights: Floats, users: Ints, starts: Ints, rated: Ints
) -> None:
    """Fill in each user's distinct items by systematic sampling, in time linear in their number.

    An item's chance 1 − exp(−rate · weight) is at most 1, so points one apart on the running sum
    of chances never hit it twice. Users with about as many ratings share a rate, and a shuffle.
    """
    counts = starts[users + 1] - starts[users]
    rates = np.geomspace(0.5 / weights.sum(), 40 / weights.min(), _LEVELS)
    totals = np.array([-np.expm1(-rate * weights).sum() for rate in rates])
    levels = np.searchsorted(totals, counts)
    for level in np.unique(levels):
        members, sizes = users[levels == level], counts[levels == level]
        order = rng.permutation(len(weights))
        chances = (
            -np.expm1(-rates[level] * weights[order]) if level < _LEVELS else np.ones(len(order))
        )
        running = np.cumsum(chances)
        owner = np.arange(len(members)).repeat(sizes)
        place = np.arange(len(owner)) - (np.cumsum(sizes) - sizes)[owner]
        points = (place + rng.random(len(members))[owner]) * (running[-1] / sizes)[owner]
        chosen = order[np.searchsorted(running[:-1], points, side="right")]
        rated[starts[members][owner] + place] = np.sort(owner << 32 | chosen) & 0xFFFFFFFF


def main() -> None:
    parser = argparse.ArgumentParser(description="Write synthetic ratings as a CSV file.")
    for name in ("users", "items", "ratings"):
        parser.add_argument(name, type=int)
    parser.add_argument("output", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    write_csv(generate(given.users, given.items, given.ratings, given.seed), given.output)


if __name__ == "__main__":
    main()
