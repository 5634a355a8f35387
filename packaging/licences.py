"""The notices that the standalone app must carry, as files for its resources/licences."""

import platform
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from recboot_gui.system.notices import notice_of, package_notices

_IN_THE_APP = "recboot_gui/resources/licences"


def collect(folder, binaries):
    """Write the notices into `folder`, and return them as PyInstaller's entries."""
    texts = package_notices("recboot") | python_notice() | system_notices(binaries)
    texts["PyInstaller"] = notice_of(metadata.distribution("pyinstaller"))  # It starts the app.
    folder.mkdir(parents=True, exist_ok=True)
    entries = []
    for name, words in texts.items():
        (path := folder / f"{name}.txt").write_text(words, encoding="utf-8")
        entries.append((f"{_IN_THE_APP}/{path.name}", str(path), "DATA"))
    return entries


def python_notice():
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (path := Path(folder, "LICENSE.txt")).is_file():
            return {f"Python {platform.python_version()}": path.read_text(encoding="utf-8")}
    sys.exit("This Python has no LICENSE.txt, which the app must carry.")


def system_notices(binaries):
    """Return the copyright files of the libraries that are copied from a Debian-like system."""
    pythons = (sys.prefix, sys.base_prefix) if sys.base_prefix != "/usr" else (sys.prefix,)
    found = {}
    for _, source, _ in binaries:
        if any(Path(source).is_relative_to(each) for each in pythons):
            continue
        package = _debian_package(Path(source))
        if package and (path := Path("/usr/share/doc", package, "copyright")).is_file():
            words = path.read_text(encoding="utf-8", errors="replace")
            found[package] = words
            # Debian's files point to the common licences, which the app's user may not have.
            for each in Path("/usr/share/common-licenses").iterdir():
                if any(f"{each}{end}" in words for end in ("'", '"', "\n", " ", ".\n")):
                    found[package] += f"\n== {each} ==\n\n{each.read_text(encoding='utf-8')}"
        else:
            print(f"No notice was found for {source}. Add it before you pass the app on.")
    return found


def _debian_package(library):
    if not shutil.which("dpkg-query"):
        return None
    # By its last two parts, since /lib and /usr/lib are one folder with two names.
    pattern = "*/" + "/".join(library.resolve().parts[-2:])
    owner = subprocess.run(["dpkg-query", "--search", pattern], capture_output=True, text=True)
    return owner.stdout.partition(":")[0]
