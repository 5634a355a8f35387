"""One person's interview as a story: what they said at each step, and what came of it."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from recboot_gui.inspection.replay import Replay, Step
from recboot_gui.ui import theme
from recboot_gui.ui.tree.replay_story import story
from recboot_gui.ui.tree.selection import Selection

SAID, OUTCOME = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleDescriptionRole

_Index = QModelIndex | QPersistentModelIndex
_WRAP = Qt.TextFlag.TextWordWrap


class ReplaySteps(QListWidget):
    moved = Signal()  # `step` has changed.

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self.replay: Replay | None = None
        self.setAccessibleName("Steps")
        self.setItemDelegate(_Timeline(self))
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setWordWrap(True)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(self.moved)

    @property
    def step(self) -> Step | None:
        chosen = self.currentRow()
        return self.replay.steps[chosen] if self.replay and chosen >= 0 else None

    def show_replay(self, replay: Replay | None) -> None:
        self.replay = None
        self.clear()
        self.replay = replay
        for said, outcome in story(replay, self._selection.terms) if replay else ():
            QListWidgetItem(said, self).setData(OUTCOME, outcome)
        # The drawing shows the whole path, while the story is read from its start.
        self.setCurrentRow(self.count() - 1)
        self.scrollToTop()


class _Timeline(QStyledItemDelegate):
    """Draws a step as a dot on a line, with what was said in bold and its outcome below."""

    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        last, _, _ = self._paragraphs(index, 0)[-1]
        return QSize(self._view.viewport().width(), last.bottom() + self._padding)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        colours, box, padding = theme.colours(), option.rect, self._padding
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(colours.selection))
        dot = QPointF(2 * padding, box.top() + padding + self._view.fontMetrics().height() / 2)
        top = box.top() if index.row() else dot.y()
        bottom = box.bottom() + 1 if index.row() < self._view.count() - 1 else dot.y()
        painter.setPen(QColor(colours.accent))
        painter.setBrush(QColor(colours.accent))
        painter.drawLine(QPointF(dot.x(), top), QPointF(dot.x(), bottom))
        painter.drawEllipse(dot, padding * 0.7, padding * 0.7)
        paragraphs = self._paragraphs(index, box.top())
        for (place, font, words), ink in zip(
            paragraphs, (colours.text, colours.muted), strict=True
        ):
            painter.setFont(font)
            painter.setPen(QColor(ink))
            painter.drawText(place, _WRAP, words)
        painter.restore()

    @property
    def _padding(self) -> int:
        return self._view.fontMetrics().height() // 3

    def _paragraphs(self, index: _Index, top: int) -> list[tuple[QRect, QFont, str]]:
        padding, paragraphs = self._padding, []
        room = QRect(4 * padding, top + padding, self._view.viewport().width() - 5 * padding, 0)
        for role in (SAID, OUTCOME):
            font, words = theme.font(0.92, bold=role == SAID), index.data(role) or ""
            room.setHeight(QFontMetrics(font).boundingRect(room, _WRAP, words).height())
            paragraphs.append((QRect(room), font, words))
            room.moveTop(room.bottom() + 2)
        return paragraphs
