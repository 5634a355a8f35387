"""What the answer model could do if it were told everything that a user can answer from.

Ratings come from the taste factors, fitted to the exact values. The ranking comes from the answer
model with the whole catalogue asked: whatever is not in the known part is "haven't seen".
"""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.system.parallel import Workers


@dataclass(frozen=True, eq=False)
class InformedForecast:
    """One user's predictions, as a single step."""

    model: AnswerModel
    taste: Floats
    likes: Floats

    def ratings(self, items: Ints) -> Floats:
        factors, scale = self.model.factors, self.model.scale
        ratings = factors.offsets[items] + factors.spread * factors.vectors[items] @ self.taste
        clipped: Floats = ratings.clip(scale.low, scale.high)[None]
        return clipped

    def ranking(self) -> Floats:
        chances: Floats = self.model.like_share + self.likes[None] @ self.model.like_vectors
        return chances


def informed_forecasts(
    model: AnswerModel, known: Ratings, settings: LatentSettings, workers: Workers
) -> list[InformedForecast]:
    tastes = model.factors.tastes(known, settings, workers)
    effects = _effects_with_everything_asked(model)
    usual = model.answer_share.ravel() @ effects
    likes = (SparseRows.of_answers(known).times(effects, workers) - usual).astype(np.float32)
    return [InformedForecast(model, *own) for own in zip(tastes, likes, strict=True)]


def _effects_with_everything_asked(model: AnswerModel) -> Floats:
    """Return (G + ridge)⁻¹ H for the like patterns, by the Woodbury identity.

    It is the same for everyone, so a user costs one addition per known rating.
    """
    moments, rank = model.moments, model.moments.loadings.shape[2]
    both = np.concatenate((moments.loadings, moments.cross[:, :, len(model.taste_vectors) :]), 2)
    weighted = np.linalg.solve(moments.noise(np.arange(len(both))), both).reshape(-1, both.shape[2])
    products = moments.loadings.reshape(-1, rank).T @ weighted
    explained = np.linalg.solve(np.eye(rank) + products[:, :rank], products[:, rank:])
    effects: Floats = weighted[:, rank:] - weighted[:, :rank] @ explained
    return effects
