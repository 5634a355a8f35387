"""The light and dark themes, and the size of text.

Call `install(app)` once, and read `colours()` and `font()` whenever you paint.

Standard widgets, their fonts, icons and charts follow a change by themselves. Anything that keeps a
colour or a measure of text connects a method of its QObject to `theme.changed`. Widgets carry no
style sheets: they take a role from resources/styles/theme.qss with `set_role`.
"""

from dataclasses import asdict
from enum import StrEnum
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetrics, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from recboot_gui.system.paths import RESOURCES
from recboot_gui.ui.colours import DARK, LIGHT, Colours, mix
from recboot_gui.ui.preferences import preferences

MARGIN = 16  # around the content of a tab, card or dialog
SPACING = 10  # between neighbouring controls
TEXT_SIZES = (100, 115, 130, 150)  # in per cent of the usual size

_STYLES = RESOURCES / "styles"
_SMALLEST_POINTS = 10.0
_MODE_PREFERENCE = "appearance"
_SIZE_PREFERENCE = "text_size"
_LEAST_LINE = 18  # The height of the text in a button or field, in pixels.


class Mode(StrEnum):
    SYSTEM = "System"
    LIGHT = "Light"
    DARK = "Dark"


class _State(QObject):
    changed = Signal()
    mode = Mode.SYSTEM
    colours = LIGHT
    text_size = TEXT_SIZES[0]


_state = _State()
changed = _state.changed


def install(app: QApplication) -> None:
    """Style the application, as the user last chose. A second call does nothing."""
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
    saved = preferences().value(_MODE_PREFERENCE)
    set_mode(next((each for each in Mode if each == saved), Mode.SYSTEM))
    saved = preferences().value(_SIZE_PREFERENCE)
    set_text_size(next((each for each in TEXT_SIZES if str(each) == str(saved)), TEXT_SIZES[0]))


def colours() -> Colours:
    return _state.colours


def mode() -> Mode:
    return _state.mode


def set_mode(new: Mode, *, remember: bool = False) -> None:
    """Switch the theme now. With `remember`, later runs start in this mode too."""
    _state.mode = new
    if remember:
        preferences().setValue(_MODE_PREFERENCE, new.value)
    schemes = {Mode.LIGHT: Qt.ColorScheme.Light, Mode.DARK: Qt.ColorScheme.Dark}
    # Title bars and native dialogs follow this hint, where the platform has one.
    QApplication.styleHints().setColorScheme(schemes.get(new, Qt.ColorScheme.Unknown))
    _refresh()


def text_size() -> int:
    return _state.text_size


def set_text_size(new: int, *, remember: bool = False) -> None:
    """Resize all text now, to one of `TEXT_SIZES`. With `remember`, later runs start so too."""
    if remember:
        preferences().setValue(_SIZE_PREFERENCE, new)
    if new == _state.text_size:
        return
    ratio, _state.text_size = new / _state.text_size, new
    app = _application()
    fonts = [(widget, _resized_font(widget, ratio)) for widget in app.allWidgets()]
    app.setFont(font(ratio))
    for widget, resized in fonts:
        # Under a style sheet, Qt keeps a widget's first font here and puts it back after any
        # change. Taking the sheet off for a moment is no way round: Qt crashes later.
        widget.setProperty("_q_styleSheetWidgetFont", None)
        widget.setFont(resized)
    _restyle()


def scaled(pixels: int) -> int:
    """Return a length that holds text, grown with the text. `pixels` suits the usual size."""
    return pixels * _state.text_size // 100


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


def _application() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return app


def _refresh() -> None:
    app = _application()
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = system_is_dark if _state.mode is Mode.SYSTEM else _state.mode is Mode.DARK
    wanted = DARK if dark else LIGHT
    if wanted is _state.colours and app.styleSheet():
        return
    _state.colours = wanted
    app.setPalette(_palette(wanted))
    _restyle()


def _restyle() -> None:
    _application().setStyleSheet(_style_sheet(_state.colours))
    changed.emit()


def _resized_font(widget: QWidget, ratio: float) -> QFont:
    """Return the widget's own font resized, or an empty one, which stands for the application's."""
    if not widget.testAttribute(Qt.WidgetAttribute.WA_SetFont):
        return QFont()
    own = widget.font()
    if own.pointSizeF() > 0:  # A font that is sized in pixels belongs to a drawing.
        own.setPointSizeF(own.pointSizeF() * ratio)
    return own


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
        line=max(_LEAST_LINE, QFontMetrics(font()).height()),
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
