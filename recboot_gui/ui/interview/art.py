"""Artwork for items with no poster: colours and a motif from the genres, varied by the id."""

import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainterPath, QPen, QPolygonF

from recboot_gui.ui.colours import mix, translucent
from recboot_gui.ui.interview.canvas import Canvas

_HUE_SPREAD = 0.045  # Of the colour wheel, each way: a wall of one genre still varies.


@dataclass(frozen=True)
class Look:
    """A card shades from `deep`, under its white title, to `bright`, under its motif."""

    deep: str
    bright: str
    glow: str
    # Draws on a card of this width and height, the lesser of which is 1.
    motif: Callable[[Canvas, float, float, "Look", Random], None]
    serif: bool = False
    seed: int = 0
    genre: str = ""  # The one that leads.


def _ink(canvas: Canvas, colour: str, opacity: float, line: float = 0) -> None:
    """Draw outlines of this width from now on or, with none, filled shapes."""
    paint = translucent(colour, opacity)
    canvas.setPen(QPen(paint, line) if line else QPen(Qt.PenStyle.NoPen))
    canvas.setBrush(QColor(Qt.GlobalColor.transparent) if line else paint)


def _disc(canvas: Canvas, x: float, y: float, radius: float) -> None:
    canvas.drawEllipse(QPointF(x, y), radius, radius)


def _shape(canvas: Canvas, *corners: tuple[float, float]) -> None:
    canvas.drawPolygon(QPolygonF([QPointF(x, y) for x, y in corners]))


def _orbits(canvas: Canvas, width: float, height: float, look: Look, random: Random) -> None:
    for _ in range(36):
        _ink(canvas, "#ffffff", random.uniform(0.2, 0.7))
        _disc(canvas, random.uniform(0, width), random.uniform(0, height * 0.7), 0.004)
    x, y = width - random.uniform(0.2, 0.34), random.uniform(0.22, 0.32)
    _ink(canvas, look.glow, 0.9)
    _disc(canvas, x, y, 0.12)
    for ring in range(1, 6):
        radius, angle = 0.1 + 0.125 * ring, random.uniform(1.6, 3.6)
        _ink(canvas, look.glow, 0.5 - 0.08 * ring, 0.005)
        _disc(canvas, x, y, radius)
        _ink(canvas, look.glow, 0.9 - 0.14 * ring)
        _disc(canvas, x + radius * math.cos(angle), y + radius * math.sin(angle), 0.02)


def _peaks(canvas: Canvas, width: float, height: float, look: Look, random: Random) -> None:
    _ink(canvas, look.glow, 0.9)
    _disc(canvas, width - random.uniform(0.22, 0.4), 0.24, 0.13)
    steps = math.ceil(width * 3.5)
    for layer in range(3):
        level = height * (0.46 + 0.17 * layer)
        ridge = [
            (width * step / steps, level - (step + layer) % 2 * random.uniform(0.08, 0.24))
            for step in range(steps + 1)
        ]
        slope = QLinearGradient(0, level - 0.24, 0, level + 0.3)
        slope.setColorAt(0, QColor(mix(look.bright, look.glow, 0.3 - 0.15 * layer)))
        slope.setColorAt(1, QColor(look.deep))
        canvas.setBrush(slope)
        _shape(canvas, *ridge, (width, height), (0, height))


def _streaks(canvas: Canvas, width: float, height: float, look: Look, random: Random) -> None:
    x, lean = width + 0.25, 0.55 * height
    for index in range(7):
        thick = random.uniform(0.02, 0.15)
        _ink(canvas, look.glow, 0.62 * 0.68**index)
        _shape(canvas, (x, 0), (x - thick, 0), (x - thick - lean, height), (x - lean, height))
        x -= thick + random.uniform(0.03, 0.09)


def _bubbles(canvas: Canvas, width: float, height: float, look: Look, random: Random) -> None:
    for index in range(18):
        away = random.random() ** 1.3
        _ink(
            canvas,
            "#ffffff" if index % 3 == 0 else look.glow,
            0.5 - 0.4 * away,
            index % 4 // 3 * 0.012,
        )
        x, y = width - away * min(width, 1.6), random.uniform(0, height * 0.6)
        _disc(canvas, x, y, random.uniform(0.025, 0.19 - 0.12 * away))


def _rays(canvas: Canvas, width: float, height: float, look: Look, random: Random) -> None:
    x, y, reach = width - random.uniform(0.18, 0.32), random.uniform(0.16, 0.26), width + height
    turn, wedge = random.random(), math.tau / 28
    _ink(canvas, look.glow, 0.14)
    for index in range(0, 28, 2):
        angles = (turn + wedge * index, turn + wedge * (index + 1))
        ends = ((x + reach * math.cos(angle), y + reach * math.sin(angle)) for angle in angles)
        _shape(canvas, (x, y), *ends)
    for radius, opacity in ((0.2, 0.25), (0.12, 0.9)):
        _ink(canvas, look.glow, opacity)
        _disc(canvas, x, y, radius)


def _hearts(canvas: Canvas, width: float, height: float, look: Look, random: Random) -> None:
    heart = QPainterPath(QPointF(0, 0.9))
    heart.cubicTo(-1.7, -0.2, -0.6, -1.35, 0, -0.45)
    heart.cubicTo(0.6, -1.35, 1.7, -0.2, 0, 0.9)
    canvas.translate(width - random.uniform(0.24, 0.34), 0.27)
    canvas.rotate(random.uniform(-20, 20))
    canvas.scale(0.14, 0.14)
    for opacity in (0.85, 0.2, 0.12, 0.08):
        _ink(canvas, look.glow, opacity)
        canvas.drawPath(heart)
        canvas.scale(1.75, 1.75)


