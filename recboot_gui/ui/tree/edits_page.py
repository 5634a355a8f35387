"""The page that lists a model's edits and its never-ask and never-recommend items."""

from recboot_gui.inspection.edit_outcome import saved_outcome
from recboot_gui.inspection.lists import listed
from recboot_gui.interview.model import Model
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.ui import text, theme
from recboot_gui.ui.tables import Column
from recboot_gui.ui.tree import formatting, wording
from recboot_gui.ui.tree.editing import unseen_test_button
from recboot_gui.ui.tree.inspector_table import InspectorTable
from recboot_gui.ui.tree.page import InspectorPage
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.widgets import STRETCH, Segmented, button, column, row, search_box

ALL, NEVER_ASK, NEVER_RECOMMEND = range(3)

_LISTS = {NEVER_ASK: Action.BAN, NEVER_RECOMMEND: Action.HIDE}
_NAMES = ("Edits", "Never ask", "Never recommend")
_NARROW_COLUMN = 120
_NOTES = (
    "Pins and both lists carry over to new training. “Refit on everyone” keeps every edit.",
    "Ban adds to this list, and the Train menu reads one from a file.",
    "Node > Predictions adds to this list, and the Train menu reads one from a file.",
)


class EditsPage(InspectorPage):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, "edit", per_node=False)
        self._items: list[int] = []
        self.view = Segmented("List", _NAMES)
        self.search = search_box("Search")
        self.table = InspectorTable("Edits", self._go)
        self._note = text.label(role="muted", wrap=True)
        self.lift_button = button("", self._lift, icon="close")
        self.refit_button = button(
            "Refit on everyone",
            selection.workspace.refit_on_everyone,
            tip="Add a model with these edits, trained with nobody held out",
        )
        self.test_button = unseen_test_button(selection.workspace)
        self.result = text.label(wrap=True)
        buttons = row(self.refit_button, STRETCH, self.lift_button)
        testing = column(self.result, self.test_button)
        self.set_content(column(self.view, self.search, self.table, testing, self._note, buttons))
        self.view.changed.connect(self.invalidate)
        self.search.textChanged.connect(self.table.search)
        selection.workspace.state_changed.connect(self._update_buttons)

    def populate(self, model: Model) -> None:
        terms, view = self.selection.terms, self.view.index()
        lists = {place: listed(model, action) for place, action in _LISTS.items()}
        for place, own in {ALL: model.edits, **lists}.items():
            self.view.buttons[place].setText(_NAMES[place] + f" ({len(own):,})" * bool(own))

        def where(edit: Edit) -> str:
            if not edit.action.has_node:
                return "Everywhere"
            tree = f"Tree {edit.tree + 1}: " if len(model.trees) > 1 else ""
            return tree + terms.who(edit.route)

        self._items = lists.get(view, [])
        columns = [
            Column(terms.nouns.one.capitalize(), list(map(terms.catalogue.label, self._items)))
        ]
        if view == ALL:
            titles = [wording.edit_title(edit, terms) for edit in model.edits]
            places = list(map(where, model.edits))
            columns = [
                Column("Edit", titles, stretch=True),
                Column("For", places, width=_NARROW_COLUMN),
                _results_column(model),
            ]
        self.search.setVisible(view != ALL)
        self.search.clear()
        self.result.hide()
        self.table.set_columns(columns)
        advice = "No edits yet. Select a node to change what it asks, or to prune, pin or ban."
        self._note.setText(_NOTES[view] if model.edits or view != ALL else advice)
        self.lift_button.setText("Lift this edit" if view == ALL else "Take off the list")
        self._update_buttons()

    def _go(self, place: int) -> None:
        if (model := self.selection.model) and self.view.index() == ALL:
            self.selection.jump_to_edit(model.edits[place])
            if self.table.selected_row() is None:  # Going to another tree refilled the table.
                self.table.select_row(place)
            found = saved_outcome(model, model.edits[place])
            self.result.setText(formatting.outcome(found, who="unseen user") if found else "")
            self.result.setVisible(found is not None)
        self._update_buttons()

    def _update_buttons(self) -> None:
        chosen = self.table.selected_row() is not None
        model, editable = self.selection.model, self.selection.workspace.can_edit
        testable = self.selection.workspace.testable_change is not None
        self.test_button.setVisible(testable and self.view.index() == ALL)
        self.test_button.setEnabled(editable)
        self.lift_button.setEnabled(chosen and editable)
        self.refit_button.setEnabled(bool(editable and model and model.split.holdout))

    def _lift(self) -> None:
        """Revoke the selected edit, or take the selected item off its list."""
        workspace, place = self.selection.workspace, self.table.selected_row()
        if place is None or not workspace.model:
            return
        if action := _LISTS.get(self.view.index()):
            workspace.unlist(Edit(action, items=(self._items[place],)))
        else:
            workspace.revoke(workspace.model.edits[place])


def _results_column(model: Model) -> Column:
    outcomes = [saved_outcome(model, edit) for edit in model.edits]

    def colour(place: int) -> str:
        found = outcomes[place]
        if found and (found.better or found.worse):
            return formatting.change_colour(found.change, found.metric)
        return theme.colours().muted

    words = [
        f"{text.number(each.change, formatting.DECIMALS, signed=True)} {formatting.verdict(each)}"
        if each
        else "Not tested"
        for each in outcomes
    ]
    tip = "Against the model before the edit. A result is shown until the interview changes again."
    return Column("Unseen users", words, tip=tip, width=_NARROW_COLUMN, colour=colour)
