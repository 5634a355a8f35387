"""One visitor's interview: the current page, their marks, their recommendations and Back."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from recboot_gui.data.ratings import Answer
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.interviewer import ListStyle
from recboot_gui.interview.listing import Lister
from recboot_gui.interview.reasons import Pick, explain
from recboot_gui.kiosk.marks import Mark, answer_of
from recboot_gui.kiosk.prepared_model import LIST_LENGTH, PreparedModel
from recboot_gui.kiosk.settings import MOST_CARDS, KioskSettings
from recboot_gui.questions.evidence import Evidence

_FEWEST_MORE_QUESTIONS = 3

Marks = Mapping[int, Mark | None]


@dataclass(frozen=True)
class Entry:
    """One recommendation, and how the visitor's last action moved it in the list."""

    pick: Pick
    arrived: bool = False  # Whether it has just entered the list.
    rise: int = 0  # Places gained; negative for places lost.


@dataclass(frozen=True)
class _State:
    """An immutable snapshot of a visit. Back restores an earlier one."""

    submitted: Conversation  # Answers from completed pages. Copy it before adding pending marks.
    limit: int  # The results come after this many questions at the latest.
    turned: tuple[tuple[int, ...], ...] = ()
    page: tuple[int, ...] = ()
    given: Marks = field(default_factory=dict)  # The marks in `submitted`.
    pending: Marks = field(default_factory=dict)  # Marks made since the last page turn.
    hidden: frozenset[int] = frozenset()


