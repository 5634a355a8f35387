"""The table of every strategy after one number of titles, compared with the reference."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from recboot_gui.evaluation.standings import Figures, Standing, Verdict, standings, table_verdict
from recboot_gui.evaluation.strategies import NO_QUESTIONS
from recboot_gui.interview.metrics import TRAINING_TIME, Metric
from recboot_gui.ui import text, theme
from recboot_gui.ui.metrics.figures import ViewState
from recboot_gui.ui.metrics.message_stack import MessageStack
from recboot_gui.ui.tables import Column, Table
from recboot_gui.ui.widgets import EmptyState, column

_INTERVAL = "An end of the 95% interval, from a jackknife over users."
_PAIRED = "An end of the difference's 95% interval. Both strategies meet the same users."


class TableView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Standing] = []
        self.caption = text.label(role="muted", wrap=True)
        self.table, self.empty = Table("Strategies"), EmptyState("table", "")
        self._pages = MessageStack(self.empty, self.table)
        self._pages.show_message("")  # The table must be showing to take the focus on opening.
        layout = column(self.caption, self._pages, spacing=8)
        self.setLayout(layout)

    def show_state(self, state: ViewState) -> Verdict:
        from_none = state.reference.name == NO_QUESTIONS
        head_start = state.comparison.head_start(state.metric) if from_none else ""
        self.caption.setText(f"{state.explanation} {head_start}".rstrip())
        self.rows = standings(state.comparison, state.metric, state.questions, state.reference)
        self.table.set_columns(self._columns(state))
        self._pages.show_message("" if self.rows else state.comparison.why_undefined(state.metric))
        return table_verdict(state.comparison, state.metric, state.questions, state.reference)

    def _columns(self, state: ViewState) -> list[Column]:
        rows, metric = self.rows, state.metric
        value = np.array([each.value for each in rows]).reshape(-1, 3).T
        nothing, calls = (np.nan,) * 3, [each.call for each in rows]
        difference = [nothing if e.curve is state.reference else e.difference for e in rows]
        seconds = np.array([each.curve.seconds[0] for each in rows])
        labels = [each.curve.label for each in rows]
        columns = [
            Column("Strategy", labels, cell_tip=lambda row: rows[row].curve.who.about),
            Column(state.metric_label, value[0], metric.shown, state.explanation),
            Column("Low", value[1], metric.shown, _INTERVAL, colour=_muted),
            Column("High", value[2], metric.shown, _INTERVAL, colour=_muted),
            *difference_columns(
                metric, difference, calls, f"This minus “{state.reference.label}”."
            ),
            Column("Training", seconds, "{:,.1f} s".format, TRAINING_TIME.meaning),
        ]
        return [*columns[:4], columns[-1]] if np.isnan(difference).all() else columns


def difference_columns(
    metric: Metric, figures: Sequence[Figures], calls: Sequence[str], tip: str
) -> list[Column]:
    """Return the columns of a paired difference: its value, its interval and its verdict."""

    def colour(row: int) -> str:
        colours = theme.colours()
        return {"better": colours.good, "worse": colours.bad}.get(calls[row], colours.muted)

    (value, low, high), signed = np.reshape(figures, (-1, 3)).T, partial(metric.shown, signed=True)
    noise = "“Within noise” means that the difference's interval includes zero."
    return [
        Column("Difference", value, signed, tip),
        Column("Diff. low", low, signed, _PAIRED, colour=_muted),
        Column("Diff. high", high, signed, _PAIRED, colour=_muted),
        Column("Reading", calls, tip=noise, colour=colour),
    ]


def _muted(row: int) -> str:
    return theme.colours().muted
