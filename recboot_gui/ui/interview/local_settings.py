"""The kiosk's settings that belong to this computer: poster folder, visits and display.

They are kept in the user's preferences and not in the project, because a project from someone else
must not be able to name files to read or write.
"""

from hashlib import sha256
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QScreen

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.visits.store import SUFFIX
from recboot_gui.ui.preferences import preferences

_VISITS = "kiosk/visits"
_OLD_LOG = "kiosk/answer_log"
_BLIND_TEST = "kiosk/blind_test"
_DISPLAY = "kiosk/display"


class _Notifier(QObject):
    changed = Signal()


_notifier = _Notifier()
changed = _notifier.changed  # Emitted when any of these but the display is set.


def poster_folder(catalogue: Catalogue) -> Path | None:
    return _path(_poster_key(catalogue))


def remember_posters(catalogue: Catalogue, folder: Path | None) -> None:
    _set(_poster_key(catalogue), folder)


def visits_file() -> Path | None:
    """Return where visits are kept, or None if they are not.

    Whoever chose a CSV log in an earlier version has turned keeping on, in a file beside that log.
    """
    if preferences().contains(_VISITS):
        return _path(_VISITS)
    log = _path(_OLD_LOG)
    return log.parent / f"{log.stem}{SUFFIX}" if log else None


def keep_visits_in(path: Path | None) -> None:
    _set(_VISITS, path)


def blind_test() -> bool:
    """Whether the kiosk gives the blind test. Without a file, nobody would see its result."""
    return bool(preferences().value(_BLIND_TEST) and visits_file())


def remember_blind_test(given: bool) -> None:
    _set(_BLIND_TEST, given)


def display() -> QScreen:
    """Return the display last chosen, if it is still connected, or else the main one."""
    name = preferences().value(_DISPLAY)
    chosen = (screen for screen in QGuiApplication.screens() if screen.name() == name)
    return next(chosen, QGuiApplication.primaryScreen())


def remember_display(screen: QScreen) -> None:
    preferences().setValue(_DISPLAY, screen.name())


def _set(key: str, value: Path | bool | None) -> None:
    preferences().setValue(key, str(value or ""))
    changed.emit()


def _path(key: str) -> Path | None:
    saved = preferences().value(key)
    return Path(str(saved)) if saved else None


def _poster_key(catalogue: Catalogue) -> str:
    """Return a preference key per catalogue, so that book 1 never gets the poster of film 1."""
    ids = "\n".join(catalogue.ids).encode(errors="replace")
    return f"kiosk/posters_{sha256(ids).hexdigest()[:16]}"
