"""Pressable item cards, the kind with mark buttons, and the grid that holds a page of them."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from recboot_gui.kiosk.marks import Mark
from recboot_gui.kiosk.settings import MOST_CARDS
from recboot_gui.ui import icons, theme
from recboot_gui.ui.colours import text_on, translucent
from recboot_gui.ui.interview.canvas import MIDDLE, Canvas, ScaledWidget, centred, cut, grid, inset
from recboot_gui.ui.interview.controller import InterviewController
from recboot_gui.ui.interview.controls import Button, Pressable, move_focus
from recboot_gui.ui.interview.keys import DIGITS
from recboot_gui.ui.interview.text_layout import TextStyle

ICONS = {Mark.LOVED: "heart", Mark.LIKED: "like", Mark.DISLIKED: "dislike"}
TONES = {Mark.LOVED: "accent", Mark.LIKED: "like", Mark.DISLIKED: "dislike"}

_CYCLE = (None, Mark.LIKED, Mark.LOVED, Mark.DISLIKED)
_LONGER_WORDS = {Mark.DISLIKED: 1.4}  # A button's relative width, where it is not 1.
_RING = 6  # The margin for the coloured border of a marked card.
_BUTTON = 54
_WIDEST_CARD = 400
_NARROWEST_POSTER = 185


def draw_badge(canvas: Canvas, card: QRectF, mark: Mark, side: float = 40) -> None:
    """Draw a mark's round icon in a card's top right corner."""
    badge = cut(cut(inset(card, side / 6), "top", side), "right", side)
    tone = getattr(theme.colours(), TONES[mark])
    canvas.rounded_rect(badge, tone, "#ffffff", side / 2)
    icons.paint(canvas, ICONS[mark], inset(badge, side / 5), text_on(tone))


class ItemCard(Pressable):
    """A pressable card for one item, hidden until `show_item`. `on_press` receives the item."""

    def __init__(
        self, controller: InterviewController, parent: QWidget, on_press: Callable[[int], object]
    ) -> None:
        super().__init__(parent, lambda: on_press(self.item))
        self._controller, self.item = controller, 0
        self.hide()

    @property
    def mark(self) -> Mark | None:
        """The visitor's present mark on the item."""
        return self._controller.visit.marks.get(self.item)

    def show_item(self, item: int) -> None:
        self.item = item
        self.setAccessibleName(self._controller.wording.catalogue.label(item))
        self.show()


def fill_cards(cards: Sequence[ItemCard], items: Sequence[int]) -> None:
    """Show `items` on the first of `cards`, and hide the cards that are left over."""
    for card, item in zip(cards, items, strict=False):
        card.show_item(item)
    for card in cards[len(items) :]:
        card.hide()


