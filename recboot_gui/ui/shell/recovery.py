"""Autosave unsaved work in the background, and find it again after a crash.

Each running window has its own folder and holds a lock file beside it. A folder whose lock can be
taken was therefore left by a window that did not close properly.
"""

import json
import shutil
import threading
import time
import uuid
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


class AutosaveFolder(QLockFile):
    """One window's autosave folder, and the lock file beside it that marks it as in use.

    Write to it or delete it only after `claim` has succeeded.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path}.lock")
        self.path = path
        self.project_file = path / "work.recboot"
        self.label_file = path / "label.json"  # The project's name and where it was last saved.
        self.setStaleLockTime(0)  # A lock is stale only once its process is gone, however old.

    def claim(self) -> bool:
        """Take the lock without waiting, and return whether this window now holds it."""
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
        return self.isLocked() or self.tryLock(0)

    def discard(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        self.unlock()


@dataclass(frozen=True)
class Autosave:
    """Unsaved work that a crashed window left behind."""

    folder: AutosaveFolder
    name: str
    origin: Path | None  # Where the project was last saved.
    written: datetime


class Recovery(QObject):
    """Keeps this window's autosave folder up to date with the workspace's unsaved project."""

    def __init__(self, workspace: Workspace, root: Path) -> None:
        super().__init__(workspace)
        self._workspace, self._root = workspace, root
        self._folder = AutosaveFolder(root / uuid.uuid4().hex)
        self._autosaved: Project | None = None
        self._disk = threading.Lock()
        self._wait = _SHORTEST_WAIT_SECONDS
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._autosave)
        workspace.state_changed.connect(self._schedule)

    def find_autosaves(self) -> list[Autosave]:
        """Lock and return what crashed windows left, newest first.

        The caller adopts each one, or else discards or unlocks its folder.
        """
        found = []
        for path in self._root.glob("*/"):
            folder = AutosaveFolder(path)
            if path.is_dir() and path != self._folder.path and folder.claim():
                if autosave := _read_label(folder):
                    found.append(autosave)
                else:
                    folder.discard()
        return sorted(found, key=lambda each: each.written, reverse=True)

    def adopt(self, autosave: Autosave) -> None:
        """Take over the folder of recovered work, so that the work always has a copy on disk."""
        self._folder.discard()
        self._folder, self._autosaved = autosave.folder, self._workspace.project

    def close(self) -> None:
        """Stop autosaving and delete the copy. Call this after the jobs have been shut down."""
        self._timer.stop()
        self._workspace.state_changed.disconnect(self._schedule)
        self._folder.discard()

    def _unsaved_project(self) -> Project | None:
        return self._workspace.project if self._workspace.unsaved else None

    def _schedule(self) -> None:
        """Start the autosave timer after a change, or delete the copy once nothing is unsaved."""
        if self._unsaved_project() is self._autosaved:
            return
        if self._unsaved_project() is None:
            self._autosave()
        elif not (self._timer.isActive() or self._workspace.jobs.busy(_JOB)):
            self._timer.start(round(self._wait * 1000))

    def _autosave(self) -> None:
        project, folder, path = self._unsaved_project(), self._folder, self._workspace.path
        if project is self._autosaved:
            return
        self._autosaved = project
        if not folder.claim():
            self._failed(f"{self._root} cannot be written to.")
            return
        label = {"name": self._workspace.name, "origin": str(path.absolute()) if path else None}

        def work(monitor: Monitor) -> float:
            with self._disk:
                return _write(folder, project, label, monitor)

        self._workspace.jobs.start(
            "Keeping a copy",
            work,
            self._adapt_delay,
            None,
            self._failed,
            self._schedule,
            _JOB,
            quiet=True,
        )

    def _adapt_delay(self, seconds: float) -> None:
        self._wait = max(_SHORTEST_WAIT_SECONDS, seconds * _WAIT_PER_WRITE)

    def _failed(self, cause: object) -> None:
        self._workspace.status_message.emit(
            f"Unsaved work is not protected against a crash: {cause}"
        )


def _write(
    folder: AutosaveFolder, project: Project | None, label: object, monitor: Monitor
) -> float:
    """Save `project` in the folder, or delete the folder for None. Return the seconds taken."""
    from recboot_gui.storage import files

    began = time.monotonic()
    monitor.check()
    if project is None:
        shutil.rmtree(folder.path, ignore_errors=True)
    else:
        folder.path.mkdir(exist_ok=True)
        if not folder.label_file.exists() or folder.label_file.read_text() != json.dumps(label):
            folder.project_file.unlink(missing_ok=True)  # It belongs to the old label.
            write_file(folder.label_file, json.dumps(label).encode())
        files.save_project(project, folder.project_file, monitor)
    return time.monotonic() - began


def _read_label(folder: AutosaveFolder) -> Autosave | None:
    """Describe the autosave in a folder, or return None if it is incomplete or unreadable."""
    try:
        label = json.loads(folder.label_file.read_text())
        origin = Path(label["origin"]) if label["origin"] else None
        written = datetime.fromtimestamp(folder.project_file.stat().st_mtime)
        return Autosave(folder, str(label["name"]), origin, written)
    except (OSError, LookupError, TypeError, ValueError):
        return None
