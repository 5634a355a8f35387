"""The views of a comparison, under a headline that speaks of the one that is showing."""

from collections.abc import Iterator

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSlider, QStackedWidget, QTabBar

from recboot_gui.evaluation.options import MOST_QUESTIONS
from recboot_gui.evaluation.paper_experiments import claims_of
from recboot_gui.evaluation.results import Comparison
from recboot_gui.evaluation.standings import best_fixed_list, first_shown, judged
from recboot_gui.interview.metrics import RMSE, Metric
from recboot_gui.ui import text, theme
from recboot_gui.ui.metrics.attributes_view import AttributesView
from recboot_gui.ui.metrics.chart_panel import ChartPanel
from recboot_gui.ui.metrics.claims_view import ClaimsView
from recboot_gui.ui.metrics.figures import ViewState
from recboot_gui.ui.metrics.ladder_view import LadderView
from recboot_gui.ui.metrics.table_view import TableView
from recboot_gui.ui.metrics.views import SIGN_ICONS, ChartView, QuestionsView, SweepView
from recboot_gui.ui.tables import Table
from recboot_gui.ui.widgets import STRETCH, Card, IconLabel, column, heading, panel, row

View = LadderView | ClaimsView | QuestionsView | TableView | SweepView | AttributesView

_FIRST_SPLIT = "This view scores the users of the first split or fold only."


