"""The nodes that deserve a look, the gravest first. Choosing one goes to it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from recboot_gui.inspection.problems import Kind, Problem, find_problems
from recboot_gui.interview.model import Model
from recboot_gui.ui import text, theme
from recboot_gui.ui.tables import Column
from recboot_gui.ui.tree import wording
from recboot_gui.ui.tree.selection import NEEDS_RATINGS, Page, Selection
from recboot_gui.ui.tree.title_table import TitleTable
from recboot_gui.ui.widgets import Card, column


class ProblemsPage(Page):
    """Searches even while hidden, since the drawing marks what it finds."""

    found = Signal(list)  # The nodes whose harm is beyond chance.

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, "check", per_node=False)
        self.problems: list[Problem] | None = None
        self.listed: list[Problem] = []
        self.kind_box = QComboBox()
        self.kind_box.setAccessibleName("Kind of problem")
        self.table = TitleTable("Problems")
        self.detail = text.label(wrap=True)
        content = column(self.kind_box, self.table, Card("", self.detail))
        content.setStretch(1, 1)
        self.set_content(content)
        self.kind_box.activated.connect(self._list)
        self.table.row_selected.connect(self._go)
        self.table.row_activated.connect(self._go)
        selection.tree_changed.connect(self._search)
        self._search()

    def fill(self, model: Model) -> None:
        if self.problems is None:
            self.say("Looking for problems…" if self.selection.probe else NEEDS_RATINGS)
            return
        self.say("" if self.problems else "Nothing in this tree looks wrong.")
        self.kind_box.clear()
        self.kind_box.addItem(f"All kinds ({len(self.problems)})")
        for kind in Kind:
            if count := sum(each.kind is kind for each in self.problems):
                self.kind_box.addItem(f"{kind} ({count})", kind.value)
        self._list()

    def _search(self) -> None:
        jobs, probe, key = self.selection.workspace.jobs, self.selection.probe, (id(self), "search")
        jobs.cancel(key)
        self.problems = None
        self._show_state()
        if probe:
            jobs.start(
                "Looking for problems",
                lambda monitor: find_problems(probe, monitor),
                self._keep,
                key=key,
                quiet=True,
            )

    def _keep(self, problems: list[Problem]) -> None:
        self.problems = problems
        self._show_state()

    def _show_state(self) -> None:
        self.found.emit([each.node for each in self.problems or () if each.certain])
        self.outdate()

    def _list(self) -> None:
        model, kind = self.selection.model, self.kind_box.currentData()
        if not model:
            return
        tree = self.selection.tree
        self.listed = listed = [p for p in self.problems or () if kind in (None, p.kind.value)]
        places = [wording.place(each, tree, model.catalogue) for each in listed]

        def gravity(place: int) -> str | None:
            return theme.colours().bad if listed[place].certain else None

        self.table.set_columns(
            [
                Column("Problem", [each.kind.value for each in listed], colour=gravity),
                Column("Where", places, stretch=True),
            ]
        )
        self.detail.setText("Choose a row to go to its node. Red ones are beyond chance.")

    def _go(self, place: int) -> None:
        assert self.selection.model
        problem = self.listed[place]
        catalogue = self.selection.model.catalogue
        self.detail.setText(wording.finding(problem, self.selection.tree, catalogue))
        self.selection.jump_to(problem.node)
