"""The recommendation list, as rows or as a grid of cards, animated when its order changes."""

from itertools import pairwise

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, QTimeLine
from PySide6.QtWidgets import QWidget

from recboot_gui.kiosk.prepared_model import LIST_LENGTH
from recboot_gui.kiosk.visit import Entry
from recboot_gui.ui import icons, theme
from recboot_gui.ui.colours import mix
from recboot_gui.ui.interview.canvas import (
    FRAME_MILLISECONDS,
    MIDDLE,
    START,
    Canvas,
    ScaledWidget,
    centred,
    cut,
    grid,
    inset,
    measure,
)
from recboot_gui.ui.interview.controller import InterviewController
from recboot_gui.ui.interview.item_cards import ItemCard
from recboot_gui.ui.interview.text_layout import TextStyle

_ANIMATION_MILLISECONDS = 480
_RADIUS = 14
_ROOMY_ROW = 80  # A row this high has two lines for its title.


def draw_row(
    canvas: Canvas,
    box: QRectF,
    controller: InterviewController,
    item: int,
    rank: int,
    note: str,
    quiet: bool = False,
) -> None:
    """Draw a rank, a thumbnail and a title above a note. A `quiet` row's title is not bold."""
    c, room, catalogue = theme.colours(), inset(box, 5, 4), controller.wording.catalogue
    canvas.write(str(rank), cut(room, "left", 28, 4), TextStyle(19, True, 15), c.muted, MIDDLE)
    controller.cards.paint(canvas, cut(room, "left", min(room.height() * 0.78, 64), 10), item, 8)
    roomy = box.height() > _ROOMY_ROW
    room = centred(room, room.width(), room.height() if roomy else min(room.height(), 56))
    if note:
        line = cut(room, "bottom", 38 if roomy and not quiet else 20, 0)
        canvas.write(note, line, TextStyle(19 if roomy else 17, smallest=14), c.muted, down=START)
    name, style = (
        controller.wording.title(item),
        TextStyle(24 if roomy else 21, not quiet, smallest=17),
    )
    volume, small, endless = controller.wording.volume(item), TextStyle(17), QRectF(0, 0, 1e4, 30)
    # However long the title is, the volume's number keeps its room.
    kept = measure(volume, endless, small).width + 12 if volume else 0
    for_name = room.adjusted(0, 0, -kept, 0)
    if not measure(name, for_name, style).whole:
        style = TextStyle(14, not quiet, smallest=12)
    room.setLeft(canvas.write(name, for_name, style, c.text).right() + 9)
    creator = catalogue.creators[item].split(", ")[0]
    for fact in (*filter(None, (creator, catalogue.year_label(item))), ""):
        aside = " · ".join(filter(None, (volume, fact)))
        if measure(aside, endless, small).width + 2 < room.width():
            canvas.write(aside, room, small, c.muted)
            break


class RecommendationTile(ItemCard):
    """One recommendation: a row if it is over twice as wide as high, and otherwise a card."""

    entry: Entry

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(controller, parent, controller.open_pick)
        self.rank, self.opacity, self.reason = 0, 1.0, ""
        self.cell = QPointF()  # Its column and row now; fractions while it moves.

    def draw(self, canvas: Canvas) -> None:
        c, controller, room, item = theme.colours(), self._controller, self.box, self.item
        canvas.setOpacity(self.opacity)
        canvas.rounded_rect(
            room, mix(c.surface, c.accent, self.highlight), c.border, _RADIUS, line=1
        )
        if room.width() > 2 * room.height():
            cut(room, "right", self._draw_badge(canvas, inset(room, 7, 0)) + 4, 0)
            draw_row(canvas, room, controller, item, self.rank, self.reason)
        else:
            below = inset(cut(room, "bottom", 62, 0), 10, 5)
            controller.cards.paint(canvas, room, item, _RADIUS)
            canvas.write(self.reason, below, TextStyle(18, smallest=13), c.muted)
            corners = cut(inset(room, 7), "top", 36)
            if item in controller.wording.catalogue.new_items:
                self._draw_badge(canvas, corners)
            rank = cut(corners, "left", 36)
            canvas.rounded_rect(rank, c.surface, radius=18)
            canvas.write(str(self.rank), rank, TextStyle(19, True), c.text, MIDDLE)
        self.draw_focus(canvas, _RADIUS)

    def _draw_badge(self, canvas: Canvas, room: QRectF) -> float:
        """Draw the badge of a new or risen item at the right of `room`, and return its width."""
        c, entry, wording = theme.colours(), self.entry, self._controller.wording
        new, style = entry.pick.item in wording.catalogue.new_items, TextStyle(15, bold=True)
        if not (new or entry.arrived or entry.rise > 0):
            return 0
        words = wording.say("NEW") if new else str(entry.rise or "")
        width = measure(words, room, style).width + (18 if new else 28)
        pill = centred(cut(QRectF(room), "right", width), width, 26)
        solid = new or entry.arrived
        fill = c.accent if new else c.good if solid else mix(c.surface, c.good, 0.16)
        ink = c.surface if solid else c.good
        canvas.rounded_rect(pill, fill, radius=13)
        room = inset(pill, 5, 0)
        if not new:
            icons.paint(canvas, "arrow-up", cut(room, "left", 17, 0), ink)
        canvas.write(words, inset(room, -2, 0), style, ink, MIDDLE)
        return width


