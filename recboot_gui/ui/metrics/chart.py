"""The line chart of strategies, with their confidence bands."""

import numpy as np
from PySide6.QtCore import QTimer

from recboot_gui.ui.charts import Chart, pg
from recboot_gui.ui.colours import Colours, translucent
from recboot_gui.ui.metrics.lines import Figure, Line, colour_of, is_bound, pen_of, round_ticks


class LineChart(Chart):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.figure: Figure | None = None
        self.pen_scale = 1.0  # Line widths are in device pixels.
        self._redraw_timer = QTimer(self, singleShot=True, interval=2)
        self._redraw_timer.timeout.connect(self.redraw)

    def set_figure(self, figure: Figure) -> None:
        self.figure = figure
        self.set_labels(figure.x_label, figure.y_label)
        if self.isVisible():  # Computing the figure was slow, so let events through first.
            self._redraw_timer.start()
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
        self._fit_y_axis(figure)
        if figure.marker is not None:
            self.plot.addItem(pg.InfiniteLine(figure.marker, pen=pg.mkPen(colours.border)))
        self._draw_bands(figure, colours)
        for line in reversed(figure.lines):
            self._draw_line(line, figure.dots, colours)

    def hover_text(self, x: float, y: float) -> str:
        if not (figure := self.figure):
            return ""
        places = np.concatenate([line.x for line in figure.lines])
        x = float(places[np.abs(places - x).argmin()])
        points = [(line, int(np.abs(line.x - x).argmin())) for line in figure.lines]
        points = [(line, at) for line, at in points if line.x[at] == x or not figure.dots]
        rows = [figure.format_x(x)]
        for line, at in sorted(points, key=lambda point: -point[0].y[point[1]]):
            words = f"{line.curve.label}: {figure.format_y(line.y[at])}"
            if line.note and (note := line.note(at)):
                words += f" ({note})"
            rows.append(words if line.shown is None else f"{words}, {line.shown[at]:.3g} titles")
        return "\n".join(rows)

    def _fit_y_axis(self, figure: Figure) -> None:
        bands = (
            end for line in figure.lines if not is_bound(line.curve) for end in line.band or ()
        )
        heights = np.concatenate([*(line.y for line in figure.lines), *bands])
        low, high = float(heights.min()), float(heights.max())
        spare = (high - low) * 0.04 or abs(high) * 0.1 or 1
        self.plot.setYRange(low - spare, high + spare, padding=0)
        self.plot.getAxis("left").setTicks([round_ticks(low - spare, high + spare)])

    def _draw_bands(self, figure: Figure, colours: Colours) -> None:
        """Draw the first band strongly and the rest faintly, so that they can be told apart."""
        bands = [
            (each, each.band) for each in figure.lines if each.band and not is_bound(each.curve)
        ]
        for place, (line, band) in enumerate(bands):
            low, high = (pg.PlotCurveItem(line.x, y) for y in band)
            opacity = (0.08 if place else 0.17) * (1.25 if colours.dark else 1)
            brush = translucent(colour_of(line, colours), opacity)
            self.plot.addItem(pg.FillBetweenItem(low, high, brush))

    def _draw_line(self, line: Line, dots: bool, colours: Colours) -> None:
        colour = colour_of(line, colours)
        pen = pen_of(line.curve, colour, self.pen_scale)
        pen.setCosmetic(True)
        self.plot.addItem(pg.PlotCurveItem(line.x, line.y, pen=pen))
        if dots:
            self.plot.addItem(pg.ScatterPlotItem(line.x, line.y, size=8, pen=None, brush=colour))
