"""Learning how people rate: the latent method's factors, and each type's place among them."""

import numpy as np
from scipy.special import logit, ndtri

from recboot_gui.core.arrays import Floats
from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.methods.latent.factors import Factors
from recboot_gui.methods.latent.fair_means import fair_means
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.methods.pages.tables import LEAST_GROUP, Tastes, halved
from recboot_gui.methods.pages.type_fitting import Crowd, like_strengths, table_of
from recboot_gui.system.parallel import Workers

_NOISE = 0.6  # Of a rating's variance, what no taste explains.
_NOISE_DAMPING, _MOST_RESIDUALS = 60, 1_000_000
_TRAIT_RIDGE = 300.0
_OWN_SHARE = 0.5  # Of what a type's members' tastes add to the one that its traits imply.
# Fitted tastes are shrunken, so their variance is widened, and some of their uncertainty added.
_WIDENING, _UNCERTAINTY = 1.7, 0.35
_LIKE_DAMPING = 5
_AUDIENCE_DAMPING, _AUDIENCE_SHARE = 30, 0.2
_AUDIENCE_AXES = 32


def fit_tastes(crowd: Crowd, settings: PageSettings, workers: Workers, monitor: Monitor) -> Tastes:
    ratings, plain = crowd.ratings, LatentSettings(seed=settings.seed)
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
    implied = _regressed(tastes, crowd.traits, weights)
    rest = (tastes - implied) * weights[:, None]
    own = crowd.by_type(rest) / crowd.by_type(weights[:, None]).clip(1e-9)
    ridge = np.array([plain.factor_ridge] * plain.factors + [plain.bias_ridge])
    typical = np.quantile(
        np.repeat(counts, np.ceil(weights).astype(int)), np.linspace(0.05, 0.95, 10)
    )
    unsure = np.linalg.inv(typical[:, None, None] * moment + np.diag(ridge)).mean(axis=0)
    covariance = _WIDENING * (tastes - implied).T @ rest / len(rest)
    covariance += _UNCERTAINTY * whitening.T @ unsure @ whitening

    habits = crowd.embedding[:, :_AUDIENCE_AXES] * np.sqrt(counts, dtype=np.float32)[:, None]
    answers, bias = SparseRows.of_answers(ratings), factors.spread * fitted[:, -1]
    means = fair_means(ratings, answers, bias, habits, settings.root_smoothing, workers)
    # An item's mean holds its raters' taste for it, and answers tell a part of that again.
    audience = ((table_of(ratings).T @ tastes) * vectors).sum(axis=1) / (raters + _AUDIENCE_DAMPING)
    means -= _AUDIENCE_SHARE * factors.spread * audience

    likes = np.bincount(ratings.items, like_strengths(ratings), ratings.n_items)
    liked = (likes + _LIKE_DAMPING * likes.sum() / raters.sum()) / (raters + _LIKE_DAMPING)
    liked = liked.clip(0.02, 0.98)
    precision, noises = np.linalg.inv(covariance), _noises(ratings, factors, fitted)
    return Tastes(
        spread=float(factors.spread),
        noise=_NOISE,
        variance=float(np.trace(covariance)),
        means=means,
        vectors=halved(vectors),
        like_odds=halved(logit(liked)),
        readings=halved(_readings(liked, ((vectors @ covariance) * vectors).sum(axis=1), noises)),
        of_types=halved(crowd.by_type(implied) + _OWN_SHARE * own),
        precision=(precision + precision.T) / 2,
    )


def _regressed(tastes: Floats, traits: Floats, weights: Floats) -> Floats:
    weighted = traits.T * weights
    ridge = np.diag([1e-6, 1] + [_TRAIT_RIDGE] * (traits.shape[1] - 2))
    implied: Floats = traits @ np.linalg.solve(weighted @ traits + ridge, weighted @ tastes)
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
    return _NOISE * (sums + _NOISE_DAMPING) / (counts + _NOISE_DAMPING)


def _readings(liked: Floats, explained: Floats, noises: Floats) -> Floats:
    """A like is a normal rating over a threshold. The best linear estimate of the taste takes it
    as a certain noisier rating, so that answers combine in one solve and in any order.
    """
    scale = np.sqrt((explained + noises) * 2 * np.pi) * np.exp(ndtri(liked) ** 2 / 2)
    variance = scale**2 * liked * (1 - liked) - explained
    return np.column_stack((scale * (1 - liked), -scale * liked, variance))
