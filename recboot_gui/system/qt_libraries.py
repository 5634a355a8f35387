"""What Qt needs from a Linux system, and what to say when it is not there.

Without these checks Qt aborts the process. packaging/bootstrap.py loads this file before anything
is installed, so it imports only the standard library.
"""

import ctypes
import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import NamedTuple


class Need(NamedTuple):
    """Something to install, with its package for each package manager."""

    name: str
    apt: str
    pacman: str
    rpm: str  # for dnf and zypper


def _library(file: str, apt: str, pacman: str) -> Need:
    return Need(file, apt, pacman, rpm=f"{file}()(64bit)")


_ALWAYS = (
    _library("libEGL.so.1", "libegl1", "libglvnd"),
    _library("libGL.so.1", "libgl1", "libglvnd"),
    _library("libX11.so.6", "libx11-6", "libx11"),
    _library("libdbus-1.so.3", "libdbus-1-3", "dbus"),
    _library("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    _library("libfreetype.so.6", "libfreetype6", "freetype2"),
    _library("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    _library("libgthread-2.0.so.0", "libglib2.0-0", "glib2"),
    _library("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
)
_BY_PLATFORM = {
    "xcb": (
        _library("libX11-xcb.so.1", "libx11-xcb1", "libx11"),
        _library("libxcb.so.1", "libxcb1", "libxcb"),
        _library("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
        _library("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
        _library("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
        _library("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
        _library("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
        _library("libxcb-render.so.0", "libxcb-render0", "libxcb"),
        _library("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
        _library("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
        _library("libxcb-shm.so.0", "libxcb-shm0", "libxcb"),
        _library("libxcb-sync.so.1", "libxcb-sync1", "libxcb"),
        _library("libxcb-util.so.1", "libxcb-util1", "xcb-util"),
        _library("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb"),
        _library("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb"),
        _library("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
    ),
    "wayland": (
        _library("libwayland-client.so.0", "libwayland-client0", "wayland"),
        _library("libwayland-cursor.so.0", "libwayland-cursor0", "wayland"),
    ),
}
_FONT = Need("a font", "fonts-dejavu-core", "ttf-dejavu", "font(dejavusans)")
_FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")

# A package manager's arguments, and the field of Need that names its packages.
_MANAGERS = {
    "apt-get": (("install", "-y", "--no-install-recommends"), "apt"),
    "dnf": (("install", "-y"), "rpm"),
    "pacman": (("-S", "--needed", "--noconfirm"), "pacman"),
    "zypper": (("install", "-y"), "rpm"),
}


def startup_problem(*, offscreen: bool = False) -> str | None:
    """Return why Qt cannot start and what to do, or None. Call it before importing Qt.

    `offscreen` is for drawing pictures without a window, which needs no display.
    """
    if not _on_linux():
        return None
    platform = _platform(offscreen)
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        return _no_display("there is no display")
    if needs := missing_libraries(offscreen=offscreen):
        return advice(needs)
    if platform == "xcb" and not _can_connect_to_display():
        return _no_display(f"display {os.environ['DISPLAY']} does not answer")
    return None


def missing_libraries(*, offscreen: bool = False) -> list[Need]:
    wanted = _ALWAYS + _BY_PLATFORM.get(_platform(offscreen), ()) if _on_linux() else ()
    return [need for need in wanted if not _loads(need.name)]


def missing_font() -> list[Need]:
    """Return a font to install if the usual folders hold none; Qt would draw empty boxes."""
    fonts = (
        font for each in _FONT_FOLDERS for font in Path(each).expanduser().rglob("*.[ot]t[fc]")
    )
    return [_FONT] if _on_linux() and not any(fonts) else []


def install_command(needs: list[Need]) -> list[str] | None:
    """Return the command with which root installs `needs`, or None on an unfamiliar system."""
    for manager, (arguments, field) in _MANAGERS.items():
        if shutil.which(manager):
            return [manager, *arguments, *sorted({getattr(need, field) for need in needs})]
    return None


def advice(needs: list[Need]) -> str:
    """Return a message that names what is missing and gives the command to install it."""
    names = ", ".join(need.name for need in needs)
    command = install_command(needs)
    if command is None:
        return f"RecBoot needs {names}. Install what is missing with your package manager."
    # On a new system, apt knows no packages until it has been updated.
    update = "sudo apt-get update && " if command[0] == "apt-get" else ""
    return f"RecBoot needs {names}. To install:\n\n    {update}sudo {shlex.join(command)}"


def _on_linux() -> bool:
    return sys.platform == "linux"


def _platform(offscreen: bool) -> str:
    if offscreen:
        return "offscreen"
    # The variable may list fallbacks and options: "wayland;xcb", "offscreen:size=…".
    chosen = re.split("[;:]", os.environ.get("QT_QPA_PLATFORM", ""))[0]
    return chosen or ("wayland" if _has_wayland() else "xcb")


def _has_wayland() -> bool:
    """Return whether the Wayland socket exists.

    WAYLAND_DISPLAY alone is not enough: in tmux it can outlive its desktop, and Qt then uses X11.
    """
    socket = os.environ.get("WAYLAND_DISPLAY", "")
    return bool(socket) and Path(os.environ.get("XDG_RUNTIME_DIR", ""), socket).exists()


def _loads(file: str) -> bool:
    try:
        ctypes.CDLL(file)
    except OSError:
        return False
    return True


def _can_connect_to_display() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open. A bare X server resets when its last client disconnects, and Qt
    # could then fail to connect.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    return not xcb.xcb_connection_has_error(connection)


def _no_display(cause: str) -> str:
    return (
        f"RecBoot cannot open its window, because {cause}. Start it from a desktop, over ssh -X "
        "or under xvfb-run. The train, evaluate and export commands need no display."
    )