def _blinds(canvas: Canvas, width: float, height: float, look: Look, random: Random) -> None:
    drop, reach = random.uniform(0.14, 0.3), min(width, random.uniform(0.8, 1.1))
    for slat in range(7):
        top, left = 0.105 * slat - 0.16, width - reach + 0.04 * slat
        _ink(canvas, look.glow, 0.6 * 0.74**slat)
        _shape(
            canvas, (width, top), (width, top + 0.06), (left, top + drop + 0.02), (left, top + drop)
        )


def _moon(canvas: Canvas, width: float, height: float, look: Look, random: Random) -> None:
    x, y = width - random.uniform(0.24, 0.36), 0.27
    for radius in (0.55, 0.4, 0.27):
        _ink(canvas, look.glow, 0.08)
        _disc(canvas, x, y, radius)
    whole, bite = QPainterPath(), QPainterPath()
    # Paths are cut coarsely, so these are built large and drawn small.
    whole.addEllipse(QPointF(), 160, 160)
    bite.addEllipse(QPointF(-random.uniform(55, 85), -45), 145, 145)
    canvas.translate(x, y)
    canvas.scale(0.001, 0.001)
    _ink(canvas, look.glow, 0.92)
    canvas.drawPath(whole.subtracted(bite))


def _sparkles(canvas: Canvas, width: float, height: float, look: Look, random: Random) -> None:
    for index in range(14):
        size, away = 0.2 / (1 + 0.7 * index), random.random() if index else 0.2
        x = width - 0.05 - away * min(width, 1.4)
        y = random.uniform(0.04, 0.55 * height) if index else 0.27
        star = QPainterPath(QPointF(x, y - size))
        for across, down in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            star.quadTo(x, y, x + across * size, y + down * size)
        _ink(canvas, look.glow, 0.95 - 0.7 * away)
        canvas.drawPath(star)


def _waves(canvas: Canvas, width: float, height: float, look: Look, random: Random) -> None:
    phase, steps = random.uniform(0, math.tau), 48
    for layer in range(5):
        shore = [
            (
                width * step / steps,
                (0.1 + 0.13 * layer) * (0.25 + step / steps)
                + 0.05 * math.sin(phase + layer * 0.7 + 7 * step / steps),
            )
            for step in range(steps + 1)
        ]
        _ink(canvas, look.glow, 0.2 - 0.03 * layer)
        _shape(canvas, (0, 0), *shore, (width, 0))


# The first to match leads, so the genres that say most about a title come first.
_LOOKS = {
    ("horror",): Look("#12060b", "#7a1020", "#ffb3a1", _moon, serif=True),
    ("animation", "child", "family"): Look("#0a4a8f", "#0b8794", "#ffe066", _bubbles),
    ("sci-fi", "science"): Look("#090f38", "#1c4fb8", "#6fe7ff", _orbits),
    ("western",): Look("#431c0b", "#b0561a", "#ffd98a", _peaks, serif=True),
    ("war", "histor"): Look("#1f1420", "#9c4a38", "#ffd9a0", _peaks, serif=True),
    ("music",): Look("#330d57", "#a3239b", "#ffd166", _rays),
    ("fantasy",): Look("#1d0f4d", "#6b35c4", "#ffe29a", _sparkles, serif=True),
    ("romance",): Look("#4f0c35", "#c72c62", "#ffc9d6", _hearts, serif=True),
    ("crime", "film-noir", "mystery"): Look("#0e1219", "#37475e", "#ffc857", _blinds),
    ("adventure",): Look("#06302e", "#14805e", "#ffe08a", _peaks),
    ("action", "sport"): Look("#3d0a12", "#c23616", "#ffc145", _streaks),
    ("comedy", "humo"): Look("#7a2a06", "#c25e00", "#ffe680", _rays),
    ("thriller",): Look("#07191f", "#125b68", "#7ff0d4", _blinds),
    ("documentary", "biograph"): Look("#1c2630", "#46667a", "#cfeaff", _waves),
    ("drama",): Look("#1a1a45", "#5145a6", "#ffb8a0", _waves, serif=True),
}


def look_of(item_id: str, genres: Sequence[str]) -> Look:
    """Return the leading genre's look, tinged by the next. With none known, the id picks one."""
    seed = zlib.crc32(item_id.encode(errors="replace"))
    looks = [
        replace(look, genre=genre)
        for starts, look in _LOOKS.items()
        for genre in genres
        if genre.casefold().startswith(starts)
    ] or [list(_LOOKS.values())[seed % len(_LOOKS)]]
    lead, second = looks[0], looks[:2][-1]
    bright = QColor(lead.bright)
    if bright.saturationF() < 0.5:  # A change of hue hardly shows in grey.
        bright = QColor(mix(lead.bright, second.bright, 0.45))
    hue = (bright.hueF() + Random(seed).uniform(-_HUE_SPREAD, _HUE_SPREAD)) % 1
    bright.setHsvF(hue, bright.saturationF(), bright.valueF())
    return replace(lead, deep=mix(lead.deep, second.deep, 0.3), bright=bright.name(), seed=seed)


def paint_art(canvas: Canvas, box: QRectF, look: Look, motif: bool = True) -> None:
    """Fill `box`, darkest at the bottom left, where a title goes."""
    wash = QLinearGradient(box.bottomLeft(), box.topRight())
    wash.setColorAt(0.05, QColor(look.deep))
    wash.setColorAt(1, QColor(look.bright))
    canvas.fillRect(box, wash)
    if motif:
        side = min(box.width(), box.height())
        canvas.save()
        canvas.translate(box.topLeft())
        canvas.scale(side, side)
        look.motif(canvas, box.width() / side, box.height() / side, look, Random(look.seed))
        canvas.restore()
