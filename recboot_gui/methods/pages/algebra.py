"""The two fits that the tables rest on: a truncated SVD, and many logistic regressions at once."""

from typing import Any

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.system.parallel import Workers

_POWER_ROUNDS = 3
_SPARE = 12
_STEPS = 20
_MOMENTUM, _STEP = 0.5, 0.35
_CELLS_AT_ONCE = 200_000
_LARGEST_LOGIT = 30


def svd(table: Any, rank: int, seed: int, workers: Workers) -> tuple[Floats, Floats]:
    """Return the leading left singular vectors (rows, at most rank) and their values.

    `table` is float32, dense or sparse.
    """
    width = min(rank + _SPARE, *table.shape)
    left = np.random.default_rng(seed).standard_normal((table.shape[0], width), np.float32)
    for _ in range(_POWER_ROUNDS):
        left = _axes(product(table, product(table.T, left, workers), workers))
    right = product(table.T, left, workers)
    squares, turns = np.linalg.eigh((right.T @ right).astype(float))
    values = np.sqrt(squares[::-1][:rank].clip(0))
    return left @ turns[:, ::-1][:, :rank].astype(np.float32), values.astype(np.float32)


def product(table: Any, dense: Floats, workers: Workers) -> Floats:
    """Return table @ dense, half of the columns at a time."""
    halves = np.array_split(dense, 2, axis=1)
    return np.hstack(workers.map(lambda half: table @ np.ascontiguousarray(half), halves))


def _axes(columns: Floats) -> Floats:
    """Return orthonormal columns with the same span, and a zero column per dependent one."""
    wide = columns.astype(float)
    squares, turns = np.linalg.eigh(wide.T @ wide)
    real = squares > 1e-12 * squares[-1]
    axes: Floats = wide @ (turns * real / np.sqrt(squares.clip(1e-300)))
    return axes.astype(np.float32)


def chances(traits: Floats, slopes: Floats) -> Floats:
    """Return (rows, outcomes) for slopes (outcomes, traits). Thrice as fast as scipy's expit."""
    result: Floats = traits @ -slopes.T
    np.exp(np.minimum(result, _LARGEST_LOGIT, out=result), out=result)
    result += 1
    return np.reciprocal(result, out=result)


def first_slopes(traits: Floats, trials: Floats, sums: Floats, ridge: float) -> Floats:
    """Return (outcomes, traits) after one Newton step, which is enough for a rare outcome.

    `sums` (outcomes, traits) adds up the traits over each outcome's successes. The first trait is
    1, the second the logarithm of activity, in proportion to which any outcome is likelier.
    """
    exposure = trials * np.exp(traits[:, 1])
    usual = exposure @ traits / exposure.sum()
    spread = exposure @ (traits - usual) ** 2 / exposure.sum()
    hits = sums[:, :1]
    slopes: Floats = (sums - hits * usual) / (2 * hits * spread + ridge)
    slopes[:, :2] = 0
    share = (hits[:, 0] + 0.5) / (exposure.sum() + 1)
    slopes[:, 0] = np.log(share) - slopes @ usual - slopes**2 @ spread / 2
    slopes[:, 1] = 1
    return slopes


def logistic_slopes(
    traits: Floats, trials: Floats, sums: Floats, ridge: float, workers: Workers
) -> Floats:
    """Fit what `first_slopes` begins, by diagonal Newton steps with momentum."""
    ridges = np.array([0, 1] + [ridge] * (traits.shape[1] - 2), np.float32)
    prior = np.eye(traits.shape[1], dtype=np.float32)[1]
    weighted = trials[:, None] * traits
    squares = weighted * traits

    def fitted(own: Floats) -> Floats:
        slopes = first_slopes(traits, trials, own, ridge)
        velocity, curvature = np.zeros_like(slopes), np.ones_like(slopes)
        for done in range(_STEPS):
            expected = chances(traits, slopes)
            step = own - expected.T @ weighted - ridges * (slopes - prior)
            if done < 4 or done % 4 == 0:
                curvature = (expected * (1 - expected)).T @ squares + ridges + np.float32(0.1)
            step /= curvature
            step /= np.linalg.norm(step, axis=1, keepdims=True).clip(1)
            velocity = _MOMENTUM * velocity + _STEP * step
            slopes += velocity
        return slopes

    parts = -(-len(sums) // max(32, _CELLS_AT_ONCE // len(traits)))
    return np.vstack(workers.map(fitted, np.array_split(sums, max(parts, 1))))
