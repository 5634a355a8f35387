"""Files on disk and inside zips, plain or gzipped, behind one way of opening them."""

import gzip
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, cast

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Cancelled, Monitor

_FOLDER_DEPTH = 3
_MOST_ENTRIES = 50_000  # The Netflix Prize has 17,770 files.
_PROJECT = "is a RecBoot project or model, not a ratings file. Open it as a project."
_SAVE_AS = "is in a format that RecBoot does not read. Save it as CSV, xlsx or Parquet."
_UNPACK = "is an archive that RecBoot does not read. Unpack it and open the folder."
_REFUSALS = {
    ".recboot": _PROJECT,
    **dict.fromkeys((".xls", ".ods", ".numbers", ".json", ".jsonl", ".pkl", ".pickle"), _SAVE_AS),
    **dict.fromkeys((".tar", ".tgz", ".7z", ".rar", ".bz2", ".xz"), _UNPACK),
}


@dataclass(frozen=True)
class File:
    path: PurePosixPath  # Within the folder or zip that was opened.
    size: int
    open_raw: Callable[[], IO[bytes]]

    @property
    def name(self) -> str:
        return self.path.name

    @cached_property
    def plain(self) -> PurePosixPath:
        """The name to recognise it by: lower case, without .gz."""
        return PurePosixPath(self.name.lower().removesuffix(".gz"))

    @contextmanager
    def open(self) -> Iterator[tuple[IO[bytes], Callable[[], float]]]:
        """Yield the unpacked bytes, and a function for the share of them read so far."""
        if refusal := _REFUSALS.get(self.plain.suffix):
            raise DataError(f"{self.name} {refusal}")
        with reading(self.name), self.open_raw() as raw:
            packed = raw.read(2) == b"\x1f\x8b"
            raw.seek(0)
            stream = cast(IO[bytes], gzip.GzipFile(fileobj=raw)) if packed else raw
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


def check_unpacked(name: str, size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        most = limits.MAX_UNPACKED_BYTES // limits.GIB
        raise DataError(f"{name} unpacks to more than {most} GB, the most that RecBoot reads.")


def disk_file(path: Path, within: Path | None = None) -> File:
    with reading(str(path)):
        if not path.exists():
            raise DataError(f"{path} does not exist.")
        if not path.is_file():
            raise DataError(f"{path} is not a regular file.")
        size = path.stat().st_size
    relative = PurePosixPath(path.relative_to(within or path.parent).as_posix())
    return File(relative, size, partial(_open_within_limit, path))


def files_inside(path: Path, stack: ExitStack, monitor: Monitor) -> list[File] | None:
    """List a folder or a zip, which stays open until `stack` closes. None: it is neither."""
    with reading(str(path)):
        if path.is_dir():
            found = list(islice(_walk(path, _FOLDER_DEPTH), _MOST_ENTRIES + 1))
            if len(found) > _MOST_ENTRIES:
                raise DataError(f"{path} holds over {_MOST_ENTRIES:,} files. Open the one to read.")
            files = []
            for candidate in sorted(found, key=str):
                monitor.check()
                if candidate.is_file():
                    files.append(disk_file(candidate, path))
            return files
    outer = disk_file(path)
    with outer.open():  # Refuses what is known by its name.
        raw = stack.enter_context(outer.open_raw())
        if raw.read(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
            return None
        archive = stack.enter_context(zipfile.ZipFile(raw))
        check_unpacked(path.name, sum(entry.file_size for entry in archive.infolist()))
        if "recboot.json" in archive.namelist():
            raise DataError(f"{path.name} {_PROJECT}")
        if "xl/workbook.xml" in archive.namelist():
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


def files_beside(path: Path, wanted: Callable[[str], bool]) -> list[File]:
    """List the files in the same folder whose names are wanted."""
    try:
        found = [other for other in path.parent.iterdir() if wanted(other.name) and other.is_file()]
    except OSError:  # A file may be readable in a folder that cannot be listed.
        return []
    return [disk_file(other) for other in sorted(found)]


def _open_within_limit(path: Path) -> IO[bytes]:
    if path.stat().st_size > limits.MAX_FILE_BYTES:
        most = limits.MAX_FILE_BYTES // limits.GIB
        raise DataError(f"{path.name} is larger than {most} GB, the most that RecBoot reads.")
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
