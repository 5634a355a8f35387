"""Writing a file so that a crash, a full disk or a cancel leaves the old one as it was.

Every file that RecBoot replaces goes through here. Only the two logs, which grow by appending, and
downloads, which pooch moves into place, do not.
"""

import errno
import io
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO

from recboot_gui.core.errors import DataError
from recboot_gui.system import disk

_SYNC_BYTES = 32 * 2**20
_RECENT_SECONDS = 60


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` once the block ends without an error.

    An OSError, in the block or here, becomes a DataError.
    """
    target = Path(path)
    try:
        # A device or a pipe must not be replaced, and a folder refuses to be opened.
        special = target.exists() and not target.is_file()
        with (
            target.open("wb")
            if special
            else _replace_on_success(Path(os.path.realpath(path))) as file
        ):
            yield file
    except OSError as error:
        raise DataError(f"Could not write {path}: {error.strerror or error}.") from error


def write_file(path: str | os.PathLike[str], content: bytes) -> None:
    with atomic_write(path) as file:
        file.write(content)


@contextmanager
def _replace_on_success(target: Path) -> Iterator[BinaryIO]:
    """Yield a temporary file beside `target`, then sync it and rename it over `target`."""
    existed = target.exists()
    if existed and not os.access(target, os.W_OK):  # A rename ignores the file's mode.
        raise PermissionError(errno.EACCES, "the file is read-only")
    _remove_abandoned_files(target.parent)
    partial = target.with_name(f"{target.name[:50]}.recboot-{secrets.token_hex(4)}.partial")
    raw = _SyncedFile(partial, "x")
    try:
        with _locked(raw.fileno()):
            with io.BufferedWriter(raw) as file:
                if existed:
                    with suppress(OSError):  # Some drives have no permissions.
                        shutil.copymode(target, partial)
                yield file
                file.flush()
                disk.sync(file.fileno())
            disk.replace(partial, target)
    except BaseException:
        with suppress(OSError):  # If a scanner still holds it, a later save removes it.
            partial.unlink()
        raise
    _sync_folder(target.parent)


def _remove_abandoned_files(folder: Path) -> None:
    """Delete the temporary files that killed RecBoot processes left in this folder."""
    with suppress(OSError):
        for path in folder.glob(f"*.recboot-{'[0-9a-f]' * 8}.partial"):
            with suppress(OSError):
                if path.is_file() and _is_abandoned(path):
                    path.unlink()


def _is_recent(path: Path) -> bool:
    return time.time() - path.stat().st_mtime < _RECENT_SECONDS


if sys.platform == "win32":
    # Windows cannot delete an open file, so no lock is needed. The age check protects the file
    # between its closing and its renaming.
    _locked = nullcontext

    def _is_abandoned(path: Path) -> bool:
        return not _is_recent(path)

else:
    import fcntl

    @contextmanager
    def _locked(descriptor: int) -> Iterator[None]:
        """Lock a file as in use. The lock survives closing it, and ends with the process."""
        with os.fdopen(os.dup(descriptor), "wb") as copy:
            with suppress(OSError):  # Some drives have no locks.
                fcntl.flock(copy, fcntl.LOCK_EX)
            yield

    def _is_abandoned(path: Path) -> bool:
        """Return whether no process is writing this file, or raise OSError if it is locked.

        A new, empty file is spared, because its writer may not have locked it yet.
        """
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            return bool(file.read(1)) or not _is_recent(path)


class _SyncedFile(io.FileIO):
    """A file that is synced to disk periodically while it is written.

    One sync of gigabytes at the end would show no progress, and could not be cancelled.
    """

    _unsynced = 0

    def write(self, data: Any, /) -> int:
        written = super().write(data)
        self._unsynced += written
        if self._unsynced >= _SYNC_BYTES:
            disk.sync(self.fileno())
            self._unsynced = 0
        return written


def _sync_folder(folder: Path) -> None:
    """Make the rename survive a power cut, on systems where a folder can be synced."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            disk.sync(descriptor)
        finally:
            os.close(descriptor)
