"""The paper's exhaustive search: estimate every gain fast, then redo the contenders exactly."""

import copy
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from operator import call

import numpy as np

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.data.ratings import Ratings
from recboot_gui.methods.paper import kernels
from recboot_gui.methods.paper.node_table import node_table
from recboot_gui.methods.paper.settings import PaperSettings
from recboot_gui.system.parallel import Workers, spans
from recboot_gui.system.simd import LANES
from recboot_gui.trees.search import Group, Scores, SplitSearch
from recboot_gui.trees.tree import Tree, items_on

_BATCH_RATINGS = 4_000_000  # Tables for about this many ratings are alive at once.
_SHARED_FROM = 60_000  # Ratings from which a node's search is shared among the workers.
_TASK_RATINGS = 2_000_000  # A task visits about this many, in a few milliseconds.
_MOST_SPARSE_TASKS = 200
_BLOCK_USERS = 1500  # Their strip fits in a second-level cache.
_DENSE_FROM = 0.035  # Share of a column that must be filled for dense additions to be faster.
_FLOAT32_ERROR = 1e-3  # Relative; far above what the estimate's own arithmetic can lose.
_ROUNDING_NOISE = 1e-13  # A gain below this share of Σ x² is zero.


class PaperSearch(SplitSearch):
    def __init__(self, training: Ratings, pool: Bools, settings: PaperSettings) -> None:
        self.pool, self._training, self._settings = pool, training, settings
        self._index, bias_weight = 0, settings.bias_weight
        sums = np.add.reduceat(training.values, training.starts[:-1], dtype=np.float64)
        mean = sums.sum() / training.n_ratings
        self._bias = (sums + bias_weight * mean) / (training.user_counts + bias_weight)

    def after(self, tree: Tree, workers: Workers) -> "PaperSearch":
        following = copy.copy(self)
        following._index += 1
        return following

    def pick(self, group: Group, scores: Scores) -> int:
        """Several trees draw their questions. Seeded by place, regrowing repeats the draws."""
        settings, gains = self._settings, scores.gains
        if settings.trees == 1:
            return scores.best
        steps = [answer + 1 for _, answer in group.route]
        random = np.random.default_rng((settings.seed, self._index, *steps))
        odds = np.where(gains > 0, (gains / gains.max()) ** settings.greediness, 0)
        return int(random.choice(len(odds), p=odds / odds.sum()))

    def score(self, groups: Sequence[Group], candidates: Bools, workers: Workers) -> list[Scores]:
        def begin(place: int) -> Scores | _Node:
            """Finish a small node at once, while its table is in cache."""
            node = _Node(self._training, self._bias, groups[place], candidates)
            if sizes[place] >= _SHARED_FROM:
                return node
            return node.scores(sum(task() for task in node.tasks))

        sizes = np.array([self._training.user_counts[group.users].sum() for group in groups])
        largest_first = np.argsort(-sizes, kind="stable")
        scores: dict[int, Scores] = {}
        for first, stop in spans(sizes[largest_first], _BATCH_RATINGS):
            batch = largest_first[first:stop].tolist()
            begun = dict(zip(batch, workers.map(begin, batch), strict=True))
            nodes = {k: each for k, each in begun.items() if isinstance(each, _Node)}
            scores |= {k: each for k, each in begun.items() if isinstance(each, Scores)}
            scores |= zip(nodes, _finish(list(nodes.values()), workers), strict=True)
        return [scores[k] for k in range(len(groups))]


def _finish(nodes: list["_Node"], workers: Workers) -> list[Scores]:
    parts = iter(workers.map(call, [task for node in nodes for task in node.tasks]))
    estimates = [(node, sum(islice(parts, len(node.tasks)))) for node in nodes]
    return workers.map(lambda pair: pair[0].scores(pair[1]), estimates)


class _Node:
    """The results of its `tasks` add up to an estimate of each candidate's gain."""

    def __init__(self, training: Ratings, bias: Floats, group: Group, candidates: Bools) -> None:
        users, competing = group.users, candidates.copy()
        competing[items_on(group.route)] = False
        rows = (training.starts, training.items, training.values)
        like_from = np.float32(training.scale.like_from)
        self._source = (*rows, bias, users)
        self._table = table = node_table(
            *rows, like_from, bias, users, competing, _DENSE_FROM, _BLOCK_USERS
        )

        ratings, dense, count = len(table.raters), len(table.dense), len(table.candidates)
        width = LANES * max(_TASK_RATINGS // max(ratings, 1), 1)
        self.tasks: list[Callable[[], Floats]] = [
            partial(kernels.dense_gains, table, first, min(first + width, dense))
            for first in range(0, dense, width)
        ]
        if len(table.sparse_totals):
            row = 1 + len(table.row_steps) // len(users)
            length = max(count // min(1 + ratings * row // _TASK_RATINGS, _MOST_SPARSE_TASKS), 1)
            self.tasks += [
                partial(kernels.sparse_gains, table, first, min(first + length, count))
                for first in range(0, count, length)
            ]

    def scores(self, estimates: Floats | int) -> Scores:
        table = self._table
        gains = np.zeros(len(table.candidates)) + estimates * table.step**2
        # √gain is the length of a projection of the deviations, and rounding moved each of
        # them by at most half a step: that bounds how far any estimate is off.
        roots = np.sqrt(gains)
        best = roots.max(initial=0)
        error = len(table.raters) ** 0.5 * table.step / 2 + _FLOAT32_ERROR * best
        for candidate in np.flatnonzero(roots >= best - 2 * error):
            gains[candidate] = kernels.exact_gain(*self._source, table, table.candidates[candidate])
        gains[gains <= _ROUNDING_NOISE * table.squares] = 0
        return Scores(table.items, gains[table.twin])
