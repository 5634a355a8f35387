"""The stage's tree. Edges are as wide as their shares of the training users and of the room."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen

from recboot_gui.kiosk.node_summary import NodeSummary, Shares
from recboot_gui.kiosk.room import Room, Visitor
from recboot_gui.ui import text
from recboot_gui.ui.colours import mix
from recboot_gui.ui.stage.layout import TreeLayout
from recboot_gui.ui.stage.pen import CENTRE, Pen

_WIDEST_EDGE = 15


def paint_tree(
    pen: Pen, layout: TreeLayout, room: Room, summary: NodeSummary, followed: Visitor | None
) -> None:
    tree, colours = room.tree, pen.colours
    way = tree.lineage(followed.node) if followed else []
    for node, point in layout.points.items():
        if node != layout.top and tree.first_child[node] not in layout.points:
            # The interview goes on from here, past a leaf or in levels that are too fine to show.
            tray = layout.trays[layout.branch_of(node)]
            pen.painter.setPen(QPen(QColor(colours.border), 1.5, Qt.PenStyle.DotLine))
            pen.painter.drawLine(point, QPointF(point.x(), tray.top()))
    walked = mix(colours.window, colours.accent, 0.5)
    for counts, colour in ((tree.users, colours.border), (room.reached, walked)):
        for node in layout.points:
            if node != layout.top and (counts is tree.users or counts[node]):
                share = counts[node] / max(counts[layout.top], 1)
                _edge(pen, layout, node, colour, max(_WIDEST_EDGE * math.sqrt(share), 1))
    for node in way:
        if node != layout.top and node in layout.points:
            _edge(pen, layout, node, colours.text, 3)
    for (child, box), shares in zip(layout.labels.items(), summary.branches, strict=True):
        pen.fill(layout.trays[child], mix(colours.window, colours.border, 0.35), 10)
        if child in way:
            pen.fill(box.adjusted(-2, -2, 2, 2), colours.text, 13)
        pen.fill(box, colours.surface, 11)
        (_sideways_label if layout.sideways else _label)(pen, box, shares)


def _edge(pen: Pen, layout: TreeLayout, node: int, colour: str, width: float) -> None:
    """Draw the edge into a node. That of a labelled branch passes behind its label."""
    start, end = layout.points[int(layout.tree.parent[node])], layout.points[node]
    label = layout.labels.get(node)
    bend_to = QPointF(end.x(), label.top()) if label else end
    middle = (start.y() + bend_to.y()) / 2
    path = QPainterPath(start)
    path.cubicTo(QPointF(start.x(), middle), QPointF(end.x(), middle), bend_to)
    if label:
        path.lineTo(end)
    pen.painter.strokePath(path, QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap))


def _label(pen: Pen, box: QRectF, shares: Shares) -> None:
    colours, roomy = pen.colours, box.width() > 180
    name = box.adjusted(4, 1, -4, -26)
    pen.wrap(name, shares.name, 21 if roomy else 19, colours.text)
    half = min(box.width() / 2, 70)
    left = QRectF(box.center().x() - half, box.bottom() - 27, half, 24)
    pen.write(left, text.percent(shares.room), 20, colours.accent, CENTRE, bold=True)
    pen.write(left.translated(half, 0), text.percent(shares.training), 20, colours.muted, CENTRE)


def _sideways_label(pen: Pen, box: QRectF, shares: Shares) -> None:
    pen.painter.save()
    pen.painter.translate(box.bottomLeft())
    pen.painter.rotate(-90)
    pen.wrap(QRectF(4, 0, box.height() - 8, box.width()), shares.name, 17, pen.colours.text)
    pen.painter.restore()
