"""Fitting the answer model to training users."""

from collections.abc import Iterator

import numpy as np

from recboot_gui.arrays import Floats, Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.parallel import Workers
from recboot_gui.prediction.answer_model import AnswerModel
from recboot_gui.prediction.factors import Factors
from recboot_gui.prediction.node_means import item_means
from recboot_gui.progress import Monitor
from recboot_gui.settings import Settings
from recboot_gui.trees.moments import Moments, indicator_covariance

_POWER_ROUNDS = 3
_SPARE_PATTERNS = 16
_ROWS_AT_ONCE = 20_000


def fit_answer_model(
    training: Ratings, settings: Settings, workers: Workers, monitor: Monitor
) -> AnswerModel:
    """Return a model that trusts its estimates fully; `calibration` sets that right."""
    mean, root = item_means(training, settings.root_smoothing)
    factors = Factors.fit(training, mean, settings, workers, monitor.part(0, 0.7))
    answers = SparseRows.of_answers(training)
    weights = user_weights(training.user_counts, training.n_users)
    totals = answers.transposed_times(np.column_stack((weights**0, weights)), workers)
    counts, weighted_counts = totals.T.reshape(2, -1, 2)
    raters = counts.sum(axis=1)

    in_rating_units = factors.spread * factors.vectors.astype(float)
    rating_error = (in_rating_units.T * raters) @ in_rating_units / training.n_ratings
    scaling = np.linalg.cholesky(
        rating_error + 1e-9 * factors.spread**2 * np.eye(len(rating_error))
    )
    taste_vectors = np.linalg.solve(scaling, in_rating_units.T) * (raters > 0)
    tastes = factors.tastes(training, settings, workers) @ scaling.astype(np.float32)

    patterns = _answer_patterns(answers, settings, workers, monitor.part(0.7, 0.95))
    like_vectors = _orthonormal(answers.transposed_times(patterns, workers)[0::2]).T
    targets = centred(np.hstack((tastes, liked_patterns(answers, like_vectors, workers))), weights)
    keep = 1 - settings.skip_share
    cross = answers.transposed_times(keep * weights[:, None] * targets, workers)
    cross = cross.reshape(training.n_items, 2, -1)
    # A like would "predict" itself through the like patterns. Take that part out, or an item
    # that someone has not seen sinks in their list, with all its neighbours.
    with_own_like = keep * indicator_covariance(weighted_counts, training.n_users)[:, :, :1]
    cross[:, :, tastes.shape[1] :] -= with_own_like * like_vectors.T[:, None, :]

    root_weights = np.sqrt(weights)[:, None]
    basis = _orthonormal(root_weights * centred(np.hstack((tastes, patterns)), weights))
    loadings = answers.transposed_times(keep * root_weights * basis, workers)
    moments = Moments(
        users=training.n_users,
        ridge=settings.answer_ridge,
        raters=raters.astype(np.int64),
        mean=keep * weighted_counts / training.n_users,
        own=indicator_covariance(keep * weighted_counts, training.n_users).astype(np.float32),
        loadings=loadings.reshape(training.n_items, 2, -1),
        cross=cross,
    )
    return AnswerModel(
        scale=training.scale,
        global_mean=mean,
        root=root,
        like_share=counts[:, 0] / training.n_users,
        answer_share=np.ascontiguousarray(keep * counts / training.n_users),
        moments=moments,
        factors=factors,
        taste_scaling=scaling.astype(np.float32),
        taste_vectors=np.ascontiguousarray(taste_vectors, np.float32),
        like_vectors=np.ascontiguousarray(like_vectors),
    )


def user_weights(rating_counts: Ints, training_users: int) -> Floats:
    """Return weights of mean 1. Heavy raters make up more of the error, but weighting them costs
    effective sample size, so it grows with the data: toward √ratings.
    """
    weights = rating_counts ** (0.5 * training_users / (training_users + 4000))
    scaled: Floats = weights / weights.mean()
    return scaled.astype(np.float32)


def centred(rows: Floats, weights: Floats) -> Floats:
    mean = np.einsum("u,ut->t", weights, rows, dtype=float) / weights.sum(dtype=float)
    result: Floats = rows - mean.astype(np.float32)
    return result


def liked_patterns(answers: SparseRows, like_vectors: Floats, workers: Workers) -> Floats:
    """Return (users, patterns): each user's likes, projected on the like vectors."""
    by_indicator = np.zeros((answers.width, len(like_vectors)), np.float32)
    by_indicator[0::2] = like_vectors.T
    return answers.times(by_indicator, workers)


def _answer_patterns(
    answers: SparseRows, settings: Settings, workers: Workers, monitor: Monitor
) -> Floats:
    """Return the answer table's leading left singular vectors, by randomised subspace iteration."""
    shape = (len(answers.starts) - 1, settings.patterns + _SPARE_PATTERNS)
    users: Floats = np.random.default_rng(settings.seed).standard_normal(shape, np.float32)
    for done in range(_POWER_ROUNDS):
        monitor.report("Learning who answers what", done / _POWER_ROUNDS)
        users = _orthonormal(answers.times(answers.transposed_times(users, workers), workers))
    _, directions = np.linalg.eigh(_gram(answers.transposed_times(users, workers)))
    return users @ directions[:, ::-1][:, : settings.patterns].astype(np.float32)


def _orthonormal(columns: Floats) -> Floats:
    """Return an orthonormal basis of the columns' span, and a zero column per dependent one."""
    gram = _gram(columns)
    lengths = np.sqrt(np.maximum(np.diag(gram), 1e-30))
    variances, directions = np.linalg.eigh(gram / np.outer(lengths, lengths))
    independent = variances > 1e-9 * max(variances[-1], 1)
    mixing = directions * independent / np.sqrt(variances.clip(1e-30)) / lengths[:, None]
    return np.concatenate([part @ mixing for part in _in_parts(columns)], dtype=np.float32)


def _gram(columns: Floats) -> Floats:
    gram: Floats = np.sum([part.T @ part for part in _in_parts(columns)], axis=0)
    return gram


def _in_parts(rows: Floats) -> Iterator[Floats]:
    """Yield float64 copies of a few rows at a time."""
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        yield rows[first : first + _ROWS_AT_ONCE].astype(float)
