"""A truncated SVD by randomised subspace iteration (Halko, Martinsson and Tropp, 2011)."""

from collections.abc import Iterator

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.system.parallel import Workers

_SPARE_COLUMNS = 16  # Beyond the rank. They make the leading vectors converge sooner.
_ROWS_AT_ONCE = 20_000


def svd(
    table: Floats | SparseRows, rank: int, seed: int, workers: Workers, rounds: int = 3
) -> tuple[Floats, Floats]:
    """Return the leading left singular vectors (rows, at most `rank`) and their values."""

    def times(dense: Floats) -> Floats:
        return table.times(dense, workers) if isinstance(table, SparseRows) else table @ dense

    def transposed_times(dense: Floats) -> Floats:
        if isinstance(table, SparseRows):
            return table.transposed_times(dense, workers)
        return table.T @ dense

    shape = (len(table.starts) - 1, table.width) if isinstance(table, SparseRows) else table.shape
    width = min(rank + _SPARE_COLUMNS, *shape)
    left: Floats = np.random.default_rng(seed).standard_normal((shape[0], width), np.float32)
    for _ in range(rounds):
        left = orthonormal(times(transposed_times(left)))
    squares, directions = np.linalg.eigh(_gram(transposed_times(left)))
    values = np.sqrt(squares[::-1][:rank].clip(0))
    return left @ directions[:, ::-1][:, :rank].astype(np.float32), values.astype(np.float32)


def orthonormal(columns: Floats) -> Floats:
    """Return an orthonormal basis of the columns' span, and a zero column per dependent one."""
    gram = _gram(columns)
    lengths = np.sqrt(np.maximum(np.diag(gram), 1e-30))
    variances, directions = np.linalg.eigh(gram / np.outer(lengths, lengths))
    independent = variances > 1e-11 * max(variances[-1], 1)
    mixing = directions * independent / np.sqrt(variances.clip(1e-30)) / lengths[:, None]
    return np.concatenate([part @ mixing for part in _in_parts(columns)], dtype=np.float32)


def _gram(columns: Floats) -> Floats:
    gram: Floats = np.sum([part.T @ part for part in _in_parts(columns)], axis=0)
    return gram


def _in_parts(rows: Floats) -> Iterator[Floats]:
    """Yield float64 copies of a few rows at a time."""
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        yield rows[first : first + _ROWS_AT_ONCE].astype(float)
