"""The tree and node being looked at, and the base of the pages that describe them."""

from PySide6.QtCore import QObject, Signal

from recboot_gui.inspection.layout import nearest
from recboot_gui.inspection.naming import Terms
from recboot_gui.inspection.probe import Probe
from recboot_gui.interview.model import Model
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.tree import ROOT, Tree
from recboot_gui.ui.workspace import Workspace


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

    def jump_to_edit(self, edit: Edit) -> None:
        """Go to the node that an edit changed. Bans and hidden items have none."""
        if edit.action.has_node:
            self.show_tree(edit.tree)
            self.jump_to(nearest(self.tree, edit.path))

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
