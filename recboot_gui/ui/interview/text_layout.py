"""Fitting text into a box.

Text is first wrapped, then set smaller, then condensed. Only if it still does not fit is it elided
with "…".
"""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtGui import QFont, QFontMetricsF, Qt, QTextLayout, QTextOption
from PySide6.QtWidgets import QApplication

LEADING = 1.18  # Line height, in font sizes.

_SERIFS = ["Georgia", "P052", "Noto Serif", "DejaVu Serif"]
# Left to itself, a system may pick a Japanese font, in which many characters have other forms.
_CHINESE = ["Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei"]
_MOST_CHARACTERS = 400
_SHRINK = 0.93
_STRETCHES = (0, 87, 75)  # Per cent of the natural width; 0 leaves the font alone.


@dataclass(frozen=True)
class TextStyle:
    """A font, with its preferred and its smallest size in logical units."""

    size: int
    bold: bool = False
    smallest: int = 0  # 0 for text that never shrinks.
    serif: bool = False


@dataclass(frozen=True)
class TextBlock:
    """Text broken into lines, with the font in which it fitted."""

    font: QFont
    lines: tuple[tuple[str, float], ...]  # Each with its width.
    whole: bool  # False if the end was cut off.

    @property
    def width(self) -> float:
        return max((width for _, width in self.lines), default=0)

    @property
    def height(self) -> float:
        return len(self.lines) * self.font.pixelSize() * LEADING


@lru_cache(maxsize=1024)
def fit_text(words: str, width: float, height: float, style: TextStyle) -> TextBlock:
    """Return `words` in the largest font of `style` that fits the width and the height."""
    words = " ".join(words[:_MOST_CHARACTERS].split())
    size, smallest = style.size, style.smallest or style.size
    while size > smallest:
        block = _wrap(words, width, font_of(size, style), QTextOption.WrapMode.WordWrap)
        if block.width <= width and block.height <= height:
            return block
        size = int(size * _SHRINK)
    room = max(1, int(height / (smallest * LEADING)))
    for stretch in _STRETCHES:
        font = font_of(smallest, style, stretch)
        block = _wrap(words, width, font, QTextOption.WrapMode.WordWrap, room)
        if block.whole and block.width <= width:
            return block
    return _wrap(words, width, font, QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere, room)


def font_of(size: int, style: TextStyle, stretch: int = 0) -> QFont:
    """Return the application's font in this style, with fallbacks for Chinese."""
    font = QApplication.font()
    font.setFamilies([*(_SERIFS if style.serif else ()), *font.families(), *_CHINESE])
    font.setPixelSize(size)
    font.setBold(style.bold)
    font.setStretch(stretch)
    # Unhinted text is as wide, in logical units, at every scale.
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def _wrap(
    words: str, width: float, font: QFont, mode: QTextOption.WrapMode, room: int | None = None
) -> TextBlock:
    """Break text into lines. With `room`, make at most that many and elide the last."""
    option = QTextOption()
    option.setWrapMode(mode)
    layout, metrics = QTextLayout(words, font), QFontMetricsF(font)
    layout.setTextOption(option)
    units = words.encode("utf-16-le", "replace")  # Qt counts positions in UTF-16.
    lines: list[str] = []
    whole = True
    layout.beginLayout()
    while len(lines) != room and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        last = len(lines) + 1 == room
        end = None if last else 2 * (line.textStart() + line.textLength())
        part = units[2 * line.textStart() : end].decode("utf-16-le", "replace").strip()
        lines.append(metrics.elidedText(part, Qt.TextElideMode.ElideRight, width) if last else part)
        whole = lines[-1] == part
    layout.endLayout()
    return TextBlock(font, tuple((part, metrics.horizontalAdvance(part)) for part in lines), whole)
