"""The screens shown while there is no visit: the welcome, and the wait for a model."""

import math
from collections import defaultdict
from itertools import zip_longest

from PySide6.QtCore import QPointF, QRectF, Qt, QTimeLine, QTimer, Signal
from PySide6.QtGui import QHideEvent, QMouseEvent, QRadialGradient, QShowEvent
from PySide6.QtWidgets import QWidget

from recboot_gui.kiosk.card_style import style_of
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.ui import theme
from recboot_gui.ui.colours import translucent
from recboot_gui.ui.interview import double_tap
from recboot_gui.ui.interview.canvas import FRAME_MILLISECONDS, MIDDLE, Canvas, centred, cut
from recboot_gui.ui.interview.controller import InterviewController
from recboot_gui.ui.interview.screen import BAR, Screen
from recboot_gui.ui.interview.text_layout import TextStyle

HOLD_MILLISECONDS = 4000

_CORNER = 110  # The side of the square that the presenter holds to leave.
_REST_MILLISECONDS = 3500
_TURN_MILLISECONDS = 900
_CARD = QRectF(-118, -165, 236, 330)
_FAN_LENGTH = 20
_FAN_RADIUS = 1900
_FAN_DEGREES = 7.9


class WaitingScreen(Screen):
    """Shown while the model is being prepared, or when none is open."""

    def draw(self, canvas: Canvas) -> None:
        words = "Getting ready…" if self.controller.workspace.model else "No interview is open."
        canvas.write(words, self.room, TextStyle(36), theme.colours().muted, MIDDLE)


class WelcomeScreen(Screen):
    """The kiosk's start screen, with a slowly turning fan of popular items.

    A touch anywhere, or almost any key, begins a visit. Holding the top left corner emits
    `corner_held`.
    """

    corner_held = Signal()

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(controller, parent)
        self.start = self.button("Start", self._begin, "play", tone="accent", filled=True, size=38)
        self.language = self.language_button()
        self._hold = QTimer(self, singleShot=True)
        self._hold.timeout.connect(self.corner_held)
        self._turn = QTimeLine(_TURN_MILLISECONDS, self, updateInterval=FRAME_MILLISECONDS)
        self._turn.valueChanged.connect(lambda: self.update())
        self._rest = QTimer(self, interval=_REST_MILLISECONDS + _TURN_MILLISECONDS)
        self._rest.timeout.connect(self._begin_turn)
        self._passed = 0  # How many cards had passed the middle when the last turn began.
        self._fan: list[int] = []
        self._down = False

    @property
    def undo_box(self) -> QRectF:
        invitation = self._parts()[1]
        invitation.setHeight(max(invitation.height(), 72))
        return invitation

    def refresh(self) -> None:
        """Choose the fan's items, interleaved by colour so that neighbouring cards differ."""
        super().refresh()
        by_colour = defaultdict(list)
        for item in self.controller.prepared.favourites:
            by_colour[style_of(self.controller.wording.catalogue, item).bright].append(item)
        mixed = [
            item for turn in zip_longest(*by_colour.values()) for item in turn if item is not None
        ]
        self._fan = mixed[:_FAN_LENGTH]
        self.heading = self.controller.wording.settings.title
        if self.heading == KioskSettings().title:
            self.heading = self.say("Find your next favourite")

    def press_key(self, key: int) -> bool:
        if super().press_key(key):
            return True
        begins = key not in (Qt.Key.Key_Escape, Qt.Key.Key_Home, Qt.Key.Key_F11)
        if begins:
            self._begin()
        return begins

    def arrange(self) -> None:
        self.place(self.start, centred(self._parts()[3], 380, 100))
        self.place(self.language, cut(cut(self.room, "bottom", BAR), "right", 170))

    def draw(self, canvas: Canvas) -> None:
        c, controller = theme.colours(), self.controller
        title, invitation, fan, _ = self._parts()
        glow = QRadialGradient(fan.center(), 800)
        glow.setColorAt(0, translucent(c.accent, 0.24))
        glow.setColorAt(1, translucent(c.accent, 0))
        canvas.fillRect(self.box, glow)
        canvas.write(self.heading, title, TextStyle(84, True, 36), c.text, MIDDLE)
        if len(controller.marks) > 1:
            words = self.say("Tell us what you think of a few {items}, and get a list of your own.")
        else:
            words = self.say("Pick a few {items} that you like, and get a list of your own.")
        canvas.write(words, invitation, TextStyle(30, smallest=20), c.muted, MIDDLE)
        self._draw_fan(canvas, fan.center())
        footnote = cut(self.box, "bottom", 52).adjusted(210, 0, -210, 0)
        problem = " and ".join(sorted(controller.problems))
        notice = self.say("Answers are saved anonymously.") if controller.keeper.path else ""
        words = f"For the presenter: {problem}." if problem else notice
        canvas.write(
            words, footnote, TextStyle(22, smallest=16), c.warning if problem else c.muted, MIDDLE
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._down = double_tap.counts(event, self)
        if QRectF(0, 0, _CORNER, _CORNER).contains(event.position() / self.unit):
            self._hold.start(HOLD_MILLISECONDS)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._hold.stop()
        pressed, self._down = self._down, False
        if pressed and self.isVisible():
            self._begin()

    def showEvent(self, event: QShowEvent) -> None:
        self._rest.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._rest.stop()
        self._hold.stop()

    def _begin(self) -> None:
        self.controller.open_at(0)

    def _parts(self) -> tuple[QRectF, QRectF, QRectF, QRectF]:
        """Return the areas of the title, the invitation, the fan and the Start button."""
        tall = self.portrait
        room = centred(self.room, self.room.width() - 40, 1240 if tall else 730)
        title, invitation = (
            cut(room, "top", 300 if tall else 124, 0),
            cut(room, "top", 44 + 50 * tall),
        )
        return title, invitation, room, cut(room, "bottom", 124)

    def _draw_fan(self, canvas: Canvas, centre: QPointF) -> None:
        if not self._fan:
            return
        zoom = 1.45 if self.portrait else 1.0
        reach = min(4.0, math.ceil(self.box.width() / zoom / 520))
        position = self._passed + self._turn.currentValue()
        for index in range(math.ceil(position - reach), math.floor(position + reach) + 1):
            offset = index - position
            canvas.save()
            canvas.translate(centre + QPointF(0, _FAN_RADIUS * zoom - 22))
            canvas.scale(zoom, zoom)
            canvas.rotate(offset * _FAN_DEGREES)
            canvas.translate(0, -_FAN_RADIUS)
            canvas.setOpacity(min(1, reach - abs(offset)))
            self.controller.cards.paint(canvas, _CARD, self._fan[index % len(self._fan)], 20)
            canvas.restore()

    def _begin_turn(self) -> None:
        self._passed += round(self._turn.currentValue())
        self._turn.start()
