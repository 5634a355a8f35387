"""Containers, combo boxes and a custom-painted widget, which the Tree tab is built from."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QLayout, QStackedWidget, QWidget

from recboot_gui.ui.widgets import Box, Segmented


class PaintedWidget(QWidget):
    """A widget whose content is drawn by a function. `name` is for screen readers."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._paint: Callable[[QPainter, QSize], object] | None = None

    def paint_with(self, paint: Callable[[QPainter, QSize], object] | None) -> None:
        """From now on, call `paint` with a painter and the widget's size. None leaves it blank."""
        self._paint = paint
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._paint:
            with QPainter(self) as painter:
                self._paint(painter, self.size())


def panel(layout: QLayout) -> QWidget:
    """Return a widget that holds `layout`, so that its parts can be hidden or stacked together."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def stretched(layout: Box, factors: Mapping[int, int]) -> Box:
    """Return `layout` after setting stretch factors, which are given by the index of each part."""
    for index, factor in factors.items():
        layout.setStretch(index, factor)
    return layout


def stack(*pages: QWidget, selector: Segmented | None = None) -> QStackedWidget:
    """Return a widget that shows one page at a time: the first, or the one `selector` chooses."""
    widget = QStackedWidget()
    for page in pages:
        widget.addWidget(page)
    if selector:
        selector.changed.connect(widget.setCurrentIndex)
    return widget


def combo_box(name: str, on_choice: Callable[..., object]) -> QComboBox:
    """Return a combo box that is as wide as its entries. `name` is for screen readers.

    `on_choice` gets the index that the user chose. Changes made by code do not call it.
    """
    box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
    box.setAccessibleName(name)
    box.activated.connect(on_choice)
    return box
