"""The verdict, the controls that every view shares, and the views."""

from collections.abc import Iterator

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSlider, QTabWidget, QWidget

from recboot_gui.data.ratings import Ratings
from recboot_gui.evaluation.options import MOST_QUESTIONS
from recboot_gui.evaluation.results import Comparison
from recboot_gui.evaluation.standings import Verdict, best_fixed_list, first_shown, judged, verdict
from recboot_gui.interview.metrics import TRAINING_TIME, Metric
from recboot_gui.ui import text, theme
from recboot_gui.ui.metrics.attributes_view import AttributesView
from recboot_gui.ui.metrics.chart_panel import ChartPanel
from recboot_gui.ui.metrics.figures import ViewState
from recboot_gui.ui.metrics.table_view import TableView
from recboot_gui.ui.metrics.views import (
    ActivityView,
    AnswersView,
    ChartView,
    QuestionsView,
    SweepView,
    TreesView,
)
from recboot_gui.ui.tables import Table
from recboot_gui.ui.widgets import Card, IconLabel, column, heading, row

_View = QuestionsView | ActivityView | AnswersView | SweepView | TableView | AttributesView

_VERDICT_ICONS = {1: ("check", "good"), 0: ("info", "accent"), -1: ("warning", "bad")}
_NOT_YET = Verdict("Still comparing. The verdict follows the last strategy.")


