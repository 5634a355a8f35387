"""Painting an item's card: its poster or a placeholder, with title, creator, year and genres."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QLinearGradient,
    QPainter,
    QPainterPath,
    QPixmap,
    QPixmapCache,
)

from recboot_gui.kiosk.card_style import CardStyle, style_of
from recboot_gui.kiosk.wording import Wording
from recboot_gui.ui.colours import translucent
from recboot_gui.ui.interview.canvas import END, RADIUS, Canvas, centred, cut, inset, measure
from recboot_gui.ui.interview.placeholder import paint_placeholder
from recboot_gui.ui.interview.posters import Posters
from recboot_gui.ui.interview.text_layout import TextStyle

CACHE_KILOBYTES = 48_000  # The size of QPixmapCache that holds a few screens of rendered cards.

_THUMBNAIL_WIDTH = 90  # In units. A narrower card has no room for words.
_SMALLEST_MOTIF = 24
_WIDE = 1.45  # A card this much wider than high has its picture beside the text.


@dataclass(frozen=True)
class CardPainter:
    """Paints the cards of one catalogue in one language.

    Each card is rendered once per size and kept in QPixmapCache, so animations repaint cheaply.
    """

    posters: Posters
    wording: Wording

    def paint(self, canvas: Canvas, box: QRectF, item: int, radius: float = RADIUS) -> None:
        """Paint an item's card in `box`. A placeholder stands in until its poster is decoded."""
        transform, wording = canvas.deviceTransform(), self.wording
        scale = abs(transform.determinant()) ** 0.5
        size = (box.size() * scale).toSize().expandedTo(QSize(1, 1))
        poster = self.posters.get(item, max(size.width(), size.height()))
        look = style_of(wording.catalogue, item)
        # The key holds all that the card shows, so the cache never needs to be invalidated.
        shown = wording.title(item), wording.details(item), wording.catalogue.creators[item], look
        key = repr((shown, poster and poster.cacheKey(), size.toTuple(), round(box.width())))
        picture = QPixmap()
        if not QPixmapCache.find(key, picture):
            picture = self._render(item, look, poster, size, scale, radius)
            QPixmapCache.insert(key, picture)
        if not transform.isRotating():  # Align to whole pixels, which keeps the title sharp.
            corner = transform.map(box.topLeft()).toPoint().toPointF()
            box = transform.inverted()[0].mapRect(QRectF(corner, size.toSizeF()))
        canvas.drawPixmap(box, picture, QRectF(picture.rect()))

    def _render(
        self,
        item: int,
        look: CardStyle,
        poster: QImage | None,
        size: QSize,
        scale: float,
        radius: float,
    ) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        whole = QRectF(0, 0, size.width() / scale, size.height() / scale)
        canvas = Canvas(picture, scale)
        with canvas:
            if whole.width() >= _THUMBNAIL_WIDTH:
                _paint_card(canvas, whole, self.wording, item, look, poster)
            elif poster:
                _cover(canvas, whole, poster)
            else:
                side = min(whole.width(), whole.height()) * 0.66
                paint_placeholder(canvas, whole, look, centred(whole, side, side), "")
            _round_corners(canvas, whole, radius)
        return picture


def _paint_card(
    canvas: Canvas, box: QRectF, wording: Wording, item: int, look: CardStyle, poster: QImage | None
) -> None:
    """Paint a full card. The text takes the room that it needs, and the motif gets the rest."""
    title, wide = wording.title(item), box.width() > _WIDE * box.height()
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
    style = TextStyle(largest, bold=True, smallest=max(14, largest // 3), serif=look.serif)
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
        paint_placeholder(canvas, box, shown, centred(art, size, size), "")
        if top < box.height() * 0.3:  # White is hard to read on the brightest colours.
            canvas.fillRect(box, translucent(look.deep, 0.25))
    canvas.write(title, words.translated(0, 1.5), style, translucent("#000000", 0.4), down=END)
    canvas.write(title, words, style, "#ffffff", down=END)
    for fact, place, ink in lines:
        canvas.write(fact, place, TextStyle(small, smallest=13), ink)


def _fitting(whole: str, shorter: str, line: QSizeF) -> str:
    """Return `whole` if it fits on the line, and otherwise `shorter`."""
    width = measure(whole, QRectF(0, 0, 1e4, 100), TextStyle(round(line.height()))).width
    return whole if width <= line.width() else shorter


def _paint_poster(
    canvas: Canvas, box: QRectF, look: CardStyle, poster: QImage, left: float, words_top: float
) -> None:
    """Paint the poster part of a card.

    On a wide card it fills the area to the right of `left`. With `left` 0 it spans the width, and
    fades out behind the text that starts at `words_top`.
    """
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
    """Fill `box` with the middle of the poster, cropped to keep its aspect ratio."""
    part = box.size().scaled(poster.size().toSizeF(), Qt.AspectRatioMode.KeepAspectRatio)
    canvas.fillRect(box, Qt.GlobalColor.white)  # Cut-outs of products are made for white.
    canvas.drawImage(box, poster, centred(QRectF(poster.rect()), part.width(), part.height()))


def _round_corners(canvas: Canvas, box: QRectF, radius: float) -> None:
    """Erase the corners, since clipping is not antialiased and would leave jagged edges."""
    corners = QPainterPath()
    corners.addRect(inset(box, -2))
    corners.addRoundedRect(box, radius, radius)
    canvas.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOut)
    canvas.fillPath(corners, Qt.GlobalColor.black)
