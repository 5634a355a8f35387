"""What stands around the stage's tree: the count, the top node, the QR code and the verdict."""

from dataclasses import replace
from functools import lru_cache

import segno
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.data.visits.records import Source
from recboot_gui.data.visits.verdict import Verdict
from recboot_gui.kiosk.node_summary import NodeSummary, Shares
from recboot_gui.kiosk.room import Room, Visitor
from recboot_gui.ui import text
from recboot_gui.ui.colours import mix
from recboot_gui.ui.stage.pen import CENTRE, RIGHT, Pen, width_of

_PADDING = 20
_NARROW = 660  # A panel that is no wider than this stands beside the kiosk.
_TAG = 96  # The room for what a followed visitor said.
_QUIET_MODULES = 3  # The white border that a scanner needs around a QR code.


def paint_count(pen: Pen, box: QRectF, room: Room) -> None:
    colours = pen.colours
    pen.write(_strip(box, 4, 116), f"{room.joined:,}", 108, colours.accent, CENTRE, bold=True)
    if room.simulated:
        badge = _strip(box, 124, 46).adjusted(22, 0, -22, 0)
        pen.fill(badge, colours.warning, 23)
        pen.write(badge, "simulated", 30, colours.window, CENTRE, bold=True)
    else:
        pen.write(_strip(box, 120, 46), "joined", 36, colours.text, CENTRE)
    pen.write(_strip(box, 180, 32), f"{room.finished:,} finished", 24, colours.muted, CENTRE)


def paint_invitation(pen: Pen, box: QRectF, url: str, starting: bool, local: bool) -> None:
    colours = pen.colours
    side = box.height() - (54 if local else 30)
    square = QRectF(box.center().x() - side / 2, box.top(), side, side)
    if not url:
        pen.fill(square, colours.surface)
        words = "Starting…" if starting else "No server"
        pen.write(square, words, 26, colours.muted, CENTRE)
        return
    pen.fill(square, "#ffffff")  # In either theme, since some scanners need dark on light.
    code = _qr_code(url)
    border = side * _QUIET_MODULES / (code.width() + 2 * _QUIET_MODULES)
    pen.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    pen.painter.drawImage(square.adjusted(border, border, -border, -border), code)
    address = url.removeprefix("http://").rstrip("/")
    pen.write(_strip(box, side + 3, 28), address, 23, colours.text, CENTRE, bold=True)
    if local:
        pen.write(_strip(box, side + 31, 24), "Phones cannot join yet", 20, colours.warning, CENTRE)


def paint_summary(
    pen: Pen, box: QRectF, summary: NodeSummary, room: Room, followed: Visitor | None
) -> None:
    colours = pen.colours
    pen.fill(box, colours.surface, 18)
    inner = box.adjusted(_PADDING, 8, -_PADDING, -8)
    heading = _strip(inner, 0, 42)
    size = 30 if box.width() > _NARROW else 25
    pen.write(heading, summary.heading, size, colours.text, bold=True)
    whose = summary.trail and f"Of those who {summary.trail}"
    if followed:
        whose = "Volunteer" if followed.source is Source.KIOSK else f"Visitor {followed.number}"
    beside = heading.adjusted(width_of(summary.heading, size, True) + _PADDING, 0, 0, 0)
    pen.write(beside, whose, 20, colours.text if followed else colours.muted, RIGHT, bool(followed))
    rows, subjects = inner.adjusted(0, 42, 0, -26), summary.subjects
    if len(subjects) == 1:
        _paint_only_subject(pen, rows, subjects[0])
    else:
        longest = max((width_of(each.name, 23) for each in subjects), default=0)
        names = min(longest + 8 + _TAG * bool(followed), rows.width() * 0.54)
        for place, shares in enumerate(subjects):
            height = rows.height() / len(subjects)
            _paint_shares(pen, _strip(rows, place * height, height), shares, names)
    who = "Simulated users" if room.simulated else "This room"
    if summary.answered < LEAST_GROUP:
        who += f", once {LEAST_GROUP} answer"
    legend = _strip(inner, inner.height() - 24, 24)
    for words, colour in (("● Training users", colours.muted), (f"● {who}", colours.accent)):
        pen.write(legend, words, 18, colour, RIGHT)
        legend.adjust(0, 0, -width_of(words, 18) - _PADDING, 0)


