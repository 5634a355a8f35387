"""Views that train again and again: more trees, or less data. Both use the project's own split."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from recboot_gui.data.split import SplitRatings
from recboot_gui.errors import DataError
from recboot_gui.evaluation.bootstrap import Resamples
from recboot_gui.evaluation.comparing import Record
from recboot_gui.evaluation.lab import Lab
from recboot_gui.evaluation.options import FEWEST_USERS
from recboot_gui.evaluation.plan import scored_users
from recboot_gui.evaluation.results import Comparison, Sweep
from recboot_gui.evaluation.strategies import STRATEGIES, USUAL_QUESTIONS
from recboot_gui.parallel import start_workers
from recboot_gui.progress import Monitor
from recboot_gui.settings import Split

TREE_COUNTS = (1, 2, 3, 5, 10)
DATA_SHARES = (0.1, 0.25, 0.5, 1.0)

_BY_TREES = {
    "default-5": "Default",
    "paper-5": "Paper, weighted blend",
    "paper-5-mean": "Paper, plain mean",
    "greedy": "greedy, same length",
}
_BY_DATA = ("default-1", "paper-1", "greedy", "popularity", "none")


def sweep_trees(data: SplitRatings, comparison: Comparison, monitor: Monitor) -> Sweep:
    """Score each ensemble at the end of its interview, beside a fixed list of its full length."""
    panel = scored_users(data, comparison.options, comparison.unseen_only)
    draws = Resamples([panel], monitor).draws(panel)
    records = [
        Record(replace(STRATEGIES[name], label=label, about=label))
        for name, label in _BY_TREES.items()
    ]
    ends = np.cumsum((0, 1, *np.repeat(TREE_COUNTS, len(records))))
    parts = map(monitor.part, ends[:-1] / ends[-1], ends[1:] / ends[-1])
    with start_workers(None, monitor) as workers:
        lab = Lab(data, panel, comparison.options.k, workers, next(parts))
        for trees in TREE_COUNTS:
            for record in records:
                strategy = record.strategy
                if strategy.settings:
                    strategy = replace(strategy, settings=replace(strategy.settings, trees=trees))
                outcome = lab.run(strategy, [USUAL_QUESTIONS * trees], next(parts))
                record.add(outcome, lab.stats.popularity, draws, monitor)
    return Sweep(TREE_COUNTS, tuple(each.in_a_row() for each in records))


def sweep_data(data: SplitRatings, comparison: Comparison, monitor: Monitor) -> Sweep:
    """Train on ever more of the training users; each smaller set lies within the larger ones."""
    panel = scored_users(data, comparison.options, comparison.unseen_only)
    draws = Resamples([panel], monitor).draws(panel)
    training = data.training
    counts = {round(share * training.n_users) for share in DATA_SHARES}
    sizes = tuple(sorted(count for count in counts if count >= FEWEST_USERS))
    if len(sizes) < 2:
        raise DataError(
            f"{training.n_users} training users are too few to train on a part of them."
        )
    rank = np.random.default_rng(data.split.split_seed).permutation(training.n_users)
    records = [Record(STRATEGIES[name]) for name in _BY_DATA]
    ends = np.linspace(0, 1, len(sizes) * (len(records) + 1) + 1)
    parts = map(monitor.part, ends[:-1], ends[1:])
    with start_workers(None, monitor) as workers:
        for size in sizes:
            smaller = SplitRatings(training.of_users(rank < size), Split(holdout=0))
            lab = Lab(smaller, panel, comparison.options.k, workers, next(parts))
            for record in records:
                outcome = lab.run(record.strategy, [USUAL_QUESTIONS], next(parts))
                record.add(outcome, lab.stats.popularity, draws, monitor)
    return Sweep(sizes, tuple(each.in_a_row() for each in records))


SWEEPS: dict[str, Callable[[SplitRatings, Comparison, Monitor], Sweep]] = {
    "trees": sweep_trees,
    "data": sweep_data,
}
