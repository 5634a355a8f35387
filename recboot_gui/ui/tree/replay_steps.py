"""One person's interview step by step, with the list that they would see at each."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from recboot_gui.inspection.naming import Terms, capitalised
from recboot_gui.inspection.replay import Replay, Step
from recboot_gui.interview.reasons import Pick
from recboot_gui.ui import text, theme
from recboot_gui.ui.scatter import Scatter
from recboot_gui.ui.tables import Column
from recboot_gui.ui.tree import formatting
from recboot_gui.ui.tree.controls import stack, stretched
from recboot_gui.ui.tree.inspector_table import InspectorTable
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.widgets import Segmented, column

LIST, RATINGS, CHART = range(3)

_ROWS_SHOWN = 5


class ReplaySteps(QWidget):
    moved = Signal()  # `step` has changed.

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self.replay: Replay | None = None
        self.step: Step | None = None
        self.table = InspectorTable("Steps", self._show_step)
        self.picks = InspectorTable("The list at this step", wrap=False)
        self.view = Segmented("Show", ["List", "Ratings", "Chart"])
        self.scatter = Scatter("Predicted against true ratings", "True rating", "Predicted")
        self.ratings = InspectorTable("Scored ratings", self.scatter.select_row)
        views = stack(self.picks, self.ratings, self.scatter, selector=self.view)
        self.table.setMinimumHeight(
            _ROWS_SHOWN * self.table.verticalHeader().defaultSectionSize() + 44
        )
        self.setLayout(stretched(column(self.table, self.view, views, spacing=6), {0: 1, 2: 3}))
        self.scatter.row_selected.connect(self.ratings.select_row)

    def show_replay(self, replay: Replay | None) -> None:
        self.replay, self.step = replay, None
        if not replay:
            for table in (self.table, self.picks, self.ratings):
                table.set_columns([])
            self.scatter.set_points([], [], str)
            self.moved.emit()
            return
        terms, steps = self._selection.terms, replay.steps
        told = [_step_text(step, terms) for step in steps]

        def in_full(place: int) -> str:
            answers = steps[place].answers.items()
            lines = (f"{terms.catalogue.label(item)}: {terms.answer(own)}" for item, own in answers)
            return "\n".join(lines) or told[place]

        columns = [Column("Step", told, cell_tip=in_full)]
        if replay.scored:
            scores = np.array([step.score for step in steps])
            columns.append(
                Column(terms.metric.label(), scores, formatting.score, "Theirs, by then")
            )
        self.table.set_columns(columns)
        rated = steps[0].predictions is not None
        self.view.setVisible(rated)
        if not rated:
            self.view.set_index(LIST)
        self.table.select_row(len(steps) - 1)
        self._show_step(len(steps) - 1)

    def _show_step(self, place: int) -> None:
        assert self.replay
        self.step = step = self.replay.steps[place]
        terms, scored, picks = self._selection.terms, self.replay.scored, step.picks
        titles = [terms.catalogue.label(pick.item) for pick in picks]
        earlier = [pick.item for pick in self.replay.steps[max(place - 1, 0)].picks]
        moves = [_move(pick.item, at, earlier) for at, pick in enumerate(picks)]
        columns = [
            Column("#", np.arange(1, len(picks) + 1), width=36),
            Column(
                terms.nouns.one.capitalize(),
                titles,
                tip="A held-out user's list leaves out what is not kept back for scoring",
                cell_tip=lambda at: f"{titles[at]}\n{_reason(picks[at], terms)}",
            ),
            Column(
                "",
                moves,
                tip="Since the step before",
                colour=lambda _: theme.colours().muted,
                width=46,
            ),
        ]
        if scored:
            own = np.array([scored.get(pick.item, np.nan) for pick in picks])
            shown = _plain if terms.graded else lambda _: "yes"
            tip = f"Their {terms.row}, if it is among those kept back"
            columns.append(Column("Rated" if terms.graded else "Picked", own, shown, tip))
        self.picks.set_columns(columns)
        if step.predictions is not None:
            titles_scored = list(map(terms.catalogue.label, scored))
            true = Column("True", np.array(list(scored.values())), _plain)
            guess = Column("Predicted", step.predictions, lambda value: text.number(value, 2))
            self.ratings.set_columns(
                [Column(terms.nouns.one.capitalize(), titles_scored), true, guess]
            )
            self.scatter.set_points(
                true.values,
                step.predictions,
                lambda k: f"{titles_scored[k]}\nRated {true.shown(k)}, predicted {guess.shown(k)}",
            )
        self.moved.emit()


def _plain(value: float) -> str:
    return f"{value:g}"


def _step_text(step: Step, terms: Terms) -> str:
    if step.answers:
        return capitalised("volunteered: " * step.volunteered + terms.replied(step.answers))
    return capitalised(terms.opened(step.evidence)) if step.opening else "Before any answer"


def _move(item: int, place: int, earlier: list[int]) -> str:
    """Say how an item's rank changed from the `earlier` list: "new", "▲ 2", or "" if it did not."""
    if item not in earlier:
        return "new"
    rise = earlier.index(item) - place
    return f"{'▲' if rise > 0 else '▼'} {abs(rise)}" if rise else ""


def _reason(pick: Pick, terms: Terms) -> str:
    if pick.because is None:
        return "Popular with people like them"
    because = pick.because
    return f"Because of {because if isinstance(because, str) else terms.catalogue.label(because)}"
