"""Saving what is on screen as a picture. The file's suffix picks PNG or SVG."""

import math
import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize
from PySide6.QtGui import QColor, QImage, QImageWriter, QPaintDevice, QPainter, QPicture
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView, QWidget

from recboot_gui.core.errors import DataError
from recboot_gui.storage.atomic import write_file
from recboot_gui.storage.xml_text import sanitize_xml
from recboot_gui.ui import theme

FILTERS = "PNG image (*.png);;SVG drawing (*.svg)"  # for `dialogs.pick_save_path`

_PNG_SCALE = 2.0
# A drawing too large for these is scaled down: QPainter's coordinates end at 32,767.
_MAX_PIXELS = 100_000_000
_MAX_SIDE = 32_000
# Qt escapes the quotes in text, so only a real attribute matches.
_FONT_FAMILY = re.compile(r'font-family="([^"]*)"')


def record_widget(widget: QWidget, picture: QPicture) -> None:
    """Record a widget's paint commands at its current size. Any thread can then save them."""
    items = [item for view in widget.findChildren(QGraphicsView) for item in view.items()]
    # Outside their export mode, pyqtgraph's symbols are small bitmaps.
    switches = [item.setExportMode for item in items if hasattr(item, "setExportMode")]
    for switch in switches:
        switch(True, {"antialias": True})
    try:
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            QWidget.render(widget, painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
    finally:
        for switch in switches:
            switch(False)
    picture.setBoundingRect(widget.rect())


def save_recording(path: Path, picture: QPicture) -> None:
    """Save what `record_widget` recorded, as PNG or SVG."""
    save_painting(path, picture.boundingRect().size(), picture.play)


def save_painting(path: Path, size: QSize, paint: Callable[[QPainter], object]) -> None:
    """Save what `paint` draws within `size`, on the theme's surface; a PNG has twice the pixels.

    Raises DataError if the file cannot be written, and leaves an older file as it was.
    """
    draw = {".png": _as_png, ".svg": _as_svg}.get(path.suffix.lower())
    if draw is None:
        raise DataError(f"A picture's name must end in .png or .svg, which {path.name} does not.")
    write_file(path, draw(size.expandedTo(QSize(1, 1)), paint))


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    if not QImageWriter(buffer, b"png").write(image):
        raise DataError("There is not enough memory for a picture of this size.")
    return bytes(buffer.data().data())


def _as_png(size: QSize, paint: Callable[[QPainter], object]) -> bytes:
    width, height = size.width(), size.height()
    scale = min(
        _PNG_SCALE, math.sqrt(_MAX_PIXELS / (width * height)), _MAX_SIDE / max(width, height)
    )
    image = QImage(size * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(max(scale, 1.0))
    _paint_on(image, size, paint, min(scale, 1.0))
    return png_bytes(image)


def _as_svg(size: QSize, paint: Callable[[QPainter], object]) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setSize(size)
    generator.setViewBox(QRect(QPoint(), size))
    # Fonts are sized in points, so they need the screen's resolution to keep their proportions.
    generator.setResolution(QImage(1, 1, QImage.Format.Format_RGB32).logicalDpiY())
    generator.setTitle("RecBoot")
    generator.setDescription("")
    _paint_on(generator, size, paint, 1.0)
    drawing = sanitize_xml(bytes(buffer.data().data()).decode(errors="replace"))
    return _FONT_FAMILY.sub(_with_fallback, drawing).encode()


def _with_fallback(attribute: re.Match[str]) -> str:
    """Add a generic sans-serif fallback to an SVG font-family attribute, and quote the name.

    A viewer that lacks the font would otherwise use a serif one, or none. Some font names are
    invalid in CSS unless they are quoted.
    """
    family = attribute[1].replace("'", "\\'")
    return f"font-family=\"'{family}', sans-serif\""


def _paint_on(
    device: QPaintDevice, size: QSize, paint: Callable[[QPainter], object], scale: float
) -> None:
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.fillRect(QRect(QPoint(), size), QColor(theme.colours().surface))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint(painter)
