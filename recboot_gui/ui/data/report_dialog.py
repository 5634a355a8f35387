"""The import report's dialog: what was read from a ratings file, and which rows were skipped."""

import numpy as np
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from recboot_gui.data.reading import ReadReport
from recboot_gui.ui.dialog_frame import DialogFrame
from recboot_gui.ui.tables import Column, Table
from recboot_gui.ui.widgets import heading


class ReportDialog(DialogFrame):
    def __init__(self, parent: QWidget, report: ReadReport) -> None:
        super().__init__(parent, "Import report")
        self.summary = QPlainTextEdit(report.summary(), readOnly=True)
        self.summary.setAccessibleName("Summary")
        self.summary.setTabChangesFocus(True)
        self.table = Table("Skipped rows")
        rows = report.examples
        self.table.set_columns(
            [
                Column("File", [row.file for row in rows]),
                Column("Line", np.array([row.line for row in rows], dtype=np.int64)),
                Column("Reason", [row.reason for row in rows]),
                Column("Row", [row.text for row in rows], stretch=True),
            ]
        )
        if rows:
            self.summary.setMaximumHeight(150)
            self.lay_out(self.summary, heading("The first skipped rows"), self.table)
            self.fit(860, 540)
        else:
            self.lay_out(self.summary)
            self.fit(640, 240)
