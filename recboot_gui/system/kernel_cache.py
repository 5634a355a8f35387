"""Keep compiled kernels between runs, under a key that changes whenever their code could.

A compiled kernel contains the functions and constants that it uses, wherever they were defined,
but numba checks only the kernel's own file. So a kernel's files are named after a hash of
RecBoot's version, its module, and every module of RecBoot that this imports, directly or not.
"""

import hashlib
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from recboot_gui.core.version import __version__
from recboot_gui.system.folders import bound_tempfile

_IMPORT_ROOT = Path(__file__).parents[2]
# Parsing the modules would slow every launch. ruff allows no relative imports, which this misses.
_IMPORT = re.compile(r"^ *(?:from|import) (recboot_gui[\w.]*)(?: import (\([^)]*\)|.*))?", re.M)


def enable_cache(dispatcher: Any) -> None:
    """Cache what a numba function compiles, and delete what other builds left for its module."""
    function: Callable[..., Any] = dispatcher.py_func
    source = Path(function.__code__.co_filename)
    bound_tempfile()  # numba tries the folder of the source first.
    # Without a readable source or a writable folder, each launch compiles.
    with suppress(OSError, RuntimeError):
        key = _build_key(source)
        function.__qualname__ += f"_{key}"  # numba names the files after this.
        dispatcher.enable_caching()
        _remove_other_builds(Path(dispatcher.stats.cache_path), source.stem, key)


def _build_key(source: Path) -> str:
    # The standalone app has no source files. All its modules are inside the executable.
    files = {Path(sys.executable)} if getattr(sys, "frozen", False) else _with_imports(source)
    digests = b"".join(_digest(file) for file in sorted(files))
    return hashlib.sha256(__version__.encode() + digests).hexdigest()[:12]


def _with_imports(source: Path) -> set[Path]:
    found, waiting = set(), [source]
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += _imported_files(file)
    return found


@cache
def _imported_files(source: Path) -> list[Path]:
    """Return the files of RecBoot that a source file imports."""
    files = []
    for module, names in _IMPORT.findall(source.read_text(encoding="utf-8")):
        path = _IMPORT_ROOT.joinpath(*module.split("."))
        # What is imported from a package may be a module itself.
        members = [path / name for name in re.findall(r"\w+", names)] if path.is_dir() else []
        for each in (path, *members):
            files += [each.with_suffix(".py"), each / "__init__.py"]
    return [file for file in files if file.is_file()]


@cache
def _digest(file: Path) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


@cache
def _remove_other_builds(folder: Path, module: str, key: str) -> None:
    for file in folder.glob(f"{module}.*.nb[ic]"):
        if key not in file.name:
            file.unlink(missing_ok=True)
