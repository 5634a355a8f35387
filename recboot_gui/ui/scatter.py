"""A scatter plot whose points are the rows of a table.

scatter.row_selected.connect(table.select_row)
table.row_selected.connect(scatter.select_row)
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import Signal

from recboot_gui.core.arrays import Ints
from recboot_gui.ui.charts import Chart, pg
from recboot_gui.ui.colours import Colours, translucent

_REACH_PIXELS = 12
_SHADES = 12
# Of the points in one cell of this grid only one is drawn, which bounds the time to paint.
_GRID_CELLS = 110


class Scatter(Chart):
    row_selected = Signal(int)  # By a click. `select_row` does not emit it, so links cannot loop.

    def __init__(self, name: str, x_label: str = "", y_label: str = "") -> None:
        super().__init__(name, x_label, y_label)
        self._ring: pg.ScatterPlotItem | None = None
        self.set_points([], [], str)

    def set_points(
        self,
        x: ArrayLike,
        y: ArrayLike,
        describe: Callable[[int], str],
        *,
        shade: ArrayLike | None = None,
        log_x: bool = False,
    ) -> None:
        """Show a point per row, leaving out NaN. `describe(row)` is its plain hover text.

        `shade`, 0 to 1 per row, colours the points from faint to strong.
        """
        self._points = np.array([x, y], dtype=np.float64).T
        if log_x:
            across = self._points[:, 0]
            self._points[:, 0] = np.log10(np.where(across > 0, across, np.nan))
        self._rows = np.flatnonzero(np.isfinite(self._points).all(axis=1))
        self._shade = None if shade is None else np.nan_to_num(np.asarray(shade)).clip(0, 1)
        self._describe = describe
        self._selected: int | None = None
        self.set_log_axes(x=log_x)
        self.redraw()

    def selected_row(self) -> int | None:
        return self._selected

    def select_row(self, row: int | None) -> None:
        self._selected = row
        if self._ring is not None:
            self._ring.setData(*self._points[self._rows[self._rows == row]].T)

    def draw(self, colours: Colours) -> None:
        rows = self._distinct_rows()
        groups = [(rows, colours.accent)]
        if self._shade is not None:
            levels = np.rint(self._shade[rows] * _SHADES)
            # The scale's faintest quarter would vanish against the surface.
            groups = [
                (rows[levels == level], colours.sequential(0.25 + 0.75 * level / _SHADES))
                for level in np.unique(levels)
            ]
        size = 9 if len(rows) < 500 else 6
        for members, colour in groups:
            brush = pg.mkBrush(translucent(colour, 0.65))
            dots = pg.ScatterPlotItem(*self._points[members].T, size=size, pen=None, brush=brush)
            self.plot.addItem(dots)
        self._ring = pg.ScatterPlotItem(
            size=14, pen=pg.mkPen(colours.text, width=2), brush=pg.mkBrush(colours.dislike)
        )
        self.plot.addItem(self._ring, ignoreBounds=True)
        self.select_row(self._selected)

    def hover_text(self, x: float, y: float) -> str:
        row = self._row_near(x, y)
        return "" if row is None else self._describe(row)

    def click(self, x: float, y: float) -> None:
        if (row := self._row_near(x, y)) is not None:
            self.select_row(row)
            self.row_selected.emit(row)

    def _row_near(self, x: float, y: float) -> int | None:
        if not len(self._rows):
            return None
        pixels = (self._points[self._rows] - (x, y)) / self.plot.getViewBox().viewPixelSize()
        distances = np.hypot(*pixels.T)
        return int(self._rows[distances.argmin()]) if distances.min() <= _REACH_PIXELS else None

    def _distinct_rows(self) -> Ints:
        """Return one row for each occupied cell of a grid, so that few points are painted."""
        if not len(self._rows):
            return self._rows
        points = self._points[self._rows]
        extent = np.ptp(points, axis=0)
        cells = np.rint((points - points.min(axis=0)) / np.where(extent, extent, 1) * _GRID_CELLS)
        _, first = np.unique(cells[:, 0] * (_GRID_CELLS + 1) + cells[:, 1], return_index=True)
        return self._rows[first]
