"""What every screen shares: the visitor, where they are, and what they can do."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Concatenate, ParamSpec

from PySide6.QtCore import QObject, Signal

from recboot_gui.interview.listing import Pick
from recboot_gui.kiosk.marks import Mark, marks_for
from recboot_gui.kiosk.showcase import Showcase
from recboot_gui.kiosk.visit import Visit
from recboot_gui.kiosk.wording import Wording
from recboot_gui.questions.evidence import Evidence
from recboot_gui.ui.interview import local_settings, translation
from recboot_gui.ui.interview.card_painter import CardPainter
from recboot_gui.ui.interview.posters import Posters
from recboot_gui.ui.workspace import Workspace

P = ParamSpec("P")


class Place(Enum):
    WAITING = auto()  # No model is ready.
    WELCOME = auto()
    OPENING = auto()
    PAGE = auto()
    RESULTS = auto()
    PICK = auto()
    ANSWERS = auto()
    SEARCH = auto()
    GENRES = auto()
    PATH = auto()


class InterviewController(QObject):
    """Follows the workspace's model. In the full-screen `kiosk`, visits begin at a welcome."""

    changed = Signal()
    moved = Signal()  # `whereabouts` may differ.
    visit_ended = Signal(object)  # The Visit, just before it is forgotten.

    # These exist whenever `place` is not WAITING.
    showcase: Showcase
    visit: Visit
    wording: Wording
    cards: CardPainter

    def __init__(self, workspace: Workspace, kiosk: bool, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace, self.kiosk = workspace, kiosk
        self.place = Place.WAITING
        self.language = "en"
        self.opening_step = 0  # Which of `openings` Place.OPENING asks.
        self.picked = 0  # The item that Place.PICK is about.
        self.added: int | None = None  # A favourite to confirm, until the next step.
        self.logging, self.log_failed = False, False  # The state of the kiosk's answer log.
        self.posters = Posters(workspace.jobs, self)
        self.posters.failed.connect(workspace.told)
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
            "answers are not being saved": self.log_failed,
        }
        return {problem for problem in present if present[problem]}

    @property
    def has_answers(self) -> bool:
        """Whether the visitor has said anything."""
        evidence = self.visit.evidence
        return bool(evidence.answers or evidence.topics or evidence.attributes)

    @property
    def current_evidence(self) -> Evidence | None:
        """What has been said so far, or None with nobody there. An untouched tab is nobody."""
        return (
            self.visit.evidence if self.has_visitor and (self.kiosk or self.has_answers) else None
        )

    @property
    def marks(self) -> tuple[Mark, ...]:
        return marks_for(self.showcase.model)

    @property
    def openings(self) -> list[str | None]:
        """What is asked before the first page: None for the topics, then attributes by name."""
        asks_topics = self.wording.settings.ask_topics and self.showcase.topics
        return [*[None] * bool(asks_topics), *self.showcase.model.predictor.attributes]

    @property
    def next_language(self) -> str:
        languages = translation.displayable_languages()
        return languages[(languages.index(self.language) + 1) % len(languages)]

    def reason(self, pick: Pick) -> str:
        return self.wording.reason(pick, self.visit.marks, self.has_answers)

    def go(self, place: Place, added: int | None = None) -> None:
        self.place, self.added = place, added
        self.changed.emit()

    def open_at(self, step: int) -> None:
        """Show one of the `openings` or, past the last, the first page."""
        self.opening_step = step
        self._move(Place.OPENING if 0 <= step < len(self.openings) else self._main_place())

    def resume(self, added: int | None = None) -> None:
        """Show the page or, with none left, the results."""
        self._move(self._main_place(), added)

    def act(
        self, step: Callable[Concatenate[Visit, P], object], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        step(self.visit, *args, **kwargs)
        self.resume()

    def back(self) -> None:
        if self.visit.can_go_back:
            self.act(Visit.back)
        else:
            self.open_at(len(self.openings) - 1)

    def mark(self, item: int, mark: Mark | None) -> None:
        self.visit.mark(item, mark)
        self.go(self.place)
        if self.place is not Place.PAGE:  # A page's marks count once it is turned.
            self.moved.emit()

    def add_favourite(self, item: int) -> None:
        self.visit.mark(item, self.marks[0])
        self.resume(added=item)

    def open_pick(self, item: int) -> None:
        self.picked = item
        self.go(Place.PICK)

    def show_path(self) -> None:
        if self.kiosk:
            self.go(Place.PATH)
        else:
            self.moved.emit()
            self.workspace.path_requested.emit()

    def switch_language(self) -> None:
        self._set_language(self.next_language)
        self.changed.emit()

    def start_over(self) -> None:
        if self.place is not Place.WAITING:
            self._end_visit()
            self._begin_visit()

    def _main_place(self) -> Place:
        return Place.RESULTS if self.visit.finished else Place.PAGE

    def _move(self, place: Place, added: int | None = None) -> None:
        self.go(place, added)
        self.moved.emit()

    def _set_language(self, language: str) -> None:
        displayable = translation.displayable_languages()
        self.language = language if language in displayable else displayable[0]
        catalogue = self.showcase.model.catalogue
        self.wording = Wording(
            self.workspace.kiosk, catalogue, translation.translator(self.language)
        )
        self.cards = CardPainter(self.posters, self.wording)

    def _end_visit(self) -> None:
        if self.has_visitor:
            self.visit_ended.emit(self.visit)

    def _begin_visit(self) -> None:
        self.visit = Visit(self.showcase, self.workspace.kiosk)
        self._set_language(self.workspace.kiosk.language)
        if self.kiosk:
            self._move(Place.WELCOME)
        else:
            self.open_at(0)

    def _prepare_model(self) -> None:
        model, jobs = self.workspace.model, self.workspace.jobs
        jobs.cancel(self)
        if self.place is not Place.WAITING:
            if model is self.showcase.model:
                return
            if model is None or model.catalogue is not self.showcase.model.catalogue:
                self._end_visit()
                self._move(Place.WAITING)
                del self.showcase, self.visit, self.wording, self.cards
        if model:
            jobs.start(
                "Preparing the interview",
                lambda monitor: Showcase.of(model),
                self._use_model,
                key=self,
                quiet=True,
            )

    def _use_model(self, showcase: Showcase) -> None:
        self.showcase, settings = showcase, self.workspace.kiosk
        if self.place is Place.WAITING:
            self._begin_visit()
            self._load_posters()
            return
        self.visit = self.visit.with_model(showcase, settings)
        unchanged = settings.language == self.wording.settings.language
        self._set_language(self.language if unchanged else settings.language)
        if self.place is Place.OPENING:
            self.open_at(self.opening_step)
        elif self.place in (Place.PAGE, Place.RESULTS, Place.PICK):
            self.resume()
        else:
            self.changed.emit()

    def _apply_settings(self) -> None:
        if self.place is not Place.WAITING and self.workspace.kiosk != self.wording.settings:
            self._use_model(self.showcase)

    def _load_posters(self) -> None:
        if self.place is not Place.WAITING:
            catalogue = self.wording.catalogue
            self.posters.use(catalogue, local_settings.poster_folder(catalogue))
