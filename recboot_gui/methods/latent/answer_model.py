"""The latent method's predictor: linear in the answers, whichever items they are about.

With a = (G + ridge)⁻¹ (f − mean f) over the asked items, aᵀH estimates the person's targets
(see moments.py). Their taste part moves ratings away from the item means; their like part
moves the chance of a like away from the item's share of likes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import cho_solve, solve_triangular

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Scale
from recboot_gui.interview.predictor import Forecast, Predictor, step_counts
from recboot_gui.methods.latent.factors import Factors
from recboot_gui.methods.latent.follow_up import BestForEveryone
from recboot_gui.methods.latent.genre_lean import GenreLean
from recboot_gui.methods.latent.moments import INDICATORS, Moments
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.questions.evidence import Evidence
from recboot_gui.trees.settings import Settings

# Distinctive picks divide by an item's share of likes plus this share of the best-liked one's.
_OBSCURITY_GUARD = 0.1


@dataclass(frozen=True, eq=False)
class AnswerModel(Predictor):
    variety = 0

    catalogue: Catalogue
    scale: Scale
    global_mean: float
    root: Floats  # float64 (items): item means, corrected for who rated each
    like_share: Floats  # float32 (items): of all training users
    answer_share: Floats  # float32 (items, 2): mean f with every user counted once
    moments: Moments  # Its targets are the tastes, then the like patterns.
    factors: Factors
    taste_scaling: Floats  # float32 (tastes, tastes): makes distance equal rating error
    taste_vectors: Floats  # float32 (tastes, items)
    like_vectors: Floats  # float32 (patterns, items)
    # Set on validation users: how much of the estimated movement to apply.
    rating_trust: float = 1.0
    ranking_trust: float = 1.0

    @property
    def shown_distinctiveness(self) -> float:
        return 0.5  # At 0, nearly everyone is shown the same blockbusters.

    @cached_property
    def genre_lean(self) -> GenreLean:
        return GenreLean.of(self.catalogue, self.like_share)

    def follow_up(self, settings: Settings, allowed: Bools, series: Ints) -> BestForEveryone:
        assert isinstance(settings, LatentSettings)
        emphasis = self.emphasis(settings.ranking_weight)
        return BestForEveryone(self.moments, emphasis, allowed, settings)

    def emphasis(self, ranking_weight: float) -> Floats:
        """Scale the targets so that ranking makes up this share of the best questions' gains."""
        moments, tastes = self.moments, len(self.taste_vectors)
        spread = moments.own[:, [0, 1], [0, 1]] + moments.ridge
        told = moments.cross**2 / spread[:, :, None]
        rating, ranking = (
            max(float(np.sort(part.sum(axis=(1, 2)))[-10:].sum()), 1e-12)
            for part in (told[:, :, :tastes], told[:, :, tastes:])
        )
        weights = [1 - ranking_weight, ranking_weight * rating / ranking]
        scales: Floats = np.sqrt(np.repeat(weights, [tastes, len(self.like_vectors)]))
        return scales.astype(np.float32)

    def forecast(self, evidence: Evidence, steps: Sequence[int] | None = None) -> "AnswerForecast":
        return AnswerForecast(self, evidence, step_counts(evidence, steps))

    def forecast_each(self, items: Ints, answers: Ints) -> "Estimates":
        targets = self.moments.expected_targets(items, self.deviations(items, answers))
        tastes = len(self.taste_vectors)
        return Estimates(self, targets[:, 0, :tastes], self.ranking_trust * targets[:, 1, tastes:])

    def deviations(self, items: Ints, answers: Ints) -> Floats:
        """Return f − mean (…, 2, 2), for ratings and then for rankings.

        Ratings are scored pooled, where heavy raters count more; rankings person by person.
        """
        means = np.stack((self.moments.mean[items], self.answer_share[items]), axis=-1)
        deviations: Floats = INDICATORS[answers][..., None] - means
        return deviations

    def movements(self, items: Ints, answers: Ints) -> tuple[Floats, Floats]:
        """For people who all answered these items (people, items), return what `forecast` would
        estimate before any trust: their tastes, and their like patterns.
        """
        moments, tastes = self.moments, len(self.taste_vectors)
        cross = moments.cross[items].reshape(2 * len(items), -1)
        effects = np.linalg.solve(moments.covariance(items), cross)
        given = INDICATORS[answers].reshape(len(answers), -1)
        return (
            ((given - moments.mean[items].ravel()) @ effects[:, :tastes]).astype(np.float32),
            ((given - self.answer_share[items].ravel()) @ effects[:, tastes:]).astype(np.float32),
        )

    def ratings_of(self, tastes: Floats, items: Ints | slice) -> Floats:
        movement = self.rating_trust * tastes @ self.taste_vectors[:, items]
        ratings: Floats = (self.root[items] + movement).clip(self.scale.low, self.scale.high)
        return ratings


