"""Turn exceptions into messages for the user, and log the unexpected ones with tracebacks."""

import platform
import traceback
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from recboot_gui.core.errors import DataError
from recboot_gui.core.version import __version__
from recboot_gui.system import disk, folders

_ROTATE_AT_BYTES = 1_000_000


@dataclass(frozen=True)
class ErrorLog:
    folder: Path = field(default_factory=folders.logs)

    @property
    def path(self) -> Path:
        return self.folder / "errors.log"

    def report(self, doing: str, error: BaseException) -> tuple[str, str]:
        """Return a message for the user and, if the error is a bug, its traceback.

        Bad input and a lack of memory are expected, so they have no traceback and are not logged.
        Anything else is appended to the log, under the activity named by `doing`.
        """
        if isinstance(error, DataError):
            return str(error), ""
        if isinstance(error, MemoryError):
            return "There is not enough memory for this.", ""
        trace = "".join(traceback.format_exception(error))
        cause = " ".join(traceback.format_exception_only(error)[0].split())[:300]
        system = f"RecBoot {__version__}, Python {platform.python_version()}, {platform.system()}"
        entry = f"{datetime.now():%Y-%m-%d %H:%M:%S} {doing} ({system})\n{trace}\n"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if self.path.exists() and self.path.stat().st_size > _ROTATE_AT_BYTES:
                disk.replace(self.path, self.path.with_suffix(".old.log"))
            with self.path.open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(entry)
        except OSError:
            return f"An unexpected error occurred ({cause}).", trace
        return f"An unexpected error occurred ({cause}); the details are in {self.path}.", trace
