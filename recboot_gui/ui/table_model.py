"""Column arrays as a Qt model: sorted and searched in bulk, formatted only where visible."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QColor, QPainter

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.ui import text

Index = QModelIndex | QPersistentModelIndex

_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_LONGEST_NUMBER = 20
_ACCENTS = re.compile("[\u0300-\u036f]")
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True, eq=False)
class Column:
    """One column. A "row" is always a position in `values`, however the view is sorted."""

    name: str
    values: NDArray[Any] | Sequence[str]  # a numeric array, or texts (which are searched)
    format: Callable[[Any], str] | None = None  # default: integers whole, floats to 3 decimals
    tip: str = ""  # explains the column, on its header
    stretch: bool = False  # takes the spare width; default: the first column of texts
    width: int | None = None  # default: fits the header and the first rows
    optional: bool = False  # hidden while it would cramp the stretching column
    left: bool = False  # numbers that `format` turns into words are aligned as words
    colour: Callable[[int], str | None] | None = None  # a row's text colour
    cell_tip: Callable[[int], str] | None = None  # a row's tooltip; default: its text
    paint: Callable[[QPainter, QRect, int], None] | None = None  # draws a row instead of its text

    @cached_property
    def numeric(self) -> bool:
        return isinstance(self.values, np.ndarray) and self.values.dtype.kind in "biuf"

    @cached_property
    def folded(self) -> list[str]:
        """The values without case or accents, for searching and sorting."""
        return [_fold(str(value)) for value in self.values]

    @cached_property
    def keys(self) -> Floats:
        """Numbers that sort as the values do."""
        if self.numeric:
            return np.asarray(self.values, dtype=np.float64)
        ranks = {words: rank for rank, words in enumerate(sorted(set(self.folded), key=_by_value))}
        return np.array([ranks[words] for words in self.folded], dtype=np.float64)

    def prepare(self) -> None:
        """Do now, in a job, what the first search or sort would do on the GUI thread."""
        _ = self.keys

    def shown(self, row: int) -> str:
        value = self.values[row]
        if not self.numeric:
            return self.format(value) if self.format else str(value)
        if np.isnan(value):
            return text.DASH
        if self.format:
            return self.format(value)
        return text.number(float(value), 3 if isinstance(value, np.floating) else 0)

    def order(self, descending: bool) -> Ints:
        """Return the rows in sorted order. Ties keep their order, and NaN comes last."""
        return np.argsort(-self.keys if descending else self.keys, kind="stable")


class ColumnModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.columns: Sequence[Column] = ()
        self.rows: Ints = np.arange(0)  # the source row shown at each position
        self._sorted: Ints = self.rows

    def arrange(self, columns: Sequence[Column], by: int, descending: bool, query: str) -> None:
        """Show `columns`, sorted by one of them (-1: as given) and narrowed to `query`."""
        if 0 <= by < len(columns):
            self._sorted = columns[by].order(descending)
        else:
            self._sorted = np.arange(len(columns[0].values) if columns else 0)
        self._show(columns, query)

    def search(self, query: str) -> None:
        self._show(self.columns, query)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        column, row = self.columns[index.column()], int(self.rows[index.row()])
        if role == _Role.DisplayRole:
            return None if column.paint else column.shown(row)
        if role == _Role.TextAlignmentRole:
            return _alignment(column)
        if role == _Role.ForegroundRole and column.colour and (colour := column.colour(row)):
            return QColor(colour)
        if role == _Role.ToolTipRole and (column.cell_tip or column.left or not column.numeric):
            return text.tooltip((column.cell_tip or column.shown)(row))
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < len(self.columns):
            return None
        column = self.columns[section]
        if role == _Role.DisplayRole:
            return column.name
        if role == _Role.TextAlignmentRole:
            return _alignment(column)
        return text.tooltip(column.tip) if role == _Role.ToolTipRole else None

    def _show(self, columns: Sequence[Column], query: str) -> None:
        rows = self._sorted
        for word in _fold(query).split():
            found = np.zeros(len(self._sorted), dtype=bool)
            for column in columns:
                if not column.numeric:
                    found |= np.array([word in value for value in column.folded], dtype=bool)
            rows = rows[found[rows]]
        self.beginResetModel()
        self.columns, self.rows = columns, rows
        self.endResetModel()


def _alignment(column: Column) -> Qt.AlignmentFlag:
    return _RIGHT if column.numeric and not (column.paint or column.left) else _LEFT


def _by_value(words: str) -> str:
    """Return a sort key that orders whole numbers by value, so that the id 9 precedes 10."""
    return words.zfill(_LONGEST_NUMBER) if words.isdecimal() else words


def _fold(words: str) -> str:
    if words.isascii():
        return words.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", words)).casefold()
