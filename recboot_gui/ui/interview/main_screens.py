"""The two screens of the main way: questions beside the live list, then the results."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QWidget

from recboot_gui.data.ratings import Answer
from recboot_gui.kiosk.settings import NUMBERS
from recboot_gui.kiosk.visit import Visit
from recboot_gui.ui import icons, theme
from recboot_gui.ui.interview.answering import ANSWER_KEYS, Question, show_questions
from recboot_gui.ui.interview.canvas import MIDDLE, Canvas, centred, cut, grid
from recboot_gui.ui.interview.controls import Button, TasteSlider
from recboot_gui.ui.interview.director import Director, Place
from recboot_gui.ui.interview.lettering import Style
from recboot_gui.ui.interview.picks import PickList
from recboot_gui.ui.interview.screen import BAR, HEADING, Screen

_MOST_DOTS = 12
_NUDGES: dict[int, int] = {Qt.Key.Key_Minus: -1, Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1}


class _ListScreen(Screen):
    """The list and the controls that both screens have."""

    def __init__(self, director: Director, parent: QWidget, as_cards: bool) -> None:
        super().__init__(director, parent)
        self.back = Button(self, "Back", lambda: director.act(Visit.back), "back")
        self.restart = Button(self, "Start over", director.start_over, "restart")
        self.answers = Button(self, "My answers", lambda: director.go(Place.ANSWERS), "edit")
        self.search = Button(self, "Add a favourite", lambda: director.go(Place.SEARCH), "search")
        self.genre = Button(self, "", lambda: director.go(Place.GENRES), "filter")
        self.slider = TasteSlider(self)
        self.slider.moved.connect(self._set_distinctiveness)
        self.picks = PickList(director, self, as_cards)
        self.keys = {
            Qt.Key.Key_Backspace: self.back,
            Qt.Key.Key_Home: self.restart,
            Qt.Key.Key_A: self.answers,
            Qt.Key.Key_F: self.search,
            Qt.Key.Key_G: self.genre,
        }
        self._heading_box = QRectF()

    def refresh(self) -> None:
        visit = self.director.visit
        self.back.setEnabled(visit.can_go_back)
        self.answers.setEnabled(bool(visit.answers))
        self.genre.setVisible(bool(visit.model.catalogue.genre_names))
        self.genre.filled = visit.genre is not None
        self.genre.set_words(visit.genre or "All genres")
        self.slider.value = visit.distinctiveness
        self.picks.refresh()

    def press_key(self, key: int) -> bool:
        if key in _NUDGES:
            self.slider.nudge(_NUDGES[key])
        return key in _NUDGES or super().press_key(key)

    def _draw_remark(self, canvas: Canvas, box: QRectF) -> None:
        room, c = QRectF(box), theme.colours()
        icons.paint(canvas, "like", cut(room, "left", 34, 10), c.like)
        canvas.write(self.director.remark, room, Style(25, True, smallest=16), c.like)

    def _set_distinctiveness(self, value: float) -> None:
        self.director.act(lambda visit: visit.set_distinctiveness(value))


class QuestionScreen(_ListScreen):
    def __init__(self, director: Director, parent: QWidget) -> None:
        super().__init__(director, parent, as_cards=False)
        self.single = Question(director, self, large=True)
        self.rows = [Question(director, self) for _ in range(int(NUMBERS["page_size"].high))]
        self.skip = Button(self, "", self._skip_page, "unknown", tone="unknown")
        self.finish = Button(self, "Finish now", lambda: director.act(Visit.finish), "check")
        self.keys |= {Qt.Key.Key_N: self.skip, Qt.Key.Key_End: self.finish}
        self._progress_box = QRectF()

    def refresh(self) -> None:
        super().refresh()
        visit, verb = self.director.visit, self.director.wording.settings.verb
        several = len(visit.batch) > 1
        show_questions([self.single], [] if several else list(visit.batch))
        show_questions(self.rows, list(visit.batch) if several else [], visit.waiting[0])
        untouched = len(visit.waiting) == len(visit.batch)
        self.skip.set_words(f"Haven't {verb} {'any of these' if untouched else 'the rest'}")
        self.skip.setVisible(several)

    def press_key(self, key: int) -> bool:
        if key in ANSWER_KEYS:
            self.director.answer(self.director.visit.waiting[:1], ANSWER_KEYS[key])
        return key in ANSWER_KEYS or super().press_key(key)

    def arrange(self) -> None:
        room = self.room
        if self.upright:
            side = cut(room, "bottom", max(730, room.height() * 0.46), 24)
        else:
            side = cut(room, "right", room.width() * 0.45, 28)
        self._heading_box = cut(side, "top", BAR, 10)
        self.place(self.genre, cut(self._heading_box, "right", 220))
        self.place(self.slider, cut(side, "bottom", 54, 8))
        self.place(self.picks, side)

        self._progress_box = cut(room, "top", BAR)
        self.place(self.back, cut(self._progress_box, "left", 140))
        self.place(self.restart, cut(self._progress_box, "right", 190))
        self.place_in_row([self.answers, self.search, self.finish], cut(room, "bottom", BAR))
        self.place(self.single, room)
        self.place(self.skip, cut(room, "bottom", 56, 10))
        count = max(3, len(self.director.visit.batch))
        for row, cell in zip(self.rows, grid(room, 1, count, 8), strict=False):
            self.place(row, cell)

    def draw(self, canvas: Canvas) -> None:
        c, visit = theme.colours(), self.director.visit
        heading = "For you" if visit.answers else "Before you answer"
        if self.director.remark:
            self._draw_remark(canvas, self._heading_box)
        else:
            canvas.write(heading, self._heading_box, Style(32, True, smallest=22), c.text)
        room, planned = QRectF(self._progress_box), visit.planned
        # The paper's trees may stop early.
        total = planned if visit.model.policy.endless else f"up to {planned}"
        words, style = f"Question {visit.answered + 1} of {total}", Style(27, True, smallest=18)
        canvas.write(words, cut(room, "top", 38, 4), style, c.text, MIDDLE)
        if planned > _MOST_DOTS:
            track = centred(room, room.width() * 0.8, 12)
            canvas.plate(track, c.border, radius=6)
            track.setWidth(max(12, track.width() * visit.answered / planned))
            canvas.plate(track, c.accent, radius=6)
            return
        track = centred(room, min(room.width() * 0.9, 52 * planned), 12)
        for index, dot in enumerate(grid(track, planned, 1, 8)):
            fill = c.accent if index < visit.answered else c.border
            canvas.plate(dot, fill, c.accent if index == visit.answered else "", 6)

    def _skip_page(self) -> None:
        self.director.answer(self.director.visit.waiting, Answer.UNKNOWN)


class ResultScreen(_ListScreen):
    def __init__(self, director: Director, parent: QWidget) -> None:
        super().__init__(director, parent, as_cards=True)
        self.more = Button(
            self,
            "Ask me more",
            lambda: director.act(Visit.ask_more),
            "plus",
            tone="accent",
            filled=True,
        )
        self.path = Button(self, "Show my path", director.show_path, "path")
        self.keys |= {Qt.Key.Key_M: self.more, Qt.Key.Key_P: self.path}
        self._hint_box = QRectF()

    def refresh(self) -> None:
        self.picks.columns = self._columns
        super().refresh()
        self.more.setVisible(self.director.visit.can_ask_more)

    def arrange(self) -> None:
        room = self.room
        self._heading_box = cut(room, "top", BAR)
        self.place(self.back, cut(self._heading_box, "left", 140, 24))
        self.place(self.restart, cut(self._heading_box, "right", 190))
        tuning = cut(room, "top", BAR) if self.upright else cut(self._heading_box, "right", 730)
        if not self.genre.isHidden():
            self.place(self.genre, cut(tuning, "right", 210, 24))
        self.place(self.slider, tuning)
        actions = [self.answers, self.search, self.path]
        if not self.more.isHidden():
            if self.upright:
                self.place(self.more, cut(room, "bottom", BAR))
            else:
                actions.append(self.more)
        bar = cut(room, "bottom", BAR)
        self._hint_box = cut(room, "bottom", 44) if self.upright else cut(bar, "left", 390)
        self.place_in_row(actions, bar)
        self.picks.columns = self._columns
        self.place(self.picks, room)

    def draw(self, canvas: Canvas) -> None:
        c, verb = theme.colours(), self.director.wording.settings.verb
        count, hint = len(self.picks.tiles), QRectF(self._hint_box)
        heading = f"Your top {count}" if count > 1 else "For you"
        canvas.write(heading, self._heading_box, HEADING, c.text)
        if self.director.remark:
            self._draw_remark(canvas, hint)
        elif count:
            icons.paint(canvas, "seen", cut(hint, "left", 34, 10), "accent")
            canvas.write(f"Already {verb} one? Tap it.", hint, Style(25, smallest=18), c.text)

    @property
    def _columns(self) -> int:
        return 2 if self.upright else 5
