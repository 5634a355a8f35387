"""The worker pool: order, nesting and failure."""

from threading import Barrier

import pytest

from recboot_gui.parallel import start_workers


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
