"""Drawing on the stage, in logical units: plain text that fits its box, and rounded shapes."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from recboot_gui.ui import theme

LEFT, CENTRE, RIGHT = (
    Qt.AlignmentFlag.AlignVCenter | side
    for side in (
        Qt.AlignmentFlag.AlignLeft,
        Qt.AlignmentFlag.AlignHCenter,
        Qt.AlignmentFlag.AlignRight,
    )
)

_SHRINK = 0.8  # Words shrink to this share of their size before they are cut.
_LINE = 1.2  # In sizes of the font.


class Pen:
    def __init__(self, painter: QPainter) -> None:
        self.painter, self.colours = painter, theme.colours()

    def fill(self, box: QRectF, colour: str | QColor, radius: float = 14) -> None:
        radius = min(radius, box.height() / 2, box.width() / 2)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))
        self.painter.drawRoundedRect(box, radius, radius)

    def write(
        self,
        box: QRectF,
        words: str,
        size: int,
        colour: str,
        align: Qt.AlignmentFlag = LEFT,
        bold: bool = False,
        shrink: bool = True,
    ) -> None:
        """Write one line."""
        if shrink and (wanted := width_of(words, size, bold)) > box.width():
            size = int(size * max(box.width() / wanted, _SHRINK))
        font = _font(size, bold)
        shown = QFontMetricsF(font).elidedText(words, Qt.TextElideMode.ElideRight, box.width() + 1)
        self.painter.setFont(font)
        self.painter.setPen(QColor(colour))
        self.painter.drawText(box, align | Qt.TextFlag.TextDontClip, shown)

    def wrap(self, box: QRectF, words: str, size: int, colour: str, bold: bool = False) -> None:
        """Write centred lines. The last one that the box has room for takes what is left."""
        height, lines = size * _LINE, [""]
        for word in words.split():
            longer = f"{lines[-1]} {word}".strip()
            full = lines[-1] and width_of(longer, size, bold) > box.width()
            if full and (len(lines) + 1) * height <= box.height():
                lines.append(word)
            else:
                lines[-1] = longer
        top = box.center().y() - height * len(lines) / 2
        for place, line in enumerate(lines):
            own = QRectF(box.left(), top + place * height, box.width(), height)
            self.write(own, line, size, colour, CENTRE, bold)


def width_of(words: str, size: int, bold: bool = False) -> float:
    return QFontMetricsF(_font(size, bold)).horizontalAdvance(words)


def _font(size: int, bold: bool) -> QFont:
    font = theme.font(bold=bold)
    font.setPixelSize(size)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # It is drawn scaled.
    return font
