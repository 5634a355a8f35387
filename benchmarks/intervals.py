"""How often the 95% RMSE intervals cover the truth, when real users are drawn again and again.

The truth is the figure for all users who were scored, and each trial draws some of them.
"""

import numpy as np
from measuring import Row

import recboot_gui as rb
from recboot_gui.core.intervals import bounds, jackknife, leave_one_out
from recboot_gui.data.ratings import Ratings

STRATEGIES = ["none", "latent-1", "greedy"]
CONTRASTS = {"a value": [0, 1, 0], "minus a rival": [0, 1, -1], "minus no interview": [-1, 1, 0]}
TRIALS = 4000


def run(ratings: Ratings) -> list[Row]:
    rows = []
    for name, data, seeds in (
        ("ml-1m", ratings, [0, 1]),
        ("the sample", rb.load_sample(), range(8)),
    ):
        users = rb.evaluate(data, STRATEGIES, questions=[15], seeds=seeds).per_user
        counts = users.scored[users.strategy == STRATEGIES[0]].to_numpy()
        squared = users.pivot(index="strategy", columns=["seed", "user"], values="mse")
        squared = squared.loc[STRATEGIES].to_numpy() * counts
        truths = np.sqrt(squared.sum(axis=1) / counts.sum())
        for size in (100, 168, 500):
            drawn = np.random.default_rng(0).integers(len(counts), size=(TRIALS, size))
            sums = leave_one_out(squared[:, drawn]), leave_one_out(counts[drawn])
            value, deviations, reach = jackknife(*sums, power=0.5)
            for what, weights in CONTRASTS.items():
                low, high = bounds(weights @ value, np.tensordot(weights, deviations, 1), reach)
                share = np.mean((low <= weights @ truths) & (weights @ truths <= high))
                work = f"Coverage on {size} users of {name}, {what}"
                rows.append((work, f"{share:.1%}", "93% to 97%", bool(0.93 <= share <= 0.97)))
    return rows
