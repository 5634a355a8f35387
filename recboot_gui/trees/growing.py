"""Growing one tree level by level: stopping rules and edits."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.data.ratings import Ratings
from recboot_gui.questions.opening import Opening
from recboot_gui.questions.question_set import QuestionSet
from recboot_gui.system.parallel import Workers
from recboot_gui.trees.edits import Edit, EditPlan, off_limits
from recboot_gui.trees.search import Choice, Group, SplitSearch
from recboot_gui.trees.settings import Settings
from recboot_gui.trees.small_groups import without_small_groups
from recboot_gui.trees.tree import Stop, Tree, path_of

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
        return cls(
            settings.depth, max(settings.min_users, LEAST_GROUP), min_ratings, settings.min_gain
        )

    def stop(self, depth: int, users: int, ratings: int) -> Stop | None:
        if depth >= self.depth:
            return Stop.DEPTH
        if users < self.min_users:
            return Stop.FEW_USERS
        return Stop.FEW_RATINGS if ratings < self.min_ratings else None


class _Decision(NamedTuple):
    question: QuestionSet | None = None
    gain: float = 0.0
    stop: int = Stop.SPLIT


class Grower:
    """Grows tree number `index` of a model."""

    def __init__(
        self,
        training: Ratings,
        settings: Settings,
        search: SplitSearch,
        index: int,
        edits: Sequence[Edit],
        originals: Ints,
        workers: Workers,
        earlier: Tree | None = None,
        opening: Opening | None = None,
    ) -> None:
        """`earlier` was grown alike but for its depth, so its searches need no repeating.

        `opening` is the root, if the interview has an opening screen.
        """
        self._earlier, self._page_size = earlier, settings.page_size
        self._training, self._search, self._workers = training, search, workers
        self._rules = Rules.of(settings, training.n_ratings)
        self._opening = opening
        self._plan = EditPlan(edits, index, opening)
        self._candidates: Bools = search.pool & ~off_limits(edits, originals)[: training.n_items]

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
            level, below = self._children(level, made)
            sizes += below
            yield _assemble(decisions + [_Decision(stop=Stop.GROWING)] * len(level), sizes)

    def _children(
        self, level: list[Group], made: list[_Decision]
    ) -> tuple[list[Group], list[tuple[int, int]]]:
        """Return the next level, and each of its nodes' numbers of users and ratings."""
        groups = []
        for group, (question, _, _) in zip(level, made, strict=True):
            if question:
                taken = question.divide(self._training, group.users)
                for branch in range(len(question.letters)):
                    groups.append(
                        Group((*group.route, (question, branch)), group.users[taken == branch])
                    )
        counts = self._training.user_counts
        return groups, [(len(each.users), int(counts[each.users].sum())) for each in groups]

    def _without_search(
        self, group: Group, users: int, ratings: int, old: Tree | None, redo: tuple[str, ...]
    ) -> _Decision | None:
        path, plan = path_of(group.route), self._plan
        if not path.startswith(redo) and (kept := _decided(old, path)):
            return kept
        if path in plan.pruned:
            return _Decision(stop=Stop.PRUNED)
        if not path and self._opening:
            return _Decision(self._opening)
        if path in plan.forced:
            choice = self._search.ask(
                group, plan.forced[path][: self._page_size], self._candidates, self._workers
            )
            return _Decision(plan.held.get(path, choice.question), choice.gain)
        pages = len(path) - bool(self._opening)
        first_page = self._opening and not pages  # Each group has one.
        exempt = first_page or (path in plan.grown and users >= LEAST_GROUP)
        stop = None if exempt else self._rules.stop(pages, users, ratings)
        if stop:
            return _Decision(stop=stop)
        earlier = _decided(self._earlier, path)
        return earlier if earlier and earlier.stop in (Stop.SPLIT, Stop.GAIN) else None

    def _searched(self, groups: list[Group]) -> list[_Decision]:
        decisions: list[_Decision] = []
        at_once = max(64, 8_000_000 // self._training.n_items)  # Bounds the scores held.
        for first in range(0, len(groups), at_once):
            batch = [
                replace(group, by_hand=True) if path_of(group.route) in self._plan.grown else group
                for group in groups[first : first + at_once]
            ]
            choices = self._search.split(batch, self._candidates, self._workers)
            decisions += map(self._decide, batch, choices)
        return decisions

    def _decide(self, group: Group, choice: Choice) -> _Decision:
        needed = 0 if group.by_hand else self._rules.min_gain
        if choice.question is None or choice.gain <= needed:
            return _Decision(gain=choice.gain, stop=Stop.GAIN)
        return _Decision(*choice)


def _decided(tree: Tree | None, path: str) -> _Decision | None:
    if not tree or (node := tree.find(path)) is None:
        return None
    return _Decision(tree.questions[node], tree.gain[node], tree.stop[node])


def _assemble(decisions: list[_Decision], sizes: list[tuple[int, int]]) -> Tree:
    questions, gain, stop = zip(*decisions, strict=True)
    users, ratings = np.array(sizes, np.int64).T.copy()
    tree = Tree(questions, np.array(gain, float), np.array(stop, np.int8), users, ratings)
    return without_small_groups(tree)
