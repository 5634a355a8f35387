"""Views that train again and again: more trees, or less data. Both use the project's own split."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.evaluation.bootstrap import Resamples
from recboot_gui.evaluation.comparing import Record
from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.lab import Groundwork, Lab
from recboot_gui.evaluation.options import FEWEST_USERS, MOST_QUESTIONS
from recboot_gui.evaluation.plan import scored_users
from recboot_gui.evaluation.results import Comparison, Sweep
from recboot_gui.evaluation.strategies import STRATEGIES, USUAL_QUESTIONS, Strategy
from recboot_gui.system.parallel import start_workers

TREE_COUNTS = (1, 2, 3, 5)
MOST_TREES = 10  # It costs more than all of those together, so it waits to be asked for.
DATA_SHARES = (0.1, 0.25, 0.5, 1.0)

_BY_TREES = {
    "default-5": "Default",
    "paper-5": "Paper, weighted blend",
    "paper-5-mean": "Paper, plain mean",
    "greedy": "greedy, same length",
}
_BY_DATA = ("default-1", "paper-1", "greedy", "popularity", "none")
_EMPTY = Sweep((), ())


class _Points:
    """Gathers each line's points, all on the comparison's users and resamples."""

    def __init__(self, data: SplitRatings, comparison: Comparison, monitor: Monitor) -> None:
        self.panel = scored_users(data, comparison.options, comparison.unseen_only)
        self.lines: dict[str, Curve] = {}
        self._draws = Resamples([self.panel], monitor).draws(self.panel)
        self._comparison = comparison

    def known(self, strategy: Strategy, questions: int) -> Curve | None:
        """Return a point that the comparison has scored already, with all the training users."""
        if self._comparison.splits > 1 or questions > MOST_QUESTIONS:
            return None
        alike = (
            each.name
            for each in STRATEGIES.values()
            if each.settings == strategy.settings and not each.borrows_answer_model
        )
        curve = self._comparison.curve(next(alike, "") if strategy.settings else strategy.name)
        return curve.only(questions) if curve else None

    def scored(self, lab: Lab, strategy: Strategy, questions: int, monitor: Monitor) -> Curve:
        record, outcome = Record(strategy), lab.run(strategy, [questions], monitor)
        record.add(outcome, lab.base.stats.popularity, self._draws, monitor)
        return record.pooled()

    def add(self, name: str, label: str, point: Curve) -> None:
        line = self.lines.get(name)
        first = replace(point, name=name, label=label, about=label, trees_end=0)
        self.lines[name] = line.followed_by(point) if line else first


def sweep_trees(data: SplitRatings, comparison: Comparison, monitor: Monitor) -> Sweep:
    """Score each ensemble at the end of its interview, beside a fixed list of its full length.

    Where the comparison has this sweep already, return it with MOST_TREES added.
    """
    points, earlier = _Points(data, comparison, monitor), comparison.sweeps.get("trees", _EMPTY)
    points.lines = {each.name: each for each in earlier.curves}
    counts = (MOST_TREES,) if earlier.sizes else TREE_COUNTS
    ends = np.cumsum((0, 1, *np.repeat(counts, len(_BY_TREES))))
    parts = map(monitor.part, ends[:-1] / ends[-1], ends[1:] / ends[-1])
    with start_workers(None, monitor) as workers:
        base = Groundwork.of(data, workers, next(parts))
        lab = Lab(data, base, points.panel, comparison.options.k, workers)
        for trees in counts:
            for name, label in _BY_TREES.items():
                own, questions, part = STRATEGIES[name], USUAL_QUESTIONS * trees, next(parts)
                settings = own.settings and replace(own.settings, trees=trees)
                own = replace(own, label=label, settings=settings)
                point = points.known(own, questions) or points.scored(lab, own, questions, part)
                points.add(name, label, point)
    return Sweep(earlier.sizes + counts, tuple(points.lines.values()))


def sweep_data(data: SplitRatings, comparison: Comparison, monitor: Monitor) -> Sweep:
    """Train on ever more of the training users; each smaller set lies within the larger ones."""
    points, training = _Points(data, comparison, monitor), data.training
    counts = {round(share * training.n_users) for share in DATA_SHARES}
    sizes = tuple(sorted(count for count in counts if count >= FEWEST_USERS))
    if len(sizes) < 2:
        raise DataError(
            f"{training.n_users} training users are too few to train on a part of them."
        )
    rank = np.random.default_rng(data.split.split_seed).permutation(training.n_users)
    ends = np.linspace(0, 1, len(sizes) * (len(_BY_DATA) + 1) + 1)
    parts = map(monitor.part, ends[:-1], ends[1:])
    with start_workers(None, monitor) as workers:
        for size in sizes:
            smaller = SplitRatings(training.of_users(rank < size), Split(holdout=0))
            whole = size == training.n_users
            base = Groundwork.of(data if whole else smaller, workers, next(parts))
            lab = Lab(smaller, base, points.panel, comparison.options.k, workers)
            for name in _BY_DATA:
                own, part = STRATEGIES[name], next(parts)
                known = points.known(own, USUAL_QUESTIONS) if whole else None
                points.add(name, own.label, known or points.scored(lab, own, USUAL_QUESTIONS, part))
    return Sweep(sizes, tuple(points.lines.values()))


SWEEPS: dict[str, Callable[[SplitRatings, Comparison, Monitor], Sweep]] = {
    "trees": sweep_trees,
    "data": sweep_data,
}
