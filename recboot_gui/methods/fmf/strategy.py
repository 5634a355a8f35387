"""Functional matrix factorisation, after Zhou, Yang and Zha (SIGIR 2011).

A user's profile is a function of their answers, and that function is a tree. Fitting alternates
between growing the tree for given item factors and a ridge fit of the factors for a given tree.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.errors import DataError
from recboot_gui.core.limits import MAX_DEPTH
from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Ratings, Scale
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.data.split import HeldOut
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.node_stats import Walks
from recboot_gui.interview.policy import TreePolicy
from recboot_gui.interview.predictor import Forecast, Predictor, step_counts
from recboot_gui.methods.fmf.profiles import ProfileSearch
from recboot_gui.methods.latent.factors import Factors, RatingTable, bias_apart
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.methods.rivals import interviewer_for, tuning_split
from recboot_gui.questions.evidence import Evidence
from recboot_gui.system.parallel import Workers
from recboot_gui.trees.growing import Grower
from recboot_gui.trees.routing import membership
from recboot_gui.trees.search import Group
from recboot_gui.trees.tree import Tree

_SETTINGS = LatentSettings(depth=MAX_DEPTH, min_users=30, min_ratings=0, factors=8, pool_size=200)
# Searched at each fit. Without validation users, the first of each is taken.
_SHRINKS = (2000.0, 500.0, 8000.0)
_RIDGES = (100.0, 20.0)
_MOST_ROUNDS = 4


@dataclass(frozen=True, eq=False)
class NodeProfiles(Predictor):
    variety = 0

    scale: Scale
    global_mean: float
    tree: Tree
    profiles: Floats  # float32 (nodes, factors + 1)
    factors: Factors

    def forecast(self, evidence: Evidence, steps: Sequence[int] | None = None) -> "_Rows":
        counts = step_counts(evidence, steps).tolist()
        nodes = [self.tree.walk(evidence.first(count).answers) for count in counts]
        return _Rows(self, self.profiles[nodes])

    def forecast_each(self, items: Ints, answers: Ints) -> "_Rows":
        given = map(dict, map(zip, items.tolist(), answers.tolist()))
        return _Rows(self, self.profiles[list(map(self.tree.walk, given))])


@dataclass(frozen=True, eq=False)
class _Rows(Forecast):
    model: NodeProfiles
    profiles: Floats

    def ratings(self, items: Ints) -> Floats:
        return self.ranking()[:, items].clip(self.model.scale.low, self.model.scale.high)

    def ranking(self, distinctiveness: float | None = None) -> Floats:
        factors = self.model.factors
        ratings: Floats = factors.offsets + factors.spread * self.profiles @ factors.vectors.T
        return ratings


class FunctionalFactorisation:
    """It needs ratings."""

    def fit(self, training: Ratings, workers: Workers, monitor: Monitor) -> Interviewer:
        if not training.graded:
            raise DataError(f"fmf needs ratings, and {training.name} is a log.")
        shrink, ridge, rounds = _tuned(training, workers, monitor.part(0, 0.8))
        fits = Alternation(training, workers, monitor.part(0.8, 1)).rounds(shrink, ridge)
        model = next(islice(fits, rounds - 1, None))
        depth = max(int(model.tree.depth[-1]), 1)
        policy = TreePolicy((model.tree,), replace(_SETTINGS, depth=depth), None)
        return interviewer_for(training, policy, model)


class Alternation:
    """It starts from the item factors of a plain factorisation."""

    def __init__(self, training: Ratings, workers: Workers, monitor: Monitor) -> None:
        self._training, self._workers = training, workers
        self._mean = float(training.values.mean(dtype=float))
        self._start = Factors.fit(training, self._mean, _SETTINGS, workers, monitor)
        self._values = (training.values - np.float32(self._mean)) / np.float32(self._start.spread)
        raters = np.bincount(training.items, minlength=training.n_items)
        self._pool = np.zeros(training.n_items, dtype=bool)
        self._pool[np.argsort(-raters, kind="stable")[: _SETTINGS.pool_size]] = True
        self._answers = SparseRows.of_answers(training).of_items(np.flatnonzero(self._pool))

    def rounds(self, shrink: float, ridge: float) -> Iterator[NodeProfiles]:
        """Yield the model after each round, without end."""
        training, workers, spread = self._training, self._workers, self._start.spread
        table = RatingTable(training, self._values, replace(_SETTINGS, factor_ridge=ridge), workers)
        vectors, bias = self._start.vectors, (self._start.offsets - self._mean) / spread
        while True:
            sums = table.sums(vectors, bias, by_user=True)
            search = ProfileSearch(self._pool, self._answers, *sums, shrink)
            tree = deque(Grower(training, _SETTINGS, search, 0, (), workers).levels(), 1).pop()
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
    if not (split := tuning_split(training)):
        return *grid[0], 1
    start, *parts = monitor.shared([1] * (1 + len(grid)))
    alternation = Alternation(split[0], workers, start)

    def best(place: int) -> tuple[float, int, int]:
        errors = [np.inf]
        for model in islice(alternation.rounds(*grid[place]), _MOST_ROUNDS):
            parts[place].report("Tuning on validation users", len(errors) / _MOST_ROUNDS)
            if (error := _error(model, split[1], workers)) >= errors[-1]:
                break
            errors.append(error)
        return errors[-1], place, len(errors) - 1

    _, place, rounds = min(workers.map(best, range(len(grid))))
    return *grid[place], rounds


def _error(model: NodeProfiles, people: HeldOut, workers: Workers) -> float:
    """Return the squared error, summed over interviews of every length."""
    by_length = Walks.of(model.tree, model, people, workers).sums.sum(axis=0)
    return float(np.pad(by_length, (0, MAX_DEPTH + 1 - len(by_length)), "edge").sum())
