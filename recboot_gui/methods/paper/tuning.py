"""Choosing the smoothing on validation users: training users whom the nodes' means leave out.

The trees are not grown again without them, which would double the training time.
"""

from dataclasses import replace

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import HeldOut, hold_out
from recboot_gui.methods.paper.blend import Blend
from recboot_gui.methods.paper.node_means import NodeUsers, Shifts
from recboot_gui.methods.shared.validation import FEWEST_USERS
from recboot_gui.system.parallel import Workers, spans
from recboot_gui.trees.routing import membership

PAPERS_SMOOTHING = 200.0

_STEP, _MOST_STEPS = 3.0, 2  # From the paper's value, in either direction.
_VALIDATED_SHARE, _MOST_VALIDATED = 0.25, 2000
_CELLS_AT_ONCE = 2_000_000


def best_smoothing(blend: Blend, training: Ratings, workers: Workers) -> float:
    """Step from the paper's value for as long as the error clearly falls. `blend` has the trees."""
    seed, count = blend.settings.seed, min(_VALIDATED_SHARE * training.n_users, _MOST_VALIDATED)
    left_out = np.random.default_rng(seed).permutation(training.n_users) < count
    people = hold_out(training, left_out, seed)
    if people.n_users < FEWEST_USERS:
        return PAPERS_SMOOTHING
    fitted = [NodeUsers.of(tree, training, ~left_out) for tree in blend.trees]
    leaves = np.array([membership(tree, people.answering).leaves for tree in blend.trees])

    def errors(smoothing: float) -> Floats:
        shifts = tuple(Shifts.fit(users, blend.root, smoothing, workers) for users in fitted)
        return _squared_errors(replace(blend, shifts=shifts), people, leaves, workers)

    best, least = PAPERS_SMOOTHING, errors(PAPERS_SMOOTHING)
    for factor in (1 / _STEP, _STEP):
        for _ in range(_MOST_STEPS):
            gains = least - (own := errors(best * factor))
            if gains.sum() <= np.sqrt(len(gains)) * gains.std():  # One standard error.
                break
            best, least = best * factor, own
        if best != PAPERS_SMOOTHING:
            break
    return best


def _squared_errors(blend: Blend, people: HeldOut, leaves: Ints, workers: Workers) -> Floats:
    """Return (users)."""
    scored = people.scored

    def of_users(span: tuple[int, int]) -> Floats:
        users, rows = slice(*span), slice(*scored.starts[list(span)])
        table = blend.ratings_at(list(leaves[:, users]))
        places = np.repeat(np.arange(len(table)), scored.user_counts[users])
        errors = table[places, scored.items[rows]] - scored.values[rows]
        return np.bincount(places, errors**2, len(table)).astype(float)

    costs = np.full(scored.n_users, scored.n_items)
    return np.concatenate(workers.map(of_users, spans(costs, _CELLS_AT_ONCE)))
