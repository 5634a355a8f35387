"""The path from the root to the selected node, as buttons that each go to one ancestor."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from recboot_gui.inspection.naming import EVERYONE
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui import icons, text
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.widgets import STRETCH, button, row

_STEP_PADDING = 46  # Pixels that a button's icon and padding take.
_MIN_TITLE_WIDTH = 80  # Pixels. A title with less room could not be read, so is left out.


class Breadcrumb(QWidget):
    """A button per node of the path. When space is short, the earliest keep only their icons."""

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self.setAccessibleName("Path")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._selection = selection
        self.steps: list[QPushButton] = []
        self._row = row(STRETCH, spacing=0)
        self.setLayout(self._row)
        selection.node_changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self._selection.model:
            return
        tree, terms, metrics = self._selection.tree, self._selection.terms, self.fontMetrics()
        nodes = tree.lineage(self._selection.node)
        for depth in range(len(self.steps), len(nodes)):
            self.steps.append(button(EVERYONE, partial(self._go_to_depth, depth), role="flat"))
            self._row.insertWidget(depth, self.steps[-1])
        spare = (
            self.width() - self.steps[ROOT].sizeHint().width() - _STEP_PADDING * (len(nodes) - 1)
        )
        titled = nodes[max(len(nodes) - spare // _MIN_TITLE_WIDTH, 1) :]
        for step, node in zip(self.steps[1:], nodes[1:], strict=False):
            answer, name = terms.branch_into(tree, node).answer, terms.step_into(tree, node)
            step.setAccessibleName(name)
            if len(items := tree.items_at(tree.parent[node])) == 1 and not terms.paged:
                name = terms.name(items[0])
            room = spare // len(titled) if node in titled else 0
            short = metrics.elidedText(name, Qt.TextElideMode.ElideRight, room)
            step.setText(text.no_shortcut(short))
            step.setIcon(
                icons.icon(*("chevron-right", "muted") if answer is None else [answer.word] * 2)
            )
            step.setToolTip(text.tooltip(step.accessibleName()))
        for depth, step in enumerate(self.steps):
            step.setVisible(depth < len(nodes))

    def _go_to_depth(self, depth: int) -> None:
        self._selection.jump_to(self._selection.tree.lineage(self._selection.node)[depth])
