"""The model against another: a paired verdict, and the nodes that differ."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent

from recboot_gui.core.arrays import Ints
from recboot_gui.inspection.contrast import Contrast, contrast
from recboot_gui.interview.model import Model
from recboot_gui.ui import text
from recboot_gui.ui.tables import Column
from recboot_gui.ui.tree import formatting, wording
from recboot_gui.ui.tree.controls import combo_box, stretched
from recboot_gui.ui.tree.inspector_table import InspectorTable
from recboot_gui.ui.tree.page import InspectorPage
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.widgets import Notice, column, row

_NO_OTHER_MODEL = "Edit this model or train another, and the two are compared here."
_OTHER_SPLIT = (
    "No verdict: the two hold out different users, so one was trained on people whom the other "
    "is tested on."
)


class ComparePage(InspectorPage):
    """Compares the current model with another, and has the differences marked on the drawing."""

    compared = Signal(object)  # A TreeDiff, or None when the page is left.

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, "compare", per_node=False)
        self.contrast: Contrast | None = None
        self._nodes: Ints = np.arange(0)  # The changed node in each row of the table.
        self._others: list[Model] = []
        self._chosen: Model | None = None
        self.other_box = combo_box("Compare with", self._choose)
        self.other_box.setMinimumWidth(100)
        self.verdict = Notice()
        self.nodes = InspectorTable("Changed nodes", self._go)
        choice = stretched(row(text.label("Against", "muted"), self.other_box), {1: 1})
        self.set_content(column(choice, self.verdict, self.nodes))
        # The list of other models also changes when one is renamed or removed.
        selection.workspace.model_changed.connect(self.invalidate)

    def populate(self, model: Model) -> None:
        workspace, project = self.selection.workspace, self.selection.workspace.project
        self._clear()
        if not (project and self.selection.analysis):
            self.show_message(self.needs_ratings)
            return
        others = [(project.model_name(k), each) for k, each in enumerate(project.models)]
        others = [each for each in reversed(others) if each[1] is not model]
        if change := workspace.last_change:
            others.insert(0, ("This model before its last change", change.before))
        self.show_message("" if others else _NO_OTHER_MODEL)
        self._others = [each for _, each in others]
        self.other_box.clear()
        self.other_box.addItems([name for name, _ in others])
        if self._chosen in self._others:
            self.other_box.setCurrentIndex(self._others.index(self._chosen))
        if others:
            self._compare()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.compared.emit(self.contrast and self.contrast.diff)

    def hideEvent(self, event: QHideEvent) -> None:
        self.compared.emit(None)

    def _clear(self) -> None:
        self.contrast = None
        self.compared.emit(None)
        self.nodes.set_columns([])

    def _choose(self, place: int) -> None:
        self._chosen = self._others[place]
        self._clear()
        self._compare()

    def _compare(self) -> None:
        if analysis := self.selection.analysis:
            other = self._others[self.other_box.currentIndex()]
            self.verdict.show_message("Interviewing the held-out users with both…")
            self.start_job(lambda monitor: contrast(analysis, other, monitor), self._show)

    def _show(self, found: Contrast) -> None:
        self.contrast, diff, terms = found, found.diff, self.selection.terms
        if found.verdict:
            self.verdict.show_message(
                formatting.outcome(found.verdict, "\n"), formatting.notice_kind(found.verdict)
            )
        else:
            self.verdict.show_message(_OTHER_SPLIT)
        self._nodes = nodes = np.flatnonzero(diff.changed)

        def titles(items_at: Callable[[int], Sequence[int]], node: int) -> str:
            return wording.titles(items_at(node), terms) or text.DASH

        self.nodes.set_columns(
            [
                Column(
                    "Step",
                    diff.tree.depth[nodes] + 1,
                    cell_tip=lambda k: terms.who(diff.tree.route(nodes[k])),
                ),
                Column("Users", diff.tree.users[nodes], tip="In training"),
                Column("Now asks", nodes, partial(titles, diff.added), stretch=True, left=True),
                Column(
                    "In place of", nodes, partial(titles, diff.removed), stretch=True, left=True
                ),
            ]
        )
        if self.isVisible():
            self.compared.emit(diff)

    def _go(self, place: int) -> None:
        self.selection.jump_to(self._nodes[place])
