"""95% intervals of ratios of per-user sums, such as RMSE, by leaving out one user at a time.

A few heavy raters make up much of a pooled error. A bootstrap ignores how little the sample says
about those few, and covers under 90%. So the jackknife's standard error is widened by Student's t,
with as many degrees of freedom as there are users who matter.

Two figures on the same users are paired by subtracting their values and their deviations.
"""

import numpy as np
from scipy.special import stdtrit

from recboot_gui.core.arrays import Floats, Ints

CONFIDENCE = 0.95
ROUGH_BELOW = 100  # With fewer users, the intervals are only a guide.

_NORMAL_REACH = 1.96
# Chosen by simulation, on real users of three datasets.
_WIDENING, _STRETCH, _MOST_STRETCH = 0.6, 3.0, 2.0


def leave_one_out(parts: Floats | Ints) -> Floats:
    """Turn (..., users) into (..., 1 + users): the sum of all, then the sum without each."""
    total = parts.sum(axis=-1, keepdims=True, dtype=float)
    return np.concatenate((total, total - parts), axis=-1)


def jackknife(
    above: Floats, below: Floats, power: float = 1, confidence: float = CONFIDENCE
) -> tuple[Floats, Floats, Floats]:
    """Estimate (above / below) ** power, from sums laid out by `leave_one_out`.

    Return the value (NaN where undefined), each user's deviation, and the interval's reach in
    standard errors.
    """
    ratios = (above / np.where(below > 0, below, np.nan)) ** power
    deviations = np.nan_to_num(ratios[..., :1] - ratios[..., 1:])
    deviations -= deviations.mean(axis=-1, keepdims=True)
    deviations *= np.sqrt(1 - 1 / deviations.shape[-1])
    weights = below[..., :1] - below[..., 1:]
    weights[~weights.any(axis=-1)] = 1
    # Of the chi-square with the skewness that these weights give the estimated variance.
    freedom = (weights**2).sum(axis=-1) ** 3 / (weights**3).sum(axis=-1) ** 2
    return ratios[..., 0], deviations, stdtrit(freedom, (1 + confidence) / 2)


def bounds(value: Floats, deviations: Floats, reach: Floats) -> tuple[Floats, Floats]:
    """Return the interval's ends. It leans toward the side to which a few users pull.

    A gain that comes mostly from a few heavy users looks both smaller and surer in a sample that
    lacks them. Where few users matter and a figure is near its margin, the far end thus moves out.
    """
    squares = deviations**2
    variance = squares.sum(axis=-1)
    divisor = np.where(variance > 0, variance, 1)
    skew, half = (squares * deviations).sum(axis=-1) / divisor, reach * np.sqrt(variance)
    margins = value / (reach * np.sqrt(divisor))
    stretch = np.minimum(_STRETCH * (reach - _NORMAL_REACH), _MOST_STRETCH)
    further = stretch * half * margins**3 / (1 + margins**4)
    middle, half = value + skew, half + _WIDENING * np.abs(skew)
    return middle - half + np.minimum(further, 0), middle + half + np.maximum(further, 0)
