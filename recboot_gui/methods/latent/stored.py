"""What a file holds of the answer model, and what must be true of it."""

import numpy as np

from recboot_gui.core import limits
from recboot_gui.core.stored import Archive, Array, Flag, Maybe, Number, Record, Sizes, require
from recboot_gui.data.stored import SCALE
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.moments import Moments
from recboot_gui.methods.shared.factorization import Factors

_MOST_SHARE = 1.01  # Shares are summed in float32, so 1 can come out a little above it.
_ITEMS_AT_ONCE = 4096
_MOST_DIMENSIONS = 1024  # Every follow-up question solves a system of this size.
# As shares of an item's variance:
_LEAST_NOISE = 1e-11  # Far above float64 rounding.
_FLOAT32_STEP = 1e-6
_MOST_ROUNDING = 1e-3  # Of float32 sums over many users.


def _check_moments(moments: Moments, name: str, archive: Archive, sizes: Sizes) -> None:
    """With each item's noise positive definite, so is the covariance of any set of items.

    With many users, few items and next to no ridge, training can miss that by rounding. Such an
    item's variance is topped up, since a refusal would lose the whole project.
    """
    require(0 < sizes["rank"] <= _MOST_DIMENSIONS, f"{name}/loadings has the wrong shape")
    for first in range(0, sizes["items"], _ITEMS_AT_ONCE):
        archive.monitor.check()
        items = np.arange(first, min(first + _ITEMS_AT_ONCE, sizes["items"]))
        noise = moments.noise(items)
        variance = np.trace(moments.own[items], axis1=1, axis2=2) + 2 * moments.ridge
        symmetric = np.abs(noise[:, 0, 1] - noise[:, 1, 0]) <= 1e-5 * variance
        lack = _LEAST_NOISE * variance - np.linalg.eigvalsh(noise)[:, 0]
        possible = symmetric & (lack < _MOST_ROUNDING * variance)
        require(possible.all(), f"{name} holds an impossible covariance")
        short = lack > 0
        size = variance + 2 * moments.ridge  # At least as large as any entry of `own`.
        moments.own[items[short]] += (lack + _FLOAT32_STEP * size)[short, None, None] * np.eye(2)


def _check_answer_model(model: AnswerModel, name: str, archive: Archive, sizes: Sizes) -> None:
    fits = sizes["targets"] == sizes["tastes"] + sizes["patterns"] and sizes["patterns"] > 0
    require(fits, f"{name}/moments/cross has the wrong shape")


MOMENTS = Record(
    Moments,
    _check_moments,
    users=Number(low=1, high=limits.MAX_RATINGS, kind=int),
    ridge=Number(low=1e-9),
    raters=Array("int64", "items", low=0),
    mean=Array("float32", "items 2", low=0, high=_MOST_SHARE),
    own=Array("float32", "items 2 2"),
    loadings=Array("float32", "items 2 rank"),
    cross=Array("float32", "items 2 targets"),
)

FACTORS = Record(
    Factors,
    spread=Number(low=1e-30),
    offsets=Array("float32", "items"),
    # In standard deviations of the ratings. Far larger ones would drown the ridge in a solve.
    vectors=Array("float32", "items tastes", low=-1e5, high=1e5),
)

ANSWER_MODEL = Record(
    AnswerModel,
    _check_answer_model,
    scale=SCALE,
    global_mean=Number(),
    root=Array("float64", "items"),
    like_share=Array("float32", "items", low=0, high=_MOST_SHARE),
    answer_share=Array("float32", "items 2", low=0, high=_MOST_SHARE),
    moments=MOMENTS,
    factors=FACTORS,
    taste_scaling=Array("float32", "tastes tastes"),
    taste_vectors=Array("float32", "tastes items"),
    like_vectors=Array("float32", "patterns items"),
    rating_trust=Number(low=0, high=100),
    ranking_trust=Number(low=0, high=100),
    anonymised=Maybe(Flag(), False),
)
