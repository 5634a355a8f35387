"""A themed application for every window test, which fails if it leaves a thread running."""

import threading

import pytest
from PySide6.QtCore import QSettings

from recboot_gui.ui import dialogs, theme
from recboot_gui.ui.garbage import collect_on_gui_thread
from recboot_gui.ui.jobs import Jobs
from recboot_gui.ui.workspace import Workspace


@pytest.fixture(autouse=True)
def _themed_app(qapp, user_home):
    # Qt reads XDG_CONFIG_HOME only once.
    folder = str(user_home / "config")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    collect_on_gui_thread()
    theme.install(qapp)
    theme.set_mode(theme.Mode.LIGHT)
    before = set(threading.enumerate())
    yield
    started = [each for each in set(threading.enumerate()) - before if not each.daemon]
    for thread in started:
        thread.join(1)
    assert not [thread.name for thread in started if thread.is_alive()], "threads left running"


@pytest.fixture
def jobs(_themed_app):
    """Background work. Wait for it with `qtbot.waitUntil(lambda: not jobs.busy())`."""
    jobs = Jobs()
    yield jobs
    jobs.shutdown()


@pytest.fixture
def shown_errors(monkeypatch):
    """The messages that `dialogs.show_error` would have shown."""
    messages = []

    def record(parent, title, message, details=""):
        messages.append(message)

    monkeypatch.setattr(dialogs, "show_error", record)
    return messages


@pytest.fixture
def workspace(jobs, project):
    workspace = Workspace(jobs)
    workspace.open_project(project)
    return workspace
