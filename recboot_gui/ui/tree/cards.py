"""Paints a node's card and the label of the branch above it.

Coordinates are pixels at a zoom of 1, with the origin in the middle of the card's top edge. The
caller translates and scales the painter.
"""

import math
from functools import lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from recboot_gui.data.ratings import Answer
from recboot_gui.inspection.layout import is_group, is_opening
from recboot_gui.inspection.naming import OPENING, capitalised
from recboot_gui.questions.question_set import Branch
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui import icons, text, theme
from recboot_gui.ui.colours import contrast, mix, text_on, translucent
from recboot_gui.ui.tree import formatting, wording
from recboot_gui.ui.tree.primitives import (
    draw_box,
    draw_slot,
    draw_text,
    elided,
    text_width,
    wrapped,
)
from recboot_gui.ui.tree.scene import LINE, TILE_HEAD, Scene

_RADIUS = 10
_SMALL, _BODY, _LISTED, _TITLE, _HEADLINE = 11, 12, 13, 14, 22
_GROUP_SERIES = (4, 7, 5)  # The series colours that are least like an answer's or the accent.


def mark_colour(name: str) -> str:
    """Return the colour of the badge with this icon name."""
    return theme.colours().warning if name in ("warning", "compare") else theme.colours().accent


def branch_colour(branch: Branch, place: int) -> str:
    """Return the colour of a branch's answer or, if it has none, one for its position."""
    colours = theme.colours()
    own = branch.answer
    return colours.series(_GROUP_SERIES[place]) if own is None else colours.answer(own)


def text_colour_on(fill: str) -> str:
    """Return black or white for text on `fill`, preferring white where both contrast enough."""
    return "#ffffff" if contrast("#ffffff", fill) >= 3.6 else text_on(fill)


@lru_cache(maxsize=4096)
def _title_lines(words: str, width: float, bold: bool) -> tuple[int, tuple[str, ...]]:
    """Return the largest font size at which a title fits uncut, and its lines at that size."""
    for pixels, most in ((_TITLE, 2), (_BODY, 2), (10, 3)):
        lines = wrapped(words, width, pixels, bold, most)
        if not lines[-1].endswith("…") or words.endswith("…"):
            break
    return pixels, lines