class ResultsPanel(QWidget):
    view_changed = Signal()  # `chart` may differ.

    def __init__(self) -> None:
        super().__init__()
        self.comparison: Comparison | None = None
        self._in_progress = False
        self._subject = ""  # The strategy that the verdict is about.
        self._reference = ""  # The strategy last chosen, which may not be scored yet.
        self._metrics: list[Metric] = []
        self._metric: Metric | None = None  # The one last chosen.
        self._planned: tuple[int, ...] = ()
        self._line_visible: dict[str, bool] = {}
        self._visible_by_default: dict[str, bool] = {}
        self.tabs = QTabWidget()
        card = Card("", self.tabs)
        card.body.setContentsMargins(8, 2, 8, 6)
        self.setLayout(column(self._build_verdict(), self._build_controls(), card))

    @property
    def chart(self) -> ChartPanel | None:
        """The chart in view, if there is one."""
        view = self.tabs.currentWidget()
        shown = self.comparison and isinstance(view, ChartView) and view.panel.has_picture
        return view.panel if shown and isinstance(view, ChartView) else None

    def show_comparison(self, comparison: Comparison | None, in_progress: bool) -> None:
        """Show a comparison. While it is `in_progress`, the verdict waits for more strategies."""
        other, self.comparison = comparison is not self.comparison, comparison
        self._in_progress = in_progress
        if comparison and other:
            self._fill_controls(comparison)
        # A view that runs on request may have a new `blocked_reason`.
        if other or self.tabs.currentWidget() in self.on_request:
            self.refresh()
        elif state := self._state():
            self._show_verdict(state)

    def offer_views_for(self, ratings: Ratings) -> None:
        """Hide the views that do not apply to this data."""
        with QSignalBlocker(self.tabs):
            self.tabs.setTabVisible(self.tabs.indexOf(self.trees_view), ratings.graded)
            self.tabs.setTabVisible(
                self.tabs.indexOf(self.attributes_view), bool(ratings.attributes)
            )

    def refresh(self) -> None:
        self._questions_label.setText(f"After {text.count(self.questions.value(), 'title')}")
        if state := self._state():
            self._show_verdict(state)
            view = self.tabs.currentWidget()
            assert isinstance(view, _View)
            view.show_state(state)
            self.reference_box.setEnabled(view in (self.questions_view, self.table_view))
        self.view_changed.emit()

    def updated_table(self) -> Table:
        """Return the table, brought up to date even if another view is in front."""
        if state := self._state():
            self.table_view.show_state(state)
        return self.table_view.table

    def _state(self) -> ViewState | None:
        if not (comparison := self.comparison):
            return None
        reference = comparison.curves[self.reference_box.currentIndex()]
        metric = self._metrics[self.metric_box.currentIndex()]
        return ViewState(comparison, metric, self.questions.value(), reference, self._subject)

    def _fill_controls(self, comparison: Comparison) -> None:
        """Offer a new comparison's metrics and strategies, keeping the user's earlier choices."""
        names, k = [curve.name for curve in comparison.curves], comparison.options.k
        self._metrics = [*comparison.metrics, TRAINING_TIME]
        metric = next(
            m for m in (self._metric, *judged(comparison), *self._metrics) if m in self._metrics
        )
        with QSignalBlocker(self.metric_box):
            self.metric_box.clear()
            for index, each in enumerate(self._metrics):
                self.metric_box.addItem(each.label(k))
                tip = text.tooltip(each.explanation(k))
                self.metric_box.setItemData(index, tip, Qt.ItemDataRole.ToolTipRole)
            self.metric_box.setCurrentIndex(self._metrics.index(metric))
        if (planned := (comparison.planned, comparison.options.questions)) != self._planned:
            self._planned = planned
            with QSignalBlocker(self.questions):
                self.questions.setMaximum(comparison.options.questions)
                self.questions.setValue(comparison.planned)
        best = best_fixed_list(comparison, metric, self.questions.value())
        reference = comparison.curve(self._reference) or best or comparison.reference()
        with QSignalBlocker(self.reference_box):
            self.reference_box.clear()
            self.reference_box.addItems([curve.label for curve in comparison.curves])
            self.reference_box.setCurrentIndex(names.index(reference.name))
        # A line that the user switched on or off stays as it is.
        set_by_user = {
            name: on
            for name, on in self._line_visible.items()
            if on != self._visible_by_default.get(name)
        }
        first = {reference.name, *first_shown(comparison, metric, self.questions.value())}
        self._visible_by_default.update(
            {name: name in first for name in names if name not in set_by_user}
        )
        self._line_visible.update(self._visible_by_default | set_by_user)

    def _show_verdict(self, state: ViewState) -> None:
        said = _NOT_YET
        if not self._in_progress:
            said = verdict(state.comparison, state.metric, state.questions, self._subject)
        self.headline.setText(said.headline)
        self.detail.setText(f"{said.detail} {state.comparison.scope}".lstrip())
        self._icon.set_icon(*_VERDICT_ICONS[said.sign])

    def _build_verdict(self) -> Card:
        self._icon = IconLabel("info", size=26)
        self.headline, self.detail = heading("", 1.12), text.label(role="muted", wrap=True)
        self.headline.setWordWrap(True)
        for label in (self.headline, self.detail):
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        parts = row(self._icon, column(self.headline, self.detail, spacing=2), spacing=12)
        parts.setStretch(1, 1)
        card = Card("", parts)
        card.body.setContentsMargins(14, 8, 14, 8)
        return card

    def _build_controls(self) -> QHBoxLayout:
        self.metric_box, self.reference_box = (
            QComboBox(maxVisibleItems=12),
            QComboBox(maxVisibleItems=24),
        )
        for box in (self.metric_box, self.reference_box):
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.setMinimumContentsLength(16)
        self.reference_box.setToolTip(text.tooltip("A difference is a strategy minus this one."))
        self.questions = QSlider(Qt.Orientation.Horizontal)
        self.questions.setPageStep(5)
        self._questions_label = text.label(f"After {MOST_QUESTIONS} titles")
        self._questions_label.setFixedWidth(self._questions_label.sizeHint().width() + 4)
        for control, name in (
            (self.metric_box, "Metric"),
            (self.questions, "Titles shown"),
            (self.reference_box, "Reference"),
        ):
            control.setAccessibleName(name)
        self.metric_box.currentIndexChanged.connect(self._choose_metric)
        self.questions.valueChanged.connect(self.refresh)
        self.reference_box.currentIndexChanged.connect(self._choose_reference)
        groups = (
            row(text.label("Metric"), self.metric_box),
            row(self._questions_label, self.questions),
            row(text.label("Reference"), self.reference_box),
        )
        controls = row(*groups, spacing=2 * theme.MARGIN)
        controls.setStretch(1, 1)
        return controls

    def assemble(self) -> Iterator[None]:
        """Build the views, yielding between them so that the window stays responsive."""
        self.questions_view, self.table_view = QuestionsView(self._line_visible), TableView()
        yield
        self.activity_view = ActivityView(self._line_visible)
        self.answers_view = AnswersView(self._line_visible)
        yield
        self.trees_view = TreesView()
        self.data_view = SweepView(
            "data",
            "training user",
            "Quality after {titles}, when only some of the training users "
            "are used. The scored users stay the same.",
            "Train on less data",
        )
        self.attributes_view = AttributesView()
        self.on_request: tuple[SweepView | AttributesView, ...] = (
            self.trees_view,
            self.data_view,
            self.attributes_view,
        )
        yield
        for view, title in (
            (self.questions_view, "By length"),
            (self.table_view, "Table"),
            (self.activity_view, "By activity"),
            (self.answers_view, "By answers"),
            (self.trees_view, "By trees"),
            (self.data_view, "By data"),
            (self.attributes_view, "Attributes"),
        ):
            self.tabs.addTab(view, title)
            if isinstance(view, ChartView):
                view.changed.connect(self.refresh)
        self.questions_view.panel.chart.picked.connect(self.questions.setValue)
        self.table_view.strategy_selected.connect(self._choose_subject)
        self.tabs.currentChanged.connect(self.refresh)
        yield
        self.questions_view.panel.chart.prepare()  # It first appears while a job runs.

    def _choose_metric(self, index: int) -> None:
        self._metric = self._metrics[index]
        self.refresh()

    def _choose_reference(self, index: int) -> None:
        if self.comparison:
            self._reference = self.comparison.curves[index].name
            self._line_visible[self._reference] = True  # Intervals are read against its line.
            self.refresh()

    def _choose_subject(self, name: str) -> None:
        self._subject = name
        if state := self._state():
            self._show_verdict(state)
