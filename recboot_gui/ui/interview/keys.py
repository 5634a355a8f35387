"""The kiosk's shortcuts, and reading keys so that they work on any keyboard layout."""

import sys

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
DIGITS = "1234567890"

_ROWS = {2: DIGITS, 16: "QWERTYUIOP", 30: "ASDFGHJKL", 44: "ZXCVBNM"}
_BY_SCAN_CODE = {first + at: key for first, row in _ROWS.items() for at, key in enumerate(row)}
_BY_MAC_CODE = dict(enumerate("ASDFHGZXCV BQWERYT123465 97 80 OU IP LJ K    NM"))
_X11_OFFSET = 8


def exit_shortcut(platform: str = sys.platform) -> QKeySequence:
    """Return the keys that close the kiosk: Control+Shift+Q on every system.

    On macOS Qt calls the Control key Meta. Its Ctrl is ⌘, and ⌘⇧Q would log the user out.
    """
    return QKeySequence("Meta+Shift+Q" if platform == "darwin" else "Ctrl+Shift+Q")


def is_exit_shortcut(event: QKeyEvent) -> bool:
    """Return whether an event presses `exit_shortcut`.

    On a layout without Latin letters, the key at the place of a US keyboard's Q counts.
    """
    latin = Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z
    key = event.key() if latin else ord(_us_layout_key(event, sys.platform) or " ")
    pressed = QKeySequence(event.modifiers().value | key)
    return event.type() == QEvent.Type.KeyPress and pressed == exit_shortcut()


def start_shortcut(platform: str = sys.platform) -> QKeySequence:
    """Return the keys that start the kiosk: F11, except on macOS, where it shows the desktop."""
    return QKeySequence("Ctrl+Shift+K" if platform == "darwin" else "F11")


def shown(keys: QKeySequence) -> str:
    """Return a shortcut as this system writes it."""
    return keys.toString(QKeySequence.SequenceFormat.NativeText)


def key_of(event: QKeyEvent, platform: str = sys.platform) -> int:
    """Return the Latin letter or digit typed or, failing that, the one at its place on a US layout.

    So the top row gives digits on a French keyboard, and a Russian one has every letter. A
    slash is itself wherever it is typed, such as by Shift+7 on a German keyboard.
    """
    typed = event.text()
    if len(typed) == 1 and typed.isascii() and (typed.isalnum() or typed == "/"):
        return ord(typed.upper())
    placed = _us_layout_key(event, platform)
    return ord(placed) if typed and placed else event.key()


def _us_layout_key(event: QKeyEvent, platform: str) -> str:
    """Return the letter or digit at the pressed key's place on a US keyboard, or ""."""
    if platform != "darwin":
        return _BY_SCAN_CODE.get(event.nativeScanCode() - _X11_OFFSET * (platform != "win32"), "")
    code = event.nativeVirtualKey()
    # The code of A is 0, which events without a code have too.
    return _BY_MAC_CODE.get(code, "").strip() if code or event.text().isalpha() else ""
