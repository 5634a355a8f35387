"""The base class of the two screens that show the recommendations."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QWidget

from recboot_gui.ui import icons, theme
from recboot_gui.ui.interview.canvas import Canvas, cut
from recboot_gui.ui.interview.controller import InterviewController, Place
from recboot_gui.ui.interview.recommendations import RecommendationList
from recboot_gui.ui.interview.screen import HINT, Screen
from recboot_gui.ui.interview.text_layout import TextStyle


class ListScreen(Screen):
    """The recommendation list and the buttons that the page and the results screens share."""

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(controller, parent)
        self.search = self.button(
            "Search",
            lambda: controller.go(Place.SEARCH),
            "search",
            [Qt.Key.Key_F, Qt.Key.Key_Slash],
        )
        self.genre = self.button(
            None, lambda: controller.go(Place.GENRES), "filter", [Qt.Key.Key_G]
        )
        self.picks = RecommendationList(controller, self)

    @property
    def first_focus(self) -> QWidget:
        """After a recommendation was opened, the title that now has its place in the list."""
        tiles = self.picks.tiles
        if tiles and self.controller.came_from is Place.PICK:
            return tiles[min(self.controller.picked_rank, len(tiles) - 1)]
        return self

    def refresh(self) -> None:
        super().refresh()
        controller, visit = self.controller, self.controller.visit
        self.genre.setVisible(bool(visit.filters) and not visit.blind)
        self.genre.filled = bool(visit.only)
        self.genre.set_words(controller.wording.topics(visit.only) or self.say("All {items}"))
        self.picks.setVisible(not visit.blind)
        if not visit.blind:
            self.picks.refresh()

    def draw_hint(self, canvas: Canvas, box: QRectF, words: str) -> None:
        """Draw the line under the heading: `words`, or a confirmation of an added favourite."""
        room, c = QRectF(box), theme.colours()
        if self.controller.added is None:
            canvas.write(words, room, HINT, c.muted)
        else:
            added = self.say(
                "Added {title}", title=self.controller.wording.title(self.controller.added)
            )
            icons.paint(canvas, "check", cut(room, "left", 26, 8), c.like)
            canvas.write(added, room, TextStyle(22, True, smallest=16), c.like)
