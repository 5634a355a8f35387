"""The widget in which a tree is drawn, panned, zoomed and clicked."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from recboot_gui.ui import text
from recboot_gui.ui.tree import wording
from recboot_gui.ui.tree.painting import FULL_DETAIL, paint_scene
from recboot_gui.ui.tree.scene import Camera, Scene, zoom_to_fit
from recboot_gui.ui.tree.selection import Selection

ZOOM_STEP = 1.25
READABLE = 0.85  # The least zoom at which cards are comfortable to read.

_LEGIBLE = 0.75  # From this zoom on, nodes that are in view are not worth moving.
_LARGEST_FIT = 1.25
_LARGEST = 3.0
_PADDING = 14
_COMMAND_KEYS = (Qt.Key.Key_Home, Qt.Key.Key_Space, Qt.Key.Key_Escape)


class Canvas(QWidget):
    """Paints a `Scene` through a `Camera`, and handles panning and zooming.

    It does not change the scene or the selection. Clicks and keys that concern nodes are emitted as
    signals, which `Navigator` acts on.
    """

    clicked = Signal(int)
    toggled = Signal(int)
    key_pressed = Signal(object)  # A Qt.Key: an arrow, Home, Space or Escape.
    menu_requested = Signal(QPoint)
    moved = Signal()  # The camera, the scene or the selection changed.
    resized = Signal()

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self.setAccessibleName("Tree")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(320, 200)
        self.scene: Scene | None = None
        self.camera = Camera()
        self._selection = selection
        self.fitted = True  # Whether a resize fits the tree again. Panning or zooming ends that.
        self.keeps_scale = False  # Suspends that, while a wide inspector page borrows room.
        self._framed_nodes: Sequence[int] = ()  # A resize keeps these in view.
        self._pressed: QPointF | None = None
        self._dragging = False
        selection.node_changed.connect(self._redraw)

    @property
    def selected(self) -> int | None:
        """The selected node, or None while the scene is a tree that is still being trained."""
        return self._selection.node if self.scene and self.scene.stats else None

    @property
    def room(self) -> QRectF:
        """The widget's rectangle without its padding."""
        return QRectF(self.rect()).adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)

    def set_scene(self, scene: Scene | None) -> None:
        if not (scene and self.scene and scene.layout is self.scene.layout):
            self._framed_nodes = ()
        self.scene = scene
        if scene and scene.shape != self.camera.shape:
            self.fit()
        self._redraw()

    def card(self, node: int) -> QRectF:
        """Return the rectangle of a visible node's card, in widget coordinates."""
        return self._around(node, self.camera.shape.card(node))

    def handle(self, node: int) -> QRectF:
        """Return the rectangle of the expand and collapse button under a visible node."""
        return self._around(node, self.camera.shape.handle(node))

    def fit(self) -> None:
        """Zoom and pan so that all visible nodes are in view."""
        if self.scene:
            self.keeps_scale = False
            self._set_camera(
                Camera.fitting(self.scene.layout, self.room, _LARGEST_FIT), fitted=True
            )

    def settle(self, camera: Camera | None = None) -> None:
        """Keep a camera's zoom (default: the present one), and pan so that no room is wasted and
        the framed and selected nodes are in view.
        """
        if not self.scene:
            return
        self.camera = (camera or self.camera).filling(self.scene.layout, self.room)
        for node in (*self._framed_nodes, self.selected):
            if node is not None and self.scene.layout.shows(node):
                self.camera = self.camera.moved(self._shift_to(node))
        self._redraw()

    def pan(self, by: QPointF) -> None:
        self._set_camera(self.camera.moved(by))

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        """Zoom within the limits, keeping the point `around` (default: the centre) in place."""
        if not self.scene:
            return
        layout, size = self.scene.layout, self.room.size()
        least = min(zoom_to_fit(layout, size), FULL_DETAIL) / ZOOM_STEP
        camera = Camera.at(min(max(self.camera.zoom * factor, least), _LARGEST), layout, size)
        around = self.room.center() if around is None else around
        self._set_camera(camera.moved(around - camera.point(*self.camera.grid_position(around))))

    def keep_in_view(self, node: int) -> None:
        """Pan by the shortest distance that brings a node wholly into view."""
        if not (shift := self._shift_to(node)).isNull():
            self.pan(shift)

    def frame(self, nodes: Sequence[int]) -> None:
        """Bring these nodes into view at a readable zoom. If they do not all fit, those later in
        the sequence win.
        """
        if self.camera.zoom < _LEGIBLE or not all(self._shift_to(n).isNull() for n in nodes):
            self._frame(nodes)
        else:
            self._framed_nodes = nodes

    def show_tooltip(self, node: int | None, event: QHelpEvent, over: QWidget) -> None:
        """Describe a node of the scene in a tooltip. None hides the tooltip."""
        words = wording.node_tip(self.scene, node) if self.scene and node is not None else ""
        QToolTip.showText(event.globalPos(), text.tooltip(words), over)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.scene:
            with QPainter(self) as painter:
                paint_scene(painter, self.scene, self.camera, QRectF(event.rect()), self.selected)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.fitted and not self.keeps_scale:
            self.fit()
        elif event.oldSize().isValid():
            grown = QSizeF(event.size() - event.oldSize()) / 2
            self.settle(self.camera.moved(QPointF(grown.width(), grown.height())))
        self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._dragging = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shape = Qt.CursorShape
        if self._pressed is None:
            over = self._node_at(event.position()) is not None
            self.setCursor(shape.PointingHandCursor if over else shape.OpenHandCursor)
            return
        by = event.position() - self._pressed
        if self._dragging or by.manhattanLength() >= QApplication.startDragDistance():
            self._pressed, self._dragging = event.position(), True
            self.setCursor(shape.ClosedHandCursor)
            self.pan(by)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click, self._pressed = self._pressed is not None and not self._dragging, None
        if is_click and (node := self._node_at(event.position())) is not None:
            (self.toggled if self._on_handle(node, event.position()) else self.clicked).emit(node)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        node = self._node_at(event.position())
        if node is not None and not self._on_handle(node, event.position()):
            self.toggled.emit(node)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if by_mouse and (node := self._node_at(QPointF(event.pos()))) is not None:
            self.clicked.emit(node)
        self.menu_requested.emit(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        touchpad = event.deviceType() == QInputDevice.DeviceType.TouchPad
        if touchpad and not event.modifiers() and not event.pixelDelta().isNull():
            self.pan(QPointF(event.pixelDelta()))
        else:
            self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, keys = event.key(), Qt.Key
        if key in (keys.Key_Plus, keys.Key_Equal, keys.Key_Minus):
            self.zoom_by(1 / ZOOM_STEP if key == keys.Key_Minus else ZOOM_STEP)
        elif keys.Key_Left <= key <= keys.Key_Down or key in _COMMAND_KEYS:
            self.key_pressed.emit(keys(key))
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            self.show_tooltip(self._node_at(QPointF(event.pos())), event, self)
            return True
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)

    def _set_camera(self, camera: Camera, fitted: bool = False) -> None:
        self.camera, self.fitted, self._framed_nodes = camera, fitted, ()
        self._redraw()

    def _redraw(self) -> None:
        self.update()
        self.moved.emit()

    def _frame(self, nodes: Sequence[int]) -> None:
        assert self.scene
        layout, room = self.scene.layout, self.room
        places = layout.index_of[list(nodes)]
        columns, rows = layout.columns[places], layout.rows[places]
        fitting = self.scene.shape.zoom_to_fit(
            float(np.ptp(columns)), float(np.ptp(rows)) + 0.4, room.size()
        )
        largest = self.camera.zoom if self.camera.zoom >= READABLE else 1
        camera = Camera.at(min(max(fitting, READABLE), largest), layout, room.size())
        box = camera.box(columns.min(), columns.max(), rows.min(), rows.max())
        self._set_camera(camera.moved(room.center() - box.center()).filling(layout, room))
        for node in nodes:
            self.keep_in_view(node)
        self._framed_nodes = nodes

    def _shift_to(self, node: int) -> QPointF:
        """Return the pan that brings a node and its branch label into view; zero if they are."""
        assert self.scene
        box, room = self.card(node).united(self.handle(node)), self.room.adjusted(-1, -1, 1, 1)
        if node != self.scene.layout.nodes[0]:
            box.setTop(box.top() - self.scene.shape.label * self.camera.zoom)
        across = max(room.left() - box.left(), 0) + min(room.right() - box.right(), 0)
        down = max(room.top() - box.top(), 0) + min(room.bottom() - box.bottom(), 0)
        return QPointF(across, down)

    def _around(self, node: int, box: QRectF) -> QRectF:
        """Map a rectangle from a node's card coordinates to widget coordinates."""
        assert self.scene
        layout, zoom = self.scene.layout, self.camera.zoom
        place = layout.index_of[node]
        point = self.camera.point(layout.columns[place], layout.rows[place])
        return QRectF(point + box.topLeft() * zoom, box.size() * zoom)

    def _node_at(self, point: QPointF) -> int | None:
        """Return the node under a point. When zoomed far out, a near miss counts as a hit."""
        if not self.scene:
            return None
        (x, y), zoom = self.camera.points(self.scene.layout), self.camera.zoom
        across, down = np.abs(x - point.x()), point.y() - y
        near = (
            (across <= max(self.scene.shape.width / 2 * zoom, 10)) & (down >= -3) & self.scene.drawn
        )
        near &= down <= max(self.scene.shape.bottom * zoom, 14)
        if not near.any():
            return None
        near &= y == y[near].max()  # Over tiles, a card of full height would reach the next row.
        return int(self.scene.layout.nodes[np.argmin(np.where(near, across, np.inf))])

    def _on_handle(self, node: int, point: QPointF) -> bool:
        assert self.scene
        drawn = self.camera.zoom >= FULL_DETAIL and not self.scene.tree.is_leaf(node)
        return drawn and self.handle(node).contains(point)
