"""Syncing and renaming files, in the way that each operating system needs."""

import errno
import os
import sys
import time
from pathlib import Path

if sys.platform != "win32":
    import fcntl

_RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
_UNSUPPORTED = (errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL, errno.ENOTTY)


def sync(descriptor: int) -> None:
    """Return once what was written to an open file or folder would survive a power cut."""
    if sys.platform == "darwin":
        # There fsync leaves the data in the drive's own cache.
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            if error.errno not in _UNSUPPORTED:  # Some network drives have only fsync.
                raise
    os.fsync(descriptor)


def replace(source: Path, target: Path) -> None:
    """Rename `source` to `target`, in place of any file of that name.

    Windows refuses while either file is open elsewhere. Virus scanners and indexers open each new
    file for a moment, so there a refusal is retried.
    """
    for pause in _RETRY_SECONDS if sys.platform == "win32" else ():
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(pause)
    source.replace(target)
