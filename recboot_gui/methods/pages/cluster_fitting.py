"""Clustering the training users by what they know, and learning what each cluster likes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.methods.pages import constants
from recboot_gui.methods.pages.bisecting import clustered, membership
from recboot_gui.methods.pages.logistic import chances, first_slopes, logistic_slopes
from recboot_gui.methods.pages.tables import ItemTables, UserClusters, as_float16
from recboot_gui.methods.shared.genres import genre_vectors
from recboot_gui.methods.shared.svd import svd
from recboot_gui.system.parallel import Workers

# These bound the work, and change the fit very little.
_CLUSTERING_AXES = 32
_PANEL_USERS = 12_000
_LISTED_ITEMS = 1500

_DAMPING = 10  # Added to a count before it is raised to a power.
_STRENGTH_RANGE = 0.4, 2.5


@dataclass(frozen=True, eq=False)
class TrainingUsers:
    """The training users' features and clusters, which the other fits build on."""

    ratings: Ratings
    singular_vectors: Floats  # (users, at most USER_FEATURES): of who rated what
    features: Floats  # (users, features): 1, the log of activity, then what is particular to them
    best_known: Ints  # The items that users are clustered by,
    exposure: Floats  # and their slopes on the features.
    labels: Ints  # (users): clusters

    @classmethod
    def of(cls, ratings: Ratings, seed: int, workers: Workers, monitor: Monitor) -> "TrainingUsers":
        monitor.report("Learning who knows what", 0)
        counts = ratings.user_counts.clip(1).astype(np.float32)
        raters = np.bincount(ratings.items, minlength=ratings.n_items)
        values = 1 + constants.LIKE_BONUS * like_strengths(ratings)
        values /= np.repeat(np.sqrt(counts), ratings.user_counts)
        discounts = (raters + _DAMPING) ** -constants.POPULARITY_DISCOUNT
        values *= discounts.astype(np.float32)[ratings.items]
        vectors, sizes = svd(rows_of(ratings, values), constants.USER_FEATURES, seed, workers)
        features = _features(vectors * sizes, counts)

        monitor.report("Learning who knows what", 0.3)
        known = np.argsort(-raters, kind="stable")[: constants.CLUSTERING_ITEMS]
        known = known[: max(np.count_nonzero(raters[known] >= LEAST_GROUP), 1)]
        in_panel = np.arange(ratings.n_users) % -(-ratings.n_users // _PANEL_USERS) == 0
        panel = features[in_panel]
        sums = rows_of(ratings).column_sums(np.flatnonzero(in_panel), panel)[known]
        ones = np.ones(len(panel), np.float32)
        slopes = logistic_slopes(panel, ones, sums, constants.EXPOSURE_RIDGE, workers)

        # Square roots of chances make the distance between users a Hellinger distance.
        monitor.report("Clustering the users", 0.7)
        roots = np.sqrt(chances(panel, slopes))
        axes, _ = svd((roots - roots.mean(axis=0)).T, _CLUSTERING_AXES, seed, workers)
        parts = np.array_split(features, -(-len(features) // _PANEL_USERS))
        points = np.vstack(workers.map(lambda own: np.sqrt(chances(own, slopes)) @ axes, parts))
        points -= points.mean(axis=0)
        labels = clustered(points, constants.MOST_CLUSTERS, LEAST_GROUP, workers)
        return cls(ratings, vectors, features, known, slopes, labels)

    @cached_property
    def sizes(self) -> Floats:
        return np.bincount(self.labels).astype(np.float32)

    @cached_property
    def cluster_features(self) -> Floats:
        return self.by_cluster(self.features)

    def by_cluster(self, values: Floats | Ints) -> Floats:
        """Return each cluster's mean of values (users, columns)."""
        means: Floats = membership(self.labels) @ values / self.sizes[:, None]
        return means


def rows_of(ratings: Ratings, values: Floats | None = None) -> SparseRows:
    """Return sparse (users, items): a value for each rating, or 1."""
    cells = ratings.values[:0] if values is None else values.astype(np.float32, copy=False)
    return SparseRows(ratings.starts, ratings.items, ratings.n_items, cells)


def like_strengths(ratings: Ratings) -> Floats:
    """Return (ratings): 0 for a dislike and 1 for a like, or on a log more for more weight."""
    if ratings.graded:
        return ratings.scale.likes(ratings.values).astype(np.float32)
    logs = np.log(ratings.values)
    strengths: Floats = np.exp(constants.LOG_WEIGHT_POWER * (logs - logs.mean()))
    return strengths.clip(*_STRENGTH_RANGE)


def fit_clusters(
    users: TrainingUsers, seed: int, workers: Workers
) -> tuple[UserClusters, ItemTables, Floats]:
    """Also return the weight of the item-to-item term, for each like factor."""
    ratings, strengths = users.ratings, like_strengths(users.ratings)
    raters = np.bincount(ratings.items, minlength=ratings.n_items)
    likers = np.bincount(ratings.items, strengths, ratings.n_items)
    own_likes = np.diff(np.append(0, strengths.cumsum(dtype=float))[ratings.starts])
    scaling = (own_likes + _DAMPING) ** -constants.USER_NORMALISATION
    likes = rows_of(ratings, strengths * np.repeat(scaling.astype(np.float32), ratings.user_counts))
    base = np.bincount(ratings.items, likes.values, ratings.n_items) + 0.01 * scaling.mean()
    base = (base / ratings.n_users).astype(np.float32)

    left, values = svd(likes, constants.LIKE_FACTORS, seed, workers)
    values = values.clip(1e-6)
    vectors = likes.transposed_times(left, workers) / values
    factors = users.by_cluster(left - left.mean(axis=0)) * values

    counts = ratings.user_counts
    clusters = UserClusters(
        sizes=users.sizes.astype(np.int64),
        activity=as_float16((users.by_cluster(counts[:, None])[:, 0] / counts.mean()).clip(1e-3)),
        features=as_float16(users.cluster_features),
        like_factors=as_float16(factors),
        embedding=as_float16(_embedding(factors, vectors, base, users.sizes, seed, workers)),
    )
    popularity = (likers + 1) / (np.sort(likers)[-20:].mean() + 1)
    items = ItemTables(
        raters=raters,
        base_scores=base.astype(float),
        exposure=as_float16(_exposure(users, workers)),
        like_factors=as_float16(vectors / base[:, None]),
        popularity_weights=as_float16(
            base / base.max() / popularity**constants.ITEM_POPULARITY_POWER
        ),
        genres=as_float16(genre_vectors(ratings.catalogue, likers / ratings.n_users)),
    )
    variances = (left.var(axis=0) * values**2).astype(float)
    return clusters, items, constants.ITEM_TO_ITEM * float(base.max()) * variances


def _features(places: Floats, counts: Floats) -> Floats:
    """Take the users' activity out of their places, and put it in a column of its own."""
    activity = np.log1p(counts)
    activity -= activity.mean()
    own = (places - places.mean(axis=0)).astype(float)
    own -= np.outer(activity, activity @ own / max(activity @ activity, 1e-3))
    squares, directions = np.linalg.eigh(own.T @ own / len(own))
    real, sizes = squares > 1e-8, np.sqrt(squares.clip(1e-8))
    # Only partly whitened: the ridge then holds the faint directions back more.
    power = constants.FEATURE_WHITENING
    own = own @ (directions * real / (sizes**power * sizes[-8:].mean() ** (1 - power)))
    return np.column_stack((np.ones(len(own)), activity, own)).astype(np.float32)


def _exposure(users: TrainingUsers, workers: Workers) -> Floats:
    """The best-known items have their full regressions. The others get one Newton step."""
    features = users.cluster_features
    sums = rows_of(users.ratings).transposed_times(features[users.labels], workers)
    slopes = first_slopes(features, users.sizes, sums, constants.EXPOSURE_RIDGE)
    slopes[users.best_known] = users.exposure
    return slopes


def _embedding(
    factors: Floats, vectors: Floats, base: Floats, sizes: Floats, seed: int, workers: Workers
) -> Floats:
    """Return (clusters, axes), of total variance about 1: principal components of their lists."""
    listed = np.argsort(-base, kind="stable")[:_LISTED_ITEMS]
    scores = (base[listed] + factors @ vectors[listed].T).clip(1e-9)
    tops = (scores / scores.max(axis=1, keepdims=True)) ** np.float32(constants.TOP_POWER)
    tops /= np.linalg.norm(tops, axis=1, keepdims=True)
    tops -= sizes @ tops / sizes.sum()
    left, values = svd(tops.astype(np.float32), constants.EMBEDDING_AXES, seed, workers)
    embedding: Floats = left * values / np.sqrt(sizes @ (tops**2).sum(axis=1) / sizes.sum() + 1e-9)
    return embedding
