"""Reading ratings and a shop's log in this checkout and in the last release, in turns.

Run as a script, this is the process that times one reading.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from statistics import median

ROUNDS = 21, 5  # A short reading varies more.


def run(ml_1m: Path) -> Iterator[tuple[str, str, str, bool]]:
    import logs
    from beside_release import CHECKOUT, release
    from measuring import in_new_process

    with release() as released, tempfile.TemporaryDirectory() as shop:
        in_new_process(logs.write_shop, Path(shop), logs.EVENTS)
        log = f"a log of {logs.EVENTS:,} events (synthetic)"
        paths = {"MovieLens 1M": ml_1m, log: Path(shop, "events.csv")}
        for (what, path), count in zip(paths.items(), ROUNDS, strict=True):
            rounds = [[_timed_in(own, path) for own in (CHECKOUT, released)] for _ in range(count)]
            ours, theirs = map(median, zip(*rounds, strict=True))
            measured = f"{ours / theirs:.2f} ({ours:.2f} s against {theirs:.2f} s)"
            yield f"Reading {what}, as a share of the release's time", measured, "1", ours <= theirs


def _timed_in(source: Path, path: Path) -> float:
    environment = os.environ | {"PYTHONPATH": str(source)}
    command = [sys.executable, "-Wignore", __file__, str(path)]
    return float(
        subprocess.run(command, stdout=subprocess.PIPE, check=True, env=environment).stdout
    )


def _time(path: str) -> float:
    import recboot_gui as rb

    import_module("recboot_gui.data.reading.importing")  # Loading pandas is no part of reading.
    assert Path(rb.__file__).is_relative_to(os.environ["PYTHONPATH"])
    read, began = rb.read_ratings, time.perf_counter()
    read(path)
    return time.perf_counter() - began


if __name__ == "__main__":
    print(_time(sys.argv[1]))
