"""An item's card: its poster or generated art, with title, year and genres."""

from collections import OrderedDict

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QLinearGradient, QPainter, QPainterPath, QPixmap

from recboot_gui.kiosk.wording import Wording
from recboot_gui.ui.colours import translucent
from recboot_gui.ui.interview.art import Look, look_of, paint_art
from recboot_gui.ui.interview.canvas import END, RADIUS, Canvas, centred, cut, inset, measure
from recboot_gui.ui.interview.lettering import Style
from recboot_gui.ui.interview.posters import Posters

_POSTER_SHAPE = 2 / 3
_MOST_PIXELS = 12_000_000  # Of finished cards, kept so that a gliding list repaints cheaply.
_ROOMY_SIDE = 300  # In units. A card this large shows other titles too.
_THUMBNAIL_WIDTH = 100  # In units. A narrower card has no room for words.


class Cards:
    def __init__(self, wording: Wording, posters: Posters) -> None:
        self._wording, self._posters = wording, posters
        self._finished: OrderedDict[tuple[object, ...], QPixmap] = OrderedDict()
        self._pixels = 0

    def paint(self, canvas: Canvas, box: QRectF, item: int, radius: float = RADIUS) -> None:
        transform = canvas.deviceTransform()
        scale = abs(transform.determinant()) ** 0.5
        size = (box.size() * scale).toSize().expandedTo(QSize(1, 1))
        poster = self._posters.get(self._wording.catalogue.ids[item], size.height())
        key = (item, size.width(), size.height(), round(box.width()), poster is None)
        if key not in self._finished:
            self._keep(key, self._render(item, poster, size, scale, radius))
        self._finished.move_to_end(key)
        picture = self._finished[key]
        if transform.isRotating():
            canvas.drawPixmap(box, picture, QRectF(picture.rect()))
        else:  # On whole pixels, which keeps the title sharp.
            corner = transform.map(box.topLeft()).toPoint().toPointF()
            target = transform.inverted()[0].mapRect(QRectF(corner, size.toSizeF()))
            canvas.drawPixmap(target, picture, QRectF(picture.rect()))

    def forget(self) -> None:
        self._finished.clear()
        self._pixels = 0

    def _keep(self, key: tuple[object, ...], picture: QPixmap) -> None:
        self._finished[key] = picture
        self._pixels += picture.width() * picture.height()
        while self._pixels > _MOST_PIXELS and len(self._finished) > 1:
            _, oldest = self._finished.popitem(last=False)
            self._pixels -= oldest.width() * oldest.height()

    def _render(
        self, item: int, poster: QImage | None, size: QSize, scale: float, radius: float
    ) -> QPixmap:
        catalogue = self._wording.catalogue
        look = look_of(catalogue.ids[item], catalogue.genres[item])
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        whole = QRectF(0, 0, size.width() / scale, size.height() / scale)
        canvas = Canvas(picture, scale)
        with canvas:
            paint_art(canvas, whole, look, motif=poster is None)
            box = QRectF(whole)
            if poster and box.width() < 0.85 * box.height():
                _cover(canvas, box, poster)
            elif box.width() >= _THUMBNAIL_WIDTH:
                if poster:
                    width = min(box.height() * _POSTER_SHAPE, box.width() * 0.52)
                    _cover(canvas, cut(box, "left", width, 0), poster)
                self._letter(canvas, box, item, look)
            _round_corners(canvas, whole, radius)
        return picture

    def _letter(self, canvas: Canvas, box: QRectF, item: int, look: Look) -> None:
        wide = box.width() > 2.6 * box.height()
        shade = QLinearGradient(box.bottomLeft(), box.bottomRight() if wide else box.topLeft())
        shade.setColorAt(0.2, translucent(look.deep, 0.55))
        shade.setColorAt(0.85, translucent(look.deep, 0))
        canvas.fillRect(box, shade)
        side = min(box.width(), box.height())
        room = inset(box, max(14, side * 0.075), max(9, side * 0.07))
        small = round(min(30, max(16, side * 0.062)))
        details = self._wording.details(item)
        if measure(details, QRectF(0, 0, 1e4, small), Style(small)).width > room.width():
            details = " · ".join(filter(None, (self._wording.year(item), look.genre)))
        if details:
            line = cut(room, "bottom", small * 1.25, small * 0.25)
            canvas.write(details, line, Style(small, smallest=14), look.glow)
        title, largest = self._wording.title(item), round(max(34, side * 0.19))
        if side >= _ROOMY_SIDE and (aside := self._wording.aside(item)):
            style = Style(small, smallest=18)
            taken = canvas.write(
                aside,
                room.adjusted(0, room.height() - 2.5 * small, 0, 0),
                style,
                "#e6e8f2",
                down=END,
            )
            room.setBottom(taken.top() - 4)
        style = Style(largest, bold=True, smallest=max(15, largest // 4), serif=look.serif)
        # The motif keeps the top of the card, or the end of a banner, unless the title is long.
        clear = QRectF(room)
        cut(clear, "right" if wide else "top", side * (0.4 if wide else 0.3), 0)
        if measure(title, clear, style).font.pixelSize() >= max(19, largest * 0.45):
            room = clear
        else:  # Dim the motif, but not what is already written below.
            canvas.fillRect(box, _veil(box.top(), room.bottom(), look.deep))
        canvas.write(title, room.translated(0, 1.5), style, translucent("#000000", 0.4), down=END)
        canvas.write(title, room, style, "#ffffff", down=END)


def _veil(top: float, bottom: float, colour: str) -> QLinearGradient:
    veil = QLinearGradient(0, top, 0, bottom)
    veil.setColorAt(0.6, translucent(colour, 0.55))
    veil.setColorAt(1, translucent(colour, 0))
    return veil


def _cover(canvas: Canvas, box: QRectF, poster: QImage) -> None:
    part = box.size().scaled(poster.size().toSizeF(), Qt.AspectRatioMode.KeepAspectRatio)
    canvas.drawImage(box, poster, centred(QRectF(poster.rect()), part.width(), part.height()))


def _round_corners(canvas: Canvas, box: QRectF, radius: float) -> None:
    """Erase them: clipping would leave jagged edges."""
    corners = QPainterPath()
    corners.addRect(inset(box, -2))
    corners.addRoundedRect(box, radius, radius)
    canvas.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOut)
    canvas.fillPath(corners, Qt.GlobalColor.black)