class CardPainter:
    def __init__(self, painter: QPainter, scene: Scene) -> None:
        self._painter, self._scene = painter, scene
        self._colours = theme.colours()
        self._card = self._inner = QRectF()  # Of the node being painted.

    def _begin(self, node: int) -> None:
        self._card = self._scene.shape.card(node)
        self._inner = self._card.adjusted(10, 0, -10, 0)

    def full(self, node: int, selected: bool) -> None:
        """Paint a card with everything: titles, users, score, expand button and badges."""
        self._begin(node)
        scene, colours, inner = self._scene, self._colours, self._inner
        self._background(node, selected, 0.16)
        tree, asks = scene.tree, not scene.tree.is_leaf(node)
        users = formatting.users(tree.users[node])
        if not scene.shape.paged or (scene.shape.tiled and node == ROOT):
            title = wording.node_title(tree, scene.terms, node)
            pixels, lines = _title_lines(title, inner.width(), asks)
            self._lines(lines, 17 if scene.shape.tiled else 24, pixels, asks, asks)
        else:
            if scene.shape.tiled:
                self._group_name(node)
            (self._page if tree.items_at(node) else self._note)(node)
            rule = QRectF(inner.left(), inner.bottom() - 48, inner.width(), 1)
            self._painter.fillRect(rule, translucent(colours.faint, 0.3))
        x = draw_text(self._painter, inner.left(), inner.bottom() - 30, users, colours.text, _BODY)
        self._value(node, x)
        self._score(node)
        if asks:
            self._handle(node)
        for place, name in enumerate(scene.marks.get(node, ())):
            colour = mark_colour(name)
            badge = QRectF(self._card.right() - 24 - 23 * place, -12, 21, 21)
            self._pill(badge, colours.surface, colour)
            icons.paint(self._painter, name, badge.adjusted(4, 4, -4, -4), colour)

    def headline(self, node: int, selected: bool) -> None:
        """Paint a card for a middling zoom: only its colour and first titles, in large type."""
        self._begin(node)
        scene, width = self._scene, self._inner.width()
        self._background(node, selected, 0.45)
        most = int(self._card.height() / (1.2 * _HEADLINE))
        names = list(map(scene.terms.name, scene.tree.items_at(node)[:most]))
        if is_opening(scene.tree, node):
            names = [OPENING]
        elif is_group(scene.tree, node):
            names = [scene.terms.step_into(scene.tree, node)]
        lines = tuple(elided(name, width, _HEADLINE) for name in names)
        if len(names) <= 1:
            lines = wrapped(names[0] if names else "Leaf", width, _HEADLINE, False, most)
        self._lines(lines, self._card.center().y(), _HEADLINE, False, bool(names))

    def branch(self, node: int) -> None:
        """Label the edge into a node with its name and its share of the parent's users."""
        scene, colours, tree = self._scene, self._colours, self._scene.tree
        branch, asked = scene.terms.branch_into(tree, node), tree.users[tree.parent[node]]
        share = text.percent(tree.users[node] / asked) if tree.users[node] else ""
        words, group = capitalised(branch.name), is_group(tree, node)
        if not (scene.shape.paged or group):
            words = scene.terms.answer(tree.branch_into(node))
        indent, tail = 9 if branch.answer is None else 25, text_width(share, _SMALL) + 15
        lines = wrapped(words, scene.shape.width - indent - tail, _SMALL, False, 2)
        width = indent + max(text_width(line, _SMALL) for line in lines) + tail
        height = 7 + 13 * len(lines)
        box = QRectF(-width / 2, -11 - height, width, height)
        colour = branch_colour(branch, 0 if group else tree.branch_into(node))
        ink, faint = (colours.text, colours.muted) if branch.answer is None else (colour, colour)
        fill, edge = colours.surface, mix(colours.surface, colour, 0.6)
        if node in scene.highlighted_path:
            ink, faint, fill, edge = *[colours.on_accent] * 2, *[colours.accent] * 2
        self._pill(box, fill, edge)
        middle = box.center().y()
        if branch.answer is not None:
            icon = QRectF(box.left() + 8, middle - 6.5, 13, 13)
            icons.paint(self._painter, branch.answer.word, icon, ink)
        for place, line in enumerate(lines):
            y = box.top() + 14 + 13 * place
            draw_text(self._painter, box.left() + indent, y, line, ink, _SMALL)
        draw_text(self._painter, box.right() - tail + 7, middle + 4, share, faint, _SMALL)

    def _group_name(self, node: int) -> None:
        scene, width = self._scene, self._inner.width()
        name = scene.terms.step_into(scene.tree, node)
        fits = text_width(name, _LISTED, True) <= width
        pixels = _LISTED if fits else _SMALL
        self._lines(wrapped(name, width, pixels, True, 2), TILE_HEAD / 2 + 4, pixels, True, True)

    def _page(self, node: int) -> None:
        """List a page's titles, each with its year or the highlighted person's answer, and then
        its slots. A tile that is too short for them all says how many it leaves out.
        """
        scene, colours, shape = self._scene, self._colours, self._scene.shape
        catalogue, width = scene.terms.catalogue, (self._inner.width() + 8) / shape.lists - 8
        stressed = {*scene.search_items, *(scene.diff.added(node) if scene.diff else ())}
        roomy, top = shape.lists == 1 and not shape.tiled, TILE_HEAD + 4 if shape.tiled else 8
        pixels, items, slots = (
            _LISTED if roomy else _BODY,
            scene.tree.items_at(node),
            scene.tree.slots[node],
        )

        def line_at(place: int) -> QRectF:
            across, down = divmod(place, shape.lines)
            return QRectF(self._inner.left() + across * (width + 8), top + down * LINE, width, LINE)

        room = shape.lists * shape.lines - slots
        for place in range(min(len(items), room), min(len(items), room) + slots):
            draw_slot(
                self._painter, line_at(place).adjusted(0, 2, 0, -0.5), wording.SLOT, _SMALL - 1
            )
        if len(items) > room:
            last, more = line_at(room - 1), f"and {len(items) - room + 1} more"
            draw_text(self._painter, last.left(), last.bottom() - 4, more, colours.muted, pixels)
            items = items[: room - 1]
        for place, item in enumerate(items):
            line = line_at(place)
            if item in stressed:
                self._painter.fillRect(
                    line.adjusted(-3, 1, 3, 0), QColor(mix(colours.surface, colours.warning, 0.2))
                )
            answer = (
                scene.answers.get(item, Answer.UNKNOWN)
                if node in scene.highlighted_path
                else Answer.UNKNOWN
            )
            year = catalogue.year_label(item) if roomy else ""
            tail, y = text_width(year, _SMALL), line.bottom() - 4
            if answer == Answer.UNKNOWN:
                draw_text(self._painter, line.right() - tail, y, year, colours.muted, _SMALL)
            else:
                tail = 14
                icon = QRectF(line.right() - tail, y - 12, tail, tail)
                icons.paint(self._painter, answer.word, icon, colours.answer(answer))
            name = elided(scene.terms.name(item), width - tail - 5 * bool(tail), pixels)
            draw_text(self._painter, line.left(), y, name, colours.text, pixels)

    def _note(self, node: int) -> None:
        """Name a leaf or the opening screen, and say what happens there."""
        scene, left, muted = self._scene, self._inner.left(), self._colours.muted
        width, top = self._inner.width(), TILE_HEAD if scene.shape.tiled else 4
        title, note, ink = wording.node_title(scene.tree, scene.terms, node), "", muted
        if (opening := scene.tree.opening) and node == ROOT:
            note, ink = wording.offer(opening), self._colours.text
        note = note or wording.after_leaf_note(scene.terms)
        pixels = _SMALL if scene.shape.tiled else _LISTED
        draw_text(
            self._painter, left, top + LINE, elided(title, width, pixels, True), ink, pixels, True
        )
        for place, line in enumerate(wrapped(note, width, _BODY, False, scene.shape.lines - 1)):
            draw_text(self._painter, left, top + LINE * (place + 2), line, muted, _BODY)

    def _background(self, node: int, selected: bool, strength: float) -> None:
        scene, colours, painter = self._scene, self._colours, self._painter
        fill, edge = colours.surface, mix(colours.border, colours.faint, 0.35)
        if scene.shading.trusted[node]:
            shade = scene.palette(self._colours)[scene.palette_indices[node]]
            fill, edge = mix(fill, shade, strength), mix(edge, shade, 0.4)
        ring = colours.warning if node in scene.flagged else ""
        if selected or node in scene.highlighted_path:
            ring = ring or colours.accent
        if selected or node in scene.found:
            halo = self._card.adjusted(-5, -5, 5, 5)
            draw_box(painter, halo, _RADIUS + 5, translucent(ring, 0.22))
        draw_box(painter, self._card, _RADIUS, fill, ring or edge, 2 if ring else 1)

    def _lines(
        self, lines: tuple[str, ...], middle: float, pixels: int, bold: bool, asks: bool
    ) -> None:
        colour, step = self._colours.text if asks else self._colours.muted, pixels * 1.2
        first = middle - step * (len(lines) - 1) / 2 + pixels * 0.36
        for place, line in enumerate(lines):
            y = first + step * place
            draw_text(self._painter, self._inner.left(), y, line, colour, pixels, bold)

    def _value(self, node: int, after: float) -> None:
        """Paint the measure that colours the tree, to the right of the x position `after`."""
        scene, inner = self._scene, self._inner
        value = float(scene.shading.values[node])
        if not math.isfinite(value):
            return
        words = formatting.measure_value(scene.shading.measure, value, scene.terms.metric)
        if scene.shape.tiled:  # No room for "better" or "worse", which the colour says too.
            words = words.split()[0]
        pixels = _SMALL - (text_width(words, _SMALL) + 16 > inner.right() - after)
        width, ink = text_width(words, pixels) + 12, self._colours.faint
        box = QRectF(inner.right() - width + 2, inner.bottom() - 42.5, width, 17)
        if scene.shading.trusted[node]:
            shade = scene.palette(self._colours)[scene.palette_indices[node]]
            self._pill(box, shade, shade)
            ink = text_colour_on(shade)
        draw_text(self._painter, box.left() + 6, inner.bottom() - 30, words, ink, pixels)

    def _score(self, node: int) -> None:
        """Paint the held-out score or, where too few held-out users come, the training score."""
        scene, stats, inner = self._scene, self._scene.stats, self._inner
        if stats is None or not (stats.heldout_users[node] or scene.tree.users[node]):
            return
        held = bool(stats.heldout_users[node])
        score = formatting.score((stats.heldout_score if held else stats.train_score)[node])
        name = "RMSE" if scene.terms.graded else "Found"
        words = f"{name} {score} {'held out' if held else 'training'}"
        ink = self._colours.muted if scene.reliable[held][node] else self._colours.faint
        draw_text(self._painter, inner.left(), inner.bottom() - 12, words, ink, _SMALL)

    def _handle(self, node: int) -> None:
        colours, is_expanded = self._colours, self._scene.layout.is_expanded(node)
        words, handle = (
            "−" if is_expanded else f"+{self._scene.below[node]}",
            self._scene.shape.handle(node),
        )
        width = max(text_width(words, _SMALL) + 14, handle.height())
        box = QRectF(-width / 2, handle.top(), width, handle.height())
        self._pill(box, colours.surface, mix(colours.border, colours.faint, 0.35))
        ink = colours.muted if is_expanded else colours.accent
        draw_text(
            self._painter, -text_width(words, _SMALL) / 2, box.bottom() - 5, words, ink, _SMALL
        )

    def _pill(self, box: QRectF, fill: str, edge: str) -> None:
        draw_box(self._painter, box, min(box.height() / 2, 10.5), fill, edge)
