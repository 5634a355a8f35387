"""Buttons, a slider and a pager, large enough for touch and for a projector.

They take the keyboard focus by Tab only, so a tap never changes what Enter or Space does.
"""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from recboot_gui.ui import icons, theme
from recboot_gui.ui.colours import mix, text_on
from recboot_gui.ui.interview import double_tap
from recboot_gui.ui.interview.canvas import (
    END,
    MIDDLE,
    RADIUS,
    Canvas,
    ScaledWidget,
    centred,
    cut,
    inset,
    measure,
)
from recboot_gui.ui.interview.keys import ENTER_KEYS
from recboot_gui.ui.interview.text_layout import TextStyle

_SLIDER_STEPS = 20


def move_focus(widgets: Sequence[QWidget], step: int) -> None:
    """Move the keyboard focus `step` places, wrapping round, or to the first if none has it."""
    if widgets:
        at = next((index for index, each in enumerate(widgets) if each.hasFocus()), -step)
        widgets[(at + step) % len(widgets)].setFocus()


class Pressable(ScaledWidget):
    """The base of the buttons and cards.

    It calls `on_press` when a click or tap is released over it, and on Enter or Space while it has
    the focus.
    """

    repeats = False  # Whether a double tap counts twice, as on a key of the on-screen keyboard.
    pressing_keys: tuple[Qt.Key, ...] = (*ENTER_KEYS, Qt.Key.Key_Space)

    def __init__(self, parent: QWidget, on_press: Callable[[], object]) -> None:
        super().__init__(parent)
        self._on_press, self._down = on_press, False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    @property
    def highlight(self) -> float:
        """How strongly to tint the control, from 0 to 1: more when pressed than when hovered."""
        return 0.22 if self._down else 0.08 * (self.underMouse() and self.isEnabled())

    def draw_focus(self, canvas: Canvas, radius: float = RADIUS) -> None:
        if self.hasFocus():
            canvas.rounded_rect(self.box, None, theme.colours().text, radius, line=4)

    def press(self) -> None:
        """Act as if pressed, unless the control is hidden or disabled."""
        if self.isEnabled() and self.isVisible():
            self._on_press()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        left = event.button() == Qt.MouseButton.LeftButton
        self._down = left and double_tap.counts(event, self, self.repeats)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._down = self._down, False
        self.update()
        if pressed and self.rect().contains(event.position().toPoint()):
            self.press()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in self.pressing_keys:
            event.ignore()
        elif not event.isAutoRepeat():
            self.press()


class Button(Pressable):
    """A button with text, an icon or both.

    `tone` names a colour of the theme. A `filled` button is solid in that colour, a `stacked` one
    has its icon above its text, and `hint` is a key to show in the corner.
    """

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
    ) -> None:
        super().__init__(parent, on_press)
        self.filled, self.stacked, self.hint = filled, False, ""
        self.icon, self.tone, self.text_size = icon, tone, size
        self.set_words(words)

    @property
    def natural_width(self) -> float:
        """The width, in units, that the text and the icon need."""
        style = TextStyle(self.text_size, self.filled)
        return measure(self.words, QRectF(0, 0, 1e4, 100), style).width + self.text_size * 3

    def set_words(self, words: str) -> None:
        self.words = words
        self.setAccessibleName(words or self.icon)
        self.update()

    def draw(self, canvas: Canvas) -> None:
        fill, edge, ink, tint = self._colours()
        canvas.rounded_rect(self.box, fill, edge, min(RADIUS, self.box.height() / 4))
        room = inset(self.box, 4 if self.stacked else 11, 4)
        style = TextStyle(self.text_size, self.filled, smallest=round(self.text_size * 0.75))
        side = self.text_size * 1.35 if self.icon else 0
        if self.hint:
            cap = cut(cut(inset(self.box, 8), "top", 28), "left", 28)
            canvas.rounded_rect(cap, None, mix(ink, fill, 0.6), radius=7, line=1.5)
            canvas.write(self.hint, cap, TextStyle(17, bold=True), ink, MIDDLE)
        if self.stacked:
            side = min(self.text_size * 1.9, room.height() * 0.52)
            room = centred(room, room.width(), side + 4 + self.text_size * 1.25)
            picture = cut(room, "top", side, 4)
        else:
            gap = self.text_size * 0.45 if self.icon and self.words else 0
            label = measure(self.words, room.adjusted(side + gap, 0, 0, 0), style)
            room = centred(room, side + gap + label.width + 2 * bool(self.words), room.height())
            picture = cut(room, "left", side, gap)
        if self.icon:
            icons.paint(canvas, self.icon, centred(picture, side, side), tint)
        canvas.write(self.words, room, style, ink, MIDDLE)
        self.draw_focus(canvas)

    def _colours(self) -> tuple[str, str, str, str]:
        """Return the colours of the fill, the border, the text and the icon."""
        c = theme.colours()
        tone = getattr(c, self.tone or "accent")
        if not self.isEnabled():
            return c.window, c.border, c.faint, c.faint
        if self.filled:
            return mix(tone, c.text, self.highlight), "", text_on(tone), text_on(tone)
        edge = mix(c.border, tone, 0.45) if self.tone else c.border
        return mix(c.surface, tone, self.highlight), edge, c.text, tone if self.tone else c.text


