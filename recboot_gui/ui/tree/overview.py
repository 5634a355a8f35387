"""A small map of the nodes on show, in the canvas's corner. Clicking or dragging goes there."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from recboot_gui.ui import theme
from recboot_gui.ui.colours import translucent
from recboot_gui.ui.tree.canvas import Canvas
from recboot_gui.ui.tree.painting import paint_scene
from recboot_gui.ui.tree.scene import CARD, Camera, Scene

_INSET = 8
_LARGEST_ZOOM = 0.13


class Overview(QWidget):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.setAccessibleName("Overview map")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._canvas = canvas
        self._picture, self._pictured = QPixmap(), tuple[object, ...]()
        canvas.moved.connect(self.update)
        canvas.resized.connect(self._place)
        canvas.framed.connect(self._place)

    def paintEvent(self, event: QPaintEvent) -> None:
        canvas, colours = self._canvas, theme.colours()
        if not canvas.scene:
            return
        subject = (canvas.scene, canvas.selected, colours, self.size(), self.devicePixelRatioF())
        if subject != self._pictured:
            self._picture, self._pictured = self._draw(canvas.scene), subject
        camera, whole = self._camera(canvas.scene), QRectF(canvas.rect())
        corners = (camera.point(*canvas.camera.spot(p)) for p in (QPointF(), whole.bottomRight()))
        seen = QRectF(*corners).adjusted(-1, -1, 1, 1)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            if not canvas.fitted:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QColor(colours.accent))
                painter.setBrush(translucent(colours.accent, 0.1))
                painter.drawRoundedRect(seen & QRectF(self.rect().adjusted(2, 2, -2, -2)), 3, 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if scene := self._canvas.scene:
            self._canvas.centre_on(*self._camera(scene).spot(event.position()))

    mouseMoveEvent = mousePressEvent

    def _camera(self, scene: Scene) -> Camera:
        room = QRectF(self.rect()).adjusted(_INSET, _INSET, -_INSET, -_INSET)
        return Camera.fitting(scene.layout, room, _LARGEST_ZOOM)

    def _draw(self, scene: Scene) -> QPixmap:
        colours, whole = theme.colours(), QRectF(self.rect())
        picture = QPixmap(self.size() * self.devicePixelRatioF())
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.border))
            painter.setBrush(QColor(colours.window))
            painter.drawRoundedRect(whole.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            paint_scene(painter, scene, self._camera(scene), whole, self._canvas.selected)
        return picture

    def _place(self) -> None:
        """Take the corner where it hides the fewest cards, and none that matter if it can."""
        canvas = self._canvas
        width = min(max(canvas.width() // 5, 120), 230)
        self.resize(width, round(width * 0.55))
        if not canvas.scene:
            return
        x, y = canvas.camera.points(canvas.scene.layout)
        half, tall = CARD.right() * canvas.camera.zoom, CARD.height() * canvas.camera.zoom
        nodes = canvas.scene.layout.nodes
        wanted = np.isin(nodes, [*canvas.scene.lit, *canvas.framed_nodes])
        weights = np.where(wanted | (nodes == canvas.selected), 99, 1)

        def hidden(corner: tuple[int, int]) -> int:
            across, down = x - corner[0], y - corner[1]
            under = (across > -half) & (across < width + half) & (down > -tall)
            return int(weights[under & (down < self.height())].sum())

        right, bottom = canvas.width() - width - _INSET, canvas.height() - self.height() - 2
        self.move(*min([(right, 2), (_INSET, 2), (_INSET, bottom), (right, bottom)], key=hidden))
