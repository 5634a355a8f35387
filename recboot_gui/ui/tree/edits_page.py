"""Every edit of the model, bans and pins included, and the way to lift one."""

from recboot_gui.inspection.layout import nearest
from recboot_gui.model import Model
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.ui import text
from recboot_gui.ui.tables import Column, Table
from recboot_gui.ui.tree import wording
from recboot_gui.ui.tree.selection import Page, Selection
from recboot_gui.ui.widgets import STRETCH, button, column, row


class EditsPage(Page):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, "edit", per_node=False)
        self._edits: tuple[Edit, ...] = ()
        self.table = Table("Edits")
        self.lift_button = button("Lift this edit", self._lift, icon="close")
        note = "Pins and bans carry over to new training. “Refit on everyone” keeps every edit."
        content = column(
            self.table, text.label(note, "muted", wrap=True), row(STRETCH, self.lift_button)
        )
        self.set_content(content)
        self.table.row_selected.connect(self._go)
        selection.workspace.state_changed.connect(self._enable)

    def fill(self, model: Model) -> None:
        if not model.edits:
            self.say("No edits yet. Select a node to change its question, or to prune, pin or ban.")
        self._edits = model.edits

        def where(edit: Edit) -> str:
            if edit.action is Action.BAN:
                return "Everywhere"
            tree = f"Tree {edit.tree + 1}: " if len(model.trees) > 1 else ""
            return tree + wording.who(edit.route, model.catalogue)

        titles = [wording.edit_title(edit, model.catalogue) for edit in model.edits]
        places = list(map(where, model.edits))
        self.table.set_columns(
            [Column("Edit", titles, stretch=True), Column("Asked of", places, stretch=True)]
        )
        self._enable()

    def _go(self, place: int) -> None:
        edit, selection = self._edits[place], self.selection
        if edit.action is not Action.BAN:
            selection.show_tree(edit.tree)
            selection.jump_to(nearest(selection.tree, edit.path))
            self.table.select_row(place)  # Another tree refills the table.
        self._enable()

    def _enable(self) -> None:
        chosen = self.table.selected_row() is not None
        self.lift_button.setEnabled(chosen and self.selection.workspace.can_edit)

    def _lift(self) -> None:
        if (place := self.table.selected_row()) is not None:
            self.selection.workspace.revoke(self._edits[place])