class DistinctivenessSlider(ScaledWidget):
    """Sets the list's distinctiveness, from popular items at 0 to personal ones at 1.

    It only emits `moved`. Its owner calls `show_value` once the change has been applied.
    """

    moved = Signal(float)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.value, self._ends = 0.0, ("", "")
        self._held = False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_value(self, value: float, low: str, high: str) -> None:
        """Set the value, and the labels to the left and to the right of the track."""
        self.value, self._ends = value, (low, high)
        self.setAccessibleDescription(f"{low} {1 - value:.0%}, {high} {value:.0%}")

    def nudge(self, direction: int) -> None:
        self._move_to(self.value + 0.1 * direction)

    def draw(self, canvas: Canvas) -> None:
        c, track, words = theme.colours(), self._track(), self.box
        canvas.write(self._ends[0], cut(words, "left", 116), TextStyle(20), c.muted, END)
        canvas.write(self._ends[1], cut(words, "right", 116), TextStyle(20), c.muted)
        canvas.rounded_rect(track, c.border, radius=5)
        done = cut(QRectF(track), "left", track.width() * self.value)
        canvas.rounded_rect(done, c.accent, radius=5)
        knob = centred(QRectF(QPointF(done.right(), done.center().y()), track.size() * 0), 38, 38)
        canvas.rounded_rect(knob, c.text if self.hasFocus() else c.surface, c.accent, 19, line=6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = double_tap.counts(event, self, repeats=True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held:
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


class Pager(ScaledWidget):
    """Previous and next buttons around a page number such as "2 / 5".

    It hides itself while there is only one page, and calls `on_turn` when `page` changes.
    """

    def __init__(self, parent: QWidget, on_turn: Callable[[], object]) -> None:
        super().__init__(parent)
        self.page, self._pages, self._on_turn = 0, 1, on_turn
        self.previous = Button(self, "", lambda: self._turn(-1), "chevron-left", size=26)
        self.next = Button(self, "", lambda: self._turn(1), "chevron-right", size=26)
        self.previous.repeats = self.next.repeats = True

    def page_slice(self, count: int, per_page: int) -> slice:
        """Update the pager for `count` entries, and return the slice for the current page."""
        self._pages = max(1, -(-count // per_page))
        self.page = min(self.page, self._pages - 1)
        self.setVisible(self._pages > 1)
        self.previous.setEnabled(self.page > 0)
        self.next.setEnabled(self.page < self._pages - 1)
        return slice(self.page * per_page, (self.page + 1) * per_page)

    def arrange(self) -> None:
        self.place(self.previous, cut(self.box, "left", 80))
        self.place(self.next, cut(self.box, "right", 80))

    def draw(self, canvas: Canvas) -> None:
        words, style = f"{self.page + 1} / {self._pages}", TextStyle(21, smallest=14)
        canvas.write(words, inset(self.box, 86, 16), style, theme.colours().muted, MIDDLE)

    def _turn(self, step: int) -> None:
        self.page += step
        self._on_turn()
