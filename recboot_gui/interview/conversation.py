"""One person's answers, and what follows from them: questions, predictions, recommendations."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.core.errors import SettingError
from recboot_gui.core.settings import Spec
from recboot_gui.data.catalogue import as_id
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.predictor import Forecast
from recboot_gui.interview.ranking import NO_ITEM, top_items
from recboot_gui.trees.tree import Route

if TYPE_CHECKING:
    from recboot_gui.interview.model import Model

_COUNT = Spec("", "", kind=int)
_SHARE = Spec("", "", high=1, optional=True)
_BY_WORD = {answer.word: answer for answer in Answer}


@dataclass(frozen=True)
class Pick:
    """A recommended item, and the answer that lifted it most (None when none did)."""

    item: int
    rating: float
    because: tuple[int, Answer] | None


@dataclass(frozen=True)
class _State:
    answers: dict[int, Answer] = field(default_factory=dict)  # In the order first given.
    volunteered: frozenset[int] = frozenset()  # Answered without being asked.
    extra: int = 0
    page: tuple[int, ...] = ()


class Conversation:
    """An interview in item indices. `Interview` puts ids in front of it."""

    _state: _State
    _forecast: Forecast | None  # Made when first needed.

    def __init__(self, model: Model) -> None:
        self.model = model
        self._history: list[_State] = []
        self._enter(_State())

    @property
    def page(self) -> tuple[int, ...]:
        """The current page's unanswered questions; empty when finished."""
        return self._state.page

    @property
    def answers(self) -> dict[int, Answer]:
        return dict(self._state.answers)

    @property
    def volunteered(self) -> frozenset[int]:
        return self._state.volunteered

    @property
    def shown(self) -> int:
        """How many questions have been asked and answered."""
        return len(self._state.answers) - len(self._state.volunteered)

    @property
    def planned(self) -> int:
        """How many questions there will be in all; for the paper preset, at most."""
        if not self.page:
            return self.shown
        if self.model.follow_up:
            return self._budget(self._state)
        return self.shown + sum(
            max(self.model.settings.depth - int(tree.depth[node]), 1)
            for tree, node in zip(self.model.trees, self.nodes, strict=True)
            if not tree.is_leaf(node)
        )

    @property
    def nodes(self) -> list[int]:
        """The node reached in each tree."""
        return [tree.walk(self._state.answers) for tree in self.model.trees]

    @property
    def can_extend(self) -> bool:
        follow_up = self.model.follow_up
        return bool(follow_up and follow_up.questions([*self._state.answers, *self.page], 1))

    @property
    def can_go_back(self) -> bool:
        return bool(self._history)

    def answer(self, item: int, answer: Answer) -> None:
        """Record an answer about any item. Changing an earlier one keeps those given since."""
        state = self._state
        unasked = item not in state.page and item not in state.answers
        self._history.append(state)
        self._enter(
            replace(
                state,
                answers={**state.answers, item: answer},
                volunteered=state.volunteered | {item} if unasked else state.volunteered,
                page=tuple(other for other in state.page if other != item and item in state.page),
            )
        )

    def extend(self, count: int) -> None:
        if not self.model.follow_up:
            raise SettingError("Only the default preset can ask on past the end of its trees.")
        state = self._state
        behind = max(0, self.shown - self._budget(state))
        self._history.append(state)
        self._enter(replace(state, extra=state.extra + behind + count))

    def back(self) -> None:
        """Undo the last answer, change or extension, if there is one."""
        if self._history:
            self._state, self._forecast = self._history.pop(), None

    @property
    def forecast(self) -> Forecast:
        if self._forecast is None:
            self._forecast = self.model.predictor.forecast(self._route)
        return self._forecast

    def top(
        self,
        count: int,
        exclude: Iterable[int] = (),
        distinctiveness: float | None = None,
        genre: str | None = None,
    ) -> list[int]:
        allowed = self.model.in_years.copy()
        if genre is not None:
            allowed &= self.model.catalogue.in_genre(genre)
        known = [item for item, each in self._state.answers.items() if each is not Answer.UNKNOWN]
        allowed[[*known, *exclude]] = False
        scores = self.forecast.ranking(distinctiveness)
        if distinctiveness and (lean := self.model.genre_lean):
            scores *= np.exp(distinctiveness * lean.total(self._route))
        (top,) = top_items(scores, allowed, min(count, len(allowed)))
        return [item for item in top.tolist() if item != NO_ITEM]

    def explain(self, items: list[int], distinctiveness: float | None = None) -> list[Pick]:
        indices, answers = np.array(items, np.int64), self._route
        (ratings,) = self.forecast.ratings(indices)
        effects = self.forecast.ranking_effects(indices)
        if distinctiveness and (lean := self.model.genre_lean):
            # What each score would lose without both of an answer's terms.
            chances = self.forecast.ranking(0)[:, indices]
            leans = np.exp(distinctiveness * lean.effects(answers, indices))
            effects = chances - (chances - effects) / leans
        return [
            Pick(item, float(rating), answers[own.argmax()] if (own > 0).any() else None)
            for item, rating, own in zip(items, ratings, effects.T, strict=True)
        ]

    @property
    def _route(self) -> Route:
        return tuple(self._state.answers.items())

    def _enter(self, state: _State) -> None:
        self._state = state if state.page else replace(state, page=self._next_page(state))
        self._forecast = None

    def _next_page(self, state: _State) -> tuple[int, ...]:
        trees, follow_up = self.model.trees, self.model.follow_up
        waiting = (int(tree.question[tree.walk(state.answers)]) for tree in trees)
        page = [item for item in dict.fromkeys(waiting) if item >= 0]
        if not follow_up:
            return tuple(page)
        left = max(0, self._budget(state) - len(state.answers) + len(state.volunteered))
        return tuple(page[:left] or follow_up.questions(state.answers, min(left, len(trees))))

    def _budget(self, state: _State) -> int:
        """Count the full depth for each tree, and more where a leaf was grown past it."""
        reached = ((tree, tree.walk(state.answers)) for tree in self.model.trees)
        return state.extra + sum(
            max(self.model.settings.depth, int(tree.depth[node]) + (not tree.is_leaf(node)))
            for tree, node in reached
        )


