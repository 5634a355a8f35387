"""The zip inside a .recboot file: a JSON manifest, .npy arrays and lists of texts.

Data is read and written in small chunks. This needs little extra memory, lets Cancel take effect
quickly, and never holds the GIL for long.
"""

import io
import json
import math
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.core.stored import Damaged, Member, PastLimit, require, within
from recboot_gui.storage.atomic import atomic_write

MANIFEST = "recboot.json"

_CHUNK_BYTES = 2**21
_TEXTS_PER_LINE = 5000
_ZIP_MAGIC, _FIRST_NAME_AT = b"PK\x03\x04", 30
_DIRECTORY_BYTES_PER_MEMBER = 160
_MAX_DEFLATE_RATIO = 1032
_NPY_MAGIC = b"\x93NUMPY\x01\x00"
# Only little-endian numbers in C order match, so nothing in a header is evaluated or unpickled.
_NPY_HEADER = re.compile(
    rb"\{'descr': '(\|[biu]1|<[iuf][248])', 'fortran_order': False, "
    rb"'shape': \(((?:\d{1,12},? ?){0,6}+)\), \} *\n"
)
# What zipfile, zlib and json raise on corrupt input.
_PARSE_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError)


def starts_like_archive(head: bytes) -> bool:
    """Return whether `head`, a file's first bytes, could be the start of a .recboot file."""
    name = MANIFEST.encode()
    first_name = head[_FIRST_NAME_AT : _FIRST_NAME_AT + len(name)]
    return _ZIP_MAGIC.startswith(head[:4]) and name.startswith(first_name)


def write_archive(
    path: Path, manifest: object, members: Mapping[str, Member], monitor: Monitor, compress: bool
) -> None:
    """Write the manifest and the members to a zip, atomically.

    Texts are always compressed. Arrays are compressed only with `compress`, because that makes a
    large save slow.
    """
    total, done = sum(map(_estimated_bytes, members.values())) + 1, 0
    stage = f"Saving {path.name}"
    try:
        with atomic_write(path) as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                archive.writestr(MANIFEST, _json_line(manifest))
                for name, member in members.items():
                    plain = isinstance(member, np.ndarray) and not compress
                    entry = zipfile.ZipInfo(name) if plain else name
                    with archive.open(entry, "w", force_zip64=True) as stream:
                        for piece in _encode(member):
                            monitor.report(stage, min(done / total, 1))
                            done += stream.write(piece)
                # Never replace a good file with one that is too large to open again.
                _check_limits(archive.infolist(), file.tell())
            monitor.report(stage, 1)
    except PastLimit as limit:
        raise DataError(f"Could not write {path}: it would pass the limit of {limit}.") from None


def _estimated_bytes(member: Member) -> int:
    return member.nbytes if isinstance(member, np.ndarray) else 10 * len(member)


def _encode(member: Member) -> Iterator[bytes | memoryview]:
    if isinstance(member, np.ndarray):
        array = np.asarray(member, member.dtype.newbyteorder("<"), order="C")
        header = io.BytesIO()
        np.lib.format.write_array_header_1_0(
            header, {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape}
        )
        yield header.getvalue()
        yield from _chunks(array)
    else:
        for first in range(0, len(member), _TEXTS_PER_LINE):
            yield _json_line(member[first : first + _TEXTS_PER_LINE])


def _chunks(array: NDArray[Any]) -> Iterator[memoryview]:
    content = array.reshape(-1).view(np.uint8).data
    return (content[at : at + _CHUNK_BYTES] for at in range(0, len(content), _CHUNK_BYTES))


def _json_line(value: object) -> bytes:
    line = json.dumps(value).encode() + b"\n"
    within(len(line), limits.MAX_JSON_BYTES, "bytes of JSON in one piece")
    return line


def _check_limits(entries: list[zipfile.ZipInfo], file_bytes: int) -> None:
    within(file_bytes, limits.MAX_FILE_BYTES, "bytes in a file")
    within(len(entries), limits.MAX_MEMBERS, "parts")
    within(sum(entry.file_size for entry in entries), limits.MAX_UNPACKED_BYTES, "bytes unpacked")


