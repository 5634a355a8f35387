"""How much memory this process may use: the computer's, or less in a container.

psutil reports the whole computer. On Linux a container or a service is limited by its control
group (cgroup), and the kernel kills a process that goes over the limit.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import psutil

_MEMBERSHIP = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")


class Memory(NamedTuple):
    """Sizes in bytes."""

    total: int
    available: int


class _Layout(NamedTuple):
    """What one version of cgroups calls its files, and the prefix of the counts in memory.stat."""

    limit: str
    usage: str
    prefix: str


# By the controller named in /proc/self/cgroup, which is also the folder. Version 2 names none.
_LAYOUTS = {
    "": _Layout("memory.max", "memory.current", ""),
    "memory": _Layout("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}


def usable_memory() -> Memory:
    computer = psutil.virtual_memory()
    limits = [Memory(computer.total, computer.available), *_cgroup_limits()]
    return Memory(min(each.total for each in limits), min(each.available for each in limits))


def _cgroup_limits() -> Iterator[Memory]:
    """Yield the limits of this process's cgroup and of those above it, which bind it too."""
    try:
        lines = _MEMBERSHIP.read_text(errors="surrogateescape").splitlines()
    except OSError:
        return
    for line in lines:
        _, controller, path = line.split(":", 2)
        if controller in _LAYOUTS:
            group = PurePosixPath(path.lstrip("/"))
            for each in (group, *group.parents):
                # A container may see only its own group, at the top. No limit is written "max".
                with suppress(OSError, ValueError):
                    yield _read_limit(_CGROUPS / controller / each, _LAYOUTS[controller])


def _read_limit(folder: Path, layout: _Layout) -> Memory:
    limit, used = (int((folder / name).read_text()) for name in (layout.limit, layout.usage))
    # Cached files count as used, but the kernel drops them to make room.
    cached = (f"{layout.prefix}active_file", f"{layout.prefix}inactive_file")
    with suppress(OSError):  # Some sandboxes keep no statistics.
        counts = map(str.split, (folder / "memory.stat").read_text().splitlines())
        used -= sum(int(size) for name, size in counts if name in cached)
    return Memory(limit, max(0, limit - used))
