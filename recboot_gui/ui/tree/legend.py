"""The colour scale under the drawing and at the top of exported pictures."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from recboot_gui.inspection.measures import FEWEST_RATINGS, FEWEST_USERS, OF_VISITORS
from recboot_gui.ui import text, theme
from recboot_gui.ui.tree import formatting
from recboot_gui.ui.tree.controls import PaintedWidget
from recboot_gui.ui.tree.primitives import draw_text, text_width
from recboot_gui.ui.tree.scene import Scene

_PIXELS = 12
_BASELINE = 16
_STEP = 3
_ROOM_FOR_WORDS = 260


def paint_legend(painter: QPainter, scene: Scene, x: float, right: float) -> None:
    """Draw the scale on one line from `x`. Notes that would pass `right` are left out."""
    colours, shading = theme.colours(), scene.shading
    ends = shading.low, shading.high
    low, high = (formatting.measure_value(shading.measure, end, scene.terms.metric) for end in ends)
    if right - x < _ROOM_FOR_WORDS:
        low, high = low.split()[-1], high.split()[-1]
    if right - x < text_width(low + high, _PIXELS) + 32:
        return
    x = draw_text(painter, x, _BASELINE, low, colours.muted, _PIXELS) + 7
    shades = scene.palette(colours)[:-1]
    step = min(max((right - x - 8 - text_width(high, _PIXELS)) / len(shades), 0.5), _STEP)
    for shade in shades:
        painter.fillRect(QRectF(round(x), 7, _STEP + 1, 10), QColor(shade))
        x += step
    x = draw_text(painter, x + 8, _BASELINE, high, colours.muted, _PIXELS)
    counted = "visitor" if shading.measure in OF_VISITORS else scene.terms.row
    notes = [
        (f"grey: too few {counted}s", colours.faint),
        ("width: share of users", colours.muted),
    ]
    for words, colour in notes:
        if x + 18 + text_width(words, _PIXELS) <= right:
            x = draw_text(painter, x + 18, _BASELINE, words, colour, _PIXELS)


def show_legend(widget: PaintedWidget, scene: Scene) -> None:
    """Fill `widget` with the legend of a scene, and explain the colours in its tooltip."""
    rows = text.count(FEWEST_RATINGS, scene.terms.row)
    grey = f"Grey figures rest on under {FEWEST_USERS} users or {rows}."
    if scene.shading.measure in OF_VISITORS:
        grey = f"A share of under {FEWEST_USERS} visitors is grey."
    widget.setToolTip(
        text.tooltip(f"{formatting.meaning(scene.shading.measure, scene.terms)}\n{grey}")
    )
    widget.paint_with(lambda painter, size: paint_legend(painter, scene, 0, size.width()))
