"""Format numbers for display, and show users' text without Qt interpreting it.

Qt reads labels and tooltips as HTML, and "&" in a button, menu or tab as a shortcut. Anything
that came from a file goes through `label`, `ElidedLabel`, `tooltip` or `no_shortcut`.
"""

import html
import math

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolTip,
)

DASH = "–"  # stands for a figure that is not defined

_UNWRAPPED_CHARACTERS = 70


def number(value: float | None, decimals: int = 3, *, signed: bool = False) -> str:
    """Return "1,234.500", or "+0.012" when `signed`; a dash for None, NaN or infinity."""
    if value is None or not math.isfinite(value):
        return DASH
    return f"{value:{'+' if signed else ''}z,.{decimals}f}".replace("-", "−")


def count(value: float | None, noun: str = "") -> str:
    """Return "6,040" or, with a noun whose plural takes an s, "1 user" and "6,040 users"."""
    plural = "s" if noun and value != 1 else ""
    return f"{number(value, 0)} {noun}{plural}".rstrip()


def percent(share: float | None, decimals: int = 0, *, signed: bool = False) -> str:
    """Return "25%" for 0.25."""
    digits = number(None if share is None else share * 100, decimals, signed=signed)
    return digits if digits == DASH else f"{digits}%"


def tooltip(words: str) -> str:
    """Return a tooltip that shows `words` as typed, line breaks included. Long lines wrap."""
    short = all(len(line) <= _UNWRAPPED_CHARACTERS for line in words.splitlines())
    spacing = "pre" if short else "pre-wrap"
    return f'<p style="white-space:{spacing}">{html.escape(words)}</p>' if words else ""


def no_shortcut(words: str) -> str:
    """Escape "&" for a button, menu entry or tab, where Qt would read it as a shortcut marker."""
    return words.replace("&", "&&")


def label(words: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Return a label that never reads HTML. For `role`, see `theme.set_role`."""
    result = QLabel(words, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    return result


class ElidedLabel(QLabel):
    """One plain line that ends in "…" when space is short, with the whole text as its tooltip."""

    def __init__(self, words: str = "", role: str = "") -> None:
        super().__init__(words, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def shown_text(self) -> str:
        width = self.contentsRect().width()
        if self.fontMetrics().horizontalAdvance(self.text()) <= width:
            return self.text()
        return self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, width)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            flags = self.alignment() | Qt.TextFlag.TextSingleLine
            painter.drawText(self.contentsRect(), flags, self.shown_text())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and self.shown_text() != self.text():
            assert isinstance(event, QHelpEvent)
            QToolTip.showText(event.globalPos(), tooltip(self.text()), self)
            return True
        return super().event(event)


class ElidedComboBox(QComboBox):
    """A drop-down list whose choice ends in "…" when space is short, where Qt would cut a letter.

    Its owner puts the whole text in the tooltip.
    """

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.isEditable() or self.currentIndex() < 0:
            super().paintEvent(event)
            return
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, text_width(self)
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)


def text_width(box: QComboBox) -> int:
    """Return the width that a drop-down list has for the text of its choice."""
    option = QStyleOptionComboBox()
    box.initStyleOption(option)
    control, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
    return box.style().subControlRect(control, option, field, box).width()
