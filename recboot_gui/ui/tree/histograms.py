"""Small rating histograms side by side, one per branch, on one scale."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from recboot_gui.data.ratings import Answer
from recboot_gui.inspection.node_report import NodeReport
from recboot_gui.ui import text, theme
from recboot_gui.ui.colours import mix
from recboot_gui.ui.tree.cards import width_of, write

_GAP = 16
_PIXELS = 11


class Histograms(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Ratings by branch")
        self.setMinimumHeight(84)
        self.setMaximumHeight(170)
        self.report: NodeReport | None = None

    def set_report(self, report: NodeReport | None) -> None:
        self.report = report
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.report:
            return
        colours, counts, values = theme.colours(), self.report.histograms, self.report.bin_values
        panels = [(text.answer_word(answer), colours.answer(answer)) for answer in Answer]
        if len(counts) == 1:
            panels = [("This leaf", colours.accent)]
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        width, floor = (self.width() + _GAP) / len(panels) - _GAP, self.height() - 17
        heights = shares / max(shares.max(), 1e-9) * (floor - 20)
        step, low, high = width / len(values), f"{values[0]:.3g}", f"{values[-1]:.3g}"
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for own, bars, (name, colour) in zip(shares, heights, panels, strict=True):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(mix(colours.surface, colour, 0.65)))
                for place, height in enumerate(bars.tolist()):
                    bar = QRectF(place * step + 1, floor - height, step - 2, height)
                    painter.drawRoundedRect(bar, 2, 2)
                painter.fillRect(QRectF(0, floor, width, 1), QColor(colours.border))
                mean = f"mean {text.number(own @ values, 2)}" if own.any() else "nobody"
                write(painter, 0, 12, name, colour, _PIXELS + 1)
                for words, along in ((low, 0), (mean, 0.5), (high, 1)):
                    x = along * (width - width_of(words, _PIXELS))
                    write(painter, x, floor + 14, words, colours.muted, _PIXELS)
                painter.translate(width + _GAP, 0)
