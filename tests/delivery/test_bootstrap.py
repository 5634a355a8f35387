"""The set-up script and the start-up check, on a pretend system where no command really runs."""

import ast
import runpy
import shutil
import subprocess
import sys
import tomllib
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from recboot_gui.system import qt_libraries

ROOT = Path(__file__).resolve().parents[2]
SCRIPT = "packaging/bootstrap.py"
CURSOR = "libxcb-cursor.so.0"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="pretends to be a Linux system")


@pytest.fixture
def system(monkeypatch):
    state = SimpleNamespace(
        absent=set(), programs={"apt-get", "sudo"}, user=0, failing=(), commands=[]
    )

    def load(file):
        if file in state.absent:
            raise OSError(file)

    def call(command, **options):
        line = " ".join(command)
        state.commands.append(line)
        if any(words in line for words in state.failing):
            return 1
        if "apt-get install" in line:
            state.absent.clear()
        if command[1:3] == ["-m", "venv"]:
            Path(command[3], "bin").mkdir(parents=True, exist_ok=True)
            Path(command[3], "bin", "python").touch()
        return 0

    state.ran = lambda words: [line for line in state.commands if words in line]
    monkeypatch.setattr("ctypes.CDLL", load)
    monkeypatch.setattr("os.geteuid", lambda: state.user)
    monkeypatch.setattr(shutil, "which", lambda name: name in state.programs)
    monkeypatch.setattr(subprocess, "call", call)
    for variable in ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY"):
        monkeypatch.delenv(variable, raising=False)
    return state


@pytest.fixture
def bootstrap(system, tmp_path):
    for name in (SCRIPT, "pyproject.toml", "recboot_gui/system/qt_libraries.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    main = runpy.run_path(str(tmp_path / SCRIPT))["main"]
    return lambda *arguments: main(list(arguments))


def test_it_installs_again_only_for_a_new_extra_or_a_changed_project(bootstrap, system, tmp_path):
    for command in ("run", "run", "test", "run", "lint", "test"):
        assert bootstrap(command) == 0
    (tmp_path / "pyproject.toml").write_text("changed")
    bootstrap("run", "kiosk", "demo.recboot")
    targets = [line.split()[-1] for line in system.ran("pip install")]
    assert targets == [".", ".[test]", ".[lint,test]", "."]
    assert system.commands[-1].endswith("-m recboot_gui kiosk demo.recboot")


def test_wheels_are_preferred_to_a_newer_source_release(bootstrap, system):
    bootstrap("run")
    assert "--prefer-binary" in system.ran("pip install")[0]


def test_the_lowest_versions_are_pinned_in_an_environment_of_their_own(bootstrap, system, tmp_path):
    assert bootstrap("lowest", "-x") == 0
    install, tests = system.commands[-2:]
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert all(f" {each.replace('>=', '==')} " in install for each in declared["dependencies"])
    assert tests.startswith(str(tmp_path / "build" / "lowest")) and tests.endswith(" -x")
    system.failing = ["-m pytest"]
    assert bootstrap("lowest") == 1


def test_a_failed_install_is_tried_again(bootstrap, system):
    system.failing = ["pip install"]
    with pytest.raises(SystemExit, match="could not install"):
        bootstrap("run")
    system.failing = []
    assert bootstrap("run") == 0
    assert len(system.ran("pip install")) == 2


def test_one_failing_linter_fails_the_command_and_the_rest_still_run(bootstrap, system):
    system.failing = ["ruff check"]
    assert bootstrap("lint") == 1
    assert system.ran("lint-imports")


def test_the_pages_scripts_are_checked_too(bootstrap, system):
    system.failing = ["npm run check"]
    assert bootstrap("lint") == 1


@pytest.mark.parametrize(("user", "start"), [(0, "env"), (1000, "sudo -n env")])
def test_missing_libraries_are_installed_when_that_is_allowed(bootstrap, system, user, start):
    system.absent, system.user = {CURSOR}, user
    assert bootstrap("run") == 0
    [line] = system.ran("apt-get install")
    assert line.startswith(start) and "libxcb-cursor0" in line and "libegl1" not in line


def test_otherwise_the_command_is_printed(bootstrap, system, capsys):
    system.absent, system.user, system.failing = {CURSOR}, 1000, ["sudo"]
    assert bootstrap("run") == 1
    assert "libxcb-cursor0" in capsys.readouterr().err
    assert system.commands == ["sudo -n true"]
    assert bootstrap("test") == 0


def test_the_app_is_built_in_an_emptied_environment_of_its_own(bootstrap, system, tmp_path):
    system.absent = {CURSOR}
    assert bootstrap("build") == 0
    installs = " ".join(system.ran("apt-get install"))
    assert "libxcb-cursor0" in installs and "binutils" in installs
    venv = tmp_path / "build" / "venv"
    create, install, freeze = system.commands[-3:]
    assert create.endswith(f"-m venv {venv} --clear")
    assert install.startswith(str(venv)) and install.endswith(".[app]")
    assert freeze.startswith(str(venv)) and freeze.endswith("build_app.py")
    system.failing = ["build_app.py"]
    assert bootstrap("build") == 1


def test_an_old_python_is_told_so(bootstrap, monkeypatch):
    ast.parse((ROOT / SCRIPT).read_text(encoding="utf-8"), feature_version=(3, 6))
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"3\.11 .* is 3\.9"):
        patch.setattr(sys, "version_info", (3, 9, 1))
        bootstrap("run")


