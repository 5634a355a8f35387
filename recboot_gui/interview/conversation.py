"""One person's way through an interview, in item indices. `Interview` puts ids in front of it."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from recboot_gui.core.errors import SettingError
from recboot_gui.core.settings import Spec
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.questions.evidence import NO_ITEM, Evidence

_NAMED_CHOICES = 30


class Conversation:
    def __init__(self, interviewer: Interviewer) -> None:
        self.interviewer = interviewer
        self.evidence = Evidence()
        self.shown = 0  # How many questions have been asked and answered.
        self._extra = 0  # Questions granted beyond the planned ones.
        self._page: tuple[int, ...] | None = None  # None until the next page has been chosen.
        self._begun = False  # Whether some of that page has been answered.

    @property
    def page(self) -> tuple[int, ...]:
        """The current page's unanswered questions; empty when finished."""
        if self._page is None:  # Choosing a page is slow, so it waits until one is wanted.
            self._page = self._next_page(self.evidence, self._budget - self.shown)
        return self._page

    @property
    def planned(self) -> int:
        """How many questions there will be in all; at most, unless the policy is endless."""
        return self._budget if self.page else self.shown

    @property
    def can_extend(self) -> bool:
        evidence = self.evidence
        for item in self.page:
            evidence = evidence.with_answer(item, Answer.UNKNOWN)
        return self.interviewer.policy.endless and bool(self._next_page(evidence, 1))

    def answer(self, item: int, answer: Answer, rating: float | None = None) -> None:
        """Record an answer about any rated item. Changing one keeps those given since.

        An answer about anything but the current page uses up no question. It may change the page,
        unless that has been begun and the item is new.
        """
        asked = item in self.page
        rest = tuple(other for other in self.page if other != item)
        self._begun = bool(rest) and (asked or (self._begun and item not in self.evidence.answers))
        self._page = rest if self._begun else None
        self.shown += asked
        self.evidence = self.evidence.with_answer(item, answer, rating)

    def rate(self, item: int, rating: float) -> None:
        predictor = self.interviewer.predictor
        if not predictor.has_ratings:
            raise SettingError("This model learned from a log, which has no scale to rate on.")
        scale = predictor.scale
        rating = Spec("", "", low=scale.low, high=scale.high).checked("A rating", rating)
        liked = scale.likes(np.array(rating, np.float32))
        self.answer(item, Answer.LIKE if liked else Answer.DISLIKE, rating)

    def mark_topic(self, topic: str, answer: Answer) -> None:
        """Choose a topic with LIKE, or turn it down with DISLIKE. The later mark holds."""
        _check_among(topic, self.interviewer.predictor.topics, "topic")
        if (choices := self.evidence.choices).get(topic) != answer:
            marks = {
                each: choices[each] for each in (*self.evidence.topics, *self.evidence.avoided)
            }
            marks[topic] = answer
            self._open_with(
                topics=tuple(each for each in marks if marks[each] == Answer.LIKE),
                avoided=tuple(each for each in marks if marks[each] == Answer.DISLIKE),
            )

    def tell(self, name: str, value: str) -> None:
        attributes = self.interviewer.predictor.attributes
        _check_among(name, list(attributes), "attribute")
        _check_among(value, attributes[name], f"value of {name}")
        self._open_with(attributes={**self.evidence.attributes, name: value})

    def extend(self, count: int) -> None:
        if not self.interviewer.policy.endless:
            raise SettingError("This method cannot ask on past the end of its trees.")
        self._extra += max(0, self.shown - self._budget) + count
        self._page = self._page or None

    def fork(self) -> "Conversation":
        """Return a copy. Answers given to either do not reach the other."""
        return copy.copy(self)

    def _open_with(self, **changes: Any) -> None:
        self.evidence, self._page, self._begun = replace(self.evidence, **changes), None, False

    @property
    def _budget(self) -> int:
        (planned,) = self.interviewer.policy.planned(self.evidence.batch, np.array([self.shown]))
        return self._extra + int(planned)

    def _next_page(self, evidence: Evidence, room: int) -> tuple[int, ...]:
        if room <= 0:
            return ()
        (page,) = self.interviewer.policy.pages(evidence.batch, room)
        return tuple(page[page != NO_ITEM].tolist())


def _check_among(given: object, choices: Sequence[str], kind: str) -> None:
    if not (isinstance(given, str) and given in choices):
        named = ", ".join(choices[:_NAMED_CHOICES]) + ", …" * (len(choices) > _NAMED_CHOICES)
        offer = f"Choose from: {named}." if choices else "This model offers none."
        raise SettingError(f"There is no {kind} called {given!r:.60}. {offer}")
