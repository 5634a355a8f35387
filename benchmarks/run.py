"""Measure RecBoot against its speed and memory targets, and print a Markdown table.

The memory figures need Linux. The exit status is 1 if a target is missed.
"""

import argparse
import importlib
import os
from itertools import chain
from pathlib import Path

from measuring import Row, in_new_process, report

import recboot_gui as rb

SUITES = (
    "training",
    "pages",
    "comparison",
    "beside_release",
    "reading",
    "intervals",
    "tree_tab",
    "kiosk",
    "window",
    "web",
    "stage",
    "soak",
    "scale",
    "logs",
)


def run_suite(name: str, path: Path) -> list[Row]:
    suite = importlib.import_module(name)
    if name in ("training", "beside_release", "reading"):  # They read the data in other processes.
        return list(suite.run(path))
    return suite.run(rb.read_ratings(path))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ml_1m", type=Path, help="MovieLens 1M, as a zip or a folder")
    parser.add_argument("--only", nargs="+", choices=SUITES, default=SUITES)
    given = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    suites = (in_new_process(run_suite, name, given.ml_1m) for name in given.only)
    return report(chain.from_iterable(suites))


if __name__ == "__main__":
    raise SystemExit(main())
