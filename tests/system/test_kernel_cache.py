"""Updates to a small copy of the package, with a new process for each launch."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import recboot_gui

SOURCES = {
    "__init__.py": "",
    "window.py": "TITLE = 'old'\n",
    "toy/__init__.py": "",
    "toy/constants.py": "FACTOR = 2\n",
    "toy/callee.py": """
from recboot_gui.system.parallel import inlined
from recboot_gui.toy import (
    constants,
)

@inlined
def scaled(x):
    return constants.FACTOR * x
""",
    "toy/caller.py": """
from recboot_gui.system.parallel import kernel
from recboot_gui.toy.callee import scaled

@kernel
def first(x):
    return scaled(x)

@kernel
def second(x):
    return first(x) + 1
""",
}
LAUNCH = """
import recboot_gui.window
from recboot_gui.toy.caller import second
print(second(10), "loaded" if second.stats.cache_hits else "compiled")
"""


@pytest.fixture
def package(tmp_path):
    package = tmp_path / "recboot_gui"
    for name in ("core", "system"):
        source = Path(recboot_gui.__file__).with_name(name)
        shutil.copytree(source, package / name, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "toy").mkdir()
    for name, text in SOURCES.items():
        (package / name).write_text(text)
    return package


def launch(package):
    variables = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    command = [sys.executable, "-B", "-c", LAUNCH]
    return subprocess.check_output(command, cwd=package.parent, env=variables, text=True).strip()


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def test_a_kernel_is_compiled_again_exactly_when_its_code_may_have_changed(package):
    assert launch(package) == "21 compiled"
    edit(package / "window.py", "old", "new")
    assert launch(package) == "21 loaded"
    edit(package / "toy/constants.py", "2", "3")
    assert launch(package) == "31 compiled"
    edit(package / "toy/callee.py", "* x", "+ x")
    assert launch(package) == "14 compiled"
    edit(package / "core/version.py", '= "', '= "1')
    assert launch(package) == "14 compiled"


def test_an_update_removes_the_old_kernels_of_its_module_only(package):
    launch(package)
    folder = package / "toy/__pycache__"
    (neighbour := folder / "caller_two.kernel-1.py311.nbi").touch()
    before = set(folder.iterdir())
    edit(package / "toy/caller.py", "@kernel", "\n@kernel")
    launch(package)
    after = set(folder.iterdir())
    assert len(after) == len(before) == 5 and after & before == {neighbour}


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache with XDG_CACHE_HOME")
def test_a_read_only_install_caches_in_the_users_folder_or_not_at_all(package, user_home):
    (package / "toy/__pycache__").touch()  # A file in the way stops an administrator too.
    assert [launch(package), launch(package)] == ["21 compiled", "21 loaded"]
    edit(package / "toy/constants.py", "2", "3")
    assert launch(package) == "31 compiled"
    assert len(list(user_home.rglob("*.nbc"))) == 2
    shutil.rmtree(user_home / "cache")
    (user_home / "cache").touch()
    assert launch(package) == "31 compiled"
