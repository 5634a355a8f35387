"""One visitor's interview: their answers, and a position among the pages that they were given.

web/browser/visit.js is its twin.
"""

import copy
import math
import secrets
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from recboot_gui.data.visits.records import BlindTest
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.interviewer import ListStyle
from recboot_gui.interview.reasons import Pick
from recboot_gui.kiosk.blind_test import Rival, shelf_for
from recboot_gui.kiosk.marks import Mark, answer_of
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.settings import MOST_CARDS, KioskSettings
from recboot_gui.kiosk.step import Step, opening_evidence
from recboot_gui.questions.evidence import Evidence

FEWEST_MORE_QUESTIONS = 3

Screen = tuple[int, ...]


@dataclass(frozen=True)
class Entry:
    """One recommendation, and how the visitor's last action moved it in the list."""

    pick: Pick
    arrived: bool = False  # Whether it has just entered the list.
    rise: int = 0  # Places gained; negative for places lost.


@dataclass(frozen=True)
class _Page:
    """A page that the model chose. A long one takes several screens."""

    items: tuple[int, ...]
    basis: object  # The opening and the earlier pages' marks when it was chosen.


class Visit:
    """An answer stays until the visitor changes it: going back only moves the position.

    Going forward again shows the same page, unless an answer before it has changed. Then the page
    is chosen anew, and what was said on the old one still counts for the list.
    """

    step: Step  # For the answers as they stand.

    def __init__(self, prepared: PreparedModel, settings: KioskSettings) -> None:
        self.prepared, self.model, self._settings = prepared, prepared.model, settings
        # The letter keeps a spreadsheet from reading a name such as 12e345 as a number.
        self.name = f"v{secrets.token_hex(8)}"
        self.topics: tuple[str, ...] = ()
        self.avoided: tuple[str, ...] = ()  # The topics that were turned down.
        self.attributes: Mapping[str, str] = {}
        self.only: tuple[str, ...] = ()  # The topics that filter the list.
        self.distinctiveness = prepared.distinctiveness
        self.hidden: tuple[int, ...] = ()
        self.entries: list[Entry] = []
        self.finished = False  # Whether the questions are over.
        self.rival: Rival | None = None  # Set while a blind test is still to be taken.
        self.picked: frozenset[int] = frozenset()  # From its shelf. A pick is not a mark.
        self.blind_test: BlindTest | None = None  # Once it is over.
        self._open_test: BlindTest | None = None
        self._marked: dict[int, Mark] = {}
        self._passed: tuple[int, ...] = ()  # The titles on the screens that were turned.
        self._pages: tuple[_Page, ...] = ()
        self._replaced: frozenset[int] = frozenset()  # Answered on pages that were chosen anew.
        self._place = self._screen = 0  # The position: among the pages, and within that one.
        self._extra, self._limit = 0, settings.most_questions
        self.introduce((), {})

    @property
    def page(self) -> Screen:
        """The titles on screen; none once the visit has reached its results."""
        return () if self.finished else self._screens(self._place)[self._screen]

    @property
    def turned(self) -> tuple[Screen, ...]:
        """The screens before the position, in order."""
        earlier = (screen for place in range(self._place) for screen in self._screens(place))
        return (*earlier, *self._screens(self._place)[: self._screen])

    @property
    def shown(self) -> set[int]:
        """Every title that was answered on a page, or is on screen."""
        asked = set(self._items_before(len(self._pages))) | self._replaced
        return asked.intersection(self.marks).union(self.page)

    @property
    def marks(self) -> dict[int, Mark | None]:
        """Every answer. None is a title left unmarked on a page that was turned."""
        given = {**dict.fromkeys(self._passed), **self._marked}
        return {item: mark for item, mark in given.items() if self.model.visible[item]}

    @property
    def evidence(self) -> Evidence:
        return self.step.conversation.evidence

    @property
    def blind(self) -> bool:
        """Whether the list must stay out of sight, since the blind test is still to be taken."""
        return self.rival is not None

    @property
    def shelf(self) -> list[int]:
        """The blind test's titles, while it is being taken."""
        ids = self._open_test.shelf if self._open_test else ()
        found = (self.model.catalogue.find(each, with_new=True) for each in ids)
        return [item for item in found if item is not None]

    @property
    def has_taste(self) -> bool:
        """Whether the visitor has marked a title or a topic. "Haven't seen" is not a mark."""
        return any(self.marks.values()) or bool(self.evidence.topics or self.evidence.avoided)

    @property
    def brought_in(self) -> int:
        return self.step.brought_in

    @property
    def filters(self) -> list[str]:
        """The topics that the list can keep to. One that was turned down would leave it empty."""
        return [topic for topic in self.prepared.topics if topic not in self.avoided]

    @property
    def page_count(self) -> int:
        """How many screens there will be, as far as can be told now."""
        if self.finished:
            return len(self.turned)
        planned = min(self.step.conversation.budget, self._limit)
        later = max(0, planned - len(self._items_before(self._place + 1)))
        known = sum(len(self._screens(place)) for place in range(self._place + 1))
        return known + math.ceil(later / screen_size(self.prepared, self._settings))

    @property
    def can_go_back(self) -> bool:
        return bool(self.turned) or self._finished_early

    @property
    def can_ask_more(self) -> bool:
        """Whether "Ask me more" would find another question."""
        return self._finished_early or self.step.can_ask_more

    def introduce(
        self, topics: Sequence[str], attributes: Mapping[str, str], avoided: Sequence[str] = ()
    ) -> None:
        """Answer the opening questions, and go to the first page.

        Unknown topics and values are dropped. If the method cannot use topics, they filter the
        list.
        """
        self._open_with(topics, attributes, avoided)
        self._go_to(0)
        self._update(moves=False)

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
        marked = {**self._marked, item: mark}
        self._marked = {each: own for each, own in marked.items() if own}
        self._update()

    def hide(self, item: int) -> None:
        """Remove an item from the list without recording an opinion of it."""
        self.hidden = tuple(dict.fromkeys((*self.hidden, item)))
        self._update()

    def unhide(self, item: int) -> None:
        self.hidden = tuple(each for each in self.hidden if each != item)
        self._update()

    def turn_page(self) -> None:
        """Count the screen's unmarked titles as unknown, and show the next screen."""
        if self.finished:
            return
        self._passed = tuple(dict.fromkeys((*self._passed, *self.page)))
        self._screen += 1
        if self._screen == len(self._screens(self._place)):
            self._go_to(self._place + 1)
        self._update()

    def finish(self) -> None:
        """Go to the results, with the marks made so far."""
        self.finished = True
        self._update()

    def test_against(self, rival: Rival | None) -> None:
        """Keep the list back until a blind test against this rival is over."""
        self.rival = rival
        self._mix_shelf()

    def toggle_pick(self, item: int) -> None:
        self.picked ^= {item}

    def end_blind_test(self) -> None:
        if test := self._open_test:
            picked = (self.model.catalogue.ids[item] for item in self.shelf if item in self.picked)
            self.blind_test, self.rival = replace(test, picked=tuple(picked)), None
            self._update(moves=False)

    def ask_more(self) -> None:
        """Go on from the results: where the visitor stopped, or with a few more questions."""
        if self._finished_early:
            self.finished = False
        else:
            more = max(FEWEST_MORE_QUESTIONS, screen_size(self.prepared, self._settings))
            self._limit = len(self._items_before(self._place)) + more
            self._extra += max(0, self._limit - self.step.conversation.budget)
            self._go_to(self._place)
        self._update()

    def back(self) -> None:
        """Return to the screen before."""
        if not self.can_go_back:
            return
        if not self._finished_early:
            while not self._screen:
                self._place -= 1
                self._screen = len(self._screens(self._place))
            self._screen -= 1
        self.finished = False
        self._update()

    def set_distinctiveness(self, distinctiveness: float) -> None:
        self.distinctiveness = distinctiveness
        self._update(moves=False)

    def keep_to(self, topics: Sequence[str]) -> None:
        """Filter the list by these topics. An empty sequence removes the filter."""
        self.only = tuple(topics)
        self._update(moves=False)

    def with_model(self, prepared: PreparedModel, settings: KioskSettings) -> "Visit":
        """Return this visit under other settings, or with another model of its catalogue.

        What was answered stays, and still counts as asked. A page that is untouched so far is
        chosen again, so that an edit of the tree shows at once.
        """
        visit = copy.copy(self)
        visit.prepared, visit.model, visit._settings = prepared, prepared.model, settings
        visit._open_with(self.topics, self.attributes, self.avoided)
        if self.only != self.topics:
            visit.only = tuple(each for each in self.only if each in prepared.topics) or visit.only
        if prepared.distinctiveness != self.prepared.distinctiveness:
            visit.distinctiveness = prepared.distinctiveness
        if self._limit == self._settings.most_questions:
            visit._limit = settings.most_questions
        visit._screen = min(self._screen, max(len(visit._screens(self._place)) - 1, 0))
        if not self.finished:
            if self.marks.keys().isdisjoint(self._pages[self._place].items):
                visit._choose(self._place)
            if not visit._screens(self._place):
                visit._go_to(self._place)
        visit._update(moves=bool(self.marks))
        return visit

    @property
    def _finished_early(self) -> bool:
        return self.finished and bool(self._screens(self._place))

    def _open_with(
        self, topics: Sequence[str], attributes: Mapping[str, str], avoided: Sequence[str]
    ) -> None:
        offered, predictor = self.prepared.topics, self.model.predictor
        self.avoided = tuple(topic for topic in avoided if topic in offered)
        self.topics = tuple(topic for topic in topics if topic in offered)
        self.only = () if predictor.topics else self.topics
        self.attributes = {
            name: value
            for name, value in attributes.items()
            if value in predictor.attributes.get(name, ())
        }

    def _screens(self, place: int) -> list[Screen]:
        """Return a page's screens, without withdrawn titles. Past the last page there are none."""
        pages = self._pages[place : place + 1]
        items = [item for page in pages for item in page.items if self.model.visible[item]]
        size = _even_size(len(items), screen_size(self.prepared, self._settings)) or 1
        return [tuple(items[first : first + size]) for first in range(0, len(items), size)]

    def _items_before(self, place: int) -> list[int]:
        return [item for page in self._pages[:place] for item in page.items]

    def _basis(self, place: int) -> object:
        marks = [(item, self._marked.get(item)) for item in self._items_before(place)]
        return set(self.topics), set(self.avoided), self.attributes, marks

    def _go_to(self, place: int) -> None:
        """Move to the first screen of a page, or to the results if there is no such page."""
        while True:
            if place == len(self._pages) or self._pages[place].basis != self._basis(place):
                self._choose(place)
            if place == len(self._pages) or self._screens(place):
                break
            place += 1
        self._place, self._screen, self.finished = place, 0, place == len(self._pages)

    def _choose(self, place: int) -> None:
        """Choose a page as if it were reached for the first time: later answers have no say."""
        earlier, pages = self._items_before(place), self._pages
        later = self._replaced.union(self._items_before(len(pages))).difference(earlier)
        items = self._conversation(len(earlier), later).page[: max(0, self._limit - len(earlier))]
        stop = place + 1 if items else len(pages)
        self._replaced |= self.marks.keys() & self._items_before(stop)[len(earlier) :]
        chosen = [_Page(items, self._basis(place))] * bool(items)
        self._pages = (*pages[:place], *chosen, *pages[stop:])

    def _conversation(self, shown: int, left_out: Collection[int] = ()) -> Conversation:
        marks = {item: mark for item, mark in self.marks.items() if item not in left_out}
        loved = (item for item, mark in marks.items() if mark is Mark.LOVED)
        evidence = replace(
            opening_evidence(self.prepared, self.topics, self.avoided, self.attributes),
            answers={item: answer_of(mark) for item, mark in marks.items()},
            ratings=dict.fromkeys(loved, self.model.scale.high),
        )
        return Conversation(self.model.interviewer, evidence, shown, self._extra)

    def _update(self, moves: bool = True) -> None:
        """Work out the list again. With `moves`, record the changes of rank."""
        answered = {*self._passed, *self._marked}
        shown = len(answered.intersection(self._items_before(len(self._pages))))
        style = ListStyle(self.distinctiveness, self.prepared.variety)
        self.step = Step(self.prepared, self._conversation(shown), style, self.hidden, self.only)
        before = {entry.pick.item: place for place, entry in enumerate(self.entries)}
        self.entries = [
            Entry(pick, pick.item not in before, before.get(pick.item, place) - place)
            if moves
            else Entry(pick)
            for place, pick in enumerate(self.step.picks)
        ]
        self._mix_shelf()

    def _mix_shelf(self) -> None:
        """The blind test opens when the questions are over. An empty shelf skips it."""
        self._open_test = None
        if self.rival and self.finished:
            test = shelf_for(self.step, self.topics, self.rival, self.name)
            if test.shelf:
                self._open_test = test
            else:
                self.rival = None


def screen_size(prepared: PreparedModel, settings: KioskSettings) -> int:
    """Return the most titles on a screen. A model's own pages are kept whole if they can be."""
    model = prepared.model
    own = model.settings.page_size
    return _even_size(own * len(model.trees), min(max(settings.page_size, own), MOST_CARDS))


def _even_size(count: int, most: int) -> int:
    """Return the size that splits `count` items evenly over screens of at most `most`.

    With room for five, a page of six shows as three and three, not as five and one.
    """
    return math.ceil(count / max(1, math.ceil(count / most)))
