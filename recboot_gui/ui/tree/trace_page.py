"""One held-out user's path, their answers, and predicted against true ratings."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from recboot_gui.inspection.trace import Roster, Trace, roster_of, trace_of
from recboot_gui.interview.model import Model
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui import text
from recboot_gui.ui.scatter import Scatter
from recboot_gui.ui.tables import Column, Table
from recboot_gui.ui.tree import wording
from recboot_gui.ui.tree.selection import NEEDS_HELDOUT, NEEDS_RATINGS, Page, Selection
from recboot_gui.ui.tree.title_table import TitleTable
from recboot_gui.ui.widgets import Segmented, column, search_box


class TracePage(Page):
    traced = Signal(object)  # The user's {item: Answer}, or None when the page is left.

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, "user", per_node=False)
        self.trace: Trace | None = None
        self._roster: Roster | None = None
        self._user_id: str | None = None  # Followed through edits and from tree to tree.
        self.search = search_box("Find a held-out user")
        self.users = Table("Held-out users")
        self.view = Segmented("Show", ["Answers", "Ratings", "Chart"])
        self.answers, self.ratings = TitleTable("Answers"), TitleTable("Scored ratings")
        self.scatter = Scatter("Predicted against true ratings", "True rating", "Predicted")
        views = QStackedWidget()
        for each in (self.answers, self.ratings, self.scatter):
            views.addWidget(each)
        content = column(self.search, self.users, self.view, views)
        content.setStretch(1, 4)
        content.setStretch(3, 5)
        self.set_content(content)
        self.search.textChanged.connect(self.users.search)
        self.users.row_selected.connect(self._follow)
        self.view.changed.connect(views.setCurrentIndex)
        self.ratings.row_selected.connect(self.scatter.select_row)
        self.scatter.row_selected.connect(self.ratings.select_row)

    def fill(self, model: Model) -> None:
        probe, self.trace = self.selection.probe, None
        self.traced.emit(None)
        if not probe:
            self.say(NEEDS_RATINGS)
        elif not model.stats[probe.index].heldout_users[ROOT]:
            self.say(NEEDS_HELDOUT)
        else:
            self.say("Following the held-out users…")
            self.work(lambda monitor: _with_ids(roster_of(probe, monitor)), self._list)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._light()

    def hideEvent(self, event: QHideEvent) -> None:
        self.traced.emit(None)

    def _list(self, found: tuple[Roster, Column]) -> None:
        roster, ids = found
        self.say("")
        self._roster = roster
        self.users.set_columns(
            [
                ids,
                Column("Scored", roster.counts, tip="Ratings kept back from their answers"),
                Column("RMSE", roster.rmse, tip="At the end of their path"),
                Column(
                    "Change",
                    roster.change,
                    lambda value: text.number(value, signed=True),
                    "From their RMSE with no questions asked",
                ),
            ]
        )
        user = roster.ids.index(self._user_id) if self._user_id in roster.ids else 0
        self.users.select_row(user)
        self._follow(user)

    def _follow(self, user: int) -> None:
        if (probe := self.selection.probe) and self._roster:
            self._user_id = self._roster.ids[user]
            self.work(lambda _: trace_of(probe, user), self._show)

    def _show(self, trace: Trace) -> None:
        assert self.selection.model
        self.trace, catalogue = trace, self.selection.model.catalogue
        steps = [wording.step_into(self.selection.tree, catalogue, node) for node in trace.nodes]
        self.answers.set_columns(
            [Column("Answer", steps), Column("RMSE", trace.rmse, tip="Theirs, after this answer")]
        )
        titles = list(map(catalogue.label, trace.items.tolist()))
        true = Column("True", trace.ratings, lambda value: f"{value:g}")
        predicted = Column("Predicted", trace.predictions, lambda value: text.number(value, 2))
        self.ratings.set_columns(
            [Column(self.selection.noun.capitalize(), titles), true, predicted]
        )
        self.scatter.set_points(
            trace.ratings,
            trace.predictions,
            lambda k: f"{titles[k]}\nRated {true.shown(k)}, predicted {predicted.shown(k)}",
        )
        self._light()

    def _light(self) -> None:
        if self.trace and self.isVisible():
            self.traced.emit(dict(self.trace.evidence.answers))


def _with_ids(roster: Roster) -> tuple[Roster, Column]:
    ids = Column("User", roster.ids)
    ids.prepare()
    return roster, ids
