"""The chart views: by questions, by kind of user, and the two that train on request."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from recboot_gui.evaluation.groups import Grouping, GroupScores, activity_labels
from recboot_gui.evaluation.metrics import RMSE, SECONDS
from recboot_gui.evaluation.sweeps import MOST_TREES, QUESTIONS_PER_TREE
from recboot_gui.ui import text
from recboot_gui.ui.metrics import figures
from recboot_gui.ui.metrics.chart_panel import ChartPanel
from recboot_gui.ui.metrics.figures import Choice
from recboot_gui.ui.metrics.lines import Figure
from recboot_gui.ui.widgets import Segmented, button, column, row

ON_REQUEST = "This view trains more models, so it runs when you ask."


class ChartView(QWidget):
    """`wanted` says which lines show, by strategy; views may share one."""

    changed = Signal()  # One of its own controls did: show it the choice again.

    def __init__(self, name: str, wanted: dict[str, bool], modes: tuple[str, ...]) -> None:
        super().__init__()
        self._wanted = wanted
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
            self.panel.explain(figure)
        else:
            self.panel.show_figure(figure, lambda name: self._wanted.get(name, True))

    def _toggle(self, name: str, on: bool) -> None:
        self._wanted[name] = on
        self.changed.emit()


class QuestionsView(ChartView):
    def __init__(self, wanted: dict[str, bool]) -> None:
        super().__init__("Quality by titles shown", wanted, ("Titles", "Difference", "Seconds"))
        tip = "From the reference, on the same users. A gap is real where its interval clears zero."
        self.mode.buttons[1].setToolTip(text.tooltip(tip))
        self.mode.buttons[2].setToolTip(text.tooltip(SECONDS.meaning))

    def show_choice(self, choice: Choice) -> None:
        figure = figures.by_questions(choice, self.relative, in_seconds=self.mode.index() == 2)
        self.present(choice.explanation, figure)


class ActivityView(ChartView):
    def __init__(self, wanted: dict[str, bool]) -> None:
        super().__init__("Quality by activity", wanted, ("Value", "Change"))
        self.mode.set_index(1)

    def show_choice(self, choice: Choice) -> None:
        figure = figures.by_group(choice, Grouping.ACTIVITY, self.relative)
        self.present(self._caption(choice), figure)

    def _caption(self, choice: Choice) -> str:
        comparison = choice.comparison
        words, sums = (
            "For each fifth of the users, from light to heavy.",
            comparison.curves[0].group_sums,
        )
        if sums is None or not comparison.graded:
            return words
        own = GroupScores.of(sums, RMSE, Grouping.ACTIVITY, choice.questions)
        if len(own.groups) < 2:
            return words
        return (
            f"{words} Those with {activity_labels(comparison.activity_starts)[own.groups[-1]]} are "
            f"{text.percent(own.share_of_users[-1])} of the users, and "
            f"{text.percent(own.share_of_weight[-1])} of the ratings behind the pooled RMSE."
        )


class AnswersView(ChartView):
    def __init__(self, wanted: dict[str, bool]) -> None:
        super().__init__("Quality by answers given", wanted, ("Value", "Change"))
        self.mode.set_index(1)
        self.counted = Segmented("Answers counted", ("Likes", "Dislikes", "Unknowns"))
        self.header.insertWidget(1, self.counted)
        self.counted.changed.connect(self.changed)

    def show_choice(self, choice: Choice) -> None:
        self.counted.setVisible(choice.comparison.graded)  # A log has only likes to count.
        if not choice.comparison.graded:
            self.counted.set_index(Grouping.LIKES)
        self.present(
            "Each strategy sorts users into its own groups, so “Change” is the fairer view.",
            figures.by_group(choice, Grouping(self.counted.index()), self.relative),
        )


class SweepView(ChartView):
    run_requested = Signal(str)

    def __init__(self, sweep: str, noun: str, about: str, action: str) -> None:
        super().__init__(f"Quality by number of {noun}s", {}, ("Value", "Difference"))
        self.sweep, self._noun, self._about = sweep, noun, about
        self.obstacle = ""  # Why it cannot be run just now.
        self.run_button = self.panel.empty.button
        self.run_button.setText(action)
        self.run_button.clicked.connect(lambda: self.run_requested.emit(sweep))

    def show_choice(self, choice: Choice) -> None:
        sweep = choice.comparison.sweep(self.sweep)
        self.run_button.setVisible(not sweep and not self.obstacle)
        self.mode.setEnabled(bool(sweep))
        about = self._about.format(titles=text.count(choice.comparison.planned, "title"))
        self.present(
            about + " It uses the first split only." * (choice.comparison.splits > 1),
            figures.by_size(choice, sweep, self._noun, self.relative)
            if sweep
            else self.obstacle or ON_REQUEST,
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

    def show_choice(self, choice: Choice) -> None:
        sweep = choice.comparison.sweep(self.sweep)
        self.more_button.setVisible(sweep is not None and max(sweep.sizes) < MOST_TREES)
        self.more_button.setEnabled(not self.obstacle)
        self.more_button.setToolTip(text.tooltip(self.obstacle))
        super().show_choice(choice)
