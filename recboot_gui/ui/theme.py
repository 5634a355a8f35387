"""The light and dark themes. Call `install(app)` once, and read `colours()` whenever you paint.

Standard widgets, icons and charts follow a change of theme by themselves. Anything that keeps a
colour connects a method of its QObject to `theme.changed`. Widgets carry no style sheets: they
take a role from resources/styles/theme.qss with `set_role`.
"""

from dataclasses import asdict
from enum import StrEnum
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontInfo, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from recboot_gui.system.paths import RESOURCES
from recboot_gui.ui.colours import DARK, LIGHT, Colours, mix
from recboot_gui.ui.preferences import preferences

MARGIN = 16  # around the content of a tab, card or dialog
SPACING = 10  # between neighbouring controls

_STYLES = RESOURCES / "styles"
_SMALLEST_POINTS = 10.0
_PREFERENCE = "appearance"


class Mode(StrEnum):
    SYSTEM = "System"
    LIGHT = "Light"
    DARK = "Dark"


class _State(QObject):
    changed = Signal()
    mode = Mode.SYSTEM
    colours = LIGHT


_state = _State()
changed = _state.changed


def install(app: QApplication) -> None:
    """Style the application, in the mode that the user last chose. A second call does nothing."""
    if app.styleSheet():
        return
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    base = app.font()
    # An SVG file names the family, and other programs do not know aliases such as "Sans Serif".
    base.setFamily(QFontInfo(base).family())
    base.setPointSizeF(max(base.pointSizeF(), _SMALLEST_POINTS))
    app.setFont(base)
    app.styleHints().colorSchemeChanged.connect(_refresh)
    saved = preferences().value(_PREFERENCE)
    set_mode(next((each for each in Mode if each == saved), Mode.SYSTEM))


def colours() -> Colours:
    return _state.colours


def mode() -> Mode:
    return _state.mode


def set_mode(new: Mode, *, remember: bool = False) -> None:
    """Switch the theme now. With `remember`, later runs start in this mode too."""
    _state.mode = new
    if remember:
        preferences().setValue(_PREFERENCE, new.value)
    schemes = {Mode.LIGHT: Qt.ColorScheme.Light, Mode.DARK: Qt.ColorScheme.Dark}
    # Title bars and native dialogs follow this hint, where the platform has one.
    QApplication.styleHints().setColorScheme(schemes.get(new, Qt.ColorScheme.Unknown))
    _refresh()


def font(scale: float = 1.0, *, bold: bool = False) -> QFont:
    """Return the application's font, `scale` times as large."""
    result = QApplication.font()
    result.setPointSizeF(result.pointSizeF() * scale)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return result


def set_role(widget: QWidget, role: str) -> None:
    """Give a widget one of the style sheet's looks; "" is the ordinary one.

    QLabel: muted, accent, good, bad, warning. QPushButton: primary, flat. QFrame: card.
    """
    widget.setProperty("role", role)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def _refresh() -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = system_is_dark if _state.mode is Mode.SYSTEM else _state.mode is Mode.DARK
    wanted = DARK if dark else LIGHT
    if wanted is _state.colours and app.styleSheet():
        return
    _state.colours = wanted
    app.setPalette(_palette(wanted))
    app.setStyleSheet(_style_sheet(wanted))
    changed.emit()


def _style_sheet(c: Colours) -> str:
    tints = {
        f"{name}_wash": mix(c.surface, getattr(c, name), 0.12)
        for name in ("accent", "good", "bad", "warning")
    }
    return Template((_STYLES / "theme.qss").read_text(encoding="utf-8")).substitute(
        asdict(c) | tints,
        selection=c.selection,
        accent_hover=mix(c.accent, c.text, 0.18),
        stripe=mix(c.surface, c.raised, 0.4),
        folder=_STYLES.as_posix(),
        scheme="dark" if c.dark else "light",
    )


def _palette(c: Colours) -> QPalette:
    role = QPalette.ColorRole
    text_roles = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    palette = QPalette(QColor(c.surface), QColor(c.window))
    for colour, roles in (
        (c.text, text_roles),
        (c.surface, (role.Base, role.ToolTipBase)),
        (c.raised, (role.AlternateBase,)),
        (c.border, (role.Mid, role.Dark)),
        (c.muted, (role.PlaceholderText,)),
        (c.accent, (role.Highlight, role.Accent, role.Link, role.LinkVisited)),
        (c.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for text_role in text_roles:
        palette.setColor(QPalette.ColorGroup.Disabled, text_role, QColor(c.faint))
    return palette
