"""Timing the public API in a new process, on this checkout or on an earlier commit.

Run as a script, this is that process.
"""

import io
import json
import os
import subprocess
import sys
import tarfile
import time
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from measuring import median_seconds, peak_gigabytes, seconds

CHECKOUT = Path(__file__).resolve().parent.parent

Training = tuple[Path, dict[str, Any]]  # A file of ratings, and arguments of `train`.


class Timing(NamedTuple):
    reading: float  # Of the last file.
    trainings: list[float]
    gigabytes: float


def unpack(commit: str, folder: Path) -> Path:
    command = ["git", "-C", str(CHECKOUT), "archive", commit]
    packed = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(folder, filter="data")
    return folder


def timed(source: Path, warm_up: Path, trainings: list[Training], rounds: int) -> Timing:
    """With 0 rounds each training runs once, and only the `warm_up` file compiles the kernels."""
    request = json.dumps([warm_up, trainings, rounds], default=str)
    environment = os.environ | {"PYTHONPATH": str(source)}
    command = [sys.executable, "-Wignore", __file__, request]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True, env=environment)
    return Timing(*json.loads(done.stdout))


def _run(warm_up: str, trainings: list[tuple[str, dict[str, Any]]], rounds: int) -> Timing:
    import recboot_gui as rb

    assert Path(rb.__file__).is_relative_to(os.environ["PYTHONPATH"])
    rb.train(rb.read_ratings(warm_up), **trainings[0][1])
    ratings = {}
    for path in dict(trainings):
        began = time.perf_counter()
        ratings[path] = rb.read_ratings(path)
    reading = time.perf_counter() - began
    works = [partial(rb.train, ratings[path], **options) for path, options in trainings]
    times = median_seconds(*works, rounds=rounds) if rounds else list(map(seconds, works))
    return Timing(reading, times, peak_gigabytes())


if __name__ == "__main__":
    print(json.dumps(_run(*json.loads(sys.argv[1]))))
