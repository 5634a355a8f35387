"""Finding items' posters in a folder."""

from pathlib import Path

from recboot_gui.core.errors import DataError

SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")


def poster_files(folder: Path) -> dict[str, Path]:
    """Return the folder's images by item id: "1917.jpg" is item 1917's.

    Ids come from files, so no path is ever built from one. Links out of the folder are left out.
    """
    try:
        folder = folder.resolve()
        images = sorted(path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES)
        return {
            path.stem: path
            for path in images
            if path.is_file() and (not path.is_symlink() or path.resolve().is_relative_to(folder))
        }
    except OSError as error:
        raise DataError(f"Could not read the poster folder {folder}: {error.strerror}.") from error
