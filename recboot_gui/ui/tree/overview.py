"""An icicle plot of the whole tree: a row per level, and each node as wide as its users."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
)
from PySide6.QtWidgets import QWidget

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.inspection.layout import is_group
from recboot_gui.inspection.naming import capitalised
from recboot_gui.ui import theme
from recboot_gui.ui.colours import mix
from recboot_gui.ui.tree import formatting, wording
from recboot_gui.ui.tree.canvas import Canvas
from recboot_gui.ui.tree.cards import text_colour_on
from recboot_gui.ui.tree.primitives import draw_box, draw_text, elided, text_width, wrapped
from recboot_gui.ui.tree.scene import Scene

_INSET = 8
_THINNEST = 0.5
_SLIVER = 6
_SLIVER_GAPS = (0.2, 1.5, -0.4, -3)
_MIN_LABELLED_WIDTH = 44
_PIXELS, _LINE = 12, 15


class Overview(QWidget):
    """Draws every node of the canvas's tree, collapsed ones too, in the scene's colours."""

    clicked = Signal(int)
    opened = Signal()  # By a double click.

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.setAccessibleName("Overview of the whole tree")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._canvas = canvas
        self._picture, self._cache_key = QPixmap(), tuple[object, ...]()
        canvas.moved.connect(self.update)

    def cell(self, node: int) -> QRectF:
        """Return a node's rectangle, in widget coordinates."""
        assert self._canvas.scene
        return QRectF(*self._boxes(self._canvas.scene, np.array([node]))[0])

    def paintEvent(self, event: QPaintEvent) -> None:
        canvas = self._canvas
        if not canvas.scene:
            return
        subject = (canvas.scene, theme.colours(), self.size(), self.devicePixelRatioF())
        if subject != self._cache_key:
            self._picture, self._cache_key = self._draw(canvas.scene), subject
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            cells = [
                self.cell(n)
                for n in {*canvas.scene.highlighted_path, canvas.selected}
                if n is not None
            ]
            for colour, width in ((theme.colours().surface, 4.5), (theme.colours().accent, 2)):
                painter.setPen(QPen(QColor(colour), width))
                for cell in cells:
                    painter.drawRoundedRect(cell, 3, 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (node := self._node_at(event.position())) is not None:
            self.clicked.emit(node)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._canvas.keyPressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.opened.emit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            self._canvas.show_tooltip(self._node_at(QPointF(event.pos())), event, self)
            return True
        return super().event(event)

    @property
    def _room(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_INSET, _INSET, -_INSET, -_INSET)

    def _boxes(self, scene: Scene, nodes: Ints) -> Floats:
        """Return (nodes, 4): left, top, width and height."""
        (starts, ends), depth, room = scene.spans, scene.tree.depth, self._room
        boxes = np.full((len(nodes), 4), room.height() / (depth[-1] + 1))
        boxes[:, 0] = room.left() + starts[nodes] * room.width()
        boxes[:, 1] = room.top() + depth[nodes] * boxes[:, 3]
        boxes[:, 2] = (ends[nodes] - starts[nodes]) * room.width()
        return boxes

    def _node_at(self, point: QPointF) -> int | None:
        if not (scene := self._canvas.scene):
            return None
        boxes, at = self._boxes(scene, np.arange(len(scene.tree))), (point.x(), point.y())
        nodes = np.flatnonzero(
            ((boxes[:, :2] <= at) & (boxes[:, :2] + boxes[:, 2:] > at)).all(axis=1)
        )
        return int(nodes[0]) if len(nodes) else None

    def _draw(self, scene: Scene) -> QPixmap:
        """Render all cells to a pixmap, which is reused until the scene, theme or size changes."""
        colours, (starts, ends) = theme.colours(), scene.spans
        picture = QPixmap(self.size() * self.devicePixelRatioF())
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(Qt.GlobalColor.transparent)
        palette = [*scene.palette(colours)[:-1], mix(colours.surface, colours.border, 0.55)]
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            widths, flagged = (ends - starts) * self._room.width(), list(scene.flagged)
            # There may be thousands of very thin cells, so they are batched by colour.
            slivers = (widths >= _THINNEST) & (widths < _SLIVER)
            shades = np.where(np.isin(np.arange(len(widths)), flagged), -2, scene.palette_indices)
            painter.setPen(Qt.PenStyle.NoPen)
            for shade in np.unique(shades[slivers]).tolist():
                boxes = self._boxes(scene, np.flatnonzero(slivers & (shades == shade)))
                painter.setBrush(QColor([*palette[:-1], colours.warning, colours.border][shade]))
                painter.drawRects([QRectF(*box) for box in (boxes + _SLIVER_GAPS).tolist()])
            for node in np.flatnonzero(widths >= _SLIVER).tolist():
                cell, fill = self.cell(node), palette[scene.palette_indices[node]]
                fill = fill if node or scene.shading.trusted[node] else colours.surface
                gap = min(cell.height() / 12, cell.width() / 8, 1.5)
                edge = colours.warning if node in scene.flagged else mix(fill, colours.faint, 0.5)
                inner = cell.adjusted(gap, gap, -gap, -gap)
                draw_box(painter, inner, 2 * gap, fill, edge, 1.5 if node in scene.flagged else 0.7)
                if cell.width() >= _MIN_LABELLED_WIDTH:
                    ink = text_colour_on(fill) if scene.shading.trusted[node] else colours.muted
                    self._draw_label(painter, scene, node, cell.adjusted(7, 3, -6, -4), ink)
        return picture

    def _draw_label(
        self, painter: QPainter, scene: Scene, node: int, box: QRectF, ink: str
    ) -> None:
        """Write a node's branch and figures in its cell, and its titles if there is room."""
        tree, terms, room = scene.tree, scene.terms, int(box.height() // _LINE)
        name = terms.step_into(tree, node)
        if tree.pages_above[node] and not terms.paged:
            name = terms.answer(tree.branch_into(node))
        value, shading = float(scene.shading.values[node]), scene.shading
        facts = [formatting.users(tree.users[node])]
        if scene.shading.trusted[node]:
            facts.append(formatting.measure_value(shading.measure, value, terms.metric))
        if text_width(joined := " · ".join(facts), _PIXELS) <= box.width():
            facts = [joined]
        facts = [each for each in facts if text_width(each, _PIXELS) <= box.width()]
        width, asked = round(box.width()), wording.asked(tree, terms, node)
        head = wrapped(capitalised(name), width, _PIXELS, True, 1 + (room > 4 and width > 90))
        head = head if width > 60 else ()
        if is_group(tree, node) and text_width(name, _PIXELS, True) > width:  # A topic to a line.
            head = tuple(name.split(", "))[: max(room - len(facts), 1)]
        spare = room - len(head) - len(facts)
        rest = wrapped(asked, width, _PIXELS, False, spare) if spare > 0 and width > 60 else ()
        for place, line in enumerate([*head, *facts, *rest][:room]):
            bold = place < len(head)
            y = box.top() + _LINE * (place + 1) - 2
            draw_text(
                painter, box.left(), y, elided(line, width + 1, _PIXELS, bold), ink, _PIXELS, bold
            )
