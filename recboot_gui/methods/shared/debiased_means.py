"""Item means, corrected for how generous each item's raters happen to be.

A mean is the item's own merit plus its raters' bias. The bias is pulled toward what is usual for
items about as well known; the merit toward what is usual for those with a similar audience too.
"""

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.data.item_stats import item_means
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.system.parallel import Workers

_RATER_BIAS_DAMPING = 30
_HALF_RELIABLE_RATERS = 5
_AUDIENCE_DAMPING = 2
_AUDIENCE_RIDGE = 300


def debiased_means(
    training: Ratings,
    answers: SparseRows,
    user_bias: Floats,
    user_patterns: Floats,
    smoothing: float,
    workers: Workers,
) -> Floats:
    """An item that nobody rated gets the global mean."""
    global_mean, means = item_means(training, 0)
    habits = user_patterns / np.sqrt(training.user_counts, dtype=np.float32)[:, None]
    sums = answers.transposed_times(np.column_stack((user_bias**0, user_bias, habits)), workers)
    rated = sums[0::2, 0] + sums[1::2, 0] > 0
    sums = (sums[0::2] + sums[1::2])[rated].astype(float)
    raters, bias = sums[:, 0], sums[:, 1]

    audience = sums[:, 2:] / (raters + _AUDIENCE_DAMPING)[:, None]
    audience -= audience.mean(axis=0)
    audience /= max(audience.std(), 1e-9)
    merit = _pulled(means[rated] * raters - bias, raters, audience, smoothing)
    means[rated] = merit + _pulled(bias, raters, audience[:, :0], _RATER_BIAS_DAMPING)
    return np.where(rated, means, global_mean)


def _pulled(totals: Floats, raters: Floats, audience: Floats, damping: float) -> Floats:
    """Pull each mean toward a regression of all the means on fame and audience."""
    traits = np.column_stack((raters**0, np.log1p(raters), audience))
    weighted = traits.T * (raters / (raters + _HALF_RELIABLE_RATERS))
    ridge = np.diag([0, 0] + [_AUDIENCE_RIDGE] * audience.shape[1])
    slopes = np.linalg.lstsq(weighted @ traits + ridge, weighted @ (totals / raters))[0]
    pulled: Floats = (totals + damping * traits @ slopes) / (raters + damping)
    return pulled
