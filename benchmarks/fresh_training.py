"""Timing reading and training in a new process, so that its peak memory is theirs alone."""

import time
import warnings
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from measuring import in_new_process, median_seconds, peak_gigabytes, seconds

import recboot_gui as rb

Training = tuple[Path, dict[str, Any]]  # A file of ratings, and arguments of `train`.


class Timing(NamedTuple):
    reading: float  # Of the last file.
    trainings: list[float]
    gigabytes: float


def timed(warm_up: Path, trainings: list[Training], rounds: int) -> Timing:
    """With 0 rounds each training runs once, and only the `warm_up` file compiles the kernels."""
    return in_new_process(_run, warm_up, trainings, rounds)


def _run(warm_up: Path, trainings: list[Training], rounds: int) -> Timing:
    warnings.simplefilter("ignore")
    rb.train(rb.read_ratings(warm_up), **trainings[0][1])
    ratings = {}
    for path in dict(trainings):
        began = time.perf_counter()
        ratings[path] = rb.read_ratings(path)
    reading = time.perf_counter() - began
    works = [partial(rb.train, ratings[path], **options) for path, options in trainings]
    times = median_seconds(*works, rounds=rounds) if rounds else list(map(seconds, works))
    return Timing(reading, times, peak_gigabytes())
