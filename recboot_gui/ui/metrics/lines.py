"""What a chart of strategies shows, and the look that each strategy keeps in every view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.strategies import NO_QUESTIONS, Kind
from recboot_gui.ui.colours import Colours

# Places in the theme's series. Trees are solid and lists dashed, so the two may share colours.
_SERIES = {
    "default-1": 0, "default-5": 2, "paper-1": 1, "paper-5": 3, "paper-5-mean": 7,
    "paper-1-answers": 6, "greedy": 5, "popularity": 4, "random": 7, "entropy": 11,
    "entropy0": 8, "helf": 6, "var": 3, "coverage": 10,
}  # fmt: skip
# Error bars have no dashes, so a project's first models share only with lists that seldom lead.
_SERIES_OF_MODELS = (3, 11, 7, 9, 10)


@dataclass(frozen=True, eq=False)
class Line:
    curve: Curve
    x: Floats | Ints
    y: Floats
    band: tuple[Floats, Floats] | None = None
    ring: int | None = None  # The place of a point to circle.
    note: Callable[[int], str] | None = None  # Follows a point's value in the hover text.
    shown: Floats | None = None  # Questions behind each point, where the axis does not say.
    users: Floats | None = None  # Behind each point, where that varies; it sizes the dots.


@dataclass(frozen=True, eq=False)
class Figure:
    x_label: str
    y_label: str
    lines: Sequence[Line]
    ticks: Sequence[tuple[float, str]]
    x_words: Callable[[float], str]  # Heads the hover text.
    y_words: Callable[[float], str]
    dots: bool = True
    marker: float | None = None  # An upright line.
    leading: str = ""  # The strategy whose interval is shaded; the others get bars.
    key: str = ""  # What the bands, bars and rings mean.


def colour_of(curve: Curve, colours: Colours) -> str:
    if curve.kind is Kind.CEILING:
        return colours.text
    if curve.name == NO_QUESTIONS:
        return colours.muted
    number = int("".join(filter(str.isdecimal, curve.name[-3:])) or 1)  # As in "model-2".
    spare = _SERIES_OF_MODELS[(number - 1) % len(_SERIES_OF_MODELS)]
    return colours.series(_SERIES.get(curve.name, spare))


def pen_of(curve: Curve, colour: str, scale: float = 1) -> QPen:
    adaptive = curve.kind is Kind.ADAPTIVE
    pen = QPen(QColor(colour), scale * (2.6 if adaptive else 2.0))
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if not adaptive:
        level = curve.kind is Kind.CEILING or curve.name == NO_QUESTIONS
        pen.setDashPattern([1, 1.5] if level else [3.5, 2])
    return pen
