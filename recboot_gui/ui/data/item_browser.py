"""Every item as a row of a table and as a point in a plot, each selecting the other."""

import numpy as np
from PySide6.QtWidgets import QSplitter

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.item_stats import ItemStats
from recboot_gui.ui import text
from recboot_gui.ui.scatter import Scatter
from recboot_gui.ui.tables import Column, Table
from recboot_gui.ui.widgets import STRETCH, Card, column, heading, row, search_box

_CONTENTION = "How much its raters disagree: the entropy of its ratings, in bits."
_COVERAGE = "How many other ratings its raters gave: what an answer about it can draw on."


def item_columns(catalogue: Catalogue, stats: ItemStats) -> list[Column]:
    """Slow for a large catalogue, and free of widgets: call it in a job."""
    titles = [catalogue.label(item) for item in range(len(catalogue))]
    genres = [", ".join(own) for own in catalogue.genres[: len(catalogue)]]

    def describe(item: int) -> str:
        return "\n".join(filter(None, [titles[item], genres[item], f"Id {catalogue.ids[item]}"]))

    columns = [
        Column("Title", titles, stretch=True, cell_tip=describe),
        Column("Ratings", stats.popularity),
        Column("Mean", stats.mean, lambda mean: text.number(mean, 2)),
        Column("Liked", stats.likes / np.maximum(stats.popularity, 1), text.percent),
        Column("Contention", stats.contention, lambda bits: text.number(bits, 2), _CONTENTION),
        Column("Coverage", stats.coverage, tip=_COVERAGE),
        Column("Id", catalogue.ids[: len(catalogue)], optional=True),
    ]
    if catalogue.genre_names:
        columns.append(Column("Genres", genres, width=240, optional=True))
    for each in columns:
        each.prepare()
    return columns


class ItemBrowser(QSplitter):
    def __init__(self) -> None:
        super().__init__(childrenCollapsible=False)
        self.search = search_box("Find a title, genre or id")
        self.search.setFixedWidth(260)
        self.table = Table("Items")
        self.table.sort_by(1, descending=True)
        self.scatter = Scatter("Popularity and contention", "Ratings", "Contention (bits)")
        self._count = text.label(role="muted")
        legend = text.ElidedLabel("The stronger the colour, the more coverage", "muted")
        legend.setToolTip(text.tooltip(f"Coverage. {_COVERAGE}"))
        plot_heading = column(heading("Popularity and contention"), legend, spacing=0)
        self.addWidget(
            Card("", row(heading("Titles"), self._count, STRETCH, self.search), self.table)
        )
        self.addWidget(plot := Card("", plot_heading, self.scatter))
        plot.body.setStretch(1, 1)  # Or the heading drifts down until the plot is shown.
        self.setSizes([6650, 3350])
        self.search.textChanged.connect(self._find)
        self.table.row_selected.connect(self.scatter.select_row)
        self.scatter.row_selected.connect(self._pick)

    def show_table(self, columns: list[Column]) -> None:
        self.search.clear()
        self.table.set_columns(columns)
        self._show_count()

    def show_plot(self, columns: list[Column], stats: ItemStats) -> None:
        def describe(item: int) -> str:
            figures = (f"{each.name}: {each.shown(item)}" for each in columns if each.numeric)
            return "\n".join([columns[0].shown(item), *figures])

        shade = np.sqrt(stats.coverage / max(stats.coverage.max(), 1))
        self.scatter.set_points(
            stats.popularity, stats.contention, describe, shade=shade, log_x=True
        )

    def _find(self, query: str) -> None:
        self.table.search(query)
        self._show_count()

    def _show_count(self) -> None:
        count = text.count(self.table.model().rowCount())
        self._count.setText(f"{count} found" if self.search.text() else count)

    def _pick(self, item: int) -> None:
        self.table.select_row(item)
        if self.table.selected_row() is None:  # The search hides it.
            self.search.clear()