class ResultsPanel(Card):
    view_changed = Signal()  # `chart` may differ.

    def __init__(self) -> None:
        super().__init__()
        self.comparison: Comparison | None = None
        self._reference = ""  # The strategy last chosen, which may not be scored yet.
        self._metrics: list[Metric] = []
        self._metric: Metric | None = None  # The one last chosen.
        self._planned, self._steps = 0, [0]
        self._line_visible: dict[str, bool] = {}
        self.views: list[View] = []  # One for each tab.
        self.tabs, self._stack = QTabBar(drawBase=False, expanding=False), QStackedWidget()
        self.header = row(self.tabs, STRETCH, spacing=2)
        self.body.setContentsMargins(theme.MARGIN, 2, theme.MARGIN, theme.SPACING)
        self.body.addLayout(self.header)
        self.body.addLayout(self._build_verdict())
        self.body.addWidget(self._stack, 1)
        self.body.addLayout(self._build_controls())

    @property
    def view(self) -> View:
        return self.views[self.tabs.currentIndex()]

    @property
    def step(self) -> int:
        """The number of titles chosen. The slider has a notch for each that was scored."""
        return self._steps[self.questions.value()]

    @property
    def chart(self) -> ChartPanel | None:
        """The chart in view, if there is one."""
        view = self.view
        shown = self.comparison and isinstance(view, ChartView) and view.panel.has_picture
        return view.panel if shown and isinstance(view, ChartView) else None

    def show_comparison(self, comparison: Comparison | None, has_attributes: bool) -> None:
        other, self.comparison = comparison is not self.comparison, comparison
        if comparison and other:
            self._offer_views(comparison, has_attributes)
            self._fill_controls(comparison)
        # A view that runs on request may have a new `blocked_reason`.
        if other or self.view in self.on_request:
            self.refresh()

    def refresh(self) -> None:
        view = self.view
        self._stack.setCurrentWidget(view)
        self._questions_label.setText(f"After {text.count(self.step, 'title')}")
        self._metric_controls.setVisible(view not in (self.ladder_view, self.claims_view))
        self._step_controls.setVisible(view in (self.questions_view, self.table_view))
        if state := self._state():
            said, scope = view.show_state(state), state.comparison.scope
            if view in self.on_request and state.comparison.splits > 1:
                scope = _FIRST_SPLIT
            self.headline.setText(said.headline)
            self.detail.setText(f"{said.detail} {scope}".lstrip())
            self._icon.set_icon(*SIGN_ICONS[said.sign])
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
        return ViewState(comparison, metric, self.step, reference)

    def _offer_views(self, comparison: Comparison, has_attributes: bool) -> None:
        """Offer the views that suit a comparison. Stay on the present one if it is among them."""
        offered: list[View] = [self.claims_view, self.table_view]
        if not claims_of(comparison):
            offered = [self.ladder_view, self.questions_view, self.table_view, self.data_view]
            offered += [self.trees_view] * bool(comparison.sweep("trees"))
            offered += [self.attributes_view] * has_attributes
        front = self.view if offered[0] is self.views[0] and self.view in offered else offered[0]
        self.views = offered
        with QSignalBlocker(self.tabs):
            while self.tabs.count():
                self.tabs.removeTab(0)
            for view in offered:
                self.tabs.addTab(self._titles[view])
            self.tabs.setCurrentIndex(offered.index(front))

    def _fill_controls(self, comparison: Comparison) -> None:
        """Offer a new comparison's metrics and strategies, keeping the user's earlier choices."""
        names, k = [curve.name for curve in comparison.curves], comparison.options.k
        self._metrics = [*dict.fromkeys((*judged(comparison), *comparison.metrics))]
        if claims_of(comparison):  # The paper is judged on what it measured: errors of rating.
            self._metrics = [*dict.fromkeys((RMSE, *(m for m in self._metrics if m.needs_ratings)))]
        metric = self._metric if self._metric in self._metrics else self._metrics[0]
        with QSignalBlocker(self.metric_box):
            self.metric_box.clear()
            for index, each in enumerate(self._metrics):
                self.metric_box.addItem(each.label(k))
                tip = text.tooltip(each.explanation(k))
                self.metric_box.setItemData(index, tip, Qt.ItemDataRole.ToolTipRole)
            self.metric_box.setCurrentIndex(self._metrics.index(metric))
        if (comparison.planned, comparison.steps) != (self._planned, self._steps):
            self._planned, self._steps = comparison.planned, comparison.steps
            with QSignalBlocker(self.questions):
                self.questions.setMaximum(len(self._steps) - 1)
                self.questions.setValue(self._steps.index(comparison.step_from(self._planned)))
        best = best_fixed_list(comparison, metric, self.step)
        reference = comparison.curve(self._reference) or best or comparison.reference()
        with QSignalBlocker(self.reference_box):
            self.reference_box.clear()
            self.reference_box.addItems([curve.label for curve in comparison.curves])
            self.reference_box.setCurrentIndex(names.index(reference.name))
        first = {reference.name, *first_shown(comparison, metric, self.step)}
        self._line_visible.update({name: name in first for name in names})

    def _build_verdict(self) -> QHBoxLayout:
        self._icon = IconLabel("info", size=26)
        self.headline, self.detail = heading("", 1.25), text.label(role="muted", wrap=True)
        self.headline.setWordWrap(True)
        for label in (self.headline, self.detail):
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        parts = row(self._icon, column(self.headline, self.detail, spacing=2), spacing=12)
        parts.setStretch(1, 1)
        parts.setContentsMargins(0, 4, 0, 4)
        return parts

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
        self.questions.setPageStep(1)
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
        self._metric_controls = panel(row(text.label("Metric"), self.metric_box, STRETCH))
        titles = row(self._questions_label, self.questions)
        reference = row(text.label("Reference"), self.reference_box)
        self._step_controls = panel(row(titles, reference, spacing=2 * theme.MARGIN))
        return row(
            self._metric_controls,
            self._step_controls,
            grow=self._step_controls,
            spacing=2 * theme.MARGIN,
        )

    def assemble(self) -> Iterator[None]:
        """Build the views, yielding between them so that the window stays responsive."""
        self.ladder_view, self.claims_view = LadderView(), ClaimsView()
        yield
        self.questions_view = QuestionsView("Quality by titles shown", self._line_visible)
        self.table_view, self.attributes_view = TableView(), AttributesView()
        yield
        self.trees_view = SweepView(
            "trees", "Do more trees help?", "Each ensemble at the end of its interview."
        )
        self.data_view = SweepView(
            "data",
            "How many training users does the interview need?",
            "Quality after {titles}, when only some of the training users are used.",
        )
        self.on_request = self.trees_view, self.data_view, self.attributes_view
        yield
        self._titles: dict[View, str] = {
            self.ladder_view: "Step by step",
            self.claims_view: "Claims",
            self.questions_view: "By length",
            self.table_view: "Table",
            self.trees_view: "By trees",
            self.data_view: "By data",
            self.attributes_view: "Attributes",
        }
        self.views = [self.ladder_view]
        self.tabs.addTab(self._titles[self.ladder_view])
        for view in self._titles:
            self._stack.addWidget(view)
            if isinstance(view, ChartView):
                view.changed.connect(self.refresh)
        self.tabs.currentChanged.connect(self.refresh)

    def _choose_metric(self, index: int) -> None:
        self._metric = self._metrics[index]
        self.refresh()

    def _choose_reference(self, index: int) -> None:
        if self.comparison:
            self._reference = self.comparison.curves[index].name
            self._line_visible[self._reference] = True  # Intervals are read against its line.
            self.refresh()
