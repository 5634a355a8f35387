"""Text and rounded boxes drawn directly with a QPainter. Font sizes are in pixels."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QTextLayout, QTextOption

from recboot_gui.ui import theme

_NO_CONTROLS = dict.fromkeys(range(32), " ")  # Control characters are not valid in an SVG file.


@lru_cache
def font(pixels: int, bold: bool = False) -> QFont:
    """Return the theme's font without hinting, so that text scales evenly with the zoom."""
    result = theme.font(bold=bold)
    result.setPixelSize(pixels)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


@lru_cache(maxsize=4096)
def text_width(words: str, pixels: int, bold: bool = False) -> float:
    return QFontMetricsF(font(pixels, bold)).horizontalAdvance(words)


def draw_text(
    painter: QPainter, x: float, y: float, words: str, colour: str, pixels: int, bold: bool = False
) -> float:
    """Draw one line from its left end and baseline; return where it ends."""
    painter.setFont(font(pixels, bold))
    painter.setPen(QColor(colour))
    painter.drawText(QPointF(x, y), words.translate(_NO_CONTROLS))
    return x + text_width(words, pixels, bold)


def draw_box(
    painter: QPainter,
    box: QRectF,
    radius: float,
    fill: str | QColor,
    border: str = "",
    border_width: float = 1,
) -> None:
    """Draw a filled rectangle with rounded corners, and a border if a colour is given for one."""
    painter.setPen(QPen(QColor(border), border_width) if border else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(box, radius, radius)


def draw_slot(painter: QPainter, box: QRectF, words: str, pixels: int) -> None:
    """Draw an empty place of a page: a dashed outline around a few words."""
    colours = theme.colours()
    painter.setPen(QPen(QColor(colours.faint), 1, Qt.PenStyle.DashLine))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, 4, 4)
    words, y = elided(words, box.width() - 10, pixels), box.center().y() + 0.36 * pixels
    draw_text(painter, box.left() + 5, y, words, colours.muted, pixels)


@lru_cache(maxsize=8192)
def wrapped(words: str, width: float, pixels: int, bold: bool, most: int) -> tuple[str, ...]:
    """Break text into at most `most` lines. The last ends in "…" if the text was cut."""
    rest, lines = " ".join(words.split()), list[str]()
    while len(lines) < most - 1 and text_width(rest, pixels, bold) > width:
        layout = QTextLayout(rest, font(pixels, bold))
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        line = layout.createLine()
        line.setLineWidth(width)
        layout.endLayout()
        head = rest.encode("utf-16-le")[: 2 * line.textLength()].decode("utf-16-le")
        lines.append(head.rstrip())
        rest = rest[len(head) :]
    metrics = QFontMetricsF(font(pixels, bold))
    return (*lines, metrics.elidedText(rest, Qt.TextElideMode.ElideRight, width))


def elided(words: str, width: float, pixels: int, bold: bool = False) -> str:
    return wrapped(words, round(width), pixels, bold, 1)[0]
