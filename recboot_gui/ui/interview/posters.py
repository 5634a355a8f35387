"""Poster images, read in the background and kept within a fixed amount of memory."""

from collections import OrderedDict
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QImage, QImageReader

from recboot_gui.kiosk.posters import poster_files
from recboot_gui.ui.jobs import Jobs

_HEIGHTS = (128, 256, 512, 1024, 2048)
_MOST_BYTES = 96 * 2**20
_MOST_WAITING = 48

_Key = tuple[Path, int]


class Posters(QObject):
    changed = Signal()  # Another folder, or an image has arrived.
    failed = Signal(str)

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs, self._key = jobs, object()
        self._files: dict[str, Path] = {}
        self._images: OrderedDict[_Key, QImage] = OrderedDict()
        self._waiting: list[_Key] = []

    def use_folder(self, folder: Path | None) -> None:
        self._jobs.cancel(self._key)
        self._use_files({})
        if folder:
            self._jobs.start(
                "Listing posters",
                lambda monitor: poster_files(folder),
                self._use_files,
                on_error=lambda error: self.failed.emit(str(error)),
                key=self._key,
                quiet=True,
            )

    def get(self, item_id: str, pixels: float) -> QImage | None:
        """Return a poster to draw this many pixels high, or None if there is none, or none yet."""
        path = self._files.get(item_id)
        if path is None:
            return None
        key = (path, next((height for height in _HEIGHTS if height >= pixels), _HEIGHTS[-1]))
        if key in self._images:
            self._images.move_to_end(key)
            return self._images[key]
        if key not in self._waiting:
            self._waiting = [*self._waiting[1 - _MOST_WAITING :], key]
            self._read_next()
        return None

    def _use_files(self, files: dict[str, Path]) -> None:
        self._files = files
        self._images.clear()
        self._waiting.clear()
        self.changed.emit()

    def _read_next(self) -> None:
        if self._waiting and not self._jobs.busy(self._key):
            key = self._waiting[-1]  # The newest wish is the one on screen.
            self._jobs.start(
                "Reading a poster",
                lambda monitor: _read(*key),
                partial(self._keep, key),
                key=self._key,
                quiet=True,
            )

    def _keep(self, key: _Key, image: QImage) -> None:
        self._waiting = [other for other in self._waiting if other != key]
        if image.isNull():
            self._files.pop(key[0].stem, None)
        else:
            self._images[key] = image
            while sum(each.sizeInBytes() for each in self._images.values()) > _MOST_BYTES:
                self._images.popitem(last=False)
            self.changed.emit()
        self._read_next()


def _read(path: Path, height: int) -> QImage:
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    size, room = reader.size(), QSize(height, height)
    if size.boundedTo(room) != size:
        reader.setScaledSize(size.scaled(room, Qt.AspectRatioMode.KeepAspectRatio))
    return reader.read()
