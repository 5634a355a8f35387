"""Time and peak memory on large data. Each case runs in a process of its own."""

import tempfile
import time
from functools import partial
from pathlib import Path

import synthetic
from measuring import Row, in_new_process, median_seconds, peak_gigabytes, seconds

import recboot_gui as rb
from recboot_gui.data.ratings import Ratings
from recboot_gui.project.project import Project
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model

NETFLIX = (480_000, 17_770, 100_000_000)
MOVIELENS_32M = (200_000, 85_000, 32_000_000)


def run(ratings: Ratings) -> list[Row]:
    shape = (ratings.n_users, ratings.n_items, ratings.n_ratings)
    rows = []
    for preset in ("default", "paper"):
        rows += in_new_process(_many_trees, ratings, preset)
        rows += in_new_process(_ten_times_the_users, shape, preset)
        rows += in_new_process(_wide_catalogue, preset)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "netflix-shape.csv"
        in_new_process(_write, NETFLIX, path)
        return rows + in_new_process(_netflix, path)


def _many_trees(ratings: Ratings, preset: str) -> list[Row]:
    took, peak = seconds(partial(rb.train, ratings, preset, trees=200)), peak_gigabytes()
    return [(f"200 `{preset}` trees", f"{peak:.2f} GB, {took:.0f} s", "under 2 GB", peak < 2)]


def _ten_times_the_users(shape: tuple[int, int, int], preset: str) -> list[Row]:
    users, items, ratings = shape
    both = [synthetic.generate(k * users, items, k * ratings) for k in (1, 10)]
    works = [partial(rb.train, each, preset, holdout=0) for each in both]
    (small, large), peak = median_seconds(*works, rounds=3), peak_gigabytes()
    return [
        (
            f"Ten times ml-1m's users (synthetic), `{preset}`",
            f"{large / small:.1f}× the time ({large:.1f} s), {peak:.2f} GB",
            "at most 12×, under 2 GB",
            large / small <= 12 and peak < 2,
        )
    ]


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


def _write(shape: tuple[int, int, int], path: Path) -> None:
    synthetic.write_csv(synthetic.generate(*shape), path)


def _netflix(path: Path) -> list[Row]:
    began = time.perf_counter()
    project = Project.of(rb.read_ratings(path))
    reading = time.perf_counter() - began
    project = project.with_model(train_model(project.data, settings_for()))
    both, peak = time.perf_counter() - began, peak_gigabytes()
    return [
        (
            "Netflix shape (synthetic): read a CSV, train `default`",
            f"{reading:.0f} s + {both - reading:.0f} s, {peak:.1f} GB",
            "under 10 minutes and 8 GB",
            both < 600 and peak < 8,
        ),
        *_in_the_window(project),
    ]


def _in_the_window(project: Project) -> list[Row]:
    """The window's time targets are for ml-1m. Here it has to work, within the memory."""
    import kiosk  # Qt would count toward the other cases' memory.
    import tree_tab

    with tree_tab.showing(project) as tab:
        timings = tree_tab.inspecting(tab)
    with kiosk.showing(project, 1920, 1080) as stage:
        timings += kiosk.answering(stage)[:1]
    peak = peak_gigabytes()
    return [
        *((f"Netflix shape: {what}", measured, "none", True) for what, measured, *_ in timings),
        ("Netflix shape: with Tree tab and kiosk", f"{peak:.1f} GB", "under 8 GB", peak < 8),
    ]
