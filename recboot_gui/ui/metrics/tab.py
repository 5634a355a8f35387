"""The Metrics tab: runs comparisons in the background, and shows the open project's results."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.evaluation.comparing import compare
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.paper_experiments import claims_of, run_experiments
from recboot_gui.evaluation.results import Comparison
from recboot_gui.evaluation.sweeps import SWEEPS
from recboot_gui.project.project import Project
from recboot_gui.ui import icons, theme
from recboot_gui.ui.metrics.exports import Exports
from recboot_gui.ui.metrics.message_stack import MessageStack
from recboot_gui.ui.metrics.results_panel import ResultsPanel
from recboot_gui.ui.metrics.setup_panel import SetupPanel
from recboot_gui.ui.widgets import (
    STRETCH,
    EmptyState,
    Notice,
    button,
    column,
    panel,
    row,
    tool_button,
)
from recboot_gui.ui.workspace import Workspace

_COMPARING, _SWEEPING = "comparison", "sweep"
_INTERVIEW, _PAPER = "Does the interview work?", "Does the paper hold?"
_INVITATIONS = {
    _INTERVIEW: "It tries each part of a visit on users whom no model was trained on.",
    _PAPER: "It runs the paper's three experiments on these ratings, and judges them by RMSE.",
}


class MetricsTab(QWidget):
    """The two questions, above their results. Run `assemble` to its end before showing it."""

    train_requested = Signal()
    open_requested = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._jobs = workspace, workspace.jobs
        self._error = ""  # Why the last run gave nothing.
        self._sweeping = ""

    def assemble(self) -> Iterator[None]:
        """Build the tab, yielding between parts so that the window stays responsive."""
        workspace = self._workspace
        self.setup, self.results, self.notice = SetupPanel(), ResultsPanel(), Notice()
        yield
        self.invitation = EmptyState("chart", "", "Train…", self.train_requested.emit)
        self.no_ratings = EmptyState("open", "", "Open ratings…", self.open_requested.emit)
        self._outcome = MessageStack(self.invitation, self.results)
        self.compare_button = button(
            _INTERVIEW, self._compare, icon="play", tip=_INVITATIONS[_INTERVIEW]
        )
        self.paper_button = button(_PAPER, self._test_paper, icon="play", tip=_INVITATIONS[_PAPER])
        self.cancel_button = button("Cancel", lambda: self._jobs.cancel(_COMPARING), icon="close")
        self.setup_button = button("Setup", tip="Choose the strategies, and how they are scored.")
        self.setup_button.setCheckable(True)
        self.setup_button.toggled.connect(self.setup.setVisible)
        questions = self.compare_button, self.paper_button, self.cancel_button
        bar, below = row(*questions, STRETCH, self.setup_button), row(self._outcome, self.setup)
        self._pages = MessageStack(
            self.no_ratings, panel(column(bar, self.notice, below, margin=12))
        )
        self.setup.hide()
        self.setLayout(column(self._pages))
        yield
        yield from self.results.assemble()
        self._build_actions()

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
        return project.comparison if project else None

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _shown_comparison(self) -> Comparison | None:
        """Bring the views up to date first: the menus work while the tab is hidden."""
        self._refresh()
        return self.comparison

    def _build_actions(self) -> None:
        exports = Exports(self.results, self._workspace, self._shown_comparison)
        add, icon = self.addAction, icons.icon
        self.compare_action = add(icon("play"), "Compare interviews", self._compare)
        self.paper_action = add(icon("play"), "Test the paper's claims", self._test_paper)
        self.export_action = add(icon("export"), "Comparison as CSV or LaTeX…", exports.figures)
        self.picture_action = add(icon("save"), "Metrics chart as picture…", exports.chart)
        self.copy_action = add(icon("copy"), "Copy comparison table", exports.copy)
        self.menu_actions = {
            "Train": [self.compare_action, self.paper_action],
            "Export": [self.export_action, self.picture_action],
            "Edit": [self.copy_action],
        }
        self.tools = {
            action: tool_button(icon_name, name, action.trigger)
            for action, icon_name, name in (
                (self.copy_action, "copy", "Copy the table, with headers"),
                (self.export_action, "export", "Export every figure as CSV, or a LaTeX table"),
                (self.picture_action, "save", "Save this chart as PNG or SVG"),
            )
        }
        for tool in self.tools.values():
            self.results.header.addWidget(tool)

    def _data_changed(self) -> None:
        self._error = ""
        self._jobs.cancel(_COMPARING)
        self._jobs.cancel(_SWEEPING)
        if project := self._workspace.project:
            self.setup.show_data(project)
        self._follow_project()

    def _models_changed(self) -> None:
        if project := self._workspace.project:
            self.setup.show_models(project)
        self._follow_project()

    def _follow_project(self) -> None:
        """A hidden tab draws nothing until it is shown."""
        if self.isVisible():
            self._refresh()
        else:
            self._enable_actions()

    def _compare(self) -> None:
        names = self.setup.names()
        self._run(lambda project, options, monitor: compare(project, names, options, monitor))

    def _test_paper(self) -> None:
        self._run(run_experiments)

    def _run(self, work: Callable[[Project, Options, Monitor], Comparison]) -> None:
        if not (project := self._workspace.project):
            return
        try:
            options, self._error = self.setup.options(), ""
        except DataError as error:
            self._failed(error)
            self._refresh()
            return
        self._jobs.cancel(_SWEEPING)
        self._jobs.start(
            "Comparing",
            lambda monitor: work(project, options, monitor),
            self._workspace.set_comparison,
            on_error=self._failed,
            on_end=self._refresh,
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
            lambda sweep: self._workspace.set_comparison(comparison.with_sweep(sweep)),
            on_error=self._failed,
            on_end=self._refresh,
            key=_SWEEPING,
        )
        self._refresh()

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
        project = workspace.project
        shows_claims = self.comparison and claims_of(self.comparison)
        leading = _PAPER if shows_claims or self._has_paper_model() else _INTERVIEW
        invitation = f"Press “{leading}”\n{_INVITATIONS[leading]}"
        no_results = "Training and scoring…" if running else self._error or invitation
        self._outcome.show_message("" if self.comparison else no_results)
        nobody_held_out = bool(project and project.data.split.holdout == 0)
        self.invitation.button.setVisible(bool(self._error) and nobody_held_out)
        self.cancel_button.setVisible(running)
        self.paper_button.setVisible(bool(project and project.ratings.graded))
        for question, own in ((_INTERVIEW, self.compare_button), (_PAPER, self.paper_button)):
            primary = question == leading and not running
            theme.set_role(own, "primary" * primary)
            own.setIcon(icons.icon("play", "on_accent" if primary else "text"))
        for view in self.results.on_request:
            view.blocked_reason = self._sweep_blocked_reason(view.sweep)
        self._show_notice(running)
        self.results.show_comparison(self.comparison, bool(project and project.ratings.attributes))
        self._enable_actions()

    def _has_paper_model(self) -> bool:
        model = self._workspace.model
        return bool(model and model.settings.preset == "paper")

    def _show_notice(self, running: bool) -> None:
        project, comparison = self._workspace.project, self.comparison
        if not project or not comparison:
            self.notice.hide()
        elif self._error:
            self.notice.show_message(f"{self._error} Below are the earlier results.", "bad")
        elif stale := comparison.why_stale(project):
            advice = "" if running else " Ask the question again to bring it up to date."
            self.notice.show_message(f"Out of date. {stale}{advice}", "warning")
        elif self._has_paper_model() and not claims_of(comparison):
            lead = (
                f"The paper's method is built for RMSE, and is not on the ladder. Press “{_PAPER}”"
            )
            self.notice.show_message(" ".join((*comparison.remarks, lead)))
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
        if self._jobs.busy(_COMPARING):
            return "This view needs a finished comparison."
        if project and comparison and comparison.why_stale(project):
            return "The comparison is out of date. Run it again first."
        return ""

    def _enable_actions(self) -> None:
        idle, project = not self._jobs.busy(_COMPARING), self._workspace.project
        self.compare_action.setEnabled(idle and bool(project))
        self.paper_action.setEnabled(idle and bool(project and project.ratings.graded))
        self.compare_button.setEnabled(idle)
        self.paper_button.setEnabled(idle)
        self.export_action.setEnabled(idle and bool(self.comparison))
        self.copy_action.setEnabled(bool(self.comparison))
        self.picture_action.setEnabled(bool(self.results.chart))
        for action, tool in self.tools.items():
            tool.setEnabled(action.isEnabled())
