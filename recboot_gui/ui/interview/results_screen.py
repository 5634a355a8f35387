"""The last screen of a visit."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QWidget

from recboot_gui.kiosk.prepared_model import LIST_LENGTH
from recboot_gui.kiosk.visit import Visit
from recboot_gui.ui import icons, theme
from recboot_gui.ui.interview.canvas import Canvas, cut, grid, inset
from recboot_gui.ui.interview.controller import InterviewController
from recboot_gui.ui.interview.controls import DistinctivenessSlider
from recboot_gui.ui.interview.list_screen import ListScreen
from recboot_gui.ui.interview.recommendations import draw_row
from recboot_gui.ui.interview.screen import BAR, HEADING
from recboot_gui.ui.interview.text_layout import TextStyle

_SLIDER_KEYS = {
    Qt.Key.Key_Minus: -1,
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Plus: 1,
    Qt.Key.Key_Equal: 1,
    Qt.Key.Key_Right: 1,
}


class ResultScreen(ListScreen):
    """The visitor's recommendations beside the non-personalised list, with ways to refine them."""

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(controller, parent)
        self.slider = DistinctivenessSlider(self)
        self.slider.moved.connect(self._slide)
        self.answers = self.button("My answers", controller.review_answers, "edit", [Qt.Key.Key_A])
        self.path = self.button("My path", controller.show_path, "path", [Qt.Key.Key_P])
        self.more = self.button(
            "Ask me more", lambda: controller.act(Visit.ask_more), "plus", [Qt.Key.Key_M]
        )
        # Not Enter: one press too many on the last page would end the visit with the list unread.
        self.done = self.button(
            "Done",
            controller.done,
            "check",
            [Qt.Key.Key_D],
            tone="accent",
            filled=True,
            size=24,
        )
        self.keys |= {
            Qt.Key.Key_Backspace: controller.back,
            Qt.Key.Key_Home: controller.start_over,
            Qt.Key.Key_L: controller.switch_language,
        }
        self.keys |= {key: partial(self.slider.nudge, step) for key, step in _SLIDER_KEYS.items()}
        self._heading_box, self._hint_box, self._everyone_box = QRectF(), QRectF(), QRectF()
        self.summary = ""

    @property
    def undo_box(self) -> QRectF:
        if self.portrait:
            return self._heading_box.united(self._hint_box)
        return cut(QRectF(self._everyone_box), "top", 188)  # Far from Done, which is final.

    @property
    def introduction(self) -> str:
        return f"{self.heading}. {self.summary}"

    def refresh(self) -> None:
        super().refresh()
        visit, count = self.controller.visit, len(self.picks.tiles)
        self.heading = (
            self.say("Your top {count}", count=count) if count > 1 else self.say("For you")
        )
        self.summary = self.controller.wording.summary(visit)
        # Someone who knew none of the titles is better served by naming one than by more of them.
        self.search.filled = not visit.has_taste
        self.answers.setEnabled(bool(visit.marks))
        self.more.setVisible(visit.can_ask_more)
        self.slider.setAccessibleName(self.say("Left: safe favourites. Right: distinctive picks."))
        self.slider.show_value(
            visit.distinctiveness, self.say("Safe favourites"), self.say("Distinctive picks")
        )

    def arrange(self) -> None:
        room = self.room
        bar = cut(room, "bottom", 76 if self.portrait else BAR)
        self.place(self.done, bar if self.portrait else cut(bar, "right", room.width() * 0.25, 24))
        self.place_buttons(
            [self.search, self.answers, self.path, self.more],
            cut(room, "bottom", BAR) if self.portrait else bar,
        )
        if self.portrait:
            tuning = cut(room, "bottom", BAR)
            self._heading_box, self._hint_box = cut(room, "top", 54, 0), cut(room, "top", 56, 8)
            self._everyone_box = cut(room, "right", room.width() * 0.39)
        else:
            self._everyone_box = cut(room, "right", room.width() * 0.25, 24)
            self._heading_box, self._hint_box = cut(room, "top", 54, 2), cut(room, "top", 30, 10)
            tuning = cut(self._heading_box, "right", 690)
        if not self.genre.isHidden():
            self.place(self.genre, cut(tuning, "right", 190, 24))
        self.place(self.slider, tuning)
        self.picks.columns = 1 if self.portrait else 5
        self.place(self.picks, room)

    def draw(self, canvas: Canvas) -> None:
        canvas.write(self.heading, self._heading_box, HEADING, theme.colours().text)
        self.draw_hint(canvas, self._hint_box, self.summary if self.picks.tiles else "")
        self._draw_everyone(canvas)

    def _slide(self, value: float) -> None:
        self.controller.act(Visit.set_distinctiveness, value)
        self.controller.announced.emit(self.slider.accessibleDescription())

    def _draw_everyone(self, canvas: Canvas) -> None:
        c, controller = theme.colours(), self.controller
        canvas.rounded_rect(self._everyone_box, c.raised, c.border, line=1)
        room = inset(self._everyone_box, 10)
        heading = inset(cut(room, "top", 44, 6), 8, 0)
        canvas.write(self.say("For everyone"), heading, TextStyle(27, True, smallest=18), c.muted)
        yours = {entry.pick.item for entry in controller.visit.entries}
        rows = grid(room, 1, LIST_LENGTH, 2)
        for rank, (item, row) in enumerate(
            zip(controller.prepared.for_everyone, rows, strict=False)
        ):
            note = self.say("On your list too") if item in yours else ""
            if note:
                icons.paint(canvas, "check", cut(row, "right", 24, 2), "good")
            draw_row(canvas, row, controller, item, rank + 1, note, quiet=True)
