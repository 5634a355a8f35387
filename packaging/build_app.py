"""Freeze the installed RecBoot into dist/. `bootstrap.py build` runs this in a new environment."""

import platform
import shutil
import sys
import tarfile
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from recboot_gui.core.version import __version__
from recboot_gui.system.paths import RESOURCES

HERE = Path(__file__).resolve().parent
BUILD, DIST = HERE.parent / "build", HERE.parent / "dist"
APP = DIST / "RecBoot"

ICON_FORMATS = {"win32": ("ico", 256), "darwin": ("icns", 1024)}


def main():
    import PyInstaller.__main__

    icon = draw_icon(BUILD, sys.platform)
    options = ["--noconfirm", "--clean", f"--workpath={BUILD}", f"--distpath={DIST}"]
    PyInstaller.__main__.run([*options, str(HERE / "recboot.spec"), "--", str(icon)])
    print(f"Built {APP.with_suffix('.app') if sys.platform == 'darwin' else APP}")
    if sys.platform == "linux":
        add_desktop_files(APP, icon)
        print(f"Built {pack(APP)}")


def draw_icon(folder, system):
    suffix, side = ICON_FORMATS.get(system, ("png", 256))
    reader = QImageReader(str(RESOURCES / "icon.svg"))
    reader.setScaledSize(QSize(side, side))
    path = folder / f"recboot.{suffix}"
    if not reader.read().save(str(path)):
        sys.exit(f"Qt could not draw the icon as {path}.")
    return path


def add_desktop_files(app, icon):
    shutil.copytree(HERE / "linux", app, dirs_exist_ok=True)
    shutil.copy(icon, app / "desktop" / "recboot.png")
    shutil.copy(RESOURCES / "icon.svg", app / "desktop" / "recboot.svg")
    (app / "install.sh").chmod(0o755)


def pack(app):
    def for_anyone(member):
        """Unpacked by root, the files must not belong to the builder or be private to them."""
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        member.mode = 0o755 if member.mode & 0o100 else 0o644
        return member

    path = app.with_name(f"RecBoot-{__version__}-linux-{platform.machine()}.tar.gz")
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(app, app.name, filter=for_anyone)
    return path


if __name__ == "__main__":
    main()
