"""Where everything is on the stage, in logical units. A display of 1280×720 has one per pixel."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF

from recboot_gui.trees.tree import Tree

WIDE = QSizeF(1240, 680)  # The least room for the whole stage,
NARROW = QSizeF(500, 680)  # and for the part of it that stays beside the kiosk.

_MARGIN, _GAP = 20, 8
_SIDE = 250  # Of the count and of the QR code.
_HEADER, _VERDICT = 236, 78
_FAN = 72  # From the top node down to the labels of its branches.
_LEAST_COLUMN = 11  # A level is left out if its nodes would be closer than this.
_LEAST_LABEL = 84  # In a narrower column, a label is turned on its side.
_MOST_LEVELS = 4


@dataclass(frozen=True)
class Regions:
    count: QRectF | None
    summary: QRectF
    invitation: QRectF | None
    tree: QRectF
    verdict: QRectF | None

    @classmethod
    def of(cls, size: QSizeF, wide: bool, with_verdict: bool) -> "Regions":
        whole = QRectF(QPointF(), size).adjusted(_MARGIN, _MARGIN - 4, -_MARGIN, -_GAP / 2)
        left, top, width = whole.left(), whole.top(), whole.width()
        side = (_SIDE + _GAP) * wide
        verdict = QRectF(left, whole.bottom() - _VERDICT, width, _VERDICT)
        return cls(
            count=QRectF(left, top, _SIDE, _HEADER) if wide else None,
            summary=QRectF(left + side, top, width - 2 * side, _HEADER),
            invitation=QRectF(whole.right() - _SIDE, top, _SIDE, _HEADER) if wide else None,
            tree=whole.adjusted(0, _HEADER, 0, -(_VERDICT + _GAP) * with_verdict),
            verdict=verdict if with_verdict else None,
        )


class TreeLayout:
    """One node at the top, its branches with labels, and as many levels below them as fit.

    Under each labelled branch is a tray, for the visitors who have finished.
    """

    def __init__(self, tree: Tree, top: int, box: QRectF) -> None:
        self.tree, self.top, self.box = tree, top, box
        self.points = {top: QPointF(box.center().x(), box.top() + 24)}  # Where dots gather.
        self.labels: dict[int, QRectF] = {}
        self.trays: dict[int, QRectF] = {}
        children = tree.children(top)
        width = box.width() / max(len(children), 1)
        self.sideways = width < _LEAST_LABEL
        label_height, tray_height = 120 if self.sideways else 78, box.height() * 0.15
        for place, child in enumerate(children):
            left, inner = box.left() + place * width + _GAP / 4, width - _GAP / 2
            label = self.labels[child] = QRectF(left, box.top() + _FAN, inner, label_height)
            tray = self.trays[child] = QRectF(left, box.bottom() - tray_height, inner, tray_height)
            levels = self._levels_below(child, inner)
            first, last = label.bottom() + 22, tray.top() - 22
            self._spread(child, left, inner, first, (last - first) / max(levels, 1), levels)

    def shown_node(self, node: int) -> int | None:
        """Return the node, or its deepest ancestor on show. None if it is not below the top."""
        while node >= 0 and node not in self.points:
            node = int(self.tree.parent[node])
        return node if node >= 0 else None

    def branch_of(self, node: int) -> int:
        """Return the labelled branch that leads to a node below the top."""
        return int(self.tree.lineages[node, self.tree.depth[self.top] + 1])

    def branch_at(self, point: QPointF) -> int | None:
        columns = ((child, box.united(self.trays[child])) for child, box in self.labels.items())
        return next((child for child, box in columns if box.contains(point)), None)

    def _levels_below(self, node: int, width: float) -> int:
        level, levels = [node], 0
        while levels + 1 < _MOST_LEVELS:
            level = [child for each in level for child in self.tree.children(each)]
            width /= 3
            if not level or width < _LEAST_COLUMN:
                break
            levels += 1
        return levels

    def _spread(
        self, node: int, left: float, width: float, y: float, drop: float, levels: int
    ) -> None:
        self.points[node] = QPointF(left + width / 2, y)
        children = self.tree.children(node) if levels else range(0)
        for place, child in enumerate(children):
            own = width / len(children)
            self._spread(child, left + place * own, own, y + drop, drop, levels - 1)
