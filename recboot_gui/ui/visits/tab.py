"""The Visits tab: four questions about real visitors, each with its answer first."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QStackedWidget, QWidget

from recboot_gui.data.reading.visit_files import read_visit_files
from recboot_gui.inspection.visit_summary import VisitSummary
from recboot_gui.storage.visit_export import export_visits
from recboot_gui.ui import dialogs, icons, text, theme
from recboot_gui.ui.dialog_frame import scrolling
from recboot_gui.ui.interview import local_settings
from recboot_gui.ui.visits import findings
from recboot_gui.ui.visits.bars import Bars
from recboot_gui.ui.widgets import STRETCH, Card, EmptyState, Notice, button, column, panel, row
from recboot_gui.ui.workspace import Workspace

_FILTERS = "Visits and answer logs (*.visits *.csv *.xlsx);;All files (*)"
_REFRESH_MILLISECONDS = 5000
_NOT_KEPT = (
    "See where real visitors give up, how long they take, and whether they prefer their own list."
    "\nTick “Keep visits” in the kiosk's settings, on the Interview tab, or open a file of them."
)
_NO_BLIND_TEST = findings.Finding(
    "No blind test yet",
    "Turn it on in the kiosk's settings. Visitors then pick from a shelf that mixes their own list "
    "with a rival's.",
)


class FindingCard(Card):
    def __init__(self, question: str) -> None:
        self.answer, self.detail = text.ElidedLabel(), text.label(role="muted", wrap=True)
        self.answer.setFont(theme.font(1.5, bold=True))
        self.bars = Bars(question)
        asked = text.label(question, "accent")
        super().__init__("", column(asked, self.answer, self.detail, spacing=2), self.bars)
        self.body.setStretchFactor(self.bars, 1)

    def show_finding(self, finding: findings.Finding) -> None:
        self.answer.setText(finding.answer)
        self.detail.setText(finding.detail)
        self.bars.show_bars(finding.bars)


class VisitsTab(QWidget):
    # The window connects these on every tab. Visits need neither ratings nor a model.
    train_requested = Signal()
    open_requested = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._own_file: Path | None = None  # Where this computer keeps visits.
        self._export = self.addAction(icons.icon("user"), "Visits as CSV…", self._export_log)
        self.menu_actions = {"Export": [self._export]}
        self._timer = QTimer(self, interval=_REFRESH_MILLISECONDS)

        self.count, self.files = text.ElidedLabel(), text.ElidedLabel(role="muted")
        self.count.setFont(theme.font(1.4, bold=True))
        self.own_button = button("This computer's", self._show_own_file)
        self.open_button = button("Open…", self._open, icon="open")
        tip = "Count another machine's visits with these. A visit in both counts once."
        self.add_button = button("Add a file…", self._add, icon="plus", tip=tip)
        self.export_button = button("Export CSV…", self._export_log, icon="export")
        self.notice = Notice()
        self.empty = EmptyState("user", "", "Open visits…", self._open)
        self.rival_box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.rival_box.setAccessibleName("Rival")
        self.rival_box.setMaximumWidth(320)
        self._rivals = panel(row(text.label("Against", "muted"), self.rival_box, STRETCH))
        self.giving_up = FindingCard("Where do people give up?")
        self.blind_test = FindingCard("Do they prefer their own list?")
        self.time_taken = FindingCard("How long does it take?")
        self.unknown_titles = FindingCard("Which titles does nobody know?")
        self._lay_out()

        self.rival_box.activated.connect(self._show_verdict)
        self._timer.timeout.connect(workspace.read_visits)
        workspace.visits_changed.connect(self._refresh)
        local_settings.changed.connect(self._follow_settings)
        self._follow_settings()
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.workspace.read_visits()
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _lay_out(self) -> None:
        self.blind_test.body.addWidget(self._rivals)
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(theme.SPACING)
        cards = self.giving_up, self.blind_test, self.time_taken, self.unknown_titles
        for place, card in enumerate(cards):
            grid.addWidget(card, *divmod(place, 2))
            grid.setColumnStretch(place % 2, 1)
        self._cards, self._pages = scrolling(panel(grid)), QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self._cards)
        buttons = self.own_button, self.open_button, self.add_button, self.export_button
        top = row(self.count, self.files, *buttons, grow=self.files)
        self._top = panel(top)
        layout = column(self._top, self.notice, self._pages, margin=theme.MARGIN)
        layout.setStretchFactor(self._pages, 1)
        self.setLayout(layout)

    def _follow_settings(self) -> None:
        """Move on to this computer's new file, unless the user has opened others."""
        following = set(self.workspace.visit_files) <= {self._own_file}
        self._own_file = local_settings.visits_file()
        if following:
            self._show_own_file()
        self._refresh()

    def _show_own_file(self) -> None:
        self.workspace.set_visit_files([self._own_file] if self._own_file else [])
        if self.isVisible():
            self.workspace.read_visits()

    def _open(self) -> None:
        self._pick("Open visits", lambda path: [path])

    def _add(self) -> None:
        self._pick("Add visits", lambda path: [*self.workspace.visit_files, path])

    def _pick(self, title: str, files_with: Callable[[Path], list[Path]]) -> None:
        if path := dialogs.pick_file(self, title, _FILTERS):
            self.workspace.open_visits(files_with(path))

    def _export_log(self) -> None:
        path = dialogs.pick_save_path(self, "Export the visits", "answers.csv", "CSV (*.csv)")
        if path and (opened := self.workspace.visits):
            status = self.workspace.status_message
            self.workspace.jobs.start(
                "Exporting the visits",
                lambda monitor: export_visits(
                    read_visit_files(opened.filled, monitor), path, monitor
                ),
                lambda _: status.emit(f"Wrote {path.name}."),
            )

    def _refresh(self) -> None:
        workspace = self.workspace
        files, summary = workspace.visit_files, workspace.visits and workspace.visits.summary
        filled = bool(summary and summary.visits)
        self._pages.setCurrentWidget(self._cards if filled else self.empty)
        self._top.setVisible(bool(files))
        self._export.setEnabled(filled)
        self.export_button.setEnabled(filled)
        self.own_button.setVisible(self._own_file is not None and files != (self._own_file,))
        self.notice.show_message(workspace.visits_problem, "bad")
        self.notice.setVisible(bool(workspace.visits_problem))
        names = ", ".join(path.name for path in files)
        self.count.setText(text.count(summary.visits, "visit") if summary else "Visits")
        days = " to ".join(dict.fromkeys(summary.days)) if summary and summary.days else ""
        self.files.setText(" · ".join(filter(None, (names, days))))
        if summary and filled:
            self._show_findings(summary)
        elif summary and files:
            self.empty.sentence.setText(f"{names} has no visits yet. They appear as they happen.")
        elif files:
            self.empty.sentence.setText("" if workspace.visits_problem else f"Reading {names}…")
        else:
            self.empty.sentence.setText(_NOT_KEPT)

    def _show_findings(self, summary: VisitSummary) -> None:
        self.giving_up.show_finding(findings.giving_up(summary))
        self.time_taken.show_finding(findings.time_taken(summary))
        self.unknown_titles.show_finding(findings.unknown_titles(summary))
        chosen = self.rival_box.currentText()
        self.rival_box.clear()
        self.rival_box.addItems(list(summary.verdicts))
        self.rival_box.setCurrentText(chosen)
        self._rivals.setVisible(len(summary.verdicts) > 1)
        self._show_verdict()

    def _show_verdict(self) -> None:
        rival, opened = self.rival_box.currentText(), self.workspace.visits
        verdict = opened.summary.verdicts.get(rival) if opened else None
        finding = findings.blind_test(rival, verdict) if verdict else _NO_BLIND_TEST
        self.blind_test.show_finding(finding)
