"""The screen that asks the questions, for every method."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QWidget

from recboot_gui.kiosk.visit import Visit
from recboot_gui.ui import theme
from recboot_gui.ui.interview.canvas import END, Canvas, centred, cut, grid, inset
from recboot_gui.ui.interview.controller import InterviewController
from recboot_gui.ui.interview.item_cards import CardGrid
from recboot_gui.ui.interview.keys import ENTER_KEYS
from recboot_gui.ui.interview.list_screen import ListScreen
from recboot_gui.ui.interview.screen import BAR, HEADING
from recboot_gui.ui.interview.text_layout import TextStyle

_MOST_DOTS = 8


class PageScreen(ListScreen):
    """A page of cards to mark, beside the recommendations, which update with each mark.

    Before a blind test, the cards have the screen to themselves.
    """

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(controller, parent)
        self.back = self.button("Back", controller.back, "back", [Qt.Key.Key_Backspace])
        self.restart = self.button(
            "Start over", controller.start_over, "restart", [Qt.Key.Key_Home]
        )
        self.language = self.language_button()
        self.grid = CardGrid(controller, self, self._tapped)
        self.finish = self.button(
            "Finish", lambda: controller.act(Visit.finish), "check", [Qt.Key.Key_End]
        )
        self.next = self.button(
            None,
            lambda: controller.act(Visit.turn_page),
            "forward",
            [*ENTER_KEYS, Qt.Key.Key_N, Qt.Key.Key_PageDown],
            tone="accent",
            size=24,
        )
        self.keys |= self.grid.keys
        for tile in self.picks.all:
            tile.pressing_keys = (Qt.Key.Key_Space,)  # Enter goes on.
        self._header, self._list_header = QRectF(), QRectF()
        self._hint = self._progress = ""

    @property
    def undo_box(self) -> QRectF:
        return self._header

    @property
    def introduction(self) -> str:
        titles = (self.controller.wording.title(card.item) for card in self.grid.cards)
        return ". ".join((self._progress, self.heading, *titles))

    def refresh(self) -> None:
        super().refresh()
        visit = self.controller.visit
        self.back.setEnabled(visit.can_go_back or bool(self.controller.openings))
        self.heading, self._hint = self._question()
        self._progress = self.say(
            "Page {number} of {count}", number=len(visit.turned) + 1, count=visit.page_count
        )
        self.grid.show_items(visit.page)
        self.next.filled = any(card.mark for card in self.grid.cards)
        if self.next.filled:
            last = len(visit.turned) + 1 == visit.page_count and not visit.blind
            self.next.set_words(self.say("See my list") if last else self.say("Next"))
        elif len(visit.page) == 1 and len(self.controller.marks) > 1:
            self.next.set_words(self.say("Haven't {verb} it"))
        else:
            self.next.set_words(self.say("None of these"))

    def arrange(self) -> None:
        room, blind = self.room, self.controller.visit.blind
        if self.portrait:
            bar = cut(room, "bottom", BAR, 20)
            side = None if blind else cut(room, "bottom", 400, 20)
            self.place(self.next, cut(room, "bottom", 76))
        else:
            side = None if blind else cut(room, "right", max(440, room.width() * 0.3), 28)
            bar = cut(room, "bottom", BAR)
            self.place(self.next, cut(bar, "right", bar.width() * 0.3, 28))
        buttons = [self.back, self.restart, self.search, self.finish]
        self.place_buttons([*buttons, self.language] if blind else buttons, bar)
        self._header = cut(room, "top", 82, 6)
        self.place(self.grid, inset(room, -6, 0))
        if side is not None:
            self._arrange_list(side)

    def _arrange_list(self, side: QRectF) -> None:
        self._list_header = cut(side, "top", 54, 10)
        for button, width in ((self.language, 126), (self.genre, 170)):
            if not button.isHidden():
                self.place(button, cut(self._list_header, "right", width, 8))
        self.picks.columns = 2 if self.portrait else 1
        self.place(self.picks, side)

    def draw(self, canvas: Canvas) -> None:
        c, room = theme.colours(), QRectF(self._header)
        self._draw_progress(canvas, cut(room, "right", 210))
        canvas.write(self.heading, cut(room, "top", 48, 2), HEADING, c.text)
        self.draw_hint(canvas, room, self._hint)
        if not self.controller.visit.blind:
            style = TextStyle(30, True, smallest=20)
            canvas.write(self.say("For you"), self._list_header, style, c.text)

    def _question(self) -> tuple[str, str]:
        """Return the heading, and the hint below it."""
        if len(self.controller.marks) == 1:
            return self.say("Pick the ones you like"), self.say("Tap as many as you want.")
        if len(self.controller.visit.page) == 1:
            return self.say("Have you {verb} this one?"), self.say("Say what you thought of it.")
        return self.say("Mark the ones you know"), self.say("Leave the ones you haven't {verb}.")

    def _draw_progress(self, canvas: Canvas, room: QRectF) -> None:
        """Draw "Page 2 of 3" above a dash per page, or above a bar if there are many."""
        c, visit = theme.colours(), self.controller.visit
        done, count = len(visit.turned), visit.page_count
        style = TextStyle(25, True, smallest=18)
        canvas.write(self._progress, cut(room, "top", 48, 2), style, c.text, END)
        track = centred(room, room.width(), 14)
        if count > _MOST_DOTS:
            canvas.rounded_rect(track, c.border, radius=7)
            canvas.rounded_rect(
                cut(track, "left", track.width() * (done + 1) / count), c.accent, radius=7
            )
            return
        dots = grid(cut(track, "right", min(track.width(), 54 * count)), count, 1, 8)
        for index, dot in enumerate(dots):
            fill = c.accent if index < done else c.border
            canvas.rounded_rect(dot, fill, c.accent if index == done else "", 7, line=3)

    def _tapped(self) -> None:
        """Turn a page of one card as soon as it is marked, which saves a tap on Next."""
        if len(self.grid.cards) == 1 and self.grid.cards[0].mark:
            self.next.press()
