"""Locate the bundled resources, and validate paths that callers pass in."""

import os
from pathlib import Path

from recboot_gui.core.errors import DataError

_PACKAGE = Path(__file__).resolve().parents[1]

# A wheel carries the folder inside the package; a checkout keeps it beside the package.
RESOURCES = next(
    folder for folder in (_PACKAGE / "resources", _PACKAGE.parent / "resources") if folder.is_dir()
)


def as_path(given: str | os.PathLike[str]) -> Path:
    """Return a Path with a leading ~ expanded. Raise DataError for anything that is not a path."""
    text = os.fspath(given) if isinstance(given, os.PathLike) else given
    if not isinstance(text, str) or not text or "\0" in text:
        raise DataError(f"A file's path is needed, not {given!r:.60}.")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser may raise)
