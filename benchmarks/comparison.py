"""How long the default comparison takes, training included."""

from functools import partial

from measuring import Row, seconds

from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sample import load_sample
from recboot_gui.evaluation.comparing import compare
from recboot_gui.project.project import Project


def run(ratings: Ratings) -> list[Row]:
    sample = load_sample()
    compare(Project.of(sample))  # Compiling is not what is measured.
    rows = []
    for name, data, target in (("the sample", sample, 15), ("ml-1m", ratings, 60)):
        taken = seconds(partial(compare, Project.of(data)))
        what = f"Default comparison on {name}"
        rows.append((what, f"{taken:.1f} s", f"under {target} s", taken < target))
    return rows
