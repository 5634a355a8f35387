"""Import options beside a preview that follows every change."""

from dataclasses import fields
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFormLayout, QWidget

from recboot_gui.core.errors import SettingError
from recboot_gui.data.reading import Preview, ReadOptions, preview
from recboot_gui.ui import text, theme
from recboot_gui.ui.data.option_fields import field_for
from recboot_gui.ui.dialog_frame import DialogFrame, scrolling
from recboot_gui.ui.jobs import Jobs
from recboot_gui.ui.tables import Column, Table
from recboot_gui.ui.widgets import Notice, column, heading, row

_TYPING_MILLISECONDS = 200
_FORM_WIDTH = 390
# Which file, what its columns mean and how to count them come before the rarely needed rest.
_FIRST = ("file", "sheet", "user", "item", "rating", "time", "title", "scale", "like_from")
_LAST = ("separator", "header", "decimal", "day_first", "encoding", "titles_encoding")


class ImportDialog(DialogFrame):
    def __init__(
        self,
        parent: QWidget | None,
        jobs: Jobs,
        path: Path,
        options: ReadOptions,
        problem: str = "",
    ) -> None:
        """`problem` is what an import with `options` met, beyond the reach of the preview."""
        super().__init__(parent, f"Import {path.name}", "Import")
        self._jobs, self._path = jobs, path
        self._failed = options, problem
        by_name = {option.name: option for option in fields(ReadOptions)}
        order = [*_FIRST, *(name for name in by_name if name not in _FIRST + _LAST), *_LAST]
        self.fields = {name: field_for(by_name[name], getattr(options, name)) for name in order}
        self.table = Table("Preview")
        self.titles = text.label(role="muted", wrap=True)
        self.notice = Notice()
        self._timer = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._timer.timeout.connect(self._look)

        form = QWidget()
        self._form = QFormLayout(form, horizontalSpacing=theme.SPACING, verticalSpacing=5)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.setContentsMargins(0, 0, theme.SPACING, 0)
        for field in self.fields.values():
            self._form.addRow(field.option.metadata["label"], field)
            field.changed.connect(self._changed)
        area = scrolling(form)
        area.setFixedWidth(_FORM_WIDTH)
        shown = column(heading("The first rows"), self.table, self.titles, self.notice)
        self.lay_out(row(area, shown))
        self.fit(1120, 660)
        self.finished.connect(self._stop)
        self._show_choices(Preview(options))
        self.notice.show_message("Looking at the file…")
        self._look()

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

    def _look(self) -> None:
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
        elif scale := seen.scale:
            self.notice.show_message(
                f"Ready. The ratings so far run from {scale.low:g} to {scale.high:g}, and "
                f"{scale.like_from:g} or more is a like.",
                "good",
            )
        else:
            self.notice.show_message("Ready.", "good")

    def _show_choices(self, seen: Preview) -> None:
        for field in self.fields.values():
            field.show_guess(seen)
        for name, choices in (("file", seen.files), ("sheet", seen.sheets)):
            field = self.fields[name]
            self._form.setRowVisible(field, len(choices) > 1 or field.value() is not None)


def _columns(seen: Preview) -> list[Column]:
    """Each heading names the part that its column plays; unused columns are faint."""
    roles = {
        getattr(seen.options, option.name): option.name
        for option in fields(ReadOptions)
        if option.metadata["kind"] == "column"
    }

    def faint(_: int) -> str:
        return theme.colours().faint

    columns = [Column("Line", np.array(seen.lines, dtype=np.int64), colour=faint)]
    for place, name in enumerate(seen.columns):
        role = roles.get(place + 1)
        cells = [cells[place] for cells in seen.rows]
        words = f"{name} → {role}" if role else name
        wide = role == "title" or "title" not in roles.values()
        columns.append(Column(words, cells, stretch=wide, colour=None if role else faint))
    return columns if seen.columns else []
