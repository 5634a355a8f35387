"""The recommendations, as rows or as a wall of cards, gliding to their new places."""

from itertools import pairwise

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, QVariantAnimation
from PySide6.QtWidgets import QWidget

from recboot_gui.kiosk.visit import LIST_LENGTH, Entry
from recboot_gui.ui import icons, text, theme
from recboot_gui.ui.colours import mix, text_on, translucent
from recboot_gui.ui.interview.canvas import (
    END,
    GAP,
    MIDDLE,
    START,
    Canvas,
    Scaled,
    centred,
    cut,
    grid,
    inset,
    measure,
)
from recboot_gui.ui.interview.controls import Pressable
from recboot_gui.ui.interview.director import Director
from recboot_gui.ui.interview.lettering import Style

_GLIDE_MILLISECONDS = 480
_ROW_RADIUS = 12
_READABLE = 17


class Tile(Pressable):
    entry: Entry

    def __init__(self, director: Director, parent: QWidget, as_card: bool) -> None:
        super().__init__(parent, lambda: director.open_pick(self.entry.pick.item))
        self._director, self._as_card = director, as_card
        self.rank, self.opacity = 0, 1.0
        self.spot = 0.0, QPointF()  # Its opacity and its place in the grid, in cells.
        self.hide()

    def draw(self, canvas: Canvas) -> None:
        c = theme.colours()
        canvas.setOpacity(self.opacity)
        radius = 16 if self._as_card else _ROW_RADIUS
        fill = mix(c.surface, c.accent, self.warmth)
        canvas.plate(self.box, fill, c.border, radius, line=1)
        if self._as_card:
            self._draw_card(canvas)
        else:
            self._draw_row(canvas)
        self.draw_focus(canvas, radius)

    def _draw_row(self, canvas: Canvas) -> None:
        c, director, pick = theme.colours(), self._director, self.entry.pick
        room = inset(self.box, 5, 5)
        canvas.write(str(self.rank), cut(room, "left", 32, 4), Style(21, True), c.muted, MIDDLE)
        director.cards.paint(canvas, cut(room, "left", room.height() * 0.7, 10), pick.item, 7)
        room = centred(room, room.width(), 54)
        figures = cut(room, "right", 70, 6)
        if self.entry.new or self.entry.rise > 0:
            self._draw_mark(canvas, centred(cut(figures, "bottom", 25, 0), 60, 22))
        self._draw_rating(canvas, figures)
        name, style, height = director.wording.title(pick.item), Style(23, True, 18), 30
        if not measure(name, cut(QRectF(room), "top", height), style).whole:
            style, height = Style(15, bold=True), 36  # Two lines.
        top = cut(room, "top", height, 0)
        top.setLeft(canvas.write(name, top, style, c.text).right() + 9)
        year = director.wording.year(pick.item)
        if measure(year, self.box, Style(18)).width < top.width():
            canvas.write(year, top, Style(18), c.muted)
        self._draw_reason(canvas, room, MIDDLE)

    def _draw_card(self, canvas: Canvas) -> None:
        c, director, pick = theme.colours(), self._director, self.entry.pick
        room = self.box
        below = inset(cut(room, "bottom", 96, 0), 12, 5)
        director.cards.paint(canvas, room, pick.item)
        line = cut(below, "top", 34, 1)
        canvas.write(str(self.rank), cut(line, "left", 40, 4), Style(23, True), c.accent)
        self._draw_rating(canvas, cut(line, "left", 76, 4))
        icons.paint(canvas, "seen", cut(line, "right", 26, 8), "muted")
        self._draw_mark(canvas, centred(cut(line, "right", 58), 58, 23))
        self._draw_reason(canvas, below, START)

    def _draw_reason(self, canvas: Canvas, box: QRectF, down: float) -> None:
        """Drop the word "because" sooner than make the rest small."""
        reason, pick = self._director.wording.reason, self.entry.pick
        style = Style(19, smallest=14)
        block = measure(reason(pick), box, style)
        words = reason(pick, short=block.font.pixelSize() < _READABLE)
        canvas.write(words, box, style, theme.colours().muted, down=down)

    def _draw_rating(self, canvas: Canvas, box: QRectF) -> None:
        icons.paint(canvas, "star", cut(box, "left", 22, 4), "warning")
        rating, style = text.number(self.entry.pick.rating, 1), Style(21, True, smallest=12)
        canvas.write(rating, box, style, theme.colours().text)

    def _draw_mark(self, canvas: Canvas, box: QRectF) -> None:
        c, style = theme.colours(), Style(15, bold=True)
        if self.entry.new:
            canvas.plate(box, c.accent, radius=box.height() / 2)
            canvas.write("NEW", box, style, text_on(c.accent), MIDDLE)
        elif self.entry.rise > 0:
            canvas.plate(box, translucent(c.good, 0.16), radius=box.height() / 2)
            room = centred(box, 20 + measure(str(self.entry.rise), box, style).width, box.height())
            icons.paint(canvas, "arrow-up", cut(room, "left", 17, 0), "good")
            canvas.write(str(self.entry.rise), room, style, c.good, END)


