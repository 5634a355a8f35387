"""A chart, beside a legend that switches its lines on and off."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPicture
from PySide6.QtWidgets import (
    QAbstractButton,
    QScrollArea,
    QWidget,
)

from recboot_gui.ui import images, text, theme
from recboot_gui.ui.colours import translucent
from recboot_gui.ui.metrics.chart import LineChart
from recboot_gui.ui.metrics.lines import Figure, Line, colour_of, pen_of
from recboot_gui.ui.metrics.message_stack import MessageStack
from recboot_gui.ui.widgets import STRETCH, EmptyState, column, row

_SAVED_SIZE = QSize(1000, 560)
_SWATCH_END = 32
_LONGEST_LABEL = 190  # pixels


class LegendEntry(QAbstractButton):
    """A checkable button with a sample of one strategy's line and its name."""

    def __init__(self, line: Line) -> None:
        super().__init__()
        self.line = line
        curve = line.curve
        self._words = self.fontMetrics().elidedText(
            curve.label, Qt.TextElideMode.ElideMiddle, _LONGEST_LABEL
        )
        self.setCheckable(True)
        self.setAccessibleName(curve.label)
        self.setToolTip(text.tooltip(f"{curve.who.about}\nClick to show or hide its line."))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        size = self.fontMetrics().size(Qt.TextFlag.TextSingleLine, self._words)
        self.setMinimumSize(size + QSize(_SWATCH_END + 18, 7))

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, on, middle = theme.colours(), self.isChecked(), self.height() // 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.underMouse() or self.hasFocus():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(translucent(colours.accent, 0.12))
                painter.drawRoundedRect(self.rect(), 6, 6)
            ink = colour_of(self.line, colours) if on else colours.border
            painter.setPen(pen_of(self.line.curve, ink))
            painter.drawLine(6, middle, _SWATCH_END, middle)
            painter.setPen(colours.text if on else colours.faint)
            words = self.rect().adjusted(_SWATCH_END + 8, 0, 0, 0)
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, self._words)


class ChartPanel(QWidget):
    """Shows a figure or, where it would be empty, a sentence that says why."""

    toggled = Signal(str, bool)  # A strategy's name, and whether its line should now show.

    def __init__(self, name: str) -> None:
        super().__init__()
        self.chart, self.empty = LineChart(name), EmptyState("chart", "")
        self.entries: dict[str, LegendEntry] = {}
        self._pages = MessageStack(self.empty, self.chart)
        self._legend = QScrollArea(widgetResizable=True)
        self._legend.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._legend.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.key = text.label(role="muted", wrap=True)
        self.key.setFont(theme.font(0.88))
        self.key.setContentsMargins(8, 0, 8, 2)
        self.setLayout(column(row(self._pages, self._legend, spacing=0), self.key, spacing=0))

    @property
    def has_picture(self) -> bool:
        return self._pages.currentWidget() is self.chart

    def show_figure(self, figure: Figure, line_visible: Callable[[str], bool]) -> None:
        self._fill_legend(figure.lines)
        for name, entry in self.entries.items():
            entry.setChecked(line_visible(name))
        if lines := [line for line in figure.lines if line_visible(line.curve.name)]:
            self.chart.set_figure(replace(figure, lines=lines))
            self._pages.show_message("")
            self.key.setText(figure.key)
        else:
            self.show_message("Every line is hidden. Click a name in the legend to show it.")
        self._legend.show()

    def show_message(self, sentence: str) -> None:
        self._pages.show_message(sentence)
        self._legend.hide()
        self.key.clear()

    def record(self, picture: QPicture, pen_scale: float, footnote: str) -> Iterator[None]:
        """Record the chart into `picture` for export, yielding between the slow steps.

        An off-screen copy is drawn, so the size does not depend on the window. Its legend has only
        the visible lines.
        """
        assert self.chart.figure
        figure = replace(self.chart.figure, marker=None, key=f"{self.chart.figure.key}\n{footnote}")
        copy = ChartPanel(self.chart.accessibleName())
        try:
            copy.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            copy.setContentsMargins(*[theme.SPACING] * 4)
            copy.chart.pen_scale = pen_scale
            copy.chart.prepare()
            yield
            copy.show_figure(figure, lambda _: True)
            tall = sum(entry.minimumHeight() for entry in copy.entries.values()) + 6 * theme.MARGIN
            copy.resize(_SAVED_SIZE.expandedTo(QSize(0, tall)))
            copy.show()
            yield
            copy.grab()  # Axes settle their widths as they are first painted.
            yield
            images.record_widget(copy, picture)
        finally:
            copy.hide()
            copy.deleteLater()

    def _fill_legend(self, lines: Sequence[Line]) -> None:
        """Rebuild the legend, unless it already lists these strategies in these colours."""
        listed = [(each.line.curve.who, each.line.colour_index) for each in self.entries.values()]
        if listed == [(line.curve.who, line.colour_index) for line in lines]:
            return
        self.entries = {line.curve.name: LegendEntry(line) for line in lines}
        holder = QWidget()
        holder.setLayout(column(*self.entries.values(), STRETCH, margin=4, spacing=0))
        for name, entry in self.entries.items():
            entry.clicked.connect(lambda on, name=name: self.toggled.emit(name, on))
        self._legend.setWidget(holder)
        self._legend.setFixedWidth(max(each.minimumWidth() for each in self.entries.values()) + 12)
