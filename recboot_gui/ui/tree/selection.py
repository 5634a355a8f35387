"""The tree and node being looked at, and the base of the pages that describe them."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from recboot_gui.core.progress import Monitor
from recboot_gui.inspection.layout import nearest
from recboot_gui.inspection.naming import Terms
from recboot_gui.inspection.probe import Probe
from recboot_gui.interview.model import Model
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.tree import ROOT, Tree
from recboot_gui.ui.jobs import Job
from recboot_gui.ui.widgets import EmptyState
from recboot_gui.ui.workspace import Workspace

Result = TypeVar("Result")

NEEDS_RATINGS = "A model file holds no ratings. Open its project to see this."
NEEDS_HELDOUT = "This model was trained with nobody held out, so there is nobody to test it on."


class Selection(QObject):
    tree_changed = Signal()  # Another model or another of its trees; `node_changed` follows.
    node_changed = Signal()
    jumped = Signal()  # The node was chosen away from the drawing, which should go to it.

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.model: Model | None = None
        self.probe: Probe | None = None  # None without ratings.
        self.index, self.node = 0, ROOT
        self._terms: Terms | None = None
        workspace.kiosk_changed.connect(self._name_things)
        workspace.model_changed.connect(self._follow_model)
        self._follow_model()

    @property
    def tree(self) -> Tree:
        assert self.model
        return self.model.trees[self.index]

    @property
    def terms(self) -> Terms:
        assert self._terms
        return self._terms

    @property
    def noun(self) -> str:
        return self._terms.nouns.one if self._terms else "item"

    def select(self, node: int) -> None:
        if node != self.node:
            self.node = int(node)  # Comparing numpy's integers gives truth values that Qt refuses.
            self.node_changed.emit()

    def jump_to(self, node: int) -> None:
        self.select(node)
        self.jumped.emit()

    def show_tree(self, index: int) -> None:
        if index != self.index:
            self._adopt(index, "")

    def edit_here(self, action: Action, *items: int) -> Edit:
        if not action.has_node:
            return Edit(action, items=items, seen=self.model.split if self.model else None)
        return Edit(action, self.index, self.tree.route(self.node), items)

    def _follow_model(self) -> None:
        old, new = self.model, self.workspace.model
        if new is not old:
            same_data = old and new and old.catalogue is new.catalogue
            path = self.tree.path(self.node) if same_data else ""
            self.model = new
            self._name_things()
            self._adopt(self.index if new and self.index < len(new.trees) else 0, path)

    def _name_things(self) -> None:
        model, kiosk = self.model, self.workspace.kiosk
        self._terms = Terms.of(model, kiosk.nouns(model.catalogue)) if model else None

    def _adopt(self, index: int, path: str) -> None:
        model, data = self.model, self.workspace.model_data
        self.index = index
        self.node = nearest(self.tree, path) if model else ROOT
        self.probe = Probe(model, data, index) if model and data else None
        self.tree_changed.emit()
        self.node_changed.emit()


class Page(QWidget):
    """Fills itself when it is on show and out of date. Its work ends when the subject changes."""

    def __init__(self, selection: Selection, icon: str, *, per_node: bool) -> None:
        super().__init__()
        self.selection = selection
        self._stale = True
        self._content, self.empty = QWidget(), EmptyState(icon, "")
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._content)
        self._stack.addWidget(self.empty)
        (selection.node_changed if per_node else selection.tree_changed).connect(self.outdate)
        selection.workspace.kiosk_changed.connect(self.outdate)

    def fill(self, model: Model) -> None:
        raise NotImplementedError

    def set_content(self, layout: QLayout) -> None:
        self._content.setLayout(layout)

    def say(self, sentence: str) -> None:
        """Show a sentence in place of the content; "" brings that back."""
        self.empty.sentence.setText(sentence)
        self._stack.setCurrentWidget(self.empty if sentence else self._content)

    def work(
        self,
        work: Callable[[Monitor], Result],
        done: Callable[[Result], object],
        title: str = "",
        on_end: Callable[[], object] | None = None,
    ) -> Job:
        """Replace this page's running job. One with a title shows in the status bar."""
        return self.selection.workspace.jobs.start(
            title or "Inspecting the tree", work, done, on_end=on_end, key=id(self), quiet=not title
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
