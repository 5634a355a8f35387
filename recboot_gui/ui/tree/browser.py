"""The left side of the Tree tab: the drawing, its overview, and the controls of both."""

from itertools import cycle

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFrame, QSpinBox

from recboot_gui.core.arrays import Ints
from recboot_gui.core.limits import MAX_DEPTH
from recboot_gui.inspection.measures import OF_VISITORS, Measure, measures_of
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui import text, theme
from recboot_gui.ui.tree import formatting
from recboot_gui.ui.tree.breadcrumb import Breadcrumb
from recboot_gui.ui.tree.canvas import ZOOM_STEP, Canvas
from recboot_gui.ui.tree.controls import PaintedWidget, combo_box, panel, stack, stretched
from recboot_gui.ui.tree.legend import show_legend
from recboot_gui.ui.tree.navigator import Navigator
from recboot_gui.ui.tree.overview import Overview
from recboot_gui.ui.tree.regrow_bar import RegrowBar
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.widgets import column, row, search_box, tool_button


class Browser(QFrame):
    """The canvas, between the breadcrumb above and the legend and zoom buttons below.

    `controls` holds the tree selector, the regrow settings and the search box. It is not in this
    widget's layout: the tab places it in its top bar, which is wider than the drawing.
    """

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self.canvas = canvas = Canvas(selection)
        self.overview = Overview(canvas)
        self.growth = RegrowBar(selection.workspace)
        self._views = stack(canvas, self.overview)
        self._drawn_measure = Measure.CHANGE
        self.navigator = Navigator(selection, canvas)
        self.breadcrumb = Breadcrumb(selection)
        self._legend = PaintedWidget("Legend")
        self._legend.setFixedHeight(24)
        self._matches = cycle(list[int]())

        self.tree_box = QSpinBox(prefix="Tree ", minimum=1)
        self.tree_box.setAccessibleName("Tree of the ensemble")
        self.tree_box.setKeyboardTracking(False)
        self.colour_box = combo_box("Colour by", self._colour_by)
        self.depth_box = combo_box("Depth shown", self._set_depth)
        self.depth_box.setToolTip(
            text.tooltip(
                "How far the drawing is unfolded. “What fits” unfolds the busiest branches for as "
                "long as their cards stay readable."
            )
        )
        self.find_box = search_box("Find")
        self._match_count = text.label(role="muted")
        self.focus_button = tool_button("focus", "Show only this subtree", self.toggle_focus)
        self.focus_button.setCheckable(True)
        self.overview_button = tool_button("overview", "Overview of the whole tree")
        self.overview_button.setCheckable(True)
        self.fit_button = tool_button("fit", "Fit to the window", canvas.fit)
        self._zoom_buttons = (
            self.focus_button,
            tool_button("minus", "Zoom out", lambda: canvas.zoom_by(1 / ZOOM_STEP)),
            tool_button("plus", "Zoom in", lambda: canvas.zoom_by(ZOOM_STEP)),
            self.fit_button,
        )

        self.controls = panel(row(self.tree_box, self.growth, self.find_box, self._match_count))
        header = stretched(row(self.breadcrumb, self.depth_box), {0: 1})
        tools = row(*self._zoom_buttons, self.overview_button, spacing=0)
        footer = stretched(row(self.colour_box, self._legend, tools), {1: 1})
        parts = column(header, self._views, footer, margin=5, spacing=0)
        self.setLayout(stretched(parts, {1: 1}))
        theme.set_role(self, "card")

        self.overview_button.toggled.connect(self._show_overview)
        self.overview.clicked.connect(self._jump)
        self.overview.opened.connect(self.overview_button.toggle)
        self.tree_box.valueChanged.connect(self._switch_tree)
        self.find_box.textChanged.connect(self._find)
        self.find_box.returnPressed.connect(self._next_match)
        self.navigator.changed.connect(self._refresh)
        selection.tree_changed.connect(self._follow_tree)
        selection.workspace.visits_changed.connect(self._follow_visits)
        selection.node_changed.connect(self._refresh)
        self._follow_tree()
        self._refresh()

    def toggle_focus(self) -> None:
        """Show only the selected node's subtree, or go back to the whole tree."""
        self.navigator.focus_on(self._selection.node if self.navigator.top == ROOT else ROOT)

    def _show_overview(self, on: bool) -> None:
        """Switch to the overview, coloured by held-out score unless visitors colour the
        drawing, or back to the drawing and the colours that it had.
        """
        self._views.setCurrentWidget(self.overview if on else self.canvas)
        if on:
            self._drawn_measure = self.navigator.measure
        by_score = on and self._drawn_measure not in OF_VISITORS
        self.navigator.colour_by(Measure.HELDOUT if by_score else self._drawn_measure)

    def _jump(self, node: int) -> None:
        if self.navigator.partial_tree is None:
            self._selection.jump_to(node)

    def _switch_tree(self, number: int) -> None:
        self._selection.show_tree(number - 1)

    def _colour_by(self, place: int) -> None:
        self.navigator.colour_by(Measure(self.colour_box.itemData(place)))

    def _set_depth(self, depth: int) -> None:
        everything = depth == self.depth_box.count() - 1
        self.navigator.unfold(MAX_DEPTH if everything else depth or None)

    def _follow_tree(self) -> None:
        selection = self._selection
        if model := selection.model:
            with QSignalBlocker(self.tree_box):
                self.tree_box.setMaximum(len(model.trees))
                self.tree_box.setSuffix(f" of {len(model.trees)}")
                self.tree_box.setValue(selection.index + 1)
            self._list_measures()
            depths = [f"Show {depth} deep" for depth in range(1, selection.tree.depth[-1])]
            self.depth_box.clear()
            self.depth_box.addItems(["Show what fits", *depths, "Show everything"])
        self.tree_box.setVisible(model is not None and len(model.trees) > 1)
        self.growth.setVisible(selection.analysis is not None)
        self._find(jump=False)

    def _list_measures(self) -> None:
        selection = self._selection
        if model := selection.model:
            self.colour_box.clear()
            visited = self.navigator.visitors.available
            for measure in measures_of(model.stats[selection.index], visited):
                self.colour_box.addItem(
                    formatting.measure_name(measure, selection.terms), measure.value
                )

    def _follow_visits(self) -> None:
        self._list_measures()
        self._refresh()

    def _refresh(self) -> None:
        settled = self.navigator.partial_tree is None
        focused = self.navigator.top != ROOT
        for widget in (self.controls, self.breadcrumb, self.colour_box):
            widget.setEnabled(settled)
        drawn = not self.overview_button.isChecked()
        self.depth_box.setEnabled(settled and drawn)
        for each in self._zoom_buttons:
            each.setVisible(drawn)
        self.focus_button.setChecked(focused)
        self.focus_button.setEnabled(settled and (focused or self._selection.node != ROOT))
        self.find_box.setPlaceholderText(f"Find any {self._selection.noun}")
        self.depth_box.setCurrentIndex(min(self.navigator.depth or 0, self.depth_box.count() - 1))
        if scene := self.canvas.scene:
            show_legend(self._legend, scene)
            self.colour_box.setCurrentIndex(self.colour_box.findData(scene.shading.measure.value))
            self.colour_box.setToolTip(
                text.tooltip(formatting.meaning(scene.shading.measure, scene.terms))
            )

    def _find(self, _: str = "", *, jump: bool = True) -> None:
        """Search the catalogue in a job, and mark the nodes whose items or group name match."""
        jobs, model = self._selection.workspace.jobs, self._selection.model
        query = self.find_box.text().strip()
        jobs.cancel(id(self))
        self._matches = cycle(list[int]())
        if not model or not query:
            self._match_count.hide()
            self.navigator.mark_search_matches(())
            return
        questions = self._selection.tree.items
        groups = self._selection.terms.groups_named(self._selection.tree, query)

        def show(items: Ints) -> None:
            nodes = np.flatnonzero(np.isin(questions, items).any(axis=1)).tolist()
            nodes = list(dict.fromkeys((*groups, *nodes)))
            self._matches = cycle(nodes)
            self._match_count.setText(text.count(len(nodes), "node") if nodes else "Not asked")
            self._match_count.setToolTip("Enter goes to the next one")
            self._match_count.show()
            self.navigator.mark_search_matches(items.tolist(), groups)
            if jump:
                self._next_match()

        search = model.catalogue.search
        jobs.start("Searching", lambda _: search(query), show, key=id(self), quiet=True)

    def _next_match(self) -> None:
        if (node := next(self._matches, None)) is not None:
            self._selection.jump_to(node)
