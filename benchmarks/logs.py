"""A shop's log of events, from the file to the kiosk's opening screen."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import synthetic
from measuring import Row, in_new_process, peak_gigabytes

import recboot_gui as rb
from recboot_gui.data.ratings import Ratings
from recboot_gui.project.project import Project

USERS, ITEMS, EVENTS = 250_000, 100_000, 10_000_000
SECONDS, GIGABYTES, GROWTH = 120, 4, 12
_FUNNEL = {"view": 0.85, "cart": 0.1, "purchase": 0.05}  # Shares of the events.


def run(_: Ratings, events: int = EVENTS) -> list[Row]:
    """Each size has a process of its own. A first, tiny run fills the cache of compiled code."""
    found = []
    for size in (20_000, events // 10, events):
        with tempfile.TemporaryDirectory() as folder:
            in_new_process(write_shop, Path(folder), size)
            found.append(in_new_process(_to_the_kiosk, Path(folder)))
    tenth, (reading, total, peak) = found[1][1], found[2]
    what = f"A log of {events:,} events over {ITEMS:,} items (synthetic)"
    return [
        (
            f"{what}: from file to kiosk",
            f"{total:.0f} s, of which {reading:.0f} s reading; {peak:.1f} GB",
            f"under {SECONDS} s and {GIGABYTES} GB",
            total < SECONDS and peak < GIGABYTES,
        ),
        (
            f"{what}: against a tenth of the users",
            f"{total / tenth:.1f}× the time ({tenth:.0f} s)",
            f"at most {GROWTH}×",
            total / tenth <= GROWTH,
        ),
    ]


def write_shop(folder: Path, events: int) -> None:
    """Write the events in order of time. Each cart and purchase repeats a pair that was viewed."""
    rng, views = np.random.default_rng(0), round(_FUNNEL["view"] * events)
    pairs = synthetic.generate(USERS * events // EVENTS, ITEMS, views)
    rows = np.concatenate([np.arange(views), rng.integers(views, size=events - views)])
    kinds = np.searchsorted(np.cumsum(list(_FUNNEL.values()))[:-1] * events, np.arange(events))
    order, catalogue = rng.permutation(events), pairs.catalogue
    log = {
        "user": np.arange(pairs.n_users).repeat(pairs.user_counts)[rows[order]],
        "item": pa.array(catalogue.ids).take(pairs.items[rows[order]]),
        "event": pa.array(list(_FUNNEL)).take(kinds[order]),
        "timestamp": 1_700_000_000 + np.arange(events),
    }
    products = {
        "item": catalogue.ids,
        "title": catalogue.titles,
        "category": [own[0] for own in catalogue.genres],
    }
    for name, table in (("events.csv", log), ("products.csv", products)):
        pyarrow.csv.write_csv(pa.table(table), folder / name)


def _to_the_kiosk(folder: Path) -> tuple[float, float, float]:
    """Return the seconds until it is read and until the kiosk is ready, and the peak memory."""
    began = time.perf_counter()
    import kiosk

    project = Project.of(rb.read_ratings(folder / "events.csv"))
    reading = time.perf_counter() - began
    project = project.with_model(rb.train(project.ratings))
    with kiosk.showing(project, 1920, 1080):
        return reading, time.perf_counter() - began, peak_gigabytes()
