"""Stores the kiosk's steps in the file of visits, in the background and in order."""

import threading
from collections import deque
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from recboot_gui.core.errors import DataError
from recboot_gui.data.visits.records import ModelFacts, VisitStep
from recboot_gui.data.visits.store import TooManySteps, VisitStore
from recboot_gui.ui.interview import local_settings
from recboot_gui.ui.jobs import Jobs


class _Writer:
    """The part that runs on the jobs' threads, which may start in any order."""

    def __init__(self, path: Path) -> None:
        self.path, self.problem = path, ""
        self.waiting = deque[tuple[VisitStep, ModelFacts]]()
        self._lock = threading.Lock()

    def write_oldest(self) -> None:
        """A step that fails is dropped, since the visit's next one holds all its answers.

        The file is open only meanwhile, so between steps it can be copied or its drive unplugged.
        """
        with self._lock:
            step, model = self.waiting.popleft()
            try:
                with closing(VisitStore(self.path)) as store:
                    store.add(step, model)
                self.problem = ""
            except TooManySteps:
                pass
            except DataError as error:
                self.problem = f"Visits are not being saved. {error}"


class VisitKeeper(QObject):
    """Follows `local_settings.visits_file`. Its jobs ignore Cancel, so quitting waits for them."""

    changed = Signal()  # `path` or `problem` has.
    problem_changed = Signal(str)

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self.problem = ""  # Why the latest step was not stored.
        self._jobs = jobs
        self._writer: _Writer | None = None
        local_settings.changed.connect(self._follow_settings)
        self._follow_settings()

    @property
    def path(self) -> Path | None:
        return self._writer.path if self._writer else None

    def keep(self, step: VisitStep, model: ModelFacts) -> None:
        if writer := self._writer:
            writer.waiting.append((step, model))
            self._jobs.start(
                "Saving a visit",
                lambda monitor: writer.write_oldest(),
                lambda _: self._report(),
                quiet=True,
            )

    def _follow_settings(self) -> None:
        if (path := local_settings.visits_file()) != self.path:
            self._writer = _Writer(path) if path else None
            self._report()
            self.changed.emit()

    def _report(self) -> None:
        problem = self._writer.problem if self._writer else ""
        if problem != self.problem:
            self.problem = problem
            self.problem_changed.emit(problem)
            self.changed.emit()
