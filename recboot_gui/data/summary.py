"""The figures that describe a set of ratings, and whether an interview can be learned from it."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.chunks import row_chunks
from recboot_gui.data.item_stats import ItemStats, item_stats, value_counts
from recboot_gui.data.ratings import Ratings

_MOST_BARS = 21
_TAIL_POINTS = 400
# Rules of thumb for the warnings.
_FEW_USERS = 200
_FEW_ITEMS = 20
_FEW_RATINGS_PER_USER = 10
_LITTLE_KNOWN = 0.15
_LOPSIDED = 0.05


@dataclass(frozen=True, eq=False)
class Histogram:
    """A bar per rating value; for a finer scale, equal ranges cut at the like threshold."""

    values: Floats  # The middle of each bar.
    counts: Ints
    liked: Bools
    width: float  # The distance between neighbouring bars.


@dataclass(frozen=True, eq=False)
class LongTail:
    """Ratings per user or item, most first, thinned to a few hundred points for a log axis."""

    ranks: Ints  # From 1.
    counts: Ints
    median: float
    top_tenth_share: float  # The share of all ratings that the busiest tenth has.


@dataclass(frozen=True, eq=False)
class FrequencyTable:
    """A frequency table: how many items or users, and what share of them, each name has."""

    names: list[str]
    counts: Ints
    shares: Floats


@dataclass(frozen=True, eq=False)
class Summary:
    n_users: int
    n_items: int
    n_ratings: int
    sparsity: float  # The share of user and item pairs without a rating.
    mean: float
    like_share: float
    histogram: Histogram | None  # None for a log.
    user_tail: LongTail
    item_tail: LongTail
    items: ItemStats
    warnings: tuple[str, ...]
    topics: FrequencyTable  # Items per topic.
    attributes: FrequencyTable  # Users per value of each attribute.


def summarise(ratings: Ratings, monitor: Monitor = SILENT) -> Summary:
    items = item_stats(ratings, monitor)
    like_share = float(items.likes.sum() / ratings.n_ratings)
    user_tail, item_tail = _long_tail(ratings.user_counts), _long_tail(items.popularity)
    return Summary(
        n_users=ratings.n_users,
        n_items=ratings.n_items,
        n_ratings=ratings.n_ratings,
        sparsity=1 - ratings.n_ratings / (ratings.n_users * ratings.n_items),
        mean=float(np.average(items.mean, weights=items.popularity)),
        like_share=like_share,
        histogram=_histogram(ratings, monitor) if ratings.graded else None,
        user_tail=user_tail,
        item_tail=item_tail,
        items=items,
        warnings=_warnings(ratings, user_tail, item_tail, like_share),
        topics=_topic_counts(ratings),
        attributes=_attribute_counts(ratings),
    )


def _topic_counts(ratings: Ratings) -> FrequencyTable:
    names = list(ratings.catalogue.topics)
    counts = np.array([ratings.catalogue.in_topic(name).sum() for name in names], np.int64)
    return FrequencyTable(names, counts, counts / ratings.n_items)


def _attribute_counts(ratings: Ratings) -> FrequencyTable:
    users = {
        f"{attribute.name}: {value}": count
        for attribute in ratings.attributes
        for value, count in zip(
            ("not known", *attribute.values), np.bincount(attribute.codes + 1), strict=False
        )
        if count
    }
    counts = np.array(list(users.values()), np.int64)
    return FrequencyTable(list(users), counts, counts / ratings.n_users)


def _histogram(ratings: Ratings, monitor: Monitor) -> Histogram:
    scale = ratings.scale
    if counted := value_counts(ratings.values, _MOST_BARS, monitor):
        values, counts = counted
        width = float(np.diff(values).min()) if len(values) > 1 else 1.0
        return Histogram(values, counts, scale.likes(values), width)
    width = (scale.high - scale.low) / (_MOST_BARS - 1)
    first = int(np.floor((scale.low - scale.like_from) / width + 1e-9))
    last = max(int(np.ceil((scale.high - scale.like_from) / width - 1e-9)), 1)
    steps = np.arange(first, last)
    lefts = scale.like_from + width * steps
    edges, counts = lefts[1:].astype(np.float32), np.zeros(len(lefts), np.int64)
    for rows in row_chunks(ratings.n_ratings, monitor):
        bars = np.searchsorted(edges, ratings.values[rows], side="right")
        counts += np.bincount(bars, minlength=len(counts))
    return Histogram(lefts + width / 2, counts, steps >= 0, width)


def _long_tail(counts: Ints) -> LongTail:
    ordered = np.sort(counts)[::-1]
    ranks = np.unique(np.geomspace(1, len(ordered), _TAIL_POINTS).round().astype(np.int64))
    top_tenth = ordered[: -(-len(ordered) // 10)].sum() / ordered.sum()
    return LongTail(ranks, ordered[ranks - 1], float(np.median(ordered)), float(top_tenth))


def _warnings(
    ratings: Ratings, users: LongTail, items: LongTail, like_share: float
) -> tuple[str, ...]:
    best_known = items.counts[0] / ratings.n_users
    rated = "rated" if ratings.graded else "liked"
    candidates = (
        (
            ratings.n_users < _FEW_USERS,
            f"There are only {ratings.n_users} users. Each question splits them three ways, so "
            "after two or three questions too few are left to learn from.",
        ),
        (
            ratings.n_items < _FEW_ITEMS,
            f"There are only {ratings.n_items} items, so an interview leaves little to recommend.",
        ),
        (
            users.median < _FEW_RATINGS_PER_USER,
            f"The typical user {rated} only {users.median:g} of the items, which says little about "
            "their taste. Try importing with a higher “Minimum per user”.",
        ),
        (
            best_known < _LITTLE_KNOWN,
            f"Even the best-known item was {rated} by only {best_known:.1%} of the users, so "
            "visitors will know hardly anything that they are asked about.",
        ),
        (
            ratings.graded and not _LOPSIDED <= like_share <= 1 - _LOPSIDED,
            f"{like_share:.1%} of the ratings count as likes, so answers hardly tell people "
            "apart. Try importing with another like threshold.",
        ),
    )
    return tuple(text for applies, text in candidates if applies)
