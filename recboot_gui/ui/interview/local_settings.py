"""The kiosk's settings that belong to this computer: poster folder, answer log and display.

They are kept in the user's preferences and not in the project, because a project from someone else
must not be able to name files to read or write.
"""

from hashlib import sha256
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QScreen

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.ui.preferences import preferences

_LOG = "kiosk/answer_log"
_DISPLAY = "kiosk/display"


class _Notifier(QObject):
    changed = Signal()


_notifier = _Notifier()
changed = _notifier.changed  # Emitted when the poster folder or the answer log is set.


def poster_folder(catalogue: Catalogue) -> Path | None:
    return _path(_poster_key(catalogue))


def answer_log() -> Path | None:
    return _path(_LOG)


def remember_files(catalogue: Catalogue, posters: Path | None, log: Path | None) -> None:
    """Save this catalogue's poster folder and the answer log's path. None turns one off."""
    for key, path in ((_poster_key(catalogue), posters), (_LOG, log)):
        preferences().setValue(key, str(path or ""))
    changed.emit()


def display() -> QScreen:
    """Return the display last chosen, if it is still connected, or else the main one."""
    name = preferences().value(_DISPLAY)
    chosen = (screen for screen in QGuiApplication.screens() if screen.name() == name)
    return next(chosen, QGuiApplication.primaryScreen())


def remember_display(screen: QScreen) -> None:
    preferences().setValue(_DISPLAY, screen.name())


def _path(key: str) -> Path | None:
    saved = preferences().value(key)
    return Path(str(saved)) if saved else None


def _poster_key(catalogue: Catalogue) -> str:
    """Return a preference key per catalogue, so that book 1 never gets the poster of film 1."""
    ids = "\n".join(catalogue.ids).encode(errors="replace")
    return f"kiosk/posters_{sha256(ids).hexdigest()[:16]}"
