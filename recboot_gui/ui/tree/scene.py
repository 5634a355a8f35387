"""The data that the tree's painters read: card sizes, the scene, and the camera.

Sizes are pixels at a zoom of 1. Columns and rows are the units of a `Layout`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.inspection.contrast import TreeDiff
from recboot_gui.inspection.layout import Layout, descendants, nearest, spans
from recboot_gui.inspection.measures import Shading, enough_heldout, enough_training
from recboot_gui.inspection.naming import Terms
from recboot_gui.interview.node_stats import NodeStats
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.tree import NO_QUESTION, ROOT, Tree
from recboot_gui.ui.colours import Colours

LINE = 17  # The line height of a page's titles.
TILE_HEAD = 28  # Room at the top of a tile, for the name of its group.
EDIT_ICONS = {
    Action.ASK: "edit",
    Action.PRUNE: "prune",
    Action.GROW: "grow",
    Action.PIN: "pin",
    Action.BAN: "ban",
}

_SHADES = 32
_OVERVIEW_ROW_PITCH = 96
_LONGEST_LIST = 8
_TILE_LINES = 5
_OPENING_HEIGHT = 74  # Above tiles.


@dataclass(frozen=True)
class CardGeometry:
    """The sizes of one tree's cards. A node's position is the middle of its card's top edge."""

    width: int = 200
    height: int = 88
    label: int = 34  # Room above a card, for the name of the branch into it.
    lists: int = 0  # The columns in which a page's titles are set; 0 for single titles.
    lines: int = 0  # The lines in each of those columns.
    tiled: bool = False  # Cards are narrow, and have their branch's name inside.

    @classmethod
    def of(cls, layout: Layout) -> "CardGeometry":
        size = page_size(layout.tree)
        if layout.tiled:
            lines = min(max(size, 3), _TILE_LINES)
            return cls(170, 56 + TILE_HEAD + LINE * lines, 0, 1, lines, True)
        if size == 1:
            return cls()
        lists = 1 + (size > _LONGEST_LIST)
        lines = max(-(-size // lists), 3)
        return cls(200 + 40 * lists, 60 + LINE * lines, 47, lists, lines)

    @property
    def paged(self) -> bool:
        return self.lists > 0

    def card(self, node: int) -> QRectF:
        height = _OPENING_HEIGHT if self.tiled and node == ROOT else self.height
        return QRectF(-self.width / 2, 0, self.width, height)

    def handle(self, node: int) -> QRectF:
        """Return the button under a card that expands and collapses the node."""
        return QRectF(-25, self.card(node).bottom() - 7, 50, 18)

    @property
    def bottom(self) -> int:
        """Where the handle of a card of full height ends."""
        return self.height + 11

    @property
    def column(self) -> int:
        return self.width + 14

    @property
    def row(self) -> int:
        return self.height + self.label + (42 if self.tiled else 46)

    def full_size(self, columns: float, rows: float) -> QSizeF:
        return QSizeF(columns * self.column + self.width, rows * self.row + self.bottom)

    def zoom_to_fit(self, columns: float, rows: float, room: QSizeF) -> float:
        size = self.full_size(columns, rows)
        return min(max(room.width(), 1) / size.width(), max(room.height(), 1) / size.height())


def page_size(tree: Tree) -> int:
    """Return the most places, slots included, that any node has. It is at least 1."""
    return int(((tree.items != NO_QUESTION).sum(axis=1) + tree.slots).max(initial=1))


@dataclass(frozen=True, eq=False)
class Scene:
    """Everything needed to paint a tree. It is immutable, so a job may export it."""

    layout: Layout
    terms: Terms
    stats: NodeStats | None  # None while the tree is still growing.
    shading: Shading
    marks: Mapping[int, Sequence[str]] = field(default_factory=dict)  # Icon names by node.
    search_items: frozenset[int] = frozenset()  # Items that match the search.
    highlighted_path: frozenset[int] = frozenset()  # The nodes on the highlighted person's path.
    answers: Mapping[int, Answer] = field(default_factory=dict)  # That person's answers.
    diff: TreeDiff | None = None
    search_groups: frozenset[int] = frozenset()  # Branches of the opening that match the search.

    @property
    def tree(self) -> Tree:
        return self.layout.tree

    @cached_property
    def shape(self) -> CardGeometry:
        return CardGeometry.of(self.layout)

    @cached_property
    def drawn(self) -> Bools:
        """Whether each entry of the layout is painted. On a log, a single title's dislike branch is
        not, because nobody can take it.
        """
        tree, nodes = self.tree, self.layout.nodes
        branches = nodes - tree.first_child[tree.parent[nodes]]
        possible = self.terms.graded or self.shape.paged
        drawn: Bools = possible | (tree.pages_above[nodes] == 0) | (branches != Answer.DISLIKE)
        return drawn

    @cached_property
    def spans(self) -> tuple[Floats, Floats]:
        return spans(self.tree)

    @cached_property
    def found(self) -> frozenset[int]:
        """The nodes that match the search, by an item that they ask or by their group's name."""
        asking = np.isin(self.tree.items, list(self.search_items)).any(axis=1)
        return self.search_groups.union(np.flatnonzero(asking).tolist())

    @cached_property
    def flagged(self) -> frozenset[int]:
        """The nodes with a warning ring: search matches, and those that differ from the model being
        compared.
        """
        return self.found.union(np.flatnonzero(self.diff.changed).tolist() if self.diff else ())

    @cached_property
    def below(self) -> Ints:
        """The number of descendants of each node."""
        return descendants(self.tree)

    @cached_property
    def palette_indices(self) -> Ints:
        """Each node's index into `palette`."""
        steps = np.rint(self.shading.positions * _SHADES).astype(np.int64)
        return np.where(self.shading.trusted, steps, -1)

    @cached_property
    def reliable(self) -> tuple[Bools, Bools]:
        """For each node, whether its training and its held-out score rest on enough ratings."""
        trained = enough_training(self.tree)
        return trained, enough_heldout(self.stats) if self.stats else trained

    def palette(self, colours: Colours) -> list[str]:
        """Return the colour scale, followed by the grey for nodes with too little data."""
        return _palette(colours, self.shading.signed)


@cache
def _palette(colours: Colours, signed: bool) -> list[str]:
    along = colours.diverging if signed else colours.sequential
    return [*(along(step / _SHADES) for step in range(_SHADES + 1)), colours.border]


def edit_marks(tree: Tree, edits: Sequence[Edit], index: int) -> dict[int, list[str]]:
    """Return the badges' icon names by node, for the edits of tree number `index`."""
    marks: dict[int, list[str]] = {}
    for edit in edits:
        if edit.tree == index and edit.action.has_node:
            marks.setdefault(nearest(tree, edit.path), []).append(EDIT_ICONS[edit.action])
    if any(edit.action is Action.BAN for edit in edits):  # Bans have no node of their own.
        marks.setdefault(ROOT, []).append(EDIT_ICONS[Action.BAN])
    return marks


@dataclass(frozen=True)
class Camera:
    """Maps a layout's columns and rows to pixels.

    The distance between rows, `pitch`, stops shrinking with the zoom at some point, so that a very
    wide tree does not flatten to a line.
    """

    shape: CardGeometry = field(default_factory=CardGeometry)
    zoom: float = 1.0
    pitch: float = 1.0
    x: float = 0.0  # The pixel position of column 0.
    y: float = 0.0  # The pixel position of row 0.

    @classmethod
    def at(cls, zoom: float, layout: Layout, room: QSizeF) -> "Camera":
        far = min(_OVERVIEW_ROW_PITCH, room.height() / (layout.height + 0.6))
        shape = CardGeometry.of(layout)
        return cls(shape, zoom, max(shape.row * zoom, far))

    @classmethod
    def fitting(cls, layout: Layout, room: QRectF, largest: float) -> "Camera":
        zoom = min(zoom_to_fit(layout, room.size()), largest)
        camera = cls.at(zoom, layout, room.size())
        middle = camera.box(0, layout.width, 0, layout.height).center()
        return camera.moved(room.center() - middle)

    @property
    def across(self) -> float:
        """The distance between columns, in pixels."""
        return self.shape.column * self.zoom

    def moved(self, by: QPointF) -> "Camera":
        return Camera(self.shape, self.zoom, self.pitch, self.x + by.x(), self.y + by.y())

    def filling(self, layout: Layout, room: QRectF) -> "Camera":
        """Return a camera panned so that no side of `room` is empty while the drawing is cut off at
        the opposite side.
        """
        whole = self.box(0, layout.width, 0, layout.height)
        across = _slide(room.left() - whole.left(), room.right() - whole.right())
        down = _slide(room.top() - whole.top(), room.bottom() - whole.bottom())
        return self.moved(QPointF(across, down))

    def points(self, layout: Layout) -> tuple[Floats, Floats]:
        return self.x + layout.columns * self.across, self.y + layout.rows * self.pitch

    def grid_position(self, point: QPointF) -> tuple[float, float]:
        """Return the column and row at a point of the surface."""
        return (point.x() - self.x) / self.across, (point.y() - self.y) / self.pitch

    def point(self, column: float, row: float) -> QPointF:
        return QPointF(self.x + column * self.across, self.y + row * self.pitch)

    def box(self, left: float, right: float, top: float, bottom: float) -> QRectF:
        """Return what the cards in a range of columns and rows cover."""
        half, height = self.shape.width / 2 * self.zoom, self.shape.bottom * self.zoom
        corners = QRectF(self.point(left, top), self.point(right, bottom))
        return corners.adjusted(-half, 0, half, height)


def _slide(to_start: float, to_end: float) -> float:
    """Return the shift along one axis, given those that would align the start or the end. A drawing
    that fits is centred, and a larger one is moved just enough to leave no gap.
    """
    if to_start <= to_end:
        return (to_start + to_end) / 2
    return min(max(to_end, 0), to_start)


def zoom_to_fit(layout: Layout, room: QSizeF) -> float:
    return CardGeometry.of(layout).zoom_to_fit(layout.width, layout.height, room)
