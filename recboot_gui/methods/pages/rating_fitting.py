"""Learning how people rate: taste factors, and each cluster's place among them."""

import numpy as np
from scipy.special import logit, ndtri

from recboot_gui.core.arrays import Floats
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.methods.pages import constants
from recboot_gui.methods.pages.cluster_fitting import TrainingUsers, like_strengths
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.methods.pages.tables import RatingModel, as_float16
from recboot_gui.methods.shared.debiased_means import debiased_means
from recboot_gui.methods.shared.factorization import Factors, FactorSettings
from recboot_gui.system.parallel import Workers

_MOST_RESIDUALS = 1_000_000
LIKE_DAMPING = 5
_LEAST_VARIANCE = 1e-4  # Keeps the covariance invertible with very few users.


def fit_rating_model(
    users: TrainingUsers, settings: PageSettings, workers: Workers, monitor: Monitor
) -> RatingModel:
    ratings, plain = users.ratings, FactorSettings(seed=settings.seed)
    factors = Factors.fit(ratings, float(ratings.values.mean(dtype=float)), plain, workers, monitor)
    fitted, counts = factors.tastes(ratings, plain, workers), ratings.user_counts
    raters = np.bincount(ratings.items, minlength=ratings.n_items)

    moment = factors.second_moment(raters)
    whitening = np.linalg.cholesky(moment + 1e-6 * np.eye(len(moment)))
    kept = factors.vectors.astype(float)
    kept[raters < LEAST_GROUP, :-1] = 0  # They would give their raters' tastes away.
    vectors = np.linalg.solve(whitening, kept.T).T
    tastes = (fitted - counts @ fitted / counts.sum()) @ whitening

    weights = np.sqrt(counts) / np.sqrt(counts).mean()
    implied = _regressed(tastes, users.features, weights)
    rest = (tastes - implied) * weights[:, None]
    own = users.by_cluster(rest) / users.by_cluster(weights[:, None]).clip(1e-9)
    covariance = constants.COVARIANCE_WIDENING * (tastes - implied).T @ rest / len(rest)
    covariance += _LEAST_VARIANCE * np.eye(len(covariance))

    habits = (
        users.singular_vectors[:, : constants.AUDIENCE_AXES]
        * np.sqrt(counts, dtype=np.float32)[:, None]
    )
    answers, bias = SparseRows.of_answers(ratings), factors.spread * fitted[:, -1]
    means = debiased_means(ratings, answers, bias, habits, settings.root_smoothing, workers)

    likes = np.bincount(ratings.items, like_strengths(ratings), ratings.n_items)
    liked = (likes + LIKE_DAMPING * likes.sum() / raters.sum()) / (raters + LIKE_DAMPING)
    liked = liked.clip(0.02, 0.98)
    precision, explained = np.linalg.inv(covariance), ((vectors @ covariance) * vectors).sum(axis=1)
    return RatingModel(
        spread=float(factors.spread),
        noise=constants.RATING_NOISE,
        variance=float(np.trace(covariance)),
        means=means,
        vectors=as_float16(vectors),
        like_odds=as_float16(logit(liked)),
        pseudo_ratings=as_float16(
            pseudo_ratings(liked, explained, _noises(ratings, factors, fitted))
        ),
        cluster_tastes=as_float16(
            users.by_cluster(implied) + constants.CLUSTER_RESIDUAL_SHARE * own
        ),
        precision=(precision + precision.T) / 2,
    )


def _regressed(tastes: Floats, features: Floats, weights: Floats) -> Floats:
    weighted = features.T * weights
    ridge = np.diag([1e-6, 1] + [constants.FEATURE_RIDGE] * (features.shape[1] - 2))
    implied: Floats = features @ np.linalg.solve(weighted @ features + ridge, weighted @ tastes)
    return implied


def _noises(ratings: Ratings, factors: Factors, fitted: Floats) -> Floats:
    """Return (items): the variance that no taste explains. It is larger for divisive items."""
    users = np.repeat(np.arange(ratings.n_users), ratings.user_counts)
    rows = slice(None, None, -(-ratings.n_ratings // _MOST_RESIDUALS))
    items = ratings.items[rows]
    errors = (ratings.values[rows] - factors.offsets[items]) / factors.spread
    errors -= np.einsum("rf,rf->r", fitted[users[rows]], factors.vectors[items])
    squares = errors**2 / max(float(np.mean(errors**2)), 1e-9)
    sums, counts = (np.bincount(items, each, ratings.n_items) for each in (squares, None))
    return (
        constants.RATING_NOISE
        * (sums + constants.NOISE_DAMPING)
        / (counts + constants.NOISE_DAMPING)
    )


def pseudo_ratings(liked: Floats, explained: Floats, noises: Floats) -> Floats:
    """A like is a normal rating over a threshold. The best linear estimate of the taste takes it
    as a certain noisier rating, so that answers combine in one solve and in any order.
    """
    scale = np.sqrt((explained + noises) * 2 * np.pi) * np.exp(ndtri(liked) ** 2 / 2)
    variance = scale**2 * liked * (1 - liked) - explained
    return np.column_stack((scale * (1 - liked), -scale * liked, variance))
