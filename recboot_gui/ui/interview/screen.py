"""The base classes of the interview's screens."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QWidget

from recboot_gui.kiosk.settings import LANGUAGES
from recboot_gui.ui import theme
from recboot_gui.ui.interview.canvas import Canvas, ScaledWidget, centred, cut, inset
from recboot_gui.ui.interview.controller import InterviewController
from recboot_gui.ui.interview.controls import Button, Pager
from recboot_gui.ui.interview.text_layout import TextStyle

BAR = 62.0  # The height of a row of ordinary buttons.
HEADING = TextStyle(38, bold=True, smallest=22)
HINT = TextStyle(22, smallest=16)


class Screen(ScaledWidget):
    """One screen of the interview, with its key bindings and translated buttons.

    The view calls `enter` when it switches to the screen, and `refresh` and then `arrange` after
    every change of the controller's state.
    """

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(parent)
        self.controller = controller
        self.heading = ""
        self.keys: dict[int, Callable[[], object]] = {}  # What each Qt key code does here.
        self._phrases: dict[Button, str] = {}
        self._language: Button | None = None
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    @property
    def portrait(self) -> bool:
        return self.height() > self.width()

    @property
    def room(self) -> QRectF:
        """The screen's rectangle less its margins."""
        return inset(self.box, 32, 22)

    @property
    def undo_box(self) -> QRectF:
        """Where the offer to undo goes. It must cover no control."""
        return centred(cut(self.room, "top", 100), 790, 100)

    @property
    def introduction(self) -> str:
        """What a screen reader says when the visitor arrives."""
        return self.heading

    @property
    def first_focus(self) -> QWidget:
        """The widget that takes the keyboard focus when the visitor arrives."""
        return self

    def say(self, english: str, **values: object) -> str:
        """Return a message in the visitor's language. See `Wording.say`."""
        return self.controller.wording.say(english, **values)

    def button(
        self,
        english: str | None,
        on_press: Callable[[], object],
        icon: str,
        keys: Sequence[Qt.Key] = (),
        **options: Any,
    ) -> Button:
        """Add a button that `keys` also press. `options` are those of `Button`.

        `refresh` translates `english` into the visitor's language. Pass None for a button whose
        text the screen sets itself.
        """
        button = Button(self, english or "", on_press, icon, **options)
        self._phrases[button] = english or ""
        self.keys |= dict.fromkeys(keys, button.press)
        return button

    def language_button(self) -> Button:
        """Add the button that switches language. It names the next language in that language."""
        self._language = self.button(None, self.controller.switch_language, "globe", [Qt.Key.Key_L])
        return self._language

    def place_buttons(self, buttons: Sequence[Button], bar: QRectF) -> None:
        """Lay the visible buttons out along `bar`, giving longer texts more width."""
        shown, room = [button for button in buttons if not button.isHidden()], QRectF(bar)
        needs = [button.natural_width for button in shown]
        spare = bar.width() - 10 * (len(shown) - 1) - sum(needs)
        for button, need in zip(shown, needs, strict=True):
            self.place(button, cut(room, "left", need + spare / len(shown), 10))

    def enter(self) -> None:
        """Override: reset the screen when the visitor arrives on it."""

    def refresh(self) -> None:
        """Update the widgets from the controller's state. Subclasses extend this."""
        for button, english in self._phrases.items():
            button.set_words(self.say(english))
        if self._language:
            other = self.controller.next_language
            self._language.set_words(LANGUAGES[other])
            self._language.setVisible(other != self.controller.language)

    def press_key(self, key: int) -> bool:
        """Run the action bound to a key, and return whether there is one."""
        if key in self.keys:
            self.keys[key]()
        return key in self.keys


class SubScreen(Screen):
    """A secondary screen, with a Back button, a heading and a pager that shows when needed."""

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(controller, parent)
        self.back = self.button(
            "Back", self.leave, "back", [Qt.Key.Key_Escape, Qt.Key.Key_Backspace]
        )
        self.pager = Pager(self, controller.changed.emit)
        self.pager.hide()
        self.keys |= dict.fromkeys((Qt.Key.Key_Left, Qt.Key.Key_PageUp), self.pager.previous.press)
        self.keys |= dict.fromkeys((Qt.Key.Key_Right, Qt.Key.Key_PageDown), self.pager.next.press)

    @property
    def body(self) -> QRectF:
        """The area below the heading."""
        return self.room.adjusted(0, BAR + 22, 0, 0)

    def enter(self) -> None:
        self.pager.page = 0

    def leave(self) -> None:
        """Respond to Back, by default by returning to the page or the results."""
        self.controller.resume()

    def refresh(self) -> None:
        super().refresh()
        self.pager.previous.setAccessibleName(self.say("Previous page"))
        self.pager.next.setAccessibleName(self.say("Next page"))

    def arrange(self) -> None:
        bar = cut(self.room, "top", BAR)
        self.place(self.back, cut(bar, "left", 150))
        self.place(self.pager, cut(bar, "right", 300))

    def draw(self, canvas: Canvas) -> None:
        bar = cut(self.room, "top", BAR).adjusted(176, 0, 0 if self.pager.isHidden() else -314, 0)
        canvas.write(self.heading, bar, HEADING, theme.colours().text)
