"""Measuring the nodes of a model, and choosing the users to measure them on."""

from collections.abc import Collection
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import HeldOut, Role, SplitRatings, hold_out
from recboot_gui.interview.model import Model
from recboot_gui.interview.node_stats import NodeStats, measure
from recboot_gui.system.parallel import Workers
from recboot_gui.trees.settings import Settings

_MOST_CELLS = 100_000_000  # Users × items, where each user needs a prediction of their own.
_FEWEST_USERS = 1000
_MOST_TRAINED = 2000  # Of such users. Their score only serves to show a gap to the held-out one.

_SAMPLED: WeakKeyDictionary[SplitRatings, tuple[HeldOut, HeldOut]] = WeakKeyDictionary()


def measured(
    model: Model,
    data: SplitRatings,
    indices: Collection[int],
    workers: Workers,
    monitor: Monitor = SILENT,
) -> Model:
    """Return the model with new statistics for the trees at these indices."""
    people, parts = panels(data, model.settings), monitor.shared([1] * len(model.trees))

    def of_tree(index: int) -> NodeStats:
        if index not in indices:
            return model.stats[index]
        stats = measure(model.trees[index], model.interviewer_of(index), *people, workers)
        parts[index].report("Measuring the nodes", 1)
        return stats

    return replace(model, stats=tuple(workers.map(of_tree, range(len(model.trees)))))


def panels(data: SplitRatings, settings: Settings) -> tuple[HeldOut, HeldOut]:
    """Return the training and the validation users; past a size, random samples of them."""
    ratings, seed = data.ratings, data.split.split_seed
    most = max(_MOST_CELLS // ratings.n_items, _FEWEST_USERS)
    if (ratings.graded and not settings.has_opening) or ratings.n_users <= min(most, _MOST_TRAINED):
        return _scored_on_all(data.training), data.validation
    if data not in _SAMPLED:
        trained, held = np.zeros((2, ratings.n_users), dtype=bool)
        shuffled = np.random.default_rng(seed).permutation(ratings.n_users)
        trained[shuffled[data.roles[shuffled] == Role.TRAINING][: min(most, _MOST_TRAINED)]] = True
        held[shuffled[data.roles[shuffled] == Role.VALIDATION][:most]] = True
        validation = data.validation if ratings.n_users <= most else hold_out(ratings, held, seed)
        _SAMPLED[data] = _scored_on_all(ratings.of_users(trained)), validation
    return _SAMPLED[data]


def _scored_on_all(users: Ratings) -> HeldOut:
    """Training users answer from all their ratings, and are scored on them all too."""
    return (
        HeldOut(users, users) if users.graded else hold_out(users, np.ones(users.n_users, bool), 0)
    )
