"""Time and peak memory on large data. Each case runs in a process of its own."""

import tempfile
from functools import partial
from pathlib import Path

import synthetic
from measuring import Row, in_new_process, peak_gigabytes, seconds

import recboot_gui as rb
from recboot_gui.data.ratings import Ratings
from recboot_gui.project.project import Project
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model

MOVIELENS_32M = (200_000, 85_000, 32_000_000)


def run(ratings: Ratings) -> list[Row]:
    rows = []
    for preset in ("latent", "paper"):
        rows += in_new_process(_many_trees, ratings, preset)
        rows += in_new_process(_wide_catalogue, preset)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "netflix-shape.csv"
        in_new_process(synthetic.write, path, *synthetic.NETFLIX)
        return rows + in_new_process(_netflix, path)


def _many_trees(ratings: Ratings, preset: str) -> list[Row]:
    took, peak = seconds(partial(rb.train, ratings, preset, trees=200)), peak_gigabytes()
    return [(f"200 `{preset}` trees", f"{peak:.2f} GB, {took:.0f} s", "under 2 GB", peak < 2)]


def _wide_catalogue(preset: str) -> list[Row]:
    took = seconds(partial(rb.train, synthetic.generate(*MOVIELENS_32M), preset))
    peak, table = peak_gigabytes(), MOVIELENS_32M[1] ** 2 / 1e9
    return [
        (
            f"MovieLens 32M shape (synthetic), `{preset}`",
            f"{took:.0f} s, {peak:.2f} GB",
            f"under {table:.1f} GB, a byte per pair of items",
            peak < table,
        )
    ]


def _netflix(path: Path) -> list[Row]:
    project = Project.of(rb.read_ratings(path))
    return _in_the_window(project.with_model(train_model(project.data, settings_for("latent"))))


def _in_the_window(project: Project) -> list[Row]:
    """The window's time targets are for ml-1m. Here it has to work, within the memory."""
    import kiosk  # Qt would count toward the other cases' memory.
    import tree_tab

    with tree_tab.showing(project) as tab:
        timings = tree_tab.inspecting(tab)
    with kiosk.showing(project, 1920, 1080) as view:
        timings += kiosk.answering(view)[:1]
    peak = peak_gigabytes()
    return [
        *((f"Netflix shape: {what}", measured, "none", True) for what, measured, *_ in timings),
        ("Netflix shape: with Tree tab and kiosk", f"{peak:.1f} GB", "under 8 GB", peak < 8),
    ]
