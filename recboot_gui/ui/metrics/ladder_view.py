"""The ladder: a row for each rung, with a bar and a sentence for each leading metric."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from recboot_gui.evaluation.ladder import Rung, ladder, ladder_metrics, ladder_verdict
from recboot_gui.evaluation.standings import Verdict
from recboot_gui.interview.metrics import Metric
from recboot_gui.ui import text, theme
from recboot_gui.ui.colours import mix
from recboot_gui.ui.metrics.figures import ViewState
from recboot_gui.ui.widgets import column, heading, panel, row

_KEY = (
    "A bar is the gain over the top row, so longer is better. Its stronger part is that row's own "
    "step, and the whisker is the step's 95% interval, on the same users."
)


class LadderView(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("What each part of the visit adds")

    def show_state(self, state: ViewState) -> Verdict:
        comparison, grid = state.comparison, QGridLayout()
        grid.setHorizontalSpacing(2 * theme.MARGIN)
        grid.setVerticalSpacing(theme.SPACING)
        for place, metric in enumerate(ladder_metrics(comparison), start=1):
            rungs = ladder(comparison, metric, comparison.planned)
            direction = "higher" if metric.better > 0 else "lower"
            title = heading(f"{metric.label(comparison.options.k)} ({direction} is better)", 1)
            title.setToolTip(text.tooltip(metric.explanation(comparison.options.k)))
            grid.addWidget(title, 0, place)
            grid.setColumnStretch(place, 1)
            for line, rung in enumerate(rungs, start=1):
                if place == 1:
                    grid.addWidget(heading(rung.name), line, 0, Qt.AlignmentFlag.AlignTop)
                    grid.setRowStretch(line, 1)
                grid.addWidget(_cell(rung, rungs, metric), line, place, Qt.AlignmentFlag.AlignTop)
        key = text.label(_KEY, "muted", wrap=True)
        key.setFont(theme.font(0.88))
        layout = column(grid, key, margin=4)
        layout.setStretch(0, 1)
        self.setWidget(panel(layout))
        return ladder_verdict(comparison, comparison.planned)


def _cell(rung: Rung, rungs: Sequence[Rung], metric: Metric) -> QWidget:
    bar, value = _Bar(rung, rungs, metric.better), heading(metric.shown(rung.value))
    cell = panel(
        column(row(value, bar, grow=bar), text.label(rung.sentence, "muted", wrap=True), spacing=3)
    )
    cell.setToolTip(text.tooltip(f"{rung.curve.label}. {rung.curve.who.about}"))
    return cell


class _Bar(QWidget):
    """One rung's gain over the lowest, on the scale that all the rungs of a metric share."""

    def __init__(self, rung: Rung, rungs: Sequence[Rung], better: int) -> None:
        super().__init__()
        self.setMinimumSize(120, self.fontMetrics().height() + 8)
        self._sign = rung.sign
        self._marks = _marks(rung, rungs[0], better)
        ends = [end for each in rungs for end in _marks(each, rungs[0], better)]
        self._least, self._span = min(ends), (max(ends) - min(ends)) or 1

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, height = theme.colours(), self.height()
        zero, before, after, low, high = (
            2 + (self.width() - 4) * (each - self._least) / self._span for each in self._marks
        )
        step = (colours.muted, colours.accent, colours.bad)[self._sign]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for left, right, colour in (
                (zero, before, mix(colours.surface, colours.accent, 0.2)),
                (before, after, mix(colours.surface, step, 0.65)),
            ):
                painter.fillRect(QRectF(left, 0, right - left, height).normalized(), QColor(colour))
            painter.setPen(QPen(QColor(colours.text), 1.5))
            painter.drawLine(QLineF(low, height / 2, high, height / 2))
            for end in (low, high):
                painter.drawLine(QLineF(end, height * 0.25, end, height * 0.75))


def _marks(rung: Rung, lowest: Rung, better: int) -> list[float]:
    """Return zero, the gain before this step and after it, and the ends of the step's interval."""
    change, low, high = rung.step or (0, 0, 0)
    before = rung.value - change - lowest.value
    return [0, *(better * (before + each) for each in (0, change, low, high))]
