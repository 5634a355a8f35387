"""Products of a sparse table with dense float32 ones, in chunks on the worker pool."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.system.parallel import Workers, inlined, kernel, spans
from recboot_gui.system.simd import LANES, LINE, aligned_zeros, load, repeated, store

_CHUNK_ENTRIES = 200_000
_MOST_ENTRIES = 2_000_000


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
        padded, product = _padded(dense), aligned_zeros(len(self.starts) - 1, dense.shape[1])
        workers.map(
            lambda span: _gather(self.starts, self.columns, self.values, *span, padded, product),
            self._spans,
        )
        return product[:, : dense.shape[1]]

    def transposed_times(self, dense: Floats, workers: Workers) -> Floats:
        """Return self.T @ dense."""

        def sums(span: tuple[int, int]) -> Floats:
            return self.column_sums(np.arange(*span), dense[slice(*span)])

        product = None
        at_once = 4 * workers.threads  # Bounds the partial products held.
        for first in range(0, len(self._spans), at_once):
            for part in workers.map(sums, self._spans[first : first + at_once]):
                product = part if product is None else np.add(product, part, out=product)
        return np.zeros((self.width, dense.shape[1]), np.float32) if product is None else product

    def column_sums(self, rows: Ints, dense: Floats) -> Floats:
        """Return self[rows].T @ dense."""
        product = aligned_zeros(self.width, dense.shape[1])
        _scatter(self.starts, self.columns, self.values, rows, _padded(dense), product)
        return product[:, : dense.shape[1]]

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        # A chunk's partial product is as wide as the table, so chunks grow with the width.
        per_chunk = max(
            _CHUNK_ENTRIES, 25 * self.width, min(len(self.columns) // 50, _MOST_ENTRIES)
        )
        chunks = 2 * -(-len(self.columns) // (2 * per_chunk)) or 1
        return spans(np.diff(self.starts), len(self.columns) // chunks + 1)


def _padded(dense: Floats) -> Floats:
    aligned = not dense.shape[1] % LINE and not dense.ctypes.data % (4 * LINE)
    if aligned and dense.dtype == np.float32 and dense.flags.c_contiguous:
        return dense
    padded = aligned_zeros(*dense.shape)
    padded[:, : dense.shape[1]] = dense
    return padded


@kernel
def _gather(
    starts: Ints, columns: Ints, values: Floats, first: int, stop: int, dense: Floats, out: Floats
) -> None:
    width = dense.shape[1]
    wide = width - width % LANES
    for left in range(0, wide, LANES):
        _gather_strip(starts, columns, values, first, stop, dense, out, left, LANES)
    for left in range(wide, width, LINE):
        _gather_strip(starts, columns, values, first, stop, dense, out, left, LINE)


@inlined
def _gather_strip(
    starts: Ints, columns: Ints, values: Floats, first: int, stop: int, dense: Floats, out: Floats,
    left: int, lanes: int,
) -> None:  # fmt: skip
    for row in range(first, stop):
        sums = repeated(np.float32(0), lanes)
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            value = repeated(values[entry] if len(values) else np.float32(1), lanes)
            sums = sums + value * load(dense, columns[entry] * dense.shape[1] + left, lanes)
        store(out, row * out.shape[1] + left, sums)


@kernel
def _scatter(
    starts: Ints, columns: Ints, values: Floats, rows: Ints, dense: Floats, out: Floats
) -> None:
    width = dense.shape[1]
    wide = width - width % LANES
    for left in range(0, wide, LANES):
        _scatter_strip(starts, columns, values, rows, dense, out, left, LANES)
    for left in range(wide, width, LINE):
        _scatter_strip(starts, columns, values, rows, dense, out, left, LINE)


@inlined
def _scatter_strip(
    starts: Ints, columns: Ints, values: Floats, rows: Ints, dense: Floats, out: Floats,
    left: int, lanes: int,
) -> None:  # fmt: skip
    for place in range(len(rows)):
        source = load(dense, place * dense.shape[1] + left, lanes)
        for entry in range(np.uint64(starts[rows[place]]), np.uint64(starts[rows[place] + 1])):
            value = repeated(values[entry] if len(values) else np.float32(1), lanes)
            target = columns[entry] * out.shape[1] + left
            store(out, target, load(out, target, lanes) + value * source)
