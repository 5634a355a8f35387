"""The search screen, where a visitor finds a favourite by title, creator or tag."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QGuiApplication, QHideEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from recboot_gui.ui import theme
from recboot_gui.ui.interview.canvas import MIDDLE, Canvas, centred, cut, grid
from recboot_gui.ui.interview.controller import InterviewController, Place
from recboot_gui.ui.interview.controls import Button
from recboot_gui.ui.interview.item_cards import ItemCard, fill_cards
from recboot_gui.ui.interview.screen import BAR, SubScreen
from recboot_gui.ui.interview.text_layout import TextStyle, font_of

_MATCHES = 8
_KEY_ROWS = ("1234567890", "QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM")
_LONGEST_QUERY = 80


class SearchScreen(SubScreen):
    """A search field, its matches and an on-screen keyboard.

    A real keyboard and input methods work too. Each search runs in the background.
    """

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(controller, parent)
        self.field = QLineEdit(self, maxLength=_LONGEST_QUERY)
        self.field.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.field.textChanged.connect(self._search)
        self.field.returnPressed.connect(self._add_first)
        self.setFocusProxy(self.field)
        self.matches = [
            ItemCard(controller, self, controller.add_favourite) for _ in range(_MATCHES)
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
        self.keys = {Qt.Key.Key_Escape: self.back.press}
        self._searched: str | None = None  # The text that the matches on screen are for.
        self._add_when_found = False
        self._found_box = QRectF()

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
        self._found_box, columns = room, 2 if self.portrait else 4
        self.place_grid(self.matches, room, columns, _MATCHES // columns)

    def draw(self, canvas: Canvas) -> None:
        if self._searched and self.matches[0].isHidden():
            words = self.say("No {items} here match “{text}”.", text=self._searched)
            canvas.write(words, self._found_box, TextStyle(32), theme.colours().muted, MIDDLE)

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
        if self._add_when_found:
            self._add_first()

    def _add_first(self) -> None:
        """Add the best match on Enter. If the search is still running, do so when it ends."""
        self._add_when_found = self._searched != self.field.text()
        if self.field.text().strip() and not self._add_when_found:
            self.matches[0].press()
