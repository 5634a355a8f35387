"""The page that lists suspect nodes: significant problems first, and hints on request."""

import numpy as np
from PySide6.QtCore import Signal

from recboot_gui.inspection.problems import Findings, Problem, find_problems
from recboot_gui.interview.model import Model
from recboot_gui.ui import text, theme
from recboot_gui.ui.tables import Column
from recboot_gui.ui.tree import formatting, wording
from recboot_gui.ui.tree.controls import stretched
from recboot_gui.ui.tree.inspector_table import InspectorTable
from recboot_gui.ui.tree.page import InspectorPage
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.widgets import STRETCH, button, column, heading, row


class ProblemsPage(InspectorPage):
    """It searches even while hidden, because the drawing marks the problems that it finds."""

    found = Signal(list)  # The nodes whose harm is beyond chance.

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, "check", per_node=False)
        # `_search` invalidates the page, after it has dropped the previous tree's findings.
        selection.tree_changed.disconnect(self.invalidate)
        selection.tree_changed.connect(self._search)
        self.findings: Findings | None = None
        self.listed: list[Problem] = []
        self.headline, self.basis = heading(""), text.label(role="muted", wrap=True)
        self.more_button = button("", self._list, role="flat")
        self.more_button.setCheckable(True)
        self.table = InspectorTable("Problems", self._go)
        self.detail = text.label(wrap=True)
        top = row(self.headline, STRETCH, self.more_button)
        content = column(column(top, self.basis, spacing=2), self.table, self.detail, STRETCH)
        self.set_content(stretched(content, {1: 1000}))
        self.table.row_activated.connect(self._go)
        self._search()

    def populate(self, model: Model) -> None:
        if self.findings is None:
            self.show_message(
                "Looking for problems…" if self.selection.analysis else self.needs_ratings
            )
            return
        certain, tests = sum(each.certain for each in self.findings.problems), self.findings.tests
        self.show_message("" if self.findings.problems else "Nothing in this tree looks wrong.")
        self.headline.setText(
            text.count(certain, "clear problem") if certain else "No clear problem"
        )
        self.basis.setText(
            "A clear problem is too large to be bad luck. A hint may be only that. "
            "Those with the most to gain come first."
            if tests
            else "Too few users are held out to test any node."
        )
        self._list()

    def _search(self) -> None:
        jobs, analysis, key = (
            self.selection.workspace.jobs,
            self.selection.analysis,
            (id(self), "search"),
        )
        jobs.cancel(key)
        self._set_findings(None)
        if analysis:
            jobs.start(
                "Looking for problems",
                lambda monitor: find_problems(analysis, monitor),
                self._set_findings,
                key=key,
                quiet=True,
            )

    def _set_findings(self, findings: Findings | None) -> None:
        self.findings = findings
        self.found.emit(
            [each.node for each in findings.problems if each.certain] if findings else []
        )
        self.invalidate()

    def _list(self) -> None:
        if not self.findings:
            return
        tree, terms, unfolded = (
            self.selection.tree,
            self.selection.terms,
            self.more_button.isChecked(),
        )
        self.listed = listed = [p for p in self.findings.problems if p.certain or unfolded]
        rest = sum(not each.certain for each in self.findings.problems)
        self.more_button.setText(f"{'Hide' if unfolded else 'Show'} {text.count(rest, 'hint')}")
        self.more_button.setVisible(bool(rest))
        certain = np.array([each.certain for each in listed], bool)
        self.table.set_columns(
            [
                Column(
                    "Problem",
                    np.array([each.kind for each in listed], int),
                    lambda kind: wording.kind_name(kind, terms),
                    left=True,
                    colour=lambda place: theme.colours().bad if certain[place] else None,
                ),
                Column(
                    "Where", [wording.place(each, tree, terms) for each in listed], stretch=True
                ),
                Column("Users", tree.users[[each.node for each in listed]], tip="In training"),
                Column(
                    "To gain",
                    np.array([each.gain or np.nan for each in listed]),
                    formatting.score,
                    f"How much the {terms.score} of all held-out users would improve if this did "
                    "no harm. A better question may gain more.",
                ),
            ]
        )
        self.table.setVisible(bool(listed))
        self.detail.setText("Choose a row to go to its node." * bool(listed))

    def _go(self, place: int) -> None:
        problem, selection = self.listed[place], self.selection
        self.detail.setText(wording.finding(problem, selection.tree, selection.terms))
        selection.jump_to(problem.node)
