"""One node's card and the label above it, drawn around the origin at a zoom of 1."""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPen,
    QTextLayout,
    QTextOption,
)

from recboot_gui.data.ratings import Answer
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui import icons, text, theme
from recboot_gui.ui.colours import mix, text_on, translucent
from recboot_gui.ui.tree import wording
from recboot_gui.ui.tree.scene import CARD, HANDLE, Scene

_INNER = CARD.adjusted(10, 0, -10, 0)
_RADIUS = 10
_NO_CONTROLS = dict.fromkeys(range(32), " ")  # They would spoil an SVG file.
_SMALL, _BODY, _TITLE, _HEADLINE = 11, 12, 14, 22


@lru_cache
def font(pixels: int, bold: bool = False) -> QFont:
    """Sized in pixels and unhinted, so text keeps its place in a card at every zoom."""
    result = theme.font(bold=bold)
    result.setPixelSize(pixels)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


@lru_cache(maxsize=4096)
def width_of(words: str, pixels: int, bold: bool = False) -> float:
    return QFontMetricsF(font(pixels, bold)).horizontalAdvance(words)


def write(
    painter: QPainter, x: float, y: float, words: str, colour: str, pixels: int, bold: bool = False
) -> float:
    """Draw one line from its left end and baseline; return where it ends."""
    painter.setFont(font(pixels, bold))
    painter.setPen(QColor(colour))
    painter.drawText(QPointF(x, y), words.translate(_NO_CONTROLS))
    return x + width_of(words, pixels, bold)


def mark_colour(name: str) -> str:
    return theme.colours().warning if name == "warning" else theme.colours().accent


@lru_cache(maxsize=4096)
def _wrapped(words: str, pixels: int, bold: bool, most: int) -> tuple[str, ...]:
    """Break a title into lines; the last one ends in "…" if there is more."""
    rest, lines = " ".join(words.split()), list[str]()
    while len(lines) < most - 1 and width_of(rest, pixels, bold) > _INNER.width():
        layout = QTextLayout(rest, font(pixels, bold))
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        line = layout.createLine()
        line.setLineWidth(_INNER.width())
        layout.endLayout()
        head = rest.encode("utf-16-le")[: 2 * line.textLength()].decode("utf-16-le")
        lines.append(head.rstrip())
        rest = rest[len(head) :]
    metrics = QFontMetricsF(font(pixels, bold))
    return (*lines, metrics.elidedText(rest, Qt.TextElideMode.ElideRight, _INNER.width()))


@lru_cache(maxsize=4096)
def _title_lines(words: str, bold: bool) -> tuple[int, tuple[str, ...]]:
    """Return the largest size at which a title is whole, with its lines."""
    for pixels, most in ((_TITLE, 2), (_BODY, 2), (10, 3)):
        lines = _wrapped(words, pixels, bold, most)
        if not lines[-1].endswith("…") or words.endswith("…"):
            break
    return pixels, lines


