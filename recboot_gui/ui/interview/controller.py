"""The state that the interview's screens share, and the actions that they forward."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import Concatenate, ParamSpec

from PySide6.QtCore import QObject, Signal

from recboot_gui.data.visits.records import Screen, Source
from recboot_gui.interview.reasons import Pick
from recboot_gui.kiosk.blind_test import Rival
from recboot_gui.kiosk.marks import Mark, marks_for
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.recording import StepRecorder
from recboot_gui.kiosk.visit import Visit
from recboot_gui.kiosk.wording import Wording
from recboot_gui.questions.evidence import Evidence
from recboot_gui.ui.interview import local_settings, translation
from recboot_gui.ui.interview.card_painter import CardPainter
from recboot_gui.ui.interview.posters import Posters
from recboot_gui.ui.interview.undo import Undoable, UndoOffer
from recboot_gui.ui.interview.visit_keeper import VisitKeeper
from recboot_gui.ui.interview.visit_steps import VisitSteps
from recboot_gui.ui.workspace import Workspace

P = ParamSpec("P")


class Place(Enum):
    """Which screen is showing."""

    WAITING = auto()  # No model is ready.
    WELCOME = auto()
    OPENING = auto()
    PAGE = auto()
    SHELF = auto()  # The blind test.
    RESULTS = auto()
    PICK = auto()
    ANSWERS = auto()
    SEARCH = auto()
    GENRES = auto()
    PATH = auto()


_SCREENS = {Place.PAGE: Screen.PAGE, Place.SHELF: Screen.BLIND_TEST, Place.RESULTS: Screen.LIST}


class InterviewController(QObject):
    """Holds the current visit and screen, and follows the workspace's model and settings.

    Screens read their state here and call its methods; `changed` then makes the view refresh. With
    `kiosk`, each visit begins at the welcome screen, and its steps are recorded. Otherwise it is a
    trial, which begins at the first question.
    """

    changed = Signal()  # The screen, or something on it, must be refreshed.
    moved = Signal()  # `current_evidence` may have changed.
    stepped = Signal(object)  # A kiosk visit's VisitStep, whether or not visits are kept.
    store_problem = Signal(str)  # Why visits are not being saved, or "" once they are again.
    announced = Signal(str)  # What an action did, for screen readers.

    # These exist whenever `place` is not WAITING.
    prepared: PreparedModel
    visit: Visit
    wording: Wording
    cards: CardPainter
    _recorder: StepRecorder

    def __init__(self, workspace: Workspace, kiosk: bool, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace, self.kiosk = workspace, kiosk
        self.place = Place.WAITING
        self.language = "en"
        self.opening_step = 0  # Which of `openings` Place.OPENING asks.
        self.picked = 0  # The item that Place.PICK is about.
        self.picked_rank = 0  # Its index in the list when it was opened.
        self.reviewed: int | None = None  # The item that Place.ANSWERS begins with.
        self.came_from = Place.WAITING
        self.undo = UndoOffer(self)
        self.added: int | None = None  # A favourite just added by search, until the next step.
        self._rival: Rival | None = None
        self._steps: VisitSteps | None = None  # From when a kiosk's visitor presses Start.
        self.keeper = VisitKeeper(workspace.jobs, self)
        self.keeper.problem_changed.connect(self.store_problem)
        self.posters = Posters(workspace.jobs, self)
        self.posters.failed.connect(workspace.status_message)
        workspace.model_changed.connect(self._prepare_model)
        workspace.kiosk_changed.connect(self._apply_settings)
        local_settings.changed.connect(self._load_posters)
        self._prepare_model()

    @property
    def has_visitor(self) -> bool:
        return self.place not in (Place.WAITING, Place.WELCOME)

    @property
    def problems(self) -> set[str]:
        """Problems to show on the welcome screen. Visitors read them too, so none names a path."""
        present = {
            "the poster folder cannot be read": self.posters.unreadable,
            "the chosen language needs a font": (
                self.wording.settings.language not in translation.displayable_languages()
            ),
            "answers are not being saved": self.keeper.problem,
        }
        return {problem for problem in present if present[problem]}

    @property
    def has_answers(self) -> bool:
        """Whether the visitor has given any answer, topic or attribute."""
        evidence = self.visit.evidence
        return bool(evidence.answers or evidence.choices)

    @property
    def current_evidence(self) -> Evidence | None:
        """The visitor's answers so far, for the Tree tab to highlight their path.

        None while there is no visitor. The Interview tab has none until something is answered.
        """
        return (
            self.visit.evidence if self.has_visitor and (self.kiosk or self.has_answers) else None
        )

    @property
    def marks(self) -> tuple[Mark, ...]:
        """The marks that this model's cards offer, the strongest like first."""
        return marks_for(self.prepared.model)

    @property
    def openings(self) -> list[str | None]:
        """The questions before the first page: None for the topics, then attributes by name."""
        asks_topics = self.wording.settings.ask_topics and self.prepared.asks_topics
        return [*[None] * asks_topics, *self.prepared.model.predictor.attributes]

    @property
    def next_language(self) -> str:
        """The language that the language button switches to."""
        languages = translation.displayable_languages()
        return languages[(languages.index(self.language) + 1) % len(languages)]

    @property
    def position(self) -> object:
        """A value that differs whenever the visitor has another screen or page before them."""
        if self.place is Place.WAITING:
            return self.place
        page = self.visit.page if self.place is Place.PAGE else ()
        return self.place, self.opening_step, page, self.language

    def set_rival(self, rival: Rival | None) -> None:
        """Give the blind test against this rival, or with None do not, from the next visit on."""
        self._rival = rival

    def reason(self, pick: Pick) -> str:
        """Return the sentence that explains a recommendation."""
        return self.wording.reason(pick, self.visit)

    def go(self, place: Place, added: int | None = None) -> None:
        """Show a screen. `added` is a favourite whose addition the screen should confirm.

        Every step passes here and ends the offer to undo, which so never reaches a later visitor.
        """
        self.undo.withdraw()
        self.came_from, self.place, self.added = self.place, place, added
        self.changed.emit()
        if self.has_visitor:
            self._record(self._screen())

    def open_at(self, step: int) -> None:
        """Show the opening question with this index or, past the last, the first page."""
        if self.place is Place.WELCOME:
            self.visit.test_against(self._rival)
            self._steps = VisitSteps(kept=self.keeper.path is not None)
        self.opening_step = step
        self._move(Place.OPENING if 0 <= step < len(self.openings) else self._main_place())

    def resume(self, added: int | None = None) -> None:
        """Show the current page or, if the questions are finished, what follows them."""
        self._move(self._main_place(), added)

    def act(
        self, step: Callable[Concatenate[Visit, P], object], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Call a method of `Visit` on the current visit, then show its page or its results."""
        step(self.visit, *args, **kwargs)
        self.resume()

    def back(self) -> None:
        """Return to the previous page or, from the first, to the last opening question."""
        if self.visit.can_go_back:
            self.act(Visit.back)
        else:
            self.open_at(len(self.openings) - 1)

    def mark(self, item: int, mark: Mark | None) -> None:
        self.visit.mark(item, mark)
        self.go(self.place)
        if self.place is not Place.PAGE:  # A page's marks count once it is turned.
            self.moved.emit()
        self._announce_mark(item)

    def add_favourite(self, item: int) -> None:
        """Give an item the strongest like. If it has a mark, show that and change nothing."""
        if self.visit.marks.get(item):
            self.review_answers(item)
        else:
            self.visit.mark(item, self.marks[0])
            self.resume(added=item)
        self._announce_mark(item)

    def toggle_pick(self, item: int) -> None:
        """Pick a title from the blind test's shelf, or put it back."""
        self.visit.toggle_pick(item)
        self.go(self.place)
        state = self.wording.chosen(item in self.visit.picked)
        self.announced.emit(f"{self.wording.title(item)}: {state}")

    def review_answers(self, first: int | None = None) -> None:
        self.reviewed = first
        self.go(Place.ANSWERS)

    def open_pick(self, item: int) -> None:
        self.picked = item
        self.picked_rank = [entry.pick.item for entry in self.visit.entries].index(item)
        self.go(Place.PICK)

    def mark_pick(self, mark: Mark) -> None:
        self.act(Visit.mark, self.picked, mark)
        self._announce_mark(self.picked)

    def hide_pick(self) -> None:
        item = self.picked
        self.act(Visit.hide, item)
        message = self.wording.say("Hid {title}.", title=self.wording.title(item))
        self.undo.make(Undoable(message, self.wording.say("Undo"), partial(self._unhide, item)))

    def show_path(self) -> None:
        """Show the path screen in the kiosk, or else ask the window to open the Tree tab."""
        if self.kiosk:
            self.go(Place.PATH)
        else:
            self.moved.emit()
            self.workspace.path_requested.emit()

    def switch_language(self) -> None:
        self._set_language(self.next_language)
        self.changed.emit()

    def start_over(self) -> None:
        """Begin a new visit, and offer to bring this one back if anything was said in it."""
        visit = self.visit
        if not (self.has_answers or visit.topics or visit.avoided or visit.hidden):
            if not self.undo.action:  # A second Start over must not cost the first its Undo.
                self.end_visit()
            return
        action = Undoable(
            self.wording.say("Started over."),
            self.wording.say("Undo"),
            partial(
                self._restore, visit, self._steps, self.place, self.opening_step, self.language
            ),
        )
        self._begin_visit()
        self.undo.make(action)

    def done(self) -> None:
        """End a visit at the visitor's own word, which an idle timeout is not."""
        self._record(Screen.DONE)
        self.end_visit()

    def end_visit(self) -> None:
        """End the visit for good, and get ready for the next visitor."""
        if self.place is not Place.WAITING:
            self._begin_visit()

    def _restore(
        self, visit: Visit, steps: VisitSteps | None, place: Place, opening_step: int, language: str
    ) -> None:
        self.visit, self._steps, self.opening_step = visit, steps, opening_step
        self._set_language(language)
        self._move(place)

    def _unhide(self, item: int) -> None:
        self.act(Visit.unhide, item)
        self.announced.emit(self.wording.say("Added {title}", title=self.wording.title(item)))

    def _announce_mark(self, item: int) -> None:
        mark = self.wording.mark(self.visit.marks.get(item))
        self.announced.emit(f"{self.wording.title(item)}: {mark}")

    def _main_place(self) -> Place:
        if not self.visit.finished:
            return Place.PAGE
        return Place.SHELF if self.visit.blind else Place.RESULTS

    def _screen(self) -> Screen:
        """Search and the other side screens count as the screen that they were opened from."""
        if self.place is Place.OPENING:
            return Screen.TOPICS if self.openings[self.opening_step] is None else Screen.ATTRIBUTE
        return _SCREENS[self._main_place()]

    def _record(self, screen: Screen) -> None:
        if self._steps and (step := self._steps.next(self.visit, screen, self._recorder)):
            if self._steps.kept:
                self.keeper.keep(step, self._recorder.facts)
            self.stepped.emit(step)

    def _move(self, place: Place, added: int | None = None) -> None:
        """Show a screen, and announce that the visitor's evidence may have changed."""
        self.go(place, added)
        self.moved.emit()

    def _set_language(self, language: str) -> None:
        """Switch to a language, or to English if this computer has no font for it."""
        displayable = translation.displayable_languages()
        self.language = language if language in displayable else displayable[0]
        catalogue = self.prepared.model.catalogue
        self.wording = Wording(
            self.workspace.kiosk, catalogue, translation.translator(self.language)
        )
        self.cards = CardPainter(self.posters, self.wording)

    def _begin_visit(self) -> None:
        self.visit = Visit(self.prepared, self.workspace.kiosk)
        self._set_language(self.workspace.kiosk.language)
        if self.kiosk:
            self._move(Place.WELCOME)
        else:
            self.open_at(0)

    def _prepare_model(self) -> None:
        """Prepare the workspace's model in the background. Another catalogue ends the visit."""
        model, jobs = self.workspace.model, self.workspace.jobs
        jobs.cancel(self)
        if self.place is not Place.WAITING:
            if model is self.prepared.model:
                return
            if model is None or model.catalogue is not self.prepared.model.catalogue:
                self._move(Place.WAITING)
                del self.prepared, self.visit, self.wording, self.cards, self._recorder
        if model:
            jobs.start(
                "Preparing the interview",
                lambda monitor: (PreparedModel.of(model), StepRecorder(model, Source.KIOSK)),
                lambda made: self._use_model(*made),
                key=self,
                quiet=True,
            )

    def _use_model(self, prepared: PreparedModel, recorder: StepRecorder) -> None:
        """Begin a visit with a prepared model, or carry the present visit over to it."""
        self.undo.withdraw()  # The visit that it would bring back has the old model.
        self.prepared, self._recorder, settings = prepared, recorder, self.workspace.kiosk
        if self.place is Place.WAITING:
            self._begin_visit()
            self._load_posters()
            return
        self.visit = self.visit.with_model(prepared, settings)
        unchanged = settings.language == self.wording.settings.language
        self._set_language(self.language if unchanged else settings.language)
        if self.place is Place.OPENING:
            self.open_at(self.opening_step)
        elif self.place in (Place.PAGE, Place.SHELF, Place.RESULTS, Place.PICK):
            self.resume()
        else:
            self.changed.emit()

    def _apply_settings(self) -> None:
        if self.place is not Place.WAITING and self.workspace.kiosk != self.wording.settings:
            self._use_model(self.prepared, self._recorder)

    def _load_posters(self) -> None:
        if self.place is not Place.WAITING:
            catalogue = self.wording.catalogue
            self.posters.use(catalogue, local_settings.poster_folder(catalogue))
