"""What a chart of strategies shows, and the look that each strategy keeps in every view."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.strategy import Kind
from recboot_gui.ui.colours import Colours

_MOST_TICKS = 9


@dataclass(frozen=True, eq=False)
class Line:
    """One strategy's points in a chart."""

    curve: Curve
    colour_index: int  # Into the theme's series colours.
    x: Floats | Ints
    y: Floats
    band: tuple[Floats, Floats] | None = None
    note: Callable[[int], str] | None = None  # Follows a point's value in the hover text.
    shown: Floats | None = None  # Titles shown at each point, if the x axis is something else.


@dataclass(frozen=True, eq=False)
class Figure:
    """Everything that a `LineChart` draws."""

    x_label: str
    y_label: str
    lines: Sequence[Line]
    ticks: Sequence[tuple[float, str]]
    format_x: Callable[[float], str]  # Gives the first line of the hover text.
    format_y: Callable[[float], str]
    dots: bool = True
    marker: float | None = None  # The x position of a vertical line.
    key: str = ""  # What the bands mean.


def is_bound(curve: Curve) -> bool:
    """Whether a strategy asks nothing, and so is a flat lower or upper bound for the others."""
    return curve.who.kind in (Kind.PLAIN, Kind.CEILING)


def colour_of(line: Line, colours: Colours) -> str:
    bounds = {Kind.CEILING: colours.text, Kind.PLAIN: colours.muted}
    return bounds.get(line.curve.who.kind) or colours.series(line.colour_index)


def pen_of(curve: Curve, colour: str, scale: float = 1) -> QPen:
    adaptive = curve.who.kind is Kind.ADAPTIVE
    pen = QPen(QColor(colour), scale * (2.6 if adaptive else 2.0))
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if not adaptive:
        pen.setDashPattern([1, 1.5] if is_bound(curve) else [3.5, 2])
    return pen


def round_ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Return ticks whose labels all have the same number of decimals."""
    least = (high - low) / _MOST_TICKS
    power = 10.0 ** math.floor(math.log10(least))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= least)
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    places = (each * step for each in range(math.ceil(low / step), math.floor(high / step) + 1))
    return [(each, f"{each:z,.{decimals}f}".replace("-", "−")) for each in places]