class Visit:
    """The state of one visitor's interview, from the opening questions to the results.

    A mark updates the recommendations in `entries` at once, but stays pending until the page is
    turned. Only then is it submitted to the conversation, which chooses the next page.
    """

    _state: _State
    evidence: Evidence  # All that the visitor has said, including the pending marks.

    def __init__(self, prepared: PreparedModel, settings: KioskSettings) -> None:
        self.prepared, self.model, self._settings = prepared, prepared.model, settings
        self.topics: tuple[str, ...] = ()
        self.avoided: tuple[str, ...] = ()  # The topics that were turned down.
        self.attributes: Mapping[str, str] = {}
        self.only: tuple[str, ...] = ()  # The topics that filter the list.
        self.distinctiveness = prepared.distinctiveness
        self.entries: list[Entry] = []
        own = self.model.settings.page_size
        most = min(max(settings.page_size, own), MOST_CARDS)
        self._page_size = _even_page_size(own * len(self.model.trees), most)
        self.introduce((), {})

    @property
    def page(self) -> tuple[int, ...]:
        """The titles on screen; none once the visit has reached its results."""
        return self._state.page

    @property
    def turned(self) -> tuple[tuple[int, ...], ...]:
        """The items of each completed page, in order."""
        return self._state.turned

    @property
    def shown(self) -> set[int]:
        """Every title that has been on a page."""
        return set(self.page).union(*(state.page for state, _ in self._history))

    @property
    def finished(self) -> bool:
        return not self.page

    @property
    def marks(self) -> Marks:
        """Every answer, in order. None is a title left unmarked on a page that was turned."""
        return {**self._state.given, **self._state.pending}

    @property
    def has_taste(self) -> bool:
        """Whether the visitor has marked a title or a topic. "Haven't seen" is not a mark."""
        return any(self.marks.values()) or bool(self.evidence.topics or self.evidence.avoided)

    @property
    def brought_in(self) -> int:
        """How many recommendations would be missing without the visitor's answers.

        What the slider, the filter or hiding a title brought in does not count.
        """
        _, otherwise = self._list_for(Evidence())
        return sum(entry.pick.item not in otherwise for entry in self.entries)

    @property
    def filters(self) -> list[str]:
        """The topics that the list can keep to. One that was turned down would leave it empty."""
        return [topic for topic in self.prepared.topics if topic not in self.avoided]

    @property
    def page_count(self) -> int:
        """How many pages there will be, as far as can be told now."""
        later = min(self._state.submitted.planned, self._state.limit) - self._state.submitted.shown
        later = max(0, later - len(self.page)) if self.page else 0
        return len(self.turned) + bool(self.page) + math.ceil(later / self._page_size)

    @property
    def can_go_back(self) -> bool:
        return bool(self._history)

    @property
    def can_ask_more(self) -> bool:
        """Whether "Ask me more" would find another question."""
        # Where questions end with the trees, a changed answer may lead to more.
        submitted = (self._state if self.model.policy.endless else self._submit_pending()).submitted
        return bool(submitted.page) or submitted.can_extend

    def introduce(
        self, topics: Sequence[str], attributes: Mapping[str, str], avoided: Sequence[str] = ()
    ) -> None:
        """Restart the visit with these answers to the opening questions.

        Unknown topics and values are dropped. If the method cannot use topics, they filter the
        list.
        """
        predictor, conversation = self.model.predictor, Conversation(self.model.interviewer)
        self.avoided = tuple(topic for topic in avoided if topic in self.prepared.topics)
        self.topics = tuple(topic for topic in topics if topic in self.prepared.topics)
        self.only = () if predictor.topics else self.topics
        self.attributes = {
            name: value
            for name, value in attributes.items()
            if value in predictor.attributes.get(name, ())
        }
        if predictor.topics:
            for topic in self.topics:
                conversation.mark_topic(topic, Answer.LIKE)
            for topic in self.avoided:
                conversation.mark_topic(topic, Answer.DISLIKE)
        for name, value in self.attributes.items():
            conversation.tell(name, value)
        self._history: list[tuple[_State, Callable[[Visit], None]]] = []
        self._show_next_page(_State(conversation, self._settings.most_questions))
        self._update_list(moves=False)

    def cycle_topic(self, topic: str) -> None:
        """Choose a topic, turn down one that is chosen, or clear one that is turned down."""
        topics = [each for each in self.topics if each != topic]
        avoided = [each for each in self.avoided if each != topic]
        if topic in self.topics:
            avoided.append(topic)
        elif topic not in self.avoided:
            topics.append(topic)
        self.introduce(topics, self.attributes, avoided)

    def toggle_attribute(self, name: str, value: str) -> None:
        """Tell an attribute's value in place of any other, or take it back if it was told."""
        told = dict(self.attributes)
        if told.pop(name, None) != value:
            told[name] = value
        self.introduce(self.topics, told, self.avoided)

    def mark(self, item: int, mark: Mark | None) -> None:
        """Mark any item, on the page or not. None clears its mark. The page does not turn."""
        pending = {**self._state.pending, item: mark}
        if mark is self._state.given.get(item):
            del pending[item]
        self._state = replace(self._state, pending=pending)
        self._update_list()

    def hide(self, item: int) -> None:
        """Remove an item from the list without recording an opinion of it."""
        self._state = replace(self._state, hidden=self._state.hidden | {item})
        self._update_list()

    def turn_page(self) -> None:
        """Submit the page, with unmarked items as unknown, and show the next page."""
        page = self.page
        self._step(lambda visit: visit._turn(page))

    def finish(self) -> None:
        """Go to the results, with the marks made so far."""
        self._step(Visit._finish)

    def ask_more(self) -> None:
        """Go on from the results with a few more questions."""
        self._step(Visit._ask_more)

    def back(self) -> None:
        """Return to the page before, with its marks as they were."""
        if self._history:
            self._state, _ = self._history.pop()
            self._update_list()

    def set_distinctiveness(self, distinctiveness: float) -> None:
        self.distinctiveness = distinctiveness
        self._update_list(moves=False)

    def keep_to(self, topics: Sequence[str]) -> None:
        """Filter the list by these topics. An empty sequence removes the filter."""
        self.only = tuple(topics)
        self._update_list(moves=False)

    def with_model(self, prepared: PreparedModel, settings: KioskSettings) -> "Visit":
        """Return this visit replayed with other settings or another model of its catalogue.

        What was said of an item that the other model has withdrawn is dropped.
        """
        visit = Visit(prepared, settings)
        visit.introduce(self.topics, self.attributes, self.avoided)
        for before, step in self._history:
            visit._copy_pending(before)
            visit._history.append((visit._state, step))
            step(visit)
        visit._copy_pending(self._state)
        if self.finished and not visit.finished:
            visit.finish()
        if prepared.distinctiveness == self.prepared.distinctiveness:
            visit.distinctiveness = self.distinctiveness
        if self.only != self.topics:
            visit.only = tuple(each for each in self.only if each in prepared.topics) or visit.only
        visit.entries = self.entries
        visit._update_list(moves=bool(self.marks))
        return visit

    def _copy_pending(self, other: _State) -> None:
        """Take over the pending marks and the hidden titles from a state of another visit."""
        pending = {item: mark for item, mark in other.pending.items() if self.model.visible[item]}
        self._state = replace(self._state, pending=pending, hidden=other.hidden)

    def _step(self, step: Callable[["Visit"], None]) -> None:
        """Run a step that Back can undo, and record it so that `with_model` can replay it."""
        self._history.append((self._state, step))
        step(self)
        self._update_list()

    def _turn(self, page: tuple[int, ...]) -> None:
        page = tuple(item for item in page if self.model.visible[item])  # It may be a replay.
        self._show_next_page(replace(self._submit_pending(page), turned=(*self.turned, page)))

    def _finish(self) -> None:
        self._state = replace(self._state, page=())

    def _ask_more(self) -> None:
        state = self._submit_pending()
        conversation = state.submitted
        limit = conversation.shown + max(_FEWEST_MORE_QUESTIONS, self._page_size)
        if conversation.can_extend and limit > conversation.planned:
            conversation.extend(limit - conversation.planned)
        self._show_next_page(replace(state, limit=limit))

    def _submit_pending(self, page: tuple[int, ...] = ()) -> _State:
        """Return a new state in which `page` and the pending marks have been answered."""
        # The page comes first, so that its answers count as asked for.
        marks = {**dict.fromkeys(page), **self._state.pending}
        conversation = self._state.submitted.fork()
        for item, mark in marks.items():
            conversation.answer(item, *self._graded(mark))
        given = {**self._state.given, **marks}
        return replace(self._state, submitted=conversation, given=given, pending={})

    def _graded(self, mark: Mark | None) -> tuple[Answer, float | None]:
        """Return a mark's answer, and its rating if it has one."""
        return answer_of(mark), self.model.scale.high if mark is Mark.LOVED else None

    def _show_next_page(self, state: _State) -> None:
        """Make `state` current, with as much of its next page as the limit and screen allow."""
        page = state.submitted.page[: max(0, state.limit - state.submitted.shown)]
        self._state = replace(state, page=page[: _even_page_size(len(page), self._page_size)])

    def _update_list(self, moves: bool = True) -> None:
        """Recompute `evidence` and `entries`. With `moves`, record the changes of rank.

        Pending marks are added to the evidence directly. Giving them to the conversation would make
        it choose a new page after each one.
        """
        # A method that cannot use topics was not told of them, but its list still obeys.
        evidence = replace(self._state.submitted.evidence, avoided=self.avoided)
        for item, mark in self._state.pending.items():
            evidence = evidence.with_answer(item, *self._graded(mark))
        self.evidence, picks = evidence, explain(*self._list_for(evidence))
        before = {entry.pick.item: place for place, entry in enumerate(self.entries)}
        self.entries = [
            Entry(pick, pick.item not in before, before.get(pick.item, place) - place)
            if moves
            else Entry(pick)
            for place, pick in enumerate(picks)
        ]

    def _list_for(self, evidence: Evidence) -> tuple[Lister, list[int]]:
        """Return a lister, and its list under the visitor's slider, filter and hidden titles."""
        style = ListStyle(self.distinctiveness, self.prepared.variety)
        lister = Lister(self.model.interviewer, evidence.batch, style)
        return lister, lister.top(LIST_LENGTH, self._state.hidden, self.prepared.within(self.only))


def _even_page_size(count: int, most: int) -> int:
    """Return the size that splits `count` items evenly over screens of at most `most`.

    With room for five, a page of six shows as three and three, not as five and one.
    """
    return math.ceil(count / max(1, math.ceil(count / most)))
