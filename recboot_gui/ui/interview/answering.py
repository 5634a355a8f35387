"""An item's card with the three answers: large for one question, or a row among several."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from recboot_gui.data.ratings import Answer
from recboot_gui.ui.interview.canvas import Canvas, Scaled, cut
from recboot_gui.ui.interview.controls import Button
from recboot_gui.ui.interview.director import Director, Place

ORDER = (Answer.DISLIKE, Answer.UNKNOWN, Answer.LIKE)  # From left to right.
ANSWER_KEYS: dict[int, Answer] = {
    key: answer
    for keys in (
        (Qt.Key.Key_1, Qt.Key.Key_2, Qt.Key.Key_3),
        (Qt.Key.Key_Left, Qt.Key.Key_Down, Qt.Key.Key_Right),
    )
    for key, answer in zip(keys, ORDER, strict=True)
}

_HINTS = ("1←", "2↓", "3→")
_ROW_SHARES = (0.335, 0.395, 0.27)  # As long as their words, which then have one size.


class Question(Scaled):
    def __init__(self, director: Director, parent: QWidget, large: bool = False) -> None:
        super().__init__(parent)
        self.item = 0
        self._director, self._large = director, large
        self._given: Answer | None = None
        self.buttons = {
            answer: Button(
                self,
                "",
                partial(self._answer, answer),
                answer.word,
                tone=answer.word,
                size=26 if large else 18,
                stacked=True,
            )
            for answer in ORDER
        }
        self.hide()

    def show_item(self, item: int, current: bool = False) -> None:
        """The `current` question is the one that the keyboard answers."""
        wording = self._director.wording
        self.item, self._given = item, self._director.visit.answers.get(item)
        self.setAccessibleName(wording.catalogue.label(item))
        for (answer, button), hint in zip(self.buttons.items(), _HINTS, strict=True):
            button.filled = answer is self._given
            button.hint = hint if self._large else hint[0] * current
            button.set_words(wording.answer(answer, short=not self._large))
        self.show()

    def arrange(self) -> None:
        room = self.box
        if self._large:
            self.place_in_row(list(self.buttons.values()), cut(room, "bottom", 136))
            return
        area = cut(room, "right", self._answers_width)
        width = area.width() - 2 * 6
        for button, share in zip(self.buttons.values(), _ROW_SHARES, strict=True):
            self.place(button, cut(area, "left", width * share, 6))

    def draw(self, canvas: Canvas) -> None:
        card = self.box
        if self._large:
            cut(card, "bottom", 136)
        else:
            cut(card, "right", self._answers_width, 8)
        if self._given is not None and self._director.place is Place.QUESTIONS:
            canvas.setOpacity(0.5)  # The eye goes to those still open.
        self._director.cards.paint(canvas, card, self.item, 24 if self._large else 16)

    @property
    def _answers_width(self) -> float:
        return min(0.52 * self.box.width(), 560)

    def _answer(self, answer: Answer) -> None:
        self._director.answer([self.item], answer)


def show_questions(rows: list[Question], items: list[int], current: int | None = None) -> None:
    for row, item in zip(rows, items, strict=False):
        row.show_item(item, item == current)
    for row in rows[len(items) :]:
        row.hide()
