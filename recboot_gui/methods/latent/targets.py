"""What the answer model learns to predict about each user: tastes, then like patterns."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.methods.shared.factorization import Factors
from recboot_gui.system.parallel import Workers


@dataclass(frozen=True, eq=False)
class Targets:
    values: Floats  # (users, targets), centred
    # (items, 2, targets): what a like or dislike of an item adds to its giver's own targets.
    # Left in, an answer would get credit for predicting itself, and an item that someone has
    # not seen would sink in their list, with all its neighbours.
    self_influence: Floats

    @classmethod
    def of(
        cls,
        ratings: Ratings,
        answers: SparseRows,
        weights: Floats,
        factors: Factors,
        taste_scaling: Floats,
        like_vectors: Floats,
        settings: LatentSettings,
        workers: Workers,
    ) -> "Targets":
        tastes = factors.tastes(ratings, settings.factorization, workers)
        on_likes = np.zeros((ratings.n_items, 2, len(like_vectors)), np.float32)
        on_likes[:, 0] = like_vectors.T
        likes = answers.times(on_likes.reshape(answers.width, -1), workers)
        on_tastes = factors.self_influence(
            ratings, answers, tastes, weights, settings.factorization, workers
        )
        return cls(
            centred(np.hstack((tastes @ taste_scaling, likes)), weights),
            np.concatenate((on_tastes @ taste_scaling, on_likes), axis=2),
        )


def user_weights(rating_counts: Ints, training_users: int) -> Floats:
    """Return weights of mean 1. Heavy raters make up more of the error, but weighting them costs
    effective sample size, so it grows with the data.
    """
    weights = rating_counts ** (0.7 * training_users / (training_users + 3000))
    scaled: Floats = weights / weights.mean()
    return scaled.astype(np.float32)


def centred(rows: Floats, weights: Floats) -> Floats:
    mean = np.einsum("u,ut->t", weights, rows, dtype=float) / weights.sum(dtype=float)
    result: Floats = rows - mean.astype(np.float32)
    return result
