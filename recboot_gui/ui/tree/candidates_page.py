"""The questions that competed at the selected node, as a table and a scatter plot."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QComboBox, QSplitter

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.inspection import candidates
from recboot_gui.inspection.candidates import LEADERS, ROUNDS, Contest
from recboot_gui.inspection.measures import enough_heldout
from recboot_gui.interview.model import Model
from recboot_gui.trees.edits import Action
from recboot_gui.ui import text, theme
from recboot_gui.ui.colours import mix
from recboot_gui.ui.scatter import Scatter
from recboot_gui.ui.tables import Column
from recboot_gui.ui.tree import wording
from recboot_gui.ui.tree.selection import NEEDS_RATINGS, Page, Selection
from recboot_gui.ui.tree.title_table import TitleTable
from recboot_gui.ui.widgets import button, column, row, search_box

_TYPING_MILLISECONDS = 250
_PATIENCE_MILLISECONDS = 500  # A quicker listing would only flicker in the status bar.
_RESAMPLING = "resampling"
_HELDOUT = "Held out"
_AXES = {_HELDOUT: "Held-out gain"} | {
    name: name for name in ("Popularity", "Contention", "Coverage")
}


class CandidatesPage(Page):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, "table", per_node=True)
        self.contest: Contest | None = None
        self.items: Ints = np.arange(0)  # The item in each row.
        self._wins: Floats | None = None
        self._columns: dict[str, Column] = {}
        self.search = search_box("Search")
        self.table = TitleTable("Candidates")
        self.scatter = Scatter("Candidates by gain")
        self.axis_box = QComboBox()
        self.axis_box.setAccessibleName("Plot gain against")
        self.axis_box.addItems([f"Plot {name.lower()}" for name in _AXES.values()])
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
        footer = row(self.status, self.ban_button, self.ask_button)
        footer.setStretch(0, 1)
        content = column(row(self.search, self.axis_box, self.resample_button), views, footer)
        content.setStretch(1, 1)
        self.set_content(content)

        self.empty.button.setText("Score the candidates")
        self.empty.button.clicked.connect(self.outdate)
        self.search.textChanged.connect(self._search)
        self._typing.timeout.connect(self._look_up)
        self.table.row_selected.connect(self._choose)
        self.scatter.row_selected.connect(self._choose)
        self.axis_box.activated.connect(self._plot)
        selection.workspace.state_changed.connect(self._enable)

    @property
    def item(self) -> int | None:
        chosen = self.table.selected_row()
        return None if chosen is None else int(self.items[chosen])

    def outdate(self) -> None:
        self.selection.workspace.jobs.cancel(_RESAMPLING)
        self.contest = self._wins = None
        self._columns = {}
        self.table.set_columns([])
        super().outdate()

    def fill(self, model: Model) -> None:
        probe, node = self.selection.probe, self.selection.node
        self.scatter.set_points([], [], str)
        self.search.setPlaceholderText(f"Search, or look up any {self.selection.noun}")
        self.status.setText("Scoring the candidates…")
        self._enable()
        self.empty.button.setVisible(probe is not None)
        if probe:

            def work(monitor: Monitor) -> Contest:
                monitor.report("Scoring the candidates")
                # Only the first and shortest stage tells its share, which would look stuck.
                return candidates.contest_at(probe, node, replace(monitor, on_progress=None))

            job = self.work(work, self._begin, on_end=self._listing_ended)
            reveal = partial(self.selection.workspace.jobs.reveal, job)
            QTimer.singleShot(_PATIENCE_MILLISECONDS, self, reveal)
        else:
            self.say(NEEDS_RATINGS)

    def _listing_ended(self) -> None:
        if not self.contest:
            self.say("Scoring the candidates was stopped.")

    def _begin(self, contest: Contest) -> None:
        self._show(contest)
        self._look_up()

    def _show(self, contest: Contest) -> None:
        selected = self.item if self.contest else contest.chosen
        self.contest, self.items = contest, contest.items
        self._columns = {each.name: each for each in self._columns_of(contest)}
        scrolled = self.table.verticalScrollBar().value()
        self.table.set_columns(list(self._columns.values()))
        self.table.doItemsLayout()
        self.table.verticalScrollBar().setValue(scrolled)
        for place in np.flatnonzero(self.items == selected).tolist():
            self.table.select_row(place)
        self._plot()
        self._tell(contest)
        self._enable()

    def _tell(self, contest: Contest) -> None:
        held = contest.probe.model.stats[contest.probe.index].heldout_users[contest.node]
        competed = text.count(len(contest.ranked), "candidate")
        words = f"{competed}, {text.count(held, 'held-out user')}"
        if self.search.text().strip() and not self.table.model().rowCount():
            words = "Nothing matches, or it was asked on the way here."
        self.status.setText(words)

    def _columns_of(self, contest: Contest) -> list[Column]:
        items, stats, model = self.items, contest.stats, contest.probe.model
        heldout = contest.heldout_gains[items]
        trusted = enough_heldout(model.stats[contest.probe.index])[contest.node]
        titles = contest.titles[items]

        def standing(place: int) -> tuple[str | None, str]:
            if items[place] == contest.chosen:
                return theme.colours().accent, "\nAsked here"
            if contest.competed[items[place]]:
                return None, ""
            return theme.colours().muted, "\nLooked up; it did not compete"

        def judged(place: int) -> str:
            colours = theme.colours()
            if not trusted or np.isnan(heldout[place]):
                return colours.faint
            return colours.good if heldout[place] > 0 else colours.bad

        def answers(place: int) -> str:
            counts = enumerate(contest.answers(items[place]))
            return ", ".join(f"{text.answer_word(k)} {text.count(n)}" for k, n in counts)

        def bar(painter: QPainter, box: QRect, place: int) -> None:
            _paint_answers(painter, box, contest.answers(items[place]))

        wins = []
        if self._wins is not None:
            wins = [Column("Wins", self._wins[items], text.percent, "Share of the resamples won")]
        return [
            Column(
                self.selection.noun.capitalize(),
                titles,
                stretch=True,
                colour=lambda place: standing(place)[0],
                cell_tip=lambda place: titles[place] + standing(place)[1],
            ),
            Column("Gain", contest.gains[items], wording.gain, "On the training users"),
            *wins,
            Column(
                _HELDOUT,
                heldout,
                lambda value: text.number(value, 4, signed=True),
                "Held-out gain: how far this one question lowers the RMSE of the node's held-out "
                "users. Worked out for the leaders, and for any row that you select or search for.",
                colour=judged,
            ),
            Column(
                "Answers",
                stats.likes[items],
                tip="Like, dislike and haven't seen, among the node's training users",
                width=72,
                cell_tip=answers,
                paint=bar,
            ),
            Column("Popularity", stats.popularity[items], tip="Ratings by the node's users"),
            Column("Contention", stats.contention[items], tip="Entropy of those ratings, in bits"),
            Column("Coverage", stats.coverage[items], tip="Other ratings by the same users"),
        ]

    def _plot(self) -> None:
        if not self.contest:
            return
        if not self.axis_box.currentIndex() and np.isnan(self.contest.heldout_gains).all():
            self.axis_box.setCurrentIndex(1)  # Nobody is held out here, so it would be empty.
        key, name = list(_AXES.items())[self.axis_box.currentIndex()]
        titles, gains = next(iter(self._columns.values())), self._columns["Gain"]
        other = self._columns[key]

        def describe(place: int) -> str:
            return f"{titles.shown(place)}\nGain {gains.shown(place)}\n{name} {other.shown(place)}"

        self.scatter.set_labels("Gain on training users", name)
        self.scatter.set_points(gains.values, other.values, describe)
        self.scatter.select_row(self.table.selected_row())

    def _search(self, query: str) -> None:
        self.table.search(query)
        self._enable()
        self._typing.start()

    def _look_up(self) -> None:
        query, contest = self.search.text().strip(), self.contest
        if contest and query:
            self.work(lambda monitor: candidates.looked_up(contest, query, monitor), self._show)
        elif contest:
            self._tell(contest)

    def _choose(self, place: int) -> None:
        if self.table.selected_row() != place:
            self.table.select_row(place)
        self.scatter.select_row(place)
        self._enable()
        contest, item = self.contest, self.items[place : place + 1]
        if contest and np.isnan(contest.heldout_gains[item[0]]):
            self.work(lambda monitor: candidates.scored(contest, item, monitor), self._show)

    def _resample(self) -> None:
        if contest := self.contest:
            work = partial(candidates.win_shares, contest)
            self.selection.workspace.jobs.start("Resampling", work, self._add_wins, key=_RESAMPLING)

    def _add_wins(self, wins: Floats) -> None:
        assert self.contest  # Another node cancels the resampling.
        self._wins = wins
        self._show(self.contest)

    def _enable(self) -> None:
        editable = self.selection.workspace.can_edit and self.item is not None
        asked = self.contest is not None and self.item == self.contest.chosen
        self.ask_button.setEnabled(editable and not asked)
        self.ban_button.setEnabled(editable)
        self.resample_button.setEnabled(
            self.contest is not None and bool(self.contest.competed.any())
        )

    def _ask(self) -> None:
        self._edit(Action.ASK)

    def _ban(self) -> None:
        self._edit(Action.BAN)

    def _edit(self, action: Action) -> None:
        if self.item is not None:
            self.selection.workspace.edit(self.selection.edit_here(action, self.item))


def _paint_answers(painter: QPainter, box: QRect, counts: tuple[int, int, int]) -> None:
    colours, left = theme.colours(), float(box.left())
    fills = (colours.like, colours.dislike, mix(colours.surface, colours.unknown, 0.3))
    for count, fill in zip(counts, fills, strict=True):
        width = box.width() * count / max(sum(counts), 1)
        painter.fillRect(QRectF(left, box.center().y() - 4, width, 10), QColor(fill))
        left += width
