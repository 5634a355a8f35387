"""Writing a file so that a crash, a full disk or a cancel leaves the old one as it was."""

import errno
import io
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from recboot_gui.core.errors import DataError

_SYNC_BYTES = 32 * 2**20


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` once the block ends without an error.

    An OSError, in the block or here, becomes a DataError.
    """
    target = Path(path)
    try:
        # A device or a pipe must not be replaced, and a folder refuses to be opened.
        special = target.exists() and not target.is_file()
        with target.open("wb") if special else _replacing(Path(os.path.realpath(path))) as file:
            yield file
    except OSError as error:
        raise DataError(f"Could not write {path}: {error.strerror or error}.") from error


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    existed = target.exists()
    if existed and not os.access(target, os.W_OK):  # A rename would not ask.
        raise PermissionError(errno.EACCES, "the file is read-only")
    partial = target.with_name(f"{target.name[:50]}.{secrets.token_hex(4)}.partial")
    raw = _SyncedFile(partial, "x")
    try:
        with io.BufferedWriter(raw) as file:
            if existed:
                with suppress(OSError):  # Some drives have no permissions.
                    shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise
    _sync_folder(target.parent)


class _SyncedFile(io.FileIO):
    """Syncs as it goes: one sync of gigabytes at the end could be neither shown nor cancelled."""

    _unsynced = 0

    def write(self, data: Any, /) -> int:
        written = super().write(data)
        self._unsynced += written
        if self._unsynced >= _SYNC_BYTES:
            os.fsync(self.fileno())
            self._unsynced = 0
        return written


def _sync_folder(folder: Path) -> None:
    """Make the rename outlast a power cut, where the system lets a folder be synced."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
