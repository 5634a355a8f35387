"""A tree as an SVG or PNG picture, with every card in full."""

from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.inspection.layout import Layout, lay_out
from recboot_gui.inspection.measures import measures_of, shade
from recboot_gui.inspection.naming import Terms
from recboot_gui.interview.model import Model
from recboot_gui.training.anonymity import anonymised
from recboot_gui.ui import icons, images, theme
from recboot_gui.ui.tree import formatting, legend, wording
from recboot_gui.ui.tree.cards import mark_colour
from recboot_gui.ui.tree.painting import paint_scene
from recboot_gui.ui.tree.primitives import draw_text, text_width
from recboot_gui.ui.tree.scene import Camera, CardGeometry, Scene, edit_marks

_MARGIN = 24
_HEADER = 84
_NARROWEST = 980
# A PNG any larger would be scaled down until its text could not be read.
_WIDEST_PNG = 32_000
_MOST_PNG_PIXELS = 100_000_000


def save_tree_picture(model: Model, index: int, path: Path, depth: int | None = None) -> None:
    """Draw tree number `index` down to `depth`. None means all of it, or what a PNG can hold."""
    model = anonymised(model)
    tree, stats = model.trees[index], model.stats[index]
    depths = range(int(tree.depth[-1]), -1, -1) if depth is None else [depth]
    for each in depths:
        layout = lay_out(tree, tree.depth < each)
        if _legible(layout, path):
            break
    shading = shade(measures_of(stats)[0], tree, stats, model.metric)
    marks = edit_marks(tree, model.edits, index)
    save_scene(Scene(layout, Terms.of(model), stats, shading, marks), path)


def save_scene(scene: Scene, path: Path, monitor: Monitor = SILENT) -> None:
    """Save a scene with a heading and legend. It touches no widget, so a job can run it: a large
    picture takes seconds.
    """
    layout = scene.layout
    if not _legible(layout, path):
        raise DataError("So many nodes would be unreadable in a PNG. Show fewer, or save an SVG.")
    heading = scene.terms.who(scene.tree.route(int(layout.nodes[0])))
    size = _size(layout).expandedTo(QSize(round(text_width(heading, 14, True)) + 2 * _MARGIN, 0))
    surface = QRectF(QPointF(), size.toSizeF())
    camera = Camera.fitting(layout, surface.adjusted(0, _MARGIN + _HEADER, 0, -_MARGIN), 1)

    def paint(painter: QPainter) -> None:
        paint_scene(painter, scene, camera, surface)
        ink = theme.colours().text
        draw_text(painter, _MARGIN, _MARGIN + 10, heading, ink, 14, True)
        painter.translate(0, _MARGIN + 18)
        x = draw_text(
            painter,
            _MARGIN,
            16,
            f"{formatting.measure_name(scene.shading.measure, scene.terms)}:",
            ink,
            12,
        )
        legend.paint_legend(painter, scene, x + 10, size.width())
        _paint_key(painter, scene)
        monitor.check()

    images.save_painting(path, size, paint)


def _paint_key(painter: QPainter, scene: Scene) -> None:
    """Explain the badges that appear on the visible nodes."""
    colours, x = theme.colours(), float(_MARGIN)
    used = {name for node, own in scene.marks.items() if scene.layout.shows(node) for name in own}
    for name in filter(used.__contains__, wording.MARKS):
        icons.paint(painter, name, QRectF(x, 27, 13, 13), mark_colour(name))
        x = draw_text(painter, x + 18, 38, wording.MARKS[name], colours.muted, 12) + 16


def _size(layout: Layout) -> QSize:
    size = CardGeometry.of(layout).full_size(layout.width, layout.height).toSize()
    return QSize(max(size.width() + 2 * _MARGIN, _NARROWEST), size.height() + 2 * _MARGIN + _HEADER)


def _legible(layout: Layout, path: Path) -> bool:
    """Whether the picture can be saved at a readable scale. An SVG always can."""
    size = _size(layout)
    fits = size.width() <= _WIDEST_PNG and size.width() * size.height() <= _MOST_PNG_PIXELS
    return fits or path.suffix.lower() != ".png"