class Archive:
    """Reads the members of an open .recboot file, and reports progress.

    A member's checksum is verified when its last byte is read.
    """

    def __init__(self, archive: zipfile.ZipFile, stage: str, monitor: Monitor) -> None:
        self._zip, self._stage, self.monitor = archive, stage, monitor
        self._total = sum(entry.file_size for entry in archive.infolist()) + 1
        self._done = 0

    def manifest(self) -> Any:
        size = self._zip.getinfo(MANIFEST).file_size
        within(size, limits.MAX_JSON_BYTES, "bytes of JSON in one piece")
        with self._open(MANIFEST) as stream:
            return json.loads(stream.read(size + 1))

    def texts(self, name: str) -> Iterator[list[Any]]:
        """Yield a list's values, a few thousand at a time."""
        with self._open(name) as stream:
            lines = io.BufferedReader(stream)  # type: ignore[type-var]
            while line := lines.readline(limits.MAX_JSON_BYTES):
                self._advance(len(line))
                values = json.loads(line)
                require(isinstance(values, list) and values, f"{name} is not a list")
                yield values

    def layout(self, name: str) -> tuple[np.dtype[Any], tuple[int, ...]]:
        """Return an array's type and shape without reading it."""
        with self._open(name) as stream:
            return self._read_header(name, stream)

    def array(self, name: str) -> NDArray[Any]:
        with self._open(name) as stream:
            dtype, shape = self._read_header(name, stream)
            array = np.empty(shape, dtype.type)
            for chunk in _chunks(array):
                content = stream.read(len(chunk))
                require(len(content) == len(chunk), f"{name} ends early")
                chunk[:] = content
                self._advance(len(chunk))
        return array if dtype.isnative else array.byteswap(inplace=True)

    def _read_header(self, name: str, stream: IO[bytes]) -> tuple[np.dtype[Any], tuple[int, ...]]:
        require(stream.read(len(_NPY_MAGIC)) == _NPY_MAGIC, f"{name} is not an array")
        header = _NPY_HEADER.fullmatch(stream.read(int.from_bytes(stream.read(2), "little")))
        if header is None:
            raise Damaged(f"{name} is not an array of little-endian numbers in C order")
        dtype = np.dtype(header[1].decode())
        shape = tuple(map(int, re.findall(rb"\d+", header[2])))
        held = self._zip.getinfo(name).file_size - stream.tell()
        require(math.prod(shape) * dtype.itemsize == held, f"{name} is not as long as it says")
        return dtype, shape

    @contextmanager
    def _open(self, name: str) -> Iterator[IO[bytes]]:
        self.monitor.check()
        require(name in self._zip.NameToInfo, f"{name} is missing")
        try:
            with self._zip.open(name) as stream:
                yield stream
        except DataError:
            raise
        except _PARSE_ERRORS as error:
            raise Damaged(f"{name} is corrupt") from error

    def _advance(self, count: int) -> None:
        self._done += count
        self.monitor.report(self._stage, min(self._done / self._total, 1))


@contextmanager
def open_archive(path: Path, monitor: Monitor) -> Iterator[Archive]:
    """Open a .recboot file for reading.

    Damage, exceeded limits and I/O errors, also those raised inside the `with` block, become a
    DataError that names the file.
    """
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise DataError(f"{path} is not a file.")
        within(status.st_size, limits.MAX_FILE_BYTES, "bytes in a file")
        with _BoundedReads(io.FileIO(path)) as file, _open_zip(file, path.name) as archive:
            _check_directory(archive.infolist(), status.st_size)
            yield Archive(archive, f"Opening {path.name}", monitor)
    except Damaged as problem:
        raise DataError(f"{path.name} is damaged: {str(problem).rstrip('.')}.") from problem
    except PastLimit as limit:
        raise DataError(f"{path.name} is past RecBoot's limit of {limit}.") from None
    except MemoryError:
        raise DataError(f"There is not enough memory to open {path.name}.") from None
    except OSError as error:
        raise DataError(f"Could not read {path}: {error.strerror or error}.") from error


class _BoundedReads(io.BufferedReader):
    """A file that refuses very large reads.

    zipfile reads the zip's directory in one call, so this rejects a huge directory before it is
    parsed.
    """

    def read(self, size: int | None = -1, /) -> bytes:
        if (size or 0) > max(
            limits.MAX_MEMBERS * _DIRECTORY_BYTES_PER_MEMBER, limits.MAX_JSON_BYTES + 1
        ):
            raise PastLimit(f"{limits.MAX_MEMBERS:,} parts")
        return super().read(size)


def _open_zip(file: IO[bytes], name: str) -> zipfile.ZipFile:
    """Open the zip, or say whether the file is empty, truncated, damaged or of another format."""
    head = file.read(100)
    if not head:
        raise DataError(f"{name} is empty.")
    looks_like_recboot = starts_like_archive(head)
    wrong_format = DataError(f"{name} is not a RecBoot project or model.")
    try:
        if not zipfile.is_zipfile(file):
            cut = DataError(f"{name} is cut short. It may not have been copied to its end.")
            raise cut if looks_like_recboot else wrong_format
        archive = zipfile.ZipFile(file)
    except DataError:
        raise
    except _PARSE_ERRORS as error:
        raise (
            Damaged("its list of parts is corrupt") if looks_like_recboot else wrong_format
        ) from error
    if MANIFEST not in archive.NameToInfo:
        raise Damaged(f"{MANIFEST} is missing") if looks_like_recboot else wrong_format
    return archive


def _check_directory(entries: list[zipfile.ZipInfo], file_bytes: int) -> None:
    """Check the limits, and that no member claims more data than the file could unpack to."""
    _check_limits(entries, file_bytes)
    ratios = {zipfile.ZIP_STORED: 1, zipfile.ZIP_DEFLATED: _MAX_DEFLATE_RATIO}
    require(
        sum(entry.compress_size for entry in entries) <= file_bytes
        and all(
            entry.compress_type in ratios
            and entry.file_size <= entry.compress_size * ratios[entry.compress_type]
            and 0 <= entry.header_offset < file_bytes
            for entry in entries
        ),
        "its list of parts is corrupt",
    )
