"""What the app leaves out of all that PyInstaller collects.

An entry is PyInstaller's (path in the app, source, kind). A link's source is its target in the app.
"""

import re
import subprocess
from pathlib import PurePath

UNUSED_MODULES = [
    "PySide6.QtDBus",
    "PySide6.QtNetwork",
    "numba.np.ufunc.omppool",  # These two serve parallel=True.
    "numba.np.ufunc.tbbpool",
    "pyarrow._azurefs",
    "pyarrow._flight",
    "pyarrow._gcsfs",
    "pyarrow._hdfs",
    "pyarrow._pyarrow_cpp_tests",
    "pyarrow._s3fs",
    "pyarrow.conftest",
    "pyarrow.flight",
    "readline",
    "scipy.fft",
    "scipy.integrate",
    "scipy.interpolate",
    "scipy.ndimage",
    "scipy.optimize",
    "scipy.signal",
    "scipy.spatial",
    "scipy.stats",
    "setuptools",
    "tkinter",
]

_UNUSED_FILES = re.compile(
    r"""
      ^pyarrow/(include|includes|src|tests)/
    | ^pyarrow/.*\.(pxd|pxi|pyx|pyi|h|lib)$
    | ^pyarrow/.*flight
    | ^PySide6/.*translations/
    | /plugins/(egldeviceintegrations|generic|xcbglintegrations|wayland-graphics-[a-z-]+)/
    | /plugins/platforms/(lib)?q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc)
    | /plugins/.*(gtk3|virtualkeyboard|qpdf)
    | \.dist-info/(RECORD$|direct_url\.json$|licenses/|sboms/)
    """,
    re.VERBOSE,
)
# Every Linux desktop has these, and an older copy misreads its settings or breaks its drivers.
_FROM_THE_DESKTOP = re.compile(
    r"lib(X11|X11-xcb|dbus-1|fontconfig|freetype|gcc_s|glib-2\.0|gthread-2\.0|stdc\+\+)\.so"
)
# Opened while running, so no other file names them. PyInstaller takes pyarrow.lib for a library.
_OPENED_BY_NAME = re.compile(r"/plugins/|^libpython|libllvmlite|^pyarrow/lib\.")


def used(entries):
    return [each for each in entries if not _UNUSED_FILES.search(PurePath(each[0]).as_posix())]


def linked(binaries):
    """Keep the Linux libraries that an extension module or a plug-in needs, however indirectly."""
    waiting = [each for each in binaries if each[2] != "BINARY" or _OPENED_BY_NAME.search(each[0])]
    kept = set(waiting)
    while waiting:
        names = {name for name in _needs(waiting.pop()[1]) if not _FROM_THE_DESKTOP.match(name)}
        found = {each for each in binaries if PurePath(each[0]).name in names} - kept
        kept |= found
        waiting += found
    return sorted(kept)


def without_broken_links(datas, binaries):
    present = {path for path, _, _ in datas + binaries}
    return [
        (path, source, kind)
        for path, source, kind in datas
        if kind != "SYMLINK" or str(PurePath(path).parent / source) in present
    ]


def _needs(library):
    headers = subprocess.check_output(["objdump", "-p", library], text=True)
    return re.findall(r"NEEDED\s+(\S+)", headers)
