"""Replacing the rows of the cluster model that stand for fewer than LEAST_GROUP users."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.methods.pages import constants
from recboot_gui.methods.pages.logistic import first_slopes
from recboot_gui.methods.pages.predictor import ClusterModel
from recboot_gui.methods.pages.rating_fitting import LIKE_DAMPING, pseudo_ratings
from recboot_gui.methods.pages.tables import RatingModel, as_float16
from recboot_gui.methods.shared.rare_items import means_from_likes

_LEAST_LIKES = 0.01  # No base score may be 0.


def anonymised(model: ClusterModel, means: Floats | None = None) -> ClusterModel:
    """Describe each rare item as if average users had rated it. `means` are the plain ones.

    The like tables of an item with few likers stand for those few, however many disliked it.
    """
    items, rating_model = model.items, model.rating_model
    rare, likers = items.raters < LEAST_GROUP, _likers(model)
    few = rare | (likers < LEAST_GROUP)
    per_like = items.base_scores.sum() / max(likers.sum(), 1)
    base_scores = (per_like * (likers + _LEAST_LIKES)).astype(np.float32)
    items = replace(
        items,
        base_scores=np.where(few, base_scores, items.base_scores),
        exposure=np.where(rare[:, None], _usual_exposure(model), items.exposure),
        like_factors=np.where(few[:, None], 0, items.like_factors),
        popularity_weights=np.where(few, 0, items.popularity_weights),
    )
    if rating_model:
        if means is None:
            means = means_from_likes(expit(rating_model.like_odds), model.scale)
        rating_model = _anonymised_ratings(rating_model, rare, means)
    return replace(model, items=items, rating_model=rating_model, anonymised=True)


def _likers(model: ClusterModel) -> Floats:
    """Return (items). The model keeps them as a share, damped toward that of all the ratings."""
    raters = model.raters.astype(float)
    if not model.rating_model:
        return raters
    liked = expit(model.rating_model.like_odds)
    usual = np.average(liked, weights=raters + LIKE_DAMPING)
    likers: Floats = np.rint(liked * (raters + LIKE_DAMPING) - LIKE_DAMPING * usual).clip(0)
    return likers


def _usual_exposure(model: ClusterModel) -> Floats:
    """Return (items, features): slopes by which an item is known in proportion to activity."""
    features, sizes = model.clusters.features, model.clusters.sizes.astype(float)
    usual = np.average(features, axis=0, weights=sizes * np.exp(features[:, 1]))
    sums = np.outer(model.raters, usual)
    return as_float16(first_slopes(features, sizes, sums, constants.EXPOSURE_RIDGE))


def _anonymised_ratings(model: RatingModel, rare: Bools, means: Floats) -> RatingModel:
    """The fit already gives all rare items one vector."""
    explained = (np.linalg.solve(model.precision, model.vectors.T).T * model.vectors).sum(axis=1)
    usual = pseudo_ratings(expit(model.like_odds), explained, np.full(len(rare), model.noise))
    return replace(
        model,
        means=np.where(rare, means, model.means),
        pseudo_ratings=np.where(rare[:, None], as_float16(usual), model.pseudo_ratings),
    )
