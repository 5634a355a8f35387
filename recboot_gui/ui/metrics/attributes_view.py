"""The attribute ablation: how much telling each user attribute changes the score."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from recboot_gui.evaluation.attribute_ablation import attribute_effects, attribute_verdict
from recboot_gui.evaluation.standings import Verdict, judged_by
from recboot_gui.ui import text
from recboot_gui.ui.metrics.figures import ViewState
from recboot_gui.ui.metrics.message_stack import MessageStack
from recboot_gui.ui.metrics.table_view import difference_columns
from recboot_gui.ui.metrics.views import ON_REQUEST
from recboot_gui.ui.tables import Column, Table
from recboot_gui.ui.widgets import EmptyState, column

_HOW = "The same users answer the same titles, with and without telling the attribute first."


class AttributesView(QWidget):
    """Shows the ablation as a table, or offers to run it."""

    run_requested = Signal(str)
    sweep = "attributes"

    def __init__(self) -> None:
        super().__init__()
        self.blocked_reason = ""  # Why it cannot be run just now.
        self.table = Table("Worth of each attribute")
        self.empty = EmptyState(
            "table", "", "Measure the attributes", partial(self.run_requested.emit, self.sweep)
        )
        self.run_button, self._pages = self.empty.button, MessageStack(self.empty, self.table)
        self.setLayout(column(text.label(_HOW, "muted", wrap=True), self._pages))

    def show_state(self, state: ViewState) -> Verdict:
        sweep = state.comparison.sweep(self.sweep)
        self._pages.show_message("" if sweep else self.blocked_reason or ON_REQUEST)
        self.run_button.setVisible(not self.blocked_reason)
        if not sweep:
            return Verdict("Is it worth asking people about themselves?")
        metric = judged_by(state.comparison, state.metric)
        rows, label = attribute_effects(sweep, metric), metric.label(state.comparison.options.k)
        changes, calls = [each.change for each in rows], [each.call for each in rows]
        self.table.set_columns(
            [
                Column("Attribute", [each.attribute for each in rows]),
                Column("Training users", np.array([each.users for each in rows], int)),
                Column("Titles", np.array([each.titles for each in rows], int)),
                Column(f"{label} without", np.array([each.without for each in rows]), metric.shown),
                *difference_columns(metric, changes, calls, "With the attribute, minus without."),
            ]
        )
        return attribute_verdict(rows, label)
