"""The chart views: by titles shown, and by the sizes of a sweep."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from recboot_gui.evaluation.standings import Verdict, sweep_verdict, verdict
from recboot_gui.ui import text
from recboot_gui.ui.metrics import figures
from recboot_gui.ui.metrics.chart_panel import ChartPanel
from recboot_gui.ui.metrics.figures import ViewState
from recboot_gui.ui.metrics.lines import Figure
from recboot_gui.ui.widgets import column, row

ON_REQUEST = "This view trains more models, so it runs when you ask."
NOUNS = {"trees": "tree", "data": "training user"}  # What each sweep's sizes count.
SIGN_ICONS = {1: ("check", "good"), 0: ("info", "accent"), -1: ("warning", "bad")}


class ChartView(QWidget):
    """A caption and a chart. A subclass's `show_state` calls `present`.

    `line_visible` says by strategy name which lines are shown.
    """

    changed = Signal()  # One of the view's own controls changed, so `show_state` is due.

    def __init__(self, name: str, line_visible: dict[str, bool]) -> None:
        super().__init__()
        self._line_visible = line_visible
        self.caption = text.label(role="muted", wrap=True)
        self.panel = ChartPanel(name)
        self.body = row(column(self.caption, self.panel))
        self.setLayout(self.body)
        self.panel.toggled.connect(self._toggle)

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
    def show_state(self, state: ViewState) -> Verdict:
        self.present(state.explanation, figures.by_questions(state))
        return verdict(state.comparison, state.metric, state.questions)


class SweepView(ChartView):
    """Plots a sweep over a size, such as the number of training users, or offers to run it."""

    run_requested = Signal(str)

    def __init__(self, sweep: str, question: str, about: str) -> None:
        super().__init__(f"Quality by number of {NOUNS[sweep]}s", {})
        self.sweep, self._question, self._about = sweep, question, about
        self.blocked_reason = ""  # Why it cannot be run just now.
        self.run_button = self.panel.empty.button
        self.run_button.setText("Find out")
        self.run_button.clicked.connect(lambda: self.run_requested.emit(sweep))

    def show_state(self, state: ViewState) -> Verdict:
        comparison, noun = state.comparison, NOUNS[self.sweep]
        sweep = comparison.sweep(self.sweep)
        self.run_button.setVisible(not sweep and not self.blocked_reason)
        about = self._about.format(titles=text.count(comparison.planned, "title"))
        if not sweep:
            self.present(about, self.blocked_reason or ON_REQUEST)
            return Verdict(self._question)
        self.present(about, figures.by_size(state, sweep, noun))
        return sweep_verdict(comparison, sweep, state.metric, f"{noun}s")
