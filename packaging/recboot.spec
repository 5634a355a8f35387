"""The one-folder app, for PyInstaller. build_app.py runs it and passes the icon."""

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

sys.path.insert(0, SPECPATH)

import licences
import shrinking
import trimming

from recboot_gui.core.version import __version__

[icon] = sys.argv[1:]

analysis = Analysis(
    [str(Path(SPECPATH, "launch.py"))],
    # Some packages look up their own version, or one another's.
    datas=collect_data_files("recboot_gui") + copy_metadata("recboot", recursive=True),
    hiddenimports=["recboot_gui.system.frozen"],
    excludes=trimming.UNUSED_MODULES,
)
binaries = trimming.used(analysis.binaries)
datas = trimming.used(analysis.datas)
if sys.platform == "linux":
    binaries = trimming.linked(binaries)
    datas = trimming.without_broken_links(datas, binaries)
datas += licences.collect(Path(workpath, "licences"), binaries)
if sys.platform == "linux":
    binaries = shrinking.shrink(binaries, Path(workpath, "shrunk"))

program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="recboot",
    icon=None if sys.platform == "linux" else icon,  # There it belongs to the desktop entry.
    # One program is both the window and the commands. Windows hides a console opened just for it.
    console=sys.platform != "darwin",
    hide_console="hide-early" if sys.platform == "win32" else None,
    upx=False,
)
folder = COLLECT(program, binaries, datas, name="RecBoot", upx=False)
if sys.platform == "darwin":
    BUNDLE(folder, name="RecBoot.app", icon=icon, version=__version__)
