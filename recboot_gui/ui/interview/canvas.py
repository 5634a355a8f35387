"""Painting and layout in logical units, so that one design serves every display size.

The interview view is at least 1500 × 800 units in landscape, or 860 × 1500 in portrait. A widget's
`unit` is the size of one unit in pixels. Layouts are made by slicing rectangles with `cut`,
`inset`, `centred` and `grid`.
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
    """A QPainter that is scaled to logical units, with `scale` pixels to a unit."""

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
        """Draw a rounded rectangle. An `edge` colour adds a border `line` wide, inside `box`."""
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
        """Draw plain text fitted to `box`, and return the rectangle that it took.

        `across` and `down` align it horizontally and vertically: START, MIDDLE or END.
        """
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
    """A widget that lays out its children and paints itself in logical units.

    Subclasses override `arrange` and `draw`, in place of a QLayout and `paintEvent`.
    """

    unit = 1.0

    @property
    def box(self) -> QRectF:
        """The widget's own rectangle, in units."""
        return QRectF(0, 0, self.width() / self.unit, self.height() / self.unit)

    def arrange(self) -> None:
        """Override: position the children with `place`."""

    def draw(self, canvas: Canvas) -> None:
        """Override: paint within `box`."""

    def place(self, child: QWidget, box: QRectF) -> None:
        """Move a child to `box`. A scaled child inherits the unit and arranges its own children."""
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
    """Lay text out as `Canvas.write` would, without drawing it."""
    return fit_text(words, round(max(box.width(), 1)), round(box.height()), style)


def inset(box: QRectF, across: float, down: float | None = None) -> QRectF:
    """Return `box` less a horizontal and a vertical margin. A negative margin enlarges it."""
    down = across if down is None else down
    return box.adjusted(across, down, -across, -down)


def centred(box: QRectF, width: float, height: float) -> QRectF:
    """Return a rectangle of this size with the same centre as `box`."""
    return inset(box, (box.width() - width) / 2, (box.height() - height) / 2)


def cut(box: QRectF, side: Side, size: float, gap: float = GAP) -> QRectF:
    """Slice a strip off one side of `box` and return it.

    `box` is changed in place: it loses the strip and a gap.
    """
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
    """Divide `box` into equal cells, and return them row by row."""
    across, down = (box.width() + gap) / max(columns, 1), (box.height() + gap) / max(rows, 1)
    return [
        QRectF(box.left() + column * across, box.top() + row * down, across - gap, down - gap)
        for row in range(rows)
        for column in range(columns)
    ]
