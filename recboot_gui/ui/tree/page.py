"""The base class of the inspector's pages."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QStackedWidget

from recboot_gui.core.progress import Monitor
from recboot_gui.interview.model import Model
from recboot_gui.ui.jobs import Job
from recboot_gui.ui.tree.controls import panel
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.widgets import EmptyState

Result = TypeVar("Result")

NEEDS_HELDOUT = "This model was trained with nobody held out, so there is nobody to test it on."


class InspectorPage(QStackedWidget):
    """A page that describes the selection, and is filled only when visible and out of date.

    A subclass builds its widgets, passes their layout to `set_content`, and overrides `populate`.
    The page goes out of date when another node is selected if `per_node` is true, and otherwise
    when the tree changes. That also cancels its job.
    """

    def __init__(self, selection: Selection, icon: str, *, per_node: bool) -> None:
        super().__init__()
        self.selection = selection
        self._stale = True
        self.empty = EmptyState(icon, "")
        self.addWidget(self.empty)
        (selection.node_changed if per_node else selection.tree_changed).connect(self.invalidate)
        selection.workspace.kiosk_changed.connect(self.invalidate)

    def populate(self, model: Model) -> None:
        """Override: show the current selection, using `start_job` for anything slow."""
        raise NotImplementedError

    @property
    def needs_ratings(self) -> str:
        """Why the model comes without its ratings."""
        if self.selection.workspace.project:
            return "This model was trained on earlier ratings. Choose a newer one to see this."
        return "A model file holds no ratings. Open its project to see this."

    def set_content(self, layout: QLayout) -> None:
        self.setCurrentIndex(self.insertWidget(0, panel(layout)))

    def show_message(self, sentence: str) -> None:
        """Show a sentence in place of the content. An empty one brings the content back."""
        self.empty.sentence.setText(sentence)
        self.setCurrentIndex(bool(sentence))

    def start_job(
        self,
        work: Callable[[Monitor], Result],
        done: Callable[[Result], object],
        on_end: Callable[[], object] | None = None,
    ) -> Job:
        """Run `work` in the background, cancelling this page's previous job."""
        return self.selection.workspace.jobs.start(
            "Inspecting the tree", work, done, on_end=on_end, key=id(self), quiet=True
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def invalidate(self) -> None:
        """Cancel the page's job, and fill the page again: now if visible, or else when shown."""
        self.selection.workspace.jobs.cancel(id(self))
        self._stale = True
        if self.isVisible():
            self._refresh()

    def _refresh(self) -> None:
        if self._stale and self.selection.model:
            self._stale = False
            self.show_message("")
            self.populate(self.selection.model)
