"""Paints a scene, on the screen and in exported pictures.

Only the nodes and edges that reach the painted area are drawn. There are three levels of detail, by
zoom: full cards, cards with titles only, and plain blocks.
"""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.inspection.layout import FIRST_TILE_ROW, Layout, is_group
from recboot_gui.ui import theme
from recboot_gui.ui.colours import mix, translucent
from recboot_gui.ui.tree import wording
from recboot_gui.ui.tree.cards import CardPainter, branch_colour
from recboot_gui.ui.tree.primitives import draw_text, elided, text_width
from recboot_gui.ui.tree.scene import Camera, Scene

FULL_DETAIL = 0.6  # From this zoom on, cards show everything.
HEADLINES = 0.33  # From this zoom on, cards show their titles. Below it they are blocks.

_WIDEST_EDGE = 22
_THINNEST_EDGE = 1.5
_SMALLEST_BLOCK = 3
_NAME_PIXELS = 12
_NAME_WIDTHS = (84, 200)
_NAMED_PITCH = 44  # Rows any closer have no room for names.


def paint_scene(
    painter: QPainter, scene: Scene, camera: Camera, surface: QRectF, selected: int | None = None
) -> None:
    """Paint the part of a scene that falls in `surface`."""
    layout, zoom = scene.layout, camera.zoom
    x, y = camera.points(layout)
    margin = scene.shape.width * zoom
    reach = surface.adjusted(-margin, -margin, margin, scene.shape.height * zoom)

    def touching(others: Ints) -> Ints:
        """Return the layout indices whose line to the index in `others` may cross the surface."""
        across = (np.maximum(x, x[others]) >= reach.left()) & (
            np.minimum(x, x[others]) <= reach.right()
        )
        return np.flatnonzero(
            scene.drawn & across & (y >= reach.top()) & (y[others] <= reach.bottom())
        )

    cards, edges = touching(np.arange(len(x))), touching(layout.parent_index)
    edges = edges[edges > 0]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if zoom < HEADLINES:
        _paint_blocks(painter, scene, zoom, (x, y), cards, edges, selected)
        if camera.pitch >= _NAMED_PITCH:
            _paint_names(painter, scene, (x, y), cards)
    else:
        for place in edges.tolist():
            _paint_edge(painter, scene, zoom, (x, y), place)
        drawer, base = CardPainter(painter, scene), painter.transform()
        for place in cards.tolist():
            node = int(layout.nodes[place])
            painter.translate(x[place], y[place])
            painter.scale(zoom, zoom)
            if zoom < FULL_DETAIL:
                drawer.headline(node, node == selected)
            else:
                if place and not layout.tiled:
                    drawer.branch(node)
                drawer.full(node, node == selected)
            painter.setTransform(base)
    painter.restore()


def _paint_edge(
    painter: QPainter, scene: Scene, zoom: float, points: tuple[Floats, Floats], place: int
) -> None:
    """Paint the edge into a node. Siblings' edges leave their parent side by side, each as wide as
    its share of the users.
    """
    (x, y), tree, colours = points, scene.tree, theme.colours()
    node, above = int(scene.layout.nodes[place]), scene.layout.parent_index[place]
    answer = tree.branch_into(node)
    users = tree.users[tree.children(tree.parent[node])].tolist()
    widths = [zoom * max(_THINNEST_EDGE, _WIDEST_EDGE * n / max(sum(users), 1)) for n in users]
    left = x[above] - sum(widths) / 2 + sum(widths[:answer]) + widths[answer] / 2
    shape, layout = scene.shape, scene.layout
    top = y[above] + shape.card(int(tree.parent[node])).height() * zoom
    curve = QPainterPath(QPointF(left, top))

    def bend(to_x: float, to_y: float) -> None:
        start = curve.currentPosition()
        middle, slack = (start.y() + to_y) / 2, 0 if layout.tiled else 8 * zoom
        curve.cubicTo(start.x(), middle + slack, to_x, middle - slack, to_x, to_y)

    if layout.rows[place] > FIRST_TILE_ROW and layout.tiled:  # Between two tiles of the first row.
        gap = x[place] - (layout.columns[place] % 1 == 0) * shape.column * zoom / 2
        bend(gap, y[1])
        curve.lineTo(gap, y[1] + shape.bottom * zoom)
    # The curve ends in a straight piece, which the branch's label covers.
    bend(x[place], y[place] - max(shape.label - 10, 0) * zoom)
    curve.lineTo(x[place], y[place])
    strength = 0.22 if len(scene.highlighted_path) > 1 else 0.42
    own = branch_colour(scene.terms.branch_into(tree, node), 0 if is_group(tree, node) else answer)
    colour = mix(colours.surface, own, strength * (1 + 0.3 * scene.shape.paged))
    pen = QPen(QColor(colour), widths[answer], c=Qt.PenCapStyle.FlatCap)
    if node in scene.highlighted_path:
        pen.setColor(colours.accent)
        pen.setWidthF(max(widths[answer], 3))
    painter.strokePath(curve, pen)


