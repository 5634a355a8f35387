"""How a node's branches differ: in their answers to its page, and in all that they rate."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from recboot_gui.core.arrays import Floats
from recboot_gui.data.ratings import Answer
from recboot_gui.inspection.naming import Branch, Terms, capitalised
from recboot_gui.inspection.node_report import Spread
from recboot_gui.ui import text, theme
from recboot_gui.ui.colours import mix
from recboot_gui.ui.tree.cards import branch_colour
from recboot_gui.ui.tree.lettering import elided, width_of, wrapped, write

_GAP = 16
_PIXELS = 11
_LINE, _HEAD = 18, 48


class Histograms(QWidget):
    """One per answer to a lone title, on one scale."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Ratings by branch")
        self.setMinimumHeight(84)
        self.setMaximumHeight(170)
        self.spread: Spread | None = None

    def set_spread(self, spread: Spread | None, terms: Terms) -> None:
        self.spread, self._names = spread, list(map(terms.answer, Answer))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.spread:
            return
        colours, counts, values = theme.colours(), self.spread.histograms, self.spread.bin_values
        panels = list(zip(self._names, map(colours.answer, Answer), strict=True))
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


class PageAnswers(QWidget):
    """A row per title and a column per branch, with the shares who liked and disliked it."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Answers by branch")
        self.set_page((), (), np.zeros((0, 0, 2)), ())

    def set_page(
        self, titles: Sequence[str], branches: Sequence[Branch], shares: Floats, key: Sequence[str]
    ) -> None:
        """`key` names the answers that can be given, the like first."""
        self.titles, self._branches, self._shares, self._key = titles, branches, shares, key
        self.setFixedHeight(_HEAD + _LINE * len(titles))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, names = theme.colours(), self.width() * 0.36
        pitch = (self.width() - names + 8) / max(len(self._branches), 1)
        with QPainter(self) as painter:
            for place, words in enumerate(self._key):
                y = _HEAD - 7 - 13 * (len(self._key) - 1 - place)
                painter.fillRect(QRectF(0, y - 8, 8, 8), QColor(colours.answer(place)))
                write(painter, 13, y, words, colours.muted, _PIXELS)
            for place, title in enumerate(self.titles):
                y = _HEAD + _LINE * place + 13
                write(painter, 0, y, elided(title, names - 8, 12), colours.text, 12)
            for place, branch in enumerate(self._branches):
                left, width = names + pitch * place, round(pitch - 8)
                lines = wrapped(capitalised(branch.name), width, _PIXELS, False, 3)
                for above, line in enumerate(reversed(lines)):
                    write(painter, left, _HEAD - 7 - 13 * above, line, colours.muted, _PIXELS)
                rule = QRectF(left, _HEAD - 3, width, 2)
                painter.fillRect(rule, QColor(branch_colour(branch, place)))
                for line_number, shares in enumerate(self._shares[place].tolist()):
                    paint_answers(
                        painter, QRectF(left, _HEAD + _LINE * line_number, width, _LINE), shares
                    )


def paint_answers(painter: QPainter, box: QRectF, shares: Sequence[float]) -> None:
    """Draw a bar with the shares who liked and who disliked."""
    colours, (liked, disliked) = theme.colours(), shares
    rest = mix(colours.surface, colours.unknown, 0.2)
    for share, fill in ((1, rest), (liked + disliked, colours.dislike), (liked, colours.like)):
        bar = QRectF(box.left(), box.center().y() - 5, box.width() * share, 10)
        painter.fillRect(bar, QColor(fill))
