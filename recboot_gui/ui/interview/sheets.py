"""Three small detours: one recommendation up close, the answers so far, and the genres."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QWidget

from recboot_gui.data.ratings import Answer
from recboot_gui.ui import icons, text, theme
from recboot_gui.ui.colours import translucent
from recboot_gui.ui.interview.answering import Question, show_questions
from recboot_gui.ui.interview.art import look_of, paint_art
from recboot_gui.ui.interview.canvas import END, RADIUS, START, Canvas, centred, cut, grid, inset
from recboot_gui.ui.interview.controls import Button
from recboot_gui.ui.interview.director import Director
from recboot_gui.ui.interview.lettering import Style
from recboot_gui.ui.interview.screen import Sheet

_ANSWERS_PER_PAGE = 6
_GENRES_PER_PAGE = 23  # With "All genres", they fill a grid.


class PickSheet(Sheet):
    def __init__(self, director: Director, parent: QWidget) -> None:
        super().__init__(director, parent)
        self.dislike = self._button(Answer.DISLIKE)
        self.remove = Button(
            self, "Just hide it", self._hide_item, "seen", tone="unknown", size=24, stacked=True
        )
        self.like = self._button(Answer.LIKE)
        self._choices = [self.dislike, self.remove, self.like]
        digits = (Qt.Key.Key_1, Qt.Key.Key_2, Qt.Key.Key_3)
        for key, button in zip(digits, self._choices, strict=True):
            self.keys[key], button.hint = button, chr(key)

    def refresh(self) -> None:
        director = self.director
        picks = [entry.pick for entry in director.visit.entries]
        place = [pick.item for pick in picks].index(director.picked)
        self._pick, self.heading = picks[place], f"Number {place + 1} on your list"
        self.like.set_words(director.wording.answer(Answer.LIKE))
        self.dislike.set_words(director.wording.answer(Answer.DISLIKE))

    def arrange(self) -> None:
        super().arrange()
        self.place_in_row(self._choices, cut(self._halves()[1], "bottom", 140))

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        c, director, pick = theme.colours(), self.director, self._pick
        card, room = self._halves()
        director.cards.paint(canvas, card, pick.item, 24)
        cut(room, "bottom", 140)
        question = f"Already {director.wording.settings.verb} it?"
        canvas.write(question, cut(room, "bottom", 44), Style(30, True, 20), c.text)
        canvas.write("Your predicted rating", cut(room, "top", 40, 0), Style(26), c.muted)
        line = cut(room, "top", 110, 24)
        icons.paint(canvas, "star", cut(line, "left", 76), "warning")
        figure = canvas.write(text.number(pick.rating, 1), line, Style(88, True, 40), c.text)
        line.setLeft(figure.right() + 16)
        scale = f"out of {director.visit.model.scale.high:g}"
        canvas.write(scale, line.adjusted(0, 0, 0, -18), Style(30), c.muted, down=END)
        words = cut(QRectF(room), "top", 130)
        reason = canvas.write(
            director.wording.reason(pick), words, Style(34, False, 20), c.text, down=START
        )
        room.setTop(reason.bottom() + 18)
        if isinstance(pick.because, int) and room.height() > 110:
            director.cards.paint(
                canvas, cut(room, "top", min(room.height() - 14, 170)), pick.because
            )

    def _halves(self) -> tuple[QRectF, QRectF]:
        room = self.body
        if self.upright:
            return cut(room, "top", min(room.width() * 0.78, room.height() - 560), 32), room
        return cut(room, "left", room.width() * 0.52, 44), room

    def _button(self, answer: Answer) -> Button:
        def give() -> None:
            self.director.answer([self._pick.item], answer)

        return Button(self, "", give, answer.word, tone=answer.word, size=24, stacked=True)

    def _hide_item(self) -> None:
        self.director.act(lambda visit: visit.hide(self._pick.item))


class AnswerSheet(Sheet):
    def __init__(self, director: Director, parent: QWidget) -> None:
        super().__init__(director, parent)
        self.heading = "Change any answer"
        self.rows = [Question(director, self) for _ in range(_ANSWERS_PER_PAGE)]

    def refresh(self) -> None:
        items = list(self.director.visit.answers)
        show_questions(self.rows, items[self.pager.window_on(len(items), _ANSWERS_PER_PAGE)])

    def arrange(self) -> None:
        super().arrange()
        for row, cell in zip(self.rows, grid(self.body, 1, len(self.rows), 10), strict=True):
            self.place(row, cell)


class GenreButton(Button):
    """In the genre's own artwork. The `filled` one is the present choice."""

    def draw(self, canvas: Canvas) -> None:
        picture = QPainterPath()
        picture.addRoundedRect(inset(self.box, 1), RADIUS, RADIUS)
        canvas.setClipPath(picture)
        paint_art(canvas, self.box, look_of(self.words, [self.words]))
        canvas.fillRect(self.box, translucent("#ffffff", self.warmth))
        canvas.setClipping(False)
        c, room = theme.colours(), inset(self.box, 20, 14)
        # The edge also covers the clip's jagged one.
        canvas.plate(
            self.box, None, c.accent if self.filled else c.window, line=7 if self.filled else 3
        )
        if self.filled:
            icons.paint(
                canvas, "check", cut(cut(QRectF(room), "bottom", 38), "left", 34), "#ffffff"
            )
            cut(room, "left", 34, 8)
        canvas.write(self.words, room, Style(32, True, 18), "#ffffff", down=END)
        self.draw_focus(canvas)


class GenreSheet(Sheet):
    def __init__(self, director: Director, parent: QWidget) -> None:
        super().__init__(director, parent)
        self.heading = "In the mood for…"
        self._genres: list[str | None] = []
        self.buttons = [
            GenreButton(self, "", partial(self._choose, index))
            for index in range(_GENRES_PER_PAGE + 1)
        ]

    def refresh(self) -> None:
        visit = self.director.visit
        names = visit.model.catalogue.genre_names  # The most common get the first page.
        self._genres = [None, *sorted(names[self.pager.window_on(len(names), _GENRES_PER_PAGE)])]
        for index, button in enumerate(self.buttons):
            button.setVisible(index < len(self._genres))
        for button, genre in zip(self.buttons, self._genres, strict=False):
            button.filled = genre == visit.genre
            button.set_words(genre or "All genres")

    def arrange(self) -> None:
        super().arrange()
        columns, body = 2 if self.upright else 4, self.body
        rows = -(-len(self._genres) // columns)
        room = centred(body, body.width(), min(body.height(), 150 * rows))
        for button, cell in zip(self.buttons, grid(room, columns, rows), strict=False):
            self.place(button, cell)

    def _choose(self, index: int) -> None:
        self.director.act(lambda visit: visit.set_genre(self._genres[index]))
