"""The page that replays an interview for a held-out user, or for a taste that is typed in."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit

from recboot_gui.core.progress import Monitor
from recboot_gui.inspection.naming import Terms, capitalised
from recboot_gui.inspection.replay import (
    Replay,
    UserChanges,
    replay_taste,
    replay_user,
    user_changes_of,
)
from recboot_gui.inspection.taste import Entry, Taste, read_taste
from recboot_gui.interview.model import Model
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui import text
from recboot_gui.ui.tables import Column
from recboot_gui.ui.tree.controls import panel, stack
from recboot_gui.ui.tree.inspector_table import InspectorTable, change_column
from recboot_gui.ui.tree.page import NEEDS_HELDOUT, InspectorPage
from recboot_gui.ui.tree.replay_steps import ReplaySteps
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.widgets import STRETCH, Segmented, column, row, search_box

USER, TASTE = range(2)

_TYPING_MILLISECONDS = 300
_USERS_SHOWN = 3
_ENTRIES_LISTED = 4


class ReplayPage(InspectorPage):
    traced = Signal(object)  # The Evidence at the chosen step, or None when the page is left.

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, "user", per_node=False)
        self.changes: UserChanges | None = None
        self._user_id: str | None = None  # Stays selected after an edit or a change of model.
        self.source = Segmented("Replay", ["Held-out user", "Typed taste"])
        self.search = search_box("Find a user")
        self.users = InspectorTable("Held-out users", wrap=False)
        self.taste = QPlainTextEdit(tabChangesFocus=True)
        self.taste.setAccessibleName("Taste")
        self.topics_box = QCheckBox("Mark its topics at the start")
        self.topics_box.setChecked(True)
        self.note = text.label(role="muted", wrap=True)
        self.steps = ReplaySteps(selection)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)

        sources = stack(
            self.users, panel(column(self.taste, self.topics_box)), selector=self.source
        )
        # The table's heading and frame take about two rows.
        row_height = self.users.verticalHeader().defaultSectionSize()
        sources.setFixedHeight((_USERS_SHOWN + 2) * row_height)
        header = row(self.source, STRETCH, self.search)
        self.set_content(column(header, sources, self.note, self.steps, spacing=6))

        self.source.changed.connect(self.invalidate)
        self.search.textChanged.connect(self.users.search)
        self.users.row_selected.connect(self._follow)
        self.taste.textChanged.connect(self._typing.start)
        self.topics_box.toggled.connect(self._replay_taste)
        self._typing.timeout.connect(self._replay_taste)
        self.steps.moved.connect(self._emit_trace)

    def populate(self, model: Model) -> None:
        analysis, terms = self.selection.analysis, self.selection.terms
        self.changes = None
        self.users.set_columns([])
        self.search.setVisible(self.source.index() == USER)
        self.steps.show_replay(None)
        if self.source.index() == TASTE:
            against = " Put “not” before a dislike." * terms.graded
            self.taste.setPlaceholderText(
                f"Type the {terms.nouns.many} or topics that someone likes, one to a line.{against}"
            )
            self.topics_box.setVisible(model.trees[0].opening is not None)
            self._replay_taste()
        elif not analysis:
            self.note.setText(self.needs_ratings)
        elif not model.stats[analysis.index].heldout_users[ROOT]:
            self.note.setText(NEEDS_HELDOUT)
        else:
            self.note.setText("Interviewing the held-out users…")
            self.start_job(lambda monitor: user_changes_of(analysis, monitor), self._list)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._emit_trace()

    def hideEvent(self, event: QHideEvent) -> None:
        self.traced.emit(None)

    def _list(self, users: UserChanges) -> None:
        self.changes, terms = users, self.selection.terms
        self.note.setText(
            f"The interview hurts {users.hurt:,} of {len(users.ids):,}, who come first."
        )
        changes = change_column(users.changes, terms, "What the whole interview does to theirs.")
        self.users.set_columns(
            [
                Column("User", users.ids),
                Column(
                    f"{terms.row.title()}s",
                    users.counts,
                    tip=f"Their {terms.row}s that are kept back for scoring",
                ),
                changes,
            ]
        )
        place = users.ids.index(self._user_id) if self._user_id in users.ids else 0
        self.users.select_row(place)
        self._follow(place)

    def _follow(self, place: int) -> None:
        if (analysis := self.selection.analysis) and self.changes:
            self._user_id, user = self.changes.ids[place], int(self.changes.users[place])
            self.start_job(
                lambda monitor: replay_user(analysis.model, analysis.people, user, monitor),
                self.steps.show_replay,
            )

    def _replay_taste(self) -> None:
        model, typed, choose = (
            self.selection.model,
            self.taste.toPlainText(),
            self.topics_box.isChecked(),
        )
        if not model or self.source.index() != TASTE:
            return
        terms = self.selection.terms

        def work(monitor: Monitor) -> tuple[Taste, Replay]:
            taste = read_taste(typed, model.catalogue, terms.graded, monitor)
            return taste, replay_taste(model, taste, choose)

        def show(found: tuple[Taste, Replay]) -> None:
            entries = sorted(found[0].entries, key=lambda each: bool(len(each.items)))
            lines = [_entry_text(each, terms) for each in entries[:_ENTRIES_LISTED]]
            self.note.setText("\n".join(lines + ["…"] * (len(entries) > _ENTRIES_LISTED)))
            self.steps.show_replay(found[1])

        self.start_job(work, show)

    def _emit_trace(self) -> None:
        """Have the drawing highlight the path up to the chosen step."""
        if self.isVisible():
            self.traced.emit(self.steps.step and self.steps.step.evidence)


def _entry_text(entry: Entry, terms: Terms) -> str:
    """Say how one entry of a typed taste was understood."""
    if not len(entry.items):
        return f"Nothing matches “{entry.typed:.40}”."
    what = terms.catalogue.label(int(entry.items[0]))
    if entry.topic or len(entry.items) > 1:
        what = f"{entry.topic or entry.typed:.40} ({len(entry.items):,} {terms.nouns.many})"
    return capitalised(terms.said([(what, entry.answer)]))
