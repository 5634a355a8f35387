"""The default predictor: linear in the answers, whichever items they are about.

With a = (G + ridge)⁻¹ (f − mean f) over the asked items, aᵀH estimates the person's targets
(see trees.moments). Their taste part moves ratings away from the item means; their like part
moves the chance of a like away from the item's share of likes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, solve_triangular

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Scale
from recboot_gui.interview.predictor import step_counts
from recboot_gui.methods.latent.factors import Factors
from recboot_gui.methods.latent.moments import INDICATORS, Moments, indicators
from recboot_gui.trees.tree import Route, Tree

# Distinctive picks divide by an item's share of likes plus this share of the best-liked one's.
_OBSCURITY_GUARD = 0.1


@dataclass(frozen=True, eq=False)
class AnswerModel:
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
    def distinctiveness(self) -> float:
        return 0.0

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

    def forecast(self, answers: Route, steps: Sequence[int] | None = None) -> "AnswerForecast":
        return AnswerForecast(self, answers, step_counts(answers, steps))

    def node_ratings(self, index: int, tree: Tree, nodes: Ints) -> Floats:
        targets = self.moments.expected_targets([tree.route(node) for node in nodes])
        return self.ratings_of(targets[:, : len(self.taste_vectors)], slice(None)).astype(
            np.float32
        )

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


class AnswerForecast:
    def __init__(self, model: AnswerModel, answers: Route, steps: Ints) -> None:
        self._model, self._split = model, len(model.taste_vectors)
        moments = model.moments
        items, given = indicators(answers)
        # Ratings are scored pooled, where heavy raters count more; rankings person by person.
        means = np.stack((moments.mean[items], model.answer_share[items]), axis=2)
        self._deviations = (given[:, :, None] - means).reshape(-1, 2)
        self._cross = moments.cross[items].reshape(-1, moments.cross.shape[2])
        # A Cholesky factor's leading block serves the first answers: one solve gives every step.
        self._lower = np.linalg.cholesky(moments.covariance(items))
        both = np.hstack((self._deviations, self._cross))
        solved = solve_triangular(self._lower, both, lower=True, check_finite=False)
        included = np.arange(len(solved)) < 2 * steps[:, None]
        tastes, likes = solved[:, 2 : 2 + self._split], solved[:, 2 + self._split :]
        self._tastes = ((included * solved[:, 0]) @ tastes).astype(np.float32)
        self._likes = (model.ranking_trust * (included * solved[:, 1]) @ likes).astype(np.float32)

    def ratings(self, items: Ints) -> Floats:
        return self._model.ratings_of(self._tastes, items)

    def ranking(self, distinctiveness: float | None = None) -> Floats:
        model = self._model
        usual = model.like_share
        chances: Floats = self._likes @ model.like_vectors
        chances += usual
        if distinctiveness:
            chances /= (usual + _OBSCURITY_GUARD * usual.max() + 1e-9) ** np.float32(
                distinctiveness
            )
        return chances

    def rating_effects(self, items: Ints) -> Floats:
        vectors = self._model.rating_trust * self._model.taste_vectors[:, items]
        return self._effects(0, self._cross[:, : self._split] @ vectors)

    def ranking_effects(self, items: Ints) -> Floats:
        vectors = self._model.ranking_trust * self._model.like_vectors[:, items]
        return self._effects(1, self._cross[:, self._split :] @ vectors)

    def _effects(self, side: int, per_indicator: Floats) -> Floats:
        weights = cho_solve((self._lower, True), self._deviations[:, side], check_finite=False)
        effects: Floats = weights[:, None] * per_indicator
        return effects[0::2] + effects[1::2]
