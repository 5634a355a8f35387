"""How long the default comparison takes, training included."""

import time

from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sample import load_sample
from recboot_gui.evaluation.comparing import compare
from recboot_gui.project import Project


def run(ratings: Ratings) -> list[tuple[str, str, str, bool]]:
    sample = load_sample()
    compare(Project.of(sample))  # Compiling is not what is measured.
    rows = []
    for name, data, target in (("the sample", sample, 15), ("ml-1m", ratings, 60)):
        began = time.perf_counter()
        compare(Project.of(data))
        seconds = time.perf_counter() - began
        what = f"Default comparison on {name}"
        rows.append((what, f"{seconds:.1f} s", f"under {target} s", seconds < target))
    return rows
