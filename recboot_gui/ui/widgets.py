"""Small widgets and layout helpers that the tabs share. None interprets its text as HTML."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QButtonGroup,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from recboot_gui.ui import icons, text, theme

Box = TypeVar("Box", bound=QBoxLayout)
Part = QWidget | QLayout | None
Action = Callable[[], object]
NoticeKind = Literal["info", "good", "warning", "bad"]

STRETCH = None  # In a row or column: empty space that takes up the slack.

_NOTICE_ICONS = {"info": "info", "good": "check", "warning": "warning", "bad": "warning"}


def row(
    *parts: Part, margin: int = 0, spacing: int = theme.SPACING, grow: QWidget | None = None
) -> QHBoxLayout:
    """Lay out widgets and layouts from left to right. The widget `grow` gets the spare width."""
    return _fill(QHBoxLayout(), parts, margin, spacing, grow)


def column(*parts: Part, margin: int = 0, spacing: int = theme.SPACING) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, margin, spacing)


def panel(layout: QLayout) -> QWidget:
    """Wrap a layout in a plain widget, for places where Qt accepts only a widget."""
    result = QWidget()
    result.setLayout(layout)
    return result


def heading(words: str, scale: float = 1.15) -> QLabel:
    result = text.label(words)
    result.setFont(theme.font(scale, bold=True))
    return result


def button(
    words: str, on_click: Action | None = None, *, icon: str = "", role: str = "", tip: str = ""
) -> QPushButton:
    """Return a push button. `role` is "primary" for a view's main action, or "flat"."""
    result = _Button(text.no_shortcut(words))
    result.setProperty("role", role)
    result.setToolTip(text.tooltip(tip))
    if icon:
        colour = {"primary": "on_accent", "flat": "accent"}.get(role, "text")
        result.setIcon(icons.icon(icon, colour))
        result.setIconSize(QSize(26, 17))  # The spare width keeps it clear of the words.
    if on_click:
        result.clicked.connect(lambda: on_click())
    return result


def tool_button(
    icon: str, name: str, on_click: Action | None = None, *, tip: str = ""
) -> QToolButton:
    """Return a button that shows only an icon; `name` is for screen readers and the tooltip."""
    result = QToolButton()
    result.setIcon(icons.icon(icon))
    result.setIconSize(QSize(20, 20))
    result.setAccessibleName(name)
    result.setToolTip(text.tooltip(tip or name))
    if on_click:
        result.clicked.connect(lambda: on_click())
    return result


def search_box(placeholder: str) -> QLineEdit:
    result = QLineEdit(placeholderText=placeholder, clearButtonEnabled=True)
    result.setAccessibleName(placeholder)
    result.addAction(icons.icon("search", "muted"), QLineEdit.ActionPosition.LeadingPosition)
    result.findChildren(QToolButton)[0].setIcon(icons.icon("close", "muted"))
    return result


class IconLabel(QWidget):
    """An icon on its own."""

    def __init__(self, name: str, colour: str = "text", size: int = 20) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.set_icon(name, colour)

    def set_icon(self, name: str, colour: str = "text") -> None:
        self._name, self._colour = name, colour
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            icons.paint(painter, self._name, self.rect(), self._colour)


class Card(QFrame):
    """A rounded surface holding `parts` in a column under an optional title. Add more to `body`."""

    def __init__(self, title: str = "", *parts: Part) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.body = column(*([heading(title)] if title else []), *parts, margin=theme.MARGIN)
        self.setLayout(self.body)


class EmptyState(QWidget):
    """Fills a view that has nothing to show, and says what to do next."""

    def __init__(
        self, icon: str, sentence: str, action: str = "", on_click: Action | None = None
    ) -> None:
        super().__init__()
        self.sentence = text.label(sentence, "muted", wrap=True)
        self.sentence.setFont(theme.font(1.15))
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.button = button(action, on_click, role="primary")
        picture = row(STRETCH, IconLabel(icon, "faint", 56), STRETCH)
        below = row(STRETCH, self.button, STRETCH)
        parts = (STRETCH, picture, self.sentence, below, STRETCH)
        self.setLayout(column(*parts, margin=theme.MARGIN, spacing=theme.MARGIN))
        self.button.setVisible(bool(action))


class Notice(QFrame):
    """A banner with an optional button. It is hidden until `show_message`; `hide()` ends it."""

    def __init__(self, action: str = "", on_click: Action | None = None) -> None:
        super().__init__()
        self._icon = IconLabel("info")
        self.message = text.label(wrap=True)
        self.button = button(action, on_click, role="flat")
        self.setLayout(
            row(self._icon, self.message, self.button, margin=theme.SPACING, grow=self.message)
        )
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.button.setVisible(bool(action))
        self.hide()

    def show_message(self, message: str, kind: NoticeKind = "info") -> None:
        self.message.setText(message)
        self._icon.set_icon(_NOTICE_ICONS[kind], "accent" if kind == "info" else kind)
        theme.set_role(self, f"notice-{kind}")
        self.show()


class Segmented(QFrame):
    """A segmented control: buttons side by side, one of them on. `changed` gives the new index."""

    changed = Signal(int)

    def __init__(self, name: str, choices: Sequence[str]) -> None:
        super().__init__()
        self.setProperty("role", "segments")
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.buttons = [button(choice, role="segment") for choice in choices]
        self._group = QButtonGroup(self)
        for index, each in enumerate(self.buttons):
            each.setCheckable(True)
            each.setAutoDefault(False)
            self._group.addButton(each, index)
        self.setLayout(row(*self.buttons, margin=2, spacing=2))
        self.set_index(0)
        self._group.idToggled.connect(self._toggled)

    def index(self) -> int:
        return self._group.checkedId()

    def set_index(self, index: int) -> None:
        self.buttons[index].setChecked(True)

    def _toggled(self, index: int, on: bool) -> None:
        if on:
            self.changed.emit(index)


class _Button(QPushButton):
    """A push button that ignores a double click whose first click was on something else.

    The first click may move a button such as Undo under the pointer, or change this button's text.
    The second click must not trigger it.
    """

    _last_press: tuple[str, int] | None = None  # Its text at the last press, and the time.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last_press = self.text(), event.timestamp()
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._last_press:
            words, when = self._last_press
            if (
                words == self.text()
                and event.timestamp() - when <= QApplication.doubleClickInterval()
            ):
                super().mousePressEvent(event)


def _fill(
    box: Box, parts: Sequence[Part], margin: int, spacing: int, grow: QWidget | None = None
) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part, stretch=int(part is grow))
    return box
