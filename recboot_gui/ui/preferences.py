"""What the window remembers between runs."""

from PySide6.QtCore import QSettings


def preferences() -> QSettings:
    """Open the user's settings file. Values come back as text, on every system."""
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "recboot", "recboot")