@dataclass(frozen=True, eq=False)
class Estimates:
    """A row of tastes and one of like patterns, for each person or step."""

    model: AnswerModel
    tastes: Floats
    likes: Floats

    def ratings(self, items: Ints) -> Floats:
        return self.model.ratings_of(self.tastes, items)

    def ranking(self) -> Floats:
        chances: Floats = self.likes @ self.model.like_vectors
        chances += self.model.like_share
        return chances


class AnswerForecast(Forecast):
    def __init__(self, model: AnswerModel, evidence: Evidence, steps: Ints) -> None:
        self._model, self._split = model, len(model.taste_vectors)
        self._evidence, self._steps = evidence, steps
        moments, (items, answers) = model.moments, evidence.arrays()
        self._deviations = model.deviations(items, answers).reshape(-1, 2)
        self._cross = moments.cross[items].reshape(-1, moments.cross.shape[2])
        # A Cholesky factor's leading block serves the first answers: one solve gives every step.
        self._lower = np.linalg.cholesky(moments.covariance(items))
        both = np.hstack((self._deviations, self._cross))
        solved = solve_triangular(self._lower, both, lower=True, check_finite=False)
        included = np.arange(len(solved)) < 2 * steps[:, None]
        tastes, likes = solved[:, 2 : 2 + self._split], solved[:, 2 + self._split :]
        self._estimates = Estimates(
            model,
            ((included * solved[:, 0]) @ tastes).astype(np.float32),
            (model.ranking_trust * (included * solved[:, 1]) @ likes).astype(np.float32),
        )

    def ratings(self, items: Ints) -> Floats:
        return self._estimates.ratings(items)

    def ranking(self, distinctiveness: float | None = None) -> Floats:
        chances, usual = self._estimates.ranking(), self._model.like_share
        if distinctiveness:
            chances /= (usual + _OBSCURITY_GUARD * usual.max() + 1e-9) ** np.float32(
                distinctiveness
            )
            for own, step in zip(chances, self._steps.tolist(), strict=True):
                lean = self._model.genre_lean.total(self._evidence.first(step))
                own *= np.exp(distinctiveness * lean)
        return chances

    def rating_effects(self, items: Ints) -> Floats:
        vectors = self._model.rating_trust * self._model.taste_vectors[:, items]
        return self._effects(0, self._cross[:, : self._split] @ vectors)

    def ranking_effects(self, items: Ints, distinctiveness: float | None = None) -> Floats:
        model = self._model
        vectors = model.ranking_trust * model.like_vectors[:, items]
        effects = self._effects(1, self._cross[:, self._split :] @ vectors)
        if distinctiveness:  # What each score would lose without both of an answer's terms.
            chances = self._estimates.ranking()[-1, items]
            leans = np.exp(distinctiveness * model.genre_lean.effects(self._evidence, items))
            scale = self.ranking(distinctiveness)[-1, items] / np.where(chances, chances, 1)
            effects = scale * (chances - (chances - effects) / leans)
        return effects

    def _effects(self, side: int, per_indicator: Floats) -> Floats:
        weights = cho_solve((self._lower, True), self._deviations[:, side], check_finite=False)
        effects: Floats = weights[:, None] * per_indicator
        return effects[0::2] + effects[1::2]
