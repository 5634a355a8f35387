"""Controls large enough for a finger and a far wall. A tap never takes the keyboard's focus."""

import time
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from recboot_gui.ui import icons, theme
from recboot_gui.ui.colours import mix, text_on
from recboot_gui.ui.interview.canvas import (
    END,
    MIDDLE,
    RADIUS,
    Canvas,
    Scaled,
    centred,
    cut,
    inset,
    measure,
)
from recboot_gui.ui.interview.lettering import Style

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)

_SLIDER_STEPS = 20


class Pressable(Scaled):
    """Acts when a press ends on it, and on Enter or Space once Tab has reached it."""

    def __init__(self, parent: QWidget, on_press: Callable[[], object]) -> None:
        super().__init__(parent)
        self._on_press, self._down = on_press, False
        self._shown_at = 0.0
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    @property
    def warmth(self) -> float:
        """How far to tint the control: more when pressed than when pointed at."""
        return 0.22 if self._down else 0.08 * (self.underMouse() and self.isEnabled())

    def draw_focus(self, canvas: Canvas, radius: float = RADIUS) -> None:
        if self.hasFocus():
            canvas.plate(self.box, None, theme.colours().text, radius, line=4)

    def press(self) -> None:
        if self.isEnabled() and self.isVisible():
            self._on_press()

    def showEvent(self, event: QShowEvent) -> None:
        self._shown_at = time.monotonic()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._down = event.button() == Qt.MouseButton.LeftButton
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A double tap that changed the screen must not press what appeared under the finger."""
        if 1000 * (time.monotonic() - self._shown_at) > QApplication.doubleClickInterval():
            self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._down = self._down, False
        self.update()
        if pressed and self.rect().contains(event.position().toPoint()):
            self.press()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (*ENTER_KEYS, Qt.Key.Key_Space):
            event.ignore()
        elif not event.isAutoRepeat():
            self.press()


class Button(Pressable):
    """`tone` names a theme colour. A `filled` button is solid; a `stacked` one is icon on word."""

    def __init__(
        self,
        parent: QWidget,
        words: str,
        on_press: Callable[[], object],
        icon: str = "",
        *,
        tone: str = "",
        filled: bool = False,
        size: int = 21,
        stacked: bool = False,
    ) -> None:
        super().__init__(parent, on_press)
        self.filled, self.hint = filled, ""
        self._icon, self._tone, self._size, self._stacked = icon, tone, size, stacked
        self.set_words(words)

    def set_words(self, words: str) -> None:
        self.words = words
        self.setAccessibleName(words or self._icon)
        self.update()

    def draw(self, canvas: Canvas) -> None:
        fill, edge, ink = self._colours()
        canvas.plate(self.box, fill, edge)
        room = inset(self.box, 8 if self._stacked else 14, 6)
        style = Style(self._size, bool(self._tone), smallest=round(self._size * 0.7))
        side = self._size * 1.35 if self._icon else 0
        if self.hint:
            self._draw_keys(canvas, ink, fill)
        if self._stacked:
            side = min(self._size * 1.9, room.height() * 0.48)
            room = centred(room, room.width(), side + 4 + self._size * 1.25)
            picture = cut(room, "top", side, 4)
        else:
            gap = self._size * 0.45 if self._icon and self.words else 0
            label = measure(self.words, room.adjusted(side + gap, 0, 0, 0), style)
            room = centred(room, side + gap + label.width + 2 * bool(self.words), room.height())
            picture = cut(room, "left", side, gap)
        if self._icon:
            icons.paint(canvas, self._icon, centred(picture, side, side), ink)
        canvas.write(self.words, room, style, ink, MIDDLE)
        self.draw_focus(canvas)

    def _draw_keys(self, canvas: Canvas, ink: str, fill: str) -> None:
        """Draw each character of `hint` as a key cap, in the top corners."""
        side = self._size * 1.35
        strip = cut(inset(self.box, self._size * 0.36), "top", side)
        caps = cut(strip, "left", side), cut(strip, "right", side)
        for key, cap in zip(self.hint, caps, strict=False):
            canvas.plate(cap, None, mix(ink, fill, 0.5), radius=side / 4, line=1.5)
            canvas.write(key, cap, Style(round(side * 0.64), bold=True), ink, MIDDLE)

    def _colours(self) -> tuple[str, str, str]:
        c = theme.colours()
        tone = getattr(c, self._tone or "accent")
        if not self.isEnabled():
            return c.window, c.border, c.faint
        if self.filled:
            return mix(tone, c.text, self.warmth), "", text_on(tone)
        if self._tone:
            return mix(c.surface, tone, 0.1 + self.warmth), tone, mix(tone, c.text, 0.3)
        return mix(c.surface, tone, self.warmth), c.border, c.text


class TasteSlider(Scaled):
    """From safe favourites at 0 to distinctive picks at 1."""

    moved = Signal(float)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.value = 0.0
        self.setAccessibleName("From safe favourites to distinctive picks")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def nudge(self, direction: int) -> None:
        self._move_to(self.value + 0.1 * direction)

    def draw(self, canvas: Canvas) -> None:
        c, track, words = theme.colours(), self._track(), self.box
        canvas.write("Safe favourites", cut(words, "left", 120), Style(21), c.text)
        canvas.write("Distinctive picks", cut(words, "right", 120), Style(21), c.text, END)
        canvas.plate(track, c.border, radius=5)
        done = cut(QRectF(track), "left", track.width() * self.value)
        canvas.plate(done, c.accent, radius=5)
        knob = centred(QRectF(QPointF(done.right(), done.center().y()), track.size() * 0), 38, 38)
        canvas.plate(knob, c.text if self.hasFocus() else c.surface, c.accent, 19, line=6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        track = self._track()
        self._move_to((event.position().x() / self.unit - track.left()) / track.width())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.nudge(1 if event.key() == Qt.Key.Key_Right else -1)
        else:
            event.ignore()

    def _track(self) -> QRectF:
        return centred(self.box, self.box.width() - 280, 10)

    def _move_to(self, value: float) -> None:
        value = round(min(max(value, 0), 1) * _SLIDER_STEPS) / _SLIDER_STEPS
        if value != self.value:
            self.moved.emit(value)


class Pager(Scaled):
    """Previous, "2 of 5" and next. It hides itself while there is only one page."""

    def __init__(self, parent: QWidget, on_turn: Callable[[], object]) -> None:
        super().__init__(parent)
        self.page, self._pages, self._on_turn = 0, 1, on_turn
        self.previous = Button(self, "", lambda: self._turn(-1), "chevron-left", size=26)
        self.next = Button(self, "", lambda: self._turn(1), "chevron-right", size=26)
        self.previous.setAccessibleName("Previous page")
        self.next.setAccessibleName("Next page")

    def window_on(self, count: int, per_page: int) -> slice:
        """Page through `count` things, and return those on the current page."""
        self._pages = max(1, -(-count // per_page))
        self.page = min(self.page, self._pages - 1)
        self.setVisible(self._pages > 1)
        self.previous.setEnabled(self.page > 0)
        self.next.setEnabled(self.page < self._pages - 1)
        return slice(self.page * per_page, (self.page + 1) * per_page)

    def arrange(self) -> None:
        self.place(self.previous, cut(self.box, "left", 90))
        self.place(self.next, cut(self.box, "right", 90))

    def draw(self, canvas: Canvas) -> None:
        words, style = f"{self.page + 1} of {self._pages}", Style(21, smallest=14)
        canvas.write(words, inset(self.box, 96, 16), style, theme.colours().muted, MIDDLE)

    def _turn(self, step: int) -> None:
        self.page += step
        self._on_turn()
