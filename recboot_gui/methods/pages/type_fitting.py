"""Learning the types: who knows what, and what each type likes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.methods.latent.genre_lean import GenreLean
from recboot_gui.methods.pages.algebra import chances, first_slopes, logistic_slopes, product, svd
from recboot_gui.methods.pages.grouping import grouped, membership
from recboot_gui.methods.pages.tables import LEAST_GROUP, Items, Types, halved
from recboot_gui.system.parallel import Workers

_MOST_TYPES = 1000
_TRAITS, _PATTERNS, _VIEWS, _GROUPING_AXES = 40, 64, 24, 32
_FAME_POWER = 0.15  # Well-known items count a little less toward the traits.
_RIDGE = 20.0
_TELLING_ITEMS = 500  # The best known: users are grouped by them, and they are fitted user by user.
_MOST_FITTED = 5000  # Rarer items get one Newton step,
_FEWEST_RATERS = 8  # and so do those with fewer raters.
_PANEL_USERS = 12_000
_LISTED_ITEMS = 1500
_TOP_POWER = 2.5  # Outlooks compare scores to this power, so that the top of a list counts most.
_LIKES_DAMPING = 10
_WEIGHT_POWER, _WEIGHT_RANGE = 0.25, (0.4, 2.5)  # From a log's weights to the strength of a like.
_ECHO = 6.0


@dataclass(frozen=True, eq=False)
class Crowd:
    """The training users, as the fits see them."""

    ratings: Ratings
    embedding: Floats  # (users, at most _TRAITS): singular vectors of who rated what
    traits: Floats  # (users, traits): 1, the log of activity, then what is particular to them
    telling: Ints  # Items,
    slopes: Floats  # and their slopes on the traits.
    labels: Ints  # (users): types

    @classmethod
    def of(cls, ratings: Ratings, seed: int, workers: Workers, monitor: Monitor) -> "Crowd":
        monitor.report("Learning who knows what", 0)
        counts = ratings.user_counts.clip(1).astype(np.float32)
        raters = np.bincount(ratings.items, minlength=ratings.n_items)
        values = (1 + like_strengths(ratings)) / np.repeat(np.sqrt(counts), ratings.user_counts)
        values *= ((raters + 10) ** -_FAME_POWER).astype(np.float32)[ratings.items]
        embedding, sizes = svd(table_of(ratings, values), _TRAITS, seed, workers)
        traits = _traits(embedding * sizes, counts)

        monitor.report("Learning who knows what", 0.3)
        telling = np.argsort(-raters, kind="stable")[:_TELLING_ITEMS]
        telling = telling[: max(np.count_nonzero(raters[telling] >= LEAST_GROUP), 1)]
        panel = np.arange(0, ratings.n_users, -(-ratings.n_users // _PANEL_USERS))
        sums = table_of(ratings)[panel][:, telling].T @ traits[panel]
        ones = np.ones(len(panel), np.float32)
        slopes = logistic_slopes(traits[panel], ones, sums, _RIDGE, workers)

        monitor.report("Finding types", 0.7)
        roots = np.sqrt(chances(traits[panel], slopes))
        roots -= roots.mean(axis=0)
        axes, _ = svd(roots.T, _GROUPING_AXES, seed, workers)
        parts = np.array_split(traits, -(-len(traits) // _PANEL_USERS))
        points = np.vstack(workers.map(lambda own: np.sqrt(chances(own, slopes)) @ axes, parts))
        labels = grouped(points - points.mean(axis=0), _MOST_TYPES, LEAST_GROUP, workers)
        return cls(ratings, embedding, traits, telling, slopes, labels)

    @cached_property
    def sizes(self) -> Floats:
        return np.bincount(self.labels).astype(np.float32)

    @cached_property
    def type_traits(self) -> Floats:
        return self.by_type(self.traits)

    def by_type(self, values: Floats | Ints) -> Floats:
        """Return each type's mean of values (users, columns)."""
        means: Floats = membership(self.labels) @ values / self.sizes[:, None]
        return means


def table_of(ratings: Ratings, values: Floats | None = None) -> Any:
    """Return sparse (users, items): a value for each rating, or 1."""
    cells = np.ones(ratings.n_ratings, np.float32) if values is None else values
    shape = ratings.n_users, ratings.n_items
    return sparse.csr_array((cells, ratings.items, ratings.starts.astype(np.int32)), shape=shape)


