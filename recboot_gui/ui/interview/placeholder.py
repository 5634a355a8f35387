"""The placeholder artwork that a card shows when its item has no picture."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QLinearGradient
from PySide6.QtSvg import QSvgRenderer

from recboot_gui.kiosk.card_style import BACKDROP_OPACITY, CardStyle, outlines
from recboot_gui.ui.colours import translucent
from recboot_gui.ui.interview.canvas import MIDDLE, Canvas, inset
from recboot_gui.ui.interview.text_layout import TextStyle


def paint_placeholder(
    canvas: Canvas, box: QRectF, look: CardStyle, spot: QRectF, letters: str
) -> None:
    """Fill `box` with the style's gradient and backdrop, darkest at the bottom.

    The square `spot` gets the genre's motif or, if there is none, `letters`.
    """
    canvas.fillRect(box, QColor(look.bright))
    _fill(canvas, outlines()["backdrops"][look.backdrop], spot, look.glow, BACKDROP_OPACITY)
    shade = QLinearGradient(box.topLeft(), box.bottomLeft())
    shade.setColorAt(0.15, translucent(look.deep, 0))
    shade.setColorAt(0.95, translucent(look.deep, 0.95))
    canvas.fillRect(box, shade)
    if look.motif:
        _fill(canvas, outlines()["motifs"][look.motif], spot, look.glow, 1)
    elif letters:
        style = TextStyle(max(8, round(spot.height())), True, 7, look.serif)
        canvas.write(letters, inset(spot, -spot.height() * 0.2), style, look.glow, MIDDLE)


def _fill(canvas: Canvas, outline: str, spot: QRectF, colour: str, opacity: float) -> None:
    """Fill an SVG path, given on a 100 × 100 grid, scaled to `spot`."""
    QSvgRenderer(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"><path d="{outline}" '
        f'fill="{colour}" fill-opacity="{opacity}" fill-rule="evenodd"/></svg>'.encode()
    ).render(canvas, spot)
