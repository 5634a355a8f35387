"""What every screen shares: the visitor, where they are, and what they can do."""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from PySide6.QtCore import QObject, Signal

from recboot_gui.data.ratings import Answer
from recboot_gui.kiosk.showcase import Showcase
from recboot_gui.kiosk.visit import Visit
from recboot_gui.kiosk.wording import Wording
from recboot_gui.ui.interview import presenter
from recboot_gui.ui.interview.cards import Cards
from recboot_gui.ui.interview.posters import Posters
from recboot_gui.ui.workspace import Workspace

_FAVOURITES = 60
_NO_POSTERS = "the poster folder cannot be read"


class Place(Enum):
    WAITING = auto()  # No model is ready.
    WELCOME = auto()
    QUESTIONS = auto()
    RESULTS = auto()
    PICK = auto()
    ANSWERS = auto()
    SEARCH = auto()
    GENRES = auto()
    PATH = auto()


class Director(QObject):
    """Follows the workspace's model. In the full-screen `kiosk`, visits begin at a welcome."""

    changed = Signal()
    moved = Signal()  # `whereabouts` may differ.
    visit_ended = Signal(object)  # The Visit, just before it is forgotten.

    # These exist whenever `place` is not WAITING.
    showcase: Showcase
    visit: Visit
    wording: Wording
    cards: Cards

    def __init__(self, workspace: Workspace, kiosk: bool, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace, self.kiosk = workspace, kiosk
        self.place = Place.WAITING
        self.picked = 0  # The item that Place.PICK is about.
        self.remark = ""  # Confirms the last step, until the next.
        # Footnotes of the welcome screen. Visitors read them too, so they name no path.
        self.notice = ""
        self.troubles: set[str] = set()
        self.posters = Posters(workspace.jobs, self)
        self.posters.failed.connect(self._miss_posters)
        self._settings, self._job = workspace.kiosk, object()
        workspace.model_changed.connect(self._prepare)
        workspace.kiosk_changed.connect(self._reword)
        presenter.changed.connect(self._find_posters)
        self._prepare()

    @property
    def has_visitor(self) -> bool:
        return self.place not in (Place.WAITING, Place.WELCOME)

    @property
    def whereabouts(self) -> dict[int, Answer] | None:
        """The answers so far, or None with nobody there. An untouched tab is nobody."""
        present = self.has_visitor and (self.kiosk or self.visit.answers)
        return self.visit.answers if present else None

    def go(self, place: Place, remark: str = "") -> None:
        self.place, self.remark = place, remark
        self.changed.emit()

    def resume(self) -> None:
        """Show the next questions or, with none left, the results."""
        self.go(self._main_place())
        self.moved.emit()

    def act(self, step: Callable[[Visit], object]) -> None:
        step(self.visit)
        self.resume()

    def answer(self, items: Sequence[int], answer: Answer) -> None:
        self.visit.answer(items, answer)
        self.go(Place.ANSWERS if self.place is Place.ANSWERS else self._main_place())
        self.moved.emit()

    def add_favourite(self, item: int) -> None:
        self.visit.answer([item], Answer.LIKE)
        self.go(self._main_place(), f"Added {self.wording.title(item)}")
        self.moved.emit()

    def open_pick(self, item: int) -> None:
        self.picked = item
        self.go(Place.PICK)

    def show_path(self) -> None:
        if self.kiosk:
            self.go(Place.PATH)
        else:
            self.moved.emit()
            self.workspace.path_requested.emit()

    def start_over(self) -> None:
        if self.place is not Place.WAITING:
            self._end_visit()
            self._begin_visit()

    def _main_place(self) -> Place:
        return Place.RESULTS if self.visit.finished else Place.QUESTIONS

    def _end_visit(self) -> None:
        if self.has_visitor:
            self.visit_ended.emit(self.visit)

    def _begin_visit(self) -> None:
        self.visit = Visit(self.showcase.model, self._settings)
        self.go(Place.WELCOME if self.kiosk else self._main_place())
        self.moved.emit()

    def _prepare(self) -> None:
        model, jobs = self.workspace.model, self.workspace.jobs
        jobs.cancel(self._job)
        if self.place is not Place.WAITING:
            if model is self.showcase.model:
                return
            if model is None or model.catalogue is not self.showcase.model.catalogue:
                self._end_visit()
                self.go(Place.WAITING)
                del self.showcase, self.visit, self.wording, self.cards
                self.moved.emit()
        if model:
            jobs.start(
                "Preparing the interview",
                lambda monitor: Showcase.of(model, _FAVOURITES),
                self._show,
                key=self._job,
                quiet=True,
            )

    def _show(self, showcase: Showcase) -> None:
        self.showcase, self._settings = showcase, self.workspace.kiosk
        self.wording = Wording(self._settings, showcase.model.catalogue)
        if self.place is Place.WAITING:
            self.cards = Cards(self.wording, self.posters)
            self._begin_visit()
            self._find_posters()
        else:
            self.visit = self.visit.under(showcase.model, self._settings)
            if self.place in (Place.QUESTIONS, Place.RESULTS, Place.PICK):
                self.resume()
            else:
                self.changed.emit()

    def _reword(self) -> None:
        if self.place is not Place.WAITING and self.workspace.kiosk != self._settings:
            self._show(self.showcase)

    def _miss_posters(self, why: str) -> None:
        self.troubles.add(_NO_POSTERS)
        self.workspace.told.emit(why)
        self.posters.changed.emit()

    def _find_posters(self) -> None:
        if self.place is not Place.WAITING:
            self.cards.forget()
            self.troubles.discard(_NO_POSTERS)
            self.posters.use_folder(presenter.poster_folder(self.wording.catalogue))
