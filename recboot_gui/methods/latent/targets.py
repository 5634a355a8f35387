"""What the answer model learns to predict about each user: tastes, then like patterns."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.methods.latent.factors import Factors
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.system.parallel import Workers


@dataclass(frozen=True, eq=False)
class Targets:
    values: Floats  # (users, targets), centred
    # (items, 2, targets): what a like or dislike of an item adds to its giver's own targets.
    # Left in, an answer would get credit for predicting itself, and an item that someone has
    # not seen would sink in their list, with all its neighbours.
    echo: Floats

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
        tastes = factors.tastes(ratings, settings, workers)
        like_echo = np.zeros((ratings.n_items, 2, len(like_vectors)), np.float32)
        like_echo[:, 0] = like_vectors.T
        likes = answers.times(like_echo.reshape(answers.width, -1), workers)
        taste_echo = factors.echo(ratings, answers, tastes, weights, settings, workers)
        return cls(
            centred(np.hstack((tastes @ taste_scaling, likes)), weights),
            np.concatenate((taste_echo @ taste_scaling, like_echo), axis=2),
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
