"""The blind test's screen."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from recboot_gui.kiosk.prepared_model import LIST_LENGTH
from recboot_gui.kiosk.visit import Visit
from recboot_gui.ui import icons, theme
from recboot_gui.ui.colours import text_on, translucent
from recboot_gui.ui.interview.canvas import MIDDLE, Canvas, centred, cut, inset
from recboot_gui.ui.interview.controller import InterviewController
from recboot_gui.ui.interview.controls import move_focus
from recboot_gui.ui.interview.item_cards import ItemCard, fill_cards
from recboot_gui.ui.interview.keys import DIGITS, ENTER_KEYS
from recboot_gui.ui.interview.screen import BAR, HINT, Screen
from recboot_gui.ui.interview.text_layout import TextStyle

_RING = 6
_TALLEST_CARD = 400


class ShelfCard(ItemCard):
    """A card that a tap picks or puts back. It shows no digit, which would look like a rank."""

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(controller, parent, controller.toggle_pick)
        self.pressing_keys = (Qt.Key.Key_Space,)  # Enter goes on.

    @property
    def picked(self) -> bool:
        return self.item in self._controller.visit.picked

    def show_item(self, item: int) -> None:
        super().show_item(item)
        self.setAccessibleDescription(self._controller.wording.chosen(self.picked))

    def draw(self, canvas: Canvas) -> None:
        c, card = theme.colours(), inset(self.box, _RING)
        self._controller.cards.paint(canvas, card, self.item)
        canvas.rounded_rect(card, translucent("#ffffff", self.highlight))
        badge = cut(cut(inset(card, 9), "top", 38), "right", 38)
        fill = c.accent if self.picked else translucent("#000000", 0.2)
        canvas.rounded_rect(badge, fill, "#ffffff", 19)
        if self.picked:
            icons.paint(canvas, "check", inset(badge, 8), text_on(c.accent))
            canvas.rounded_rect(self.box, None, c.accent, 22, line=4)
        self.draw_focus(canvas, 22)


class ShelfScreen(Screen):
    """One shelf, mixed from two lists, from which the visitor picks what they would try."""

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(controller, parent)
        self.cards: list[ShelfCard] = []  # Those in use.
        self._all = [ShelfCard(controller, self) for _ in range(LIST_LENGTH)]
        self.back = self.button("Back", controller.back, "back", [Qt.Key.Key_Backspace])
        self.restart = self.button(
            "Start over", controller.start_over, "restart", [Qt.Key.Key_Home]
        )
        self.language = self.language_button()
        self.next = self.button(
            None,
            lambda: controller.act(Visit.end_blind_test),
            "forward",
            [*ENTER_KEYS, Qt.Key.Key_N],
            tone="accent",
            size=24,
        )
        self.keys |= {
            Qt.Key.Key_Left: lambda: move_focus(self.cards, -1),
            Qt.Key.Key_Right: lambda: move_focus(self.cards, 1),
            Qt.Key.Key_Up: lambda: move_focus(self.cards, -self._columns),
            Qt.Key.Key_Down: lambda: move_focus(self.cards, self._columns),
            **{ord(digit): partial(self._press, place) for place, digit in enumerate(DIGITS)},
        }

    @property
    def introduction(self) -> str:
        titles = (self.controller.wording.title(card.item) for card in self.cards)
        return ". ".join((self.heading, *titles))

    def refresh(self) -> None:
        super().refresh()
        shelf = self.controller.visit.shelf
        self.heading = self.say("Which of these would you try?")
        self.cards = self._all[: len(shelf)]
        fill_cards(self._all, shelf)
        self.next.filled = any(card.picked for card in self.cards)
        words = self.say("See my list") if self.next.filled else self.say("None of these")
        self.next.set_words(words)

    def arrange(self) -> None:
        room = self.room
        bar = cut(room, "bottom", BAR, 18)
        self.place(self.next, cut(room, "bottom", 76) if self.portrait else cut(bar, "right", 340))
        for button, width in ((self.back, 150), (self.restart, 190), (self.language, 150)):
            self.place(button, cut(bar, "left", width))
        cut(room, "top", 100)
        rows = max(1, math.ceil(len(self.cards) / self._columns))
        shelf = centred(room, room.width() + 2 * _RING, min(room.height(), rows * _TALLEST_CARD))
        self.place_grid(self.cards, shelf, self._columns, rows, 4)

    def draw(self, canvas: Canvas) -> None:
        c, room = theme.colours(), self.room
        canvas.write(self.heading, cut(room, "top", 62, 2), TextStyle(48, True, 26), c.text, MIDDLE)
        hint = self.say("Pick any, or none. Your list comes next.")
        canvas.write(hint, cut(room, "top", 34), HINT, c.muted, MIDDLE)

    @property
    def _columns(self) -> int:
        return 2 if self.portrait else 5

    def _press(self, place: int) -> None:
        if place < len(self.cards):
            self.cards[place].press()
