"""The Data tab's charts: the histogram of ratings, and ratings per user and per item."""

import numpy as np
from PySide6.QtCore import Qt

from recboot_gui.data.summary import Histogram, LongTail
from recboot_gui.ui import text
from recboot_gui.ui.charts import Chart, pg
from recboot_gui.ui.colours import Colours, translucent
from recboot_gui.ui.widgets import Card, column, heading

_MOST_LABELLED_BARS = 11


class RatingHistogram(Chart):
    """A bar per rating value, with a line at the threshold between dislikes and likes."""

    def __init__(self) -> None:
        super().__init__("Ratings by value")
        self._histogram: Histogram | None = None

    def set_histogram(self, histogram: Histogram | None) -> None:
        self._histogram = histogram
        self.redraw()

    def draw(self, colours: Colours) -> None:
        if (bars := self._histogram) is None:
            return
        ticks = [(value, f"{value:.4g}") for value in bars.values.tolist()]
        labelled = len(ticks) <= _MOST_LABELLED_BARS
        self.plot.getAxis("bottom").setTicks([ticks] if labelled else None)
        top = float(bars.counts.max()) * 1.35
        for among, colour in ((bars.liked, colours.like), (~bars.liked, colours.dislike)):
            if among.any():
                self.plot.addItem(
                    pg.BarGraphItem(
                        x=bars.values[among],
                        height=bars.counts[among],
                        width=bars.width * 0.8,
                        brush=colour,
                        pen=pg.mkPen(None),
                    )
                )
        if bars.liked.any():
            edge = float(bars.values[bars.liked].min()) - bars.width / 2
            pen = pg.mkPen(colours.muted, style=Qt.PenStyle.DashLine)
            self.plot.addItem(pg.InfiniteLine(edge, pen=pen))
            for words, colour, side in (("dislike", colours.dislike, 1), ("like", colours.like, 0)):
                label = pg.TextItem(words, colour, anchor=(side, 0))
                label.setPos(edge, top)
                self.plot.addItem(label, ignoreBounds=True)
        self.plot.setYRange(0, top, padding=0)

    def hover_text(self, x: float, y: float) -> str:
        if (bars := self._histogram) is None:
            return ""
        bar = int(np.abs(bars.values - x).argmin())
        share = text.percent(bars.counts[bar] / bars.counts.sum(), 1)
        return f"{bars.values[bar]:.4g}: {text.count(bars.counts[bar], 'rating')} ({share})"


class TailCard(Card):
    """A long-tail chart under a title and a summary. `per` is "user" or "item"."""

    def __init__(self, per: str, x_label: str) -> None:
        self._per, self.chart = per, TailChart(f"Long tail of the {per}s", x_label)
        self._title, self._note = heading(""), text.ElidedLabel(role="muted")
        super().__init__("", column(self._title, self._note, spacing=0), self.chart)

    def set_tail(self, tail: LongTail, noun: str) -> None:
        share = text.percent(tail.top_tenth_share)
        self._title.setText(f"{noun.capitalize()}s per {self._per}")
        self._note.setText(f"Median {tail.median:,g} · the top tenth has {share} of all")
        self.chart.set_tail(tail, noun)


class TailChart(Chart):
    """Ratings per user or item against its rank, both on log axes."""

    def __init__(self, name: str, x_label: str) -> None:
        super().__init__(name, x_label)
        self.set_log_axes(x=True, y=True)
        self._tail: LongTail | None = None
        self._noun = ""

    def set_tail(self, tail: LongTail, noun: str) -> None:
        self._tail, self._noun = tail, noun
        self.redraw()

    def draw(self, colours: Colours) -> None:
        if (tail := self._tail) is None:
            return
        self.plot.plot(
            np.log10(tail.ranks),
            np.log10(np.maximum(tail.counts, 1)),
            pen=pg.mkPen(colours.accent, width=2),
            fillLevel=0,
            brush=translucent(colours.accent, 0.15),
        )

    def hover_text(self, x: float, y: float) -> str:
        if (tail := self._tail) is None:
            return ""
        point = int(np.abs(np.log10(tail.ranks) - x).argmin())
        return f"Rank {text.count(tail.ranks[point])}: {text.count(tail.counts[point], self._noun)}"
