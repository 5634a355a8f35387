"""Reading and training on all of MovieLens 1M."""

from functools import partial
from pathlib import Path

from measuring import Row, median_seconds

import recboot_gui as rb

LEAST_SPEED_UP = 1.7


def run(path: Path) -> list[Row]:
    (reading,) = median_seconds(partial(rb.read_ratings, path))
    rows = [("Read ml-1m", f"{reading:.2f} s", "under 1 s", reading < 1)]
    train = partial(rb.train, rb.read_ratings(path), holdout=0)
    for preset, trees, limit in (("paper", 1, None), ("default", 1, 4), ("default", 5, 8)):
        one, two = median_seconds(*(partial(train, preset, trees=trees, threads=k) for k in (1, 2)))
        what = f"Train `{preset}`, {trees} tree{'s' * (trees > 1)}"
        if limit:
            rows.append((what, f"{two:.2f} s", f"under {limit} s", two < limit))
        ratio = f"{one / two:.2f}× ({two:.2f} s against {one:.2f} s)"
        target = f"{LEAST_SPEED_UP}× or more"
        rows.append(
            (f"{what}: two threads against one", ratio, target, one / two >= LEAST_SPEED_UP)
        )
    return rows
