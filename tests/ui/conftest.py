"""A themed application for every window test, which fails if it leaves a thread running."""

import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings
from window_user import User

from recboot_gui.storage.files import save_project
from recboot_gui.ui import dialogs, theme
from recboot_gui.ui.garbage import collect_on_gui_thread
from recboot_gui.ui.jobs import Jobs
from recboot_gui.ui.workspace import Workspace


@pytest.fixture(autouse=True)
def _themed_app(qapp, user_home):
    # The folder is given to Qt once a process, and each test has its own.
    folder = str(user_home / "config")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    collect_on_gui_thread()
    theme.install(qapp)
    theme.set_mode(theme.Mode.LIGHT)
    before = set(threading.enumerate())
    yield
    theme.set_text_size(100)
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


@pytest.fixture
def new_user(_themed_app, tmp_path):
    """Makes people, each at a main window that is yet to be launched."""
    users = []

    def make():
        users.append(User(tmp_path / "state"))
        return users[-1]

    yield make
    for each in users:
        each.window.close_without_asking()
        each.window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def user(new_user, tmp_path, project):
    """Someone who has opened the project from work.recboot."""
    save_project(project, tmp_path / "work.recboot")
    user = new_user()
    user.launch(tmp_path / "work.recboot")
    return user
