"""The user's preferences, kept between runs: theme, window layout and recent files."""

from PySide6.QtCore import QSettings

from recboot_gui.system import folders

if _folder := folders.settings():
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(_folder))


def preferences() -> QSettings:
    """Open the user's settings file. Values come back as text, on every system."""
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "recboot", "recboot")
