"""The bar that says what was just done, with a button to undo it."""

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QWidget

from recboot_gui.ui import theme
from recboot_gui.ui.interview.canvas import Canvas, ScaledWidget, cut, inset
from recboot_gui.ui.interview.controls import Button
from recboot_gui.ui.interview.text_layout import TextStyle
from recboot_gui.ui.interview.undo import UndoOffer


class UndoBar(ScaledWidget):
    """Shows while there is an offer, over the part of the screen that its `undo_box` names."""

    def __init__(self, offer: UndoOffer, parent: QWidget) -> None:
        super().__init__(parent)
        self._offer, self._message_box = offer, QRectF()
        self.message = ""
        self.button = Button(self, "", offer.accept, "undo", size=24)
        self.hide()

    def refresh(self) -> None:
        if action := self._offer.action:
            self.message = action.message
            self.button.set_words(action.button)
            self.button.setAccessibleDescription(action.message)
            self.raise_()
        self.setVisible(action is not None)

    def arrange(self) -> None:
        room = inset(self.box, 10)
        narrow = room.width() < 4 * room.height()
        self.place(self.button, cut(room, "bottom", 60, 6) if narrow else cut(room, "right", 190))
        self._message_box = inset(room, 12, 0)

    def draw(self, canvas: Canvas) -> None:
        c = theme.colours()
        canvas.rounded_rect(self.box, c.text)
        canvas.write(self.message, self._message_box, TextStyle(26, True, 15), c.window)
