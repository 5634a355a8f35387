"""The selected node's figures, why it is as it is, and whether that helps."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from recboot_gui.inspection.differences import Difference
from recboot_gui.inspection.measures import enough_heldout, enough_training
from recboot_gui.inspection.node_report import NodeReport, report_on
from recboot_gui.model import Model
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui import text, theme
from recboot_gui.ui.tree import wording
from recboot_gui.ui.tree.histograms import Histograms
from recboot_gui.ui.tree.selection import Page, Selection
from recboot_gui.ui.widgets import STRETCH, column, heading, row

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Verdict(QWidget):
    """A change in held-out RMSE, with its interval and what to make of it."""

    def __init__(self, title: str, tip: str) -> None:
        super().__init__()
        self.setToolTip(text.tooltip(tip))
        self.word, self.figures = text.label(), text.label(role="muted", wrap=True)
        self.setLayout(column(row(heading(title, 1), STRETCH, self.word), self.figures, spacing=2))

    def show_difference(self, difference: Difference | None) -> None:
        self.setVisible(difference is not None and difference.ratings > 0)
        if difference:
            self.word.setText(wording.verdict(difference))
            role = "good" if difference.better else "bad" if difference.worse else "muted"
            theme.set_role(self.word, role)
            self.figures.setText(f"Held-out RMSE {wording.change(difference)}")


class SummaryPage(Page):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, "info", per_node=True)
        self.who = text.label(role="muted", wrap=True)
        self.training, self.heldout = ([text.label() for _ in range(3)] for _ in range(2))
        self.unreached = text.label(wording.NOBODY_HELD_OUT, "warning", wrap=True)
        self.from_parent = _Verdict(
            "The answer that led here",
            "This node's predictions against its parent's, on the same held-out ratings.",
        )
        self.of_split = _Verdict(
            "The question asked here",
            "The three branches' predictions against this node's, on the same held-out ratings.",
        )
        self._why, self.reason = heading("", 1), text.label(role="muted", wrap=True)
        self._spread, self.histograms = heading("", 1), Histograms()
        self.histograms.setToolTip("All ratings given by the training users of each branch")
        spread = column(self._spread, self.histograms, STRETCH, spacing=3)
        spread.setStretch(1, 100)  # The histograms take the spare height, up to their limit.
        body = QWidget()
        parts = column(
            self.who,
            self._figures(),
            self.unreached,
            self.from_parent,
            self.of_split,
            column(self._why, self.reason, spacing=3),
            spread,
            spacing=12,
        )
        parts.setStretch(parts.count() - 1, 1)
        body.setLayout(parts)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(body)
        self.set_content(column(scroller))

    def fill(self, model: Model) -> None:
        selection, probe = self.selection, self.selection.probe
        tree, node, stats = selection.tree, selection.node, model.stats[selection.index]
        self.who.setText(wording.who(tree.route(node), model.catalogue))
        self.who.setVisible(node != ROOT)
        trained = tree.users[node], tree.ratings[node], stats.train_rmse[node]
        held = stats.heldout_users[node], stats.heldout_ratings[node], stats.heldout_rmse[node]
        for cells, values, enough in (
            (self.training, trained, enough_training(tree)),
            (self.heldout, held, enough_heldout(stats)),
        ):
            for cell, value, decimals in zip(cells, values, (0, 0, 3), strict=True):
                cell.setText(text.number(value, decimals))
            cells[-1].setEnabled(bool(enough[node]))
        self.unreached.setVisible(not stats.heldout_users[node])
        leaf = tree.is_leaf(node)
        self._why.setText("Why it stops here" if leaf else f"Why this {selection.noun}")
        self.reason.setText(wording.reason(model, selection.index, node))
        self._spread.setText("How its users rate" if leaf else "How each branch rates")
        for widget in (self._spread, self.histograms):
            widget.setVisible(probe is not None)
        self.histograms.set_report(None)
        for verdict in (self.from_parent, self.of_split):
            verdict.word.clear()
            verdict.figures.setText("…")
        if probe:
            self.work(lambda monitor: report_on(probe, node, monitor), self._show)
            return
        users, ratings, rmse = held
        known = Difference(users, ratings, stats.parent_rmse[node], rmse)
        self.from_parent.show_difference(None if node == ROOT else known)
        self.from_parent.word.clear()  # The interval, and so the verdict, needs the ratings.
        self.of_split.hide()

    def _show(self, report: NodeReport) -> None:
        self.from_parent.show_difference(report.from_parent)
        self.of_split.show_difference(report.of_split)
        self.histograms.set_report(report)

    def _figures(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setVerticalSpacing(4)
        names = [text.label(name, "muted") for name in ("Users", "Ratings", "RMSE")]
        lines = (("", names), ("Training", self.training), ("Held out", self.heldout))
        for line, (name, cells) in enumerate(lines):
            grid.addWidget(text.label(name, "muted"), line, 0)
            for place, cell in enumerate(cells, start=1):
                cell.setAlignment(_RIGHT)
                cell.setFont(theme.font(1.1 if line else 0.92, bold=bool(line) and place == 3))
                grid.addWidget(cell, line, place)
        return grid
