"""The visitors' dots: where each belongs, and its way there."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from recboot_gui.kiosk.room import Room
from recboot_gui.ui.stage.layout import TreeLayout

_SECONDS = 0.9  # Of one move.
_RADII = (10.0, 8.5, 7.0, 6.0, 5.0, 4.0, 3.0, 2.2)
_PITCH = 2.25  # Between the centres of neighbours, in radii.
_CLUSTER = 26  # The radius that the dots at one node should keep within.
_PADDING = 5
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))

_Crowds = dict[int, list[str]]  # By node, the visits in the order of their places there.


@dataclass(frozen=True)
class _Move:
    start: QPointF
    end: QPointF
    began: float

    def at(self, now: float) -> QPointF:
        """The way has the curve of the tree's edges."""
        if now >= self.began + _SECONDS:
            return self.end
        down = _eased((now - self.began) / _SECONDS)
        way = self.end - self.start
        return self.start + QPointF(way.x() * _eased(down), way.y() * down)


class Dots:
    def __init__(self) -> None:
        self.radius = _RADII[0]
        self.still_from = 0.0  # The time at which the last move ends.
        self._moves: dict[str, _Move] = {}
        self._at_nodes: _Crowds = {}
        self._in_trays: _Crowds = {}

    def arrange(self, room: Room, layout: TreeLayout, now: float) -> None:
        """Send each dot to its visitor's place. A new one comes out of the top node."""
        at_nodes, in_trays = defaultdict[int, list[str]](list), defaultdict[int, list[str]](list)
        for visit, visitor in room.visitors.items():
            node = layout.shown_node(visitor.node)
            if node is None:
                continue
            if visitor.finished and node != layout.top:
                in_trays[layout.branch_of(node)].append(visit)
            else:
                at_nodes[node].append(visit)

        def fits(radius: float) -> bool:
            crowd = max(map(len, at_nodes.values()), default=0)
            return radius * math.sqrt(crowd) <= _CLUSTER and all(
                len(visits) <= math.prod(_grid(layout.trays[branch], radius))
                for branch, visits in in_trays.items()
            )

        self.radius = next(filter(fits, _RADII), _RADII[-1])
        self._at_nodes = _seated(at_nodes, self._at_nodes)
        self._in_trays = _seated(in_trays, self._in_trays)
        ends: dict[str, QPointF] = {}
        for node, visits in self._at_nodes.items():
            for place, visit in enumerate(visits):
                ends[visit] = _in_cluster(layout.points[node], place, self.radius)
        for branch, visits in self._in_trays.items():
            for place, visit in enumerate(visits):
                ends[visit] = _in_tray(layout.trays[branch], place, self.radius)
        source = QPointF(layout.box.center().x(), layout.box.top())
        self._moves = {visit: self._move(visit, source, end, now) for visit, end in ends.items()}

    def places(self, now: float) -> Iterator[tuple[str, QPointF]]:
        return ((visit, move.at(now)) for visit, move in self._moves.items())

    def visit_at(self, point: QPointF, now: float) -> str | None:
        away = {visit: math.hypot(*(own - point).toTuple()) for visit, own in self.places(now)}
        nearest = min(away, key=away.__getitem__, default=None)
        return nearest if nearest and away[nearest] <= self.radius + _PADDING else None

    def _move(self, visit: str, source: QPointF, end: QPointF, now: float) -> _Move:
        move = self._moves.get(visit)
        if move and move.end == end:
            return move
        self.still_from = now + _SECONDS
        return _Move(move.at(now) if move else source, end, now)


def _seated(crowds: _Crowds, before: _Crowds) -> _Crowds:
    """Keep whoever stays in their place, so that one arrival does not shuffle a whole crowd."""
    seated = {}
    for node, visits in crowds.items():
        earlier, present = before.get(node, [])[: len(visits)], set(visits)
        staying = present.intersection(earlier)
        others = (visit for visit in visits if visit not in staying)
        seated[node] = [visit if visit in staying else next(others) for visit in earlier]
        seated[node] += others
    return seated


def _eased(share: float) -> float:
    return share * share * (3 - 2 * share)


def _in_cluster(centre: QPointF, place: int, radius: float) -> QPointF:
    """Dots lie like a sunflower's seeds, flattened to keep clear of the labels."""
    away, angle = radius * 1.3 * math.sqrt(place + 0.9) * bool(place), place * _GOLDEN_ANGLE
    return centre + QPointF(1.5 * away * math.cos(angle), 0.65 * away * math.sin(angle))


def _grid(tray: QRectF, radius: float) -> tuple[int, int]:
    """Return how many dots fit across a tray, and how many rows."""
    across, up = (int((side - _PADDING) / (radius * _PITCH)) for side in tray.size().toTuple())
    return max(across, 1), max(up, 1)


def _in_tray(tray: QRectF, place: int, radius: float) -> QPointF:
    """Rows fill from the middle outward. Those that a full tray has no room for lie on top."""
    across, up = _grid(tray, radius)
    row, column = divmod(place % (across * up), across)
    offset = (column + 1) // 2 * (1 if column % 2 else -1) - (across + 1) % 2 / 2
    pitch = radius * _PITCH
    return QPointF(
        tray.center().x() + offset * pitch, tray.bottom() - _PADDING / 2 - (row + 0.5) * pitch
    )
