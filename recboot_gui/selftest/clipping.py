"""Find text that a window cuts off, in labels, buttons, drop-down lists, tabs and table headers.

Text that ends in "…" on purpose, with the whole in a tooltip, is not cut off. Nor is text that a
scroll bar can bring into view. What a widget paints for itself is not examined.
"""

from collections.abc import Iterator

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QHeaderView,
    QLabel,
    QScrollArea,
    QTabBar,
    QToolButton,
    QWidget,
)

from recboot_gui.ui.text import ElidedComboBox, text_width

_SLACK = 2  # In pixels. Size hints leave about this much room around the letters.
_HEADER_PADDING = 18  # As in theme.qss.


def clipped_text(root: QWidget) -> list[str]:
    """Return each text that is cut off in the visible widgets under `root`."""
    return [
        words
        for widget in root.findChildren(QWidget)
        if widget.isVisible()
        for words, box, fits in _texts(widget)
        if words and not (fits and _within_parents(widget, box))
    ]


def _texts(widget: QWidget) -> Iterator[tuple[str, QRect, bool]]:
    """Yield each text of a widget, the part of the widget that it has, and whether it fits."""
    whole, advance = widget.rect(), widget.fontMetrics().horizontalAdvance
    if isinstance(widget, QLabel):
        yield widget.text(), whole, _label_fits(widget)
    elif isinstance(widget, QAbstractButton) and not _shows_only_an_icon(widget):
        hint = widget.sizeHint()
        yield widget.text(), whole, _holds(widget, hint.width(), hint.height())
    elif isinstance(widget, QComboBox) and not widget.isEditable():
        words = widget.currentText() or widget.placeholderText()
        elided = isinstance(widget, ElidedComboBox) and bool(widget.toolTip())
        yield words, whole, elided or advance(words) <= text_width(widget)
    elif isinstance(widget, QTabBar):
        for tab in filter(widget.isTabVisible, range(widget.count())):
            box = widget.tabRect(tab)
            fits = box.width() + _SLACK >= widget.tabSizeHint(tab).width()
            yield widget.tabText(tab), box, fits and box.right() <= whole.right() + _SLACK
    elif isinstance(widget, QHeaderView) and widget.orientation() == Qt.Orientation.Horizontal:
        for section in range(widget.count()):
            if not widget.isSectionHidden(section):
                words = str(widget.model().headerData(section, widget.orientation()) or "")
                needed = max(map(advance, words.split("\n"))) + _HEADER_PADDING
                yield words, whole, needed <= widget.sectionSize(section) + _SLACK


def _label_fits(label: QLabel) -> bool:
    # The least width is that of the text, of its longest word if it wraps, or 0 if it is elided.
    least = label.minimumSizeHint()

    height = label.heightForWidth(label.width()) if label.wordWrap() else least.height()
    return _holds(label, least.width(), height)


def _shows_only_an_icon(button: QAbstractButton) -> bool:
    return (
        isinstance(button, QToolButton)
        and button.toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonIconOnly
        and not button.icon().isNull()
    )


def _holds(widget: QWidget, width: int, height: int) -> bool:
    return widget.width() + _SLACK >= width and widget.height() + _SLACK >= height


def _within_parents(widget: QWidget, box: QRect) -> bool:
    """Return whether no ancestor cuts off `box`, except in a direction in which it scrolls."""
    across = down = True
    while not widget.isWindow() and (parent := widget.parentWidget()):
        box = box.translated(widget.mapToParent(QPoint()))
        area = parent.parentWidget()
        if isinstance(area, QScrollArea) and parent is area.viewport():
            across &= not area.horizontalScrollBar().isVisible()
            down &= not area.verticalScrollBar().isVisible()
        room = parent.rect().adjusted(-_SLACK, -_SLACK, _SLACK, _SLACK)
        if across and (box.left() < room.left() or box.right() > room.right()):
            return False
        if down and (box.top() < room.top() or box.bottom() > room.bottom()):
            return False
        widget = parent
    return True
