"""Checks on an output path, made before any slow work."""

import os
from collections.abc import Iterable
from pathlib import Path

from recboot_gui.core.errors import DataError
from recboot_gui.system.folders import try_writing_in


def check_writable(output: Path) -> None:
    if output.is_dir():
        raise DataError(f"Could not write {output}: it is a folder.")
    try:
        try_writing_in(output.parent)
    except OSError as error:
        raise DataError(f"Could not write {output}: {error.strerror}.") from error
    if output.exists() and not os.access(output, os.W_OK):
        raise DataError(f"Could not write {output}: it is read-only.")


def check_not_an_input(output: Path, inputs: Iterable[Path]) -> None:
    """Raise DataError if writing `output` would overwrite one of `inputs`."""
    if output.exists() and any(each.exists() and output.samefile(each) for each in inputs):
        raise DataError(f"{output} is part of the input, so it will not be overwritten.")


def possible_paths(source: Path, names: Iterable[str]) -> list[Path]:
    """Return every path at which the reader may have found files with these names.

    The import report gives only names. The files lie beside `source`, or anywhere inside it if it
    is a folder.
    """
    folders = [source.parent]
    if source.is_dir():
        folders += [Path(folder) for folder, _, _ in os.walk(source)]
    return [folder / name for folder in folders for name in names if name]
