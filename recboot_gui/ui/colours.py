"""The palettes of the light and dark themes, as "#rrggbb". `theme.colours()` is the active one."""

from dataclasses import dataclass

from PySide6.QtGui import QColor

from recboot_gui.data.ratings import Answer


@dataclass(frozen=True)
class Colours:
    dark: bool
    window: str  # behind everything
    surface: str  # cards, tables, charts, inputs
    raised: str  # hovered or set apart on a surface
    border: str
    text: str
    muted: str  # secondary text
    faint: str  # disabled text, and figures based on too few users
    accent: str
    on_accent: str
    good: str
    bad: str
    warning: str
    like: str
    dislike: str
    unknown: str
    categories: tuple[str, ...]
    sequential_stops: tuple[str, ...]
    diverging_stops: tuple[str, ...]

    @property
    def selection(self) -> str:
        """The background of selected items: a tint of the accent on which `text` is readable."""
        return mix(self.surface, self.accent, 0.26 if self.dark else 0.14)

    def answer(self, answer: Answer | int) -> str:
        return (self.like, self.dislike, self.unknown)[answer]

    def series(self, index: int) -> str:
        """Return the colour of a chart's line or group. Twelve differ; then they repeat."""
        return self.categories[index % len(self.categories)]

    def sequential(self, share: float) -> str:
        """Map 0 to 1 onto a scale from a colour near the surface's to one that stands out."""
        return _interpolate(self.sequential_stops, share)

    def diverging(self, share: float) -> str:
        """Map 0 (better: blue) through 0.5 (no change) to 1 (worse: orange)."""
        return _interpolate(self.diverging_stops, share)


def mix(first: str, second: str, share: float) -> str:
    """Return the colour `share` of the way from `first` to `second`."""
    pairs = zip(_channels(first), _channels(second), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def contrast(first: str, second: str) -> float:
    """Return the WCAG contrast ratio, 1 to 21. Text needs 4.5."""
    low, high = sorted((_luminance(first), _luminance(second)))
    return (high + 0.05) / (low + 0.05)


def text_on(fill: str) -> str:
    """Return black or white, whichever reads better on `fill`."""
    return max("#000000", "#ffffff", key=lambda colour: contrast(colour, fill))


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def _luminance(colour: str) -> float:
    shares = [channel / 255 for channel in _channels(colour)]
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _interpolate(stops: tuple[str, ...], share: float) -> str:
    """Return the colour at `share`, from 0 to 1, of a gradient through evenly spaced stops."""
    # In this order, max turns NaN into 0.
    position = min(max(0.0, float(share)), 1.0) * (len(stops) - 1)
    left = min(int(position), len(stops) - 2)
    return mix(stops[left], stops[left + 1], position - left)


# The series draw on the colour-blind-safe sets of Okabe and Ito, and of Paul Tol.
# fmt: off
LIGHT = Colours(
    dark=False, window="#f3f4f8", surface="#ffffff", raised="#eceef5", border="#d5d9e4",
    text="#1a1e2b", muted="#5a6277", faint="#9ba2b4", accent="#4f46e5", on_accent="#ffffff",
    good="#00776b", bad="#c2361b", warning="#936000",
    like="#007a78", dislike="#c04a08", unknown="#666e82",
    categories=("#4f46e5", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#882255",
                "#999933", "#cc79a7", "#004488", "#777777", "#117733", "#663300"),
    sequential_stops=("#eef3fb", "#b5d3ee", "#6ba3dc", "#3f63bd", "#2c2a80"),
    diverging_stops=("#1f66ad", "#8dbfe2", "#f1f1f3", "#f6b47c", "#c04a08"),
)
DARK = Colours(
    dark=True, window="#12141c", surface="#1b1e2a", raised="#282c3c", border="#363b4f",
    text="#e9ebf3", muted="#a0a7bc", faint="#646b81", accent="#9099ff", on_accent="#10122b",
    good="#45d0b5", bad="#ff8a70", warning="#f0bd4f",
    like="#3ccbc0", dislike="#ff9a57", unknown="#939bb1",
    categories=("#9099ff", "#f0b030", "#2fc398", "#f57a38", "#88ccee", "#ee6699",
                "#bbcc33", "#e2b0d8", "#3d8fe0", "#aaaaaa", "#aaeebb", "#c49a6c"),
    sequential_stops=("#232a40", "#2d4a82", "#3a78b8", "#68b2dc", "#c4ecf2"),
    diverging_stops=("#62b3f0", "#33668f", "#2e3240", "#96592f", "#ff9a57"),
)
# fmt: on
