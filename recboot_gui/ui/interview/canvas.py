"""Drawing and layout in the stage's units, so that one design serves every display size.

The stage is at least 1500 × 800 units, or 860 × 1500 upright. A widget's `unit` is their size in
pixels.
"""

from collections.abc import Sequence
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPaintDevice, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from recboot_gui.ui.interview.text_layout import LEADING, TextBlock, TextStyle, fit_text

GAP = 14.0
RADIUS = 16.0
FRAME_MILLISECONDS = 16  # Between two frames of an animation.
START, MIDDLE, END = 0.0, 0.5, 1.0  # Where text sits in its box.

_CAPITAL_HEIGHT = 0.72

Side = Literal["top", "bottom", "left", "right"]


class Canvas(QPainter):
    def __init__(self, device: QPaintDevice, scale: float) -> None:
        super().__init__(device)
        hint = QPainter.RenderHint
        self.setRenderHints(hint.Antialiasing | hint.SmoothPixmapTransform)
        self.scale(scale, scale)

    def rounded_rect(
        self,
        box: QRectF,
        fill: str | QColor | None,
        edge: str = "",
        radius: float = RADIUS,
        line: float = 2,
    ) -> None:
        """Draw a rounded rectangle, with its edge inside `box`."""
        self.setBrush(QBrush() if fill is None else QBrush(QColor(fill)))
        self.setPen(QPen(QColor(edge), line) if edge else QPen(Qt.PenStyle.NoPen))
        self.drawRoundedRect(inset(box, line / 2 if edge else 0), radius, radius)

    def write(
        self,
        words: str,
        box: QRectF,
        style: TextStyle,
        colour: str | QColor,
        across: float = START,
        down: float = MIDDLE,
    ) -> QRectF:
        """Draw plain text fitted to `box`, and return the space it took."""
        block = measure(words, box, style)
        size = block.font.pixelSize()
        top = box.top() + down * (box.height() - block.height)
        self.setFont(block.font)
        self.setPen(QColor(colour))
        for index, (line, width) in enumerate(block.lines):
            baseline = top + size * (LEADING * (index + 0.5) + _CAPITAL_HEIGHT / 2)
            self.drawText(QPointF(box.left() + across * (box.width() - width), baseline), line)
        left = box.left() + across * (box.width() - block.width)
        return QRectF(left, top, block.width, block.height)


class ScaledWidget(QWidget):
    """A widget that arranges its children and draws itself in units."""

    unit = 1.0

    @property
    def box(self) -> QRectF:
        return QRectF(0, 0, self.width() / self.unit, self.height() / self.unit)

    def arrange(self) -> None:
        """Place the children."""

    def draw(self, canvas: Canvas) -> None:
        """Paint within `box`."""

    def place(self, child: QWidget, box: QRectF) -> None:
        child.setGeometry(QRectF(box.topLeft() * self.unit, box.size() * self.unit).toRect())
        if isinstance(child, ScaledWidget):
            child.unit = self.unit
            child.arrange()

    def place_grid(
        self, children: Sequence[QWidget], box: QRectF, columns: int, rows: int, gap: float = GAP
    ) -> None:
        """Place children in equal cells of `box`, row by row. The last cells may stay empty."""
        for child, cell in zip(children, grid(box, columns, rows, gap), strict=False):
            self.place(child, cell)

    def paintEvent(self, event: QPaintEvent) -> None:
        canvas = Canvas(self, self.unit)
        with canvas:
            self.draw(canvas)


def measure(words: str, box: QRectF, style: TextStyle) -> TextBlock:
    return fit_text(words, round(max(box.width(), 1)), round(box.height()), style)


def inset(box: QRectF, across: float, down: float | None = None) -> QRectF:
    down = across if down is None else down
    return box.adjusted(across, down, -across, -down)


def centred(box: QRectF, width: float, height: float) -> QRectF:
    return inset(box, (box.width() - width) / 2, (box.height() - height) / 2)


def cut(box: QRectF, side: Side, size: float, gap: float = GAP) -> QRectF:
    """Return a strip from one side of `box`, which shrinks by the strip and a gap."""
    strip = QRectF(box)
    if side == "top":
        strip.setHeight(size)
        box.setTop(strip.bottom() + gap)
    elif side == "bottom":
        strip.setTop(box.bottom() - size)
        box.setBottom(strip.top() - gap)
    elif side == "left":
        strip.setWidth(size)
        box.setLeft(strip.right() + gap)
    else:
        strip.setLeft(box.right() - size)
        box.setRight(strip.left() - gap)
    return strip


def grid(box: QRectF, columns: int, rows: int, gap: float = GAP) -> list[QRectF]:
    """Return equal cells, row by row."""
    across, down = (box.width() + gap) / max(columns, 1), (box.height() + gap) / max(rows, 1)
    return [
        QRectF(box.left() + column * across, box.top() + row * down, across - gap, down - gap)
        for row in range(rows)
        for column in range(columns)
    ]
