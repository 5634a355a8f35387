"""A Tree tab on the open project, and a driver for it."""

import pytest
from tree_user import shown

from recboot_gui.selftest.driver import Driver


@pytest.fixture
def tab(qtbot, workspace):
    return shown(qtbot, workspace)


@pytest.fixture
def driver(tab, jobs):
    driver = Driver(tab, jobs)
    jobs.failed.connect(lambda title, error: driver.errors.append(f"{title}: {error!r}"))
    driver.wait_idle()
    return driver
