"""The page with the selected node's scores, why it splits or stops, and its top items."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.core.progress import Monitor
from recboot_gui.inspection.differences import Difference
from recboot_gui.inspection.layout import is_group, is_opening
from recboot_gui.inspection.measures import enough_heldout, enough_training
from recboot_gui.inspection.node_report import AttributeShare, NodeReport, report_on
from recboot_gui.inspection.predictions import Picks, picks_at
from recboot_gui.interview.model import Model
from recboot_gui.questions.page import Page
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui import text, theme
from recboot_gui.ui.tree import formatting, wording
from recboot_gui.ui.tree.branch_charts import paint_histograms, show_groups, show_page_answers
from recboot_gui.ui.tree.controls import PaintedWidget, panel, stretched
from recboot_gui.ui.tree.page import NEEDS_HELDOUT, InspectorPage
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.widgets import STRETCH, column, heading, row

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_PICKS = 3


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


class _Shortlist(QWidget):
    """Shows the first few items of one of the Predictions page's lists."""

    def __init__(self, tip: str) -> None:
        super().__init__()
        self.setToolTip(text.tooltip(tip))
        self.heading = heading("", 1)
        self.titles = [text.label(role="muted", wrap=True) for _ in range(_PICKS)]
        lines = QGridLayout()
        lines.setVerticalSpacing(1)
        lines.setColumnStretch(1, 1)
        for place, title in enumerate(self.titles):
            lines.addWidget(
                text.label(f"{place + 1}.", "muted"), place, 0, Qt.AlignmentFlag.AlignTop
            )
            lines.addWidget(title, place, 1)
        self.setLayout(column(self.heading, lines, spacing=3))

    def show_titles(self, titles: Sequence[str]) -> None:
        for place, label in enumerate(self.titles):
            label.setText(titles[place] if place < len(titles) else text.DASH)


