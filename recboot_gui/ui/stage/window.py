"""The stage's window: the board, the volunteer's kiosk beside it, and the presenter's keys."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QPushButton, QWidget

from recboot_gui.trees.tree import ROOT
from recboot_gui.ui import text, theme
from recboot_gui.ui.interview import keys, local_settings
from recboot_gui.ui.interview.view import InterviewView
from recboot_gui.ui.jobs import Jobs
from recboot_gui.ui.stage.board import Board
from recboot_gui.ui.stage.choices_dialog import ChoicesDialog
from recboot_gui.ui.stage.session import Session
from recboot_gui.ui.stage.staged_model import StagedModel
from recboot_gui.ui.widgets import Notice, button, column, row
from recboot_gui.ui.workspace import Workspace
from recboot_gui.web.addresses import THIS_COMPUTER

_Key = Qt.Key
_BOARD_TO_KIOSK = (2, 3)  # Their widths.


class StageWindow(QWidget):
    def __init__(self, staged: StagedModel, jobs: Jobs) -> None:
        super().__init__()
        self.setWindowTitle("RecBoot stage")
        self.session = session = Session(staged, jobs, self)
        self.board = Board(session)
        # A workspace of its own keeps the volunteer on the stage's model.
        workspace = Workspace(jobs, self)
        workspace.open_model(staged.prepared.model, staged.kiosk)
        self.kiosk = InterviewView(workspace, kiosk=True)
        self.kiosk.hide()
        self.problem = Notice("Dismiss", session.dismiss_problems)
        self._note = text.ElidedLabel("", "muted")
        self._actions: dict[int, Callable[[], object]] = {
            _Key.Key_Up: session.look_up,
            _Key.Key_Backspace: session.look_up,
            _Key.Key_Escape: partial(session.look_at, ROOT),
            **{ord(key): partial(session.look_down, k) for k, key in enumerate(keys.DIGITS)},
        }
        self.buttons = {
            "C": self._button("C", "Choices", self._ask_choices),
            "R": self._button("R", "Rehearse", session.toggle_rehearsal),
            "F": self._button("F", "Follow", session.follow_next),
            "V": self._button("V", "Volunteer", self._toggle_kiosk),
            "T": self._button("T", "Theme", _switch_theme),
        }
        close = button(f"Close ({keys.shown(keys.exit_shortcut())})", self.close, role="flat")
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        bar = row(self._note, *self.buttons.values(), close, spacing=0, grow=self._note)
        bar.setContentsMargins(theme.MARGIN + 4, 0, theme.SPACING, 2)
        sides = row(self.board, self.kiosk, spacing=0)
        for side, share in enumerate(_BOARD_TO_KIOSK):
            sides.setStretch(side, share)
        layout = column(sides, self.problem, bar, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)

        controller = self.kiosk.controller
        controller.stepped.connect(session.add_volunteer_step)
        controller.store_problem.connect(partial(session.report, "kiosk"))
        session.rival_changed.connect(controller.set_rival)
        session.changed.connect(self._refresh)
        self._refresh()

    def present(self) -> None:
        """Fill the display that was last chosen for the kiosk, or else the main one."""
        if not self.isVisible():
            screen = local_settings.display()
            self.setScreen(screen)
            self.setGeometry(screen.geometry())
            self.showFullScreen()
        self.raise_()
        self.activateWindow()
        self.board.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A volunteer's stray keys come here too, so only V counts while they have the keyboard."""
        key = keys.key_of(event)
        plain = not (
            event.isAutoRepeat() or event.modifiers() & Qt.KeyboardModifier.ControlModifier
        )
        if keys.is_exit_shortcut(event):
            self.close()
        elif plain and key in self._actions and (self.board.hasFocus() or key == _Key.Key_V):
            self._actions[key]()
        else:
            event.ignore()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.kiosk.controller.end_visit()
        self.session.close()

    def _button(self, key: str, words: str, action: Callable[[], object]) -> QPushButton:
        self._actions[ord(key)] = action
        made = button(f"{words} ({key})", action, role="flat")
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return made

    def _ask_choices(self) -> None:
        ChoicesDialog(self.session, self).open()

    def _toggle_kiosk(self) -> None:
        wanted = self.kiosk.isHidden()
        self.session.end_rehearsal()
        self.kiosk.setVisible(wanted)
        (self.kiosk if wanted else self.board).setFocus()
        if not wanted:
            self.kiosk.controller.end_visit()

    def _refresh(self) -> None:
        session, choices = self.session, self.session.choices
        notes = ["This computer only: C chooses a network."] * (choices.host == THIS_COMPUTER)
        notes += ["Visits are kept." if choices.visits else "Visits are not kept."]
        self._note.setText(" ".join(notes))
        self.buttons["R"].setText("End rehearsal (R)" if session.room.simulated else "Rehearse (R)")
        problem = session.problem
        if not problem:
            self.problem.hide()
        elif self.problem.isHidden() or problem != self.problem.message.text():
            self.problem.show_message(problem, "warning")


def _switch_theme() -> None:
    theme.set_mode(theme.Mode.LIGHT if theme.colours().dark else theme.Mode.DARK)
