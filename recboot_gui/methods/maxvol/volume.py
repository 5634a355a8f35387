"""Rows of a tall matrix that span the largest volume."""

import numpy as np
from scipy.linalg import qr

from recboot_gui.core.arrays import Floats, Ints

_TOLERANCE = 1.01  # No single swap can raise the square volume by more than this factor.


def representatives(factors: Floats, count: int) -> list[int]:
    """Return `count` rows of `factors` (items, rank), whose columns are independent.

    The first `rank` have a locally maximal |det|. Each later one adds most to √det(SᵀS).
    """
    square = _square(factors)
    chosen: list[int] = square[_by_volume(factors[square])].tolist()
    # A row's squared length in the basis of the chosen ones, plus 1, is its factor on det(SᵀS).
    whitened = factors @ np.linalg.inv(factors[square])
    while len(chosen) < min(count, len(factors)):
        lengths = np.einsum("ik,ik->i", whitened, whitened)
        lengths[chosen] = -1
        chosen.append(int(lengths.argmax()))
        row, root = whitened[chosen[-1]].copy(), np.sqrt(1 + lengths[chosen[-1]])
        whitened -= np.outer(whitened @ row, row / (root * (root + 1)))
    return chosen[:count]


def _square(factors: Floats) -> Ints:
    rows = _by_volume(factors)[: factors.shape[1]]
    while True:
        coefficients = np.abs(factors @ np.linalg.inv(factors[rows]))
        row, place = divmod(int(coefficients.argmax()), len(rows))
        if coefficients[row, place] <= _TOLERANCE:
            return rows
        rows[place] = row


def _by_volume(rows: Floats) -> Ints:
    """Order rows so that each lies farthest from the span of those before it."""
    order: Ints = qr(rows.T, mode="r", pivoting=True)[1]
    return order