class RecommendationList(ScaledWidget):
    """Shows the visit's recommendations on a fixed pool of tiles.

    An item that stays in the list keeps its tile, which slides to the new rank. An item that enters
    the list takes a free tile and fades in.
    """

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(parent)
        self.columns = 1
        self.tiles: list[RecommendationTile] = []  # Those in use, best first.
        self._controller = controller
        self.all = [RecommendationTile(controller, self) for _ in range(LIST_LENGTH)]
        self._starts: dict[
            RecommendationTile, tuple[float, QPointF]
        ] = {}  # Opacity and cell before the move.
        self._animation = QTimeLine(
            _ANIMATION_MILLISECONDS, self, updateInterval=FRAME_MILLISECONDS
        )
        self._animation.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._animation.valueChanged.connect(self.arrange)

    def refresh(self) -> None:
        entries = self._controller.visit.entries
        held = {tile.item: tile for tile in self.tiles}
        kept = [held.get(entry.pick.item) for entry in entries]
        spare = [tile for tile in self.all if tile not in kept]
        same_order = kept == self.tiles
        self.tiles = [tile or spare.pop() for tile in kept]
        for place, (tile, entry) in enumerate(zip(self.tiles, entries, strict=True)):
            tile.entry, tile.rank, tile.reason = (
                entry,
                place + 1,
                self._controller.reason(entry.pick),
            )
            tile.setAccessibleDescription(tile.reason)
            tile.show_item(entry.pick.item)
            if tile not in kept:
                tile.opacity = 0.0
        for tile in spare:
            tile.hide()
        if not same_order:
            self._start_animation()

    def arrange(self) -> None:
        gap = 12 if self.columns > 2 else 6
        progress = self._animation.currentValue()
        first = grid(self.box, self.columns, LIST_LENGTH // self.columns, gap)[0]
        for place, tile in enumerate(self.tiles):
            opacity, start = self._starts[tile]
            end = QPointF(place % self.columns, place // self.columns)
            start = start if opacity else end + QPointF(0, 0.3)
            tile.cell = start + (end - start) * progress
            tile.opacity = opacity + (1 - opacity) * progress
            across, down = first.width() + gap, first.height() + gap
            self.place(tile, first.translated(tile.cell.x() * across, tile.cell.y() * down))
        self.update()

    def draw(self, canvas: Canvas) -> None:
        if not self.tiles:
            words = self._controller.wording.say("No {items} are left to suggest here.")
            canvas.write(words, self.box, TextStyle(26), theme.colours().muted, MIDDLE)

    def _start_animation(self) -> None:
        self._starts = {tile: (tile.opacity, tile.cell) for tile in self.tiles}
        for tile in reversed(self.tiles):
            if tile.opacity > 0:  # Rising tiles pass over falling ones, and both over new ones.
                tile.raise_()
        for first, second in pairwise(self.tiles):
            QWidget.setTabOrder(first, second)
        self._animation.stop()
        self._animation.start()