class SummaryPage(InspectorPage):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, "info", per_node=True)
        self.who = text.label(role="muted", wrap=True)
        self.training, self.heldout = ([text.label() for _ in range(3)] for _ in range(2))
        self.unreached = text.label(role="warning", wrap=True)
        self._names = [text.label(role="muted") for _ in range(3)]
        self.from_parent = _Verdict(
            "Its held-out users here, against the same users at the parent."
        )
        self.of_split = _Verdict(
            "Its held-out users in their branches, against the same users here."
        )
        self.answers = PaintedWidget("Answers by branch")
        self._attributes_heading, self.attribute_shares = (
            heading("Who lands here", 1),
            text.label(role="muted", wrap=True),
        )
        self._why, self.reason = heading("", 1), text.label(role="muted", wrap=True)
        self.top, self.distinctive = (_Shortlist(tip) for _, tip in wording.ORDERS)
        self._spread, self.histograms = heading("", 1), PaintedWidget("Ratings by branch")
        self.histograms.setMinimumHeight(84)
        self.histograms.setMaximumHeight(170)
        self.histograms.setToolTip("All ratings given by the training users of each branch")
        # The histograms take the spare height, up to their limit.
        spread = stretched(column(self._spread, self.histograms, STRETCH, spacing=3), {1: 100})
        parts = column(
            self.who,
            self._figures(),
            self.unreached,
            self.from_parent,
            self.of_split,
            self.answers,
            column(self._attributes_heading, self.attribute_shares, spacing=3),
            column(self._why, self.reason, spacing=3),
            self.top,
            self.distinctive,
            spread,
            spacing=12,
        )
        parts.setStretch(parts.count() - 1, 1)
        parts.setContentsMargins(0, 0, 4, 0)  # Clear of the scroll bar.
        scroller = QScrollArea(widgetResizable=True)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(panel(parts))
        self.set_content(column(scroller))

    def populate(self, model: Model) -> None:
        selection, analysis, index = self.selection, self.selection.analysis, self.selection.index
        tree, node, stats = selection.tree, selection.node, model.stats[index]
        terms, question, unit = selection.terms, tree.questions[node], selection.terms.unit
        opening, group = is_opening(tree, node), is_group(tree, node)
        marks = ""
        if tree.opening and group:
            marks = wording.marks_of_group(tree.opening, tree.branch_into(node))
        self.who.setText(marks or terms.who(tree.route(node)))
        for label, name in zip(
            self._names, ("Users", f"{terms.row.title()}s", terms.metric.label()), strict=True
        ):
            label.setText(name)
        led = "choices" if group else f"answer{'s' * terms.paged}"
        self.from_parent.heading.setText(f"The {led} that led here")
        self.of_split.heading.setText(
            "What the screen does" if opening else f"The {unit} asked here"
        )
        self.answers.setVisible(opening or isinstance(question, Page))
        if opening:
            show_groups(self.answers, tree, stats, terms)
        elif isinstance(question, Page):
            show_page_answers(self.answers, question, terms)
        self.who.setVisible(node != ROOT)
        trained = tree.users[node], tree.ratings[node], stats.train_score[node]
        held = stats.heldout_users[node], stats.heldout_ratings[node], stats.heldout_score[node]
        for cells, values, enough in (
            (self.training, trained, enough_training(tree)),
            (self.heldout, held, enough_heldout(stats)),
        ):
            for cell, value, decimals in zip(
                cells, values, (0, 0, formatting.DECIMALS), strict=True
            ):
                cell.setText(text.number(value, decimals))
            if not values[0]:
                cells[0].setText(f"under {LEAST_GROUP}")
                cells[1].setText(text.number(None))
            cells[-1].setEnabled(bool(enough[node]))
        tested = stats.heldout_users[ROOT]
        self.unreached.setText(wording.NOBODY_HELD_OUT if tested else NEEDS_HELDOUT)
        self.unreached.setVisible(not stats.heldout_users[node])
        leaf = tree.is_leaf(node)
        why = "Why these groups" if opening else f"Why this {unit}"
        self._why.setText("Why it stops here" if leaf else why)
        self.reason.setText(wording.reason(model, index, node, terms))
        self._spread.setText("How its users rate" if leaf else "How each branch rates")
        for widget in (self._spread, self.histograms):
            widget.setVisible(analysis is not None and terms.graded and self.answers.isHidden())
        self.histograms.paint_with(None)
        for widget in (self._attributes_heading, self.attribute_shares):
            widget.setVisible(bool(analysis and analysis.data.ratings.attributes))
        for verdict in (self.from_parent, self.of_split):
            verdict.word.clear()
            verdict.interval.setText("…")
        self.top.heading.setText(f"Top {terms.nouns.many}")
        self.distinctive.heading.setText(f"Most distinctive {terms.nouns.many}")
        self.distinctive.setVisible(node != ROOT)
        for shortlist in (self.top, self.distinctive):
            shortlist.show_titles(())
        if not analysis:
            known = Difference(model.metric, int(held[0]), stats.parent_score[node], held[2])
            self.from_parent.show_difference(None if node == ROOT else known)
            self.from_parent.word.clear()  # The interval, and so the verdict, needs the ratings.
            self.of_split.hide()

        def look(monitor: Monitor) -> tuple[list[Picks], NodeReport | None]:
            lists = [picks_at(model, index, node, distinctive) for distinctive in (False, True)]
            return lists, report_on(analysis, node, monitor) if analysis else None

        self.start_job(look, lambda found: self._show(model, *found))

    def _show(self, model: Model, lists: list[Picks], report: NodeReport | None) -> None:
        for shortlist, picks in zip((self.top, self.distinctive), lists, strict=True):
            shortlist.show_titles(list(map(model.catalogue.label, picks.items.tolist())))
        if report:
            self.from_parent.show_difference(report.from_parent)
            self.of_split.show_difference(report.of_split)
            if report.spread:
                self.histograms.paint_with(
                    partial(paint_histograms, report.spread, self.selection.terms)
                )
            lines = (
                _presence(each, self.selection.node == ROOT) for each in report.attribute_shares
            )
            self.attribute_shares.setText("\n".join(lines) or "Too few users to tell.")

    def _figures(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setVerticalSpacing(4)
        lines = (("", self._names), ("Training", self.training), ("Held out", self.heldout))
        for line, (name, cells) in enumerate(lines):
            grid.addWidget(text.label(name, "muted"), line, 0)
            for place, cell in enumerate(cells, start=1):
                cell.setAlignment(_RIGHT)
                cell.setFont(theme.font(1.1 if line else 0.92, bold=bool(line) and place == 3))
                grid.addWidget(cell, line, place)
        return grid


def _presence(share: AttributeShare, at_root: bool) -> str:
    against = "" if at_root else f" (everyone: {text.percent(share.everywhere)})"
    return f"{share.attribute} {share.value}: {text.percent(share.here)}{against}"
