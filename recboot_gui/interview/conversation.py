"""One person's way through an interview, in item indices. `Interview` puts ids in front of it."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from recboot_gui.core.errors import SettingError
from recboot_gui.core.settings import Spec
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.interviewer import Interviewer, ListStyle
from recboot_gui.interview.listing import Lister, Pick
from recboot_gui.interview.predictor import Forecast
from recboot_gui.interview.ranking import NO_ITEM
from recboot_gui.questions.evidence import Evidence

_NAMED_CHOICES = 30


class _State(NamedTuple):
    evidence: Evidence
    volunteered: frozenset[int] = frozenset()  # Answered without being asked.
    extra: int = 0
    page: tuple[int, ...] = ()  # What is left of a page that was begun.


class Conversation:
    _state: _State
    _searched: bool  # For this state's page.
    _forecast: Forecast | None

    def __init__(self, interviewer: Interviewer) -> None:
        self.interviewer = interviewer
        self._history: tuple[_State, ...] = ()
        self._enter(_State(Evidence()))

    @property
    def evidence(self) -> Evidence:
        return self._state.evidence

    @property
    def answers(self) -> dict[int, Answer]:
        return dict(self.evidence.answers)

    @property
    def volunteered(self) -> frozenset[int]:
        return self._state.volunteered

    @property
    def page(self) -> tuple[int, ...]:
        """The current page's unanswered questions; empty when finished."""
        if not (self._state.page or self._searched):  # Choosing a page waits until it is wanted.
            room = max(0, self._budget - self.shown)
            page = self.interviewer.policy.page(self.evidence, room) if room else ()
            self._state, self._searched = self._state._replace(page=tuple(page)), True
        return self._state.page

    @property
    def shown(self) -> int:
        """How many questions have been asked and answered."""
        return len(self.evidence.answers) - len(self.volunteered)

    @property
    def planned(self) -> int:
        """How many questions there will be in all; at most, unless the policy is endless."""
        return self._budget if self.page else self.shown

    @property
    def can_extend(self) -> bool:
        policy, evidence = self.interviewer.policy, self.evidence
        for item in self.page:
            evidence = evidence.with_answer(item, Answer.UNKNOWN)
        return policy.endless and bool(policy.page(evidence, 1))

    @property
    def can_go_back(self) -> bool:
        return bool(self._history)

    @property
    def forecast(self) -> Forecast:
        if self._forecast is None:
            self._forecast = self.interviewer.predictor.forecast(self.evidence)
        return self._forecast

    def answer(self, item: int, answer: Answer, rating: float | None = None) -> None:
        """Record an answer about any rated item. Changing one keeps those given since."""
        page = self.page
        unasked = item not in page and item not in self.evidence.answers
        self._step(
            evidence=self.evidence.with_answer(item, answer, rating),
            volunteered=self.volunteered | {item} if unasked else self.volunteered,
            page=tuple(other for other in page if other != item and item in page),
        )

    def rate(self, item: int, rating: float) -> None:
        predictor = self.interviewer.predictor
        if not predictor.has_ratings:
            raise SettingError("This model learned from a log, which has no scale to rate on.")
        scale = predictor.scale
        rating = Spec("", "", low=scale.low, high=scale.high).checked("A rating", rating)
        liked = scale.likes(np.array(rating, np.float32))
        self.answer(item, Answer.LIKE if liked else Answer.DISLIKE, rating)

    def prefer(self, topic: str) -> None:
        _check_among(topic, self.interviewer.predictor.topics, "topic")
        if topic not in self.evidence.topics:
            topics = (*self.evidence.topics, topic)
            self._step(evidence=replace(self.evidence, topics=topics), page=())

    def tell(self, name: str, value: str) -> None:
        attributes = self.interviewer.predictor.attributes
        _check_among(name, list(attributes), "attribute")
        _check_among(value, attributes[name], f"value of {name}")
        told = {**self.evidence.attributes, name: value}
        self._step(evidence=replace(self.evidence, attributes=told), page=())

    def extend(self, count: int) -> None:
        if not self.interviewer.policy.endless:
            raise SettingError("This method cannot ask on past the end of its trees.")
        self._step(extra=self._state.extra + max(0, self.shown - self._budget) + count)

    def back(self) -> None:
        """Undo the last answer, change, choice or extension, if there is one."""
        if self._history:
            self._enter(self._history[-1])
            self._history = self._history[:-1]

    def fork(self) -> "Conversation":
        """Return a copy that goes its own way."""
        return copy.copy(self)

    def top(
        self,
        count: int,
        exclude: Iterable[int] = (),
        distinctiveness: float | None = None,
        genre: str | None = None,
        variety: int = 0,
    ) -> list[int]:
        catalogue = self.interviewer.catalogue
        within = None if genre is None else catalogue.in_topic(genre, with_new=True)
        (top,) = self._lister(ListStyle(distinctiveness, variety)).lists(count, exclude, within)
        return [item for item in top.tolist() if item != NO_ITEM]

    def explain(self, items: Sequence[int], distinctiveness: float | None = None) -> list[Pick]:
        return self._lister(ListStyle(distinctiveness)).explain(items)

    def _lister(self, style: ListStyle) -> Lister:
        return Lister(self.interviewer, self.evidence, self.forecast, style)

    @property
    def _budget(self) -> int:
        return self._state.extra + self.interviewer.policy.planned(self.evidence, self.shown)

    def _step(self, **changes: Any) -> None:
        self._history = (*self._history, self._state)
        self._enter(self._state._replace(**changes))

    def _enter(self, state: _State) -> None:
        self._state, self._searched = state, False
        self._forecast = None


def _check_among(given: object, choices: Sequence[str], kind: str) -> None:
    if not (isinstance(given, str) and given in choices):
        named = ", ".join(choices[:_NAMED_CHOICES]) + ", …" * (len(choices) > _NAMED_CHOICES)
        offer = f"Choose from: {named}." if choices else "This model offers none."
        raise SettingError(f"There is no {kind} called {given!r:.60}. {offer}")
