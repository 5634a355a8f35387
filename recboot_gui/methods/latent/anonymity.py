"""Replacing the rows of the answer model that stand for fewer than LEAST_GROUP users."""

from dataclasses import replace

import numpy as np

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.moments import Moments, indicator_covariance
from recboot_gui.methods.shared.rare_items import means_from_likes


def anonymised(model: AnswerModel, means: Floats | None = None) -> AnswerModel:
    """Describe each rare item as if average users had rated it. `means` are the plain ones.

    An item's likes and its dislikes have a row each. One that few people gave is dropped, however
    well known the item is.
    """
    moments, factors = model.moments, model.factors
    likers = np.rint(model.like_share * moments.users)
    few = np.column_stack((likers, moments.raters - likers)) < LEAST_GROUP
    rare = moments.raters < LEAST_GROUP
    if means is None:
        usual = likers.sum() / moments.raters.sum()
        liked = (likers + LEAST_GROUP * usual) / (moments.raters + LEAST_GROUP)
        means = means_from_likes(liked, model.scale)
    bias_only = np.eye(factors.vectors.shape[1], dtype=np.float32)[-1]
    usual_taste = np.linalg.solve(model.taste_scaling, np.float32(factors.spread) * bias_only)
    return replace(
        model,
        root=np.where(rare, means, model.root),
        moments=_without_answers(moments, few, model.answer_share),
        factors=replace(
            factors,
            offsets=np.where(rare, means.astype(np.float32), factors.offsets),
            vectors=np.where(rare[:, None], bias_only, factors.vectors),
        ),
        taste_vectors=np.where(
            rare, usual_taste[:, None] * (moments.raters > 0), model.taste_vectors
        ),
        like_vectors=np.where(few[:, 0], 0, model.like_vectors),
        anonymised=True,
    )


def _without_answers(moments: Moments, few: Bools, shares: Floats) -> Moments:
    """Make the marked answers (items, 2) independent of all else, with unweighted shares."""
    plain = indicator_covariance(shares * moments.users, moments.users).astype(np.float32)
    either = few[:, :, None] | few[:, None, :]
    return replace(
        moments,
        mean=np.where(few, shares, moments.mean),
        own=np.where(either, plain * np.eye(2, dtype=np.float32), moments.own),
        loadings=np.where(few[:, :, None], 0, moments.loadings),
        cross=np.where(few[:, :, None], 0, moments.cross),
    )
