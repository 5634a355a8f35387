"""The lower half of the Data tab, which lists the items."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QLabel, QSplitter, QStackedWidget

from recboot_gui.data.summary import FrequencyTable, Summary
from recboot_gui.ui import text, theme
from recboot_gui.ui.colours import translucent
from recboot_gui.ui.data.item_columns import COVERAGE, ItemColumns, details_of
from recboot_gui.ui.scatter import Scatter
from recboot_gui.ui.tables import Column, Table
from recboot_gui.ui.widgets import STRETCH, Card, Segmented, column, heading, row, search_box

_PICTURE_SIDE = 32


class ItemBrowser(QSplitter):
    """A searchable table of the items, beside a scatter plot that shares its selection.

    Tables of the topics and of the users' attributes can take the plot's place.
    """

    def __init__(self) -> None:
        super().__init__(childrenCollapsible=False)
        self._items: ItemColumns | None = None
        self.search = search_box("Find a title, creator, topic or id")
        self.search.setFixedWidth(280)
        self.table = Table("Items")
        self.table.sort_by(1, descending=True)
        self.scatter = Scatter("Items by popularity")
        self.topics, self.attributes = Table("Topics"), Table("User attributes")
        self.picture, self.details = QLabel(), text.ElidedLabel(role="muted")
        self.picture.setAccessibleName("Picture")
        self.picture.setFixedSize(_PICTURE_SIDE, _PICTURE_SIDE)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._count = text.label(role="muted")
        self.side = Segmented("Beside the titles", ["Plot", "Topics", "Users"])
        self._side_name, self._legend = heading(""), text.ElidedLabel(role="muted")
        self._captions = [("", "")] * len(self.side.buttons)
        self._sides = QStackedWidget()
        for view in (self.scatter, self.topics, self.attributes):
            self._sides.addWidget(view)

        top = row(heading("Titles"), self._count, STRETCH, self.search)
        below = row(self.picture, self.details)
        below.setStretch(1, 1)
        self.addWidget(Card("", top, self.table, below))
        caption = column(row(self._side_name, STRETCH, self.side), self._legend, spacing=0)
        self.addWidget(side := Card("", caption, self._sides))
        side.body.setStretch(1, 1)  # Or the heading drifts down until the plot is shown.
        self.setSizes([6650, 3350])
        self.search.textChanged.connect(self.table.search)
        self.table.model().modelReset.connect(self._show_count)
        self.side.changed.connect(self._show_side)
        self.table.row_selected.connect(self._describe)
        self.scatter.row_selected.connect(self._pick)

    def show_table(self, items: ItemColumns) -> None:
        self._items = items
        self.search.clear()
        self.table.set_columns(items.columns)
        self.picture.clear()
        self.picture.setVisible(any(items.catalogue.pictures))
        self.details.setText("Choose a title to see its details.")

    def show_plot(self, items: ItemColumns, summary: Summary) -> None:
        def describe(item: int) -> str:
            figures = (f"{one.name}: {one.shown(item)}" for one in items.columns if one.numeric)
            return "\n".join([items.columns[0].shown(item), *figures])

        axes = items.popularity, items.second
        x, y = (np.asarray(each.values)[: len(items.catalogue)] for each in axes)
        self.scatter.set_labels(items.popularity.name, items.second.name)
        self.scatter.set_points(x, y, describe, shade=items.shade, log_x=True)
        self.topics.set_columns(_tally_columns(summary.topics, "Topic", "Items"))
        self.attributes.set_columns(_tally_columns(summary.attributes, "Attribute", "Users"))
        self._captions = [
            (items.second.name, "The stronger the colour, the more coverage"),
            ("Topics", "What a visitor can choose from"),
            ("Users", "What is known about them"),
        ]
        offered = (True, bool(summary.topics.names), bool(summary.attributes.names))
        for choice, on in zip(self.side.buttons, offered, strict=True):
            choice.setVisible(on)
        self.side.setVisible(sum(offered) > 1)
        self.side.set_index(0)
        self._show_side(0)

    def _show_side(self, index: int) -> None:
        self._sides.setCurrentIndex(index)
        name, legend = self._captions[index]
        self._side_name.setText(name)
        self._legend.setText(legend)
        self._legend.setToolTip(text.tooltip("" if index else f"Coverage. {COVERAGE}"))

    def _show_count(self) -> None:
        count = text.count(self.table.model().rowCount())
        self._count.setText(f"{count} found" if self.search.text() else count)

    def _describe(self, item: int) -> None:
        """Show a selected item's details and picture, and highlight its point in the plot."""
        if not self._items:
            return
        catalogue, picture = self._items.catalogue, QPixmap()
        self.scatter.select_row(item if item < len(catalogue) else None)
        self.details.setText(details_of(catalogue, item))
        if picture.loadFromData(catalogue.pictures[item]):
            smooth = Qt.TransformationMode.SmoothTransformation
            picture = picture.scaled(
                self.picture.size(), Qt.AspectRatioMode.KeepAspectRatio, smooth
            )
        self.picture.setPixmap(picture)

    def _pick(self, item: int) -> None:
        """Select the row of an item whose point was clicked in the plot."""
        self.table.select_row(item)
        self._describe(item)
        if self.table.selected_row() is None:  # The search hides it.
            self.search.clear()


def _tally_columns(frequencies: FrequencyTable, name: str, counted: str) -> list[Column]:
    bar = partial(_paint_share, frequencies)
    share = Column("Share", frequencies.shares, text.percent, width=90, paint=bar)
    return [Column(name, frequencies.names), Column(counted, frequencies.counts), share]


def _paint_share(frequencies: FrequencyTable, painter: QPainter, cell: QRect, place: int) -> None:
    share = float(frequencies.shares[place])
    filled = cell.adjusted(0, 0, round((share / frequencies.shares.max() - 1) * cell.width()), 0)
    painter.fillRect(filled, translucent(theme.colours().accent, 0.25))
    painter.drawText(
        cell, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text.percent(share)
    )
