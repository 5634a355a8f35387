import numpy as np
import pytest
from factories import from_dense, random_table

from recboot_gui.data import sparse_rows
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.system.parallel import Workers


@pytest.mark.parametrize("width", [1, 16, 17, 64, 150])
@pytest.mark.parametrize("weighted", [False, True])
def test_products_equal_the_dense_ones(monkeypatch, width, weighted):
    monkeypatch.setattr(sparse_rows, "_CHUNK_ENTRIES", 100)
    table = random_table(0, 200, 9, 0.5)
    ratings, dense = from_dense(table), np.nan_to_num(table if weighted else table / table)
    rows = SparseRows(ratings.starts, ratings.items, 9, ratings.values[: None if weighted else 0])
    right, left = (np.random.default_rng(0).random((count, width)) for count in (9, 200))
    assert rows.times(right, Workers()) == pytest.approx(dense @ right, rel=1e-5)
    assert rows.transposed_times(left, Workers()) == pytest.approx(dense.T @ left, rel=1e-5)
