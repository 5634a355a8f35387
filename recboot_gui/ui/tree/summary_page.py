"""The page that says why a node splits as it does, or why it stops, and whether that helps."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from recboot_gui.inspection.differences import Difference
from recboot_gui.inspection.layout import is_opening
from recboot_gui.inspection.node_report import AttributeShare, NodeReport, report_on
from recboot_gui.interview.model import Model
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui import text, theme
from recboot_gui.ui.tree import formatting, wording
from recboot_gui.ui.tree.branch_charts import TasteChart
from recboot_gui.ui.tree.controls import panel
from recboot_gui.ui.tree.page import NEEDS_HELDOUT, InspectorPage
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.widgets import STRETCH, column, heading, row


class _Verdict(QWidget):
    """Shows a change in the held-out score, its interval, and whether it is significant."""

    def __init__(self, tip: str) -> None:
        super().__init__()
        self.setToolTip(text.tooltip(tip))
        self.word, self.interval = text.label(), text.label(role="muted", wrap=True)
        self.heading = heading("", 1)
        self.setLayout(column(row(self.heading, STRETCH, self.word), self.interval, spacing=2))

    def show_difference(self, difference: Difference | None) -> None:
        self.setVisible(bool(difference and difference.users))
        if difference:
            self.word.setText(formatting.verdict(difference))
            role = "good" if difference.better else "bad" if difference.worse else "muted"
            theme.set_role(self.word, role)
            self.interval.setText(
                f"{difference.metric.label()} {formatting.with_interval(difference)}"
            )


class SummaryPage(InspectorPage):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, "info", per_node=True)
        self.headline, self.chart = text.label(wrap=True), TasteChart()
        self.of_split = _Verdict(
            "Its held-out users in their branches, against the same users here."
        )
        self.from_parent = _Verdict(
            "Its held-out users here, against the same users at the parent."
        )
        self.unreached = text.label(role="warning", wrap=True)
        self._why, self.reason = heading("", 1), text.label(role="muted", wrap=True)
        self.who = text.label(role="muted", wrap=True)
        parts = column(
            column(self.headline, self.chart, spacing=4),
            self.of_split,
            self.from_parent,
            self.unreached,
            column(self._why, self.reason, spacing=3),
            column(heading("Who lands here", 1), self.who, spacing=3),
            STRETCH,
            spacing=12,
        )
        parts.setContentsMargins(0, 0, 4, 0)  # Clear of the scroll bar.
        scroller = QScrollArea(widgetResizable=True)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(panel(parts))
        self.set_content(column(scroller))

    def populate(self, model: Model) -> None:
        selection, analysis, index = self.selection, self.selection.analysis, self.selection.index
        tree, node, terms = selection.tree, selection.node, selection.terms
        stats = model.stats[index]
        self.headline.setText("Comparing the branches…" if analysis else self.needs_ratings)
        self.chart.show_tastes([], tree, terms)
        asked = "the screen" if is_opening(tree, node) else f"this {terms.unit}"
        self.of_split.heading.setText(f"Does {asked} help?")
        self.from_parent.heading.setText("Did the step before help?")
        for verdict in (self.of_split, self.from_parent):
            verdict.show_difference(None)
        tested = stats.heldout_users[ROOT]
        self.unreached.setText(wording.NOBODY_HELD_OUT if tested else NEEDS_HELDOUT)
        self.unreached.setVisible(not stats.heldout_users[node])
        self._why.setText("Why it stops here" if tree.is_leaf(node) else "How it was chosen")
        self.reason.setText(wording.reason(model, index, node, terms))
        who = [wording.residents(tree, terms, node), *wording.scores(tree, stats, terms, node)]
        self.who.setText("\n".join(who))

        def show(report: NodeReport) -> None:
            self.headline.setText(wording.split_headline(tree, terms, report.tastes))
            self.chart.show_tastes(report.tastes, tree, terms)
            self.of_split.show_difference(report.of_split)
            self.from_parent.show_difference(report.from_parent)
            shares = (_presence(each, node == ROOT) for each in report.attribute_shares)
            self.who.setText("\n".join([*who, *shares]))

        if analysis:
            self.start_job(lambda monitor: report_on(analysis, node, monitor), show)


def _presence(share: AttributeShare, at_root: bool) -> str:
    against = "" if at_root else f" (everyone: {text.percent(share.everywhere)})"
    return f"{share.attribute} {share.value}: {text.percent(share.here)}{against}"
