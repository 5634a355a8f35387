"""The files last opened or saved, shared by every running window."""

import json
from pathlib import Path

from recboot_gui.ui.preferences import preferences

_KEY = "recent"
_MAX_FILES = 10


def paths() -> list[Path]:
    """Return the recent files, newest first. A damaged setting counts as an empty list."""
    try:
        return [Path(each) for each in json.loads(str(preferences().value(_KEY, "[]")))]
    except (TypeError, ValueError):
        return []


def add(path: Path) -> None:
    newest = path.absolute()
    kept = [newest, *(each for each in paths() if each != newest)][:_MAX_FILES]
    preferences().setValue(_KEY, json.dumps([str(each) for each in kept]))


def clear() -> None:
    preferences().remove(_KEY)
