"""The widget that the audience watches."""

import time

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from recboot_gui.kiosk.node_summary import summarise
from recboot_gui.ui import theme
from recboot_gui.ui.stage import panels
from recboot_gui.ui.stage.dots import Dots
from recboot_gui.ui.stage.layout import NARROW, WIDE, Regions, TreeLayout
from recboot_gui.ui.stage.pen import Pen
from recboot_gui.ui.stage.session import Session
from recboot_gui.ui.stage.tree_painting import paint_tree
from recboot_gui.web.addresses import THIS_COMPUTER

_FRAME_MILLISECONDS = 25
_FOLLOWED_RADIUS = 13


class Board(QWidget):
    """All but the dots is painted once for each change, so a frame only copies pictures."""

    # These exist once it has been painted.
    regions: Regions
    tree_layout: TreeLayout

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.dots = session, Dots()
        self.unit = 1.0  # Pixels in a logical unit.
        self.frames = 0  # How often it has been painted.
        self._backdrop, self._dot, self._stale = QPixmap(), QPixmap(), True
        self._clock = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._clock.setTimerType(Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._next_frame)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Stage")
        session.changed.connect(self._invalidate)
        theme.changed.connect(self._invalidate)

    @property
    def settled(self) -> bool:
        """Whether it shows the session as it stands, with every dot at rest."""
        return not (self._stale or self._clock.isActive())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._invalidate()

    def paintEvent(self, event: QPaintEvent) -> None:
        now = time.monotonic()
        if self._stale:
            self._redraw(now)
        self.frames += 1
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            corner = QRectF(QPointF(), self._dot.deviceIndependentSize()).center()
            places = dict(self.dots.places(now))
            for place in places.values():
                painter.drawPixmap(place * self.unit - corner, self._dot)
            if (followed := places.get(self._session.followed or "")) is not None:
                self._paint_dot(
                    painter, followed * self.unit, _FOLLOWED_RADIUS, theme.colours().text
                )
        if now >= self.dots.still_from:
            self._clock.stop()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A dot is followed, a branch comes to the top, and the top gives way to its parent."""
        point, session = event.position() / self.unit, self._session
        if visit := self.dots.visit_at(point, time.monotonic()):
            session.follow(visit)
        elif (branch := self.tree_layout.branch_at(point)) is not None:
            session.look_at(branch)
        elif self.regions.summary.contains(point):
            session.look_up()

    def _invalidate(self) -> None:
        self._stale = True
        self.update()

    def _next_frame(self) -> None:
        box = self.regions.tree.adjusted(-20, -50, 20, 20)  # A crowd spills over its edges.
        self.update(QRectF(box.topLeft() * self.unit, box.size() * self.unit).toAlignedRect())

    def _redraw(self, now: float) -> None:
        session, wide = self._session, self.width() > self.height()
        least = WIDE if wide else NARROW
        self.unit = min(self.width() / least.width(), self.height() / least.height())
        self.regions = Regions.of(self.size().toSizeF() / self.unit, wide, bool(session.rival))
        self.tree_layout = TreeLayout(session.room.tree, session.node, self.regions.tree)
        self.dots.arrange(session.room, self.tree_layout, now)
        self._backdrop = self._picture(self.width(), self.height(), QColor(theme.colours().window))
        with QPainter(self._backdrop) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.unit, self.unit)
            self._paint_backdrop(Pen(painter))
        side = 2 * round(self.dots.radius * self.unit + 2)
        self._dot = self._picture(side, side, QColor(Qt.GlobalColor.transparent))
        with QPainter(self._dot) as painter:
            centre = QPointF(side, side) / 2
            self._paint_dot(painter, centre, self.dots.radius, theme.colours().accent)
        self._stale = False
        if not self._clock.isActive():
            self._clock.start()

    def _paint_backdrop(self, pen: Pen) -> None:
        session, regions = self._session, self.regions
        room, visitor, verdict = session.room, session.visitor, session.verdict
        summary = summarise(room, session.node, visitor)
        paint_tree(pen, self.tree_layout, room, summary, visitor)
        panels.paint_summary(pen, regions.summary, summary, room, visitor)
        if regions.count:
            panels.paint_count(pen, regions.count, room)
        if regions.invitation:
            local = session.choices.host == THIS_COMPUTER
            panels.paint_invitation(pen, regions.invitation, session.url, session.starting, local)
        if regions.verdict and verdict and session.rival:
            panels.paint_verdict(pen, regions.verdict, verdict, session.rival.name, room.simulated)

    def _paint_dot(self, painter: QPainter, centre: QPointF, radius: float, colour: str) -> None:
        """A rim in the background's colour keeps dots apart where they touch."""
        radius *= self.unit
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.colours().window), radius / 6))
        painter.setBrush(QColor(colour))
        painter.drawEllipse(centre, radius, radius)

    def _picture(self, width: int, height: int, background: QColor) -> QPixmap:
        ratio = self.devicePixelRatioF()
        picture = QPixmap(round(width * ratio), round(height * ratio))
        picture.setDevicePixelRatio(ratio)
        picture.fill(background)
        return picture
