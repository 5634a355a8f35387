"""The widget that shows the interview, in the Interview tab or in the kiosk window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPixmapCache, QResizeEvent
from PySide6.QtWidgets import QWidget

from recboot_gui.ui import theme
from recboot_gui.ui.interview import announcements
from recboot_gui.ui.interview.canvas import ScaledWidget
from recboot_gui.ui.interview.card_painter import CACHE_KILOBYTES
from recboot_gui.ui.interview.choices import GenreScreen, OpeningScreen
from recboot_gui.ui.interview.controller import InterviewController, Place
from recboot_gui.ui.interview.detail_screens import AnswersScreen, RecommendationScreen
from recboot_gui.ui.interview.double_tap import DoubleTapGuard
from recboot_gui.ui.interview.keys import key_of
from recboot_gui.ui.interview.page_screen import PageScreen
from recboot_gui.ui.interview.path_screen import PathScreen
from recboot_gui.ui.interview.results_screen import ResultScreen
from recboot_gui.ui.interview.screen import Screen
from recboot_gui.ui.interview.search import SearchScreen
from recboot_gui.ui.interview.shelf_screen import ShelfScreen
from recboot_gui.ui.interview.undo_bar import UndoBar
from recboot_gui.ui.interview.welcome import WaitingScreen, WelcomeScreen
from recboot_gui.ui.workspace import Workspace

_LANDSCAPE = (1500, 800)
_PORTRAIT = (860, 1500)
_COMMAND_MODIFIERS = (
    Qt.KeyboardModifier.ControlModifier
    | Qt.KeyboardModifier.AltModifier
    | Qt.KeyboardModifier.MetaModifier
)


class InterviewView(ScaledWidget):
    """Owns the controller and all the screens, and shows the one that the controller names.

    It sets the size of a logical unit from its own size, and passes keys to the current screen.
    """

    def __init__(self, workspace: Workspace, kiosk: bool) -> None:
        super().__init__()
        self.controller = controller = InterviewController(workspace, kiosk, self)
        self.welcome = WelcomeScreen(controller, self)
        self.opening = OpeningScreen(controller, self)
        self.page = PageScreen(controller, self)
        self.shelf = ShelfScreen(controller, self)
        self.results = ResultScreen(controller, self)
        self.pick = RecommendationScreen(controller, self)
        self.answers = AnswersScreen(controller, self)
        self.search = SearchScreen(controller, self)
        self.genres = GenreScreen(controller, self)
        self.path = PathScreen(controller, self)
        self._screens: dict[Place, Screen] = {
            Place.WAITING: WaitingScreen(controller, self),
            Place.WELCOME: self.welcome,
            Place.OPENING: self.opening,
            Place.PAGE: self.page,
            Place.SHELF: self.shelf,
            Place.RESULTS: self.results,
            Place.PICK: self.pick,
            Place.ANSWERS: self.answers,
            Place.SEARCH: self.search,
            Place.GENRES: self.genres,
            Place.PATH: self.path,
        }
        self.undo_bar = UndoBar(controller.undo, self)
        self.double_taps = DoubleTapGuard(self)
        self.current, self._position = self._screens[Place.WAITING], controller.position
        for screen in self._screens.values():
            screen.setVisible(screen is self.current)
        self.setFocusProxy(self.current)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(480, 270)
        controller.changed.connect(self._refresh)
        controller.announced.connect(self.announce)
        controller.undo.changed.connect(self._show_undo)
        controller.posters.changed.connect(self.update)
        controller.keeper.changed.connect(self.update)
        theme.changed.connect(self.update)
        QPixmapCache.setCacheLimit(CACHE_KILOBYTES)

    def arrange(self) -> None:
        self.place(self.current, self.box)
        if self.controller.undo.action:
            self.place(self.undo_bar, self.current.undo_box)

    def announce(self, words: str) -> None:
        announcements.announce(self, words)

    def resizeEvent(self, event: QResizeEvent) -> None:
        width, height = _PORTRAIT if self.height() > self.width() else _LANDSCAPE
        self.unit = min(self.width() / width, self.height() / height)
        self.arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = key_of(event)
        # Some layouts type a slash with AltGr, which Windows reports as Ctrl+Alt.
        command = event.modifiers() & _COMMAND_MODIFIERS and event.text() != "/"
        # A held key must not race through the questions.
        if command or event.isAutoRepeat() or key == Qt.Key.Key_Shift:
            event.ignore()
        elif key == Qt.Key.Key_U and self.undo_bar.isVisible():
            self.undo_bar.button.press()
        else:
            event.setAccepted(self.current.press_key(key))

    def _show_undo(self) -> None:
        if self.undo_bar.button.hasFocus():
            self.current.setFocus()
        self.undo_bar.refresh()
        self.arrange()
        if self.controller.undo.action:
            self.announce(self.undo_bar.message)

    def _refresh(self) -> None:
        """Show the controller's screen. If the focused widget has gone, focus another."""
        before, screen = self.current, self._screens[self.controller.place]
        focused = self.window().focusWidget()
        had_focus = focused is not None and self.isAncestorOf(focused)
        if screen is not before:
            self.current = screen
            screen.enter()
        screen.refresh()
        self.arrange()
        screen.show()
        self.setFocusProxy(screen)
        if focused and had_focus and not (focused.isEnabled() and _shown_in(screen, focused)):
            screen.first_focus.setFocus()
        if screen is not before:
            before.hide()
        if self._position != self.controller.position:
            self._position = self.controller.position
            self.double_taps.note_new_screen()
            self.announce(screen.introduction)
        self.update()


def _shown_in(screen: Screen, widget: QWidget) -> bool:
    return screen.isAncestorOf(widget) and widget.isVisibleTo(screen)
