"""What the benchmarks share."""

import multiprocessing
import re
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import TypeVar

Result = TypeVar("Result")
Row = tuple[str, str, str, bool]  # What, measured, target, met.


def report(rows: Iterable[Row]) -> int:
    """Print a Markdown table as the rows come, and return 1 if a target is missed."""
    print("| Work | Measured | Target |\n|---|---|---|")
    missed = False
    for what, measured, target, met in rows:
        print(f"| {what} | {measured} | {target}{'' if met else ' (missed)'} |", flush=True)
        missed |= not met
    return int(missed)


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def median_seconds(*works: Callable[[], object], rounds: int = 5) -> list[float]:
    """Take turns, so that a busy spell hits all alike. A first round compiles, and is left out."""
    times = [[seconds(work) for work in works] for _ in range(rounds + 1)]
    return [median(own) for own in zip(*times[1:], strict=True)]


def in_new_process(work: Callable[..., Result], *arguments: object) -> Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def peak_gigabytes() -> float:
    """Of this process, interpreter and libraries included."""
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kibibytes) * 1024 / 1e9
