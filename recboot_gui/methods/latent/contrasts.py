"""Steadying what a like, as against a dislike, says about a person.

For an item with few raters that contrast is mostly chance, and a search among hundreds of items
would pick the luckiest. The taste factors give a second estimate, from the ratings' exact values.
"""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from recboot_gui.core.arrays import Floats
from recboot_gui.methods.latent.moments import Moments

_EVEN_AT = 200  # Raters at which the two estimates count alike.


def steadied(moments: Moments, targets: Floats, weights: Floats, taste_vectors: Floats) -> Moments:
    """`weights` (users) says how often each user is among an item's raters."""
    tastes = len(taste_vectors)
    likes, answers = moments.users * moments.mean[:, 0], moments.users * moments.mean.sum(axis=1)
    liked = (likes + 1) / (answers + 2)
    measured = moments.cross[:, 0] - liked[:, None] * moments.cross.sum(axis=1)

    # A like is a rating over a threshold. If ratings are normal, a shift in the expected rating
    # changes the chance of a like in proportion to the density there.
    weights = (weights / weights.sum()).astype(np.float32)
    about_mean = targets - weights @ targets
    covariance = about_mean.T @ (weights[:, None] * about_mean[:, :tastes])
    implied = (covariance @ taste_vectors).T * (answers * np.exp(-(ndtri(liked) ** 2) / 2))[:, None]
    precise = implied[:, :tastes] / (answers + 1)[:, None]
    size = np.sum(precise * implied[:, :tastes], dtype=float)
    implied *= np.sum(precise * measured[:, :tastes], dtype=float) / max(size, 1e-12)

    change = (implied - measured) * (_EVEN_AT / (_EVEN_AT + moments.raters))[:, None]
    cross = moments.cross + np.stack((change, -change), axis=1)
    return replace(moments, cross=cross.astype(np.float32))
