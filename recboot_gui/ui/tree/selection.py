"""The model, tree and node that the Tree tab is showing."""

from PySide6.QtCore import QObject, Signal

from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.layout import nearest
from recboot_gui.inspection.naming import Terms
from recboot_gui.interview.model import Model
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.tree import ROOT, Tree
from recboot_gui.ui.workspace import Workspace


class Selection(QObject):
    """The state that the drawing and the inspector share. It follows the workspace's model.

    `index` is the tree's number in an ensemble. When the model is edited, or replaced by one of the
    same data, the node with the same path stays selected.
    """

    tree_changed = Signal()  # Another model or another of its trees; `node_changed` follows.
    node_changed = Signal()
    jumped = Signal()  # The drawing should bring the selected node into view.

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.model: Model | None = None
        self.analysis: TreeAnalysis | None = None  # None without ratings.
        self.index, self.node = 0, ROOT
        self._terms: Terms | None = None
        workspace.kiosk_changed.connect(self._update_terms)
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
            self.node = int(node)  # Comparing numpy integers gives numpy.bool, which Qt rejects.
            self.node_changed.emit()

    def jump_to(self, node: int) -> None:
        """Select a node, and have the drawing bring it into view."""
        self.select(node)
        self.jumped.emit()

    def show_tree(self, index: int) -> None:
        if index != self.index:
            self._set_tree(index, "")

    def jump_to_edit(self, edit: Edit) -> None:
        """Go to the node that an edit changed. Bans and hidden items have none."""
        if edit.action.has_node:
            self.show_tree(edit.tree)
            self.jump_to(nearest(self.tree, edit.path))

    def edit_here(self, action: Action, *items: int) -> Edit:
        """Return an edit of the selected node or, for a ban or a hidden item, of the model."""
        if not action.has_node:
            return Edit(action, items=items, seen=self.model.split if self.model else None)
        return Edit(action, self.index, self.tree.route(self.node), items)

    def _follow_model(self) -> None:
        old, new = self.model, self.workspace.model
        if new is not old:
            same_data = old and new and old.catalogue is new.catalogue
            path = self.tree.path(self.node) if same_data else ""
            self.model = new
            self._update_terms()
            self._set_tree(self.index if new and self.index < len(new.trees) else 0, path)

    def _update_terms(self) -> None:
        model, kiosk = self.model, self.workspace.kiosk
        self._terms = Terms.of(model, kiosk.nouns(model.catalogue)) if model else None

    def _set_tree(self, index: int, path: str) -> None:
        model, data = self.model, self.workspace.model_data
        self.index = index
        self.node = nearest(self.tree, path) if model else ROOT
        self.analysis = TreeAnalysis(model, data, index) if model and data else None
        self.tree_changed.emit()
        self.node_changed.emit()
