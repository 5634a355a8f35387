"""The latent method's predictor: linear in the answers, whichever items they are about.

With a = (G + ridge)⁻¹ (f − mean f) over the asked items, aᵀH estimates the person's targets
(see moments.py). Their taste part moves ratings away from the item means; their like part
moves the chance of a like away from the item's share of likes.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Scale
from recboot_gui.interview.predictor import Items, Predictions, Predictor
from recboot_gui.methods.latent.follow_up import BestForEveryone
from recboot_gui.methods.latent.moments import Moments
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.methods.shared.factorization import Factors
from recboot_gui.methods.shared.genres import genre_vectors
from recboot_gui.questions.evidence import EvidenceBatch
from recboot_gui.questions.replies import INDICATORS
from recboot_gui.trees.settings import Settings

# Distinctive picks divide by an item's share of likes plus this share of the best-liked one's.
_OBSCURITY_GUARD = 0.1
# They also lean toward the genres of a like, and away from those of a dislike. That makes a list
# no more accurate, so safe favourites go without it, but people recognise their taste in it.
_GENRE_PULLS = np.array([1.2, -0.6])


@dataclass(frozen=True, eq=False)
class AnswerModel(Predictor):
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
    anonymised: bool = False

    @property
    def popularity(self) -> Floats:
        return self.like_share

    @cached_property
    def genres(self) -> Floats:
        return genre_vectors(self.catalogue, self.like_share)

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

    def predict(self, said: EvidenceBatch) -> "Estimates":
        # Each has its own mean answers. Ratings are scored pooled, where heavy raters count more,
        # and rankings person by person.
        means = np.stack((self.moments.mean[said.items], self.answer_share[said.items]), axis=-1)
        deviations = INDICATORS[said.answers][..., None] - means
        targets = self.moments.expected_targets(said.items, deviations)
        tastes, likes = np.split(targets, [len(self.taste_vectors)], axis=2)
        return Estimates(self, said, tastes[:, 0], likes[:, 1])


@dataclass(frozen=True, eq=False)
class Estimates(Predictions):
    """Each person's estimated tastes and like patterns, before calibration."""

    model: AnswerModel
    said: EvidenceBatch
    tastes: Floats
    likes: Floats

    def ratings(self, items: Items) -> Floats:
        model = self.model
        ratings: Floats = model.rating_trust * self.tastes @ model.taste_vectors[:, items]
        ratings += model.root[items].astype(np.float32)
        return ratings.clip(model.scale.low, model.scale.high, out=ratings)

    def scores(self, items: Items, distinctiveness: float) -> Floats:
        model, usual = self.model, self.model.like_share
        chances: Floats = model.ranking_trust * self.likes @ model.like_vectors[:, items]
        chances += usual[items]
        if distinctiveness:
            given = INDICATORS[self.said.answers]
            strengths = given @ _GENRE_PULLS / np.sqrt(given.sum(axis=(1, 2)).clip(1))[:, None]
            liked_genres = np.einsum("pa,pag->pg", strengths, model.genres[self.said.items])
            popularity = usual[items] + _OBSCURITY_GUARD * usual.max() + 1e-9
            lean = np.exp(liked_genres @ model.genres[items].T) / popularity
            chances *= lean**distinctiveness
        return chances
