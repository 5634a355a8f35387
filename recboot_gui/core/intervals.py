"""95% intervals of ratios of per-user sums, such as RMSE, by leaving out one user at a time.

A few heavy raters contribute much of a pooled error, so the effective sample is far smaller than
the number of users. Bootstrap intervals ignore this, and cover the true value under 90% of the
time. Here the jackknife standard error is multiplied by a quantile of Student's t, whose degrees
of freedom come from how unevenly the users are weighted.

Two figures on the same users are paired by subtracting their values and their deviations.
"""

import numpy as np
from scipy.special import stdtrit

from recboot_gui.core.arrays import Floats, Ints

CONFIDENCE = 0.95
ROUGH_BELOW = 100  # With fewer users, the intervals are only a guide.

_NORMAL_QUANTILE = 1.96
# Chosen by simulation, on real users of three datasets.
_WIDENING, _STRETCH, _MAX_STRETCH = 0.6, 3.0, 2.0


def leave_one_out(parts: Floats | Ints) -> Floats:
    """Turn (..., users) into (..., 1 + users): the sum of all, then the sum without each."""
    total = parts.sum(axis=-1, keepdims=True, dtype=float)
    return np.concatenate((total, total - parts), axis=-1)


def jackknife(
    numerators: Floats, denominators: Floats, power: float = 1, confidence: float = CONFIDENCE
) -> tuple[Floats, Floats, Floats]:
    """Estimate (numerators / denominators) ** power, from sums laid out by `leave_one_out`.

    Return the value (NaN where undefined), each user's deviation, and the t quantile. The squared
    deviations sum to the variance. The quantile, called `reach` in `bounds` and in saved files, is
    the interval's half width in standard errors.
    """
    ratios = (numerators / np.where(denominators > 0, denominators, np.nan)) ** power
    deviations = np.nan_to_num(ratios[..., :1] - ratios[..., 1:])
    deviations -= deviations.mean(axis=-1, keepdims=True)
    deviations *= np.sqrt(1 - 1 / deviations.shape[-1])
    weights = denominators[..., :1] - denominators[..., 1:]
    weights[~weights.any(axis=-1)] = 1
    # The degrees of freedom of a chi-square that is as skewed as the estimated variance.
    freedom = (weights**2).sum(axis=-1) ** 3 / (weights**3).sum(axis=-1) ** 2
    return ratios[..., 0], deviations, stdtrit(freedom, (1 + confidence) / 2)


def bounds(value: Floats, deviations: Floats, reach: Floats) -> tuple[Floats, Floats]:
    """Return the lower and upper ends of the interval, from the results of `jackknife`.

    The interval is shifted and widened according to the skewness of the deviations. There is a
    second correction, because a gain that comes mostly from a few heavy users looks both smaller
    and more certain in a sample that lacks them. So when the degrees of freedom are few and the
    value is about one half width from zero, the end further from zero is moved outward.
    """
    squares = deviations**2
    variance = squares.sum(axis=-1)
    divisor = np.where(variance > 0, variance, 1)
    skew, half = (squares * deviations).sum(axis=-1) / divisor, reach * np.sqrt(variance)
    margins = value / (reach * np.sqrt(divisor))
    stretch = np.minimum(_STRETCH * (reach - _NORMAL_QUANTILE), _MAX_STRETCH)
    further = stretch * half * margins**3 / (1 + margins**4)
    middle, half = value + skew, half + _WIDENING * np.abs(skew)
    return middle - half + np.minimum(further, 0), middle + half + np.maximum(further, 0)
