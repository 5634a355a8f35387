"""A list of labelled bars, each with its figure at the end."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from recboot_gui.ui import text, theme
from recboot_gui.ui.colours import mix
from recboot_gui.ui.visits.findings import Bar

_ROW_LINES = (1.25, 3.8)  # The least and the most height of a row, in lines of text.
_MOST_FOR_LABELS = 0.45  # Of the width.
_GAP = 12


class Bars(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.MinimumExpanding)
        self.bars: Sequence[Bar] = ()

    def show_bars(self, bars: Sequence[Bar]) -> None:
        self.bars = bars
        self.setAccessibleDescription("; ".join(f"{bar.label}: {bar.figure}" for bar in bars))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(240, round(len(self.bars) * _ROW_LINES[0] * self.fontMetrics().height()))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and self.bars:  # A long title is cut short.
            assert isinstance(event, QHelpEvent)
            for bar in self.bars[int(event.y() / self._row_height()) :][:1]:
                words = text.tooltip(f"{bar.label}: {bar.figure}")
                QToolTip.showText(event.globalPos(), words, self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.bars:
            return
        colours, height = theme.colours(), self._row_height()
        widest = QFontMetrics(theme.font(bold=True)).horizontalAdvance
        labels = max(widest(bar.label) for bar in self.bars) + 2
        labels = min(labels, round(self.width() * _MOST_FOR_LABELS))
        length = self.width() - labels - max(widest(bar.figure) for bar in self.bars) - 2 * _GAP
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, bar in enumerate(self.bars):
                line = QRectF(0, place * height, self.width(), height)
                painter.setFont(theme.font(bold=bar.strong))
                label = painter.fontMetrics().elidedText(
                    bar.label, Qt.TextElideMode.ElideRight, labels
                )
                middle = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
                painter.setPen(colours.text)
                painter.drawText(line, middle, label)
                painter.setPen(colours.text if bar.strong else colours.muted)
                painter.drawText(line, middle | Qt.AlignmentFlag.AlignRight, bar.figure)
                track = QRectF(labels + _GAP, line.top() + height / 4, length, height / 2)
                _paint_bar(painter, track, bar)

    def _row_height(self) -> float:
        return min(self.height() / len(self.bars), _ROW_LINES[1] * self.fontMetrics().height())


def _paint_bar(painter: QPainter, track: QRectF, bar: Bar) -> None:
    colours = theme.colours()

    def part(start: float, end: float, colour: str) -> None:
        box = track.adjusted(start * track.width(), 0, (end - 1) * track.width(), 0)
        shape = QPainterPath()
        shape.addRoundedRect(box, 3, 3)
        painter.fillPath(shape, QColor(colour))

    soft = mix(colours.surface, colours.accent, 0.5)
    part(0, 1, colours.raised)
    part(0, bar.length, colours.accent if bar.strong and not bar.lost else soft)
    part(bar.length - bar.lost, bar.length, colours.dislike)
