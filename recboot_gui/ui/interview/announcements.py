"""Telling screen readers about changes, which they cannot see in text that is painted by hand."""

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QWidget


def announce(source: QWidget, words: str) -> None:
    """Have a screen reader say `words`, if one is running and `source` is on screen."""
    if words and source.isVisible():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(source, words))
