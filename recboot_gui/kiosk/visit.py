"""One visitor: the questions on screen, their list and how it has moved, and every way back."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from recboot_gui.data.ratings import Answer
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.listing import Pick
from recboot_gui.interview.model import Model
from recboot_gui.kiosk.settings import KioskSettings

LIST_LENGTH = 10

_MORE_QUESTIONS = 3
# At 0, the default preset shows nearly everyone the same blockbusters.
_DISTINCTIVENESS = 0.5


@dataclass(frozen=True)
class Entry:
    """A place in the list, and how the last step brought its item there."""

    pick: Pick
    new: bool = False
    rise: int = 0  # Places gained; negative for places lost.


@dataclass(frozen=True)
class _View:
    limit: int  # The results come after this many questions at the latest.
    batch: tuple[int, ...] = ()
    hidden: frozenset[int] = frozenset()


@dataclass(frozen=True)
class _Step:
    """What one press of Back undoes, and what another model needs to repeat it."""

    repeat: Callable[["Visit"], None]
    before: _View
    turns: int  # Of the conversation.


class Visit:
    def __init__(self, model: Model, settings: KioskSettings) -> None:
        self.model = model
        self.genre: str | None = None
        self.distinctiveness = _usual_distinctiveness(model)
        self.entries: list[Entry] = []
        self._conversation = Conversation(model.interviewer)
        self._page_size = settings.page_size
        self._view = _View(settings.most_questions)
        self._steps: list[_Step] = []
        self._catching_up = False  # While steps are repeated, nobody sees the lists between.
        self._settle()

    @property
    def answers(self) -> dict[int, Answer]:
        return self._conversation.answers

    @property
    def volunteered(self) -> frozenset[int]:
        return self._conversation.volunteered

    @property
    def batch(self) -> tuple[int, ...]:
        """The questions on screen. Answered ones keep their place until all are answered."""
        return self._view.batch

    @property
    def waiting(self) -> list[int]:
        """The questions on screen that have no answer yet."""
        answers = self.answers
        return [item for item in self.batch if item not in answers]

    @property
    def finished(self) -> bool:
        return not self.batch

    @property
    def answered(self) -> int:
        return self._conversation.shown

    @property
    def planned(self) -> int:
        return min(self._conversation.planned, self._view.limit)

    @property
    def can_go_back(self) -> bool:
        return bool(self._steps)

    @property
    def can_ask_more(self) -> bool:
        return bool(self._conversation.page) or self._conversation.can_extend

    def answer(self, items: Sequence[int], answer: Answer) -> None:
        """Give one answer about each item, as a single step."""
        given = self.answers
        self._give(tuple((item, answer) for item in items if given.get(item) is not answer))

    def hide(self, item: int) -> None:
        """Take an item off the list, with no opinion of it."""
        self._take(lambda visit: visit.hide(item), hidden=self._view.hidden | {item})

    def finish(self) -> None:
        self._take(Visit.finish, limit=self.answered)

    def ask_more(self) -> None:
        count = max(_MORE_QUESTIONS, min(self._page_size, len(self.model.trees)))
        limit = self.answered + count
        short = limit - self._conversation.planned if self._conversation.can_extend else 0
        if short > 0:
            self._conversation.extend(short)
        self._take(Visit.ask_more, turns=int(short > 0), limit=limit)

    def back(self) -> None:
        if self._steps:
            step = self._steps.pop()
            for _ in range(step.turns):
                self._conversation.back()
            self._view = step.before
            self._rank(marked=True)

    def set_distinctiveness(self, distinctiveness: float) -> None:
        self.distinctiveness = distinctiveness
        self._rank(marked=False)

    def set_genre(self, genre: str | None) -> None:
        self.genre = genre
        self._rank(marked=False)

    def under(self, model: Model, settings: KioskSettings) -> "Visit":
        """Return the same visitor in front of another model of the same catalogue."""
        visit = Visit(model, settings)
        visit._catching_up = True
        for step in self._steps:
            step.repeat(visit)
        if self.finished and not visit.finished:
            visit.finish()
        visit._catching_up = False
        if model.settings.preset == self.model.settings.preset:
            visit.distinctiveness = self.distinctiveness
        visit.genre, visit.entries = self.genre, self.entries
        visit._rank(marked=bool(self._steps))
        return visit

    def _give(self, answers: tuple[tuple[int, Answer], ...]) -> None:
        for item, answer in answers:
            self._conversation.answer(item, answer)
        if answers:
            self._take(lambda visit: visit._give(answers), turns=len(answers))

    def _take(
        self,
        repeat: Callable[["Visit"], None],
        turns: int = 0,
        limit: int | None = None,
        hidden: frozenset[int] | None = None,
    ) -> None:
        view = self._view
        self._steps.append(_Step(repeat, view, turns))
        self._view = _View(
            view.limit if limit is None else limit, view.batch, hidden or view.hidden
        )
        self._settle()

    def _settle(self) -> None:
        page = self._conversation.page[: max(0, self._view.limit - self.answered)]
        if not (self.waiting and set(self.waiting) <= set(page)):
            # Evenly: a page of six shows as three and three, not five and one.
            screens = max(1, math.ceil(len(page) / self._page_size))
            self._view = replace(self._view, batch=page[: math.ceil(len(page) / screens)])
        if not self._catching_up:
            self._rank(marked=bool(self._steps))

    def _rank(self, marked: bool) -> None:
        conversation = self._conversation
        top = conversation.top(LIST_LENGTH, self._view.hidden, self.distinctiveness, self.genre)
        before = {entry.pick.item: place for place, entry in enumerate(self.entries)}
        self.entries = [
            Entry(pick, pick.item not in before, before.get(pick.item, place) - place)
            if marked
            else Entry(pick)
            for place, pick in enumerate(conversation.explain(top, self.distinctiveness))
        ]


def _usual_distinctiveness(model: Model) -> float:
    return model.predictor.shown_distinctiveness
