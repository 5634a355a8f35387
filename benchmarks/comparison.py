"""How long the default comparison takes, how much memory, and how soon it heeds Cancel."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from threading import Timer

import numpy as np
from measuring import Row, peak_gigabytes, seconds

from recboot_gui.core.progress import Cancelled, Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.sample import load_sample
from recboot_gui.evaluation.comparing import compare
from recboot_gui.evaluation.ladder import ladder_verdict
from recboot_gui.evaluation.options import QUICK
from recboot_gui.project.project import Project
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model


def run(ratings: Ratings) -> list[Row]:
    first_verdict = _first_verdict()
    project = Project.of(ratings)
    model = train_model(project.data, settings_for())
    project, reports = project.with_model(model), list[float]()
    monitor = Monitor(lambda *_: reports.append(time.perf_counter()))
    taken = seconds(partial(compare, project, None, QUICK, monitor))
    whole, silence = taken + model.training_seconds, np.diff(sorted(reports)).max()
    memory, stopping = peak_gigabytes(), _cancelled_after(project, taken / 4)
    return [
        *first_verdict,
        ("Default comparison of a trained model", f"{taken:.1f} s", "under 30 s", taken < 30),
        ("The same, with its training", f"{whole:.1f} s", "under 30 s", whole < 30),
        ("Its peak memory", f"{memory:.2f} GB", "under 2 GB", memory < 2),
        ("Its longest wait for progress", f"{silence:.1f} s", "under 2 s", silence < 2),
        ("From Cancel to its end", f"{stopping:.2f} s", "under 1 s", stopping < 1),
    ]


def _first_verdict() -> list[Row]:
    """Time the one click after a fresh start, by when the window has trained on the sample."""
    sample = Project.of(load_sample())
    sample = sample.with_model(train_model(sample.data, settings_for()))
    compare(sample, None, replace(QUICK, cross_validate=False))  # Compiling is not measured.
    began = time.perf_counter()
    comparison = compare(sample, None, QUICK)
    won = ladder_verdict(comparison, comparison.planned).sign > 0
    taken = time.perf_counter() - began
    return [
        ("A verdict on the sample", f"{taken:.1f} s", "at most 15 s", taken <= 15),
        ("The whole visit beats the best fixed list", "yes" if won else "no", "yes", won),
    ]


def _cancelled_after(project: Project, delay: float) -> float:
    monitor, began = Monitor(), time.perf_counter()
    Timer(delay, monitor.cancelled.set).start()
    with suppress(Cancelled):
        compare(project, None, QUICK, monitor)
    return time.perf_counter() - began - delay
