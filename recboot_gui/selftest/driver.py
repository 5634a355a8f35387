"""Simulated mouse and keyboard input, waits and screenshots, for the self-test and the tests."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QWidget

from recboot_gui.selftest.clipping import clipped_text
from recboot_gui.storage.atomic import write_file
from recboot_gui.ui.images import png_bytes
from recboot_gui.ui.jobs import Jobs

_TIMEOUT_SECONDS = 600.0  # The sweep of trees compiles two methods, perhaps on a busy machine.
_STEP_SECONDS = 0.01
_ANIMATION_SECONDS = 0.5
_NO_MODIFIER = Qt.KeyboardModifier.NoModifier


class TourFailed(Exception):
    """The window did not do what a tour expected."""


class Driver:
    """Operates a window as a user would, and raises TourFailed when a check fails.

    Screenshots go to `folder`. Without one, `shot` still paints the widget but saves nothing.
    Either way it adds any text that is cut off to `clipped`.
    """

    def __init__(
        self,
        window: QWidget,
        jobs: Jobs,
        folder: Path | None = None,
        timeout: float = _TIMEOUT_SECONDS,
    ) -> None:
        self.window = window
        self.errors: list[str] = []  # Whatever is put here fails the tour at its next step.
        self.clipped: list[str] = []
        self._jobs, self._folder, self._timeout = jobs, folder, timeout

    def check(self, condition: object, what: str) -> None:
        """Fail if an error has been reported, or if `condition`, described by `what`, is false."""
        if self.errors:
            raise TourFailed(self.errors[0])
        if not condition:
            raise TourFailed(f"Check failed: {what}")

    def pause(self, seconds: float = _STEP_SECONDS) -> None:
        """Run the event loop for a while."""
        loop = QEventLoop()
        QTimer.singleShot(round(seconds * 1000), loop, loop.quit)
        loop.exec()
        self.check(not self.errors, "no error is reported")

    def wait_until(self, predicate: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + self._timeout
        while not predicate():
            if time.monotonic() > deadline:
                raise TourFailed(f"Timed out waiting for: {what}")
            self.pause()

    def wait_idle(self) -> None:
        """Wait until no background job runs."""
        self.pause()
        self.wait_until(lambda: not self._jobs.busy(), "background work to end")

    def click(self, widget: QWidget, pos: QPoint | None = None) -> None:
        """Click at `pos`, or in the middle. A view is clicked on its viewport."""
        self._check_usable(widget)
        target = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        point = target.rect().center() if pos is None else pos
        QTest.mouseClick(target, Qt.MouseButton.LeftButton, _NO_MODIFIER, point)
        self.pause()

    def key(
        self, widget: QWidget, key: Qt.Key, modifier: Qt.KeyboardModifier = _NO_MODIFIER
    ) -> None:
        self._focus(widget)
        QTest.keyClick(widget, key, modifier)
        self.pause()

    def type(self, widget: QWidget, text: str) -> None:
        """Type ASCII text, key by key."""
        self._focus(widget)
        QTest.keyClicks(widget, text)
        self.pause()

    def shot(self, name: str, widget: QWidget | None = None) -> None:
        """Write NAME.png of a widget, or of the whole window, once animations have ended."""
        self.pause(_ANIMATION_SECONDS if self._folder else _STEP_SECONDS)
        shown = widget or self.window
        if clipped_text(shown):  # Text that has just changed may still be waiting for its layout.
            self.pause(_ANIMATION_SECONDS)
        picture = shown.grab()
        self.clipped += [f"“{words}” in {name}" for words in clipped_text(shown)]
        if self._folder:
            write_file(self._folder / f"{name}.png", png_bytes(picture.toImage()))

    def _check_usable(self, widget: QWidget) -> None:
        name = widget.accessibleName() or widget.property("text") or type(widget).__name__
        self.check(widget.isVisible() and widget.isEnabled(), f"“{name}” is shown and enabled")

    def _focus(self, widget: QWidget) -> None:
        """Activate the widget's window and focus the widget.

        Shortcuts work only in the active window, and without a window manager none is active.
        """
        self._check_usable(widget)
        if QApplication.activeWindow() is not widget.window():
            widget.activateWindow()
            QTest.qWaitForWindowActive(widget.window(), 1000)
        if widget.focusPolicy() != Qt.FocusPolicy.NoFocus:
            widget.setFocus()
