"""Set RecBoot up in .venv with nothing but Python, and then:

  run [ARGUMENTS]    open the app; the arguments are those of the recboot command
  test [ARGUMENTS]   run the tests; the arguments go to pytest
  lowest [ARGUMENTS] run the tests at the lowest declared versions, in build/lowest
  lint               check style, types and the direction of imports; needs npm too
  build              make the standalone app in dist/, from a new environment of its own

On Linux, missing system libraries are installed if that needs no password.
"""

# Keep to syntax that Python 3.6 can parse, so that an old Python gets as far as the advice.

import hashlib
import importlib.util
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BUILD_VENV = ROOT / "build" / "venv"
LOWEST_VENV = ROOT / "build" / "lowest"
PYTHON_IN_VENV = Path("Scripts/python.exe" if os.name == "nt" else "bin/python")
PYTHON = VENV / PYTHON_IN_VENV
PROGRAMS = PYTHON.parent
STAMP = VENV / "recboot-installed.json"

OLDEST_PYTHON = (3, 11)
# The last for which numba has wheels on an Intel Mac, so it works on every system.
ADVISED_PYTHON = (3, 13)
INTEL_MAC = ("Darwin", "x86_64")
# Each test process compiles the kernels for itself, so more than this gains nothing.
MOST_TEST_PROCESSES = 4


def main(arguments):
    check_python()
    name = arguments[0] if arguments else ""
    if name not in COMMANDS:
        print(__doc__)
        return 0 if name in ("-h", "--help") else 2
    return COMMANDS[name](arguments[1:])


def check_python():
    """Stop if RecBoot cannot be installed for this Python, before pip spends minutes failing."""
    version = sys.version_info[:2]
    oldest, advised, found = (f"{a}.{b}" for a, b in (OLDEST_PYTHON, ADVISED_PYTHON, version))
    wanted = f"Python {advised}"
    # This asks what Python was built for. platform.machine() says ARM64 under emulation too.
    if sysconfig.get_platform() == "win-arm64":
        problem = "RecBoot needs pyarrow, which has no wheels for Python on Windows on Arm."
        wanted = f'the x64 build of {wanted} ("64-bit", not "ARM64"), which Windows 11 emulates,'
    elif version < OLDEST_PYTHON:
        problem = f"RecBoot needs Python {oldest} or later, and this is {found}."
    elif version > ADVISED_PYTHON and (platform.system(), platform.machine()) == INTEL_MAC:
        problem = f"RecBoot needs numba, which has no wheels for Python {found} on an Intel Mac."
    else:
        return
    sys.exit(
        f"{problem} Get {wanted} from https://www.python.org/downloads/ "
        "and run the command with it."
    )


def run(arguments):
    # With arguments it may be a command that draws nothing, and the app knows which those are.
    if not provide_qt_libraries(offscreen=False) and not arguments:
        return 1
    install_project([])
    return call([PYTHON, "-m", "recboot_gui", *arguments])


def test(arguments):
    if not provide_qt_libraries(offscreen=True):
        return 1
    install_project(["test"])
    return pytest(PYTHON, arguments)


def lowest(arguments):
    import tomllib

    if not provide_qt_libraries(offscreen=True):
        return 1
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needs = project["dependencies"]
    pins = [re.sub(r">=([\w.]+)", r"==\1", each) for each in needs]
    create_venv(LOWEST_VENV)
    python = LOWEST_VENV / PYTHON_IN_VENV
    pip_install(python, *pins, "--editable", ".[test]")
    return pytest(python, arguments)


def pytest(python, arguments):
    processes = ["-n", "auto", f"--maxprocesses={MOST_TEST_PROCESSES}"]
    return call([python, "-m", "pytest", *processes, *arguments], cwd=ROOT)


def lint(arguments):
    install_project(["lint"])
    checks = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
    statuses = [call([PROGRAMS / program, *options], cwd=ROOT) for program, *options in checks]
    return int(any([*statuses, lint_page()]))


