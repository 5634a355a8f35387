"""Where the server's steps go: to a file, to the presenter's stage, or to both."""

import json
import sys
import threading
import time
from collections import deque
from pathlib import Path

from recboot_gui.core.errors import DataError
from recboot_gui.data.visits.records import ModelFacts, VisitStep
from recboot_gui.data.visits.store import MOST_STEPS, MOST_VISITS, TooManySteps, VisitStore
from recboot_gui.web.limits import MAX_NEW_VISITS

_MINUTE = 60


class TooFast(DataError):
    """A visit or a step that is past a limit, while the file is sound."""


class VisitLog:
    def __init__(self, path: Path | None, to_stage: bool) -> None:
        self.kept, self.to_stage = path is not None, to_stage
        self._store = VisitStore(path, stay_open=True) if path else None
        self._steps: dict[str, int] = {}  # By visit, the oldest first.
        self._arrivals = deque[float]()  # Of the last minute's new visits.
        self._problem, self._lock = "", threading.Lock()

    def admit(self, visit: str) -> None:
        """Raise TooFast before any work is spent on a step that is past a limit."""
        now = time.monotonic()
        if visit not in self._steps:
            while self._arrivals and self._arrivals[0] < now - _MINUTE:
                self._arrivals.popleft()
            if len(self._arrivals) >= MAX_NEW_VISITS:
                raise TooFast(f"At most {MAX_NEW_VISITS:,} visits can begin in a minute.")
            self._arrivals.append(now)
            if len(self._steps) >= MOST_VISITS:
                del self._steps[next(iter(self._steps))]
        self._steps[visit] = self._steps.get(visit, 0) + 1
        if self._steps[visit] > MOST_STEPS:
            raise TooFast(f"A visit can have at most {MOST_STEPS:,} steps.")

    def add(self, step: VisitStep, model: ModelFacts) -> None:
        """This may wait for the disk. If it raises DataError, the stage still hears of the step."""
        if self.to_stage:
            self._tell(step=step.as_json())
        try:
            if self._store:
                self._store.add(step, model)
        except TooManySteps as error:
            raise TooFast(str(error)) from error
        except DataError as error:
            self._report(f"Visits are not being saved. {error}")
            raise
        self._report("")

    def close(self) -> None:
        if self._store:
            self._store.close()

    def _report(self, problem: str) -> None:
        """Tell the presenter once that the file has failed, and once that it works again."""
        if problem != self._problem:
            self._problem = problem
            if self.to_stage:
                self._tell(problem=problem)
            else:
                print(f"recboot: {problem or 'Visits are being saved again.'}", file=sys.stderr)

    def _tell(self, **message: object) -> None:
        with self._lock:
            tell_stage(**message)


def tell_stage(**message: object) -> None:
    """Write one line of JSON for the window that started this server. See stage_server.py."""
    sys.stdout.write(json.dumps(message) + "\n")
    sys.stdout.flush()
