"""The server that the window runs for its stage: `recboot serve --for-stage`, as a child process.

A process of its own keeps the phones' requests from slowing the drawing. It writes a line of JSON
for each step, and ends when its input does, so it cannot outlive the window.
"""

import json
import queue
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.visits.records import VisitStep
from recboot_gui.interview.model import Model
from recboot_gui.kiosk.blind_test import Rival
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.storage.files import save_model
from recboot_gui.web.addresses import THIS_COMPUTER

_STOP_SECONDS = 5
_LOOK_SECONDS = 0.1


class StageServer:
    """Starting and stopping are slow, so do both off the GUI thread."""

    def __init__(
        self,
        model: Model,
        kiosk: KioskSettings,
        host: str = THIS_COMPUTER,
        visits: Path | None = None,
        rival: Rival | None = None,
        monitor: Monitor = SILENT,
    ) -> None:
        """Return once it listens, or raise DataError. A `rival` turns the blind test on."""
        self.url = ""
        self.problem = ""  # For the presenter: why visits are not saved, or that the server ended.
        self._steps = queue.SimpleQueue[VisitStep]()
        self._ready, self._stopping = threading.Event(), False
        with tempfile.TemporaryDirectory(prefix="recboot-") as folder:
            monitor.report("Starting the server")
            save_model(model, file := Path(folder, "model.recboot"), kiosk)
            arguments = ["serve", str(file), "--for-stage", f"--host={host}"]
            arguments += [f"--visits={visits}"] if visits else []
            arguments += ["--blind-test"] if rival else []
            if rival and rival.prepared:
                save_model(rival.prepared.model, other := Path(folder, "rival.recboot"))
                arguments += [f"--rival={other}", f"--rival-name={rival.name}"]
            self._start(arguments)
            try:
                while not self._ready.wait(_LOOK_SECONDS):
                    monitor.check()
                if not self.url:
                    raise DataError(self.problem)
            except BaseException:
                self._process.kill()
                self.stop()
                raise

    def take(self) -> list[VisitStep]:
        """Return the steps since the last call, at once. A step may come twice."""
        return [self._steps.get() for _ in range(self._steps.qsize())]

    def stop(self) -> None:
        self._stopping = True
        assert self._process.stdin
        self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_STOP_SECONDS)
        self._process.kill()
        self._reader.join()

    def _start(self, arguments: list[str]) -> None:
        program = [] if getattr(sys, "frozen", False) else ["-P", "-m", "recboot_gui"]
        self._process = subprocess.Popen(
            [sys.executable, *program, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._reader = threading.Thread(target=self._read, name="stage server", daemon=True)
        self._reader.start()

    def _read(self) -> None:
        """A line that is not JSON is from the standard error. The last may say why it ended."""
        assert self._process.stdout
        last_words = ""
        with self._process.stdout as lines:
            for line in lines:
                try:
                    self._hear(json.loads(line))
                except (ValueError, AttributeError):
                    last_words = line.strip().removeprefix("recboot: ") or last_words
        self._process.wait()
        if not self._stopping:
            stopped = "The server has stopped." if self.url else ""
            self.problem = f"{stopped} {last_words}".strip() or "The server did not start."
        self._ready.set()

    def _hear(self, message: dict[str, object]) -> None:
        if isinstance(step := message.get("step"), dict):
            self._steps.put(VisitStep.from_json(step))
        elif isinstance(problem := message.get("problem"), str):
            self.problem = problem
        elif isinstance(url := message.get("url"), str):
            self.url = url
            self._ready.set()
