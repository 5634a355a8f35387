"""Two reference points built on the latent method's answer model: a greedy list, and the ceiling.

The ceiling is told everything that a user can answer from. Its ratings come from the taste factors,
fitted to the exact values. Its ranking comes from the answer model with the whole catalogue asked:
whatever is not in the known part is "haven't seen".
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.evaluation.model_cache import ModelCache, Recipe
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.policy import FixedList
from recboot_gui.interview.predictor import Items, Predictions, Predictor
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.questions.evidence import NO_ITEM, EvidenceBatch
from recboot_gui.system.parallel import Workers

_SETTINGS = LatentSettings()
LATENT = Recipe(_SETTINGS)


def greedy(cache: ModelCache) -> list[Sequence[int]]:
    """With the model's own ridge, an item's latent gain is the training error that it removes."""
    model = cache.model(LATENT)
    exact = replace(_SETTINGS, gain_ridge=_SETTINGS.answer_ridge, ranking_weight=0.0)
    follow_up = cast(AnswerModel, model.predictor).follow_up(exact, model.askable, model.series)
    return [follow_up.questions((), cache.questions)]


def fit_ceiling(cache: ModelCache) -> Interviewer:
    predictor = Informed(cast(AnswerModel, cache.model(LATENT).predictor), cache.training)
    return Interviewer.plain(cache.training.catalogue, FixedList(()), predictor)


class Informed(Predictor):
    """It takes each person's answers to be all that they know, each with its rating."""

    def __init__(self, model: AnswerModel, training: Ratings) -> None:
        self.scale, self.global_mean, self._model = model.scale, model.global_mean, model
        self._nobody = training.of_users(np.zeros(training.n_users, dtype=bool))
        self._effects = _effects_with_everything_asked(model)
        self._usual = model.answer_share.ravel() @ self._effects

    def predict(self, said: EvidenceBatch) -> Predictions:
        given = said.items != NO_ITEM
        people = replace(
            self._nobody,
            user_ids=("",) * len(said),
            starts=np.append(0, said.counts.cumsum()),
            items=said.items[given],
            values=said.ratings[given].astype(np.float32),
        )
        tastes = self._model.factors.tastes(people, _SETTINGS.factorization, Workers())
        likes = SparseRows.of_answers(people).times(self._effects, Workers()) - self._usual
        return _InformedPredictions(self._model, tastes, likes.astype(np.float32))


@dataclass(frozen=True, eq=False)
class _InformedPredictions(Predictions):
    model: AnswerModel
    tastes: Floats
    likes: Floats

    def ratings(self, items: Items) -> Floats:
        factors, scale = self.model.factors, self.model.scale
        movement = factors.spread * self.tastes @ factors.vectors[items].T
        ratings: Floats = (factors.offsets[items] + movement).clip(scale.low, scale.high)
        return ratings

    def scores(self, items: Items, distinctiveness: float) -> Floats:
        model = self.model
        chances: Floats = model.like_share[items] + self.likes @ model.like_vectors[:, items]
        return chances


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
