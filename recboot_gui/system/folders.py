"""The user's cache, state, log and settings folders. Setting RECBOOT_HOME moves them all."""

import os
import secrets
import tempfile
from pathlib import Path

import platformdirs

HOME_VARIABLE = "RECBOOT_HOME"

_PLATFORM_FOLDERS = platformdirs.PlatformDirs("recboot", appauthor=False)
_MAX_TEMPFILE_ATTEMPTS = 20


def cache() -> Path:
    return _override("cache") or _PLATFORM_FOLDERS.user_cache_path


def state() -> Path:
    return _override("state") or _PLATFORM_FOLDERS.user_state_path


def logs() -> Path:
    return _override("logs") or _PLATFORM_FOLDERS.user_log_path


def settings() -> Path | None:
    """Return the folder for preferences under RECBOOT_HOME, or None to use Qt's default."""
    return _override("config")


def try_writing_in(folder: Path) -> None:
    """Create and delete a file in `folder`, and raise OSError if that fails.

    os.access cannot be used for this, because on Windows it calls every folder writable.
    """
    probe = folder / f".recboot-{secrets.token_hex(4)}.partial"
    probe.touch(exist_ok=False)
    probe.unlink()


def bound_tempfile() -> None:
    """Limit how many names `tempfile` tries. Call it before using a folder that may be read-only.

    On Windows, Python 3.11 and 3.12 mistake a permission error for a name collision, and try two
    billion more names.
    """
    tempfile.TMP_MAX = min(tempfile.TMP_MAX, _MAX_TEMPFILE_ATTEMPTS)  # type: ignore[misc]


def _override(name: str) -> Path | None:
    home = os.environ.get(HOME_VARIABLE)
    return Path(home, name).absolute() if home else None