def like_strengths(ratings: Ratings) -> Floats:
    """Return (ratings): 0 for a dislike and 1 for a like, or on a log more for more weight."""
    if ratings.graded:
        return ratings.scale.likes(ratings.values).astype(np.float32)
    logs = np.log(ratings.values)
    strengths: Floats = np.exp(_WEIGHT_POWER * (logs - logs.mean())).clip(*_WEIGHT_RANGE)
    return strengths


def fit_types(crowd: Crowd, seed: int, workers: Workers) -> tuple[Types, Items, Floats]:
    """Also return the echo: by pattern, how much of a liked item's is added to a person's."""
    ratings = crowd.ratings
    raters = np.bincount(ratings.items, minlength=ratings.n_items)
    likes = table_of(ratings, like_strengths(ratings))
    likers = likes.sum(axis=0)
    scaling = ((likes.sum(axis=1) + _LIKES_DAMPING) ** -0.5).astype(np.float32)
    likes.data *= np.repeat(scaling, ratings.user_counts)
    usual = (likes.sum(axis=0) + 0.01 * scaling.mean()) / ratings.n_users

    left, values = svd(likes, _PATTERNS, seed, workers)
    values = values.clip(1e-6)
    vectors = product(likes.T, left, workers)
    rare = np.flatnonzero(raters < LEAST_GROUP)  # Their vectors would give their raters' away.
    vectors[rare] = likes[:, rare].T @ crowd.by_type(left)[crowd.labels]
    vectors /= values
    patterns = crowd.by_type(left - left.mean(axis=0)) * values

    counts = ratings.user_counts
    types = Types(
        sizes=crowd.sizes.astype(np.int64),
        activity=halved((crowd.by_type(counts[:, None])[:, 0] / counts.mean()).clip(1e-3)),
        traits=halved(crowd.type_traits),
        patterns=halved(patterns),
        outlooks=halved(_outlooks(patterns, vectors, usual, crowd.sizes, seed, workers)),
    )
    fame = (likers + 1) / (np.sort(likers)[-20:].mean() + 1)
    items = Items(
        raters=raters,
        usual=usual.astype(np.float32).astype(float),
        knowing=halved(_knowing(crowd, raters, workers)),
        patterns=halved(vectors / usual[:, None]),
        loudness=halved(usual / usual.max() / np.sqrt(fame)),
        genres=halved(GenreLean.of(ratings.catalogue, likers / ratings.n_users).vectors),
    )
    return types, items, _ECHO * usual.max() * (left.var(axis=0) * values**2).astype(float)


def _traits(places: Floats, counts: Floats) -> Floats:
    activity = np.log1p(counts)
    activity -= activity.mean()
    own = (places - places.mean(axis=0)).astype(float)
    own -= np.outer(activity, activity @ own / max(activity @ activity, 1e-3))
    squares, turns = np.linalg.eigh(own.T @ own / len(own))
    real, sizes = squares > 1e-8, np.sqrt(squares.clip(1e-8))
    # Halfway to white: the ridge then holds the faint directions back more.
    own = own @ (turns * real / np.sqrt(sizes * sizes[-8:].mean()))
    return np.column_stack((np.ones(len(own)), activity, own)).astype(np.float32)


def _knowing(crowd: Crowd, raters: Ints, workers: Workers) -> Floats:
    traits = crowd.type_traits
    sums = product(table_of(crowd.ratings).T, traits[crowd.labels], workers)
    slopes = first_slopes(traits, crowd.sizes, sums, _RIDGE)
    common = np.argsort(-raters, kind="stable")[len(crowd.telling) : _MOST_FITTED]
    common = common[raters[common] >= _FEWEST_RATERS]
    slopes[common] = logistic_slopes(traits, crowd.sizes, sums[common], _RIDGE, workers)
    slopes[crowd.telling] = crowd.slopes
    return slopes


def _outlooks(
    patterns: Floats, vectors: Floats, usual: Floats, sizes: Floats, seed: int, workers: Workers
) -> Floats:
    """Return (types, views), of total variance about 1."""
    listed = np.argsort(-usual, kind="stable")[:_LISTED_ITEMS]
    scores = (usual[listed] + patterns @ vectors[listed].T).clip(1e-9)
    tops = (scores / scores.max(axis=1, keepdims=True)) ** np.float32(_TOP_POWER)
    tops /= np.linalg.norm(tops, axis=1, keepdims=True)
    tops -= sizes @ tops / sizes.sum()
    left, values = svd(tops.astype(np.float32), _VIEWS, seed, workers)
    outlooks: Floats = left * values / np.sqrt(sizes @ (tops**2).sum(axis=1) / sizes.sum() + 1e-9)
    return outlooks