@pytest.mark.parametrize(
    ("name", "machine", "build", "minor", "advice"),
    [
        ("Darwin", "x86_64", "macosx-10.15-universal2", 14, r"3\.14 on an Intel Mac.*Python 3\.13"),
        ("Darwin", "x86_64", "macosx-10.13-universal2", 13, None),
        ("Darwin", "arm64", "macosx-10.15-universal2", 14, None),
        ("Windows", "ARM64", "win-arm64", 13, r"Windows on Arm.*x64 build of Python 3\.13"),
        ("Windows", "ARM64", "win-amd64", 13, None),
        ("Linux", "x86_64", "linux-x86_64", 14, None),
    ],
)
def test_a_python_without_wheels_is_told_at_once_which_one_works(
    bootstrap, system, monkeypatch, name, machine, build, minor, advice
):
    with monkeypatch.context() as patch:
        patch.setattr("platform.system", lambda: name)
        patch.setattr("platform.machine", lambda: machine)
        patch.setattr("sysconfig.get_platform", lambda: build)
        patch.setattr(sys, "version_info", (3, minor, 0))
        with pytest.raises(SystemExit, match=advice) if advice else nullcontext():
            bootstrap("run")
    assert bool(system.commands) == (advice is None)


@pytest.mark.parametrize(
    ("manager", "ending"),
    [
        ("apt-get", "sudo apt-get install -y --no-install-recommends libxcb-cursor0"),
        ("dnf", "sudo dnf install -y 'libxcb-cursor.so.0()(64bit)'"),
        ("pacman", "sudo pacman -S --needed --noconfirm xcb-util-cursor"),
        ("zypper", "sudo zypper install -y 'libxcb-cursor.so.0()(64bit)'"),
        ("other", "with your package manager."),
    ],
)
def test_a_missing_library_is_named_with_its_command(system, monkeypatch, manager, ending):
    monkeypatch.setenv("DISPLAY", "pretend")
    system.absent, system.programs = {CURSOR}, {manager}
    problem = qt_libraries.startup_problem()
    assert CURSOR in problem and problem.endswith(ending)


def test_offscreen_needs_no_display_and_fewer_libraries(system):
    system.absent = {CURSOR}
    assert "there is no display" in qt_libraries.startup_problem()
    assert qt_libraries.startup_problem(offscreen=True) is None
    system.absent = {"libEGL.so.1"}
    assert "libegl1" in qt_libraries.startup_problem(offscreen=True)


def test_wayland_counts_as_a_display_only_while_its_socket_is_there(system, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    assert "there is no display" in qt_libraries.startup_problem()
    (tmp_path / "wayland-0").touch()
    assert qt_libraries.startup_problem() is None


def test_other_systems_need_no_display_variable(system, monkeypatch):
    monkeypatch.setattr(qt_libraries, "_on_linux", lambda: False)
    assert qt_libraries.startup_problem() is None
