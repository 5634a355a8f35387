"""The Data tab: what the ratings look like, and how they were read."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedLayout, QWidget

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.reading import ReadReport
from recboot_gui.data.summary import Summary, summarise
from recboot_gui.project.project import Project
from recboot_gui.questions.nouns import nouns_for
from recboot_gui.ui import dialogs, icons, text, theme
from recboot_gui.ui.charts import Chart
from recboot_gui.ui.data.charts import RatingHistogram, TailCard
from recboot_gui.ui.data.item_browser import ItemBrowser
from recboot_gui.ui.data.item_columns import ItemColumns, item_columns
from recboot_gui.ui.data.report_dialog import ReportDialog
from recboot_gui.ui.dialog_frame import scrolling
from recboot_gui.ui.number_field import NumberField
from recboot_gui.ui.steps import Steps
from recboot_gui.ui.widgets import STRETCH, Card, EmptyState, Notice, button, column, heading, row
from recboot_gui.ui.workspace import Workspace

_JOB = "summary"
_FIGURES = (
    *("users", "items", "new items", "ratings", "likes"),
    *("of pairs unrated", "of pairs empty", "mean rating", "are likes"),
)
_NOTHING_OPEN = "Open a file of ratings, or drop one on this window."
_NO_RATINGS = "This file holds a model and no ratings. Open a project or ratings to see them here."


class DataTab(QWidget):
    train_requested = Signal()
    open_requested = Signal()
    import_requested = Signal()
    threshold_requested = Signal(float)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._find = QAction(icons.icon("search"), "Find in the table", self, enabled=False)
        self._find.setShortcut(QKeySequence.StandardKey.Find)
        self.menu_actions = {"View": [self._find]}
        self._workspace = workspace
        self.summary: Summary | None = None  # Set once every view has been filled.
        self._report: ReadReport | None = None
        self._filling = Steps(self)
        self._name = text.ElidedLabel()
        self._name.setFont(theme.font(1.4, bold=True))
        self.figures = {name: heading("", 1.3) for name in _FIGURES}
        self._captions = {name: text.label(name, "muted") for name in _FIGURES}
        self.kind = text.ElidedLabel(role="muted")
        tip = "Which rows were kept, and which were left out and why."
        self.report_button = button("Import report", self._show_report, tip=tip)
        tip = "Read the ratings again with other columns, scale or minimums."
        self.import_button = button("Import options…", self.import_requested.emit, tip=tip)
        self.report_notice = Notice("See the report", self._show_report)
        self.warning = Notice()
        self.threshold = NumberField("Like from", 0, 1)
        self.threshold.setFixedWidth(76)
        self.threshold.setToolTip(text.tooltip("The lowest rating that counts as a like."))
        tip = "Start a new project with this threshold, and train on it."
        self.apply_button = button("Apply", self._apply_threshold, tip=tip)
        self.histogram = RatingHistogram()
        self._user_tail = TailCard("user", "Users, most active first")
        self._item_tail = TailCard("item", "Items, best known first")
        self.items = ItemBrowser()
        self.empty = EmptyState("table", _NOTHING_OPEN, "Open…", self.open_requested.emit)
        self._waiting = EmptyState("table", "Measuring the ratings…")
        self._content = scrolling(self._lay_out())
        self._pages = QStackedLayout(self)
        for page in (self.empty, self._waiting, self._content):
            self._pages.addWidget(page)

        self._find.triggered.connect(lambda: self.items.search.setFocus())
        self.threshold.changed.connect(self._review_threshold)
        self.threshold.lineEdit().returnPressed.connect(self.apply_button.click)
        workspace.data_changed.connect(self._reset)
        self._reset()

    def showEvent(self, event: QShowEvent) -> None:
        self._find.setEnabled(True)
        self._measure()

    def hideEvent(self, event: QHideEvent) -> None:
        self._find.setEnabled(False)  # The Tree tab uses the same shortcut.

    def _lay_out(self) -> QWidget:
        top = row(column(self._name, self.kind, spacing=0), spacing=theme.MARGIN + 8)
        top.setStretch(0, 1)
        for name, figure in self.figures.items():
            top.addLayout(column(figure, self._captions[name], spacing=0))
        top.addLayout(row(self.report_button, self.import_button))
        like = row(
            heading("Ratings"), STRETCH, text.label("Like from"), self.threshold, self.apply_button
        )
        self._ratings_card = Card("", like, self.histogram)
        charts = row(self._ratings_card, self._user_tail, self._item_tail)
        for place in range(charts.count()):
            charts.setStretch(place, 1)
        layout = column(top, self.report_notice, self.warning, margin=theme.MARGIN)
        layout.addLayout(charts, 2)
        layout.addWidget(self.items, 3)
        # Otherwise the charts' size hints, not their minimum sizes, would decide when to scroll.
        plots = self.histogram, self._user_tail.chart, self._item_tail.chart, self.items.scatter
        for chart in plots:
            chart.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for view in (*plots, self.items.table):
            policy = view.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            view.setSizePolicy(policy)
        page = QWidget()
        page.setLayout(layout)
        return page

    def _reset(self) -> None:
        self.summary = None
        self._workspace.jobs.cancel(_JOB)
        self._filling.stop()
        self.empty.sentence.setText(_NO_RATINGS if self._workspace.model else _NOTHING_OPEN)
        self._pages.setCurrentWidget(self._waiting if self._workspace.project else self.empty)
        if self.isVisible():
            self._measure()

    def _measure(self) -> None:
        """Start computing the summary in the background, unless it is shown or under way.

        This is called only while the tab is visible, so a tab that nobody opens costs nothing.
        """
        project, jobs = self._workspace.project, self._workspace.jobs
        if not project or self._pages.currentWidget() is self._content or jobs.busy(_JOB):
            return

        def work(monitor: Monitor) -> tuple[Summary, ItemColumns, ReadReport | None]:
            summary = summarise(project.ratings, monitor)
            columns = item_columns(project.ratings, summary.items)
            return summary, columns, _stored_report(project)

        jobs.start(
            "Measuring",
            work,
            lambda found: self._filling.run(self._fill(project.ratings, *found)),
            key=_JOB,
            quiet=True,
        )

    def _fill(
        self, ratings: Ratings, summary: Summary, columns: ItemColumns, report: ReadReport | None
    ) -> Iterator[None]:
        """Fill and show the views one by one, yielding to the event loop in between.

        Doing all of it in one turn of the loop would freeze the window.
        """
        scatter, table = self.items.scatter, self.items.table
        noun = "rating" if ratings.graded else "like"
        fills: dict[QWidget, Callable[[], None]] = {
            self.histogram: partial(self.histogram.set_histogram, summary.histogram),
            self._user_tail.chart: partial(self._user_tail.set_tail, summary.user_tail, noun),
            self._item_tail.chart: partial(self._item_tail.set_tail, summary.item_tail, noun),
            table: partial(self.items.show_table, columns),
            scatter: partial(self.items.show_plot, columns, summary),
        }
        for view in fills:
            view.hide()
        self._show_figures(ratings, summary, report)
        self._pages.setCurrentWidget(self._content)
        for view, fill in fills.items():
            yield
            fill()
            if isinstance(view, Chart):
                view.prepare()
            yield
            view.show()
        self.summary = summary

    def _show_figures(self, ratings: Ratings, summary: Summary, report: ReadReport | None) -> None:
        self._report = report
        self._name.setText(ratings.name)
        self.kind.setText(_kind(ratings))
        figures = _figures(ratings, summary)
        for name, label in self.figures.items():
            label.setText(figures.get(name, ""))
            label.setVisible(name in figures)
            self._captions[name].setVisible(name in figures)
        for each in (self.report_button, self.import_button):  # The sample was never imported.
            each.setVisible(report is not None)
        self.report_notice.hide()
        if report and report.needs_attention:
            self.report_notice.show_message(
                _headline(report), "warning" if report.skipped else "info"
            )
        self.warning.show_message("\n".join(summary.warnings), "warning")
        self.warning.setVisible(bool(summary.warnings))
        self._ratings_card.setVisible(ratings.graded)
        if summary.histogram:
            scale, step = ratings.scale, summary.histogram.width
            self.threshold.set_steps(min(scale.low + step, scale.high), scale.high, step)
            self.threshold.set_value(scale.like_from)
            self._review_threshold()

    def _review_threshold(self) -> None:
        project = self._workspace.project
        same = project is None or self.threshold.value() == project.ratings.scale.like_from
        self.apply_button.setEnabled(not same)

    def _apply_threshold(self) -> None:
        if not (project := self._workspace.project):
            return
        scale, value = project.ratings.scale, self.threshold.value()
        if isinstance(value, int | float) and scale.low < value <= scale.high:
            self.threshold_requested.emit(value)
        else:
            message = f"“Like from” must be above {scale.low:g} and at most {scale.high:g}."
            dialogs.show_error(self, "Like threshold", message)
        # If it was applied, the new project's value follows.
        self.threshold.set_value(scale.like_from)

    def _show_report(self) -> None:
        if self._report:
            ReportDialog(self, self._report).open()


def _stored_report(project: Project) -> ReadReport | None:
    """Return the project's import report, or None if it has none or a damaged one."""
    try:
        return ReadReport.from_json(project.report) if project.report else None
    except DataError:
        return None


