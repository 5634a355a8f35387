"""The status bar's view of background work."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from recboot_gui.ui import text
from recboot_gui.ui.jobs import Job, Jobs
from recboot_gui.ui.widgets import button, row

_STEPS = 1000
_ANY_WIDTH = 2**24 - 1  # Qt's default.


class JobStatus(QWidget):
    """Shows the newest job's stage and progress, with a Cancel button. It is empty when idle."""

    status_message = Signal(str)

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.stage = text.ElidedLabel()
        self.stage.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(180)
        self.bar.setAccessibleName("Progress")
        self.cancel_button = button("Cancel", self._cancel, role="flat")
        self.setLayout(row(self.stage, self.bar, self.cancel_button, grow=self.stage))
        # The status bar keeps its height as jobs come and go.
        self.setMinimumHeight(self.cancel_button.sizeHint().height())
        jobs.changed.connect(self._refresh)
        self._refresh()

    def _shown(self) -> list[Job]:
        return [job for job in self._jobs.running() if not job.quiet]

    def _cancel(self) -> None:
        if shown := self._shown():
            shown[-1].cancel()
            self.status_message.emit(f"Cancelled: {shown[-1].title}.")

    def _refresh(self) -> None:
        shown = self._shown()
        for widget in (self.stage, self.bar, self.cancel_button):
            widget.setVisible(bool(shown))
        self.setMaximumWidth(_ANY_WIDTH if shown else 0)  # When idle, messages get the whole bar.
        if not shown:
            return
        job = shown[-1]
        stage, done = job.progress
        words = f"{job.title}: {stage}" if stage not in ("", job.title) else job.title
        self.stage.setText(words + (f" (and {len(shown) - 1} more)" if len(shown) > 1 else ""))
        self.bar.setMaximum(0 if done is None else _STEPS)
        self.bar.setValue(round((done or 0) * _STEPS))
