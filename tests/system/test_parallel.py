"""The worker pool: order, nesting, failure and what it leaves behind."""

import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Barrier, Event, current_thread
from types import SimpleNamespace

import numba
import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from recboot_gui.core.progress import Monitor
from recboot_gui.system.parallel import start_workers


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_nested_work_comes_back_in_order(threads):
    with start_workers(threads) as workers:
        table = workers.map(lambda a: workers.map(lambda b: (a, b), range(7)), range(9))
    assert table == [[(a, b) for b in range(7)] for a in range(9)]


@pytest.mark.parametrize("failing", [0, 1])
def test_tasks_run_side_by_side_and_a_failure_in_either_reaches_the_caller(failing):
    both_running = Barrier(2, timeout=30)

    def work(task):
        both_running.wait()
        return 1 / (task - failing)

    with start_workers(2) as workers, pytest.raises(ZeroDivisionError):
        workers.map(work, [0, 1])


def test_finished_work_is_freed_while_the_pool_is_busy():
    release = Event()
    with start_workers(2) as workers:
        workers.pool.submit(release.wait, 30)
        table = np.eye(3)
        rows = workers.map(table.take, [[0], [1]])
        watched = [weakref.ref(array) for array in (table, *rows)]
        del table, rows
        freed = [each() is None for each in watched]
        release.set()
    assert freed == [True, True, True]


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


@pytest.fixture
def two_blas_threads():
    """The main thread sets a limit of its own, as a user's script may."""
    with start_workers(1):  # Loads every BLAS.
        pass
    if not blas_threads():
        pytest.skip("Apple's BLAS has no limit to set")
    with threadpool_limits(2, "blas"):
        yield


@pytest.mark.parametrize("first_on_main_thread", [True, False])
def test_blas_stays_serial_until_the_last_of_overlapping_jobs_ends(
    two_blas_threads, first_on_main_thread
):
    with ThreadPoolExecutor(1) as other, ExitStack() as first, ExitStack() as second:
        threads = [lambda call: call(), lambda call: other.submit(call).result()]
        on_first, on_second = threads if first_on_main_thread else reversed(threads)
        on_first(lambda: first.enter_context(start_workers(1)))
        assert blas_threads() == {1}
        on_second(lambda: second.enter_context(start_workers(1)))
        on_first(first.close)
        assert blas_threads() == {1}
        on_second(second.close)
        assert blas_threads() == {2}
        with threadpool_limits(1, "blas"):  # The script is obeyed again.
            assert blas_threads() == {1}


def test_a_blas_with_a_limit_per_thread_is_limited_on_every_thread_of_a_job(monkeypatch):
    limited, both_running = set(), Barrier(2, timeout=30)

    def limit(**_):
        limited.add(current_thread())
        return SimpleNamespace(restore_original_limits=limited.clear)

    def work(_):
        both_running.wait()
        return current_thread() in limited

    def job():
        with start_workers(2) as workers:
            return workers.map(work, range(2))

    monkeypatch.setattr("recboot_gui.system.blas._libraries", lambda: SimpleNamespace(limit=limit))
    with start_workers(1), ThreadPoolExecutor(1) as other:
        assert other.submit(job).result() == [True, True]


def test_nested_work_uses_no_more_threads_than_allowed_and_leaves_none():
    used = set()

    def work(_):
        used.add(current_thread())
        time.sleep(0.002)

    with start_workers(3) as workers:
        workers.map(lambda _: workers.map(work, range(6)), range(6))
    assert 1 < len(used) <= 3
    assert [each for each in used if each.is_alive()] == [current_thread()]


def test_compiling_is_announced_and_then_the_stage_comes_back():
    stages = []
    monitor = Monitor(lambda stage, _: stages.append(stage))
    with start_workers(1, monitor):
        monitor.report("Growing")
        numba.njit(lambda: 1)()
    assert stages[1].startswith("Compiling") and stages[-1] == "Growing"


def test_a_long_first_task_gets_help_from_the_thread_that_did_a_short_one():
    both_running = Barrier(2, timeout=10)

    def long():
        return sorted(workers.map(lambda _: both_running.wait(), range(2)))

    with start_workers(2) as workers:
        assert workers.map(lambda task: task(), [long, list]) == [[0, 1], []]
