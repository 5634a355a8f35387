"""The screens that offer a grid of choices: the opening questions, and the list's genre filter."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QWidget

from recboot_gui.data.ratings import Answer
from recboot_gui.data.topics import decade_of
from recboot_gui.kiosk.card_style import initial, topic_style
from recboot_gui.kiosk.visit import Visit
from recboot_gui.ui import icons, theme
from recboot_gui.ui.colours import translucent
from recboot_gui.ui.interview.canvas import (
    END,
    MIDDLE,
    RADIUS,
    Canvas,
    ScaledWidget,
    centred,
    cut,
    inset,
)
from recboot_gui.ui.interview.controller import InterviewController
from recboot_gui.ui.interview.controls import Button, Pager, move_focus
from recboot_gui.ui.interview.keys import ENTER_KEYS
from recboot_gui.ui.interview.placeholder import paint_placeholder
from recboot_gui.ui.interview.screen import BAR, HINT, SubScreen
from recboot_gui.ui.interview.text_layout import TextStyle

_PER_PAGE = 24
_MOST_DECADES = 12
_ICONS = {Answer.LIKE: "check", Answer.DISLIKE: "ban", Answer.UNKNOWN: ""}
_ARROWS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


def draw_topic(
    canvas: Canvas, tile: QRectF, topic: str, words: str, mark: Answer, caption: str = ""
) -> None:
    """Draw a topic's tile, with a tick if it is chosen.

    One that is turned down loses its colours, and gets a sign with `caption` beside it.
    """
    c, outline, look = theme.colours(), QPainterPath(), topic_style(topic)
    outline.addRoundedRect(inset(tile, 1), RADIUS, RADIUS)
    room = inset(tile, 14, 10)
    side = min(room.height() * 0.52, room.width() * 0.36)
    if mark == Answer.DISLIKE:
        look = replace(look, deep="#26262b", bright="#4a4a52", glow="#5c5c66")
    canvas.setClipPath(outline)
    spot = cut(cut(QRectF(room), "top", side), "right", side)
    paint_placeholder(canvas, tile, look, spot, "" if decade_of(topic) else initial(words))
    canvas.setClipping(False)
    canvas.rounded_rect(tile, None, c.window, line=2)  # Covers the clip's jagged edge.
    top = cut(inset(tile, 8), "top", min(38, tile.height() * 0.36))
    style = TextStyle(round(max(27, room.height() * 0.27)), True, 14)
    canvas.write(words, room.adjusted(0, top.height() - 2, 0, 0), style, "#ffffff", down=END)
    if mark != Answer.UNKNOWN:
        badge = cut(top, "left", top.height(), 8)
        canvas.rounded_rect(badge, "#ffffff", radius=badge.height() / 2)
        icons.paint(canvas, _ICONS[mark], inset(badge, badge.height() * 0.17), "#000000")
        canvas.write(caption, top, TextStyle(20, True, 14), "#ffffff")


class Choice(Button):
    """One choice: chosen, turned down or neither. A genre is `pictured` with artwork."""

    def __init__(self, parent: QWidget, choose: Callable[[str], object]) -> None:
        super().__init__(parent, "", lambda: choose(self.name), size=26)
        self.name, self.pictured, self.mark = "", False, Answer.UNKNOWN

    def set_mark(self, mark: Answer, words: str) -> None:
        """`words` say the mark, for a screen reader and on a tile that is turned down."""
        self.mark, self.filled, self.icon = mark, mark != Answer.UNKNOWN, _ICONS[mark]
        self.tone = "dislike" if mark == Answer.DISLIKE else ""
        self.setAccessibleDescription(words)

    def draw(self, canvas: Canvas) -> None:
        if not self.pictured:
            super().draw(canvas)
            return
        c, tile, avoided = theme.colours(), inset(self.box, 6), self.mark == Answer.DISLIKE
        caption = self.accessibleDescription() if avoided else ""
        draw_topic(canvas, tile, self.name, self.words, self.mark, caption)
        canvas.rounded_rect(tile, translucent("#ffffff", self.highlight))
        if self.filled:
            canvas.rounded_rect(self.box, None, c.dislike if avoided else c.accent, 22, line=5)
        self.draw_focus(canvas, 22)


class Choices(ScaledWidget):
    """A grid of choices: genre tiles above a strip of decades, or other values as plain buttons."""

    def __init__(
        self, parent: QWidget, controller: InterviewController, choose: Callable[[str], object]
    ) -> None:
        super().__init__(parent)
        self.buttons: list[Choice] = []  # Those in use.
        self._controller, self._decades = controller, 0
        self.all = [Choice(self, choose) for _ in range(_PER_PAGE + _MOST_DECADES)]
        # For the screen to bind. Arrows move the focus, and Space then presses the focused choice.
        self.keys: dict[int, Callable[[], object]] = {
            key: partial(lambda step: move_focus(self.buttons, step), step)
            for key, step in _ARROWS.items()
        }

    def offer(
        self,
        names: Sequence[str],
        chosen: Collection[str],
        pager: Pager,
        attribute: str | None = None,
        avoided: Collection[str] = (),
    ) -> None:
        """Show the pager's page of `names`, which are topics or the values of `attribute`."""
        wording, topics = self._controller.wording, attribute is None
        decades = [name for name in names if topics and decade_of(name)]
        others = [name for name in names if name not in decades]
        others = others[pager.page_slice(len(others), _PER_PAGE)]
        decades = sorted(decades, key=lambda name: decade_of(name) or 0)[-_MOST_DECADES:]
        self._decades, self.buttons = len(decades), self.all[: len(others) + len(decades)]
        for button, name in zip(self.buttons, others + decades, strict=True):
            button.name = name
            button.pictured = topics and not (others and name in decades)
            if name in avoided:
                button.set_mark(Answer.DISLIKE, wording.say("Not for me"))
            elif name in chosen:
                button.set_mark(Answer.LIKE, wording.say("Chosen"))
            else:
                button.set_mark(Answer.UNKNOWN, "")
            button.set_words(wording.value(attribute, name) if attribute else wording.topic(name))
        for button in self.all:
            button.setVisible(button in self.buttons)

    def arrange(self) -> None:
        room, portrait = self.box, self.height() > self.width()
        count = len(self.buttons) - self._decades
        others, decades = self.buttons[:count], self.buttons[count:]
        if not others:
            others, decades, count = decades, [], len(decades)
        if decades:
            rows = -(-len(decades) // (5 if portrait else _MOST_DECADES))
            strip = inset(cut(room, "bottom", 76 * rows - 10), 6, 0)
            self._place_grid(decades, strip, rows, 10)
        most_columns = (3 if count > 8 else 2) if portrait else (6 if count > 12 else 4)
        rows = max(1, -(-count // most_columns))
        gap = 2 if others and others[0].pictured else 14
        self._place_grid(
            others, centred(room, room.width(), min(room.height(), 190 * rows)), rows, gap
        )

    def _place_grid(self, buttons: list[Choice], room: QRectF, rows: int, gap: float) -> None:
        columns = max(1, -(-len(buttons) // rows))
        room = centred(room, min(room.width(), 380 * columns), room.height())
        self.place_grid(buttons, room, columns, rows, gap)


class OpeningScreen(SubScreen):
    """Asks one opening question: the visitor's topics, or an attribute. Each can be skipped."""

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(controller, parent)
        self.choices = Choices(self, controller, self._choose)
        self.next = self.button(
            None, self._go_on, "forward", [*ENTER_KEYS, Qt.Key.Key_N], tone="accent", size=24
        )
        self.restart = self.button(
            "Start over", controller.start_over, "restart", [Qt.Key.Key_Home]
        )
        self.language = self.language_button()
        self.keys |= self.choices.keys
        for choice in self.choices.all:
            choice.pressing_keys = (Qt.Key.Key_Space,)  # Enter goes on.
        self.hint = ""

    @property
    def _attribute(self) -> str | None:
        """The attribute being asked for, or None for the topics."""
        return self.controller.openings[self.controller.opening_step]

    def leave(self) -> None:
        self._go_on(-1)

    def refresh(self) -> None:
        super().refresh()
        controller, visit, attribute = self.controller, self.controller.visit, self._attribute
        if attribute is None:
            names, chosen, avoided = controller.prepared.topics, visit.topics, visit.avoided
            self.heading = self.say("What do you enjoy?")
            self.hint = self.say("Tap once to choose, twice to turn down, again to clear.")
        else:
            names, avoided = tuple(visit.model.predictor.attributes[attribute]), ()
            chosen = tuple(name for name in names if name == visit.attributes.get(attribute))
            self.heading = self.say(
                "About you: {name}", name=controller.wording.attribute(attribute)
            )
            self.hint = self.say("You don't have to say.")
        self.choices.offer(names, chosen, self.pager, attribute, avoided)
        for choice in self.choices.all:
            choice.repeats = attribute is None  # Two quick taps turn a topic down.
        self.back.setEnabled(controller.opening_step > 0)
        self.next.filled = bool(chosen or avoided)
        self.next.set_words(self.say("Next") if self.next.filled else self.say("Skip"))

    def arrange(self) -> None:
        room = self.room
        bar = cut(room, "bottom", BAR, 18)
        self.place(self.next, cut(room, "bottom", 76) if self.portrait else cut(bar, "right", 340))
        for button, width in ((self.back, 150), (self.restart, 190), (self.language, 150)):
            self.place(button, cut(bar, "left", width))
        pager = cut(cut(QRectF(room), "top", BAR), "right", 260) if not self.portrait else bar
        self.place(self.pager, pager)
        cut(room, "top", 104)
        self.place(self.choices, inset(room, -6, 0))

    def draw(self, canvas: Canvas) -> None:
        c, room = theme.colours(), inset(self.room, 0 if self.portrait else 280, 0)
        canvas.write(self.heading, cut(room, "top", 66, 2), TextStyle(52, True, 26), c.text, MIDDLE)
        canvas.write(self.hint, cut(room, "top", 34), HINT, c.muted, MIDDLE)

    def _choose(self, name: str) -> None:
        if self._attribute is None:
            self.controller.visit.cycle_topic(name)
        else:
            self.controller.visit.toggle_attribute(self._attribute, name)
        self.controller.open_at(self.controller.opening_step)
        choice = next(each for each in self.choices.buttons if each.name == name)
        state = choice.accessibleDescription() or self.say("Not chosen")
        self.controller.announced.emit(f"{choice.words}: {state}")

    def _go_on(self, step: int = 1) -> None:
        self.pager.page = 0
        self.controller.open_at(self.controller.opening_step + step)


class GenreScreen(SubScreen):
    """Lets the visitor filter the list by one genre or decade."""

    def __init__(self, controller: InterviewController, parent: QWidget) -> None:
        super().__init__(controller, parent)
        self.choices = Choices(
            self, controller, lambda topic: controller.act(Visit.keep_to, [topic])
        )
        self.all = self.button(
            "All {items}", lambda: controller.act(Visit.keep_to, []), "filter", size=24
        )
        self.keys |= self.choices.keys

    def refresh(self) -> None:
        super().refresh()
        visit = self.controller.visit
        self.heading = self.say("In the mood for…")
        self.all.filled = not visit.only
        self.choices.offer(visit.filters, visit.only, self.pager)

    def arrange(self) -> None:
        super().arrange()
        room = self.body
        self.place(self.all, cut(room, "bottom", BAR))
        self.place(self.choices, inset(room, -6, 0))