def _free_widths(layout: Layout, x: Floats) -> Floats:
    """Return each node's distance from its nearest neighbour in the row."""
    gaps = np.where(np.diff(layout.rows) == 0, np.diff(x), np.inf)
    free: Floats = np.minimum(np.append(gaps, np.inf), np.insert(gaps, 0, np.inf))
    return free


def _paint_names(
    painter: QPainter, scene: Scene, points: tuple[Floats, Floats], cards: Ints
) -> None:
    """When zoomed far out, write the titles above those blocks that have room for them."""
    (x, y), colours = points, theme.colours()
    least, most = _NAME_WIDTHS
    free, nodes = _free_widths(scene.layout, x), scene.layout.nodes
    for place in cards[free[cards] >= least / 2].tolist():
        if is_group(scene.tree, nodes[place]):  # Even a part of its name tells it from the others.
            name = scene.terms.step_into(scene.tree, nodes[place])
        elif free[place] < least or not (
            name := wording.asked(scene.tree, scene.terms, nodes[place])
        ):
            continue
        name = elided(name, min(free[place] - 10, most), _NAME_PIXELS)
        width = text_width(name, _NAME_PIXELS)
        box = QRectF(x[place] - width / 2 - 2, y[place] - 18, width + 4, 16)
        painter.fillRect(box, translucent(colours.surface, 0.8))
        draw_text(painter, box.left() + 2, box.bottom() - 4, name, colours.text, _NAME_PIXELS)


def _paint_blocks(
    painter: QPainter,
    scene: Scene,
    zoom: float,
    points: tuple[Floats, Floats],
    cards: Ints,
    edges: Ints,
    selected: int | None,
) -> None:
    """Paint the least detail: straight lines and coloured blocks. Of nodes that land on the same
    pixels, only the one with the most users is drawn.
    """
    (x, y), layout, colours = points, scene.layout, theme.colours()
    height = max(scene.shape.height * zoom, min((y[-1] - y[0]) / max(layout.height, 1) / 4, 12))
    # A block with no close neighbour in its row may be wider than its card would be.
    free = _free_widths(layout, x)
    widths = np.clip(
        free - 4, _SMALLEST_BLOCK, max(scene.shape.width * zoom - 3, 1.6 * height, _SMALLEST_BLOCK)
    )

    def distinct(places: Ints) -> Ints:
        places = places[np.argsort(-scene.tree.users[layout.nodes[places]], kind="stable")]
        spots = np.floor((x[places] - x[0]) / _SMALLEST_BLOCK) * 64 + layout.rows[places]
        return places[np.unique(spots, return_index=True)[1]]

    def draw_lines(places: Ints, colour: str, thickness: float) -> None:
        above = layout.parent_index[places]
        ends = np.column_stack((x[above], y[above] + height, x[places], y[places])).tolist()
        painter.setPen(QPen(QColor(colour), thickness))
        painter.drawLines([QLineF(*each) for each in ends])

    def draw_blocks(places: Ints, colour: str, margin: float = 0) -> None:
        across, ink = widths[places] + 2 * margin, QColor(colour)
        boxes = np.column_stack((x[places] - across / 2, y[places] - margin, across))
        for left, top, width in boxes.tolist():
            painter.fillRect(QRectF(left, top, width, height + 2 * margin), ink)

    edges = distinct(edges)
    tree, ends = scene.tree, layout.nodes[edges]
    lone = (tree.pages_above[ends] > 0) & (not scene.shape.paged)
    answers = np.where(lone, ends - tree.first_child[tree.parent[ends]], Answer.UNKNOWN)
    for answer in Answer:
        own, colour = edges[answers == answer], colours.answer(answer)
        draw_lines(own, mix(colours.surface, colour, 0.5), 1)
    lit = np.flatnonzero(np.isin(layout.nodes, list(scene.highlighted_path)))
    draw_lines(lit[lit > 0], colours.accent, 2.5)

    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    blocks = distinct(cards)
    draw_blocks(
        blocks[widths[blocks] > _SMALLEST_BLOCK], mix(colours.border, colours.faint, 0.5), 1
    )
    shades = scene.palette_indices[layout.nodes[blocks]]
    for shade in np.unique(shades).tolist():
        draw_blocks(blocks[shades == shade], scene.palette(colours)[shade])
    chosen = [*scene.highlighted_path, *([] if selected is None else [selected])]
    for nodes, colour in ((list(scene.flagged), colours.warning), (chosen, colours.accent)):
        draw_blocks(cards[np.isin(layout.nodes[cards], nodes)], colour, 1)
