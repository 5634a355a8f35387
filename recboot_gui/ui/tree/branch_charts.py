"""Small charts that compare a node's branches: their ratings, and their answers to its page."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QPainter

from recboot_gui.core.arrays import Floats
from recboot_gui.data.ratings import Answer
from recboot_gui.inspection.naming import Terms, capitalised
from recboot_gui.inspection.node_report import RatingHistograms
from recboot_gui.questions.question_set import Branch
from recboot_gui.ui import text, theme
from recboot_gui.ui.colours import mix
from recboot_gui.ui.tree.cards import branch_colour
from recboot_gui.ui.tree.controls import PaintedWidget
from recboot_gui.ui.tree.primitives import draw_box, draw_text, elided, text_width, wrapped

_GAP = 16
_PIXELS = 11
_LINE, _HEAD = 18, 48


def paint_histograms(
    spread: RatingHistograms, terms: Terms, painter: QPainter, size: QSize
) -> None:
    """Draw a histogram of ratings for each answer to a single title, all on one scale."""
    colours, counts, values = theme.colours(), spread.histograms, spread.bin_values
    panels = [(terms.answer(answer), colours.answer(answer)) for answer in Answer]
    if len(counts) == 1:
        panels = [("This leaf", colours.accent)]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    width, floor = (size.width() + _GAP) / len(panels) - _GAP, size.height() - 17
    heights = shares / max(shares.max(), 1e-9) * (floor - 20)
    step, low, high = width / len(values), f"{values[0]:.3g}", f"{values[-1]:.3g}"
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for own, bars, (name, colour) in zip(shares, heights, panels, strict=True):
        for place, height in enumerate(bars.tolist()):
            bar = QRectF(place * step + 1, floor - height, step - 2, height)
            draw_box(painter, bar, 2, mix(colours.surface, colour, 0.65))
        painter.fillRect(QRectF(0, floor, width, 1), QColor(colours.border))
        mean = f"mean {text.number(own @ values, 2)}" if own.any() else "nobody"
        draw_text(painter, 0, 12, name, colour, _PIXELS + 1)
        for words, along in ((low, 0), (mean, 0.5), (high, 1)):
            x = along * (width - text_width(words, _PIXELS))
            draw_text(painter, x, floor + 14, words, colours.muted, _PIXELS)
        painter.translate(width + _GAP, 0)


def show_page_answers(
    widget: PaintedWidget,
    items: Sequence[int],
    branches: Sequence[Branch],
    shares: Floats,
    terms: Terms,
) -> None:
    """Fill `widget` with a row per title of a page and a column per branch.

    `shares` is (branches, titles, 2): the shares of a branch who liked and disliked a title.
    """

    def paint(painter: QPainter, size: QSize) -> None:
        colours, names = theme.colours(), size.width() * 0.36
        pitch = (size.width() - names + 8) / len(branches)
        for answer in range(1 + terms.graded):
            y = _HEAD - 7 - 13 * (terms.graded - answer)
            painter.fillRect(QRectF(0, y - 8, 8, 8), QColor(colours.answer(answer)))
            draw_text(painter, 13, y, terms.answer(answer), colours.muted, _PIXELS)
        for place, item in enumerate(items):
            y = _HEAD + _LINE * place + 13
            draw_text(painter, 0, y, elided(terms.name(item), names - 8, 12), colours.text, 12)
        for place, branch in enumerate(branches):
            left, width = names + pitch * place, round(pitch - 8)
            lines = wrapped(capitalised(branch.name), width, _PIXELS, False, 3)
            for above, line in enumerate(reversed(lines)):
                draw_text(painter, left, _HEAD - 7 - 13 * above, line, colours.muted, _PIXELS)
            rule = QRectF(left, _HEAD - 3, width, 2)
            painter.fillRect(rule, QColor(branch_colour(branch, place)))
            for row, own in enumerate(shares[place].tolist()):
                paint_answers(painter, QRectF(left, _HEAD + _LINE * row, width, _LINE), own)

    widget.setFixedHeight(_HEAD + _LINE * len(items))
    widget.paint_with(paint)


def paint_answers(painter: QPainter, box: QRectF, shares: Sequence[float]) -> None:
    """Draw a bar with the shares who liked and who disliked."""
    colours, (liked, disliked) = theme.colours(), shares
    rest = mix(colours.surface, colours.unknown, 0.2)
    for share, fill in ((1, rest), (liked + disliked, colours.dislike), (liked, colours.like)):
        bar = QRectF(box.left(), box.center().y() - 5, box.width() * share, 10)
        painter.fillRect(bar, QColor(fill))
