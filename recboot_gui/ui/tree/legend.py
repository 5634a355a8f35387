"""What the colours mean."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from recboot_gui.inspection.measures import FEWEST_RATINGS, FEWEST_USERS
from recboot_gui.ui import text, theme
from recboot_gui.ui.tree import figures
from recboot_gui.ui.tree.controls import PaintedWidget
from recboot_gui.ui.tree.lettering import width_of, write
from recboot_gui.ui.tree.scene import Scene

_PIXELS = 12
_BASELINE = 16
_STEP = 3
_ROOM_FOR_WORDS = 260


def paint_legend(painter: QPainter, scene: Scene, x: float, right: float) -> None:
    """Draw one line from `x`, leaving out the closing notes that would pass `right`."""
    colours, shading = theme.colours(), scene.shading
    ends = shading.low, shading.high
    low, high = (figures.measured(shading.measure, end, scene.terms.yardstick) for end in ends)
    if right - x < _ROOM_FOR_WORDS:
        low, high = low.split()[-1], high.split()[-1]
    if right - x < width_of(low + high, _PIXELS) + 32:
        return
    x = write(painter, x, _BASELINE, low, colours.muted, _PIXELS) + 7
    shades = scene.palette(colours)[:-1]
    step = min(max((right - x - 8 - width_of(high, _PIXELS)) / len(shades), 0.5), _STEP)
    for shade in shades:
        painter.fillRect(QRectF(round(x), 7, _STEP + 1, 10), QColor(shade))
        x += step
    x = write(painter, x + 8, _BASELINE, high, colours.muted, _PIXELS)
    notes = [
        (f"grey: too few {scene.terms.row}s", colours.faint),
        ("width: share of users", colours.muted),
    ]
    for words, colour in notes:
        if x + 18 + width_of(words, _PIXELS) <= right:
            x = write(painter, x + 18, _BASELINE, words, colour, _PIXELS)


def show_legend(widget: PaintedWidget, scene: Scene) -> None:
    """Fill `widget` with the legend of a scene, and explain the colours in its tooltip."""
    rows = text.count(FEWEST_RATINGS, scene.terms.row)
    grey = f"Grey figures rest on under {FEWEST_USERS} users or {rows}."
    widget.setToolTip(
        text.tooltip(f"{figures.meaning(scene.shading.measure, scene.terms)}\n{grey}")
    )
    widget.paint_with(lambda painter, size: paint_legend(painter, scene, 0, size.width()))
