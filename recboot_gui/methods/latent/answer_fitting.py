"""Fitting the answer model to training users."""

import numpy as np

from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.methods.latent.anonymity import anonymised
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.contrasts import steadied
from recboot_gui.methods.latent.moments import Moments, indicator_covariance
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.methods.latent.targets import Targets, centred, user_weights
from recboot_gui.methods.shared.debiased_means import debiased_means
from recboot_gui.methods.shared.factorization import Factors
from recboot_gui.methods.shared.rare_items import plain_means
from recboot_gui.methods.shared.svd import orthonormal, svd
from recboot_gui.system.parallel import Workers


def fit_answer_model(
    training: Ratings, settings: LatentSettings, workers: Workers, monitor: Monitor
) -> AnswerModel:
    """Return a model that trusts its estimates fully; `calibration` sets that right."""
    mean = float(training.values.mean(dtype=float))
    factors = Factors.fit(training, mean, settings.factorization, workers, monitor.part(0, 0.6))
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

    monitor.report("Learning who answers what", 0.6)
    patterns, _ = svd(answers, settings.patterns, settings.seed, workers)
    like_vectors = orthonormal(answers.transposed_times(patterns, workers)[0::2]).T
    monitor.report("Learning what answers mean", 0.8)
    targets = Targets.of(
        training, answers, weights, factors, scaling, like_vectors, settings, workers
    )
    tastes = targets.values[:, : len(scaling)]
    cross = answers.transposed_times(weights[:, None] * targets.values, workers)
    cross = cross.reshape(targets.self_influence.shape)
    cross -= indicator_covariance(weighted_counts, training.n_users) @ targets.self_influence

    keep = 1 - settings.skip_share
    user_bias = factors.spread * tastes @ np.linalg.inv(scaling)[:, -1]
    root = debiased_means(training, answers, user_bias, patterns, settings.root_smoothing, workers)
    root_weights = np.sqrt(weights)[:, None]
    basis = orthonormal(root_weights * centred(np.hstack((tastes, patterns)), weights))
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
    model = AnswerModel(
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
    return anonymised(model, plain_means(training, settings.root_smoothing))
