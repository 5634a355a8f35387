"""The controller of the canvas: which nodes are expanded, and their colours and marks."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal

from recboot_gui.core.arrays import Bools
from recboot_gui.inspection.contrast import TreeDiff
from recboot_gui.inspection.layout import (
    Layout,
    expand_to_fit,
    lay_out,
    nearest,
    transfer_flags,
)
from recboot_gui.inspection.measures import (
    OF_VISITORS,
    Measure,
    measures_of,
    shade,
    shade_by_visitors,
)
from recboot_gui.inspection.naming import Terms
from recboot_gui.interview.model import Model
from recboot_gui.questions.evidence import Evidence
from recboot_gui.training.train import PartialTree
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui.tree.canvas import READABLE, Canvas
from recboot_gui.ui.tree.scene import Camera, Scene, edit_marks, page_size, zoom_to_fit
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.tree.visitors import Visitors


class _View(NamedTuple):
    """What the drawing showed before it began to follow someone's path."""

    expanded: Bools
    top: int
    node: int
    camera: Camera
    fitted: bool


class Navigator(QObject):
    """Builds the canvas's `Scene` from the selection, and acts on the canvas's clicks and keys.

    While a model is being trained, it shows the partial tree instead and ignores input.
    """

    changed = Signal()  # The canvas has another scene.

    def __init__(self, selection: Selection, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._selection, self._canvas = selection, canvas
        self.measure = Measure.CHANGE  # As chosen. A tree without it uses its first measure.
        self.depth: int | None = None  # None unfolds whatever fits.
        self.top = ROOT  # The root of the subtree that is shown.
        self.partial_tree: PartialTree | None = None
        self.visitors = Visitors(selection)
        self._model: Model | None = None
        self._index = 0
        self._expanded: Bools = np.zeros(0, dtype=bool)
        self._expanded_by_user = False
        self._before_path: _View | None = None
        self._search_items: frozenset[int] = frozenset()
        self._search_groups: frozenset[int] = frozenset()
        self._problem_nodes: frozenset[int] = frozenset()
        self._diff: TreeDiff | None = None
        self._evidence: Evidence | None = None

        selection.tree_changed.connect(self._follow_tree)
        selection.jumped.connect(self._go_to_node)
        selection.workspace.growing.connect(self._show_growth)
        selection.workspace.kiosk_changed.connect(self._restyle)
        self.visitors.changed.connect(self._restyle)
        canvas.clicked.connect(self._select)
        canvas.toggled.connect(self.toggle)
        canvas.key_pressed.connect(self._press)
        canvas.resized.connect(self._follow_size)
        self._follow_tree()

    @property
    def _ready(self) -> bool:
        """Whether a finished tree is shown, rather than none or one still being trained."""
        return self._model is not None and self.partial_tree is None

    def colour_by(self, measure: Measure) -> None:
        self.measure = measure
        self.visitors.want(measure in OF_VISITORS)
        self._restyle()

    def mark_search_matches(self, items: Iterable[int], groups: Iterable[int] = ()) -> None:
        self._search_items, self._search_groups = frozenset(items), frozenset(groups)
        self._restyle()

    def mark_problems(self, nodes: Iterable[int]) -> None:
        self._problem_nodes = frozenset(nodes)
        self._restyle()

    def mark_diff(self, diff: TreeDiff | None) -> None:
        if diff is not self._diff:
            self._diff = diff
            self._restyle()

    def highlight_path(self, evidence: Evidence | None, follow: bool = True) -> None:
        """Highlight the path that these answers take and, with `follow`, go to its end.

        Otherwise, or with None, the drawing goes back to how it was before following, unless the
        user has since chosen another node.
        """
        at_end = self._ready and self._path()[-1:] == [self._selection.node]
        self._evidence, before, canvas = evidence, self._before_path, self._canvas
        if self._ready and follow and (path := self._path()):
            self._before_path = before = before or _View(
                self._expanded, self.top, self._selection.node, canvas.camera, canvas.fitted
            )
            # Earlier paths are folded again, or a day's visitors would unfold the whole tree.
            self._expanded, self.top = before.expanded.copy(), ROOT
            self._expanded[path[:-1]] = True
            self._lay_out()
            self._selection.select(path[-1])
            self._frame(path[-2:] if canvas.camera.shape.paged else path[-3:])
            canvas.fitted = False  # Or a resize would fold the path away.
            return
        self._before_path = None
        if before and at_end:
            self._expanded, self.top = before.expanded, before.top
            self._lay_out()
            self._selection.select(before.node)
            canvas.fitted = before.fitted
            canvas.settle(before.camera)
        else:
            self._restyle()

    def unfold(self, depth: int | None) -> None:
        """Expand this many levels below the top node or, with None, as many nodes as fit."""
        self.depth, self._expanded_by_user = depth, False
        if self._ready:
            self._unfold_to_depth()
            self._select_visible_ancestor()

    def focus_on(self, node: int) -> None:
        """Show only the subtree under a node."""
        self.top = node
        self.unfold(self.depth)

    def toggle(self, node: int) -> None:
        """Expand a collapsed node, or collapse an expanded one."""
        if not self._ready or self._selection.tree.is_leaf(node):
            return
        self._expanded[node] ^= True
        self._expanded_by_user, self._before_path = True, None
        self._lay_out(anchor=node)
        if self._expanded[node]:
            for each in (*self._selection.tree.children(node), node):
                self._canvas.keep_in_view(each)
        self._select_visible_ancestor()

    def _follow_tree(self) -> None:
        old, old_index, new = self._model, self._index, self._selection.model
        self._model, self._index = new, self._selection.index
        self._search_items = self._search_groups = self._problem_nodes = frozenset()
        self._before_path = self._diff = None
        if not new:
            self.top = ROOT
            self._canvas.set_scene(None)
            return
        # An edited model shares `series` with its original. After an edit, the view is kept.
        edited = old and old.series is new.series and old.settings == new.settings
        if old and edited and old_index == self._index:
            was, tree = old.trees[old_index], self._selection.tree
            self._expanded = transfer_flags(self._expanded, was, tree)
            self.top = nearest(tree, was.path(self.top))
            self._lay_out()
            self._canvas.settle()
        else:
            self.top = ROOT
            self.unfold(self.depth)

    def _follow_size(self) -> None:
        refitted = self._canvas.fitted and not self._canvas.keeps_scale
        if self._ready and refitted and self.depth is None and not self._expanded_by_user:
            self._unfold_to_depth()
            if self._unfold_to(self._selection.node):
                self._go_to_node()

    def _show_growth(self, partial_tree: PartialTree | None) -> None:
        was_growing, self.partial_tree = self.partial_tree is not None, partial_tree
        if partial_tree:
            tree = partial_tree.tree
            layout = lay_out(tree, np.ones(len(tree), dtype=bool))
            workspace, catalogue = self._selection.workspace, partial_tree.catalogue
            graded = not workspace.project or workspace.project.ratings.graded
            terms = Terms(catalogue, workspace.kiosk.nouns(catalogue), graded, page_size(tree) > 1)
            shading = shade(Measure.SHARE, tree, None, terms.metric)
            self._show(Scene(layout, terms, None, shading))
            self._canvas.fit()
        elif was_growing:
            self.unfold(self.depth)
            self.changed.emit()

    def _select(self, node: int) -> None:
        if self._ready:
            self._selection.select(node)

    def _select_visible_ancestor(self) -> None:
        """If the selected node has been hidden, select its nearest visible ancestor."""
        assert self._canvas.scene
        lineage = self._selection.tree.lineage(self._selection.node)
        self._selection.select(
            max(filter(self._canvas.scene.layout.shows, lineage), default=self.top)
        )

    def _go_to_node(self) -> None:
        if not self._ready:
            return
        tree, node = self._selection.tree, self._selection.node
        self._unfold_to(tree.children(node)[0] if tree.children(node) else node)
        # With a page's tall cards, three rows would be too small to read: leave out the parent.
        tall = page_size(tree) > 1 and not tree.is_leaf(node)
        above = [] if node == self.top or tall else [int(tree.parent[node])]
        self._frame([*above, *tree.children(node), node])

    def _frame(self, nodes: Sequence[int]) -> None:
        """Bring nodes into view. Tiles are made to be seen all together, as far as they fit."""
        scene = self._canvas.scene
        tiles = scene.layout.nodes.tolist() if scene and scene.layout.tiled else []
        self._canvas.frame([*tiles, *nodes])

    def _press(self, key: Qt.Key) -> None:
        if not self._ready or not self._canvas.scene:
            return
        tree, node, layout = self._selection.tree, self._selection.node, self._canvas.scene.layout
        if key == Qt.Key.Key_Space:
            self.toggle(node)
        elif key == Qt.Key.Key_Escape:
            self.highlight_path(None)
        elif key == Qt.Key.Key_Home:
            node = self.top
        elif key == Qt.Key.Key_Up:
            node = node if node == self.top else int(tree.parent[node])
        elif key == Qt.Key.Key_Down:
            node = max(tree.children(node), key=tree.users.__getitem__, default=node)
        else:
            drawn = self._canvas.scene.drawn | (layout.nodes == node)
            peers = layout.nodes[drawn & (tree.depth[layout.nodes] == tree.depth[node])].tolist()
            place = peers.index(node) + (1 if key == Qt.Key.Key_Right else -1)
            node = peers[min(max(place, 0), len(peers) - 1)]
        self._unfold_to(node)
        self._selection.select(node)
        self._canvas.keep_in_view(node)

    def _unfold_to_depth(self) -> None:
        self._before_path = None
        tree, room = self._selection.tree, self._canvas.room.size()

        def fits(layout: Layout) -> bool:
            return zoom_to_fit(layout, room) >= READABLE

        if self.depth is None:
            self._expanded = expand_to_fit(tree, self.top, fits)
        else:
            self._expanded = tree.depth < tree.depth[self.top] + self.depth
        self._lay_out()
        self._canvas.fit()

    def _unfold_to(self, node: int) -> bool:
        """Expand a node's ancestors, leaving the focused subtree if need be. Return whether the
        node was hidden.
        """
        assert self._canvas.scene
        layout = self._canvas.scene.layout
        if layout.shows(node):
            return False
        lineage = self._selection.tree.lineage(node)
        if self.top not in lineage:
            self._expanded[self._selection.tree.lineage(self.top)] = True
            self.top = ROOT
        self._expanded[lineage[:-1]] = self._expanded_by_user = True
        self._lay_out(anchor=max(filter(layout.shows, lineage), default=int(layout.nodes[0])))
        return True

    def _path(self) -> list[int]:
        """Return the nodes on the highlighted person's path, from the root down."""
        model, evidence = self._model, self._evidence
        if not (model and evidence):
            return []
        tree = model.trees[self._index]
        if not (evidence.choices or evidence.answers):  # They may not have left the opening yet.
            return [ROOT]
        return tree.lineage(tree.walk(evidence))

    def _lay_out(self, anchor: int | None = None) -> None:
        """Lay out the expanded nodes again, keeping `anchor` at its place on the screen."""
        if not self._ready:
            return
        canvas, tree = self._canvas, self._selection.tree
        shape, before = canvas.camera.shape, None if anchor is None else canvas.card(anchor)
        self._show(self._scene(lay_out(tree, self._expanded, self.top)))
        if anchor is None or before is None:
            return
        if canvas.camera.shape == shape:
            canvas.pan(before.center() - canvas.card(anchor).center())
        else:  # Between tiles and full cards everything moves, so there is no place to keep.
            self._frame([*filter(self._shows, tree.children(anchor)), anchor])

    def _shows(self, node: int) -> bool:
        return self._canvas.scene is not None and self._canvas.scene.layout.shows(node)

    def _restyle(self) -> None:
        """Rebuild the scene with the present colours and marks, keeping its layout."""
        if self._ready and self._canvas.scene:
            self._show(self._scene(self._canvas.scene.layout))

    def _scene(self, layout: Layout) -> Scene:
        assert self._model
        stats = self._model.stats[self._index]
        offered = measures_of(stats, self.visitors.available)
        measure, terms = (
            self.measure if self.measure in offered else offered[0],
            self._selection.terms,
        )
        if measure in OF_VISITORS:
            shading = shade_by_visitors(measure, layout.tree, self.visitors.of(self._model))
        else:
            shading = shade(measure, layout.tree, stats, terms.metric)
        marks = edit_marks(layout.tree, self._model.edits, self._index)
        changed = np.flatnonzero(self._diff.changed).tolist() if self._diff else []
        for name, nodes in (("warning", self._problem_nodes), ("compare", changed)):
            for node in nodes:
                marks.setdefault(node, []).append(name)
        lit, answers = frozenset(self._path()), self._evidence.answers if self._evidence else {}
        return Scene(
            layout,
            terms,
            stats,
            shading,
            marks,
            self._search_items,
            lit,
            answers,
            self._diff,
            self._search_groups,
        )

    def _show(self, scene: Scene) -> None:
        self._canvas.set_scene(scene)
        self.changed.emit()