class Interview:
    """Items are named by their ids, as written in the ratings file."""

    def __init__(self, model: Model) -> None:
        self._conversation = Conversation(model)
        self._catalogue = model.catalogue

    @property
    def questions(self) -> list[str]:
        """The unanswered items on the current page; empty when finished."""
        return [self._catalogue.ids[item] for item in self._conversation.page]

    def answer(self, item: str, answer: str) -> None:
        """Answer "like", "dislike" or "unknown" about any item, asked or not, in any order."""
        if not isinstance(answer, str) or answer not in _BY_WORD:
            raise SettingError(f"An answer is like, dislike or unknown, not {answer!r}.")
        self._conversation.answer(self._catalogue.index(as_id(item)), _BY_WORD[answer])

    def extend(self, count: int) -> None:
        """Ask `count` more questions. Only the default preset can."""
        self._conversation.extend(_COUNT.checked("count", count))

    def predict(self, items: Iterable[str]) -> Floats:
        """Return predicted ratings. An item never seen in training gets the global mean."""
        indices = np.array(self._find(items), np.int64)
        (ratings,) = self._conversation.forecast.ratings(indices)
        return np.where(indices == NO_ITEM, self._conversation.model.predictor.global_mean, ratings)

    def recommend(
        self, count: int = 10, exclude: Iterable[str] = (), *, distinctiveness: float | None = None
    ) -> list[str]:
        """Return item ids, best first, and never one answered like or dislike.

        `distinctiveness` runs from 0, safe favourites, to 1, what sets this person apart.
        """
        top = self._conversation.top(
            _COUNT.checked("count", count),
            [item for item in self._find(exclude) if item != NO_ITEM],
            _SHARE.checked("distinctiveness", distinctiveness),
        )
        return [self._catalogue.ids[item] for item in top]

    def _find(self, ids: Iterable[str]) -> list[int]:
        several = isinstance(ids, Iterable) and not isinstance(ids, str)
        found = map(self._catalogue.find, map(as_id, ids if several else [ids]))
        return [NO_ITEM if item is None else item for item in found]