def lint_page():
    if not shutil.which("npm"):
        provide("npm, which checks the web page's scripts", "npm", "npm", "npm")
    npm = shutil.which("npm") or "npm"  # Windows finds npm.cmd only by its full name.
    install = [npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
    return call(install, cwd=ROOT) or call([npm, "run", "check"], cwd=ROOT)


def build(arguments):
    # The app carries copies of the X11 libraries that a desktop may lack, so they must be here.
    os.environ.pop("QT_QPA_PLATFORM", None)
    os.environ.pop("WAYLAND_DISPLAY", None)
    if not provide_qt_libraries(offscreen=False):
        return 1
    if sys.platform == "linux" and not shutil.which("objdump"):
        provide("objdump", "binutils", "binutils", "binutils")
    # PyInstaller takes along whatever it can import, so it gets nothing but RecBoot's needs.
    create_venv(BUILD_VENV, "--clear")
    python = BUILD_VENV / PYTHON_IN_VENV
    pip_install(python, "--no-compile", ".[app]")
    return call([python, ROOT / "packaging" / "build_app.py"])


COMMANDS = {"run": run, "test": test, "lowest": lowest, "lint": lint, "build": build}


def install_project(extras):
    """Install into .venv, unless that has these extras from today's pyproject.toml already."""
    # An editable install points at this folder, so moving the folder counts as a change.
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = json.loads(STAMP.read_text()) if STAMP.exists() and PYTHON.exists() else {}
    installed = stamp.get(digest)
    if installed is not None and set(extras) <= set(installed):
        return
    extras = sorted({*extras, *(installed or [])})
    print(f"Setting RecBoot up in {VENV}. The first time takes a few minutes.", flush=True)
    if not stamp:
        create_venv(VENV)
    pip_install(PYTHON, "--editable", f".[{','.join(extras)}]" if extras else ".")
    STAMP.write_text(json.dumps({digest: extras}))


def pip_install(python, *arguments):
    # Where the newest release has no wheel, as numba's on an Intel Mac, an older one is taken.
    options = ["--disable-pip-version-check", "--prefer-binary"]
    if call([python, "-m", "pip", "install", *options, *arguments], cwd=ROOT):
        sys.exit("pip could not install RecBoot; its message is above. Run the command again.")


def create_venv(folder, *options):
    if importlib.util.find_spec("ensurepip") is None:  # Debian packages it separately.
        provide("Python's venv module", f"python3.{sys.version_info[1]}-venv", "python", "python3")
    if call([sys.executable, "-m", "venv", folder, *options]):
        sys.exit(f"Python could not create {folder}; its message is above.")


def provide(name, apt, pacman, rpm):
    """Install a system package, or stop and say how."""
    system = load_qt_libraries()
    needs = [system.Need(name, apt, pacman, rpm)]
    if not install_as_root(system.install_command(needs)):
        sys.exit(system.advice(needs))


def provide_qt_libraries(offscreen):
    """Install what Qt lacks, or say how. Return whether Qt can now start."""
    system = load_qt_libraries()

    def missing():
        return system.missing_libraries(offscreen=offscreen) + system.missing_font()

    if missing():
        install_as_root(system.install_command(missing()))
    if missing():
        print(system.advice(missing()), file=sys.stderr)
    return not system.missing_libraries(offscreen=offscreen)


def install_as_root(command):
    """Run a package manager if that needs no password. Return whether it succeeded."""
    if command is None:
        return False
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if sudo and (not shutil.which("sudo") or call([*sudo, "true"], stderr=subprocess.DEVNULL)):
        return False
    print("Installing system packages:", *command, flush=True)
    if command[0] == "apt-get":
        call([*sudo, "apt-get", "update"])
    return call([*sudo, "env", "DEBIAN_FRONTEND=noninteractive", *command]) == 0


def load_qt_libraries():
    """Load the module by its path, because its package imports what is not installed yet."""
    path = ROOT / "recboot_gui" / "system" / "qt_libraries.py"
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def call(command, **options):
    return subprocess.call([str(part) for part in command], **options)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
