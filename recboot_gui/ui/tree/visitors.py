"""Keeps the count of real visitors at each node up to date, while the tree is coloured by them."""

from PySide6.QtCore import QObject, Signal

from recboot_gui.core.progress import Monitor
from recboot_gui.inspection.node_visits import NodeVisits, visits_by_node
from recboot_gui.interview.model import Model
from recboot_gui.kiosk.version import version_of
from recboot_gui.ui.tree.selection import Selection


class Visitors(QObject):
    changed = Signal()

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self._selection, self._workspace = selection, selection.workspace
        self._wanted = False
        self._counted: tuple[Model, NodeVisits] | None = None
        selection.tree_changed.connect(self._count)
        self._workspace.visits_changed.connect(self._count)
        self._workspace.visits_changed.connect(self.changed)

    @property
    def available(self) -> bool:
        """Steps name their node in an ensemble's first tree only."""
        return bool(self._workspace.visit_files) and self._selection.index == 0

    def of(self, model: Model) -> NodeVisits | None:
        """Return the counts, or None until they have been made for this model."""
        counted = self._counted
        return counted[1] if counted and counted[0] is model and self._workspace.visits else None

    def want(self, wanted: bool) -> None:
        """A large file is slow to read, so it is left alone until its colours are chosen."""
        self._wanted = wanted
        self.refresh()
        self._count()

    def refresh(self) -> None:
        if self._wanted:
            self._workspace.read_visits()

    def _count(self) -> None:
        model, opened = self._selection.model, self._workspace.visits
        if not (self._wanted and model and opened):
            return

        def count(_: Monitor) -> NodeVisits:
            return visits_by_node(opened.summary.places, model, version_of(model))

        def done(counts: NodeVisits) -> None:
            self._counted = model, counts
            self.changed.emit()

        self._workspace.jobs.start("Counting visitors", count, done, key=id(self), quiet=True)
