"""The table widget of every tab: read-only, sortable and searchable, over column arrays.

    table = Table("Films")
    table.set_columns([Column("Film", titles), Column("Liked", shares, text.percent)])
    search_box.textChanged.connect(table.search)
    table.row_selected.connect(scatter.select_row)

Rows that go in or come out are positions in the arrays, whatever the sorting and search.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import QApplication, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from recboot_gui.core.arrays import Ints
from recboot_gui.storage.spreadsheet import table_text
from recboot_gui.ui import theme
from recboot_gui.ui.steps import Steps
from recboot_gui.ui.table_model import Column, ColumnModel, Index

__all__ = ["Column", "Table"]

_MEASURED_ROWS = 40
_PADDING = 26
_NARROWEST_STRETCH = 150
_ROOMY_STRETCH = 300
_WIDEST_FIT = 280
_COPIED_AT_ONCE = 2000


class Table(QTableView):
    row_selected = Signal(int)  # By the user. `select_row` does not emit it, so links cannot loop.
    row_activated = Signal(int)  # by double click or Enter

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._model = ColumnModel()
        self._query = ""
        self._chosen: int | None = None
        self._copying = Steps(self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self._model))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        # Sharing the table's selection makes a header visit every selected row as it paints.
        header.setSelectionModel(QItemSelectionModel(self._model, header))
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        self.sort_by(-1)
        header.sortIndicatorChanged.connect(self._sort)
        self.activated.connect(self._activated)
        self._fit_to_text()
        theme.changed.connect(self._fit_to_text)

    def set_columns(self, columns: Sequence[Column]) -> None:
        """Show new contents. Sorting and search stay; the selection is cleared."""
        self._chosen = None
        self._arrange(columns)
        self._fit_to_text()

    def sort_by(self, column: int, *, descending: bool = False) -> None:
        """Sort as a click on the header would; column -1 restores the given order."""
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(column, order)

    def search(self, query: str) -> None:
        """Keep the rows whose texts hold every word, ignoring case and accents."""
        self._query = query
        self._keeping_selection(lambda: self._model.search(query))

    def shown_rows(self) -> list[int]:
        """Return the rows that pass the search, in the order that they are shown in."""
        return list(self._model.rows.tolist())

    def cells(self) -> list[list[object]]:
        """Return the headers, then the unformatted rows in the order that they are shown in."""
        columns = self._model.columns
        return [[each.name for each in columns], *_values(columns, self._model.rows)]

    def selected_row(self) -> int | None:
        return self._chosen if self.selectionModel().hasSelection() else None

    def select_row(self, row: int | None) -> None:
        """Select a row and scroll to it. One that the search hides is selected once it shows."""
        self._chosen = row
        self._keeping_selection(self.clearSelection)

    def copy(self, *, everything: bool = False) -> None:
        """Copy the selected rows (all that show, if there are none) under their headers."""
        rows = self._model.rows
        if not everything and self.selectionModel().hasSelection():
            marked = np.zeros(len(rows), dtype=bool)
            selection = self.selectionModel().selection()
            for span in map(selection.at, range(selection.count())):
                marked[span.top() : span.bottom() + 1] = True
            rows = rows[marked]
        self._copying.run(_copy(self._model.columns, rows))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Ignore typing: Qt's own search would format every row."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._stretch()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        selection = self.selectionModel().selection()
        if selection.isEmpty():
            return
        row = int(self._model.rows[selection.at(0).top()])
        if row != self._chosen:
            self._chosen = row
            self.row_selected.emit(row)

    def _activated(self, index: QModelIndex) -> None:
        self.row_activated.emit(int(self._model.rows[index.row()]))

    def _sort(self) -> None:
        self._keeping_selection(lambda: self._arrange(self._model.columns))

    def _arrange(self, columns: Sequence[Column]) -> None:
        header = self.horizontalHeader()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self._model.arrange(columns, header.sortIndicatorSection(), descending, self._query)

    def _keeping_selection(self, change: Callable[[], None]) -> None:
        """Make a change that clears the selection, then select the chosen row again if it shows.

        `row_selected` is not emitted, because the chosen row is still the same.
        """
        change()
        for position in np.flatnonzero(self._model.rows == self._chosen).tolist():
            flag = QItemSelectionModel.SelectionFlag
            index = self._model.index(position, max(self.columnAt(0), 0))
            self.selectionModel().setCurrentIndex(index, flag.ClearAndSelect | flag.Rows)
            self.scrollTo(index)

    def _fit_to_text(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        for position, column in enumerate(self._model.columns):
            self.showColumn(position)
            width = theme.scaled(column.width) if column.width else self._fitting_width(column)
            self.setColumnWidth(position, width)
        self._stretch()

    def _fitting_width(self, column: Column) -> int:
        cells = [column.shown(row) for row in self._model.rows[:_MEASURED_ROWS].tolist()]
        if column.numeric and len(column.values):
            cells.append(column.shown(int(np.nan_to_num(np.asarray(column.values)).argmax())))
        widest = max(map(self.fontMetrics().horizontalAdvance, [column.name, *cells]))
        return min(widest + _PADDING, theme.scaled(_WIDEST_FIT))

    def _stretch(self) -> None:
        """Give the spare width to the stretching columns, hiding optional ones if need be."""
        columns = self._model.columns
        texts = [position for position, column in enumerate(columns) if not column.numeric]
        wide = [position for position, column in enumerate(columns) if column.stretch] or texts[:1]
        optional = [position for position, column in enumerate(columns) if column.optional]
        fixed = (each for each in range(len(columns)) if each not in wide + optional)
        room = self.viewport().width() - sum(map(self.columnWidth, fixed))
        for position in optional:
            self.showColumn(position)  # A hidden column has no width.
            self.setColumnHidden(position, room - self.columnWidth(position) < _ROOMY_STRETCH)
            room -= self.columnWidth(position)
        for position in wide:
            self.setColumnWidth(position, max(room // len(wide), _NARROWEST_STRETCH))


def _values(columns: Sequence[Column], rows: Ints) -> list[list[object]]:
    return [[each.values[row] for each in columns] for row in rows.tolist()]


def _copy(columns: Sequence[Column], rows: Ints) -> Iterator[None]:
    """Put rows on the clipboard, yielding between batches so that the window stays responsive."""
    pieces = [table_text([[each.name for each in columns]], "\t")]
    for start in range(0, len(rows), _COPIED_AT_ONCE):
        if start:
            yield
        pieces.append(table_text(_values(columns, rows[start : start + _COPIED_AT_ONCE]), "\t"))
    QApplication.clipboard().setText("".join(pieces))


class _Delegate(QStyledItemDelegate):
    def __init__(self, model: ColumnModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if draw := self._model.columns[index.column()].paint:
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colours().text)
            draw(painter, option.rect.adjusted(8, 4, -8, -4), int(self._model.rows[index.row()]))
            painter.restore()
