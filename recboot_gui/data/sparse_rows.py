"""Products of a sparse table with dense float32 ones, in chunks on the worker pool."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.system.parallel import Workers, kernel, spans

_CHUNK_ENTRIES = 200_000


@dataclass(frozen=True, eq=False)
class SparseRows:
    """Compressed rows: int64 starts, int32 columns, and float32 values (empty: all ones)."""

    starts: Ints
    columns: Ints
    width: int
    values: Floats = field(default_factory=lambda: np.empty(0, np.float32))

    @classmethod
    def of_answers(cls, ratings: Ratings) -> "SparseRows":
        """Return two indicator columns per item: 2i is "liked i", 2i + 1 "disliked i"."""
        columns = 2 * ratings.items
        columns += ~ratings.scale.likes(ratings.values)
        return cls(ratings.starts, columns, 2 * ratings.n_items)

    def renumbered(self, new_columns: Ints, width: int) -> "SparseRows":
        """Move column c of an indicator table to `new_columns[c]`; -1 drops it."""
        columns = new_columns.astype(np.int32)[self.columns]
        kept = np.flatnonzero(columns >= 0)
        return SparseRows(np.searchsorted(kept, self.starts).astype(np.int64), columns[kept], width)

    def of_items(self, items: Ints) -> "SparseRows":
        """Return the columns of an answer table that belong to these items, in their order."""
        columns = np.full((self.width // 2, 2), -1)
        columns[items] = np.arange(2 * len(items)).reshape(-1, 2)
        return self.renumbered(columns.ravel(), 2 * len(items))

    def times(self, dense: Floats, workers: Workers) -> Floats:
        """Return self @ dense."""
        dense = np.ascontiguousarray(dense, np.float32)
        product = np.zeros((len(self.starts) - 1, dense.shape[1]), np.float32)
        workers.map(
            lambda span: _gather(self.starts, self.columns, self.values, *span, dense, product),
            self._spans,
        )
        return product

    def transposed_times(self, dense: Floats, workers: Workers) -> Floats:
        """Return self.T @ dense."""
        product = np.zeros((self.width, dense.shape[1]), np.float32)

        def sums(span: tuple[int, int]) -> Floats:
            return self.column_sums(np.arange(*span), dense[slice(*span)])

        at_once = 4 * workers.threads  # Bounds the partial products held.
        for first in range(0, len(self._spans), at_once):
            for part in workers.map(sums, self._spans[first : first + at_once]):
                product += part
        return product

    def column_sums(self, rows: Ints, dense: Floats) -> Floats:
        """Return self[rows].T @ dense."""
        product = np.zeros((self.width, dense.shape[1]), np.float32)
        dense = np.ascontiguousarray(dense, np.float32)
        _scatter(self.starts, self.columns, self.values, rows, dense, product)
        return product

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        # A chunk's partial product is as wide as the table, so chunks grow with the width.
        per_chunk = max(_CHUNK_ENTRIES, 25 * self.width)
        chunks = 2 * -(-len(self.columns) // (2 * per_chunk)) or 1
        return spans(np.diff(self.starts), len(self.columns) // chunks + 1)


@kernel
def _gather(
    starts: Ints, columns: Ints, values: Floats, first: int, stop: int, dense: Floats, out: Floats
) -> None:
    for row in range(first, stop):
        target = out[row]
        for entry in range(starts[row], starts[row + 1]):
            value = values[entry] if len(values) else np.float32(1)
            column = np.uint32(columns[entry])
            for k in range(len(target)):
                target[k] += value * dense[column, k]


@kernel
def _scatter(
    starts: Ints, columns: Ints, values: Floats, rows: Ints, dense: Floats, out: Floats
) -> None:
    for place in range(len(rows)):
        source = dense[place]
        for entry in range(starts[rows[place]], starts[rows[place] + 1]):
            value = values[entry] if len(values) else np.float32(1)
            column = np.uint32(columns[entry])
            for k in range(len(source)):
                out[column, k] += value * source[k]
