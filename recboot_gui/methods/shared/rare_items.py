"""What stands in for the mean rating of an item with fewer than LEAST_GROUP raters.

The other items' means are corrected for who rated them. For a rare item, that correction would be
its raters' own, and would link it with the other items that they rated.
"""

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.data.item_stats import item_means
from recboot_gui.data.ratings import Ratings, Scale


def plain_means(training: Ratings, damping: float) -> Floats:
    """Return (items): each mean, pulled toward that of all the rare items' ratings."""
    everyone, means = item_means(training, 0)
    raters = np.bincount(training.items, minlength=training.n_items)
    weights = raters * (raters < LEAST_GROUP)
    usual = (weights @ means + damping * everyone) / (weights.sum() + damping or 1)
    pulled: Floats = usual + (means - usual) * raters / np.maximum(raters + damping, 1)
    return np.where(raters > 0, pulled, everyone)


def means_from_likes(liked: Floats, scale: Scale) -> Floats:
    """Estimate means from shares of likes, for a model from a file that holds no plain means."""
    like, dislike = (scale.like_from + scale.high) / 2, (scale.low + scale.like_from) / 2
    return dislike + liked * (like - dislike)
