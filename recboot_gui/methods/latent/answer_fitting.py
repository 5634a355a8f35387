"""Fitting the answer model to training users."""

from collections.abc import Iterator

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.contrasts import steadied
from recboot_gui.methods.latent.factors import Factors
from recboot_gui.methods.latent.fair_means import fair_means
from recboot_gui.methods.latent.moments import Moments, indicator_covariance
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.methods.latent.targets import Targets, centred, user_weights
from recboot_gui.system.parallel import Workers

_POWER_ROUNDS = 3
_SPARE_PATTERNS = 16
_ROWS_AT_ONCE = 20_000


def fit_answer_model(
    training: Ratings, settings: LatentSettings, workers: Workers, monitor: Monitor
) -> AnswerModel:
    """Return a model that trusts its estimates fully; `calibration` sets that right."""
    mean = float(training.values.mean(dtype=float))
    factors = Factors.fit(training, mean, settings, workers, monitor.part(0, 0.6))
    answers = SparseRows.of_answers(training)
    weights = user_weights(training.user_counts, training.n_users)
    totals = answers.transposed_times(np.column_stack((weights**0, weights)), workers)
    counts, weighted_counts = totals.T.reshape(2, -1, 2)
    raters = counts.sum(axis=1)

    moment = factors.second_moment(raters)
    scaling = factors.spread * np.linalg.cholesky(moment + 1e-9 * np.eye(len(moment)))
    taste_vectors = np.linalg.solve(scaling, factors.spread * factors.vectors.T) * (raters > 0)
    taste_vectors = np.ascontiguousarray(taste_vectors, np.float32)
    scaling = scaling.astype(np.float32)

    patterns = _answer_patterns(answers, settings, workers, monitor.part(0.6, 0.8))
    like_vectors = _orthonormal(answers.transposed_times(patterns, workers)[0::2]).T
    monitor.report("Learning what answers mean", 0.8)
    targets = Targets.of(
        training, answers, weights, factors, scaling, like_vectors, settings, workers
    )
    tastes = targets.values[:, : len(scaling)]
    cross = answers.transposed_times(weights[:, None] * targets.values, workers)
    cross = cross.reshape(targets.echo.shape)
    cross -= indicator_covariance(weighted_counts, training.n_users) @ targets.echo

    keep = 1 - settings.skip_share
    user_bias = factors.spread * tastes @ np.linalg.inv(scaling)[:, -1]
    root = fair_means(training, answers, user_bias, patterns, settings.root_smoothing, workers)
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
        cross=keep * cross,
    )
    return AnswerModel(
        catalogue=training.catalogue,
        scale=training.scale,
        global_mean=mean,
        root=root,
        like_share=counts[:, 0] / training.n_users,
        answer_share=np.ascontiguousarray(keep * counts / training.n_users),
        moments=steadied(moments, targets.values, weights * training.user_counts, taste_vectors),
        factors=factors,
        taste_scaling=scaling,
        taste_vectors=taste_vectors,
        like_vectors=np.ascontiguousarray(like_vectors),
    )


def _answer_patterns(
    answers: SparseRows, settings: LatentSettings, workers: Workers, monitor: Monitor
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
