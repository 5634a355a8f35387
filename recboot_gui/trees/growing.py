"""Growing one tree level by level: stopping rules, the choice among candidates, and edits."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recboot_gui.core.arrays import Bools
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.system.parallel import Workers
from recboot_gui.trees.edits import Edit, Plan, unbanned
from recboot_gui.trees.routing import divide
from recboot_gui.trees.search import Group, Scores, SplitSearch
from recboot_gui.trees.settings import Settings
from recboot_gui.trees.tree import NO_QUESTION, Stop, Tree, path_of

TIE = 1e-9
MIN_RATINGS_SHARE = 0.002


@dataclass(frozen=True)
class Rules:
    """The stopping rules in force."""

    depth: int
    min_users: int
    min_ratings: int
    min_gain: float

    @classmethod
    def of(cls, settings: Settings, training_ratings: int) -> "Rules":
        min_ratings = settings.min_ratings
        if min_ratings is None:
            min_ratings = int(MIN_RATINGS_SHARE * training_ratings)
        min_users = 2 if settings.preset == "paper" else settings.min_users
        return cls(settings.depth, min_users, min_ratings, settings.min_gain)

    def stop(self, depth: int, users: int, ratings: int) -> Stop | None:
        if depth >= self.depth:
            return Stop.DEPTH
        if users < self.min_users:
            return Stop.FEW_USERS
        return Stop.FEW_RATINGS if ratings < self.min_ratings else None


class _Decision(NamedTuple):
    question: int = NO_QUESTION
    gain: float = 0.0
    stop: int = Stop.SPLIT


def best_of(scores: Scores) -> int:
    """Return the place of the highest gain. Of near ties, the item first in the file wins."""
    return int(np.argmax(scores.gains >= scores.gains.max() * (1 - TIE)))


class Grower:
    """Grows tree number `index` of a model."""

    def __init__(
        self,
        training: Ratings,
        settings: Settings,
        search: SplitSearch,
        index: int,
        edits: Sequence[Edit],
        workers: Workers,
    ) -> None:
        self._training, self._settings, self._search = training, settings, search
        self._index, self._workers = index, workers
        self._rules = Rules.of(settings, training.n_ratings)
        self._plan = Plan(edits, index)
        self._candidates: Bools = search.pool & unbanned(edits, training.n_items)

    def levels(self, old: Tree | None = None, redo: Collection[str] = ()) -> Iterator[Tree]:
        """Yield the tree after each level. Given `old`, only nodes from the `redo` paths change."""
        decisions: list[_Decision] = []
        sizes = [(self._training.n_users, self._training.n_ratings)]
        level = [Group((), np.arange(self._training.n_users))]
        while level:
            known = [
                self._without_search(group, *size, old, tuple(redo))
                for group, size in zip(level, sizes[len(decisions) :], strict=True)
            ]
            open_groups = [group for group, each in zip(level, known, strict=True) if not each]
            searched = iter(self._searched(open_groups))
            made = [each or next(searched) for each in known]
            decisions += made
            level = [
                Group((*group.route, (decision.question, answer)), users)
                for group, decision in zip(level, made, strict=True)
                if decision.question != NO_QUESTION
                for answer, users in zip(
                    Answer, divide(self._training, group.users, decision.question), strict=True
                )
            ]
            sizes += [(len(g.users), self._training.user_counts[g.users].sum()) for g in level]
            yield _assemble(decisions + [_Decision(stop=Stop.GROWING)] * len(level), sizes)

    def _without_search(
        self, group: Group, users: int, ratings: int, old: Tree | None, redo: tuple[str, ...]
    ) -> _Decision | None:
        path = path_of(group.route)
        if old and not path.startswith(redo) and (node := old.find(path)) is not None:
            return _Decision(int(old.question[node]), old.gain[node], old.stop[node])
        if path in self._plan.pruned:
            return _Decision(stop=Stop.PRUNED)
        if path in self._plan.forced:
            only = np.arange(self._training.n_items) == self._plan.forced[path]
            (scores,) = self._search.score([group], only, self._workers)
            return _Decision(self._plan.forced[path], float(scores.gains.sum()))
        stop = None if path in self._plan.grown else self._rules.stop(len(path), users, ratings)
        return _Decision(stop=stop) if stop else None

    def _searched(self, groups: list[Group]) -> list[_Decision]:
        decisions: list[_Decision] = []
        at_once = max(64, 8_000_000 // self._training.n_items)  # Bounds the scores held.
        for first in range(0, len(groups), at_once):
            batch = groups[first : first + at_once]
            scores = self._search.score(batch, self._candidates, self._workers)
            decisions += map(self._choose, batch, scores)
        return decisions

    def _choose(self, group: Group, scores: Scores) -> _Decision:
        needed = 0 if path_of(group.route) in self._plan.grown else self._rules.min_gain
        top = float(scores.gains.max(initial=0))
        if top <= needed:
            return _Decision(gain=top, stop=Stop.GAIN)
        settings = self._settings
        if settings.preset == "paper" and settings.trees > 1:
            # Seeded by place, so regrowing a subtree repeats its draws.
            steps = [answer + 1 for _, answer in group.route]
            random = np.random.default_rng((settings.seed, self._index, *steps))
            odds = np.where(scores.gains > 0, (scores.gains / top) ** settings.greediness, 0)
            place = int(random.choice(len(odds), p=odds / odds.sum()))
        else:
            place = best_of(scores)
        return _Decision(int(scores.items[place]), float(scores.gains[place]))


def _assemble(decisions: list[_Decision], sizes: list[tuple[int, int]]) -> Tree:
    question, gain, stop = zip(*decisions, strict=True)
    users, ratings = np.array(sizes, np.int64).T.copy()
    return Tree(
        np.array(question, np.int32), np.array(gain, float), np.array(stop, np.int8), users, ratings
    )
