"""Small charts that compare a node's branches: their ratings, and their answers to its page."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QPainter

from recboot_gui.data.ratings import Answer
from recboot_gui.inspection.measures import enough_heldout
from recboot_gui.inspection.naming import Terms, capitalised
from recboot_gui.inspection.node_report import RatingHistograms
from recboot_gui.interview.node_stats import NodeStats
from recboot_gui.questions.question_set import QuestionSet
from recboot_gui.trees.tree import ROOT, Tree
from recboot_gui.ui import text, theme
from recboot_gui.ui.colours import mix
from recboot_gui.ui.tree import formatting, wording
from recboot_gui.ui.tree.cards import branch_colour
from recboot_gui.ui.tree.controls import PaintedWidget
from recboot_gui.ui.tree.primitives import (
    draw_box,
    draw_slot,
    draw_text,
    elided,
    text_width,
    wrapped,
)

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


def show_groups(widget: PaintedWidget, tree: Tree, stats: NodeStats, terms: Terms) -> None:
    """Fill `widget` with a row per branch of the opening screen: its users and its two scores."""
    groups, enough = tree.children(ROOT), enough_heldout(stats)

    def paint(painter: QPainter, size: QSize) -> None:
        colours, edges = theme.colours(), [size.width() - 66 * k for k in (2, 1, 0)]
        names = edges[0] - 50

        def figures(y: int, cells: Sequence[str], inks: Sequence[str], pixels: int) -> None:
            for right, words, ink in zip(edges, cells, inks, strict=True):
                draw_text(painter, right - text_width(words, pixels), y, words, ink, pixels)

        draw_text(painter, 0, 13, f"Group, with its {terms.score}", colours.muted, _PIXELS)
        figures(13, ("Users", "Training", "Held out"), [colours.muted] * 3, _PIXELS)
        for place, node in enumerate(groups, start=1):
            share, y = tree.users[node] / tree.users[groups].max(), _LINE * place + 13
            bar = QRectF(0, y - 12, names * share, _LINE - 2)
            painter.fillRect(bar, QColor(mix(colours.surface, colours.accent, 0.14)))
            name = elided(terms.step_into(tree, node), names - 4, 12)
            draw_text(painter, 4, y, name, colours.text, 12)
            scores = map(formatting.score, (stats.train_score[node], stats.heldout_score[node]))
            inks = colours.text, colours.text, colours.text if enough[node] else colours.faint
            figures(y, (text.count(tree.users[node]), *scores), inks, 12)

    widget.setFixedHeight(_LINE * (len(groups) + 1))
    widget.paint_with(paint)


def show_page_answers(widget: PaintedWidget, page: QuestionSet, terms: Terms) -> None:
    """Fill `widget` with a row per title or slot of a page, and a column per branch."""
    items, branches, shares = page.items, terms.branches(page), page.shares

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
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for row in range(len(items), len(items) + page.slots):
            box = QRectF(0.5, _HEAD + _LINE * row + 1.5, size.width() - 1, _LINE - 3)
            draw_slot(painter, box, f"{wording.SLOT}; no say in the branch", _PIXELS)

    widget.setFixedHeight(_HEAD + _LINE * (len(items) + page.slots))
    widget.paint_with(paint)


def paint_answers(painter: QPainter, box: QRectF, shares: Sequence[float]) -> None:
    """Draw a bar with the shares who liked and who disliked."""
    colours, (liked, disliked) = theme.colours(), shares
    rest = mix(colours.surface, colours.unknown, 0.2)
    for share, fill in ((1, rest), (liked + disliked, colours.dislike), (liked, colours.like)):
        bar = QRectF(box.left(), box.center().y() - 5, box.width() * share, 10)
        painter.fillRect(bar, QColor(fill))
