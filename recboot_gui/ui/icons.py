"""Line icons that take the theme's colours as they are painted, sharp at any size.

The names are the keys of resources/icons.toml; add a line there for a new one. An answer's icon
is named `answer.word`. A colour is "#rrggbb" or the name of a field of `Colours`, such as "like";
only a name follows a change of theme.
"""

import tomllib
from functools import cache, lru_cache

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from recboot_gui.system.paths import RESOURCES
from recboot_gui.ui import theme


def icon(name: str, colour: str = "text") -> QIcon:
    """Return an icon for a button, action or tab."""
    return QIcon(_Engine(name, colour))


def paint(painter: QPainter, name: str, box: QRect | QRectF, colour: str = "text") -> None:
    """Draw an icon in the middle of `box`, as vectors."""
    stroke = colour if colour.startswith("#") else getattr(theme.colours(), colour)
    _renderer(_outlines()[name], stroke).render(painter, QRectF(box))


@cache
def _outlines() -> dict[str, str]:
    return tomllib.loads((RESOURCES / "icons.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=256)
def _renderer(outline: str, stroke: str) -> QSvgRenderer:
    renderer = QSvgRenderer(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="{outline}" '
        f'fill="none" stroke="{stroke}" stroke-width="1.9" stroke-linecap="round" '
        'stroke-linejoin="round"/></svg>'.encode()
    )
    renderer.setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
    return renderer


class _Engine(QIconEngine):
    def __init__(self, name: str, colour: str) -> None:
        super().__init__()
        self._name, self._colour = name, colour

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        paint(painter, self._name, rect, "faint" if mode == QIcon.Mode.Disabled else self._colour)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _Engine(self._name, self._colour)
