"""Smaller copies of the Linux libraries that the app keeps. Entries are as in trimming.py."""

import subprocess
from pathlib import Path, PurePath

import icu_data
import pyarrow

_LLVM = "libllvmlite.so"


def shrink(binaries, folder, level=19):
    """Return the entries with their symbols stripped and LLVM packed; the copies go in `folder`."""
    entries = [_stripped(each, folder) for each in binaries]
    return [_packed(each, level) if each[0].endswith(_LLVM) else each for each in entries]


def _stripped(entry, folder):
    path, source, kind = entry
    # auditwheel has rewritten what is in these folders, and strip leaves such a file unloadable.
    if PurePath(path).parent.suffix == ".libs":
        return entry
    (copy := folder / path).parent.mkdir(parents=True, exist_ok=True)
    if copy.name.startswith("libicudata."):
        icu_data.write_trimmed(source, copy)
    else:
        subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)
    return path, str(copy), kind


def _packed(entry, level):
    """numba's compiler is a third of the app, mostly for other processors. launch.py unpacks it."""
    library = Path(entry[1])
    packed = library.with_name(f"{_LLVM}.zst")
    packed.write_bytes(pyarrow.Codec("zstd", level).compress(library.read_bytes()))
    return packed.name, str(packed), "DATA"
