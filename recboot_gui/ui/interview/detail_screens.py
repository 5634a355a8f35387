"""Two secondary screens: the details of one recommendation, and the answers so far."""

from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QWidget

from recboot_gui.kiosk.card_style import leading_genres
from recboot_gui.kiosk.marks import Mark
from recboot_gui.kiosk.settings import MOST_CARDS
from recboot_gui.ui import theme
from recboot_gui.ui.interview.canvas import START, Canvas, cut, inset
from recboot_gui.ui.interview.controller import InterviewController
from recboot_gui.ui.interview.controls import Button
from recboot_gui.ui.interview.item_cards import ICONS, TONES, CardGrid
from recboot_gui.ui.interview.keys import DIGITS
from recboot_gui.ui.interview.screen import SubScreen
from recboot_gui.ui.interview.text_layout import TextStyle

_MOST_TAGS = 10


class RecommendationScreen(SubScreen):
    """Shows one recommendation with its reason, and lets the visitor mark or hide it."""

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(controller, parent)
        self.buttons = {
            mark: Button(
                self, "", partial(controller.mark_pick, mark), ICONS[mark], tone=TONES[mark]
            )
            for mark in Mark
        }
        self.remove = self.button("Just hide it", controller.hide_pick, "seen", tone="unknown")
        self._shown: list[Button] = []

    @property
    def introduction(self) -> str:
        title = self.controller.wording.title(self._pick.item)
        return f"{self.heading}: {title}. {self.controller.reason(self._pick)}"

    def refresh(self) -> None:
        super().refresh()
        controller = self.controller
        self._pick = controller.visit.entries[controller.picked_rank].pick
        self.heading = self.say("Number {number} on your list", number=controller.picked_rank + 1)
        # A new item has no interactions from which a mark on it could tell anything.
        marks = (
            () if controller.picked in controller.wording.catalogue.new_items else controller.marks
        )
        for mark, button in self.buttons.items():
            button.set_words(controller.wording.mark(mark))
            button.setVisible(mark in marks)
        self._shown = [*(self.buttons[mark] for mark in marks), self.remove]
        for digit in DIGITS:
            self.keys.pop(ord(digit), None)
        for digit, button in zip(DIGITS, self._shown, strict=False):
            self.keys[ord(digit)] = button.press
            button.hint, button.stacked, button.text_size = digit, True, 22

    def arrange(self) -> None:
        super().arrange()
        self.place_grid(self._shown, cut(self._halves()[1], "bottom", 140), len(self._shown), 1)

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        c, controller, pick = theme.colours(), self.controller, self._pick
        catalogue, (card, room) = controller.wording.catalogue, self._halves()
        controller.cards.paint(canvas, card, pick.item, 24)
        cut(room, "bottom", 140)
        question = self.say("Already {verb} it?")
        canvas.write(question, cut(room, "bottom", 44, 24), TextStyle(30, True, 20), c.text)
        facts = [controller.wording.topics(leading_genres(catalogue, pick.item)[:_MOST_TAGS])]
        if (
            pick.item in catalogue.new_items and pick.because is not None
        ):  # Else the reason says so.
            facts.append(self.say("New in the catalogue"))
        for words, style, ink in (
            (" · ".join(filter(None, facts)), TextStyle(24, smallest=18), c.muted),
            (controller.reason(pick), TextStyle(38, True, 22), c.text),
        ):
            taken = canvas.write(words, cut(QRectF(room), "top", 100), style, ink, down=START)
            room.setTop(taken.bottom() + 18)
        if isinstance(pick.because, int) and room.height() > 110:
            strip = cut(room, "top", min(room.height(), 190))
            controller.cards.paint(canvas, cut(strip, "left", 440), pick.because)

    def _halves(self) -> tuple[QRectF, QRectF]:
        """Return the areas for the card and for the text and buttons."""
        room = self.body
        if self.portrait:
            return cut(room, "top", min(room.width() * 0.9, room.height() - 560), 32), room
        return cut(room, "left", room.width() * 0.38, 44), room


class AnswersScreen(SubScreen):
    """Shows every item asked or marked so far, so that any answer can be changed."""

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(controller, parent)
        self.grid = CardGrid(controller, self)
        self.keys |= self.grid.keys
        self._items: list[int] = []

    @property
    def first_focus(self) -> QWidget:
        return self if self.controller.reviewed is None else self.grid.cards[0]

    def enter(self) -> None:
        """Put marked items first. The order is fixed here, so cards stay put as marks change."""
        super().enter()
        marks, first = self.controller.visit.marks, self.controller.reviewed
        self._items = sorted(marks, key=lambda item: (item != first, marks[item] is None))

    def refresh(self) -> None:
        super().refresh()
        self.heading = self.say("Change any answer")
        self.grid.show_items(self._items[self.pager.page_slice(len(self._items), MOST_CARDS)])

    def arrange(self) -> None:
        super().arrange()
        self.place(self.grid, inset(self.body, -6, 0))
