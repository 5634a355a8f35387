"""The Metrics tab: runs comparisons in the background, and shows the open project's results."""

from collections.abc import Iterator

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from recboot_gui.core.errors import DataError
from recboot_gui.evaluation.comparing import compare
from recboot_gui.evaluation.results import Comparison
from recboot_gui.evaluation.sweeps import SWEEPS
from recboot_gui.ui import icons, theme
from recboot_gui.ui.metrics.exports import Exports
from recboot_gui.ui.metrics.message_stack import MessageStack
from recboot_gui.ui.metrics.results_panel import ResultsPanel
from recboot_gui.ui.metrics.setup_panel import SetupPanel
from recboot_gui.ui.widgets import EmptyState, Notice, column, row, tool_button
from recboot_gui.ui.workspace import Workspace

_COMPARING, _SWEEPING = "comparison", "sweep"
_DRAWING_MILLISECONDS = 250
_INVITATION = (
    "Which interview is best, by how much, and for whom?\n"
    "Press Compare to try interviews and fixed lists on the same held-out users."
)


class MetricsTab(QWidget):
    """The setup panel beside the results. Run `assemble` to its end before showing it."""

    train_requested = Signal()
    open_requested = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._jobs = workspace, workspace.jobs
        self._unfinished: Comparison | None = None  # Shown, but never stored in the project.
        self._error = ""  # Why the last run gave nothing.
        self._sweeping = ""
        # Quick strategies arrive faster than they can be drawn.
        self._refresh_timer = QTimer(self, singleShot=True, interval=_DRAWING_MILLISECONDS)
        self._refresh_timer.timeout.connect(self._refresh)

    def assemble(self) -> Iterator[None]:
        """Build the tab, yielding between parts so that the window stays responsive."""
        workspace = self._workspace
        self.setup, self.results, self.notice = SetupPanel(), ResultsPanel(), Notice()
        yield
        self.invitation = EmptyState("chart", "", "Train…", self.train_requested.emit)
        self.no_ratings = EmptyState("open", "", "Open ratings…", self.open_requested.emit)
        self._outcome, page = MessageStack(self.invitation, self.results), QWidget()
        page.setLayout(row(self.setup, column(self.notice, self._outcome), margin=12))
        self._pages = MessageStack(self.no_ratings, page)
        self.setLayout(column(self._pages))
        yield
        yield from self.results.assemble()
        self._build_actions()

        self.setup.compare_button.clicked.connect(self._compare_or_cancel)
        self.results.view_changed.connect(self._enable_actions)
        for view in self.results.on_request:
            view.run_requested.connect(self._sweep)
        workspace.data_changed.connect(self._data_changed)
        workspace.model_changed.connect(self._models_changed)
        workspace.comparison_changed.connect(self._follow_project)
        self._data_changed()
        self._models_changed()

    @property
    def comparison(self) -> Comparison | None:
        project = self._workspace.project
        return self._unfinished or (project.comparison if project else None)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _build_actions(self) -> None:
        exports = Exports(self.results, self._workspace, lambda: self.comparison)
        add, icon = self.addAction, icons.icon
        self.compare_action = add(icon("play"), "Compare interviews", self._compare)
        self.export_action = add(icon("export"), "Comparison as CSV or LaTeX…", exports.figures)
        self.table_action = add(icon("table"), "Comparison table as CSV…", exports.table)
        self.picture_action = add(icon("save"), "Metrics chart as picture…", exports.chart)
        self.copy_action = add(icon("copy"), "Copy comparison table", exports.copy)
        self.menu_actions = {
            "Train": [self.compare_action],
            "Export": [self.export_action, self.table_action, self.picture_action],
            "Edit": [self.copy_action],
        }
        self.tools = {
            action: tool_button(icon_name, name, action.trigger)
            for action, icon_name, name in (
                (self.copy_action, "copy", "Copy the table, with headers"),
                (self.table_action, "table", "Export the table as CSV, with its differences"),
                (self.export_action, "export", "Export every figure as CSV, or a LaTeX table"),
                (self.picture_action, "save", "Save this chart as PNG or SVG"),
            )
        }
        corner = QWidget()
        corner.setLayout(row(*self.tools.values(), margin=2, spacing=2))
        self.results.tabs.setCornerWidget(corner)

    def _data_changed(self) -> None:
        self._unfinished, self._error = None, ""
        self._jobs.cancel(_COMPARING)
        self._jobs.cancel(_SWEEPING)
        if project := self._workspace.project:
            self.setup.show_data(project)
            self.results.offer_views_for(project.ratings)
        self._follow_project()

    def _models_changed(self) -> None:
        if project := self._workspace.project:
            self.setup.show_models(project)
        self._follow_project()

    def _follow_project(self) -> None:
        """Refresh now if visible. If hidden, wait a moment so that the visible tab draws first."""
        if self.isVisible():
            self._refresh()
        else:
            self._refresh_timer.start()
            self._enable_actions()

    def _compare_or_cancel(self) -> None:
        if self._jobs.busy(_COMPARING):
            self._jobs.cancel(_COMPARING)
        else:
            self._compare()

    def _compare(self) -> None:
        if not (project := self._workspace.project):
            return
        try:
            names, options, self._error = self.setup.names(), self.setup.options(), ""
        except DataError as error:
            self._failed(error)
            self._refresh()
            return
        self._jobs.cancel(_SWEEPING)
        self._jobs.start(
            "Comparing",
            lambda monitor: compare(project, names, options, monitor),
            self._store,
            on_partial=self._show_unfinished,
            on_error=self._failed,
            on_end=self._compare_ended,
            key=_COMPARING,
        )
        self._refresh()

    def _sweep(self, name: str) -> None:
        project, comparison = self._workspace.project, self.comparison
        if not project or not comparison:
            return

        self._error, self._sweeping = "", name
        self._jobs.start(
            "Comparing",
            lambda monitor: SWEEPS[name](project, comparison, monitor),
            lambda sweep: self._store(comparison.with_sweep(sweep)),
            on_error=self._failed,
            on_end=self._refresh,
            key=_SWEEPING,
        )
        self._refresh()

    def _show_unfinished(self, comparison: Comparison) -> None:
        self._unfinished = comparison
        if not self._refresh_timer.isActive():
            self._refresh_timer.start()

    def _compare_ended(self) -> None:
        project = self._workspace.project
        if self._unfinished and project and project.comparison:
            self._unfinished = None
            self._workspace.status_message.emit("Stopped. The last complete comparison is shown.")
        self._refresh()

    def _store(self, comparison: Comparison) -> None:
        self._unfinished = None
        self._workspace.set_comparison(comparison)

    def _failed(self, error: Exception) -> None:
        if isinstance(error, DataError):
            self._error = str(error)
        else:
            self._jobs.failed.emit("Comparing", error)

    def _refresh(self) -> None:
        workspace, running = self._workspace, self._jobs.busy(_COMPARING)
        alone = "A model file holds no ratings to score on. " * bool(workspace.model)
        self._pages.show_message(
            "" if workspace.project else f"{alone}Open some ratings to compare interviews on them."
        )
        no_results = (
            "Training. Results will appear one strategy at a time."
            if running
            else self._error or _INVITATION
        )
        self._outcome.show_message("" if self.comparison else no_results)
        nobody_held_out = bool(workspace.project and workspace.project.data.split.holdout == 0)
        self.invitation.button.setVisible(bool(self._error) and nobody_held_out)
        button = self.setup.compare_button
        button.setText("Cancel" if running else "Compare")
        button.setIcon(icons.icon("close") if running else icons.icon("play", "on_accent"))
        theme.set_role(button, "" if running else "primary")
        for view in self.results.on_request:
            view.blocked_reason = self._sweep_blocked_reason(view.sweep)
        self._show_notice(running)
        self.results.show_comparison(
            self.comparison, in_progress=running and bool(self._unfinished)
        )
        self._enable_actions()

    def _show_notice(self, running: bool) -> None:
        project, comparison = self._workspace.project, self.comparison
        if not project or not comparison:
            self.notice.hide()
        elif self._error:
            self.notice.show_message(f"{self._error} Below are the earlier results.", "bad")
        elif stale := comparison.why_stale(project):
            advice = "" if running else " Press Compare to bring it up to date."
            self.notice.show_message(f"Out of date. {stale}{advice}", "warning")
        elif self._unfinished and not running:
            words = "Stopped early. These results are incomplete, and are not kept in the project."
            self.notice.show_message(words, "warning")
        elif comparison.remarks:
            self.notice.show_message(" ".join(comparison.remarks))
        else:
            self.notice.hide()

    def _sweep_blocked_reason(self, name: str) -> str:
        """Say why a sweep cannot be started now, or return "" if it can."""
        project, comparison = self._workspace.project, self.comparison
        if self._jobs.busy(_SWEEPING):
            own = name == self._sweeping
            return "Training and scoring…" if own else "Another view is training. This can follow."
        if self._unfinished or self._jobs.busy(_COMPARING):
            return "This view needs a finished comparison."
        if project and comparison and comparison.why_stale(project):
            return "The comparison is out of date. Press Compare first."
        return ""

    def _enable_actions(self) -> None:
        idle = not self._jobs.busy(_COMPARING)
        self.compare_action.setEnabled(idle and bool(self._workspace.project))
        self.export_action.setEnabled(idle and bool(self.comparison))
        self.table_action.setEnabled(idle and bool(self.comparison))
        self.copy_action.setEnabled(bool(self.comparison))
        self.picture_action.setEnabled(bool(self.results.chart))
        for action, tool in self.tools.items():
            tool.setEnabled(action.isEnabled())
