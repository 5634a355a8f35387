"""The user's own folders. RECBOOT_HOME moves them all, on every system."""

import os
import secrets
import tempfile
from pathlib import Path

import platformdirs

HOME_VARIABLE = "RECBOOT_HOME"

_USUAL = platformdirs.PlatformDirs("recboot", appauthor=False)
_MOST_TEMPORARY_NAMES = 20


def cache() -> Path:
    return _moved("cache") or _USUAL.user_cache_path


def state() -> Path:
    return _moved("state") or _USUAL.user_state_path


def logs() -> Path:
    return _moved("logs") or _USUAL.user_log_path


def settings() -> Path | None:
    """None leaves the choice to Qt."""
    return _moved("config")


def try_writing_in(folder: Path) -> None:
    """Raise the OSError that a new file would meet. On Windows, os.access always says yes."""
    probe = folder / f".recboot-{secrets.token_hex(4)}.partial"
    probe.touch(exist_ok=False)
    probe.unlink()


def bound_tempfile() -> None:
    """Call before a library makes a temporary file in a folder that may refuse it.

    On Windows, Python 3.11 and 3.12 take a refusal for a clash of names, and try two billion more.
    """
    tempfile.TMP_MAX = min(tempfile.TMP_MAX, _MOST_TEMPORARY_NAMES)  # type: ignore[misc]


def _moved(name: str) -> Path | None:
    home = os.environ.get(HOME_VARIABLE)
    return Path(home, name).absolute() if home else None
