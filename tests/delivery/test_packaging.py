"""The wheel, the sdist and the parts of the standalone app that need no full build."""

import os
import runpy
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from types import SimpleNamespace

import llvmlite
import PySide6
import pytest
from PySide6.QtGui import QImage

ROOT = Path(__file__).resolve().parents[2]

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about the Linux app")


@pytest.fixture(autouse=True)
def _scripts_import_one_another(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")


def script(name):
    return SimpleNamespace(**runpy.run_path(str(ROOT / "packaging" / name)))


def run(*command, cwd=None, **variables):
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | variables, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def contents(folder):
    files = (each for each in folder.rglob("*") if each.is_file())
    return {each.relative_to(folder): each.read_bytes() for each in files}


def test_a_wheel_made_from_the_sdist_finds_every_resource_and_imports_no_qt(tmp_path):
    build = (sys.executable, "-m", "hatchling", "build", "-d", tmp_path, "-t")
    run(*build, "sdist", cwd=ROOT)
    shutil.unpack_archive(next(tmp_path.glob("*.tar.gz")), tmp_path / "source")
    run(*build, "wheel", cwd=next((tmp_path / "source").iterdir()))
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    code = (
        "import sys; sys.modules['PySide6'] = None;"
        "import recboot_gui.cli, recboot_gui.system.paths as paths; print(paths.RESOURCES)"
    )
    found = Path(run(sys.executable, "-c", code, cwd=site).strip())
    assert found.is_relative_to(site)
    assert contents(found) == contents(ROOT / "resources")
    sources = contents(ROOT / "recboot_gui")
    assert {name for name in sources if "__pycache__" not in name.parts} <= {
        *contents(found.parent)
    }
    assert next(site.glob("*.dist-info/licenses/LICENSE")).read_text().startswith("MIT")


def test_no_module_needs_what_the_app_leaves_out():
    unused = script("trimming.py").UNUSED_MODULES
    code = f"""
import importlib, pkgutil, sys
sys.modules.update(dict.fromkeys({unused}))
import recboot_gui, networkx, openpyxl, pooch, pyarrow.parquet
for module in pkgutil.walk_packages(recboot_gui.__path__, "recboot_gui."):
    if not module.name.endswith("__main__"):
        print(importlib.import_module(module.name).__name__)
"""
    assert "recboot_gui.ui.shell.window" in run(sys.executable, "-c", code, cwd=ROOT)
    # The rest are imports inside functions.
    sources = "".join(each.read_text("utf-8") for each in (ROOT / "recboot_gui").rglob("*.py"))
    spellings = ("import {0}.{1}", "from {0}.{1}", "from {0} import {1}")
    names = [name.rsplit(".", 1) for name in unused if "." in name]
    assert not [name for name in names for each in spellings if each.format(*name) in sources]


@linux_only
def test_the_app_compiles_a_kernel_once_wherever_it_is_and_again_when_rebuilt(tmp_path, user_home):
    # As in the app, the source's name is relative and no such file exists.
    code = """
import runpy, sys, recboot_gui.cli
recboot_gui.cli.main = lambda: 0
sys.exit = lambda status: None
runpy.run_path(sys.argv[1])
from recboot_gui.system.parallel import kernel
sys.frozen, sys.executable = True, "recboot"
exec(compile("@kernel\\ndef double(x): return 2 * x", "absent/kernels.py", "exec"))
print(double(21), "loaded" if double.stats.cache_hits else "compiled")
"""

    def launch(folder):
        return run(sys.executable, "-c", code, ROOT / "packaging/launch.py", cwd=folder).strip()

    (first := tmp_path / "first").mkdir()
    (first / "recboot").write_text("one build")
    assert launch(first) == "42 compiled"
    moved = first.rename(tmp_path / "moved")
    assert launch(moved) == "42 loaded"
    (moved / "recboot").write_text("another build")
    assert launch(moved) == "42 compiled"
    assert len(list((user_home / "cache/kernels").rglob("*.nbc"))) == 1


@pytest.mark.skipif(not shutil.which("strip"), reason="needs binutils")
@linux_only
def test_kernels_compile_with_the_packed_compiler(tmp_path):
    library = Path(llvmlite.__file__).parent / "binding" / "libllvmlite.so"
    vendored = ("numpy.libs/libblas.so", "never opened", "BINARY")
    entries = [vendored, ("llvmlite/binding/libllvmlite.so", str(library), "BINARY")]
    kept, (name, packed, _) = script("shrinking.py").shrink(entries, tmp_path, level=1)
    assert kept == vendored and Path(packed).stat().st_size < library.stat().st_size / 2
    Path(packed).rename(tmp_path / name)
    code = """
import runpy, sys, recboot_gui.cli
recboot_gui.cli.main = lambda: 0
sys.exit = lambda status: None
launched = runpy.run_path(sys.argv[1])
import numba
print(numba.njit(lambda x: 2 * x)(21), open("/proc/self/maps").read())
"""
    shown = run(sys.executable, "-c", code, shutil.copy(ROOT / "packaging/launch.py", tmp_path))
    assert shown.startswith("42 ") and "memfd:libllvmlite" in shown and str(library) not in shown


@pytest.mark.skipif(not shutil.which("strip"), reason="needs binutils")
@linux_only
def test_qt_still_sorts_by_language_with_the_trimmed_icu_data(tmp_path):
    library = next(Path(PySide6.__file__).parent.glob("Qt/lib/libicudata.so.*"))
    ((_, copy, _),) = script("shrinking.py").shrink([(library.name, library, "BINARY")], tmp_path)
    assert Path(copy).stat().st_size < 0.7 * library.stat().st_size
    code = """
from PySide6.QtCore import QCollator, QLocale
print([QCollator(QLocale(each)).compare("\\xe4", "z") for each in ("de", "sv")])
print(open("/proc/self/maps").read())
"""
    shown = run(sys.executable, "-c", code, LD_PRELOAD=copy)
    assert shown.startswith("[-1, 1]") and str(library.resolve()) not in shown


@pytest.mark.skipif(not shutil.which("dpkg-query"), reason="needs a Debian-like system")
def test_the_app_gets_the_notices_of_python_and_of_libraries_from_the_system(capsys):
    licences = script("licences.py")
    (python,) = licences.python_notice().values()
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in python
    library = next(Path("/usr/lib").glob("*/libxkbcommon.so.0"))
    found = licences.system_notices([("a", library, "BINARY"), ("b", "/opt/own/b.so", "BINARY")])
    assert list(found) == ["libxkbcommon0"] and "Copyright" in found["libxkbcommon0"]
    assert "/opt/own/b.so" in capsys.readouterr().out


def test_only_libraries_that_something_needs_are_kept():
    trimming = script("trimming.py")
    needs = {
        "PySide6/QtGui.so": ["libQt6Gui.so.6"],
        "PySide6/Qt/lib/libQt6Gui.so.6": ["libfontconfig.so.1", "libxkbcommon.so.0"],
        "PySide6/Qt/plugins/platforms/libqxcb.so": ["libxcb-cursor.so.0"],
        "pyarrow/lib.cpython-311-x86_64-linux-gnu.so": [],
        "libxcb-cursor.so.0": [],
        "libxkbcommon.so.0": [],
    }
    wanted = set(needs)
    needs |= {
        "PySide6/Qt/plugins/platformthemes/libqgtk3.so": ["libgtk-3.so.0"],
        "PySide6/Qt/lib/libQt6Quick.so.6": [],
        "libgtk-3.so.0": [],
        "libfontconfig.so.1": ["libbrotli.so.1"],
        "libbrotli.so.1": [],
    }
    trimming.linked.__globals__["_needs"] = needs.get
    collected = [(each, each, "EXTENSION" if "QtGui" in each else "BINARY") for each in needs]
    kept = trimming.linked(trimming.used(collected))
    assert {path for path, _, _ in kept} == wanted
    links = [
        (f"libQt6{x}.so.6", f"PySide6/Qt/lib/libQt6{x}.so.6", "SYMLINK") for x in ("Gui", "Quick")
    ]
    assert trimming.without_broken_links(links, kept) == links[:1]


@pytest.mark.parametrize(
    ("system", "start"), [("linux", b"\x89PNG"), ("win32", b"\0\0\1\0"), ("darwin", b"icns")]
)
def test_each_system_gets_the_icon_in_its_format(qapp, tmp_path, system, start):
    path = script("build_app.py").draw_icon(tmp_path, system)
    image = QImage(str(path))
    assert path.read_bytes().startswith(start) and image.width() >= 256
    assert image.pixelColor(0, 0).alpha() == 0
    assert image.pixelColor(image.rect().center()).name() == "#ffffff"


@pytest.fixture
def app(qapp, tmp_path):
    """An app's folder, with an awkward name, and a script in place of the program."""
    build, folder = script("build_app.py"), tmp_path / 'my "$apps"' / "RecBoot"
    build.add_desktop_files(folder, build.draw_icon(tmp_path, "linux"))
    (folder / "recboot").touch(0o700)
    return folder


@linux_only
def test_anyone_can_use_what_the_archive_holds(app):
    with tarfile.open(script("build_app.py").pack(app)) as archive:
        modes = {each.name: each.mode for each in archive}
    assert modes["RecBoot/recboot"] == modes["RecBoot/install.sh"] == 0o755
    assert modes["RecBoot/desktop/recboot.desktop"] == 0o644


@linux_only
def test_the_install_step_follows_a_move_and_can_be_undone(app, user_home):
    run(app / "install.sh", HOME=user_home)
    app = app.rename(app.with_name("Moved"))
    run(app / "install.sh", HOME=user_home)
    entry = (user_home / "data/applications/recboot.desktop").read_text().splitlines()
    [command] = [line for line in entry if line.startswith("Exec=")]
    assert command.endswith(r'/my \\"\\$apps\\"/Moved/recboot" %f')
    assert "*.recboot" in (user_home / "data/mime/packages/recboot.xml").read_text()
    assert (user_home / ".local/bin/recboot").samefile(app / "recboot")
    run(app / "install.sh", "--remove", HOME=user_home)
    assert not list(user_home.rglob("*recboot*"))


@linux_only
def test_the_install_step_leaves_another_recboot_command_alone(app, user_home):
    (other := user_home / ".local/bin/recboot").parent.mkdir(parents=True)
    other.write_text("from pip")
    assert "left alone" in run(app / "install.sh", HOME=user_home)
    run(app / "install.sh", "--remove", HOME=user_home)
    assert other.read_text() == "from pip"


@linux_only
def test_the_install_step_refuses_a_path_that_menus_cannot_start(app, user_home):
    app = app.rename(app.with_name("100%"))
    with pytest.raises(AssertionError, match="has a % in it"):
        run(app / "install.sh", HOME=user_home)
    assert not list(user_home.rglob("*recboot*"))
