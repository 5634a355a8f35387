"""A copy of unsaved work, kept in the background and offered back after a crash.

Each running window has a folder of its own, and holds a lock beside it. A folder whose lock can be
taken was therefore left by a window that did not close properly.
"""

import json
import shutil
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from recboot_gui.core.progress import Monitor
from recboot_gui.project.project import Project
from recboot_gui.storage.atomic import write_file
from recboot_gui.ui.workspace import Workspace

_JOB = "autosave"
_SHORTEST_WAIT_SECONDS = 2.0
# The wait grows with the time a copy takes, so that a huge project is not written constantly.
_WAIT_PER_WRITE = 10


class LoadContext:
    """One window's folder. It is ours only after `claim` has succeeded."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.work = folder / "work.recboot"
        self.label = folder / "label.json"
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # Stale only once its process is gone, however old.

    def claim(self) -> bool:
        with suppress(OSError):
            self.folder.parent.mkdir(parents=True, exist_ok=True)
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()


@dataclass(frozen=True)
class Leftover:
    shelf: LoadContext
    name: str
    origin: Path | None  # Where the project was last saved.
    written: datetime


class Recovery(QObject):
    def __init__(self, workspace: Workspace, folder: Path) -> None:
        super().__init__(workspace)
        self._workspace, self._folder = workspace, folder
        self._shelf = LoadContext(folder / uuid.uuid4().hex)
        self._kept: Project | None = None
        self._disk = threading.Lock()
        self._wait = _SHORTEST_WAIT_SECONDS
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._keep)
        workspace.state_changed.connect(self._follow)

    def leftovers(self) -> Iterator[Leftover]:
        """Yield what crashed windows left, newest first. Release, discard or adopt each."""
        found = []
        for folder in self._folder.glob("*/"):
            shelf = LoadContext(folder)
            if folder.is_dir() and folder != self._shelf.folder and shelf.claim():
                if leftover := _read_label(shelf):
                    found.append(leftover)
                else:
                    shelf.discard()
        yield from sorted(found, key=lambda each: each.written, reverse=True)

    def adopt(self, leftover: Leftover) -> None:
        """Make recovered work's folder this window's, so that it is never without a copy."""
        self._shelf.discard()
        self._shelf, self._kept = leftover.shelf, self._workspace.project

    def close(self) -> None:
        """Drop the copy. Call it after the jobs have been shut down."""
        self._timer.stop()
        self._workspace.state_changed.disconnect(self._follow)
        self._shelf.discard()

    def _wanted(self) -> Project | None:
        return self._workspace.project if self._workspace.unsaved else None

    def _follow(self) -> None:
        if self._wanted() is self._kept:
            return
        if self._wanted() is None:
            self._keep()
        elif not (self._timer.isActive() or self._workspace.jobs.busy(_JOB)):
            self._timer.start(round(self._wait * 1000))

    def _keep(self) -> None:
        project, shelf, path = self._wanted(), self._shelf, self._workspace.path
        if project is self._kept:
            return
        self._kept = project
        if not shelf.claim():
            self._failed(f"{self._folder} cannot be written to.")
            return
        label = {"name": self._workspace.name, "origin": str(path.absolute()) if path else None}

        def work(monitor: Monitor) -> float:
            with self._disk:
                return _write(shelf, project, label, monitor)

        self._workspace.jobs.start(
            "Keeping a copy", work, self._pace, None, self._failed, self._follow, _JOB, quiet=True
        )

    def _pace(self, seconds: float) -> None:
        self._wait = max(_SHORTEST_WAIT_SECONDS, seconds * _WAIT_PER_WRITE)

    def _failed(self, cause: object) -> None:
        self._workspace.told.emit(f"Unsaved work is not protected against a crash: {cause}")


def _write(shelf: LoadContext, project: Project | None, label: object, monitor: Monitor) -> float:
    """Make the folder hold `project`, or nothing; return the seconds that took."""
    from recboot_gui.storage import files

    began = time.monotonic()
    monitor.check()
    if project is None:
        shutil.rmtree(shelf.folder, ignore_errors=True)
    else:
        shelf.folder.mkdir(exist_ok=True)
        if not shelf.label.exists() or shelf.label.read_text() != json.dumps(label):
            shelf.work.unlink(missing_ok=True)  # It must never pass for another project.
            write_file(shelf.label, json.dumps(label).encode())
        files.save_project(project, shelf.work, monitor)
    return time.monotonic() - began


def _read_label(shelf: LoadContext) -> Leftover | None:
    try:
        label = json.loads(shelf.label.read_text())
        origin = Path(label["origin"]) if label["origin"] else None
        written = datetime.fromtimestamp(shelf.work.stat().st_mtime)
        return Leftover(shelf, str(label["name"]), origin, written)
    except (OSError, LookupError, TypeError, ValueError):
        return None
