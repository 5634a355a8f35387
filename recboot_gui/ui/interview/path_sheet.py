"""A visitor's way through the tree, drawn as a crowd that narrows with each answer."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QWidget

from recboot_gui.kiosk.path import Fork, forks
from recboot_gui.ui import icons, text, theme
from recboot_gui.ui.colours import mix, text_on, translucent
from recboot_gui.ui.interview.answering import ORDER
from recboot_gui.ui.interview.canvas import MIDDLE, Canvas, centred, cut, grid, inset, measure
from recboot_gui.ui.interview.director import Director
from recboot_gui.ui.interview.lettering import Style
from recboot_gui.ui.interview.screen import Sheet

_FORKS_PER_PAGE = 6
_NARROWEST = 104.0  # However few people took a branch, its icon and count must fit.
_BAR_HEIGHT = 52.0


class PathSheet(Sheet):
    def __init__(self, director: Director, parent: QWidget) -> None:
        super().__init__(director, parent)
        self.forks: list[Fork] = []

    def refresh(self) -> None:
        visit = self.director.visit
        answers, trees = visit.answers, visit.model.trees
        ways = [forks(tree, answers) for tree in trees]
        pages = [
            (number, way[start : start + _FORKS_PER_PAGE])
            for number, way in enumerate(ways, 1)
            for start in range(0, len(way), _FORKS_PER_PAGE)
        ]
        number, self.forks = (pages[self.pager.window_on(len(pages), 1)] or [(1, [])])[0]
        self.heading = "Your path" + (f" in tree {number}" if len(trees) > 1 else "")
        self._elsewhere = len(answers) - len(ways[number - 1])

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        c, room = theme.colours(), self.body
        if not self.forks:
            canvas.write("Answer a question to set out.", room, Style(32), c.muted, MIDDLE)
            return
        summary = cut(room, "bottom", 90 if self.upright else 40)
        canvas.write(self._summary(), summary, Style(25, smallest=18), c.text, MIDDLE)
        above: tuple[QRectF, Fork] | None = None
        for fork, row in zip(self.forks, grid(room, 1, max(4, len(self.forks)), 10), strict=False):
            card = cut(row, "left", row.width() * 0.32, 20)
            card = centred(card, card.width(), min(card.height(), card.width() * 0.7))
            self.director.cards.paint(canvas, card, fork.item)
            bar = centred(row, row.width(), _BAR_HEIGHT)
            if above:
                _draw_funnel(canvas, above[0], bar, c.answer(above[1].answer))
            above = self._draw_bar(canvas, bar, fork), fork

    def _summary(self) -> str:
        first, last = self.forks[0], self.forks[-1]
        alike, everyone = last.users[last.answer], text.count(sum(first.users))
        words = (
            f"Of these {everyone} people, {text.count(alike) if alike else 'none'} went your way."
        )
        if self._elsewhere:
            words += f" You gave {text.count(self._elsewhere, 'more answer')} off this path."
        return words

    def _draw_bar(self, canvas: Canvas, bar: QRectF, fork: Fork) -> QRectF:
        """Draw the three branches, wider for more people, and return the visitor's."""
        c, total, room = theme.colours(), sum(fork.users), QRectF(bar)
        spare = bar.width() - 3 * _NARROWEST - 8
        parts = {}
        for answer in ORDER:
            share = fork.users[answer] / total if total else 1 / 3
            part = parts[answer] = cut(room, "left", _NARROWEST + spare * share, 4)
            tone, chosen = c.answer(answer), answer is fork.answer
            canvas.plate(part, tone if chosen else mix(c.surface, tone, 0.16), radius=10)
            ink, style = text_on(tone) if chosen else c.muted, Style(21, chosen, smallest=12)
            words, inner = text.count(fork.users[answer]), inset(part, 6, 12)
            worded = f"{self.director.wording.answer(answer)} · {words}"
            if measure(worded, QRectF(0, 0, 1e4, 30), style).width + 44 < inner.width():
                words = worded
            width = measure(words, inner.adjusted(34, 0, 0, 0), style).width
            inner = centred(inner, width + 36, inner.height())
            icons.paint(canvas, answer.word, cut(inner, "left", 28, 6), ink)
            canvas.write(words, inner, style, ink)
        return parts[fork.answer]


def _draw_funnel(canvas: Canvas, branch: QRectF, bar: QRectF, colour: str) -> None:
    """Spread one branch over the whole of the next question."""
    top, bottom = branch.bottom(), bar.top()
    middle = (top + bottom) / 2
    start, end = inset(branch, 8, 0), inset(bar, 8, 0)
    funnel = QPainterPath(QPointF(start.left(), top))
    funnel.cubicTo(start.left(), middle, end.left(), middle, end.left(), bottom)
    funnel.lineTo(end.right(), bottom)
    funnel.cubicTo(end.right(), middle, start.right(), middle, start.right(), top)
    canvas.fillPath(funnel, translucent(colour, 0.3))
