import gc
import subprocess
import sys
import threading
import weakref

import pytest
from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer

from recboot_gui.core.errors import DataError
from recboot_gui.ui.job_status import JobStatus


@pytest.fixture
def gate(jobs):
    """An event for work to block on, so that it ignores Cancel as a compiling job does."""
    gate = threading.Event()
    yield gate
    gate.set()


def finish(qtbot, jobs):
    qtbot.waitUntil(lambda: not jobs.busy())


def test_callbacks_arrive_in_order_on_the_gui_thread(qtbot, jobs):
    received = []

    def work(monitor):
        for level in range(3):
            monitor.publish(level)
        return threading.current_thread() is threading.main_thread()

    def receive(what="end"):
        received.append((what, threading.current_thread() is threading.main_thread()))

    jobs.start("Work", work, receive, on_partial=receive, on_end=receive)
    finish(qtbot, jobs)
    assert received == [(what, True) for what in (0, 1, 2, False, "end")]


def test_a_stuck_job_ends_at_once_when_cancelled_and_delivers_nothing(qtbot, jobs, gate):
    received, returned = [], threading.Event()

    def work(monitor):
        gate.wait()
        monitor.publish("late")
        returned.set()

    job = jobs.start(
        "Work", work, received.append, received.append, on_end=lambda: received.append("end")
    )
    job.cancel()
    job.cancel()
    assert received == ["end"] and not jobs.busy()
    gate.set()
    qtbot.waitUntil(returned.is_set)
    qtbot.wait(40)
    assert received == ["end"]


def test_a_key_replaces_only_its_own_older_job(qtbot, jobs, gate):
    received = []

    def start(name, key, **more):
        jobs.start(name, lambda _: gate.wait() and name, received.append, key=key, **more)

    start("old", "a", on_end=lambda: received.append(f"busy: {jobs.busy('a')}"))
    start("other", "b")
    start("new", "a")
    gate.set()
    finish(qtbot, jobs)
    assert sorted(received) == ["busy: True", "new", "other"]


def test_an_error_goes_to_its_handler_or_else_to_the_signal(qtbot, jobs):
    error, handled, signalled = DataError("No ratings."), [], []

    def work(monitor):
        raise error

    jobs.failed.connect(lambda *failure: signalled.append(failure))
    jobs.start("Handled", work, pytest.fail, on_error=handled.append)
    jobs.start("Opening", work, pytest.fail)
    finish(qtbot, jobs)
    assert handled == [error]
    assert signalled == [("Opening", error)]


def test_jobs_go_on_while_a_callback_holds_a_dialog_open(qtbot, jobs, gate):
    dialog, received = QEventLoop(), []

    def hold(_):
        gate.set()
        QTimer.singleShot(3000, dialog, lambda: dialog.exit(1))
        received.append(dialog.exec())

    jobs.start("First", lambda _: None, hold)
    jobs.start("Second", lambda _: gate.wait(), lambda _: dialog.exit(0))
    qtbot.waitUntil(lambda: bool(received))
    assert received == [0]


def test_shutdown_cancels_and_waits(jobs):
    stopped = []
    jobs.start("Work", lambda monitor: stopped.append(monitor.cancelled.wait(5)), pytest.fail)
    jobs.shutdown()
    assert stopped == [True]


def test_a_cycle_holding_a_qobject_is_collected_on_the_gui_thread(qtbot, jobs):
    collected_on = []

    def work(monitor):
        weakref.finalize(garbage[0], lambda: collected_on.append(threading.current_thread()))
        garbage.clear()
        return [[] for _ in range(100 * gc.get_threshold()[0])]

    gc.collect()
    gc.freeze()
    garbage, kept = [QObject()], []
    garbage[0].itself = garbage[0]
    jobs.start("Allocating", work, kept.append)
    qtbot.waitUntil(lambda: bool(collected_on))
    assert collected_on == [threading.main_thread()]


def test_the_status_bar_shows_progress_and_cancels_but_skips_quiet_jobs(qtbot, jobs, gate):
    status = JobStatus(jobs)
    qtbot.addWidget(status)
    status.show()
    quiet = jobs.start("Inspecting", lambda _: gate.wait(), id, quiet=True)
    assert not status.bar.isVisible()

    job = jobs.start("Training", lambda monitor: monitor.report("Level 2", 0.25) or gate.wait(), id)
    qtbot.waitUntil(lambda: status.stage.text() == "Training: Level 2")
    assert status.bar.value() / status.bar.maximum() == 0.25
    qtbot.mouseClick(status.cancel_button, Qt.MouseButton.LeftButton)
    assert quiet.running and not job.running and not status.bar.isVisible()


FIRST_USE_ON_TWO_THREADS = """
import threading
from PySide6 import QtCore, QtGui
from recboot_gui.ui.jobs import Jobs

app, jobs, together = QtCore.QCoreApplication(), Jobs(), threading.Barrier(2)

def use():
    for enum in ("Qt.PenStyle", "QLocale.Language", "QPainter.RenderHint", "QImage.Format"):
        together.wait()
        owner, name = enum.split(".")
        assert len(getattr(getattr(QtCore, owner, None) or getattr(QtGui, owner), name))

(worker := threading.Thread(target=use, daemon=True)).start()
use()
worker.join()
"""


def test_a_job_and_the_window_may_both_be_first_to_use_an_enum():
    command = [sys.executable, "-c", FIRST_USE_ON_TWO_THREADS]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
