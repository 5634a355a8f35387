"""The picture of how a split's branches rate differently, and the bar of a title's answers."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from recboot_gui.inspection.branch_tastes import BranchTaste, Gap
from recboot_gui.inspection.layout import is_group
from recboot_gui.inspection.naming import Terms
from recboot_gui.trees.tree import Tree
from recboot_gui.ui import text, theme
from recboot_gui.ui.colours import mix
from recboot_gui.ui.tree import formatting, wording
from recboot_gui.ui.tree.cards import branch_colour

_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
_NAMES = 0.52  # The share of the width that titles get.


class TasteChart(QWidget):
    """A dumbbell chart. Under each branch's name are the titles that set it apart, each with a dot
    for the branch and a ring for the other branches, all on one scale.
    """

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("How each branch differs")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.rows: list[tuple[int, Gap | None]] = []  # A branch's heading has no gap.

    def show_tastes(self, tastes: Sequence[BranchTaste], tree: Tree, terms: Terms) -> None:
        self._tree, self._terms, self.rows = tree, terms, []
        for taste in tastes:
            # The opening's many groups have room for their overall mean only in place of a title.
            with_overall = taste.overall and not (is_group(tree, taste.node) and taste.titles)
            gaps = [*[taste.overall] * bool(with_overall), *taste.titles]
            self.rows += [(taste.node, gap) for gap in (None, *gaps)]
        self.setAccessibleDescription("\n".join(self._in_words(*each) for each in self.rows))
        self.setVisible(bool(self.rows))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self._line * (len(self.rows) + 1))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            place = event.pos().y() // self._line - 1
            words = self._in_words(*self.rows[place]) if 0 <= place < len(self.rows) else ""
            QToolTip.showText(event.globalPos(), text.tooltip(words), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        values = [value for _, gap in self.rows if gap for value in (gap.own, gap.others)]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            box = QRectF(0, 0, self.width(), self._line)
            if values:
                self._paint_key(painter, box)
            for node, gap in self.rows:
                box.translate(0, self._line)
                if gap:
                    self._paint_gap(painter, box, node, gap, (min(values), max(values)))
                else:
                    self._paint_heading(painter, box, node)

    @property
    def _line(self) -> int:
        return round(self.fontMetrics().height() * 1.3)

    def _in_words(self, node: int, gap: Gap | None) -> str:
        if gap:
            return wording.gap_sentence(self._tree, self._terms, node, gap)
        return self._terms.step_into(self._tree, node)

    def _colour(self, node: int) -> str:
        tree = self._tree
        place = 0 if is_group(tree, node) else tree.branch_into(node)
        return branch_colour(self._terms.branch_into(tree, node), place)

    def _paint_key(self, painter: QPainter, box: QRectF) -> None:
        muted, rest = theme.colours().muted, QRectF(box)
        for words, filled in (("the others", False), ("this branch", True)):
            right = rest.right() - _write(painter, rest, words, muted, _RIGHT) - self._line / 2
            self._paint_dot(painter, QPointF(right, box.center().y()), muted, filled)
            rest.setRight(right - self._line * 0.7)
        _write(painter, rest, "Mean rating" if self._terms.graded else "Share who picked", muted)

    def _paint_heading(self, painter: QPainter, box: QRectF, node: int) -> None:
        colours, band = theme.colours(), box.adjusted(0, 1, 0, -1)
        painter.fillRect(band, QColor(mix(colours.surface, self._colour(node), 0.14)))
        inner = band.adjusted(5, 0, -5, 0)
        users = formatting.users(self._tree.users[node])
        inner.setRight(inner.right() - _write(painter, inner, users, colours.muted, _RIGHT) - 8)
        _write(painter, inner, self._in_words(node, None), colours.text, bold=True)

    def _paint_gap(
        self, painter: QPainter, box: QRectF, node: int, gap: Gap, ends: tuple[float, float]
    ) -> None:
        colours, terms, colour = theme.colours(), self._terms, self._colour(node)
        names = QRectF(5, box.top(), box.width() * _NAMES - 5, box.height())
        if gap.item is None:
            _write(painter, names, f"All {terms.nouns.many}", colours.muted)
        else:
            _write(painter, names, terms.name(gap.item), colours.text)
        figure = self.fontMetrics().horizontalAdvance("100%") + self._line / 3
        left, right, y = names.right() + figure, box.right() - figure, box.center().y()
        scale = (right - left) / (ends[1] - ends[0] or 1)
        own, others = (
            QPointF(left + (value - ends[0]) * scale, y) for value in (gap.own, gap.others)
        )
        painter.setPen(QPen(QColor(colour), 2))
        painter.drawLine(own, others)
        for point, value, filled in ((others, gap.others, False), (own, gap.own, True)):
            self._paint_dot(painter, point, colour if filled else colours.muted, filled)
            # Each figure stands on the outer side of its dot.
            before = filled == (gap.own < gap.others)
            beside = QRectF(point.x(), box.top(), figure, box.height())
            beside.translate(-figure - self._line / 3 if before else self._line / 3, 0)
            ink = colours.text if filled else colours.muted
            _write(
                painter, beside, wording.level(value, gap, terms), ink, _RIGHT if before else _LEFT
            )

    def _paint_dot(self, painter: QPainter, centre: QPointF, colour: str, filled: bool) -> None:
        painter.setPen(QPen(QColor(colour), 1.3))
        painter.setBrush(QColor(colour if filled else theme.colours().surface))
        painter.drawEllipse(centre, self._line / 5.5, self._line / 5.5)


def _write(
    painter: QPainter,
    box: QRectF,
    words: str,
    colour: str,
    side: Qt.AlignmentFlag = _LEFT,
    bold: bool = False,
) -> int:
    """Draw one line, elided to fit its box, and return its width."""
    painter.setFont(theme.font(0.92, bold=bold))
    painter.setPen(QColor(colour))
    metrics = painter.fontMetrics()
    shown = metrics.elidedText(words, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
    return metrics.horizontalAdvance(shown)


def paint_answers(painter: QPainter, box: QRectF, shares: Sequence[float]) -> None:
    """Draw a bar with the shares who liked and who disliked."""
    colours, (liked, disliked) = theme.colours(), shares
    rest = mix(colours.surface, colours.unknown, 0.2)
    for share, fill in ((1, rest), (liked + disliked, colours.dislike), (liked, colours.like)):
        bar = QRectF(box.left(), box.center().y() - 5, box.width() * share, 10)
        painter.fillRect(bar, QColor(fill))
