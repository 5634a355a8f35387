"""Every edit of the model, bans and pins included, and the way to lift one."""

from recboot_gui.inspection.layout import nearest
from recboot_gui.interview.model import Model
from recboot_gui.trees.edits import Edit
from recboot_gui.ui import text
from recboot_gui.ui.tables import Column
from recboot_gui.ui.tree import wording
from recboot_gui.ui.tree.selection import NEEDS_RATINGS, Page, Selection
from recboot_gui.ui.tree.title_table import TitleTable
from recboot_gui.ui.widgets import STRETCH, button, column, row


class EditsPage(Page):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, "edit", per_node=False)
        self._edits: tuple[Edit, ...] = ()
        self.table = TitleTable("Edits")
        self.lift_button = button("Lift this edit", self._lift, icon="close")
        self.refit_button = button(
            "Refit on everyone",
            selection.workspace.refit_on_everyone,
            tip="Add a model with these edits, trained with nobody held out",
        )
        note = "Pins and bans carry over to new training. “Refit on everyone” keeps every edit."
        buttons = row(self.refit_button, STRETCH, self.lift_button)
        content = column(self.table, text.label(note, "muted", wrap=True), buttons)
        self.set_content(content)
        self.table.row_selected.connect(self._go)
        selection.workspace.state_changed.connect(self._enable)

    def fill(self, model: Model) -> None:
        if not model.edits:
            advice = "No edits yet. Select a node to change its question, or to prune, pin or ban."
            self.say(advice if self.selection.probe else NEEDS_RATINGS)
        self._edits = model.edits

        def where(edit: Edit) -> str:
            if not edit.action.has_node:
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
        if edit.action.has_node:
            selection.show_tree(edit.tree)
            selection.jump_to(nearest(selection.tree, edit.path))
            self.table.select_row(place)  # Another tree refills the table.
        self._enable()

    def _enable(self) -> None:
        chosen = self.table.selected_row() is not None
        model, editable = self.selection.model, self.selection.workspace.can_edit
        self.lift_button.setEnabled(chosen and editable)
        self.refit_button.setEnabled(bool(editable and model and model.split.holdout))

    def _lift(self) -> None:
        if (place := self.table.selected_row()) is not None:
            self.selection.workspace.revoke(self._edits[place])
