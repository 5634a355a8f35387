"""The chart views: by titles shown, by group of users, and the sweeps that run on request."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from recboot_gui.evaluation.groups import Grouping, GroupScores, activity_labels
from recboot_gui.evaluation.sweeps import MOST_TREES, QUESTIONS_PER_TREE
from recboot_gui.interview.metrics import RMSE, SECONDS
from recboot_gui.ui import text
from recboot_gui.ui.metrics import figures
from recboot_gui.ui.metrics.chart_panel import ChartPanel
from recboot_gui.ui.metrics.figures import ViewState
from recboot_gui.ui.metrics.lines import Figure
from recboot_gui.ui.widgets import Segmented, button, column, row

ON_REQUEST = "This view trains more models, so it runs when you ask."


class ChartView(QWidget):
    """A caption, a mode switch and a chart. A subclass's `show_state` calls `present`.

    `line_visible` says by strategy name which lines are shown. Views that are given the same
    dictionary hide and show lines together.
    """

    changed = Signal()  # One of the view's own controls changed, so `show_state` is due.

    def __init__(self, name: str, line_visible: dict[str, bool], modes: tuple[str, ...]) -> None:
        super().__init__()
        self._line_visible = line_visible
        self.caption = text.label(role="muted", wrap=True)
        self.mode = Segmented("Show", modes)
        self.panel = ChartPanel(name)
        self.header = row(self.caption, self.mode)
        self.header.setStretch(0, 1)
        layout = column(self.header, self.panel, spacing=2)
        layout.setContentsMargins(4, 8, 0, 0)
        self.setLayout(layout)
        self.mode.changed.connect(self.changed)
        self.panel.toggled.connect(self._toggle)

    @property
    def relative(self) -> bool:
        """Whether differences are plotted rather than values. That is every view's second mode."""
        return self.mode.index() == 1

    def present(self, caption: str, figure: Figure | str) -> None:
        """Show a figure under its caption. A string in its place says why there is none."""
        self.caption.setText(caption)
        if isinstance(figure, str):
            self.panel.show_message(figure)
        else:
            self.panel.show_figure(figure, lambda name: self._line_visible.get(name, True))

    def _toggle(self, name: str, on: bool) -> None:
        self._line_visible[name] = on
        self.changed.emit()


class QuestionsView(ChartView):
    def __init__(self, line_visible: dict[str, bool]) -> None:
        super().__init__(
            "Quality by titles shown", line_visible, ("Titles", "Difference", "Seconds")
        )
        tip = "From the reference, on the same users. A gap is real where its interval clears zero."
        self.mode.buttons[1].setToolTip(text.tooltip(tip))
        self.mode.buttons[2].setToolTip(text.tooltip(SECONDS.meaning))

    def show_state(self, state: ViewState) -> None:
        figure = figures.by_questions(state, self.relative, in_seconds=self.mode.index() == 2)
        self.present(state.explanation, figure)


class ActivityView(ChartView):
    def __init__(self, line_visible: dict[str, bool]) -> None:
        super().__init__("Quality by activity", line_visible, ("Value", "Change"))
        self.mode.set_index(1)

    def show_state(self, state: ViewState) -> None:
        figure = figures.by_group(state, Grouping.ACTIVITY, self.relative)
        self.present(self._caption(state), figure)

    def _caption(self, state: ViewState) -> str:
        comparison = state.comparison
        words, sums = (
            "For each fifth of the users, from light to heavy.",
            comparison.curves[0].group_sums,
        )
        if sums is None or not comparison.graded:
            return words
        own = GroupScores.of(sums, RMSE, Grouping.ACTIVITY, state.questions)
        if len(own.groups) < 2:
            return words
        return (
            f"{words} Those with {activity_labels(comparison.activity_starts)[own.groups[-1]]} are "
            f"{text.percent(own.share_of_users[-1])} of the users, and "
            f"{text.percent(own.share_of_weight[-1])} of the ratings behind the pooled RMSE."
        )


class AnswersView(ChartView):
    def __init__(self, line_visible: dict[str, bool]) -> None:
        super().__init__("Quality by answers given", line_visible, ("Value", "Change"))
        self.mode.set_index(1)
        self.counted = Segmented("Answers counted", ("Likes", "Dislikes", "Unknowns"))
        self.header.insertWidget(1, self.counted)
        self.counted.changed.connect(self.changed)

    def show_state(self, state: ViewState) -> None:
        self.counted.setVisible(state.comparison.graded)  # A log has only likes to count.
        if not state.comparison.graded:
            self.counted.set_index(Grouping.LIKES)
        self.present(
            "Each strategy sorts users into its own groups, so “Change” is the fairer view.",
            figures.by_group(state, Grouping(self.counted.index()), self.relative),
        )


class SweepView(ChartView):
    """Plots a sweep over a size, such as the number of trees, or offers to run it."""

    run_requested = Signal(str)

    def __init__(self, sweep: str, noun: str, about: str, action: str) -> None:
        super().__init__(f"Quality by number of {noun}s", {}, ("Value", "Difference"))
        self.sweep, self._noun, self._about = sweep, noun, about
        self.blocked_reason = ""  # Why it cannot be run just now.
        self.run_button = self.panel.empty.button
        self.run_button.setText(action)
        self.run_button.clicked.connect(lambda: self.run_requested.emit(sweep))

    def show_state(self, state: ViewState) -> None:
        sweep = state.comparison.sweep(self.sweep)
        self.run_button.setVisible(not sweep and not self.blocked_reason)
        self.mode.setEnabled(bool(sweep))
        about = self._about.format(titles=text.count(state.comparison.planned, "title"))
        self.present(
            about + " It uses the first split only." * (state.comparison.splits > 1),
            figures.by_size(state, sweep, self._noun, self.relative)
            if sweep
            else self.blocked_reason or ON_REQUEST,
        )


class TreesView(SweepView):
    def __init__(self) -> None:
        about = (
            "Each ensemble at the end of its interview. Every tree adds up to "
            f"{QUESTIONS_PER_TREE} titles, so the fixed list grows by as many."
        )
        super().__init__("trees", "tree", about, "Train the ensembles")
        self.more_button = button(f"Go on to {MOST_TREES} trees", self.run_button.click)
        self.header.insertWidget(1, self.more_button)

    def show_state(self, state: ViewState) -> None:
        sweep = state.comparison.sweep(self.sweep)
        self.more_button.setVisible(sweep is not None and max(sweep.sizes) < MOST_TREES)
        self.more_button.setEnabled(not self.blocked_reason)
        self.more_button.setToolTip(text.tooltip(self.blocked_reason))
        super().show_state(state)