def paint_verdict(pen: Pen, box: QRectF, verdict: Verdict, rival: str, simulated: bool) -> None:
    colours = pen.colours
    pen.fill(box, colours.surface, 18)
    inner = box.adjusted(_PADDING, 5, -_PADDING, -5)
    scale_width = 400 if box.width() > _NARROW else 0
    words = inner.adjusted(0, 0, -scale_width - _PADDING * bool(scale_width), 0)
    size = 34 if scale_width else 24
    pen.write(_strip(words, 0, 42), verdict.headline, size, colours.text, bold=True)
    against = [f"Blind test against {rival}", text.count(verdict.ties, "tie")]
    notes = ["Simulated"] * simulated + (against if scale_width else [verdict.conclusion])
    pen.write(_strip(words, 42, 24), " · ".join(notes), 19, colours.muted, shrink=False)
    if scale_width:
        _paint_interval(pen, inner.adjusted(inner.width() - scale_width, 0, 0, 0), verdict)


def _paint_interval(pen: Pen, box: QRectF, verdict: Verdict) -> None:
    """The share who prefer their own list, from nobody to everyone. A tick marks a half."""
    colours, (low, high) = pen.colours, verdict.interval
    colour = (colours.muted, colours.accent, colours.warning)[verdict.winner]
    span = f"{text.percent(low)}–{text.percent(high)}"
    top = _strip(box, 2, 32)
    pen.write(top.adjusted(0, 0, -120, 0), verdict.conclusion, 25, colour, bold=True)
    pen.write(top, span, 21, colours.muted, RIGHT)
    track = _strip(box, 44, 14)
    width = track.width()
    pen.fill(track, colours.raised)
    pen.fill(
        track.adjusted(width * low, 0, -width * (1 - high), 0), mix(colours.surface, colour, 0.5)
    )
    pen.fill(QRectF(track.center().x() - 1.5, track.top() - 7, 3, 28), colours.text)
    if verdict.decided:
        x = track.left() + width * verdict.own / verdict.decided
        pen.fill(QRectF(x - 11, track.center().y() - 11, 22, 22), colour)


def _paint_only_subject(pen: Pen, box: QRectF, shares: Shares) -> None:
    """A title that is asked alone has a line to itself, above its bars."""
    pen.write(_strip(box, 14, 66), shares.name, 46, pen.colours.text)
    bars = _strip(box, 88, 40)
    _paint_shares(pen, bars, replace(shares, name=""), _TAG * bool(shares.followed))


def _paint_shares(pen: Pen, box: QRectF, shares: Shares, name_width: float) -> None:
    """One row: a name, a bar for the room over one for the training users, and both figures."""
    colours, figure = pen.colours, 62
    name = QRectF(box.left(), box.top(), name_width, box.height())
    bars = box.adjusted(name_width + 10 * bool(name_width), 0, -2 * figure - 4, 0)
    if shares.followed:
        width = width_of(shares.followed, 16, True) + 18
        tag = QRectF(name.right() - width, name.center().y() - 12, width, 24)
        pen.fill(tag, colours.text)
        pen.write(tag, shares.followed, 16, colours.surface, CENTRE, bold=True)
        name.setRight(tag.left() - 6)
    pen.write(name, shares.name, 23, colours.text)
    middle = box.center().y()
    for share, colour, top, height in (
        (shares.room, colours.accent, middle - 10, 12),
        (shares.training, colours.faint, middle + 4, 6),
    ):
        pen.fill(QRectF(bars.left(), top, bars.width(), height), colours.raised)
        if share:
            pen.fill(QRectF(bars.left(), top, bars.width() * share, height), colour)
    own = QRectF(box.right() - figure, box.top(), figure, box.height())
    pen.write(own, text.percent(shares.training), 21, colours.muted, RIGHT)
    pen.write(
        own.translated(-figure, 0), text.percent(shares.room), 21, colours.accent, RIGHT, True
    )


def _strip(box: QRectF, down: float, height: float) -> QRectF:
    return QRectF(box.left(), box.top() + down, box.width(), height)


@lru_cache(maxsize=1)
def _qr_code(url: str) -> QImage:
    """Return it with one pixel for each module."""
    rows = segno.make_qr(url).matrix
    pixels = bytes(0 if dark else 255 for row in rows for dark in row)
    return QImage(pixels, len(rows), len(rows), len(rows), QImage.Format.Format_Grayscale8).copy()
