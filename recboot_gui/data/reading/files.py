"""Files on disk and inside archives, plain or packed, all opened in the same way."""

import bz2
import gzip
import lzma
import os
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Cancelled, Monitor

_FOLDER_DEPTH = 3
_PROJECT = "is a RecBoot project or model, not a ratings file. Open it as a project."
_SAVE_AS = "is in a format that RecBoot does not read. Save it as CSV, xlsx or Parquet."
_UNPACK = "is an archive that RecBoot does not read. Unpack it and open the folder."
_REFUSALS = {
    ".recboot": _PROJECT,
    **dict.fromkeys((".xls", ".ods", ".numbers", ".pkl", ".pickle"), _SAVE_AS),
    **dict.fromkeys((".7z", ".rar", ".zst"), _UNPACK),
}
PACKED = r"\.(gz|bz2|xz)"
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_TAR_MARK = slice(257, 262)


@dataclass(frozen=True)
class File:
    path: PurePosixPath  # Within the folder or zip that was opened.
    size: int
    open_raw: Callable[[], IO[bytes]]
    on_disk: Path | None = None  # None inside an archive.

    @property
    def name(self) -> str:
        return self.path.name

    @cached_property
    def plain(self) -> PurePosixPath:
        """The name to recognise it by: lower case, without .gz."""
        return PurePosixPath(re.sub(f"{PACKED}$", "", self.name.lower()))

    def is_named(self, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, self.plain.name))

    @contextmanager
    def open(self) -> Iterator[tuple[IO[bytes], Callable[[], float]]]:
        """Yield the unpacked bytes, and a function for the share of them read so far."""
        if refusal := _REFUSALS.get(self.plain.suffix):
            raise DataError(f"{self.name} {refusal}")
        with reading(self.name), self.open_raw() as raw:
            start, stream = raw.read(10), raw
            raw.seek(0)
            for magic, unpack in _UNPACKERS.items():
                if re.match(magic, start):
                    stream = unpack(raw)
            yield stream, lambda: min(raw.tell() / max(self.size, 1), 1.0)


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn whatever a decompressor or a parser of damaged bytes raises into a DataError."""
    try:
        yield
    except (Cancelled, DataError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise DataError(f"{name} cannot be read: {error.strerror}.") from error
        detail = " ".join(str(error).split())[:200] or type(error).__name__
        raise DataError(f"{name} is damaged or cut short ({detail}).") from error


def check_limit(amount: int, most: int, subject: str, unit: str, advice: str = "") -> None:
    """Refuse an amount over its limit: "{subject} over {most} {unit}, the most that…"."""
    if amount > most:
        size = f"{most >> 30} GB" if most >= limits.GIB else f"{most >> 20} MB"
        limit = size if unit == "bytes" else f"{most:,} {unit}"
        raise DataError(f"{subject} over {limit}, the most that RecBoot reads. {advice}".rstrip())


def check_unpacked(name: str, size: int) -> None:
    check_limit(size, limits.MAX_UNPACKED_BYTES, f"{name} unpacks to", "bytes")


def disk_file(path: Path, within: Path | None = None) -> File:
    with reading(str(path)):
        if not path.exists():
            raise DataError(f"{path} does not exist.")
        if not path.is_file():
            raise DataError(f"{path} is not a regular file.")
        size = path.stat().st_size
    relative = PurePosixPath(path.relative_to(within or path.parent).as_posix())
    return File(relative, size, partial(_open_within_limit, path), path)


def files_inside(path: Path, stack: ExitStack, monitor: Monitor) -> list[File] | None:
    """List a folder or an archive, which stays open until `stack` closes. None: it is neither."""
    with reading(str(path)):
        if path.is_dir():
            return files_below(path, _FOLDER_DEPTH, monitor)
    outer = disk_file(path)
    with outer.open() as (stream, _):  # Refuses what is known by its name.
        raw = stack.enter_context(outer.open_raw())
        if stream.read(_TAR_MARK.stop)[_TAR_MARK] == b"ustar":
            return _tar_files(stack.enter_context(tarfile.open(fileobj=raw)), path.name, monitor)
        if raw.read(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
            return None
        archive = stack.enter_context(zipfile.ZipFile(raw))
        check_unpacked(path.name, sum(entry.file_size for entry in archive.infolist()))
        if "recboot.json" in archive.namelist():
            raise DataError(f"{path.name} {_PROJECT}")
        if "[Content_Types].xml" in archive.namelist():  # A workbook, whatever its main part.
            return None
        if any(entry.flag_bits & 1 for entry in archive.infolist()):
            raise DataError(f"{path.name} has a password. Unpack it and open the folder.")
        return [
            File(inner, entry.file_size, partial(archive.open, entry))
            for entry in sorted(archive.infolist(), key=lambda entry: entry.filename)
            if (inner := PurePosixPath(entry.filename.replace("\\", "/"))).name
            and not entry.filename.endswith("/")
            and not any(map(_is_hidden, inner.parts))
        ]


def files_below(
    folder: Path, depth: int, monitor: Monitor, wanted: Callable[[str], bool] = bool
) -> list[File]:
    """List a folder's files whose names are wanted, `depth` levels deep."""
    with reading(str(folder)):
        found = list(islice(_walk(folder, depth), limits.MAX_ENTRIES + 1))
        _check_entries(str(folder), len(found))
        files = []
        for candidate in sorted(found, key=str):
            monitor.check()
            if wanted(candidate.name) and candidate.is_file():
                files.append(disk_file(candidate, folder))
        return files


def files_beside(path: Path, wanted: Callable[[str], bool]) -> list[File]:
    """List the files in the same folder whose names are wanted."""
    try:
        found = [other for other in path.parent.iterdir() if wanted(other.name) and other.is_file()]
    except OSError:  # A file may be readable in a folder that cannot be listed.
        return []
    return [disk_file(other) for other in sorted(found)]


def _check_entries(name: str, count: int) -> None:
    check_limit(count, limits.MAX_ENTRIES, f"{name} holds", "files", "Open the one to read.")


def _tar_files(archive: tarfile.TarFile, name: str, monitor: Monitor) -> list[File]:
    """List a tar archive's regular files. Nothing is written to disk, and links are ignored."""
    files, unpacked = [], 0
    for count, entry in enumerate(archive, 1):
        monitor.check()
        unpacked += entry.size
        check_unpacked(name, unpacked)
        _check_entries(name, count)
        inner = PurePosixPath(entry.name)
        if entry.isfile() and not any(map(_is_hidden, inner.parts)):
            opener = cast(Callable[[], IO[bytes]], partial(archive.extractfile, entry))
            files.append(File(inner, entry.size, opener))
    return sorted(files, key=lambda file: str(file.path))


def _open_within_limit(path: Path) -> IO[bytes]:
    check_limit(path.stat().st_size, limits.MAX_FILE_BYTES, f"{path.name} is", "bytes")
    return path.open("rb")


def _walk(folder: Path, depth: int) -> Iterator[Path]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if _is_hidden(entry.name):
                continue
            yield Path(entry.path)
            if depth > 1 and entry.is_dir(follow_symlinks=False) and os.access(entry, os.R_OK):
                yield from _walk(Path(entry.path), depth - 1)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX", "~$"))
