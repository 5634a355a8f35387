"""The search screen, where a visitor finds a favourite by title, creator or tag."""

from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QGuiApplication, QHideEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from recboot_gui.ui import theme
from recboot_gui.ui.colours import text_on, translucent
from recboot_gui.ui.interview.canvas import MIDDLE, Canvas, centred, cut, grid, inset, measure
from recboot_gui.ui.interview.controller import InterviewController, Place
from recboot_gui.ui.interview.controls import Button
from recboot_gui.ui.interview.item_cards import TONES, ItemCard, fill_cards
from recboot_gui.ui.interview.keys import ENTER_KEYS
from recboot_gui.ui.interview.screen import BAR, SubScreen
from recboot_gui.ui.interview.text_layout import TextStyle, font_of

_MATCHES = 8
_KEY_ROWS = ("1234567890", "QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM")
_LONGEST_QUERY = 80


class SearchField(QLineEdit):
    """A line edit that keeps Enter to itself, and leaves Down to the screen."""

    submitted = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            # QLineEdit would pass Enter on, and it would turn the page that the search returns to.
            if not event.isAutoRepeat():
                self.submitted.emit()
        elif event.key() == Qt.Key.Key_Down:
            event.ignore()  # On macOS it would move the cursor.
        else:
            super().keyPressEvent(event)


class MatchCard(ItemCard):
    """A search result. It says in words the mark that the item already has."""

    def show_item(self, item: int) -> None:
        super().show_item(item)
        self.setAccessibleDescription(self._controller.wording.mark(self.mark) if self.mark else "")

    def draw(self, canvas: Canvas) -> None:
        self._controller.cards.paint(canvas, self.box, self.item)
        canvas.rounded_rect(self.box, translucent("#ffffff", self.highlight))
        if self.mark:
            tone, style = getattr(theme.colours(), TONES[self.mark]), TextStyle(19, bold=True)
            words, top = self.accessibleDescription(), cut(inset(self.box, 7), "top", 32)
            pill = cut(top, "left", measure(words, top, style).width + 24)
            canvas.rounded_rect(pill, tone, "#ffffff", 16)
            canvas.write(words, pill, style, text_on(tone), MIDDLE)
        if self.hasFocus():  # The usual ring alone is lost on a dark picture.
            canvas.rounded_rect(self.box, None, theme.colours().window, line=8)
        self.draw_focus(canvas)


class SearchScreen(SubScreen):
    """A search field, its matches and an on-screen keyboard.

    A real keyboard and input methods work too. Each search runs in the background.
    """

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(controller, parent)
        self.field = SearchField(self)
        self.field.setMaxLength(_LONGEST_QUERY)
        self.field.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.field.textChanged.connect(self._search)
        self.field.submitted.connect(self._add_first)
        self.setFocusProxy(self.field)
        self.matches = [
            MatchCard(controller, self, controller.add_favourite) for _ in range(_MATCHES)
        ]
        self.letters = {
            letter: Button(self, letter, partial(self.field.insert, letter.lower()), size=28)
            for letter in "".join(_KEY_ROWS)
        }
        self.erase = Button(self, "", self.field.backspace, "backspace", size=28)
        self.space = self.button("Space", partial(self.field.insert, " "), "")
        for key in (*self.letters.values(), self.erase, self.space):
            key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            key.repeats = True
        self.keys = {
            Qt.Key.Key_Escape: self.back.press,
            Qt.Key.Key_Left: lambda: self._move_focus(-1),
            Qt.Key.Key_Right: lambda: self._move_focus(1),
            Qt.Key.Key_Up: lambda: self._move_focus(-self._columns),
            Qt.Key.Key_Down: lambda: self._move_focus(self._columns),
        }
        self._searched: str | None = None  # The text that the matches on screen are for.
        self._add_when_found = False
        self._found_box = QRectF()

    @property
    def _columns(self) -> int:
        return 2 if self.portrait else 4

    @property
    def _no_match(self) -> str:
        return self.say("No {items} here match “{text}”.", text=self._searched)

    def enter(self) -> None:
        self._searched, self._add_when_found = None, False
        fill_cards(self.matches, ())
        self._search()

    def refresh(self) -> None:
        super().refresh()
        self.field.setAccessibleName(self.say("Search"))
        self.field.setPlaceholderText(self.say("Search {items}, then tap one you love"))

    def arrange(self) -> None:
        super().arrange()
        self.place(self.field, cut(self.room, "top", BAR).adjusted(164, 0, 0, 0))
        self.field.setFont(font_of(max(8, round(28 * self.unit)), TextStyle(0)))
        self.field.setTextMargins(round(12 * self.unit), 0, 0, 0)
        room = self.body
        keys = cut(room, "bottom", 400 if self.portrait else 280, 20)
        self._arrange_keys(centred(keys, min(keys.width(), 1180), keys.height()))
        self._found_box = room
        self.place_grid(self.matches, room, self._columns, _MATCHES // self._columns)

    def draw(self, canvas: Canvas) -> None:
        if self._searched and self.matches[0].isHidden():
            muted = theme.colours().muted
            canvas.write(self._no_match, self._found_box, TextStyle(32), muted, MIDDLE)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Typing goes on in the field after the arrows have moved to a match."""
        typed = event.key() == Qt.Key.Key_Backspace or (event.text() and event.text().isprintable())
        if typed and not self.field.hasFocus():
            self.field.setFocus()
            self.field.keyPressEvent(event)
        else:
            event.ignore()

    def hideEvent(self, event: QHideEvent) -> None:
        """Clear the query when the visitor leaves, so that the next one cannot see it."""
        if self.controller.place is not Place.SEARCH:
            QGuiApplication.inputMethod().reset()  # Drops a word half composed.
            self.field.setText("")  # Unlike clear(), this leaves the next visitor nothing to undo.
            self.controller.workspace.jobs.cancel(self)

    def _arrange_keys(self, room: QRectF) -> None:
        cells = grid(room, 10, len(_KEY_ROWS), 8)
        for row, letters in enumerate(_KEY_ROWS):
            for column, letter in enumerate(letters):
                self.place(self.letters[letter], cells[10 * row + column])
        self.place(self.erase, cells[29])
        self.place(self.space, cells[37].united(cells[39]))

    def _move_focus(self, step: int) -> None:
        """Move among the matches. The field comes before the first."""
        shown = [match for match in self.matches if not match.isHidden()]
        at = next((index for index, match in enumerate(shown) if match.hasFocus()), None)
        target = min(step - 1, 0) if at is None else at + step
        if target < 0 or not shown:
            self.field.setFocus()
        else:
            shown[min(target, len(shown) - 1)].setFocus()

    def _search(self) -> None:
        if self.controller.place is Place.SEARCH:
            prepared, words = self.controller.prepared, self.field.text()
            self.controller.workspace.jobs.start(
                "Searching",
                lambda monitor: prepared.search(words, _MATCHES),
                partial(self._show_matches, words),
                key=self,
                quiet=True,
            )

    def _show_matches(self, words: str, items: list[int]) -> None:
        if self.controller.place is not Place.SEARCH:
            return
        self._searched = words
        fill_cards(self.matches, items)
        self.update()
        if words:
            self.controller.announced.emit(
                self.matches[0].accessibleName() if items else self._no_match
            )
        if self._add_when_found:
            self._add_first()

    def _add_first(self) -> None:
        """Add the best match on Enter. If the search is still running, do so when it ends."""
        self._add_when_found = self._searched != self.field.text()
        if self.field.text().strip() and not self._add_when_found:
            self.matches[0].press()
