"""The path from the root to the selected node, as buttons that each go to one ancestor."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from recboot_gui.inspection.naming import EVERYONE
from recboot_gui.ui import icons, text
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.widgets import STRETCH, button, row

_ELIDE = Qt.TextElideMode.ElideRight
_LEAST_TITLE = 10  # Characters. A title with less room could not be read, so is left out.


class Breadcrumb(QWidget):
    """A button per node of the path.

    When space is short, the earliest steps after the root keep only their icons, and then go.
    """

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
        root, *steps = self.steps
        self.setMinimumWidth(root.sizeHint().width())
        spare, shown = self.width() - root.sizeHint().width(), []
        for step, node in reversed(list(zip(steps, nodes[1:], strict=False))):
            answer = terms.branch_into(tree, node).answer
            step.setIcon(
                icons.icon(*("chevron-right", "muted") if answer is None else [answer.word] * 2)
            )
            step.setText("")
            step.setAccessibleName(terms.step_into(tree, node))
            step.setToolTip(text.tooltip(step.accessibleName()))
            if step.sizeHint().width() <= spare:
                spare -= step.sizeHint().width()
                shown.append((step, node))
        titled = shown[: max(spare, 0) // (_LEAST_TITLE * metrics.averageCharWidth())]
        for step, node in titled:
            name, items = step.accessibleName(), tree.items_at(tree.parent[node])
            if len(items) == 1 and not terms.paged:
                name = terms.name(items[0])
            room = spare // len(titled) - metrics.averageCharWidth()
            step.setText(text.no_shortcut(metrics.elidedText(name, _ELIDE, room)))
        for step in steps:
            step.setVisible(step in dict(shown))

    def _go_to_depth(self, depth: int) -> None:
        self._selection.jump_to(self._selection.tree.lineage(self._selection.node)[depth])
