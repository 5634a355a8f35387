"""The "My path" screen: the branches that the visitor took through the tree."""

from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QWidget

from recboot_gui.data.ratings import Answer
from recboot_gui.kiosk.path import PathStep, tree_paths
from recboot_gui.ui import icons, text, theme
from recboot_gui.ui.colours import mix, translucent
from recboot_gui.ui.interview.canvas import END, MIDDLE, Canvas, centred, cut, grid, inset, measure
from recboot_gui.ui.interview.choices import draw_topic
from recboot_gui.ui.interview.controller import InterviewController
from recboot_gui.ui.interview.item_cards import draw_badge
from recboot_gui.ui.interview.screen import SubScreen
from recboot_gui.ui.interview.text_layout import TextStyle

_NARROWEST = 84.0  # However few people took a branch, its icon and count must fit.
_SLIVER = 10.0
_BAR_HEIGHT = 52.0
_OPENING_HEIGHT = 88.0
_MOST_CARDS_IN_A_ROW = 6


class PathScreen(SubScreen):
    """Draws a row per screen: its cards, and a bar of how the training users divided there."""

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(controller, parent)
        self.steps: list[PathStep] = []
        self._rows, self._lone_titles = 1, False

    @property
    def summary(self) -> str:
        """The sentence below the rows: how many training users took the same path."""
        shared = [step for step in self.steps if step.users]
        if not shared:
            return self.say("These pages were made for you, from what you had told us.")
        return self.say(
            "Of these {everyone} people, {alike} went your way.",
            everyone=text.count(sum(shared[0].users)),
            alike=self._count(shared[-1].users[shared[-1].branch]),
        )

    @property
    def group(self) -> str:
        """The caption of the opening screen's row: the branch that the visitor took there."""
        step = self.steps[0]
        if step.branch == len(step.users) - 1:
            return self.say("Your group: those who skipped this")
        return self.say("Closest group: {topics}", topics=self.controller.wording.group(step.group))

    def refresh(self) -> None:
        super().refresh()
        found = tree_paths(self.controller.visit)
        longest = max((len(step.items) for path in found for step in path), default=0)
        self._lone_titles = longest == 1
        rows = 6 if self._lone_titles else 3 if longest <= _MOST_CARDS_IN_A_ROW else 2
        self._rows = min(rows, 4)  # Fewer pages than this leave room below them.
        pages = []
        for number, path in enumerate(found, 1):
            # The opening screen's row is low, so it fits above the first pages.
            ends = range(rows + any(not step.items for step in path), len(path), rows)
            pages += [(number, path[start:end]) for start, end in pairwise((0, *ends, None))]
        number, self.steps = (pages[self.pager.page_slice(len(pages), 1)] or [(1, [])])[0]
        in_tree = self.say("Your path in tree {number}", number=number)
        self.heading = in_tree if len(found) > 1 else self.say("Your path")

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        c, room = theme.colours(), self.body
        if not self.steps:
            canvas.write(
                self.say("Answer a page to set out."), room, TextStyle(32), c.muted, MIDDLE
            )
            return
        summary = cut(room, "bottom", 90 if self.portrait else 40)
        canvas.write(self.summary, summary, TextStyle(26, smallest=18), c.text, MIDDLE)
        pages = [step for step in self.steps if step.items]
        above: QRectF | None = None
        share = 0.32 if self._lone_titles else 0.56 if self.steps[0].users else 0.8
        if not self.steps[0].items:
            row = cut(room, "top", _OPENING_HEIGHT * (2 if self.portrait else 1), 14)
            self._draw_topics(canvas, cut(row, "left", row.width() * share, 24))
            above = self._draw_bar(canvas, cut(row, "bottom", _BAR_HEIGHT, 4), self.steps[0])
            canvas.write(self.group, row, TextStyle(22, True, 14), c.text, down=END)
        for step, row in zip(pages, grid(room, 1, max(self._rows, len(pages)), 14), strict=False):
            cards = cut(row, "left", row.width() * share, 24)
            self._draw_cards(canvas, cards, step.items)
            bar = centred(row, row.width(), _BAR_HEIGHT)
            if above:
                reach = bar if step.users else centred(bar, 28, bar.height())
                _draw_funnel(canvas, above, reach, c.accent)
            above = self._draw_bar(canvas, bar, step)

    def _draw_topics(self, canvas: Canvas, room: QRectF) -> None:
        """Draw the topics that the visitor marked, as many as fit, or else the bare question."""
        c, visit, wording = theme.colours(), self.controller.visit, self.controller.wording
        marks = dict.fromkeys(visit.topics, Answer.LIKE)
        marks |= dict.fromkeys(visit.avoided, Answer.DISLIKE)
        if not marks:
            canvas.rounded_rect(room, c.raised, c.border, line=1)
            question = self.say("What do you enjoy?")
            canvas.write(question, inset(room, 10), TextStyle(26, True, 16), c.muted, MIDDLE)
        cells = grid(room, *((3, 2) if self.portrait else (_MOST_CARDS_IN_A_ROW, 1)), 6)
        if len(marks) > len(cells):
            rest = f"+{len(marks) - len(cells) + 1}"
            canvas.write(rest, cells.pop(), TextStyle(30, True), c.muted, MIDDLE)
        for (topic, mark), cell in zip(marks.items(), cells, strict=False):
            draw_topic(canvas, cell, topic, wording.topic(topic), mark)

    def _draw_cards(self, canvas: Canvas, room: QRectF, items: tuple[int, ...]) -> None:
        marks = self.controller.visit.marks
        rows = -(-len(items) // (3 if self.portrait else _MOST_CARDS_IN_A_ROW))
        for item, cell in zip(items, grid(room, -(-len(items) // rows), rows, 6), strict=False):
            mark = marks.get(item)
            canvas.setOpacity(1 if mark else 0.55)
            self.controller.cards.paint(canvas, cell, item, 12)
            canvas.setOpacity(1)
            if mark:
                draw_badge(canvas, cell, mark, min(34, cell.height() * 0.27))

    def _count(self, users: int) -> str:
        """A branch's count is 0 wherever it is too small to be kept."""
        return text.count(users) if users else self.say("few")

    def _draw_bar(self, canvas: Canvas, bar: QRectF, step: PathStep) -> QRectF:
        """Draw a segment per branch, wider for more users. Return that of the visitor's branch."""
        c, total, room = theme.colours(), sum(step.users), QRectF(bar)
        if not step.users:
            canvas.rounded_rect(bar, c.selection, c.accent, 10)
            words = self.say("Made for you")
            canvas.write(words, inset(bar, 8), TextStyle(22, True, smallest=14), c.text, MIDDLE)
            return centred(bar, 28, bar.height())
        # The opening screen has many branches. Then only the visitor's is sure of room for words.
        others = _NARROWEST if step.items else _SLIVER
        least = [_NARROWEST if k == step.branch else others for k in range(len(step.users))]
        spare, parts = bar.width() - sum(least) - 4 * (len(least) - 1), []
        for branch, users in enumerate(step.users):
            share = users / total if total else 1 / len(step.users)
            parts.append(cut(room, "left", least[branch] + spare * share, 4))
            chosen, inner = branch == step.branch, inset(parts[-1], 6, 12)
            fill = c.accent if chosen else mix(c.surface, c.unknown, 0.2)
            canvas.rounded_rect(parts[-1], fill, radius=10)
            if parts[-1].width() < _NARROWEST - 1:
                continue
            ink, style = c.on_accent if chosen else c.muted, TextStyle(21, chosen, smallest=12)
            words = self._count(users)
            worded = self.say("{count} like you", count=words)
            if chosen and measure(worded, QRectF(0, 0, 1e4, 30), style).width + 34 < inner.width():
                words = worded
            width = measure(words, inner.adjusted(28, 0, 0, 0), style).width
            inner = centred(inner, width + 30, inner.height())
            icon = step.typical[branch][0].word if len(step.items) == 1 else "user"
            icons.paint(canvas, icon, cut(inner, "left", 24, 4), ink)
            canvas.write(words, inner, style, ink)
        return parts[step.branch]


def _draw_funnel(canvas: Canvas, branch: QRectF, bar: QRectF, colour: str) -> None:
    """Draw a band that widens from the branch taken to the whole bar of the next row."""
    top, bottom = branch.bottom(), bar.top()
    middle = (top + bottom) / 2
    start, end = inset(branch, 8, 0), inset(bar, 8, 0)
    funnel = QPainterPath(QPointF(start.left(), top))
    funnel.cubicTo(start.left(), middle, end.left(), middle, end.left(), bottom)
    funnel.lineTo(end.right(), bottom)
    funnel.cubicTo(end.right(), middle, start.right(), middle, start.right(), top)
    canvas.fillPath(funnel, translucent(colour, 0.22))
