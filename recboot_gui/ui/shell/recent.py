"""The files last opened or saved, shared by every running window."""

import json
from pathlib import Path

from recboot_gui.ui.preferences import preferences

_KEY = "recent"
_MOST = 10


def paths() -> list[Path]:
    try:
        return [Path(each) for each in json.loads(str(preferences().value(_KEY, "[]")))]
    except (TypeError, ValueError):
        return []


def add(path: Path) -> None:
    newest = path.absolute()
    kept = [newest, *(each for each in paths() if each != newest)][:_MOST]
    preferences().setValue(_KEY, json.dumps([str(each) for each in kept]))


def clear() -> None:
    preferences().remove(_KEY)
