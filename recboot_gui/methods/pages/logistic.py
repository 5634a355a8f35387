"""Many logistic regressions on the same features, fitted at once."""

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.system.parallel import Workers

_STEPS = 20
_MOMENTUM, _STEP = 0.5, 0.35
_CELLS_AT_ONCE = 200_000
_LARGEST_LOGIT = 30


def chances(features: Floats, slopes: Floats) -> Floats:
    """Return (rows, outcomes) for slopes (outcomes, features). Thrice as fast as scipy's expit."""
    result: Floats = features @ -slopes.T
    np.exp(np.minimum(result, _LARGEST_LOGIT, out=result), out=result)
    result += 1
    return np.reciprocal(result, out=result)


def first_slopes(features: Floats, trials: Floats, sums: Floats, ridge: float) -> Floats:
    """Return (outcomes, features) after one Newton step, which is enough for a rare outcome.

    `sums` (outcomes, features) adds up the features over each outcome's successes. The first
    is 1, the second the logarithm of activity, in proportion to which any outcome is likelier.
    """
    exposure = trials * np.exp(features[:, 1])
    usual = exposure @ features / exposure.sum()
    spread = exposure @ (features - usual) ** 2 / exposure.sum()
    hits = sums[:, :1]
    slopes: Floats = (sums - hits * usual) / (2 * hits * spread + ridge)
    slopes[:, :2] = 0
    share = (hits[:, 0] + 0.5) / (exposure.sum() + 1)
    slopes[:, 0] = np.log(share) - slopes @ usual - slopes**2 @ spread / 2
    slopes[:, 1] = 1
    return slopes


def logistic_slopes(
    features: Floats, trials: Floats, sums: Floats, ridge: float, workers: Workers
) -> Floats:
    """Fit what `first_slopes` begins, by diagonal Newton steps with momentum."""
    ridges = np.array([0, 1] + [ridge] * (features.shape[1] - 2), np.float32)
    prior = np.eye(features.shape[1], dtype=np.float32)[1]
    weighted = trials[:, None] * features
    squares = weighted * features

    def fitted(own: Floats) -> Floats:
        slopes = first_slopes(features, trials, own, ridge)
        velocity, curvature = np.zeros_like(slopes), np.ones_like(slopes)
        for done in range(_STEPS):
            expected = chances(features, slopes)
            step = own - expected.T @ weighted - ridges * (slopes - prior)
            if done < 4 or done % 4 == 0:
                curvature = (expected * (1 - expected)).T @ squares + ridges + np.float32(0.1)
            step /= curvature
            step /= np.linalg.norm(step, axis=1, keepdims=True).clip(1)
            velocity = _MOMENTUM * velocity + _STEP * step
            slopes += velocity
        return slopes

    parts = -(-len(sums) // max(32, _CELLS_AT_ONCE // len(features)))
    return np.vstack(workers.map(fitted, np.array_split(sums, max(parts, 1))))
