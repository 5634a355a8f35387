"""Functional matrix factorisation, after Zhou, Yang and Zha (SIGIR 2011).

A user's profile is a function of their answers, and that function is a tree. Fitting alternates
between growing the tree for given item factors and a ridge fit of the factors for a given tree.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.core.limits import MAX_DEPTH
from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Ratings, Scale
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.data.split import HeldOut
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.node_stats import PathScores
from recboot_gui.interview.policy import TreePolicy
from recboot_gui.interview.predictor import Items, Predictions, Predictor
from recboot_gui.methods.fmf.profiles import ProfileSearch
from recboot_gui.methods.shared.factorization import (
    Factors,
    FactorSettings,
    RatingTable,
    bias_apart,
)
from recboot_gui.methods.shared.validation import validation_folds
from recboot_gui.questions.evidence import EvidenceBatch
from recboot_gui.system.parallel import Workers
from recboot_gui.trees.growing import Grower
from recboot_gui.trees.routing import membership
from recboot_gui.trees.search import Group
from recboot_gui.trees.settings import Settings
from recboot_gui.trees.tree import Tree

_POOL_SIZE = 200
_FACTORS = FactorSettings(factors=8)
# Searched at each fit. Without validation users, the first of each is taken.
_SHRINKS = (2000.0, 500.0, 8000.0)
_RIDGES = (100.0, 20.0)
_MOST_ROUNDS = 4


class _Growth(Settings):
    min_users = 30


@dataclass(frozen=True, eq=False)
class NodeProfiles(Predictor):
    scale: Scale
    global_mean: float
    tree: Tree
    profiles: Floats  # float32 (nodes, factors + 1)
    factors: Factors

    def predict(self, said: EvidenceBatch) -> "_ProfileRatings":
        return _ProfileRatings(self, self.profiles[self.tree.walk_all(said)])

    def interviewer(self, ratings: Ratings) -> Interviewer:
        policy = TreePolicy((self.tree,), int(self.tree.depth[-1]))
        return Interviewer.plain(ratings.catalogue, policy, self)


@dataclass(frozen=True, eq=False)
class _ProfileRatings(Predictions):
    model: NodeProfiles
    profiles: Floats

    def ratings(self, items: Items) -> Floats:
        return self.scores(items, 0).clip(self.model.scale.low, self.model.scale.high)

    def scores(self, items: Items, distinctiveness: float) -> Floats:
        factors = self.model.factors
        movement = factors.spread * self.profiles @ factors.vectors[items].T
        ratings: Floats = factors.offsets[items] + movement
        return ratings


def fit_fmf(training: Ratings, workers: Workers, monitor: Monitor) -> Interviewer:
    """It needs ratings."""
    shrink, ridge, rounds = _tuned(training, workers, monitor.part(0, 0.8))
    fits = Alternation(training, workers, monitor.part(0.8, 1)).rounds(shrink, ridge)
    return next(islice(fits, rounds - 1, None)).interviewer(training)


class Alternation:
    """It starts from the item factors of a plain factorisation."""

    def __init__(self, training: Ratings, workers: Workers, monitor: Monitor) -> None:
        self._training, self._workers = training, workers
        self._mean = float(training.values.mean(dtype=float))
        self._start = Factors.fit(training, self._mean, _FACTORS, workers, monitor)
        self._values = (training.values - np.float32(self._mean)) / np.float32(self._start.spread)
        raters = np.bincount(training.items, minlength=training.n_items)
        self._pool = np.zeros(training.n_items, dtype=bool)
        self._pool[np.argsort(-raters, kind="stable")[:_POOL_SIZE]] = True
        self._answers = SparseRows.of_answers(training).of_items(np.flatnonzero(self._pool))

    def rounds(self, shrink: float, ridge: float) -> Iterator[NodeProfiles]:
        """Yield the model after each round, without end."""
        training, workers, spread = self._training, self._workers, self._start.spread
        table = RatingTable(training, self._values, replace(_FACTORS, factor_ridge=ridge), workers)
        vectors, bias = self._start.vectors, (self._start.offsets - self._mean) / spread
        growth = _Growth(depth=MAX_DEPTH, min_ratings=0)
        while True:
            sums = table.sums(vectors, bias, by_user=True)
            search = ProfileSearch(self._pool, self._answers, *sums, shrink)
            tree = deque(
                Grower(
                    training, growth, search, 0, (), np.arange(training.n_items), workers
                ).levels(),
                1,
            ).pop()
            members = membership(tree, training)
            groups = (Group(tree.route(node), members.users(node)) for node in range(len(tree)))
            profiles = np.array(list(map(search.profile, groups)), np.float32)
            solved = table.solve(*bias_apart(profiles[members.leaves]), by_user=False)
            vectors, bias = bias_apart(solved)
            factors = Factors(spread, self._mean + spread * bias, vectors)
            yield NodeProfiles(training.scale, self._mean, tree, profiles, factors)


def _tuned(training: Ratings, workers: Workers, monitor: Monitor) -> tuple[float, float, int]:
    """Return the shrinkage, the item ridge and the rounds that serve validation users best."""
    grid = list(product(_SHRINKS, _RIDGES))
    if not (folds := validation_folds(training, seed=0, most=1)):
        return *grid[0], 1
    start, *parts = monitor.shared([1] * (1 + len(grid)))
    alternation = Alternation(folds[0].fitted, workers, start)

    def best(place: int) -> tuple[float, int, int]:
        errors = [np.inf]
        for model in islice(alternation.rounds(*grid[place]), _MOST_ROUNDS):
            parts[place].report("Tuning on validation users", len(errors) / _MOST_ROUNDS)
            if (error := _error(model, folds[0].people, workers)) >= errors[-1]:
                break
            errors.append(error)
        return errors[-1], place, len(errors) - 1

    _, place, rounds = min(workers.map(best, range(len(grid))))
    return *grid[place], rounds


def _error(model: NodeProfiles, people: HeldOut, workers: Workers) -> float:
    """Return the squared error, summed over interviews of every length."""
    interviewer = model.interviewer(people.known)
    by_length = PathScores.of(model.tree, interviewer, people, workers).sums.sum(axis=0)
    return float(np.pad(by_length, (0, MAX_DEPTH + 1 - len(by_length)), "edge").sum())
