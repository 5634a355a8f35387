"""Two yardsticks built on the latent method's answer model: a greedy list, and the ceiling.

The ceiling is told everything that a user can answer from. Its ratings come from the taste factors,
fitted to the exact values. Its ranking comes from the answer model with the whole catalogue asked:
whatever is not in the known part is "haven't seen".
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.evaluation.contenders import Contender
from recboot_gui.evaluation.lab import Lab
from recboot_gui.evaluation.scoring import Trial
from recboot_gui.evaluation.sittings import Manner
from recboot_gui.interview.policy import FixedList
from recboot_gui.interview.predictor import Forecast, Predictor
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.methods.rivals import interviewer_for
from recboot_gui.questions.evidence import Evidence
from recboot_gui.system.parallel import Workers

LATENT = LatentSettings()


def greedy(lab: Lab) -> list[Sequence[int]]:
    """With the model's own ridge, an item's latent gain is the training error that it removes."""
    model = lab.model(LATENT)
    exact = replace(LATENT, gain_ridge=LATENT.answer_ridge, ranking_weight=0.0)
    follow_up = model.predictor.follow_up(exact, model.askable, np.full(len(model.series), -1))
    assert follow_up
    return [follow_up.page(Evidence(), lab.questions)]


@dataclass(frozen=True)
class Ceiling(Contender):
    def prepare(self, lab: Lab) -> Trial:
        predictor = Informed(cast(AnswerModel, lab.model(LATENT).predictor), lab.training)
        interviewer = interviewer_for(lab.training, FixedList(()), predictor)
        return Trial([interviewer], Manner(graded=True, everything=True))


class Informed(Predictor):
    variety = 0

    def __init__(self, model: AnswerModel, training: Ratings) -> None:
        self.scale, self.global_mean, self._model = model.scale, model.global_mean, model
        self._nobody = training.of_users(np.zeros(training.n_users, dtype=bool))
        self._effects = _effects_with_everything_asked(model)
        self._usual = model.answer_share.ravel() @ self._effects

    def forecast(self, evidence: Evidence, steps: Sequence[int] | None = None) -> Forecast:
        items, answers = evidence.arrays()
        person = replace(
            self._nobody,
            user_ids=("",),
            starts=np.array([0, len(items)]),
            items=items.astype(np.int32),
            values=np.array(list(evidence.ratings.values()), np.float32),
        )
        (taste,) = self._model.factors.tastes(person, LATENT, Workers())
        likes = self._effects[2 * items + answers].sum(axis=0) - self._usual
        return _InformedForecast(self._model, taste, likes.astype(np.float32))


@dataclass(frozen=True, eq=False)
class _InformedForecast(Forecast):
    model: AnswerModel
    taste: Floats
    likes: Floats

    def ratings(self, items: Ints) -> Floats:
        factors, scale = self.model.factors, self.model.scale
        ratings = factors.offsets[items] + factors.spread * factors.vectors[items] @ self.taste
        clipped: Floats = ratings.clip(scale.low, scale.high)[None]
        return clipped

    def ranking(self, distinctiveness: float | None = None) -> Floats:
        chances: Floats = self.model.like_share + self.likes[None] @ self.model.like_vectors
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
