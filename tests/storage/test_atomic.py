import errno
import os
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

from recboot_gui.core.errors import DataError
from recboot_gui.storage import files
from recboot_gui.storage.atomic import atomic_write
from recboot_gui.storage.spreadsheet import write_csv

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions, links and limits")

SAVE_AGAIN = """
import dataclasses, sys
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.storage import files

path = sys.argv[1]
project = dataclasses.replace(files.load(path), current=0)
"""

WAIT_HALFWAY = """
def wait(stage, done):
    if done > 0.5:
        print("halfway", flush=True)
        sys.stdin.read()

files.save_project(project, path, Monitor(wait))
"""

RUN_OUT_OF_ROOM = """
import os, resource
size = os.path.getsize(path)
for room in (0, 100, size // 2, size - 2000, size - 20):
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, size))
    try:
        files.save_project(project, path)
    except DataError as error:
        print(error)
"""


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "work.recboot"
    path.write_bytes(b"old")
    return path


def write(path, content=b"new"):
    with atomic_write(path) as file:
        file.write(content)


def test_the_old_file_stays_until_the_block_ends(path):
    with atomic_write(path) as file:
        file.write(b"new")
        file.flush()
        assert path.read_bytes() == b"old"
    assert path.read_bytes() == b"new" and list(path.parent.iterdir()) == [path]


def test_an_interruption_leaves_nothing_behind(path):
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert path.read_bytes() == b"old" and list(path.parent.iterdir()) == [path]


def test_a_spreadsheet_that_cannot_be_synced_leaves_the_old_one(path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("recboot_gui.system.disk.sync", fail)
    with pytest.raises(DataError, match="No space left"):
        write_csv(path, [["a"]])
    assert path.read_bytes() == b"old" and list(path.parent.iterdir()) == [path]


def test_places_that_cannot_be_written_are_named(path, monkeypatch):
    for place in (path.parent / "absent" / "a", path.parent, path / "a"):
        with pytest.raises(DataError, match="Could not write"):
            write(place)
    monkeypatch.setattr(os, "access", lambda *_: False)  # An administrator may write anywhere.
    with pytest.raises(DataError, match="read-only"):
        write(path)


@posix
def test_permissions_are_kept_and_new_files_get_the_usual_ones(path):
    usual = path.stat().st_mode
    path.chmod(0o640)
    write(path)
    write(new := path.with_name("n" * 255))
    assert stat.S_IMODE(path.stat().st_mode) == 0o640 and new.stat().st_mode == usual


@posix
def test_a_link_is_followed(path):
    (link := path.with_name("link")).symlink_to(path.name)
    write(link)
    assert link.is_symlink() and path.read_bytes() == b"new"


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(DataError, match="not a file"):
        files.load(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe)
        assert reader.read() == b"new" and pipe.is_fifo()


def test_a_process_killed_while_saving_leaves_the_old_file(project, path):
    files.save_project(project, path)
    before = path.read_bytes()
    command = [sys.executable, "-c", SAVE_AGAIN + WAIT_HALFWAY, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as saving:
        assert saving.stdout.readline().strip() == b"halfway"
        saving.kill()
    (partial,) = path.parent.glob("*.partial")
    assert partial.stat().st_size > 0 and path.read_bytes() == before
    with pytest.raises(DataError, match="cut short"):
        files.load(partial)
    write(other := path.with_name("other.csv"))
    assert set(path.parent.iterdir()) == {path, other}


@posix
def test_only_our_own_abandoned_partial_files_are_removed(path):
    names = ("film.mp4.partial", "a.zip.0123abcd.partial", "work.recboot.0123abcd.partial")
    strangers = {path.with_name(name) for name in names}
    for each in (*strangers, path.with_name("work.recboot.recboot-0123abcd.partial")):
        each.write_bytes(b"half")
    (just_begun := path.with_name("a.csv.recboot-0123abcd.partial")).touch()
    with atomic_write(path) as slow:
        slow.write(b"slow")
        slow.flush()
        write(path)
    assert path.read_bytes() == b"slow"
    assert set(path.parent.iterdir()) == {path, just_begun, *strangers}
    os.utime(just_begun, (0, 0))
    write(path)
    assert not just_begun.exists()


@posix
def test_a_full_disk_leaves_the_old_file(project, path):
    files.save_project(project, path)
    before = path.read_bytes()
    command = [sys.executable, "-c", SAVE_AGAIN + RUN_OUT_OF_ROOM, path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True)
    assert done.stdout.splitlines() == [f"Could not write {path}: File too large."] * 5
    assert done.stderr == ""
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


@posix
def test_a_write_leaves_no_descriptor_open(path):
    before = len(list(Path("/dev/fd").iterdir()))
    for _ in range(20):
        write(path)
    assert len(list(Path("/dev/fd").iterdir())) <= before


@pytest.fixture
def scanner(monkeypatch):
    """Pretend to be Windows, where a scanner holds each new file for some seconds of sleep."""

    def hold(seconds):
        slept = []

        def refuse_while_held(action):
            def attempt(file, *arguments, **options):
                if sum(slept) < seconds:
                    raise PermissionError(errno.EACCES, f"{action.__name__} is refused")
                return action(file, *arguments, **options)

            return attempt

        monkeypatch.setattr(sys, "platform", "win32")
        monkeypatch.setattr(time, "sleep", slept.append)
        for action in (Path.replace, Path.unlink):
            monkeypatch.setattr(Path, action.__name__, refuse_while_held(action))
        return slept

    return hold


def test_a_rename_outlasts_a_scanner(path, scanner):
    scanner(0.5)
    write(path)
    assert path.read_bytes() == b"new" and list(path.parent.iterdir()) == [path]


def test_a_file_that_stays_held_is_soon_reported_and_kept(path, scanner):
    slept = scanner(60)
    with pytest.raises(DataError, match="replace is refused"):
        write(path)
    assert path.read_bytes() == b"old" and sum(slept) < 3


@pytest.fixture
def mac(monkeypatch):
    """Pretend to be macOS, with a drive whose full sync gives this error. Return the syncs."""

    def with_drive(error):
        syncs = []

        def control(descriptor, command):
            if error:
                raise OSError(error, os.strerror(error))
            syncs.append(command)

        monkeypatch.setattr(sys, "platform", "darwin")
        monkeypatch.setattr("fcntl.F_FULLFSYNC", "full", raising=False)
        monkeypatch.setattr("fcntl.fcntl", control)
        monkeypatch.setattr(os, "fsync", lambda descriptor: syncs.append("plain"))
        return syncs

    return with_drive


@posix
@pytest.mark.parametrize(("error", "kind"), [(None, "full"), (errno.ENOTSUP, "plain")])
def test_a_mac_syncs_the_file_and_its_folder_as_fully_as_the_drive_can(path, mac, error, kind):
    syncs = mac(error)
    write(path)
    assert syncs == [kind, kind] and path.read_bytes() == b"new"


@posix
def test_a_failed_full_sync_leaves_the_old_file(path, mac):
    mac(errno.EIO)
    with pytest.raises(DataError, match="Could not write"):
        write(path)
    assert path.read_bytes() == b"old"
