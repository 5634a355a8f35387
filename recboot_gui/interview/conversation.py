"""One person's way through an interview, in item indices. `Interview` puts ids in front of it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.core.errors import SettingError
from recboot_gui.core.settings import Spec
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.questions.evidence import NO_ITEM, Evidence, EvidenceBatch

_NAMED_CHOICES = 30
# Each unasked answer may change the page, and a replay has to choose every one of those pages.
MOST_UNASKED = 10
_MOST_GUESSES = 32  # A larger batch chooses its pages no faster.
_MOST_UNMATCHED = 256  # Each holds a copy of the answers before it.

Page = tuple[int, ...]


class _Turn(NamedTuple):
    """A point in a run of answers at which a new page is chosen."""

    place: int  # How many answers of the run come before it.
    shown: int


class Conversation:
    def __init__(
        self,
        interviewer: Interviewer,
        evidence: Evidence | None = None,
        shown: int = 0,
        extra: int = 0,
    ) -> None:
        """Begin, or go on from some evidence of which `shown` answers were asked for."""
        self.interviewer = interviewer
        self.evidence = evidence or Evidence()
        self._shown = shown
        self._unasked = 0  # Answers off the page, since the first that was on one.
        self._extra = (
            extra * interviewer.policy.endless
        )  # Questions granted beyond the planned ones.
        self._page: Page | None = None  # None until the next page has been chosen.
        self._begun = False  # Whether some of that page has been answered.
        # Answered items that have yet to be matched to pages, each with the evidence before it.
        self._unmatched: tuple[tuple[int, Evidence], ...] = ()

    @property
    def shown(self) -> int:
        """How many questions have been asked and answered."""
        self._match_answers()
        return self._shown

    @property
    def page(self) -> Page:
        """The current page's unanswered questions; empty when finished."""
        self._match_answers()
        if self._page is None:  # Choosing a page is slow, so it waits until one is wanted.
            (self._page,) = self._next_pages(self.evidence.batch, np.array([self._shown]))
        return self._page

    @property
    def budget(self) -> int:
        """How many questions there will be in all, at most."""
        (planned,) = self.interviewer.policy.planned(self.evidence.batch, np.array([self.shown]))
        return self._extra + int(planned)

    @property
    def can_extend(self) -> bool:
        evidence = self.evidence
        for item in self.page:
            evidence = evidence.with_answer(item, Answer.UNKNOWN)
        policy = self.interviewer.policy
        return policy.endless and bool((policy.pages(evidence.batch, 1) != NO_ITEM).any())

    def answer(self, item: int, answer: Answer, rating: float | None = None) -> None:
        """Record an answer about any rated item. Changing one keeps those given since.

        An answer about anything but the current page uses up no question. It may change the page,
        unless that has been begun and the item is new, or MOST_UNASKED such answers have been
        given since the questions began.
        """
        if len(self._unmatched) == _MOST_UNMATCHED:
            self._match_answers()
        self._unmatched += ((item, self.evidence),)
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
        _check_among(topic, self.interviewer.known_topics, "topic")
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
        self._extra += max(0, self.shown - self.budget) + count
        self._page = self._page or None

    def _open_with(self, **changes: Any) -> None:
        self._match_answers()
        self.evidence, self._page, self._begun = replace(self.evidence, **changes), None, False

    def _match_answers(self) -> None:
        """Work out which of the latest answers were asked for, and what is left of the page.

        That takes the page at every turn among them. The server replays hundreds of answers at a
        time, so the likely next turns have their pages chosen in one batch, which costs far less.
        """
        answered, self._unmatched = self._unmatched, ()
        turns: list[_Turn] = []
        pages: dict[_Turn, Page] = {}
        for place, (item, before) in enumerate(answered):
            if self._page is None:
                turns.append(_Turn(place, self._shown))
                if turns[-1] not in pages:
                    likely = [each for each in _likely_turns(turns) if each.place < len(answered)]
                    said = EvidenceBatch.stacked([answered[each.place][1] for each in likely])
                    shown = np.array([each.shown for each in likely])
                    pages = dict(zip(likely, self._next_pages(said, shown), strict=True))
                self._page = pages[turns[-1]]
            asked = item in self._page
            rest = tuple(other for other in self._page if other != item)
            self._begun = bool(rest) and (asked or (self._begun and item not in before.answers))
            self._unasked += bool(self._shown) and not asked
            kept = self._begun or (self._unasked > MOST_UNASKED and not asked)
            self._page = rest if kept else None
            self._shown += asked

    def _next_pages(self, said: EvidenceBatch, shown: Ints) -> list[Page]:
        policy = self.interviewer.policy
        rooms = np.minimum(self._extra + policy.planned(said, shown) - shown, policy.longest_page)
        pages: list[Page] = [()] * len(said)
        for room in np.unique(rooms[rooms > 0]).tolist():
            rows = np.flatnonzero(rooms == room)
            for row, page in zip(rows, policy.pages(said[rows], room), strict=True):
                pages[row] = tuple(page[page != NO_ITEM].tolist())
        return pages


def _likely_turns(turns: Sequence[_Turn]) -> list[_Turn]:
    """Return the latest turn, and those that follow if the person keeps their pace.

    There are no more of them than the pace has lasted, so at most half of all pages are wasted.
    """
    steps = np.diff(turns[-_MOST_GUESSES - 1 :], axis=0)[::-1]
    if not len(steps):
        return [turns[-1]]
    steady = np.logical_and.accumulate((steps == steps[0]).all(axis=1)).sum()
    return [_Turn(*each) for each in (turns[-1] + np.outer(range(steady), steps[0])).tolist()]


def _check_among(given: object, choices: Sequence[str], kind: str) -> None:
    if not (isinstance(given, str) and given in choices):
        named = ", ".join(choices[:_NAMED_CHOICES]) + ", …" * (len(choices) > _NAMED_CHOICES)
        offer = f"Choose from: {named}." if choices else "This model offers none."
        raise SettingError(f"There is no {kind} called {given!r:.60}. {offer}")
