"""The base of every chart. Import `pg` from here, so that pyqtgraph finds PySide6 loaded.

Subclass `Chart`, keep the data in attributes, add items to `self.plot` in `draw`, and call
`redraw()` when the data changes. A change of theme redraws by itself. pyqtgraph reads legends and
`TextItem(html=...)` as HTML: pass users' text through `html.escape`.

A plot is slow to build and to draw, so both wait until the chart is shown: touch `self.plot` in
`draw` alone.
"""

import html
import math
from functools import cached_property

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QShowEvent
from PySide6.QtWidgets import QGraphicsView, QSizePolicy, QToolTip, QWidget

# isort: split
import pyqtgraph as pg

from recboot_gui.ui import text, theme
from recboot_gui.ui.colours import Colours
from recboot_gui.ui.widgets import column

__all__ = ["Chart", "pg"]

pg.setConfigOptions(antialias=True)


class Chart(QWidget):
    """A themed plot without menus, panning or zooming. Save it with `images.save_widget`."""

    def __init__(self, name: str, x_label: str = "", y_label: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(200, 140)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._layout = column()
        self.setLayout(self._layout)
        self._stale = True
        self._styled: tuple[Colours, dict[str, str]] | None = None
        self.set_labels(x_label, y_label)
        self.set_log_axes()
        theme.changed.connect(self.redraw)

    @cached_property
    def view(self) -> pg.PlotWidget:
        axes = {side: _Axis(side) for side in ("left", "bottom")}
        view = pg.PlotWidget(self, enableMenu=False, axisItems=axes)
        view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # A cached background would be a bitmap in a saved SVG.
        view.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        view.viewport().installEventFilter(self)
        plot = view.getPlotItem()
        plot.hideButtons()
        plot.setMouseEnabled(False, False)
        plot.showGrid(x=False, y=True, alpha=0.15)
        plot.layout.setContentsMargins(4, 10, 14, 4)
        self._layout.addWidget(view)
        view.show()
        self._layout.activate()
        return view

    @property
    def plot(self) -> pg.PlotItem:
        return self.view.getPlotItem()

    def draw(self, colours: Colours) -> None:
        """Override: add items to the emptied `self.plot`."""

    def hover_text(self, x: float, y: float) -> str:
        """Override: return the plain tooltip at these plot coordinates, or "" for none."""
        return ""

    def click(self, x: float, y: float) -> None:
        """Override: respond to a click at these plot coordinates."""

    def redraw(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.plot.clear()
            self.prepare()
            self.draw(theme.colours())

    def set_labels(self, x_label: str, y_label: str) -> None:
        """From the next `redraw` on."""
        self._labels = {"bottom": x_label, "left": y_label}

    def set_log_axes(self, *, x: bool = False, y: bool = False) -> None:
        """Label an axis as logarithmic from the next `redraw` on. Plot log10 of its values."""
        self._log_axes = {"bottom": x, "left": y}

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.redraw()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            self._follow_mouse(event)
        return False

    def _follow_mouse(self, event: QMouseEvent) -> None:
        box = self.plot.getViewBox()
        in_scene = self.view.mapToScene(event.position().toPoint())
        inside = box.sceneBoundingRect().contains(in_scene)
        point: QPointF = box.mapSceneToView(in_scene)
        if event.type() == QEvent.Type.MouseMove:
            words = self.hover_text(point.x(), point.y()) if inside else ""
            QToolTip.showText(event.globalPosition().toPoint(), text.tooltip(words), self.view)
        elif inside and event.type() == QEvent.Type.MouseButtonPress:
            self.click(point.x(), point.y())

    def prepare(self) -> None:
        """Build and style the plot. Call it ahead of time to make the first showing quicker."""
        for side, is_log in self._log_axes.items():
            self.plot.getAxis(side).setLogMode(is_log)
        colours = theme.colours()
        if self._styled == (colours, self._labels):  # Setting a label is slow.
            return
        self._styled = colours, self._labels
        self.view.setBackground(colours.surface)
        for side, words in self._labels.items():
            axis = self.plot.getAxis(side)
            axis.setPen(colours.faint)
            axis.setTextPen(colours.muted)
            axis.setTickFont(theme.font(0.92))
            axis.setLabel(html.escape(words), color=colours.muted)


class _Axis(pg.AxisItem):  # type: ignore[misc]
    """Writes numbers out in full, where pyqtgraph would use exponents and prefixes."""

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, tickTextOffset=6, tickLength=0)
        self.setTickDensity(1.3)

    def logTickValues(
        self, low: float, high: float, size: float, linear_ticks: object
    ) -> list[tuple[float, list[float]]]:
        """Put ticks at powers of ten, and at multiples of them when the range is short."""
        steps = (1,) if high - low > 2.5 else (1, 2, 5) if high - low > 0.8 else range(1, 10)
        decades = range(math.floor(low), math.ceil(high) + 1)
        ticks = (decade + math.log10(step) for decade in decades for step in steps)
        return [(1.0, [tick for tick in ticks if low <= tick <= high])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        plain = (10**value if self.logMode else round(value, 10) for value in values)
        return [f"{value:z,.10g}".replace("-", "−") for value in plain]
