"""The import dialog: the options for reading a file, beside a live preview of its first rows."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from recboot_gui.core import settings
from recboot_gui.core.errors import SettingError
from recboot_gui.data.ratings import Feedback
from recboot_gui.data.reading import NONE, Preview, ReadOptions, preview
from recboot_gui.data.reading.report import listed
from recboot_gui.ui import text, theme
from recboot_gui.ui.data.event_weights import EventWeights
from recboot_gui.ui.dialog_frame import DialogFrame, scrolling
from recboot_gui.ui.jobs import Jobs
from recboot_gui.ui.setting_field import ChoiceField, SettingField, SettingsForm, field_for
from recboot_gui.ui.tables import Column, Table
from recboot_gui.ui.widgets import Notice, column, heading, row

_SPECS = settings.specs(ReadOptions)
_COLUMNS = [name for name, spec in _SPECS.items() if spec.kind is settings.Column]
_TYPING_MILLISECONDS = 200
_FORM_WIDTH = 410
_MOST_COLUMNS_SHOWN = 40
_MEANINGS = {
    Feedback.LIKES: "This is a log of likes: each row says that a user likes an item.",
    Feedback.COUNTS: "This is a log of counts: each row is a like, as strong as its count.",
    Feedback.EVENTS: "This is a log of events: each row is a like, weighted by its event.",
}
# Which file, what its columns mean and how to count them come before the rarely needed rest.
_FIRST = ("file", "sheet", "feedback", "event_weights", *_COLUMNS, "scale", "like_from")
_LAST = ("grid", "separator", "header", "decimal", "day_first", "encoding", "titles_encoding")


class ImportDialog(DialogFrame):
    def __init__(
        self,
        parent: QWidget | None,
        jobs: Jobs,
        path: Path,
        options: ReadOptions,
        problem: str = "",
    ) -> None:
        """Open on `path`, with `options` filled in.

        `problem` is the error of an earlier import with these options. It may lie beyond the rows
        that the preview reads, so it is shown until an option changes.
        """
        super().__init__(parent, f"Import {path.name}", "Import")
        self._jobs, self._path = jobs, path
        self._failed = options, problem
        order = [*_FIRST, *(name for name in _SPECS if name not in _FIRST + _LAST), *_LAST]
        # The entries of these come from the file.
        self._lists = {name: ChoiceField(_SPECS[name]) for name in ("file", "sheet", *_COLUMNS)}
        self.weights = EventWeights(_SPECS["event_weights"])
        own: dict[str, SettingField] = {**self._lists, "event_weights": self.weights}
        self.fields = {name: own.get(name) or field_for(_SPECS[name], None) for name in order}
        for name, field in self.fields.items():
            field.set_value(getattr(options, name))
        self.table = Table("Preview")
        self.titles = text.label(role="muted", wrap=True)
        self.notice = Notice()
        self._timer = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._timer.timeout.connect(self._start_preview)

        self._form = SettingsForm(self.fields)
        self._form.rows.setContentsMargins(0, 0, theme.SPACING, 0)
        self._form.changed.connect(self._changed)
        area = scrolling(self._form)
        area.setFixedWidth(theme.scaled(_FORM_WIDTH))
        shown = column(heading("The first rows"), self.table, self.titles, self.notice)
        self.lay_out(row(area, shown))
        self.fit(1120, 660)
        self.finished.connect(self._stop)
        self._show_choices(Preview(options))
        self.notice.show_message("Looking at the file…")
        self._start_preview()

    def options(self) -> ReadOptions:
        """Return what the user chose; the rest is guessed again from the whole file."""
        values = {name: field.value() for name, field in self.fields.items()}
        return ReadOptions(**{name: value for name, value in values.items() if value is not None})

    def _changed(self) -> None:
        self._stop()
        self._timer.start()

    def _stop(self) -> None:
        self.accept_button.setEnabled(False)
        self._timer.stop()
        self._jobs.cancel(self)

    def _start_preview(self) -> None:
        self._stop()
        try:
            path, options = self._path, self.options()
        except SettingError as error:
            self.notice.show_message(str(error), "bad")
            return
        self._jobs.start(
            "Previewing", lambda _: preview(path, options), self._show, key=self, quiet=True
        )

    def _show(self, seen: Preview) -> None:
        failed_options, failure = self._failed
        problem = seen.problem or (failure if self.options() == failed_options else "")
        self._show_choices(seen)
        self.table.set_columns(_columns(seen))
        self.titles.setText("Titles read as: " + " · ".join(seen.titles[:5]))
        self.titles.setVisible(bool(seen.titles))
        self.accept_button.setEnabled(not seen.problem)
        if problem:
            self.notice.show_message(problem, "bad")
        else:
            words = " ".join(filter(None, ["Ready.", _meaning(seen), _unused(seen), *seen.guesses]))
            self.notice.show_message(words, "warning" if seen.guesses else "good")

    def _show_choices(self, seen: Preview) -> None:
        """Fill the lists from the preview, show its guesses, and hide the options that are moot."""
        columns = dict(enumerate(seen.columns, start=1))
        for name in _COLUMNS:
            needed = name in ("user", "item")
            self._lists[name].set_choices(columns if needed else {**columns, NONE: "None"})
        # A folder that they all share would crowd out the files' names.
        folders = {name[: name.rfind("/") + 1] for name in seen.files}
        shared = folders.pop() if len(folders) == 1 else ""
        for name, choices in (("file", seen.files), ("sheet", seen.sheets)):
            field = self._lists[name]
            field.set_choices({each: each.removeprefix(shared) for each in choices})
            self._form.rows.setRowVisible(field, len(choices) > 1 or field.value() is not None)
        guesses = {name: getattr(seen.options, name) for name in _SPECS}
        guesses |= {"titles": seen.titles_file, "users": seen.users_file, "feedback": seen.feedback}
        self.weights.show_events(seen.events)
        is_log = seen.feedback in _MEANINGS
        for name, used in (
            ("event_weights", seen.feedback == Feedback.EVENTS),
            ("scale", not is_log),
            ("like_from", not is_log),
        ):
            option = self.fields[name]
            self._form.rows.setRowVisible(option, used or option.value() is not None)
        if scale := seen.scale:
            guesses |= {"scale": (scale.low, scale.high), "like_from": scale.like_from}
        for name, spec in _SPECS.items():
            self.fields[name].show_guess(guesses[name] if spec.optional else None)


def _meaning(seen: Preview) -> str:
    """Return a sentence on how the file's values will be read."""
    if scale := seen.scale:
        return (
            f"The ratings so far run from {scale.low:g} to {scale.high:g}, and "
            f"{scale.like_from:g} or more is a like."
        )
    return f"{_MEANINGS[seen.feedback]} Repeats add up." if seen.feedback in _MEANINGS else ""


def _unused(seen: Preview) -> str:
    names = [name for name, role in zip(seen.columns, seen.roles, strict=True) if not role]
    return f"Not used: {listed(names)}." if names and not seen.options.grid else ""


def _columns(seen: Preview) -> list[Column]:
    """Return the preview's columns. A heading names its column's role; unused columns are faint."""

    def faint(_: int) -> str:
        return theme.colours().faint

    columns = [Column("Line", np.array(seen.lines, dtype=np.int64), colour=faint)]
    for place, name in enumerate(seen.columns):
        role = seen.roles[place]
        if place >= _MOST_COLUMNS_SHOWN and not role:
            continue
        cells = [cells[place] for cells in seen.rows]
        words = f"{name} → {role}" if role else name
        wide = role == "title" or "title" not in seen.roles
        columns.append(Column(words, cells, stretch=wide, colour=None if role else faint))
    return columns if seen.columns else []
