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

NEEDS_RATINGS = "A model file holds no ratings. Open its project to see this."
NEEDS_HELDOUT = "This model was trained with nobody held out, so there is nobody to test it on."


class Page(QStackedWidget):
    """Fills itself when it is on show and out of date. Its work ends when the subject changes."""

    def __init__(self, selection: Selection, icon: str, *, per_node: bool) -> None:
        super().__init__()
        self.selection = selection
        self._stale = True
        self.empty = EmptyState(icon, "")
        self.addWidget(self.empty)
        (selection.node_changed if per_node else selection.tree_changed).connect(self.outdate)
        selection.workspace.kiosk_changed.connect(self.outdate)

    def fill(self, model: Model) -> None:
        raise NotImplementedError

    def set_content(self, layout: QLayout) -> None:
        self.setCurrentIndex(self.insertWidget(0, panel(layout)))

    def say(self, sentence: str) -> None:
        """Show a sentence in place of the content; "" brings that back."""
        self.empty.sentence.setText(sentence)
        self.setCurrentIndex(bool(sentence))

    def work(
        self,
        work: Callable[[Monitor], Result],
        done: Callable[[Result], object],
        on_end: Callable[[], object] | None = None,
    ) -> Job:
        """Replace this page's running job. One with a title shows in the status bar."""
        return self.selection.workspace.jobs.start(
            "Inspecting the tree", work, done, on_end=on_end, key=id(self), quiet=True
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def outdate(self) -> None:
        self.selection.workspace.jobs.cancel(id(self))
        self._stale = True
        if self.isVisible():
            self._refresh()

    def _refresh(self) -> None:
        if self._stale and self.selection.model:
            self._stale = False
            self.say("")
            self.fill(self.selection.model)
