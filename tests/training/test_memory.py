import tracemalloc
from types import SimpleNamespace

import psutil
import pytest
from factories import fan_ratings

import recboot_gui as rb
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.training.registry import method_of, settings_for
from recboot_gui.training.train import regrown, train_model


@pytest.fixture
def leave_free(monkeypatch):
    def leave(size):
        computer = SimpleNamespace(total=2**40, available=size)
        monkeypatch.setattr(psutil, "virtual_memory", lambda: computer)

    return leave


def test_a_refusal_comes_before_any_work_and_names_what_would_help(project, leave_free):
    settings, stages = settings_for("latent", patterns=256), []
    leave_free(method_of(settings).memory(project.data.training, settings) - 1)
    with pytest.raises(DataError, match=r"patterns back toward 32, .*use the paper method") as told:
        train_model(project.data, settings, monitor=Monitor(lambda stage, _: stages.append(stage)))
    assert stages == ["Preparing"] and "factors" not in str(told.value)
    assert train_model(project.data, settings_for("latent", depth=1)).trees


def test_a_training_that_fits_the_computer_but_not_its_container_is_refused(
    project, leave_free, monkeypatch, tmp_path
):
    files = {"cgroup": "0::/\n", "memory.max": "2000\n", "memory.current": "1000\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr("recboot_gui.system.memory._MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr("recboot_gui.system.memory._CGROUPS", tmp_path)
    leave_free(2**40)
    with pytest.raises(DataError, match=r"0\.0 GB is free"):
        train_model(project.data, settings_for("latent"))


def test_regrowing_counts_the_trees_and_not_the_fit(project, leave_free):
    leave_free(1000)
    assert regrown(project.models[2], project.data, depth=2).settings.depth == 2
    with pytest.raises(DataError, match="trees back toward 1"):
        regrown(project.models[0], project.data, trees=200)


@pytest.mark.parametrize("preset", ["latent", "paper"])
def test_the_estimate_is_not_above_the_real_peak_nor_far_below(ratings, preset):
    large, settings = fan_ratings(users=1500, items=1500), settings_for(preset)
    rb.train(ratings, preset, holdout=0)  # Compiling takes memory too.
    tracemalloc.start()
    rb.train(large, preset, holdout=0, threads=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak / 4 < method_of(settings).memory(large, settings) < 1.2 * peak
