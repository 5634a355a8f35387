"""The questions that competed at the selected node, each against the current one."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer

from recboot_gui.core.arrays import Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.inspection import candidates
from recboot_gui.inspection.candidates import CandidateScores
from recboot_gui.inspection.layout import is_opening
from recboot_gui.inspection.lists import replaceable
from recboot_gui.interview.model import Model
from recboot_gui.questions.evidence import NO_ITEM
from recboot_gui.trees.edits import Action
from recboot_gui.ui import text
from recboot_gui.ui.tree.candidate_columns import candidate_columns
from recboot_gui.ui.tree.controls import combo_box, stretched
from recboot_gui.ui.tree.inspector_table import InspectorTable
from recboot_gui.ui.tree.page import InspectorPage
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.widgets import button, column, row, search_box

_TYPING_MILLISECONDS = 250
_PROGRESS_DELAY_MILLISECONDS = 500  # A quicker job would only flicker in the status bar.


class CandidatesPage(InspectorPage):
    """Lists the items that the selected node could ask, and lets the user swap or ban one."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, "table", per_node=True)
        self.candidate_scores: CandidateScores | None = None
        self.items: Ints = np.arange(0)  # The item in each row.
        self._places: list[int] = []  # What each entry of `slot_box` would replace.
        self.search = search_box("Search")
        self.table = InspectorTable("Candidates", self._choose)
        self.slot_box = combo_box("The title to replace", self._replace_another)
        self.ask_button = button("Ask this instead", self._ask, role="primary")
        self.ban_button = button("Ban", self._ban, icon="ban", tip="Never ask this, in any tree")
        self.status = text.ElidedLabel(role="muted")
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)

        footer = stretched(row(self.status, self.ban_button, self.ask_button), {0: 1})
        self.set_content(stretched(column(self.slot_box, self.search, self.table, footer), {2: 1}))

        self.empty.button.setText("Score the candidates")
        self.empty.button.clicked.connect(self.invalidate)
        self.search.textChanged.connect(self._search)
        self._typing.timeout.connect(self._look_up)
        selection.workspace.state_changed.connect(self._update_buttons)

    @property
    def item(self) -> int | None:
        """The item in the selected row, if any."""
        chosen = self.table.selected_row()
        return None if chosen is None else int(self.items[chosen])

    def invalidate(self) -> None:
        self.candidate_scores = None
        self.table.set_columns([])
        super().invalidate()

    def populate(self, model: Model) -> None:
        analysis, node = self.selection.analysis, self.selection.node
        self._places, name = (
            replaceable(model, self.selection.index, node),
            self.selection.terms.name,
        )
        opening = is_opening(self.selection.tree, node)
        added = "As one more title" if opening else "In place of a slot"
        self.slot_box.clear()
        self.slot_box.addItems(
            [added if item == NO_ITEM else f"In place of {name(item)}" for item in self._places]
        )
        self.slot_box.setVisible(len(self._places) > 1)
        self.ask_button.setText("Ask on every first page" if opening else "Ask this instead")
        self.search.setPlaceholderText(f"Search, or look up any {self.selection.noun}")
        self.status.setText("Scoring the candidates…")
        self._update_buttons()
        self.empty.button.setVisible(analysis is not None)
        if analysis:

            def work(monitor: Monitor) -> CandidateScores:
                monitor.report("Scoring the candidates")
                # Only the first, short stage reports progress, so a progress bar would look stuck.
                return candidates.candidates_at(analysis, node, replace(monitor, on_progress=None))

            job = self.start_job(work, self._show_scored, on_end=self._listing_ended)
            reveal = partial(self.selection.workspace.jobs.reveal, job)
            QTimer.singleShot(_PROGRESS_DELAY_MILLISECONDS, self, reveal)
        else:
            self.show_message(self.needs_ratings)

    def _listing_ended(self) -> None:
        if not self.candidate_scores:
            self.show_message("Scoring the candidates was stopped.")

    def _show_scored(self, candidate_scores: CandidateScores) -> None:
        self._show(candidate_scores)
        self._look_up()

    def _show(self, candidate_scores: CandidateScores) -> None:
        """Show newly scored candidates, keeping the selection and the scroll position."""
        selected = self.item if self.candidate_scores else candidate_scores.chosen
        self.candidate_scores, self.items = candidate_scores, candidate_scores.items
        scrolled = self.table.verticalScrollBar().value()
        self.table.set_columns(candidate_columns(candidate_scores, self.selection.terms))
        self.table.doItemsLayout()
        self.table.verticalScrollBar().setValue(scrolled)
        for place in np.flatnonzero(self.items == selected).tolist():
            self.table.select_row(place)
        self._show_status(candidate_scores)
        self._update_buttons()

    def _show_status(self, candidate_scores: CandidateScores) -> None:
        held = candidate_scores.analysis.model.stats[candidate_scores.analysis.index].heldout_users[
            candidate_scores.node
        ]
        competed = text.count(len(candidate_scores.ranked), "candidate")
        words = f"{competed}, {text.count(held, 'held-out user')}"
        if self.search.text().strip() and not self.table.model().rowCount():
            words = "Nothing matches, or it was asked on the way here."
        self.status.setText(words)

    def _search(self, query: str) -> None:
        self.table.search(query)
        self._update_buttons()
        self._typing.start()

    def _look_up(self) -> None:
        """Score the items that match the search, including those that did not compete."""
        query, candidate_scores = self.search.text().strip(), self.candidate_scores
        if candidate_scores and query:
            self.start_job(
                lambda monitor: candidates.looked_up(candidate_scores, query, monitor), self._show
            )
        elif candidate_scores:
            self._show_status(candidate_scores)

    def _choose(self, place: int) -> None:
        """Work out the selected row's held-out change, if it is missing."""
        self._update_buttons()
        candidate_scores, item = self.candidate_scores, self.items[place : place + 1]
        if candidate_scores and np.isnan(candidate_scores.changes[item[0]]):
            self.start_job(
                lambda monitor: candidates.scored(candidate_scores, item, monitor), self._show
            )

    def _replace_another(self, place: int) -> None:
        """Score the candidates again, as replacements for another title of the page."""
        if candidate_scores := self.candidate_scores:
            chosen, untried = (
                self._places[place],
                np.full(len(candidate_scores.changes), np.nan),
            )
            self._show(replace(candidate_scores, chosen=chosen, changes=untried))
            self.start_job(
                partial(candidates.replacing, candidate_scores, chosen), self._show_scored
            )

    def _update_buttons(self) -> None:
        editable = self.selection.workspace.can_edit and self.item is not None
        asked = self.candidate_scores is not None and self.item in self.candidate_scores.asked
        self.ask_button.setEnabled(editable and not asked and bool(self._places))
        self.ban_button.setEnabled(editable)
        self.slot_box.setEnabled(self.candidate_scores is not None)

    def _ask(self) -> None:
        if self.candidate_scores and self.item is not None:
            page = self.candidate_scores.page_with(self.item)
            self.selection.workspace.edit(self.selection.edit_here(Action.ASK, *page))

    def _ban(self) -> None:
        if self.item is not None:
            self.selection.workspace.edit(self.selection.edit_here(Action.BAN, self.item))
