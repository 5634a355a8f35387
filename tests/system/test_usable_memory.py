"""Memory limits, read from pretend cgroup files."""

from types import SimpleNamespace

import psutil
import pytest

from recboot_gui.system import memory

COMPUTER = (16_000, 9000)


def version_2(folder, limit, used, stat="anon 1\n"):
    files = {"memory.max": limit, "memory.current": used, "memory.stat": stat}
    return {f"{folder}/{name}": content for name, content in files.items()}


def version_1(folder, limit, used, stat="rss 1\n"):
    files = {"memory.limit_in_bytes": limit, "memory.usage_in_bytes": used, "memory.stat": stat}
    return {f"memory/{folder}/{name}": content for name, content in files.items()}


CASES = {
    "no cgroups": (None, {}, COMPUTER),
    "v2 container": ("0::/", version_2(".", 2000, 500), (2000, 1500)),
    "v2 without a limit": ("0::/", version_2(".", "max", 500), COMPUTER),
    "v2 above the computer": ("0::/", version_2(".", 64_000, 500), COMPUTER),
    "v2 over its limit": ("0::/", version_2(".", 2000, 2100), (2000, 0)),
    "v2 with cached files": (
        "0::/",
        version_2(".", 2000, 1900, "file 1500\nshmem 100\nactive_file 400\ninactive_file 1000\n"),
        (2000, 1500),
    ),
    "v2 under a fuller parent": (
        "0::/pod/app",
        version_2("pod", 4000, 3800) | version_2("pod/app", 2000, 500),
        (2000, 200),
    ),
    "v1 container that sees only itself": (
        "5:cpu,cpuacct:/docker/a\n4:memory:/docker/a\n0::/",
        version_1(".", 2000, 900, "inactive_file 7\ntotal_inactive_file 400\n"),
        (2000, 1500),
    ),
    "v1 service": (
        "4:memory:/service",
        version_1(".", 2**63 - 4096, 7000) | version_1("service", 2000, 500),
        (2000, 1500),
    ),
}


@pytest.mark.parametrize(("membership", "files", "expected"), CASES.values(), ids=CASES)
def test_the_tightest_limit_counts(monkeypatch, tmp_path, membership, files, expected):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(str(content))
    if membership:
        (tmp_path / "cgroup").write_text(membership + "\n")
    monkeypatch.setattr(memory, "_MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    computer = SimpleNamespace(total=COMPUTER[0], available=COMPUTER[1])
    monkeypatch.setattr(psutil, "virtual_memory", lambda: computer)
    assert memory.usable_memory() == expected
