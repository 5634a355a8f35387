"""What the stage asks of a screen, and the frame of those that a visitor leaves with Back."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QWidget

from recboot_gui.ui import theme
from recboot_gui.ui.interview.canvas import Canvas, Scaled, cut, inset
from recboot_gui.ui.interview.controls import Button, Pager, Pressable
from recboot_gui.ui.interview.director import Director
from recboot_gui.ui.interview.lettering import Style

BAR = 62.0  # The height of a row of ordinary buttons.
HEADING = Style(38, bold=True, smallest=22)


class Screen(Scaled):
    def __init__(self, director: Director, parent: QWidget) -> None:
        super().__init__(parent)
        self.director = director
        self.keys: dict[int, Pressable] = {}
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    @property
    def upright(self) -> bool:
        return self.height() > self.width()

    @property
    def room(self) -> QRectF:
        """All but the margins."""
        return inset(self.box, 32, 22)

    def enter(self) -> None:
        """The visitor has just come here. `refresh` follows."""

    def refresh(self) -> None:
        """Show the director's present state. `arrange` follows."""

    def press_key(self, key: int) -> bool:
        """Act on a key, and say whether it means anything here."""
        if key in self.keys:
            self.keys[key].press()
        return key in self.keys


class Sheet(Screen):
    """A screen off the main way, with Back, a heading and, when it needs them, pages."""

    def __init__(self, director: Director, parent: QWidget) -> None:
        super().__init__(director, parent)
        self.heading = ""
        self.back = Button(self, "Back", director.resume, "back")
        self.pager = Pager(self, director.changed.emit)
        self.pager.hide()
        self.keys |= dict.fromkeys((Qt.Key.Key_Escape, Qt.Key.Key_Backspace), self.back)
        self.keys |= dict.fromkeys((Qt.Key.Key_Left, Qt.Key.Key_PageUp), self.pager.previous)
        self.keys |= dict.fromkeys((Qt.Key.Key_Right, Qt.Key.Key_PageDown), self.pager.next)

    @property
    def body(self) -> QRectF:
        return self.room.adjusted(0, BAR + 22, 0, 0)

    def enter(self) -> None:
        self.pager.page = 0

    def arrange(self) -> None:
        bar = cut(self.room, "top", BAR)
        self.place(self.back, cut(bar, "left", 150))
        self.place(self.pager, cut(bar, "right", 300))

    def draw(self, canvas: Canvas) -> None:
        bar = cut(self.room, "top", BAR).adjusted(176, 0, 0 if self.pager.isHidden() else -314, 0)
        canvas.write(self.heading, bar, HEADING, theme.colours().text)