class PickList(Scaled):
    """Its ten tiles last for good: an item that stays keeps its own, and newcomers get the rest."""

    def __init__(self, director: Director, parent: QWidget, as_cards: bool) -> None:
        super().__init__(parent)
        self.columns = 1
        self.tiles: list[Tile] = []  # Those in use, best first.
        self._director, self._gap = director, GAP if as_cards else 5
        self._all = [Tile(director, self, as_cards) for _ in range(LIST_LENGTH)]
        self._starts: dict[Tile, tuple[float, QPointF]] = {}
        self._progress = 1.0
        self._glide = QVariantAnimation(self)
        self._glide.setDuration(_GLIDE_MILLISECONDS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.valueChanged.connect(self._advance)

    def refresh(self) -> None:
        entries, wording = self._director.visit.entries, self._director.wording
        held = {tile.entry.pick.item: tile for tile in self.tiles}
        kept = [held.get(entry.pick.item) for entry in entries]
        spare = [tile for tile in self._all if tile not in kept]
        same_order = kept == self.tiles
        self.tiles = [tile or spare.pop() for tile in kept]
        for place, (tile, entry) in enumerate(zip(self.tiles, entries, strict=True)):
            tile.entry, tile.rank = entry, place + 1
            tile.setAccessibleName(wording.catalogue.label(entry.pick.item))
            tile.setAccessibleDescription(wording.reason(entry.pick))
            tile.show()
            if tile not in kept:
                tile.spot = 0.0, self._cell(place) + QPointF(0, 0.3)
        for tile in spare:
            tile.hide()
        if not same_order:
            self._start_gliding()

    def arrange(self) -> None:
        first = grid(self.box, self.columns, LIST_LENGTH // self.columns, self._gap)[0]
        for place, tile in enumerate(self.tiles):
            opacity, start = self._starts[tile]
            cell = start + (self._cell(place) - start) * self._progress
            tile.opacity = opacity + (1 - opacity) * self._progress
            tile.spot = tile.opacity, cell
            across, down = first.width() + self._gap, first.height() + self._gap
            self.place(tile, first.translated(cell.x() * across, cell.y() * down))
        self.update()

    def draw(self, canvas: Canvas) -> None:
        if not self.tiles:
            words = f"No {self._director.wording.nouns} are left to suggest here."
            canvas.write(words, self.box, Style(26), theme.colours().muted, MIDDLE)

    def _cell(self, place: int) -> QPointF:
        return QPointF(place % self.columns, place // self.columns)

    def _start_gliding(self) -> None:
        self._starts = {tile: tile.spot for tile in self.tiles}
        for tile in reversed(self.tiles):
            if tile.spot[0] > 0:  # Climbers pass over the rest, and everyone over newcomers.
                tile.raise_()
        for first, second in pairwise(self.tiles):
            QWidget.setTabOrder(first, second)
        self._glide.stop()
        self._progress = 0.0
        self._glide.start()

    def _advance(self, progress: float) -> None:
        self._progress = progress
        self.arrange()
