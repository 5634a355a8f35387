import threading

import numpy as np
import pytest

from recboot_gui.data.chunks import mapped_copy, prefetched


def test_chunks_come_in_order_from_another_thread_and_then_their_error():
    def runs():
        yield from ((k, threading.current_thread()) for k in range(3))
        raise ValueError("the fourth")

    made = []
    with pytest.raises(ValueError, match="the fourth"):
        for run in prefetched(runs()):
            made.append(run)
    assert [k for k, _ in made] == [0, 1, 2]
    assert made[0][1] is not threading.current_thread() and not made[0][1].is_alive()


@pytest.mark.parametrize("length", [0, 100_000])
def test_a_mapped_copy_can_be_written(length):
    run = np.arange(length)
    copy = mapped_copy(run)
    copy += 1
    assert np.array_equal(copy, run + 1)
