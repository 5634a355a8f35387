"""The items' pictures, from files on this computer. A web address is never fetched.

Names come from a table, so no path is built from one: files are listed, and then matched.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.reading.files import File, check_limit, files_below, files_beside
from recboot_gui.data.reading.finding import Finder
from recboot_gui.data.reading.options import NONE, named
from recboot_gui.system.paths import as_path

_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp")
_USUAL_FOLDERS = {"pictures", "images", "img", "posters", "covers", "photos"}
_DEPTH = 3


def picture_files(
    finder: Finder, table: File | None, names: Sequence[str], monitor: Monitor
) -> list[File]:
    """List the pictures in the chosen folder, or else near the table that has these `names`."""
    wanted = finder.options.pictures
    inside = [file for file in finder.inside or () if _is_picture(file.name)]
    if wanted == NONE:
        return []
    if wanted is not None:
        if chosen := [file for file in inside if str(wanted).strip("/") in file.path.parts[:-1]]:
            return _within(chosen, finder.path)
        if not (folder := as_path(wanted)).is_dir():
            raise DataError(f"{folder} is not a folder. Check {named('pictures')}.")
        return _within(files_below(folder, _DEPTH, monitor, _is_picture), folder)
    paths = [_path(name) for name in names if name and "://" not in name]
    folders = _USUAL_FOLDERS | {path.parts[0] for path in paths if len(path.parts) > 1}
    if table is None or table.on_disk is None or table in (finder.inside or ()):
        beside = table.path.parent if table else None
        near = [
            file
            for file in inside
            if file.path.parent == beside or folders & {*_path(str(file.path)).parts[:-1]}
        ]
        return _within(inside if paths else near, finder.path)
    home = table.on_disk.absolute().parent
    files = files_beside(table.on_disk.absolute(), _is_picture)
    try:
        entries = sorted(home.iterdir())
    except OSError:  # A table may be readable in a folder that cannot be listed.
        entries = []
    for folder in entries:
        if folder.name.lower() in folders and folder.is_dir():
            below = files_below(folder, _DEPTH, monitor, _is_picture)
            files += [replace(file, path=folder.name / file.path) for file in below]
    return _within(files, home)


def read_pictures(
    files: list[File], ids: Sequence[str], names: Sequence[str], monitor: Monitor
) -> tuple[bytes, ...]:
    """Return each item's picture: the file that its row names, or else one named by its id."""
    by_ending: dict[tuple[str, ...], File] = {}
    for file in sorted(files, key=lambda file: len(file.path.parts)):
        parts = _path(str(file.path)).parts
        for start in range(len(parts)):
            by_ending.setdefault(parts[start:], file)
    by_id = {file.path.stem: file for file in files}

    def find(item_id: str, name: str) -> File | None:
        parts = _path(unquote(name.partition("?")[0]) if "://" in name else name).parts
        found = (by_ending.get(parts[start:]) for start in range(len(parts)))
        return next(filter(None, found), None) or by_id.get(item_id)

    chosen = list(map(find, ids, names))
    advice = f"Make them smaller, or set {named('pictures')} to none."
    for file in filter(None, chosen):
        check_limit(
            file.size, limits.MAX_PICTURE_BYTES, f"The picture {file.name} is", "bytes", advice
        )
    total = sum(file.size for file in chosen if file)
    check_limit(total, limits.MAX_PICTURES_BYTES, "Together, the pictures are", "bytes", advice)
    pictures = []
    for item, own in enumerate(chosen):
        monitor.report("Reading pictures", item / len(ids))
        pictures.append(_content(own) if own else b"")
    return tuple(pictures)


def _content(file: File) -> bytes:
    try:
        with file.open() as (stream, _):
            return stream.read(file.size)
    except DataError:  # The item gets a drawn card.
        return b""


def _within(files: list[File], folder: Path | None) -> list[File]:
    """Drop links out of the folder, which could put any file of this computer into a model."""
    root = (folder or Path()).resolve()
    return [
        file for file in files if not file.on_disk or file.on_disk.resolve().is_relative_to(root)
    ]


def is_picture_address(url: str) -> bool:
    return _is_picture(url.partition("?")[0])


def _is_picture(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/").lower())
