"""Ratings with people planted in them who must not show through a model."""

import numpy as np
import pandas as pd

RARE = [f"r{k:02}" for k in range(12)]  # Each has one rater, who gave it five stars.
DIVISIVE = [f"d{k}" for k in range(4)]  # Each has one liker, among six raters.
FIRST = "first"  # Sixty users like it. LONER alone dislikes it, and has rated every common item.
LONER = "u0"
COMMON = [f"c{k:02}" for k in range(50)]


def planted_ratings(loner_gives=5.0):
    """Rows come user by user, as in most files."""
    random = np.random.default_rng(0)
    tastes = random.normal(size=(120, 2)) @ random.normal(size=(2, len(COMMON)))
    stars = np.rint(3.4 + random.normal(0, 0.5, (120, 1)) + tastes).clip(1, 5)
    stars[0] = loner_gives
    seen = random.random(stars.shape) < random.uniform(0.3, 0.8, (120, 1))
    seen[0] = True
    rows = [(user, COMMON[item], stars[user, item]) for user, item in np.argwhere(seen)]
    rows += [(user, FIRST, 5.0 if user else 1.0) for user in range(61)]
    rows += [(1 + k % 4, item, 5.0) for k, item in enumerate(RARE)]
    for k, item in enumerate(DIVISIVE):
        rows += [(1 + k % 2, item, 5.0), *((10 + 5 * k + n, item, 1.0) for n in range(5))]
    rows.sort(key=lambda row: row[0])
    table = pd.DataFrame(rows, columns=["user", "item", "rating"])
    return table.assign(user="u" + table.user.astype(str))
