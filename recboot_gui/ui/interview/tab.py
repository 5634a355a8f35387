"""The Interview tab."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QGuiApplication, QScreen, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from recboot_gui.ui import dialogs, icons, text, theme
from recboot_gui.ui.interview import keys, local_settings
from recboot_gui.ui.interview.kiosk_window import KioskWindow
from recboot_gui.ui.interview.settings_dialog import KioskSettingsDialog
from recboot_gui.ui.interview.view import InterviewView
from recboot_gui.ui.widgets import EmptyState, Notice, button, column, row
from recboot_gui.ui.workspace import Workspace


class InterviewTab(QWidget):
    """Lets the presenter try the interview, change the kiosk's settings and start the kiosk."""

    train_requested = Signal()
    open_requested = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.kiosk: KioskWindow | None = None  # Built when first wanted, then kept.
        self.view = InterviewView(workspace, kiosk=False)
        self.problem = Notice("Kiosk settings…", self._edit_settings)
        self.present_action = QAction(icons.icon("fullscreen"), "Start the &kiosk", self)
        self.present_action.setShortcut(keys.start_shortcut())
        self.present_action.triggered.connect(self._toggle_kiosk)
        self.settings_action = QAction(icons.icon("settings"), "Kiosk &settings…", self)
        self.settings_action.triggered.connect(self._edit_settings)
        self.menu_actions = {"Interview": [self.present_action, self.settings_action]}

        start_shortcut, exit_shortcut = (
            keys.shown(keys.start_shortcut()),
            keys.shown(keys.exit_shortcut()),
        )
        self.present_button = button(
            f"Start the kiosk ({start_shortcut})",
            self._toggle_kiosk,
            icon="fullscreen",
            role="flat",
        )
        self.settings_button = button(
            "Kiosk settings…", self._edit_settings, icon="settings", role="flat"
        )
        hint = text.ElidedLabel(f"The kiosk fills a display. {exit_shortcut} leaves it.", "muted")
        bar = row(hint, self.settings_button, self.present_button)
        bar.setStretch(0, 1)
        bar.setContentsMargins(theme.MARGIN, 4, theme.MARGIN, 0)
        self._preview = QWidget()
        layout = column(bar, self.view, spacing=0)
        layout.setStretch(1, 1)
        self._preview.setLayout(layout)
        self.no_data = EmptyState(
            "interview", "Open ratings to build an interview.", "Open…", self.open_requested.emit
        )
        self.no_model = EmptyState(
            "interview", "Train a model to take its interview.", "Train…", self.train_requested.emit
        )
        self._training = EmptyState("interview", "The interview begins when training ends.")
        self.running = EmptyState(
            "fullscreen",
            "The kiosk is running. The Tree tab lights up its visitor's path.",
            "Close the kiosk",
            self._toggle_kiosk,
        )
        self._pages = QStackedLayout()
        for page in (self._preview, self.no_data, self.no_model, self._training, self.running):
            self._pages.addWidget(page)
        self.setLayout(column(self.problem, self._pages, spacing=0))

        self.view.controller.moved.connect(self._publish_evidence)
        workspace.model_changed.connect(self._refresh)
        workspace.state_changed.connect(self._refresh)
        self._refresh()

    @property
    def presenting(self) -> bool:
        """Whether the kiosk window is open."""
        return self.kiosk is not None and self.kiosk.isVisible()

    def present(self, screen: QScreen) -> KioskWindow:
        """Open the kiosk on a display, and return its window."""
        if self.kiosk is None:
            self.kiosk = KioskWindow(self._workspace)
            self.kiosk.closed.connect(self._refresh)
            self.kiosk.closed.connect(self._publish_evidence)
            self.kiosk.log_problem.connect(self._show_problem)
        self.kiosk.present(screen)
        self._refresh()
        return self.kiosk

    def showEvent(self, event: QShowEvent) -> None:
        self._focus_interview()

    def _refresh(self) -> None:
        workspace, before = self._workspace, self._pages.currentWidget()
        page: QWidget = self.no_model if workspace.project else self.no_data
        if self.presenting:
            page = self.running
        elif workspace.model:
            page = self._preview
        elif workspace.busy:
            page = self._training
        self._pages.setCurrentWidget(page)
        if page is not before:
            self._focus_interview()
        self.present_action.setText("Close the &kiosk" if self.presenting else "Start the &kiosk")
        self.present_action.setEnabled(self.presenting or workspace.model is not None)
        self.settings_action.setEnabled(workspace.model is not None)

    def _focus_interview(self) -> None:
        if self.view.isVisible():
            self.view.setFocus()

    def _publish_evidence(self) -> None:
        if not self.presenting:
            self._workspace.visitor_moved.emit(self.view.controller.current_evidence)

    def _toggle_kiosk(self) -> None:
        if self.kiosk and self.presenting:
            self.kiosk.leave()
        elif screen := self._choose_display():
            self.present(screen)

    def _choose_display(self) -> QScreen | None:
        """Ask which display to fill if there are several. Return None if the user cancels."""
        screens, last = QGuiApplication.screens(), local_settings.display()
        if len(screens) == 1:
            return screens[0]
        named = {}
        for number, screen in sorted(enumerate(screens, 1), key=lambda pair: pair[1] is not last):
            here = ", this one" if screen is self.screen() else ""
            size = screen.size() * screen.devicePixelRatio()
            named[f"Display {number} ({size.width()} × {size.height()}{here})"] = screen
        choice = dialogs.ask(self, "Start the kiosk", "Which display should it fill?", list(named))
        if choice is None or named[choice] not in QGuiApplication.screens():
            return None
        local_settings.remember_display(named[choice])
        return named[choice]

    def _edit_settings(self) -> None:
        if model := self._workspace.model:
            # open() is modal for this window alone, so a visitor can carry on.
            KioskSettingsDialog(self._workspace, model.catalogue, self).open()

    def _show_problem(self, problem: str) -> None:
        self.problem.show_message(problem, "warning")
        self.problem.setVisible(bool(problem))
