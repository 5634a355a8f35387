"""Tests need no display, repeat exactly, and leave the user's own folders alone."""

import os
import sys
from dataclasses import replace

import pytest
from factories import fan_ratings
from hypothesis import HealthCheck, settings

from recboot_gui.project.project import Project
from recboot_gui.system.folders import HOME_VARIABLE
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # There the offscreen platform finds no fonts by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", os.environ["WINDIR"] + r"\Fonts")

settings.register_profile(
    "quick",
    max_examples=30,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")


def _redirect_user_folders(patch, home):
    patch.setenv(HOME_VARIABLE, str(home))
    for kind in ("CONFIG", "CACHE", "DATA", "STATE"):  # For Qt, numba and the install script.
        patch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))


@pytest.fixture(scope="session", autouse=True)
def _shared_user_folders(tmp_path_factory):
    """Covers fixtures that outlive one test."""
    with pytest.MonkeyPatch.context() as patch:
        _redirect_user_folders(patch, tmp_path_factory.mktemp("home"))
        yield


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    """An empty home for this test's settings, caches and logs."""
    home = tmp_path_factory.mktemp("home")
    _redirect_user_folders(monkeypatch, home)
    return home


@pytest.fixture(scope="session")
def ratings():
    return fan_ratings()


@pytest.fixture(scope="session")
def project(ratings):
    """Models 0 and 1 are `paper` and 2 and 3 `latent`, of one and three trees; 2 is current."""
    project = Project.of(ratings)
    for preset in ("paper", "latent"):
        for trees in (1, 3):
            settings = settings_for(preset=preset, trees=trees, depth=4)
            project = project.with_model(train_model(project.data, settings))
    return replace(project, current=2)
