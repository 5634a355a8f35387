"""The questions that competed at the selected node, as a table and a scatter plot."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSplitter

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.inspection import candidates
from recboot_gui.inspection.candidates import LEADERS, ROUNDS, CandidateScores
from recboot_gui.inspection.layout import is_opening
from recboot_gui.inspection.lists import replaceable
from recboot_gui.interview.model import Model
from recboot_gui.questions.evidence import NO_ITEM
from recboot_gui.trees.edits import Action
from recboot_gui.ui import text
from recboot_gui.ui.scatter import Scatter
from recboot_gui.ui.tables import Column
from recboot_gui.ui.tree.candidate_columns import candidate_columns
from recboot_gui.ui.tree.controls import combo_box, stretched
from recboot_gui.ui.tree.inspector_table import InspectorTable
from recboot_gui.ui.tree.page import NEEDS_RATINGS, InspectorPage
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.widgets import button, column, row, search_box

_TYPING_MILLISECONDS = 250
_PROGRESS_DELAY_MILLISECONDS = 500  # A quicker job would only flicker in the status bar.
_RESAMPLING = "resampling"
_SLOT_WIDTH = 300


class CandidatesPage(InspectorPage):
    """Lists the items that the selected node could ask, and lets the user swap or ban one."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, "table", per_node=True)
        self.candidate_scores: CandidateScores | None = None
        self.items: Ints = np.arange(0)  # The item in each row.
        self._wins: Floats | None = None
        self._columns: list[Column] = []
        self._axes: list[Column] = []
        self._places: list[int] = []  # What each entry of `slot_box` would replace.
        self.search = search_box("Search")
        self.table = InspectorTable("Candidates", self._choose)
        self.scatter = Scatter("Candidates by gain")
        self.axis_box = combo_box("Plot gain against", self._plot)
        self.slot_box = combo_box("The title to replace", self._replace_another)
        self.slot_box.setFixedWidth(_SLOT_WIDTH)
        self.resample_button = button(
            "Resample",
            self._resample,
            icon="restart",
            tip=f"Draw the training users anew {ROUNDS} times, and count how often each of the "
            f"{LEADERS} leading candidates wins.",
        )
        self.ask_button = button("Ask this instead", self._ask, role="primary")
        self.ban_button = button("Ban", self._ban, icon="ban", tip="Never ask this, in any tree")
        self.status = text.ElidedLabel(role="muted")
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)

        views = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=True)
        views.addWidget(self.table)
        views.addWidget(self.scatter)
        views.setSizes([620, 380])
        header = row(self.search, self.axis_box, self.resample_button)
        footer = row(self.status, self.ban_button, self.slot_box, self.ask_button)
        self.set_content(stretched(column(header, views, stretched(footer, {0: 1})), {1: 1}))

        self.empty.button.setText("Score the candidates")
        self.empty.button.clicked.connect(self.invalidate)
        self.search.textChanged.connect(self._search)
        self._typing.timeout.connect(self._look_up)
        self.scatter.row_selected.connect(self._choose)
        selection.workspace.state_changed.connect(self._update_buttons)

    @property
    def item(self) -> int | None:
        """The item in the selected row, if any."""
        chosen = self.table.selected_row()
        return None if chosen is None else int(self.items[chosen])

    def invalidate(self) -> None:
        self.selection.workspace.jobs.cancel(_RESAMPLING)
        self.candidate_scores = self._wins = None
        self.table.set_columns([])
        super().invalidate()

    def populate(self, model: Model) -> None:
        analysis, node = self.selection.analysis, self.selection.node
        self.scatter.set_points([], [], str)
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
            self.show_message(NEEDS_RATINGS)

    def _listing_ended(self) -> None:
        if not self.candidate_scores:
            self.show_message("Scoring the candidates was stopped.")

    def _show_scored(self, candidate_scores: CandidateScores) -> None:
        self._show(candidate_scores)
        self._look_up()

    def _show(self, candidate_scores: CandidateScores) -> None:
        """Show newly scored candidates, keeping the selection, scroll position and plot axis."""
        selected = self.item if self.candidate_scores else candidate_scores.chosen
        self.candidate_scores, self.items = candidate_scores, candidate_scores.items
        self._columns, self._axes = candidate_columns(
            candidate_scores, self.selection.terms, self._wins
        )
        axis = max(self.axis_box.currentIndex(), 0)
        self.axis_box.clear()
        self.axis_box.addItems([f"Plot {each.name.lower()}" for each in self._axes])
        self.axis_box.setCurrentIndex(min(axis, len(self._axes) - 1))
        scrolled = self.table.verticalScrollBar().value()
        self.table.set_columns(self._columns)
        self.table.doItemsLayout()
        self.table.verticalScrollBar().setValue(scrolled)
        for place in np.flatnonzero(self.items == selected).tolist():
            self.table.select_row(place)
        self._plot()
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

    def _plot(self) -> None:
        if not self.candidate_scores:
            return
        if not self.axis_box.currentIndex() and np.isnan(self.candidate_scores.changes).all():
            self.axis_box.setCurrentIndex(1)  # Nobody is held out here, so it would be empty.
        (titles, gains, *_), other = self._columns, self._axes[self.axis_box.currentIndex()]

        def describe(place: int) -> str:
            return "\n".join(
                [
                    titles.shown(place),
                    *(f"{each.name} {each.shown(place)}" for each in (gains, other)),
                ]
            )

        self.scatter.set_labels("Gain on training users", other.name)
        self.scatter.set_points(gains.values, other.values, describe)
        self.scatter.select_row(self.table.selected_row())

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
        """Select a row in the table and the plot, and work out its held-out change if missing."""
        if self.table.selected_row() != place:
            self.table.select_row(place)
        self.scatter.select_row(place)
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

    def _resample(self) -> None:
        if candidate_scores := self.candidate_scores:
            work = partial(candidates.win_shares, candidate_scores)
            self.selection.workspace.jobs.start("Resampling", work, self._add_wins, key=_RESAMPLING)

    def _add_wins(self, wins: Floats) -> None:
        assert self.candidate_scores  # Another node cancels the resampling.
        self._wins = wins
        self._show(self.candidate_scores)

    def _update_buttons(self) -> None:
        editable = self.selection.workspace.can_edit and self.item is not None
        asked = self.candidate_scores is not None and self.item in self.candidate_scores.asked
        self.ask_button.setEnabled(editable and not asked and bool(self._places))
        self.ban_button.setEnabled(editable)
        self.slot_box.setEnabled(self.candidate_scores is not None)
        self.resample_button.setEnabled(
            self.candidate_scores is not None and bool(self.candidate_scores.competed.any())
        )

    def _ask(self) -> None:
        if self.candidate_scores and self.item is not None:
            page = self.candidate_scores.page_with(self.item)
            self.selection.workspace.edit(self.selection.edit_here(Action.ASK, *page))

    def _ban(self) -> None:
        if self.item is not None:
            self.selection.workspace.edit(self.selection.edit_here(Action.BAN, self.item))
