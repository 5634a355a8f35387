"""Strategies as lines, beside a legend that switches them on and off."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QGraphicsPathItem,
    QScrollArea,
    QStackedWidget,
    QWidget,
)

from recboot_gui.evaluation.curves import Curve
from recboot_gui.ui import images, text, theme
from recboot_gui.ui.charts import Chart, pg
from recboot_gui.ui.colours import Colours, translucent
from recboot_gui.ui.metrics.lines import Figure, Line, colour_of, pen_of
from recboot_gui.ui.widgets import STRETCH, EmptyState, column, row

_SAVED_SIZE = QSize(1000, 560)
_SWATCH_END = 32
_BARS_EVERY = 6  # questions
_BAR_SPACING = 0.009  # Of the axis.
_MOST_BARS_ABREAST = 6  # More of them move closer together.
_MOST_TICKS = 9


class LineChart(Chart):
    picked = Signal(float)  # The x of the point nearest to a click.

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.figure: Figure | None = None
        self.pen_scale = 1.0  # Line widths are in device pixels.
        self._focus = ""
        self._next_turn = QTimer(self, singleShot=True, interval=2)
        self._next_turn.timeout.connect(self.redraw)

    def focus_on(self, name: str) -> None:
        """Bring out one strategy's line and band; "" for the figure's own choice."""
        self._focus = name
        self.redraw()

    def set_figure(self, figure: Figure) -> None:
        self.figure = figure
        self.set_labels(figure.x_label, figure.y_label)
        if self.isVisible():  # Working out the figure has used up this turn.
            self._next_turn.start()
        else:
            self.redraw()

    def draw(self, colours: Colours) -> None:
        if not (figure := self.figure):
            return
        self.view.setAntialiasing(True)  # For the edges of bands.
        first = min(line.x[0] for line in figure.lines) if figure.dots else 0
        last = max(line.x[-1] for line in figure.lines)
        self.plot.getAxis("bottom").setTicks([list(figure.ticks)])
        spare = (last - first) * (0.08 if figure.dots else 0.025) or 0.5
        self.plot.setXRange(first - spare, last + spare, padding=0)
        self._fit_heights(figure)
        if figure.marker is not None:
            self.plot.addItem(pg.InfiniteLine(figure.marker, pen=pg.mkPen(colours.border)))
        self._draw_intervals(figure, (last - first or 1) * _BAR_SPACING, colours)
        for line in reversed(figure.lines):
            self._draw_line(line, figure.dots, colours)

    def hover_text(self, x: float, y: float) -> str:
        if not (figure := self.figure):
            return ""
        x = self._nearest(figure, x)
        points = [
            (line, at) for line in figure.lines for at in np.flatnonzero(line.x == x).tolist()
        ]
        rows = [figure.x_words(x)]
        for line, at in sorted(points, key=lambda point: -point[0].y[point[1]]):
            words = f"{line.curve.label}: {figure.y_words(line.y[at])}"
            if line.note and (note := line.note(at)):
                words += f" ({note})"
            rows.append(words if line.shown is None else f"{words}, {line.shown[at]:.3g} questions")
        return "\n".join(rows)

    def click(self, x: float, y: float) -> None:
        if self.figure:
            self.picked.emit(self._nearest(self.figure, x))

    def _fit_heights(self, figure: Figure) -> None:
        heights = np.concatenate([y for line in figure.lines for y in (line.y, *(line.band or ()))])
        low, high = float(heights.min()), float(heights.max())
        spare = (high - low) * 0.04 or abs(high) * 0.1 or 1
        self.plot.setYRange(low - spare, high + spare, padding=0)
        self.plot.getAxis("left").setTicks([_round_ticks(low - spare, high + spare)])

    def _draw_intervals(self, figure: Figure, spacing: float, colours: Colours) -> None:
        """Shade one interval only, since several would merge into mud. The rest get slim bars."""
        banded = {line.curve.name: (line, line.band) for line in figure.lines if line.band}
        wanted = [self._focus] if figure.dots else [self._focus, figure.leading, *banded]
        shaded = next((name for name in wanted if name in banded), None)
        spacing *= min(1, _MOST_BARS_ABREAST / max(len(banded), 1))
        for place, (name, (line, (low, high))) in enumerate(banded.items()):
            colour = colour_of(line.curve, colours)
            if name == shaded:
                outline = pg.arrayToQPath(np.r_[line.x, line.x[::-1]], np.r_[low, high[::-1]])
                band = QGraphicsPathItem(outline)
                band.setPen(Qt.PenStyle.NoPen)
                band.setBrush(translucent(colour, 0.14 if colours.dark else 0.1))
                band.setZValue(-1)
                self.plot.addItem(band)
                continue
            at = (low < high) & (figure.dots | (line.x % _BARS_EVERY == 0) & (line.x > 0))
            x = line.x[at] + (place - (len(banded) - 1) / 2) * spacing
            pen = pg.mkPen(translucent(colour, 0.7), width=self.pen_scale)
            bars = pg.ErrorBarItem(
                x=x, y=low[at], top=(high - low)[at], bottom=np.zeros(len(x)), beam=spacing, pen=pen
            )
            self.plot.addItem(bars)

    def _draw_line(self, line: Line, dots: bool, colours: Colours) -> None:
        colour = colour_of(line.curve, colours)
        pen = pen_of(
            line.curve, colour, self.pen_scale * (1 + 0.6 * (line.curve.name == self._focus))
        )
        pen.setCosmetic(True)
        self.plot.addItem(pg.PlotCurveItem(line.x, line.y, pen=pen))
        if dots:
            size = (
                8 if line.users is None else np.rint(4 + 8 * np.sqrt(line.users / line.users.max()))
            )
            self.plot.addItem(pg.ScatterPlotItem(line.x, line.y, size=size, pen=None, brush=colour))
        if line.ring is not None:
            at, pen = [line.ring], pg.mkPen(colour, width=2 * self.pen_scale)
            ring = pg.ScatterPlotItem(
                line.x[at], line.y[at], size=10, pen=pen, brush=colours.surface
            )
            ring.setZValue(1)
            self.plot.addItem(ring)

    @staticmethod
    def _nearest(figure: Figure, x: float) -> float:
        places = np.concatenate([line.x for line in figure.lines])
        return float(places[np.abs(places - x).argmin()])


def _round_ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Return ticks whose labels all have the same number of decimals."""
    least = (high - low) / _MOST_TICKS
    power = 10.0 ** math.floor(math.log10(least))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= least)
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    places = (each * step for each in range(math.ceil(low / step), math.floor(high / step) + 1))
    return [(each, f"{each:z,.{decimals}f}".replace("-", "−")) for each in places]


