"""An item's card: its picture or drawn art, with title, maker, year and genres."""

from collections import OrderedDict
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPainterPath, QPixmap

from recboot_gui.kiosk.looks import Look, initial
from recboot_gui.kiosk.wording import Wording
from recboot_gui.ui.colours import translucent
from recboot_gui.ui.interview.art import paint_art
from recboot_gui.ui.interview.canvas import END, RADIUS, Canvas, centred, cut, inset, measure
from recboot_gui.ui.interview.lettering import Style
from recboot_gui.ui.interview.posters import Posters

_MOST_PIXELS = 12_000_000  # Of finished cards, kept so that a gliding list repaints cheaply.
_THUMBNAIL_WIDTH = 90  # In units. A narrower card has no room for words.
_SMALLEST_MOTIF = 24
_WIDE = 1.45  # A card this much wider than high has its art beside the words, not above them.


class Cards:
    def __init__(self, posters: Posters) -> None:
        self._posters = posters
        self._wording: Wording | None = None
        self._finished: OrderedDict[tuple[object, ...], QPixmap] = OrderedDict()
        self._pixels = 0

    def use(self, wording: Wording) -> None:
        if wording != self._wording:
            self._wording = wording
            self.forget()

    def paint(self, canvas: Canvas, box: QRectF, item: int, radius: float = RADIUS) -> None:
        transform = canvas.deviceTransform()
        scale = abs(transform.determinant()) ** 0.5
        size = (box.size() * scale).toSize().expandedTo(QSize(1, 1))
        poster = self._posters.get(item, max(size.width(), size.height()))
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
        assert self._wording
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        whole = QRectF(0, 0, size.width() / scale, size.height() / scale)
        canvas = Canvas(picture, scale)
        with canvas:
            if whole.width() >= _THUMBNAIL_WIDTH:
                _paint_card(canvas, whole, self._wording, item, poster)
            elif poster:
                _cover(canvas, whole, poster)
            else:
                side = min(whole.width(), whole.height()) * 0.66
                look, title = self._wording.look(item), self._wording.title(item)
                paint_art(canvas, whole, look, centred(whole, side, side), initial(title))
            _round_corners(canvas, whole, radius)
        return picture


def _paint_card(
    canvas: Canvas, box: QRectF, wording: Wording, item: int, poster: QImage | None
) -> None:
    """The words take the room that they need, and the motif what is left."""
    look, title, wide = wording.look(item), wording.title(item), box.width() > _WIDE * box.height()
    side = min(box.width(), box.height())
    room = inset(box, max(11, side * 0.07), max(9, side * 0.07))
    if wide:
        art = cut(room, "right", min(box.height() * 0.62, box.width() * 0.24), 6)
    small = round(min(28, max(16, side * 0.07)))
    makers, line = wording.catalogue.creators[item], QSizeF(room.width(), small)
    lines = [
        (words, cut(room, "bottom", small * 1.25, 2), ink)
        for words, ink in (
            (_fitting(wording.details(item), wording.details(item, 1), line), look.glow),
            (_fitting(makers, makers.split(", ")[0], line), "#ffffff"),
        )
        if words
    ]
    largest = round(min(68, max(27, side * 0.16)))
    style = Style(largest, bold=True, smallest=max(14, largest // 3), serif=look.serif)
    clear = QRectF(room)
    cut(clear, "top", 22 if wide else box.height() * 0.36, 0)
    block = measure(title, clear, style)
    words = clear if block.whole and block.font.pixelSize() >= (14 if wide else 16) else room
    block = measure(title, words, style)
    top = words.bottom() - block.height
    if not wide:
        art = QRectF(room.topLeft(), QPointF(room.right(), min(top - 6, box.height() * 0.62)))
    size = max(1, min(art.width() * (1 if wide else 0.7), art.height() * 0.86))
    if poster:
        _paint_poster(canvas, box, look, poster, art.left() - 4 if wide else 0, top)
    else:
        shown = look if size >= _SMALLEST_MOTIF else replace(look, motif="")
        letter = initial(title) * (size >= _SMALLEST_MOTIF)
        paint_art(canvas, box, shown, centred(art, size, size), letter)
        if top < box.height() * 0.3:  # White is hard to read on the brightest colours.
            canvas.fillRect(box, translucent(look.deep, 0.25))
    canvas.write(title, words.translated(0, 1.5), style, translucent("#000000", 0.4), down=END)
    canvas.write(title, words, style, "#ffffff", down=END)
    for fact, place, ink in lines:
        canvas.write(fact, place, Style(small, smallest=13), ink)


def _fitting(whole: str, shorter: str, line: QSizeF) -> str:
    width = measure(whole, QRectF(0, 0, 1e4, 100), Style(round(line.height()))).width
    return whole if width <= line.width() else shorter


def _paint_poster(
    canvas: Canvas, box: QRectF, look: Look, poster: QImage, left: float, words_top: float
) -> None:
    """Show it to the right of `left` or, with that 0, across the top, fading under the words."""
    canvas.fillRect(box, QColor(look.deep))
    natural = box.width() * poster.height() / poster.width()
    height = box.height() if left else min(box.height(), max(natural, words_top))
    _cover(canvas, QRectF(left, 0, box.width() - left, height), poster)
    if not left:
        fade = QLinearGradient(0, words_top - box.height() * 0.14, 0, words_top + 8)
        fade.setColorAt(0, translucent(look.deep, 0))
        fade.setColorAt(1, translucent(look.deep, 0.88))
        canvas.fillRect(box, fade)


def _cover(canvas: Canvas, box: QRectF, poster: QImage) -> None:
    part = box.size().scaled(poster.size().toSizeF(), Qt.AspectRatioMode.KeepAspectRatio)
    canvas.fillRect(box, Qt.GlobalColor.white)  # Cut-outs of products are made for white.
    canvas.drawImage(box, poster, centred(QRectF(poster.rect()), part.width(), part.height()))


def _round_corners(canvas: Canvas, box: QRectF, radius: float) -> None:
    """Erase them: clipping would leave jagged edges."""
    corners = QPainterPath()
    corners.addRect(inset(box, -2))
    corners.addRoundedRect(box, radius, radius)
    canvas.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOut)
    canvas.fillPath(corners, Qt.GlobalColor.black)