class MarkCard(ItemCard):
    """An item card with a button for each mark.

    A button sets its mark, or clears it if it is set. A tap on the card itself likes an unmarked
    item and clears any mark. `digit` is the card's keyboard shortcut, and `tapped` is called after
    each tap.
    """

    def __init__(
        self,
        controller: InterviewController,
        parent: QWidget,
        digit: str,
        tapped: Callable[[], object],
    ) -> None:
        super().__init__(controller, parent, lambda _: self._choose(self.mark or Mark.LIKED))
        self.digit, self._tapped = digit, tapped
        self.buttons = {
            mark: Button(self, "", partial(self._choose, mark), ICONS[mark], tone=TONES[mark])
            for mark in Mark
        }
        for button in self.buttons.values():
            button.pressing_keys = (Qt.Key.Key_Space,)  # Enter goes on.
        self._card_box = QRectF()

    def show_item(self, item: int) -> None:
        super().show_item(item)
        wording, offered = self._controller.wording, self._controller.marks
        self.setAccessibleDescription(wording.mark(self.mark))
        for mark, button in self.buttons.items():
            button.filled = mark is self.mark
            button.set_words(wording.mark(mark))
            button.setVisible(mark in offered and len(offered) > 1)

    def cycle(self) -> None:
        """Give the item its next mark: liked, loved, disliked, and then none again."""
        marks = [mark for mark in _CYCLE if mark is None or mark in self._controller.marks]
        after = marks.index(self.mark) + 1 if self.mark in marks else 0
        if not self.isHidden():  # The digits of unused cards are bound too.
            self._controller.mark(self.item, marks[after % len(marks)])

    def arrange(self) -> None:
        room = inset(self.box, _RING)
        shown = {mark: button for mark, button in self.buttons.items() if not button.isHidden()}
        tall = room.height() > 2.2 * room.width()
        if tall:
            for button in reversed(shown.values()):
                self.place(button, cut(room, "bottom", _BUTTON, 8))
        elif shown:
            row = cut(room, "bottom", min(96, max(_BUTTON, room.height() * 0.2)), 7)
            shares = [_LONGER_WORDS.get(mark, 1) for mark in shown]
            width = (row.width() - 4 * (len(shown) - 1)) / sum(shares)
            for button, share in zip(shown.values(), shares, strict=True):
                self.place(button, cut(row, "left", width * share, 4))
        for button in shown.values():
            button.stacked = not tall
            button.text_size = 20 if tall else round(min(22, button.box.height() * 0.27))
        self._card_box = room

    def draw(self, canvas: Canvas) -> None:
        c, card = theme.colours(), self._card_box
        self._controller.cards.paint(canvas, card, self.item)
        if self.mark is Mark.DISLIKED:
            canvas.rounded_rect(card, translucent("#000000", 0.4))
        elif self.highlight:
            canvas.rounded_rect(card, translucent("#ffffff", self.highlight))
        corners = cut(inset(card, 7), "top", 24)
        if self.mark:
            canvas.rounded_rect(inset(card, -_RING), None, getattr(c, TONES[self.mark]), 22, line=4)
            draw_badge(canvas, card, self.mark)
        elif len(self._controller.marks) == 1:
            ring = cut(cut(inset(card, 9), "top", 34), "right", 34)
            canvas.rounded_rect(ring, translucent("#000000", 0.2), "#ffffff", 17)
        if self.digit:
            cap = cut(corners, "left", 24)
            canvas.rounded_rect(cap, translucent("#000000", 0.45), radius=7)
            canvas.write(self.digit, cap, TextStyle(15, bold=True), "#ffffff", MIDDLE)
        if self.hasFocus():
            canvas.rounded_rect(inset(card, -_RING), None, c.text, 22, line=6)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Space:
            event.ignore()
        elif not event.isAutoRepeat():
            self.cycle()

    def _choose(self, mark: Mark) -> None:
        self._controller.mark(self.item, None if mark is self.mark else mark)
        self._tapped()


class CardGrid(ScaledWidget):
    """Up to `MOST_CARDS` mark cards, in the number of columns that suits the space."""

    def __init__(
        self,
        controller: InterviewController,
        parent: QWidget,
        tapped: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(parent)
        self.cards: list[MarkCard] = []  # Those in use.
        self._controller, self._columns = controller, 1
        self._all = [
            MarkCard(controller, self, DIGITS[index : index + 1], tapped)
            for index in range(MOST_CARDS)
        ]
        # For the screen to bind. Arrows move the focus, and Space then marks the focused card.
        self.keys: dict[int, Callable[[], object]] = {
            Qt.Key.Key_Left: lambda: move_focus(self.cards, -1),
            Qt.Key.Key_Right: lambda: move_focus(self.cards, 1),
            Qt.Key.Key_Up: lambda: move_focus(self.cards, -self._columns),
            Qt.Key.Key_Down: lambda: move_focus(self.cards, self._columns),
            **{ord(card.digit): card.cycle for card in self._all if card.digit},
        }

    def show_items(self, items: Sequence[int]) -> None:
        self.cards = self._all[: len(items)]
        fill_cards(self._all, items)

    def arrange(self) -> None:
        count, box = max(1, len(self.cards)), self.box
        buttons = len(self._controller.marks) if len(self._controller.marks) > 1 else 0

        def size(columns: int) -> tuple[float, float]:
            width = min(box.width() / columns, _WIDEST_CARD)
            height = box.height() / math.ceil(count / columns)
            return width, min(height, width * 1.95 + buttons * (_BUTTON + 6))

        def fitness(columns: int) -> float:
            """Score a column count: large cards, neither narrow nor flat, in full rows are best."""
            width, height = size(columns)
            gaps = -count % columns / count
            return min(width, height * 0.9) * (1 - gaps) ** 2

        one_row = box.width() / count >= _NARROWEST_POSTER
        self._columns = count if one_row else max(range(1, count + 1), key=fitness)
        (width, height), rows = size(self._columns), math.ceil(count / self._columns)
        for index, row in enumerate(grid(centred(box, box.width(), height * rows), 1, rows, 8)):
            cards = self.cards[index * self._columns : (index + 1) * self._columns]
            self.place_grid(cards, centred(row, width * len(cards), row.height()), len(cards), 1, 2)