class LegendEntry(QAbstractButton):
    pointed_at = Signal(str)  # Its strategy's name, or "" as the mouse leaves.

    def __init__(self, curve: Curve) -> None:
        super().__init__()
        self.curve = curve
        self.setCheckable(True)
        self.setAccessibleName(curve.label)
        self.setToolTip(text.tooltip(f"{curve.about}\nClick to show or hide its line."))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        size = self.fontMetrics().size(Qt.TextFlag.TextSingleLine, curve.label)
        self.setMinimumSize(size + QSize(_SWATCH_END + 18, 7))

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self.pointed_at.emit(self.curve.name if event.type() == QEvent.Type.Enter else "")
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, on, middle = theme.colours(), self.isChecked(), self.height() // 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.underMouse() or self.hasFocus():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(translucent(colours.accent, 0.12))
                painter.drawRoundedRect(self.rect(), 6, 6)
            ink = colour_of(self.curve, colours) if on else colours.border
            painter.setPen(pen_of(self.curve, ink))
            painter.drawLine(6, middle, _SWATCH_END, middle)
            painter.setPen(colours.text if on else colours.faint)
            words = self.rect().adjusted(_SWATCH_END + 8, 0, 0, 0)
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, self.curve.label)


class ChartPanel(QWidget):
    """Shows a figure or, where it would be empty, a sentence that says why."""

    toggled = Signal(str, bool)  # A strategy's name, and whether its line is now wanted.

    def __init__(self, name: str) -> None:
        super().__init__()
        self.chart, self.empty = LineChart(name), EmptyState("chart", "")
        self.entries: dict[str, LegendEntry] = {}
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.chart)
        self._legend = QScrollArea(widgetResizable=True)
        self._legend.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._legend.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.key = text.label(role="muted", wrap=True)
        self.key.setFont(theme.font(0.88))
        self.key.setContentsMargins(8, 0, 8, 2)
        layout = column(row(self._pages, self._legend, spacing=0), self.key, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    @property
    def has_picture(self) -> bool:
        return self._pages.currentWidget() is self.chart

    def show_figure(self, figure: Figure, wanted: Callable[[str], bool]) -> None:
        self._list([line.curve for line in figure.lines])
        for name, entry in self.entries.items():
            entry.setChecked(wanted(name))
        if lines := [line for line in figure.lines if wanted(line.curve.name)]:
            self.chart.set_figure(replace(figure, lines=lines))
            self._pages.setCurrentWidget(self.chart)
            self.key.setText(figure.key)
        else:
            self.explain("Every line is hidden. Click a name in the legend to show it.")
        self._legend.show()

    def explain(self, sentence: str) -> None:
        self.empty.sentence.setText(sentence)
        self._pages.setCurrentWidget(self.empty)
        self._legend.hide()
        self.key.clear()

    def save(self, path: Path) -> None:
        """Save at one size whatever the window's, with only the shown lines in the legend."""
        assert self.chart.figure
        copy = ChartPanel(self.chart.accessibleName())
        try:
            copy.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            copy.setContentsMargins(*[theme.SPACING] * 4)
            copy.chart.pen_scale = 2 if path.suffix.lower() == ".png" else 1
            copy.show_figure(replace(self.chart.figure, marker=None), lambda _: True)
            tall = sum(entry.minimumHeight() for entry in copy.entries.values()) + 3 * theme.MARGIN
            copy.resize(_SAVED_SIZE.expandedTo(QSize(0, tall)))
            copy.show()
            copy.grab()  # Axes settle their widths as they are first painted.
            images.save_widget(path, copy)
        finally:
            copy.hide()
            copy.deleteLater()

    def _list(self, curves: Sequence[Curve]) -> None:
        listed = [(entry.curve.name, entry.curve.label) for entry in self.entries.values()]
        if listed == [(curve.name, curve.label) for curve in curves]:
            return
        self.entries = {curve.name: LegendEntry(curve) for curve in curves}
        holder = QWidget()
        holder.setLayout(column(*self.entries.values(), STRETCH, margin=4, spacing=0))
        for name, entry in self.entries.items():
            entry.clicked.connect(lambda on, name=name: self.toggled.emit(name, on))
            entry.pointed_at.connect(self.chart.focus_on)
        self._legend.setWidget(holder)
        self._legend.setFixedWidth(max(each.minimumWidth() for each in self.entries.values()) + 12)
