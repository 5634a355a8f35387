"""The paper's exhaustive search: estimate every gain fast, then redo the contenders exactly."""

import copy
from collections.abc import Sequence

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.methods.paper import kernels
from recboot_gui.methods.paper.settings import PaperSettings
from recboot_gui.system.parallel import Workers, spans
from recboot_gui.trees.search import Group, Scores, SplitSearch
from recboot_gui.trees.tree import Tree, items_on

_CHUNK_WORK = 12_000_000  # Updates in one task: a few milliseconds.
_LARGE_CHUNK_WORK = 150_000_000  # The most in a task whose candidates share rows.
_CACHED_WORDS = 4_000_000  # A table up to this size needs no blocks.
_BLOCK_WORDS = 1_000_000
_ABREAST_COLUMNS = 300_000  # Columns summed at once, over all the candidates that share a block.
_BATCH_RATINGS = 4_000_000  # Tables for about this many ratings are alive at once.
_DENSE_FROM = 0.08  # Share of a column that must be filled for dense additions to be faster.
_HEAD_WORDS = 64_000_000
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
        def begin(group: Group) -> Scores | _NodeTable:
            """Finish a small node at once, while its table is in cache."""
            table = _NodeTable(self._training, self._bias, group, candidates)
            if len(table.chunks) > 2:
                return table
            return table.scores([table.estimate(chunk) for chunk in table.chunks])

        sizes = np.array([self._training.user_counts[group.users].sum() for group in groups])
        largest_first = np.argsort(-sizes, kind="stable")
        scores: dict[int, Scores] = {}
        for first, stop in spans(sizes[largest_first], _BATCH_RATINGS):
            batch = largest_first[first:stop].tolist()
            begun = dict(zip(batch, workers.map(begin, [groups[k] for k in batch]), strict=True))
            tables = {k: each for k, each in begun.items() if isinstance(each, _NodeTable)}
            scores |= {k: each for k, each in begun.items() if isinstance(each, Scores)}
            scores |= zip(tables, _finish(list(tables.values()), workers), strict=True)
        return [scores[k] for k in range(len(groups))]


def _finish(tables: list["_NodeTable"], workers: Workers) -> list[Scores]:
    """Share the candidates of large nodes among the workers."""
    tasks = [(table, chunk) for table in tables for chunk in table.chunks]
    estimates = iter(workers.map(lambda task: task[0].estimate(task[1]), tasks))
    by_table = [(table, [next(estimates) for _ in table.chunks]) for table in tables]
    return workers.map(lambda pair: pair[0].scores(pair[1]), by_table)


class _NodeTable:
    """One node's ratings, renumbered so that its search never scans the whole catalogue."""

    def __init__(self, training: Ratings, bias: Floats, group: Group, candidates: Bools) -> None:
        users = group.users
        if group.copies is not None:
            users = np.repeat(users, group.copies[users])
        self._rows = (training.starts, training.items, training.values)
        self._bias, self._users = bias, users
        source = (*self._rows, np.float32(training.scale.like_from), bias, users)

        count = training.n_items
        self._rater_starts = np.zeros(2 * count + 1, np.int64)
        answers, sums = self._rater_starts[1:], np.zeros(count)
        work, signatures = np.zeros(count, np.int64), np.zeros(count, np.uint64)
        self._squares, largest = kernels.tally(*source, answers, sums, work, signatures)
        self._totals = answers[0::2] + answers[1::2]
        self._means: Floats = sums / np.maximum(self._totals, 1)
        np.cumsum(answers, out=answers)
        self._n_ratings = int(answers[-1])
        self._step = max(2 * largest, 1e-30) / kernels.LARGEST_STEP

        column_of, dense = self._lay_out_columns(work)
        self._table: tuple[Ints, Ints, Ints, Ints, Ints] = (
            np.zeros((len(users), dense + 1), np.int32),
            np.zeros(len(users) + 1, np.int64),
            np.empty(self._n_ratings + 1, np.uint32),
            np.empty(self._n_ratings + 1, np.int32),
            np.empty(self._n_ratings, np.uint32),
        )
        kernels.pack(*source, self._means, self._step, column_of, self._rater_starts, *self._table)

        competing = candidates & (self._totals > 0)
        competing[items_on(group.route)] = False
        self._items = np.flatnonzero(competing)
        # In small nodes many items divide the users identically: one stands for them all.
        _, firsts, self._twin = np.unique(
            signatures[self._items], return_index=True, return_inverse=True
        )
        self._distinct = self._items[firsts]
        self._plan_passes(work[self._distinct] + len(self._column_totals))

    def _plan_passes(self, costs: Ints) -> None:
        """Past the cache, fetching rows costs more than adding them, so candidates share them."""
        head, tail_starts = self._table[:2]
        words = head.size + 2 * int(tail_starts[-1])
        self._abreast, self._block, chunk_work = 1, max(len(head), 1), _CHUNK_WORK
        if words > _CACHED_WORDS:
            self._abreast = max(_ABREAST_COLUMNS // max(len(self._column_totals), 1), 1)
            self._block = max(len(head) * _BLOCK_WORDS // words, 1)
            chunk_work = min(max(int(costs.sum()) // 8, _CHUNK_WORK), _LARGE_CHUNK_WORK)
        self.chunks = spans(costs, chunk_work)

    def _lay_out_columns(self, work: Ints) -> tuple[Ints, int]:
        """Number the dense columns first. An item rated once can gain nothing and gets none."""
        shared = self._totals > 1
        is_dense = shared & (work > _DENSE_FROM * self._n_ratings)
        room = _HEAD_WORDS // max(len(self._users), 1)
        if np.count_nonzero(is_dense) > room:
            is_dense &= work > np.partition(work, -room - 1)[-room - 1]
        order = np.concatenate((np.flatnonzero(is_dense), np.flatnonzero(shared & ~is_dense)))
        column_of = np.full(len(work), len(order), np.int32)
        column_of[order] = np.arange(len(order))
        self._column_totals = self._totals[order].astype(np.float32)
        return column_of, int(np.count_nonzero(is_dense))

    def estimate(self, chunk: tuple[int, int]) -> Floats:
        candidates = self._distinct[slice(*chunk)]
        blocking = min(self._abreast, len(candidates)), self._block
        return kernels.estimate_gains(
            *self._table, self._rater_starts, self._column_totals, candidates, *blocking
        )

    def scores(self, estimates: list[Floats]) -> Scores:
        if not estimates:
            return Scores(self._items, np.empty(0))
        gains = np.concatenate(estimates) * self._step**2
        # √gain is the length of a projection of the deviations, and rounding moved each of
        # them by at most half a step: that bounds how far any estimate is off.
        roots = np.sqrt(gains)
        error = np.sqrt(self._n_ratings) * self._step / 2 + _FLOAT32_ERROR * roots.max()
        node = (*self._rows, self._bias, self._users, self._means, self._totals, self._table[-1])
        for contender in np.flatnonzero(roots >= roots.max() - 2 * error):
            item = self._distinct[contender]
            gains[contender] = kernels.exact_gain(*node, self._rater_starts, item)
        gains[gains <= _ROUNDING_NOISE * self._squares] = 0
        return Scores(self._items, gains[self._twin])
