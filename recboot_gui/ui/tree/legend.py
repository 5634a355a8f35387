"""What the colours mean."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from recboot_gui.inspection.measures import FEWEST_RATINGS, FEWEST_USERS, Measure
from recboot_gui.ui import text, theme
from recboot_gui.ui.tree import wording
from recboot_gui.ui.tree.cards import width_of, write
from recboot_gui.ui.tree.scene import Scene

HEIGHT = 24
MEANINGS = {
    Measure.CHANGE: "Held-out RMSE, less that of the parent's predictions for the same ratings. "
    "Below zero, the last answer helped.",
    Measure.HELDOUT: "Error on the held-out users who reach a node. It mostly says who they are.",
    Measure.TRAINING: "Error on the training users who reach a node.",
    Measure.GAP: "Held-out RMSE less training RMSE.",
    Measure.SHARE: "The share of all training users who reach a node.",
}

_PIXELS = 12
_BASELINE = 16
_STEP = 3
_ROOM_FOR_WORDS = 250


def paint_legend(painter: QPainter, scene: Scene, x: float, right: float) -> None:
    """Draw one line from `x`, leaving out the closing notes that would pass `right`."""
    colours, shading = theme.colours(), scene.shading
    low, high = (wording.figure(shading.measure, end) for end in (shading.low, shading.high))
    if shading.measure is Measure.CHANGE and right - x > _ROOM_FOR_WORDS:
        low, high = f"better {low}", f"{high} worse"
    x = write(painter, x, _BASELINE, low, colours.muted, _PIXELS) + 7
    shades = scene.palette(colours)[:-1]
    step = min(max((right - x - 8 - width_of(high, _PIXELS)) / len(shades), 0.5), _STEP)
    for shade in shades:
        painter.fillRect(QRectF(round(x), 7, _STEP + 1, 10), QColor(shade))
        x += step
    x = write(painter, x + 8, _BASELINE, high, colours.muted, _PIXELS)
    notes = [("grey: too few ratings", colours.faint), ("width: share of users", colours.muted)]
    for words, colour in notes:
        if x + 18 + width_of(words, _PIXELS) <= right:
            x = write(painter, x + 18, _BASELINE, words, colour, _PIXELS)


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(HEIGHT)
        self.setAccessibleName("Legend")
        self._scene: Scene | None = None

    def set_scene(self, scene: Scene) -> None:
        self._scene = scene
        grey = f"Grey figures rest on under {FEWEST_USERS} users or {FEWEST_RATINGS} ratings."
        self.setToolTip(text.tooltip(f"{MEANINGS[scene.shading.measure]}\n{grey}"))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._scene:
            with QPainter(self) as painter:
                paint_legend(painter, self._scene, 0, self.width())
