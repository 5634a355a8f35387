"""Items' pictures, decoded in the background and kept within a fixed amount of memory.

A picture in the local poster folder takes precedence over one stored in the catalogue.
"""

from collections import OrderedDict
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QObject, QSize, Qt, Signal
from PySide6.QtGui import QImage, QImageReader

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.kiosk.posters import poster_files
from recboot_gui.ui.jobs import Jobs

MOST_PIXELS = 50_000_000

_FORMATS = (b"jpeg", b"png", b"webp", b"gif", b"bmp")  # Not SVG, which can name other files.
_HEIGHTS = (128, 256, 512, 1024, 2048)
_MOST_BYTES = 96 * 2**20
_MOST_WAITING = 96

_Key = tuple[int, int]  # An item and a height.


class Posters(QObject):
    """A least-recently-used cache of decoded pictures, which reads one at a time on request."""

    changed = Signal()  # The folder has changed, or a picture has been decoded.
    failed = Signal(str)  # Why the poster folder cannot be read.

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.unreadable = False  # Whether the poster folder could not be listed.
        self._catalogue = Catalogue.untitled(())
        self._files: dict[str, Path] = {}
        self._images: OrderedDict[_Key, QImage] = OrderedDict()
        self._waiting: list[_Key] = []
        self._damaged: set[int] = set()

    def use(self, catalogue: Catalogue, folder: Path | None) -> None:
        """Switch to another catalogue or poster folder, and drop what was decoded."""
        self._jobs.cancel(self)
        self._catalogue, self.unreadable = catalogue, False
        self._use_files({})
        if folder:
            self._jobs.start(
                "Listing posters",
                lambda monitor: poster_files(folder),
                self._use_files,
                on_error=self._folder_failed,
                key=self,
                quiet=True,
            )

    def get(self, item: int, pixels: float) -> QImage | None:
        """Return a picture to draw this many pixels high, or None if there is none yet.

        A picture that is not in the cache is queued for reading, and `changed` tells of its
        arrival.
        """
        if item in self._damaged or not self._source(item):
            return None
        key = (item, next((height for height in _HEIGHTS if height >= pixels), _HEIGHTS[-1]))
        if key in self._images:
            self._images.move_to_end(key)
            return self._images[key]
        if key not in self._waiting:
            self._waiting = [*self._waiting[1 - _MOST_WAITING :], key]
            self._read_next()
        return None

    def _source(self, item: int) -> Path | bytes:
        return self._files.get(self._catalogue.ids[item]) or self._catalogue.pictures[item]

    def _folder_failed(self, error: BaseException) -> None:
        self.unreadable = True
        self.changed.emit()
        self.failed.emit(str(error))

    def _use_files(self, files: dict[str, Path]) -> None:
        self._files = files
        for each in (self._images, self._waiting, self._damaged):
            each.clear()
        self.changed.emit()

    def _read_next(self) -> None:
        if self._waiting and not self._jobs.busy(self):
            item, height = key = self._waiting[-1]  # The latest request is for what is on screen.
            source = self._source(item)
            self._jobs.start(
                "Reading a picture",
                lambda monitor: _read(source, height),
                partial(self._keep, key),
                key=self,
                quiet=True,
            )

    def _keep(self, key: _Key, image: QImage) -> None:
        self._waiting = [other for other in self._waiting if other != key]
        if image.isNull():
            self._damaged.add(key[0])
        else:
            self._images[key] = image
            while sum(each.sizeInBytes() for each in self._images.values()) > _MOST_BYTES:
                self._images.popitem(last=False)
            self.changed.emit()
        self._read_next()


def _read(source: Path | bytes, height: int) -> QImage:
    """Decode a picture to fit a square of this height. A damaged or huge one gives a null image."""
    content = QBuffer()
    if isinstance(source, bytes):
        content.setData(source)
    reader = QImageReader(content) if isinstance(source, bytes) else QImageReader(str(source))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    if reader.format().data() not in _FORMATS:
        return QImage()
    size, room = reader.size(), QSize(height, height)
    if size.width() * size.height() > MOST_PIXELS:
        return QImage()
    if size.boundedTo(room) != size:
        reader.setScaledSize(size.scaled(room, Qt.AspectRatioMode.KeepAspectRatio))
    return reader.read()