def _headline(report: ReadReport) -> str:
    counts = (
        ("Skipped {}.", report.n_skipped, "row"),
        ("{} repeated a rating.", report.n_replaced, "row"),
        ("Returns or dislikes took back {}.", report.taken_back, "like"),
    )
    sentences = [words.format(text.count(n, noun)) for words, n, noun in counts if n]
    return " ".join([*sentences, *report.notes])


def _kind(ratings: Ratings) -> str:
    many, scale = nouns_for(ratings.catalogue.kind).many, ratings.scale
    if ratings.graded:
        return f"Ratings of {many}, from {scale.low:g} to {scale.high:g}"
    return f"A log of {ratings.feedback}: each pair is a like, and nothing is a dislike"


def _figures(ratings: Ratings, summary: Summary) -> dict[str, str]:
    figures = {"users": text.count(summary.n_users), "items": text.count(summary.n_items)}
    if ratings.catalogue.n_new:
        figures["new items"] = text.count(ratings.catalogue.n_new)
    rows, empty = text.count(summary.n_ratings), text.percent(summary.sparsity, 2)
    if not ratings.graded:
        return figures | {"likes": rows, "of pairs empty": empty}
    return figures | {
        "ratings": rows,
        "of pairs unrated": empty,
        "mean rating": text.number(summary.mean, 2),
        "are likes": text.percent(summary.like_share),
    }
