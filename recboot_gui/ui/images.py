"""Saving what is on screen as a picture. The file's suffix picks PNG or SVG."""

import math
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QIODevice, QPoint, QRect, QSaveFile, QSize
from PySide6.QtGui import QColor, QImage, QImageWriter, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView, QWidget

from recboot_gui.core.errors import DataError
from recboot_gui.ui import theme

FILTERS = "PNG image (*.png);;SVG drawing (*.svg)"  # for `dialogs.pick_save_path`

_PNG_SCALE = 2.0
# A drawing too large for these is scaled down: QPainter's coordinates end at 32,767.
_MOST_PIXELS = 100_000_000
_LONGEST_SIDE = 32_000


def save_widget(path: Path, widget: QWidget) -> None:
    """Save a widget at its present size."""
    items = [item for view in widget.findChildren(QGraphicsView) for item in view.items()]
    # Outside their export mode, pyqtgraph's symbols are small bitmaps.
    switches = [item.setExportMode for item in items if hasattr(item, "setExportMode")]

    def paint(painter: QPainter) -> None:
        QWidget.render(widget, painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)

    for switch in switches:
        switch(True, {"antialias": True})
    try:
        save_painting(path, widget.size(), paint)
    finally:
        for switch in switches:
            switch(False)


def save_painting(path: Path, size: QSize, paint: Callable[[QPainter], object]) -> None:
    """Save what `paint` draws within `size`, on the theme's surface; a PNG has twice the pixels.

    Raises DataError if the file cannot be written, and leaves an older file as it was.
    """
    write = {".png": _write_png, ".svg": _write_svg}.get(path.suffix.lower())
    if write is None:
        raise DataError(f"A picture's name must end in .png or .svg, which {path.name} does not.")
    file = QSaveFile(str(path))
    if file.open(QIODevice.OpenModeFlag.WriteOnly):
        write(file, size.expandedTo(QSize(1, 1)), paint)
        if file.commit():
            return
    raise DataError(f"Could not write {path}: {file.errorString()}.")


def _write_png(file: QSaveFile, size: QSize, paint: Callable[[QPainter], object]) -> None:
    width, height = size.width(), size.height()
    scale = min(
        _PNG_SCALE, math.sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height)
    )
    image = QImage(size * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(max(scale, 1.0))
    _paint_on(image, size, paint, min(scale, 1.0))
    if not QImageWriter(file, b"png").write(image):
        file.cancelWriting()


def _write_svg(file: QSaveFile, size: QSize, paint: Callable[[QPainter], object]) -> None:
    generator = QSvgGenerator()
    generator.setOutputDevice(file)
    generator.setSize(size)
    generator.setViewBox(QRect(QPoint(), size))
    # Fonts are sized in points, so they need the screen's resolution to keep their proportions.
    generator.setResolution(QImage(1, 1, QImage.Format.Format_RGB32).logicalDpiY())
    generator.setTitle("RecBoot")
    generator.setDescription("")
    _paint_on(generator, size, paint, 1.0)


def _paint_on(
    device: QPaintDevice, size: QSize, paint: Callable[[QPainter], object], scale: float
) -> None:
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.fillRect(QRect(QPoint(), size), QColor(theme.colours().surface))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint(painter)
