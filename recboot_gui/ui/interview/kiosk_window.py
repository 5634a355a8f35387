"""The full-screen window that shows the interview to visitors, and keeps them inside it."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QInputEvent, QKeyEvent, QResizeEvent, QScreen
from PySide6.QtWidgets import QWidget

from recboot_gui.kiosk.blind_test import Rival
from recboot_gui.ui import dialogs
from recboot_gui.ui.interview import keys, local_settings
from recboot_gui.ui.interview.canvas import centred, cut
from recboot_gui.ui.interview.controls import Button
from recboot_gui.ui.interview.view import InterviewView
from recboot_gui.ui.widgets import column
from recboot_gui.ui.workspace import Workspace

_WARNING_SECONDS = 10
_ACTIVITY = {
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseMove,
    QEvent.Type.KeyPress,
    QEvent.Type.TouchBegin,
}


class KioskWindow(QWidget):
    """The interview on a whole display, with an idle timeout.

    Only `leave` closes it. The presenter reaches that by the exit shortcut, by holding the welcome
    screen's corner, or from the Interview tab.
    """

    closed = Signal()
    log_problem = Signal(str)  # Why visits are not being saved, or "" once they are again.

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.view = InterviewView(workspace, kiosk=True)
        self._controller = self.view.controller
        self.setLayout(column(self.view))
        self.setWindowTitle("RecBoot kiosk")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.reminder = Button(
            self.view, "", self._reset_idle_time, tone="accent", filled=True, size=32
        )
        self.reminder.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.reminder.hide()
        self._idle_seconds = 0
        self._clock = QTimer(self, interval=1000, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._tick)
        self._choose_rival()
        self._leaving = False
        self.view.welcome.corner_held.connect(self.leave)
        self.view.search.field.installEventFilter(self)  # Input methods send no key presses.
        self._controller.changed.connect(self._reset_idle_time)
        self._controller.moved.connect(self._publish_evidence)
        self._controller.store_problem.connect(self._report)
        local_settings.changed.connect(self._choose_rival)

    def present(self, screen: QScreen | None = None) -> None:
        """Fill a display: by default, the one that the presenter chose last."""
        screen = screen or local_settings.display()
        self.setScreen(screen)
        self.setGeometry(screen.geometry())
        self.showFullScreen()
        self.windowHandle().installEventFilter(self)
        self.raise_()
        self.activateWindow()
        self.view.setFocus()
        self._publish_evidence()

    def leave(self) -> None:
        """End the visit and close the window.

        Every other request to close is refused, including that of Quit.
        """
        self._controller.end_visit()
        self._clock.stop()
        self._leaving = True
        self.close()  # On macOS, hide() would leave the full-screen space behind, black.
        self._leaving = False
        if problem := self._controller.keeper.problem:  # The welcome screen names no cause.
            dialogs.show_error(None, "Visits not saved", problem)
        self.closed.emit()

    def event(self, event: QEvent) -> bool:
        """Claim every shortcut, so that none reaches the menu bar, which macOS shares."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Watch the window's input for the exit shortcut, and for activity that ends idling."""
        if watched is self.view.search.field:
            if event.type() == QEvent.Type.InputMethod:
                self._reset_idle_time()
            return False
        if isinstance(event, QKeyEvent) and keys.is_exit_shortcut(event):
            self.leave()
            return True
        # A pointer that only moves leaves the reminder up, so that it can be clicked.
        moving = event.type() == QEvent.Type.MouseMove
        if event.type() in _ACTIVITY and not (moving and self.reminder.isVisible()):
            reminded = self.reminder.isVisible()
            self._reset_idle_time()
            if reminded and isinstance(event, QInputEvent):
                self.view.double_taps.admit(event, self.reminder)
                self.view.double_taps.note_new_screen()
            return reminded  # Swallow the touch that dismisses the reminder.
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_reminder()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._leaving or not self.isVisible())

    def changeEvent(self, event: QEvent) -> None:
        """Return to full screen if one of the desktop's own shortcuts has left it."""
        if event.type() == QEvent.Type.WindowStateChange:
            QTimer.singleShot(0, self, self._fill_display)

    def _fill_display(self) -> None:
        if self.isVisible() and not self.isFullScreen():
            self.showFullScreen()

    def _publish_evidence(self) -> None:
        if self.isVisible():
            self._workspace.visitor_moved.emit(self._controller.current_evidence)

    def _reset_idle_time(self) -> None:
        self._idle_seconds = 0
        self.reminder.hide()
        if self._controller.has_visitor:
            self._clock.start()
        else:
            self._clock.stop()

    def _tick(self) -> None:
        """Count an idle second. Show a countdown near the limit, and start over at it."""
        allowed = self._workspace.kiosk.idle_seconds
        self._idle_seconds += 1
        left = allowed - self._idle_seconds
        if allowed and left <= 0:
            self._controller.end_visit()
        elif allowed and left <= min(_WARNING_SECONDS, allowed // 3):
            words = self._controller.wording.say(
                "Still there? Touch to stay. Starting over in {seconds}", seconds=left
            )
            if self.reminder.isHidden():
                self.view.announce(words)
            self.reminder.set_words(words)
            self._place_reminder()
            self.reminder.raise_()
            self.reminder.show()

    def _place_reminder(self) -> None:
        strip = cut(self.view.box, "top", self.view.box.height() * 0.8)
        self.view.place(self.reminder, centred(strip, min(strip.width() - 64, 1000), 150))

    def _choose_rival(self) -> None:
        self._controller.set_rival(Rival() if local_settings.blind_test() else None)

    def _report(self, problem: str) -> None:
        if problem:
            self._workspace.status_message.emit(problem)
        self.log_problem.emit(problem)