class CardPainter:
    def __init__(self, painter: QPainter, scene: Scene, palette: list[str]) -> None:
        self._painter, self._scene, self._palette = painter, scene, palette
        self._colours = theme.colours()

    def full(self, node: int, selected: bool) -> None:
        scene, colours = self._scene, self._colours
        self._plate(node, selected, 0.16)
        asks = not scene.tree.is_leaf(node)
        pixels, lines = _title_lines(wording.node_title(scene.tree, scene.catalogue, node), asks)
        self._lines(lines, 24, pixels, asks, asks)
        users = text.count(scene.tree.users[node], "user")
        write(self._painter, _INNER.left(), 58, users, colours.text, _BODY)
        self._value(node)
        self._errors(node)
        if asks:
            self._handle(node)
        for place, name in enumerate(scene.marks.get(node, ())):
            colour = mark_colour(name)
            badge = QRectF(CARD.right() - 24 - 23 * place, -12, 21, 21)
            self._pill(badge, colours.surface, colour)
            icons.paint(self._painter, name, badge.adjusted(4, 4, -4, -4), colour)

    def headline(self, node: int, selected: bool) -> None:
        """From afar: the colour, and the title alone in large letters."""
        scene = self._scene
        self._plate(node, selected, 0.45)
        asks = not scene.tree.is_leaf(node)
        title = scene.catalogue.name(int(scene.tree.items[node, 0])) if asks else "Leaf"
        lines = _wrapped(title, _HEADLINE, False, 3)
        self._lines(lines, CARD.center().y(), _HEADLINE, False, asks)

    def answer(self, node: int) -> None:
        """Label the edge into a node with its answer and its share of the parent's users."""
        tree, colours = self._scene.tree, self._colours
        answer, asked = Answer(tree.branch_into(node)), tree.users[tree.parent[node]]
        share = f" {text.percent(tree.users[node] / asked)}" if asked else ""
        words, colour = text.answer_word(answer) + share, colours.answer(answer)
        width = width_of(words, _SMALL) + 34
        box = QRectF(-width / 2, -31, width, 20)
        lit = node in self._scene.lit
        ink = colours.on_accent if lit else colour
        fill = colours.accent if lit else colours.surface
        self._pill(box, fill, fill if lit else mix(colours.surface, colour, 0.5))
        icons.paint(self._painter, answer.word, QRectF(box.left() + 8, -27.5, 13, 13), ink)
        write(self._painter, box.left() + 25, -17, words, ink, _SMALL)

    def _plate(self, node: int, selected: bool, strength: float) -> None:
        scene, colours, painter = self._scene, self._colours, self._painter
        fill, edge = colours.surface, mix(colours.border, colours.faint, 0.35)
        if scene.shading.trusted[node]:
            shade = self._palette[scene.shades[node]]
            fill, edge = mix(fill, shade, strength), mix(edge, shade, 0.4)
        ring = colours.warning if node in scene.found else ""
        if selected or node in scene.lit:
            ring = ring or colours.accent
        if selected or node in scene.found:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(translucent(ring, 0.22))
            painter.drawRoundedRect(CARD.adjusted(-5, -5, 5, 5), _RADIUS + 5, _RADIUS + 5)
        painter.setPen(QPen(QColor(ring or edge), 2 if ring else 1))
        painter.setBrush(QColor(fill))
        painter.drawRoundedRect(CARD, _RADIUS, _RADIUS)

    def _lines(
        self, lines: tuple[str, ...], middle: float, pixels: int, bold: bool, asks: bool
    ) -> None:
        colour, step = self._colours.text if asks else self._colours.muted, pixels * 1.2
        first = middle - step * (len(lines) - 1) / 2 + pixels * 0.36
        for place, line in enumerate(lines):
            write(self._painter, _INNER.left(), first + step * place, line, colour, pixels, bold)

    def _value(self, node: int) -> None:
        scene = self._scene
        value = float(scene.shading.values[node])
        if not math.isfinite(value):
            return
        words, ink = wording.figure(scene.shading.measure, value), self._colours.faint
        width = width_of(words, _SMALL) + 14
        box = QRectF(_INNER.right() - width + 2, 45.5, width, 17)
        if scene.shading.trusted[node]:
            shade = self._palette[scene.shades[node]]
            self._pill(box, shade, shade)
            ink = text_on(shade)
        write(self._painter, box.left() + 7, 58, words, ink, _SMALL)

    def _errors(self, node: int) -> None:
        stats, colours = self._scene.stats, self._colours
        if stats is None:
            return
        trained, held = (colours.muted if ok[node] else colours.faint for ok in self._scene.solid)
        decimals = 2 if stats.train_score[ROOT] < 5 else 0 if stats.train_score[ROOT] > 50 else 1
        first = f"RMSE {text.number(stats.train_score[node], decimals)} train"
        second = f" · {text.number(stats.heldout_score[node], decimals)} held out"
        if not stats.heldout_users[node]:
            second = " · none held out"
        pixels = _SMALL - (width_of(first + second, _SMALL) > _INNER.width() + 4)
        x = write(self._painter, _INNER.left(), 76, first, trained, pixels)
        write(self._painter, x, 76, second, held, pixels)

    def _handle(self, node: int) -> None:
        colours, is_open = self._colours, self._scene.layout.is_open(node)
        words = "−" if is_open else f"+{self._scene.below[node]}"
        width = max(width_of(words, _SMALL) + 14, HANDLE.height())
        box = QRectF(-width / 2, HANDLE.top(), width, HANDLE.height())
        self._pill(box, colours.surface, mix(colours.border, colours.faint, 0.35))
        ink = colours.muted if is_open else colours.accent
        write(self._painter, -width_of(words, _SMALL) / 2, box.bottom() - 5, words, ink, _SMALL)

    def _pill(self, box: QRectF, fill: str, edge: str) -> None:
        self._painter.setPen(QColor(edge))
        self._painter.setBrush(QColor(fill))
        self._painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
