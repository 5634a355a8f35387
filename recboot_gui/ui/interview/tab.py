"""The Interview tab: try the interview here, then put it on a display."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QGuiApplication, QScreen, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from recboot_gui.ui import dialogs, icons, text, theme
from recboot_gui.ui.interview import keys, presenter
from recboot_gui.ui.interview.kiosk_window import KioskWindow
from recboot_gui.ui.interview.settings_dialog import KioskSettingsDialog
from recboot_gui.ui.interview.stage import Stage
from recboot_gui.ui.widgets import EmptyState, Notice, button, column, row
from recboot_gui.ui.workspace import Workspace


class InterviewTab(QWidget):
    train_requested = Signal()
    open_requested = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.kiosk: KioskWindow | None = None  # Built when first wanted, then kept.
        self.stage = Stage(workspace, kiosk=False)
        self.trouble = Notice("Kiosk settings…", self._edit_settings)
        self.present_action = QAction(icons.icon("fullscreen"), "Start the &kiosk", self)
        self.present_action.setShortcut(keys.way_in())
        self.present_action.triggered.connect(self._toggle_kiosk)
        self.settings_action = QAction(icons.icon("settings"), "Kiosk &settings…", self)
        self.settings_action.triggered.connect(self._edit_settings)
        self.menu_actions = {"Interview": [self.present_action, self.settings_action]}

        way_in, way_out = keys.shown(keys.way_in()), keys.shown(keys.way_out())
        self.present_button = button(
            f"Start the kiosk ({way_in})", self._toggle_kiosk, icon="fullscreen", role="flat"
        )
        self.settings_button = button(
            "Kiosk settings…", self._edit_settings, icon="settings", role="flat"
        )
        hint = text.ElidedLabel(f"The kiosk fills a display. {way_out} leaves it.", "muted")
        bar = row(hint, self.settings_button, self.present_button)
        bar.setStretch(0, 1)
        bar.setContentsMargins(theme.MARGIN, 4, theme.MARGIN, 0)
        self._trial = QWidget()
        layout = column(bar, self.stage, spacing=0)
        layout.setStretch(1, 1)
        self._trial.setLayout(layout)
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
        for page in (self._trial, self.no_data, self.no_model, self._training, self.running):
            self._pages.addWidget(page)
        self.setLayout(column(self.trouble, self._pages, spacing=0))

        self.stage.director.moved.connect(self._tell_whereabouts)
        workspace.model_changed.connect(self._refresh)
        workspace.state_changed.connect(self._refresh)
        self._refresh()

    @property
    def presenting(self) -> bool:
        return self.kiosk is not None and self.kiosk.isVisible()

    def present(self, screen: QScreen) -> KioskWindow:
        if self.kiosk is None:
            self.kiosk = KioskWindow(self._workspace)
            self.kiosk.closed.connect(self._refresh)
            self.kiosk.closed.connect(self._tell_whereabouts)
            self.kiosk.log_trouble.connect(self._show_trouble)
        self.kiosk.present(screen)
        self._refresh()
        return self.kiosk

    def showEvent(self, event: QShowEvent) -> None:
        self._take_keys()

    def _refresh(self) -> None:
        workspace, before = self._workspace, self._pages.currentWidget()
        page: QWidget = self.no_model if workspace.project else self.no_data
        if self.presenting:
            page = self.running
        elif workspace.model:
            page = self._trial
        elif workspace.busy:
            page = self._training
        self._pages.setCurrentWidget(page)
        if page is not before:
            self._take_keys()
        self.present_action.setText("Close the &kiosk" if self.presenting else "Start the &kiosk")
        self.present_action.setEnabled(self.presenting or workspace.model is not None)
        self.settings_action.setEnabled(workspace.model is not None)

    def _take_keys(self) -> None:
        if self.stage.isVisible():
            self.stage.setFocus()

    def _tell_whereabouts(self) -> None:
        if not self.presenting:
            self._workspace.visitor_moved.emit(self.stage.director.whereabouts)

    def _toggle_kiosk(self) -> None:
        if self.kiosk and self.presenting:
            self.kiosk.leave()
        elif screen := self._choose_display():
            self.present(screen)

    def _choose_display(self) -> QScreen | None:
        screens, last = QGuiApplication.screens(), presenter.display()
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
        presenter.remember_display(named[choice])
        return named[choice]

    def _edit_settings(self) -> None:
        if model := self._workspace.model:
            # open() is modal for this window alone, so a visitor can carry on.
            KioskSettingsDialog(self._workspace, model.catalogue, self).open()

    def _show_trouble(self, trouble: str) -> None:
        self.trouble.show_message(trouble, "warning")
        self.trouble.setVisible(bool(trouble))
